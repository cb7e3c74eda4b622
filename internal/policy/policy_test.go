package policy_test

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"github.com/mcphook/mcphook/internal/policy/rulesfile"
	"github.com/mcphook/mcphook/internal/testkit/expect"
	"github.com/mcphook/mcphook/maskers"
)

func TestUnsafeFilesDoNotLoad(t *testing.T) {
	keyless := env(t)
	keyless.Keys = nil
	for block, want := range map[string]string{
		`{headers: {set: {A: b}}}`:                        "add server",
		`{server: "*", headers: {set: {A: b}}}`:           "add server",
		`{server: shop, headers: {set: {A: "${UNSET}"}}}`: "UNSET is not set",
		`{mask: [{key: a, with: hash}]}`:                  "userhook keygen",
		`{mask: [{key: a, with: token}]}`:                 "userhook keygen",
		`{tools: [send], restore: [$.to]}`:                "userhook keygen",
	} {
		_, err := load(file("none", block), keyless)
		expect.Contains(t, fmt.Sprint(err), want)
	}
	_, err := load(file("none", `{restore: [$.to]}`), env(t))
	expect.Contains(t, fmt.Sprint(err), "add tools")
}

func TestEvents(t *testing.T) {
	for _, c := range []struct{ audit, block, want string }{
		{"none", `{mask: [{key: a, with: drop}]}`, "POST_LIST PRE_CALL POST_CALL"},
		{"none", `{deny: [a]}`, "POST_LIST PRE_CALL"},
		{"none", `{allow: []}`, "POST_LIST PRE_CALL"},
		{"none", `{tools: [a], restore: [$.to]}`, "POST_LIST PRE_CALL POST_CALL"},
		{"none", `{reject_masked: true}`, "PRE_CALL"},
		{"none", `{arguments: {a: 1}}`, "PRE_CALL"},
		{"meta", `{arguments: {a: 1}}`, "PRE_CALL POST_CALL"},
		{"data", `{arguments: {a: 1}}`, "POST_LIST PRE_CALL POST_CALL"},
		{"none", `{headers: {remove: [Cookie]}}`, "PRE_LIST PRE_CALL"},
		{"none", `{tools: [a], headers: {remove: [Cookie]}}`, "PRE_CALL"},
		{"none", `{caller: {A: b}, headers: {remove: [Cookie]}}`, "PRE_LIST POST_LIST PRE_CALL"},
	} {
		p, err := load(file(c.audit, c.block), env(t))
		expect.OK(t, err)
		if got := strings.NewReplacer("_TOOLS", "", "_TOOL", "").Replace(strings.Join(p.Events(), " ")); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

const redactA = `{mask: [{key: a, with: redact}]}`

func TestWhereTheAuditIDGoes(t *testing.T) {
	keyless, body := env(t), dataReply(`{"a":"x"}`)
	keyless.Keys = nil
	id := fmt.Sprintf("audit_%x", sha256.Sum256([]byte(body)))[:len("audit_")+16]
	for audit, want := range map[string][2]string{
		"data": {`{"a":"***","audit_id":"` + id + `"}`, id},
		"meta": {`{"a":"***"}`, id},
		"none": {`{"a":"***"}`, ""},
	} {
		got := serveFile(t, file(audit+", id: sha256", redactA), keyless).post("POST_CALL_TOOL", call("get", ""), body)
		expect.Equal(t, want[0], got.get("result.structuredContent").Raw)
		expect.Equal(t, want[0], got.get("result.content.0.text").Str)
		expect.Equal(t, want[1], got.get("result._meta.audit_id").Str)
	}
}

func TestWithNoKeyTheAuditIDCannotBeGuessed(t *testing.T) {
	body := dataReply(`{"phone":"13812345678"}`)
	id := func() string {
		return serveText(t, rulesfile.Builtin(), rulesfile.Env{}).post("POST_CALL_TOOL", call("get", ""), body).get("result._meta.audit_id").Str
	}
	expect.Contains(t, id(), "audit_")
	expect.Lacks(t, id(), maskers.AuditID([]byte(body)))
	expect.Equal(t, id(), id(), "a reload keeps the run's key")
}

func TestAnUpstreamsAuditIDIsKept(t *testing.T) {
	h, body := serveFile(t, file("data", redactA), env(t)), dataReply(`{"audit_id":"theirs"}`)
	got := h.post("POST_CALL_TOOL", call("get", ""), body)
	expect.Equal(t, `{"audit_id":"theirs"}`, got.get("result.structuredContent").Raw)
	expect.Equal(t, `{"audit_id":"theirs"}`, got.get("result.content.0.text").Str)
	expect.Equal(t, env(t).Keys.AuditID([]byte(body)), got.get("result._meta.audit_id").Str)

	inMeta := reply(`{"content":[],"_meta":{"audit_id":"theirs"}}`)
	expect.Equal(t, inMeta, string(h.post("POST_CALL_TOOL", call("get", ""), inMeta).Body))
}

func TestAMissingToolnameRestrictsButDoesNotGrant(t *testing.T) {
	data := `{"phone":"13812345678"}`
	only := serve(t, `{server: shop, arguments: {tenant: a}, mask: [{key: phone, with: phone}]}`).on("")
	expect.Equal(t, `{"phone":"138****5678"}`, only.masked(call("get", ""), data))
	expect.Equal(t, `{"tenant":"a"}`, only.passed(call("get", "")).get("params.arguments").Raw)

	two := serve(t, `{server: shop, arguments: {tenant: a}}`, `{server: bank, arguments: {tenant: b}}`).on("")
	expect.Contains(t, two.refusal(call("get", "")), `"isError":true`)

	restoring := serve(t, `{server: shop, tools: [send], restore: [$.to]}`).on("")
	sent := call("send", `{"to":"`+token(t, `"13812345678"`)+`"}`)
	expect.Contains(t, restoring.refusal(sent), "Tokens are not turned back for this tool")
}

func TestABlockThatMayNotApplyShowsNoMoreThanTheRest(t *testing.T) {
	noHeaders := side{Body: call("get", "").Body}
	for scope, request := range map[string]side{`server: shop`: call("get", ""), `tools: [get]`: {}, `caller: {X-Role: admin}`: noHeaders} {
		for _, mask := range []string{"keep", "phone"} {
			want := map[string]string{"keep": "***", "phone": "VALUE_HIDDEN"}[mask]
			h := serve(t, `{`+scope+`, mask: [{key: a, with: `+mask+`}, {key: b, with: redact}, {find: repeated}]}`, redactA).on("")
			expect.Equal(t, `{"a":"`+want+`","b":"VALUE_HIDDEN","c":"x"}`, h.masked(request, `{"a":"13812345678","b":"x","c":"x"}`))
		}
	}
}

func TestAMissingRequest(t *testing.T) {
	h := serve(t, `{caller: {X-Role: guest}, deny: [wipe]}`, `{tools: [get], caller: {X-Role: guest}, mask: [{key: phone, with: phone}]}`)
	expect.Equal(t, `{"phone":"138****5678"}`, h.masked(side{}, `{"phone":"13812345678"}`))
	expect.Equal(t, "get", h.listed(side{}, "get", "wipe"))

	// Nothing tells which values were restored.
	got := serve(t, restoreTo).post("POST_CALL_TOOL", side{}, dataReply(`{"sent":"13812345678"}`))
	expect.Equal(t, true, got.get("result.isError").Bool())
	expect.Equal(t, false, strings.Contains(string(got.Body), phone))
}

func TestAListsErrorIsMasked(t *testing.T) {
	got := serve(t, `{mask: [{find: phone, with: phone}]}`).post("POST_LIST_TOOLS", list(),
		`{"jsonrpc":"2.0","id":1,"error":{"code":-1,"message":"ask 13812345678"}}`)
	expect.Equal(t, "ask 138****5678", got.get("error.message").Str)
}
