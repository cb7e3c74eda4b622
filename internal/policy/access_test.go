package policy_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mcphook/mcphook/internal/testkit/expect"
)

const forbidden = "not available to you"

func TestBlocksApplyByServerToolsAndCaller(t *testing.T) {
	h := serve(t, `{server: "sho?", tools: ["get_*", find], caller: {x-role: [guest, "temp*"], X-Team: red}, arguments: {seen: true}, mask: [{key: a, with: redact}]}`)
	for _, c := range []struct {
		server, tool, role, team string
		applies                  bool
	}{
		{"shop", "get_order", "guest", "red", true},
		{"SHOP", "Find", "temporary", "red", true},
		{"bank", "get_order", "guest", "red", false},
		{"shop", "forget_order", "guest", "red", false},
		{"shop", "get_order", "admin", "red", false},
		{"shop", "get_order", "guest", "", false},
	} {
		r := call(c.tool, "", "X-ROLE", c.role, "x-team", c.team)
		before, after := h.on(c.server).passed(r).get("params.arguments.seen").Bool(), h.on(c.server).masked(r, `{"a":"x"}`) != `{"a":"x"}`
		if before != c.applies || after != c.applies {
			t.Errorf("%+v: applied before the call: %t, after it: %t", c, before, after)
		}
	}
}

func TestBlocksContributeInOrder(t *testing.T) {
	h := serve(t,
		`{caller: {X-Role: admin}, mask: [{key: phone, with: keep}]}`,
		`{mask: [{key: phone, with: phone}]}`,
		`{mask: [{path: $, with: redact}]}`)
	data := `{"phone":"13812345678","note":"x"}`
	expect.Equal(t, `{"phone":"13812345678","note":"***"}`, h.masked(call("get", "", "X-Role", "admin"), data))
	expect.Equal(t, `{"phone":"138****5678","note":"***"}`, h.masked(call("get", ""), data))
}

func TestAllowAndDenyHideAndRefuseAlike(t *testing.T) {
	h := serve(t,
		`{allow: ["get_*", "delete_*", send], deny: ["delete_*"]}`,
		`{caller: {X-Role: guest}, allow: ["get_*", delete_order]}`,
		`{caller: {X-Role: nobody}, allow: []}`,
		`{server: bank, deny: [get_order]}`)
	tools := []string{"delete_order", "get_order", "DELETE_ALL", "send", "other"}
	for _, c := range []struct{ server, role, want string }{
		{"shop", "admin", "get_order send"},
		{"shop", "guest", "get_order"},
		{"shop", "nobody", ""},
		{"bank", "admin", "send"},
		{"", "admin", "send"},
	} {
		h := h.on(c.server)
		expect.Equal(t, c.want, h.listed(list("X-Role", c.role), tools...))
		var callable []string
		for _, tool := range tools {
			if refusal := h.refusal(call(tool, "", "X-Role", c.role)); refusal == "" {
				callable = append(callable, tool)
			} else {
				expect.Contains(t, refusal, forbidden)
				expect.Contains(t, refusal, `"isError":true`)
			}
		}
		expect.Equal(t, c.want, strings.Join(callable, " "))
	}
}

func TestPagesKeepTheirCursors(t *testing.T) {
	h := serve(t, `{deny: ["delete_*"]}`)
	page := request(`{"jsonrpc":"2.0","id":1,"method":"tools/list","params":{"cursor":"page-1"}}`)
	upstream, _ := h.pre("PRE_LIST_TOOLS", page)
	expect.Equal(t, page, upstream)
	expect.Equal(t, listReply("a", "b"), string(h.post("POST_LIST_TOOLS", page, listReply("a", "delete_a", "b")).Body))
	expect.Equal(t, listReply(), string(h.post("POST_LIST_TOOLS", page, listReply("delete_a")).Body))
}

func TestAListThatDependsOnTheCallerIsPrivate(t *testing.T) {
	for block, want := range map[string]string{
		`{deny: [a]}`:                                                                   "public",
		`{caller: {X-Role: guest}, deny: [a]}`:                                          "private",
		`{caller: {X-Role: guest}, allow: [a]}`:                                         "private",
		`{caller: {X-Role: guest}, mask: [{key: a, with: drop}]}`:                       "private",
		`{caller: {X-Role: guest}, server: shop, headers: {set: {Authorization: low}}}`: "private",
		`{caller: {X-Role: guest}, server: bank, deny: [a]}`:                            "public",
		`{caller: {X-Role: guest}, arguments: {a: 1}}`:                                  "public",
	} {
		// Even an admin's list, which no block touches, must not be served to a guest from a cache.
		if got := serve(t, block).post("POST_LIST_TOOLS", list("X-Role", "admin"), listReply("a")).get("result.cacheScope").Str; got != want {
			t.Errorf("%s: cacheScope is %s", block, got)
		}
	}
}

func TestABatchCannotCarryADeniedCall(t *testing.T) {
	h := serve(t, `{caller: {X-Role: guest}, deny: [wipe]}`, `{headers: {remove: [X-Role]}}`)
	for _, body := range []string{
		batch(callBody(2, "wipe", ""), callBody(3, "get", "")),
		batch(callBody(2, "get", ""), callBody(3, "wipe", "")),
		batch(listBody, callBody(2, "wipe", "")),
		batch(`{"jsonrpc":"2.0","method":"tools/call","params":{"name":"wipe"}}`, callBody(2, "get", "")),
	} {
		for _, name := range []string{"PRE_CALL_TOOL", "PRE_LIST_TOOLS"} {
			if upstream, _ := h.pre(name, request(body, "X-Role", "guest")); upstream.Body != nil {
				t.Errorf("%s let through %s", name, body)
			}
			upstream, _ := h.pre(name, request(body, "X-Role", "admin"))
			expect.Equal(t, request(body), upstream)
		}
	}
}

