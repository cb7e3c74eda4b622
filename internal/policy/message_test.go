package policy_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/mcphook/mcphook/internal/testkit/expect"
	"github.com/mcphook/mcphook/sdk"
)

// A door is a policy behind a core that sees every message, as in the guard.
type door struct {
	t    *testing.T
	core sdk.Core
}

func open(t *testing.T, blocks ...string) door {
	return door{t, sdk.Core{Hooks: []sdk.Hook{expect.Must(load(file("none", blocks...), env(t))).Hook()}, EveryMessage: true}}
}

func message(method, params string) sdk.Message {
	body := fmt.Appendf(nil, `{"jsonrpc":"2.0","id":1,"method":%q,"params":%s}`, method, params)
	return sdk.Message{Server: "shop", Request: sdk.Part{Header: http.Header{"Accept": {"*/*"}}, Body: body}}
}

func (d door) stops(method, params string) bool {
	return d.core.Handle(d.t.Context(), message(method, params)).Stopped
}

func (d door) result(method, params, result string) gjson.Result {
	m := message(method, params)
	m.Response = &sdk.Part{Body: []byte(reply(result))}
	return gjson.GetBytes(d.core.Handle(d.t.Context(), m).Body, "result")
}

func TestResourcesAndPromptsAreHiddenAndRefusedAlike(t *testing.T) {
	d := open(t, `{resources: "crm://people/*", deny: true}`, `{prompts: "*", allow: greet}`, `{allow: [get]}`)
	for uri, want := range map[string]bool{
		"crm://people/1": true, "CRM://People/1": true, "crm://%70eople/1": true, "crm://orders/../people/1": true, "crm://orders/1": false,
	} {
		for _, method := range []string{"resources/read", "resources/subscribe"} {
			expect.Equal(t, want, d.stops(method, `{"uri":"`+uri+`"}`), method, uri)
		}
	}
	expect.Equal(t, true, d.stops("prompts/get", `{"name":"pry"}`))
	expect.Equal(t, false, d.stops("prompts/get", `{"name":"greet"}`))
	expect.Equal(t, false, d.stops("tools/call", `{"name":"get"}`))
	expect.Equal(t, `[{"uri":"crm://orders/1"}]`, d.result("resources/list", "{}", `{"resources":[{"uri":"crm://people/1"},{"uri":"crm://orders/1"}]}`).Get("resources").Raw)
	expect.Equal(t, `[{"name":"greet"}]`, d.result("prompts/list", "{}", `{"prompts":[{"name":"greet"},{"name":"pry"}]}`).Get("prompts").Raw)
}

func TestABlockAppliesOnlyToItsKindOfMessage(t *testing.T) {
	d := open(t, `{resources: "crm://people/*", mask: {key: a, with: redact}}`, `{tools: "*", mask: {key: b, with: redact}}`, `{mask: {key: c, with: redact}}`)
	const text = `"a=1\nb=2\nc=3"`
	for uri, want := range map[string]string{"crm://people/1": "a=***\nb=2\nc=***", "crm://orders/1": "a=1\nb=2\nc=***"} {
		expect.Equal(t, want, d.result("resources/read", `{"uri":"`+uri+`"}`, `{"contents":[{"uri":"x:y","text":`+text+`}]}`).Get("contents.0.text").Str)
	}
	expect.Equal(t, "a=1\nb=***\nc=***", d.result("tools/call", `{"name":"get"}`, `{"content":[{"type":"text","text":`+text+`}]}`).Get("content.0.text").Str)

	// A log line belongs to no known call, so it may hold the data of any.
	log := sdk.Message{Server: "shop", Response: &sdk.Part{Body: []byte(`{"jsonrpc":"2.0","method":"notifications/message","params":{"level":"info","data":` + text + `}}`)}}
	expect.Equal(t, "a=VALUE_HIDDEN\nb=VALUE_HIDDEN\nc=***", gjson.GetBytes(d.core.Handle(t.Context(), log).Body, "params.data").Str)
}

func TestAPromptsTokensAreRestoredAndEchoed(t *testing.T) {
	d, fill := open(t, `{prompts: greet, restore: $.who}`), withTokens(t)
	params := fill(`{"name":"greet","arguments":{"who":"<text>"}}`)
	expect.Equal(t, phone, gjson.GetBytes(d.core.Handle(t.Context(), message("prompts/get", params)).Body, "params.arguments.who").Str)
	got := d.result("prompts/get", params, `{"messages":[{"role":"user","content":{"type":"text","text":"Hello `+phone+`"}}]}`)
	expect.Equal(t, fill("Hello <text>"), got.Get("messages.0.content.text").Str)
}
