package sdk_test

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/mcphook/mcphook/internal/testkit/expect"
	"github.com/mcphook/mcphook/sdk"
)

// reversing seals a URI by writing it backwards.
type reversing struct{}

func reverse(s string) string {
	letters := []byte(s)
	slices.Reverse(letters)
	return string(letters)
}

func (r reversing) Seal(uri string) string { return "sealed:" + reverse(r.Open(uri)) }

func (reversing) Open(uri string) string {
	if inside, sealed := strings.CutPrefix(uri, "sealed:"); sealed {
		return reverse(inside)
	}
	return uri
}

func everyMessage(r sdk.Rewriter) *sdk.Core {
	hook := rewriting(r)
	hook.PostMessage = func(ctx context.Context, e *sdk.PostMessage) error { return e.Rewrite(ctx, r) }
	return &sdk.Core{Hooks: []sdk.Hook{hook}, EveryMessage: true}
}

func requestFor(method, params string) sdk.Part {
	return sdk.Part{Body: []byte(`{"jsonrpc":"2.0","id":2,"method":"` + method + `","params":` + params + `}`)}
}

func TestEveryMethodsDataIsReachedAndNothingElse(t *testing.T) {
	const task = `"taskId":"KEEP","status":"KEEP","createdAt":"KEEP","statusMessage":"MARKER"`
	core := everyMessage(eachPiece(strings.NewReplacer(marker, "***", "KEEP", "LOST").Replace))
	for method, results := range map[string][]string{
		"initialize":      {`{"protocolVersion":"KEEP","capabilities":{"a":"KEEP"},"serverInfo":{"name":"KEEP"},"instructions":"MARKER"}`},
		"server/discover": {`{"supportedVersions":["KEEP"],"instructions":"MARKER","_meta":{"tracestate":"KEEP","io.modelcontextprotocol/a":"MARKER"}}`},
		"tools/list": {`{"tools":[{"name":"KEEP","title":"MARKER","description":"MARKER","annotations":{"title":"MARKER"},"execution":{"taskSupport":"KEEP"},` +
			`"inputSchema":{"$defs":{"KEE":{"$ref":"KEEP","description":"MARKER"}},"allOf":[{"pattern":"KEEP"}],"additionalProperties":false,` +
			`"properties":{"KEE":{"x-mcp-header":"KEEP","examples":["MARKER"]}}}}],"nextCursor":"KEEP"}`},
		"tools/call":               {`{"task":{` + task + `}}`, `{"resultType":"task",` + task + `}`},
		"resources/list":           {`{"resources":[{"uri":"crm://MARKER","name":"MARKER","mimeType":"KEEP","a":"MARKER"}]}`},
		"resources/templates/list": {`{"resourceTemplates":[{"uriTemplate":"crm://MARKER/{id}","title":"MARKER"}]}`},
		"resources/read":           {`{"contents":[{"uri":"crm://MARKER","mimeType":"KEEP","text":"MARKER"}],"requestState":"KEEP"}`},
		"prompts/list":             {`{"prompts":[{"name":"KEEP","description":"MARKER","arguments":[{"name":"KEEP","description":"MARKER"}]}]}`},
		"prompts/get":              {`{"description":"MARKER","messages":[{"role":"KEEP","content":{"type":"text","text":"MARKER"}}]}`},
		"completion/complete":      {`{"completion":{"values":["MARKER"],"total":1}}`},
		"tasks/get":                {`{` + task + `,"result":{"content":[{"type":"text","text":"MARKER"}]},"error":{"message":"MARKER"}}`},
		"tasks/list":               {`{"tasks":[{` + task + `}]}`},
		"tasks/result":             {markedText},
		"vendor/unknown":           {`{"a":"MARKER","nextCursor":"KEEP"}`, `"MARKER"`},
	} {
		for _, result := range results {
			got := core.Handle(t.Context(), sdk.Message{Request: requestFor(method, "{}"), Response: &sdk.Part{Body: []byte(response(result))}})
			expect.Equal(t, strings.ReplaceAll(response(result), marker, "***"), string(got.Body), method)
			expect.Equal(t, sdk.Changed, got.Report.Outcome, method)
		}
	}
	for _, message := range []string{
		`{"method":"notifications/tasks","params":{` + task + `,"result":{"structuredContent":{"a":"MARKER"}}}}`,
		`{"method":"notifications/subscriptions/acknowledged","params":{"notifications":{"resourceSubscriptions":["crm://MARKER"],"taskIds":["KEEP"]}}}`,
		`{"id":"KEEP","method":"elicitation/create","params":{"message":"MARKER"}}`,
	} {
		got := core.Handle(t.Context(), sdk.Message{Response: &sdk.Part{Body: []byte(message)}})
		expect.Equal(t, strings.ReplaceAll(message, marker, "***"), string(got.Body))
		expect.Equal(t, "NOTIFICATION", got.Report.Event)
	}
}

