package sdk_test

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/mcphook/mcphook/internal/testkit/expect"
	"github.com/mcphook/mcphook/sdk"
)

func giving(result string, err error) func(context.Context, sdk.Call) (json.RawMessage, error) {
	return func(context.Context, sdk.Call) (json.RawMessage, error) { return json.RawMessage(result), err }
}

func TestABareCallMeetsBothEvents(t *testing.T) {
	var events []string
	core := &sdk.Core{
		Hooks: []sdk.Hook{before(func(e *sdk.PreCallTool) error { return e.SetArgument("kept", e.RequestIsKept()) }), masking},
		Observe: func(_ context.Context, r sdk.Report) error {
			events = append(events, r.Event+" "+r.Tool)
			return nil
		},
	}
	got, err := core.Call(t.Context(), sdk.ToolCall("get", nil), func(_ context.Context, sent sdk.Call) (json.RawMessage, error) {
		expect.Equal(t, `{"name":"get","arguments":{"kept":true}}`, string(sent.Params))
		return json.RawMessage(markedText), nil
	})
	expect.OK(t, err)
	expect.Equal(t, strings.ReplaceAll(markedText, marker, "***"), string(got))
	expect.Equal(t, []string{"PRE_CALL_TOOL get", "POST_CALL_TOOL get"}, events)
}

func TestABareCallsErrorsAreMasked(t *testing.T) {
	core := &sdk.Core{Hooks: []sdk.Hook{masking}}
	for given, want := range map[error]*sdk.RPCError{
		errors.New("no " + marker):                                 {Code: -32603, Message: "no ***"},
		&sdk.RPCError{Code: 7, Data: []byte(`["` + marker + `"]`)}: {Code: 7, Data: []byte(`["***"]`)},
	} {
		_, err := core.Call(t.Context(), sdk.ToolCall("get", nil), giving("", given))
		got, _ := errors.AsType[*sdk.RPCError](err)
		expect.Equal(t, want, got)
	}
}

func TestWhatIsNotJSONRefusesABareCall(t *testing.T) {
	core := &sdk.Core{}
	for _, row := range []struct{ params, result string }{{`{"name":"a"},"method":"b"`, "{}"}, {`{"name":"a"}`, `{},"a":"` + marker + `"`}, {`{"name":"a"}`, ""}} {
		got := string(expect.Must(core.Call(t.Context(), sdk.Call{Method: "tools/call", Params: []byte(row.params)}, giving(row.result, nil))))
		expect.Contains(t, got, `"isError":true`)
		expect.Lacks(t, got, marker)
	}
}

func TestAnErrorWithNoKnownRequestMeetsAHookForTools(t *testing.T) {
	const failure = `{"jsonrpc":"2.0","id":7,"error":{"code":1,"message":"MARKER"}}`
	got := (&sdk.Core{Hooks: []sdk.Hook{masking}}).Handle(t.Context(), sdk.Message{Response: &sdk.Part{Body: []byte(failure)}})
	expect.Equal(t, strings.ReplaceAll(failure, marker, "***"), string(got.Body))
}

func TestTextIsMaskedWhateverItLooksLike(t *testing.T) {
	core := &sdk.Core{Hooks: []sdk.Hook{masking}}
	for _, about := range []sdk.Call{{}, sdk.ToolCall("get", nil)} {
		for _, text := range []string{"", "plain", "a MARKER\n", `{"jsonrpc":"2.0","id":"MARKER","result":{}}`, "id: MARKER\n\n"} {
			expect.Equal(t, strings.ReplaceAll(text, marker, "***"), expect.Must(core.Text(t.Context(), about, "LOG", text)))
		}
		got, err := core.Text(t.Context(), about, "LOG", "\xd5\xc5"+marker)
		expect.Equal(t, "", got)
		expect.Contains(t, err.Error(), "bad_charset")
	}
}

func TestShadowModeKeepsOnlyOutputSchemas(t *testing.T) {
	list := func(schema string) string {
		return response(`{"tools":[{"name":"a","description":"MARKER","inputSchema":{},"outputSchema":` + schema + `},{"name":"b"}]}`)
	}
	core := everyMessage(replacing(marker, "***"))
	core.Shadow, core.Hooks = true, append(core.Hooks, afterList(func(e *sdk.PostListTools) error {
		e.Tools = e.Tools[:1]
		e.Tools[0].InputSchema = []byte(`{"type":"object"}`)
		return e.Tools[0].AllowField("audit_id")
	}))
	got := core.Handle(t.Context(), sdk.Message{
		Request: requestFor("tools/list", "{}"), Response: &sdk.Part{Body: []byte(list(`{"properties":{"x":{"enum":["MARKER"]}},"additionalProperties":false}`))},
	})
	expect.Equal(t, list(`{"properties":{"x":{"enum":["MARKER"]},"audit_id":{"type":"string"}},"additionalProperties":false}`), string(got.Body))
}

func TestInstructionsAreAddedInBothEras(t *testing.T) {
	core := &sdk.Core{Hooks: []sdk.Hook{{PostMessage: func(_ context.Context, e *sdk.PostMessage) error { e.AddInstructions("Ours."); return nil }}}}
	for _, row := range []struct{ method, result, want string }{
		{"initialize", `{"instructions":"Theirs."}`, `{"instructions":"Theirs.\n\nOurs."}`},
		{"server/discover", `{}`, `{"instructions":"Ours."}`},
		{"ping", `{}`, `{}`},
	} {
		got := core.Handle(t.Context(), sdk.Message{Request: requestFor(row.method, "{}"), Response: &sdk.Part{Body: []byte(response(row.result))}})
		expect.Equal(t, response(row.want), string(got.Body))
	}
}

func TestARewriterReachesCompletionsAndURIs(t *testing.T) {
	core := &sdk.Core{Hooks: []sdk.Hook{{PreMessage: func(ctx context.Context, e *sdk.PreMessage) error {
		if e.Method == "resources/read" {
			return e.RewriteResources(ctx, replacing(marker, "li"))
		}
		return e.RewriteArguments(ctx, replacing(marker, "li"))
	}}}}
	for method, params := range map[string]string{
		"resources/read":      `{"uri":"crm://MARKER"}`,
		"completion/complete": `{"argument":{"name":"a","value":"MARKER"},"context":{"arguments":{"b":"MARKER"}}}`,
	} {
		got := core.Handle(t.Context(), sdk.Message{Request: requestFor(method, params)})
		expect.Equal(t, string(requestFor(method, strings.ReplaceAll(params, marker, "li")).Body), string(got.Body))
	}
}