func TestEachCallInABatchGetsItsOwnRules(t *testing.T) {
	h := serve(t, `{tools: [b], arguments: {tenant: acme}, mask: [{key: x, with: redact}]}`)
	r := request(batch(callBody(1, "a", ""), callBody(2, "b", "")))
	expect.Equal(t, `[{},{"tenant":"acme"}]`, h.passed(r).get("#.params.arguments").Raw)
	answer := func(id int, x string) string {
		return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"result":{"structuredContent":{"x":%q}}}`, id, x)
	}
	expect.Equal(t, batch(answer(2, "***"), answer(1, "a")), string(h.post("POST_CALL_TOOL", r, batch(answer(2, "b"), answer(1, "a"))).Body))
}

func TestToolsStayHiddenWhenTheCallersHeaderIsRewritten(t *testing.T) {
	h := serve(t,
		`{caller: {Authorization: Bearer guest}, allow: [get, send]}`,
		`{caller: {Authorization: Bearer guest}, tools: [send], deny: ["*"]}`,
		`{server: shop, headers: {set: {Authorization: "Bearer ${SMS_TOKEN}"}}}`)
	for credential, want := range map[string]string{"Bearer guest": "get", "Bearer admin": "get send wipe"} {
		original := list("Authorization", credential)
		rewritten, _ := h.pre("PRE_LIST_TOOLS", original)
		expect.Equal(t, want, h.listed(original, "get", "send", "wipe"))
		expect.Equal(t, want, h.listed(rewritten, "get", "send", "wipe"))
	}
}

func TestACallerHeaderWithSeveralValuesIsRefused(t *testing.T) {
	h := serve(t, `{caller: {X-Role: guest}, mask: [{key: a, with: redact}]}`, `{caller: {X-Groups: "*sales*"}, deny: [wipe]}`)
	for _, r := range []side{call("get", "", "X-Role", "admin, guest"), call("get", "", "X-Role", "admin", "x-role", "guest")} {
		expect.Contains(t, h.refusal(r), "X-Role header has several values")
		expect.Equal(t, "", h.masked(r, `{"a":"x"}`))
	}
	expect.Equal(t, "", h.refusal(call("get", "", "X-Role", "admin, owner", "X-Groups", "hr, sales")))
	expect.Contains(t, h.refusal(call("wipe", "", "X-Groups", "hr, sales")), forbidden)
}

func TestArgumentsAreSet(t *testing.T) {
	h := serve(t, `{arguments: {tenant: other, limit: 10}}`, `{arguments: {tenant: acme, a.b: [true, "01"]}}`)
	upstream := h.passed(call("get", `{"price":10.50,"tenant":"x","TENANT":"y"}`, "Mcp-Param-Tenant", "x"))
	expect.Equal(t, `{"price":10.50,"tenant":"acme","limit":10,"a.b":[true,"01"]}`, upstream.get("params.arguments").Raw)
	expect.Equal(t, "acme", upstream.Headers["Mcp-Param-Tenant"])
	bare := request(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"get"}}`)
	expect.Equal(t, "acme", h.passed(bare).get("params.arguments.tenant").Str)
}

func TestHeadersAreEditedInListingAndCalling(t *testing.T) {
	const edit = `headers: {set: {authorization: "Bearer ${SMS_TOKEN}"}, remove: [cookie]}`
	sent := []string{"Authorization", "Bearer agent", "Cookie", "a=b", "X-Trace", "7"}
	untouched, edited := list(sent...).Headers, list("Authorization", "Bearer s3cret", "X-Trace", "7").Headers
	onlyRemoved := list("Authorization", "Bearer agent", "X-Trace", "7").Headers
	whole, oneTool := serve(t, `{server: shop, `+edit+`}`), serve(t, `{server: shop, tools: [send], `+edit+`}`)
	for name, c := range map[string]struct {
		hook             hook
		listing, calling header
	}{
		"its server":     {whole, edited, edited},
		"another server": {whole.on("bank"), untouched, untouched},
		"no toolname":    {whole.on(""), onlyRemoved, onlyRemoved},
		"one tool":       {oneTool, untouched, edited},
	} {
		t.Run(name, func(t *testing.T) {
			listing, _ := c.hook.pre("PRE_LIST_TOOLS", list(sent...))
			expect.Equal(t, c.listing, listing.Headers)
			expect.Equal(t, c.calling, c.hook.passed(call("send", "", sent...)).Headers)
		})
	}
}

func TestTrueAndFalseStandForAllAndNone(t *testing.T) {
	for rule, want := range map[string]string{
		`deny: true`: "get", `allow: false`: "get", `allow: true`: "get delete_order", `deny: "true"`: "get delete_order",
	} {
		h := serve(t, `{tools: "delete_*", `+rule+`}`)
		expect.Equal(t, want, h.listed(list(), "get", "delete_order"), rule)
		expect.Equal(t, want == "get", h.refusal(call("delete_order", "")) != "", rule)
	}
}