func TestAVerdictIsAlwaysWhole(t *testing.T) {
	request := sdk.Part{Header: http.Header{"A": {"b"}}, Body: []byte(callRequest)}
	got := (&sdk.Core{}).Handle(t.Context(), sdk.Message{Request: request})
	report := sdk.Report{Event: "PRE_CALL_TOOL", Tool: "get_order", Outcome: sdk.Passed, BytesIn: len(callRequest), BytesOut: len(callRequest), Duration: got.Report.Duration}
	expect.Equal(t, sdk.Verdict{Part: request, Report: report}, got)
}

func TestOnlyAToolCallIsRefusedWithAResult(t *testing.T) {
	core := &sdk.Core{Hooks: []sdk.Hook{{PreMessage: func(_ context.Context, e *sdk.PreMessage) error {
		return sdk.Deny(e.Method + " " + strings.Join(e.Resources, " ") + e.Prompt)
	}}}}
	for method, params := range map[string]string{
		"resources/read": `{"uri":"x"}`, "prompts/get": `{"name":"x"}`, "completion/complete": `{"ref":{"name":"x"}}`,
		"subscriptions/listen": `{"notifications":{"resourceSubscriptions":["x"]}}`,
	} {
		got := core.Handle(t.Context(), sdk.Message{Request: requestFor(method, params)})
		expect.Equal(t, `{"jsonrpc":"2.0","id":2,"error":{"code":-32603,"message":"`+method+` x"}}`, string(got.Body))
		expect.Equal(t, true, got.Stopped)
	}
	got := core.Handle(t.Context(), sdk.Message{Request: requestFor("resources/read", `{"uri":"a","URI":"b"}`)})
	expect.Equal(t, "ambiguous_request", got.Report.Reason)
}

func TestATasksResultGoesToItsToolsHook(t *testing.T) {
	var tool string
	core := &sdk.Core{EveryMessage: true, Hooks: []sdk.Hook{after(func(e *sdk.PostCallTool) error { tool = e.Tool; return nil }), masking}}
	got := core.Handle(t.Context(), sdk.Message{
		Request: requestFor("tasks/result", `{"taskId":"1"}`), Cause: []byte(callRequest), Response: &sdk.Part{Body: []byte(response(markedText))},
	})
	expect.Equal(t, "get_order", tool)
	expect.Lacks(t, string(got.Body), marker)
	got.Report.BytesIn, got.Report.BytesOut, got.Report.Duration = 0, 0, 0
	expect.Equal(t, sdk.Report{Event: "RESPONSE", Method: "tasks/result", Tool: "get_order", Outcome: sdk.Changed}, got.Report)
}

func TestASealedURIComesBackOpened(t *testing.T) {
	core := everyMessage(replacing(marker, "***"))
	core.Sealer = reversing{}
	list := func(uri string) string {
		return response(`{"resources":[{"uri":"` + uri + `"},{"uri":"crm://plain"}]}`)
	}
	listed := core.Handle(t.Context(), sdk.Message{Request: requestFor("resources/list", "{}"), Response: &sdk.Part{Body: []byte(list("crm://MARKER"))}})
	expect.Equal(t, list("sealed:REKRAM//:mrc"), string(listed.Body))

	read := requestFor("resources/read", `{"uri":"sealed:REKRAM//:mrc"}`)
	read.Header = http.Header{"Mcp-Name": {"sealed:REKRAM//:mrc"}}
	sent := core.Handle(t.Context(), sdk.Message{Request: read})
	expect.Equal(t, string(requestFor("resources/read", `{"uri":"crm://MARKER"}`).Body), string(sent.Body))
	expect.Equal(t, "crm://MARKER", sent.Header.Get("Mcp-Name"))
}

func TestEventsKnowTheHeadersAsReceived(t *testing.T) {
	var roles []string
	send(t, pre(batch(batchCall("1", "a"), batchCall("2", "b"))).asking(headers{"X-Role": "guest"}), before(func(e *sdk.PreCallTool) error {
		roles = append(roles, string(e.ID())+":"+e.ReceivedHeader().Get("X-Role")+":"+e.Header.Get("X-Role"))
		e.Header.Del("X-Role")
		return nil
	}))
	expect.Equal(t, []string{"1:guest:guest", "2:guest:"}, roles)
}

func TestAToolsTitleAndAnnotations(t *testing.T) {
	var got []string
	list := `{"tools":[{"name":"a","title":"A"},{"name":"b","annotations":{"title":"B","readOnlyHint":true}},{"name":"c"}]}`
	send(t, postList(response(list)), afterList(func(e *sdk.PostListTools) error {
		for _, tool := range e.Tools {
			got = append(got, tool.Title()+" "+string(tool.Annotations()))
		}
		return nil
	}))
	expect.Equal(t, []string{"A ", `B {"title":"B","readOnlyHint":true}`, " "}, got)
}
