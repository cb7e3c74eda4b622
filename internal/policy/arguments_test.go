package policy_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/mcphook/mcphook/internal/policy/rulesfile"
	"github.com/mcphook/mcphook/internal/testkit/expect"
)

func (h hook) arguments(tool, sent string, headers ...string) string {
	h.t.Helper()
	return h.passed(call(tool, sent, headers...)).get("params.arguments").Raw
}

func TestDenyArguments(t *testing.T) {
	h := serve(t,
		`{tools: sql, deny_arguments: [{path: $.sql, find: {words: [drop]}}, {path: $.force}], message: Only queries.}`,
		`{tools: search, deny_arguments: [{find: {words: help@example.com}, with: keep}, {use: builtin, except: ip}]}`)
	for _, sent := range []string{`{"sql":"DROP table t"}`, `{"sql":"select 1;drop\ttable t"}`, `{"force":true}`, `{"force":null}`, `{"force":""}`} {
		expect.Contains(t, h.refusal(call("sql", sent)), "Only queries.")
	}
	expect.Contains(t, h.refusal(call("search", `{"q":"who is li@example.com"}`)), "may not be sent")
	for tool, sent := range map[string]string{"sql": `{"sql":"select dropped from t","note":"drop SQL"}`, "search": `{"q":"help@example.com 93.184.216.34"}`} {
		expect.Equal(t, sent, h.arguments(tool, sent))
	}
}

func TestLetterCaseIsNoWayAroundAPath(t *testing.T) {
	h := serve(t, `{deny_arguments: {path: $.sql, find: {words: [drop]}}, mask_arguments: {path: $.user.email, with: redact}}`)
	for _, sent := range []string{`{"SQL":"drop t"}`, `{"\u017fql":"drop t"}`, `{"sql":"select 1","Sql":"drop t"}`, `{"User":{"EMAIL":"a"}}`} {
		expect.Contains(t, h.refusal(call("run", sent)), "letter case")
	}
	const harmless = `{"SQL":"select 1","kind":"Email","Email":"a"}`
	expect.Equal(t, harmless, h.arguments("run", harmless))
}

func TestNoStepUndoesAnother(t *testing.T) {
	fill := withTokens(t)
	h := serve(t, `{tools: send, restore: [$.phone, $.text], reject_masked: true, mask_arguments: {use: builtin}, arguments: {from: "13700001111"}}`)
	expect.Equal(t, `{"phone":"13812345678","text":"13812345678, not 139****0000","from":"13700001111"}`,
		h.arguments("send", fill(`{"phone":"<text>","text":"<text>, not 13900000000"}`)))

	tokenising := serve(t, `{tools: send, restore: $, mask_arguments: {find: phone, with: token}}`)
	expect.Equal(t, fill(`{"a":"<text>","b":"张\"三"}`), tokenising.arguments("send", fill(`{"a":"13812345678","b":"<name>"}`)))

	denying := serve(t, `{tools: sql, restore: {path: $, escape: none}, deny_arguments: {find: {words: drop}}}`)
	expect.Contains(t, denying.refusal(call("sql", `{"sql":"`+token(t, `"drop table t"`)+`"}`)), "may not be sent")
}

func TestAnArgumentFromAHeader(t *testing.T) {
	h := serve(t, `{arguments: {tenant: "${header:x-tenant}", filter: {in: ["t-${header:X-Tenant}"]}}, headers: {remove: X-Tenant}}`)
	expect.Equal(t, `{"tenant":"a\"b","filter":{"in":["t-a\"b"]}}`, h.arguments("get", `{"tenant":"other"}`, "X-Tenant", `a"b`))
	for _, headers := range [][]string{nil, {"X-Tenant", " "}, {"X-Tenant", "other, acme"}} {
		expect.Contains(t, h.refusal(call("get", "", headers...)), "needs the X-Tenant header")
	}
}

func TestALaterBlockTurnsTheWriteBackCheckOff(t *testing.T) {
	h := serve(t, `{reject_masked: true}`, `{tools: search, reject_masked: false}`, `{server: shop, tools: find, reject_masked: no}`)
	const sent = `{"to":"138****5678"}`
	expect.Contains(t, h.refusal(call("update", sent)), "masked value")
	expect.Equal(t, sent, h.arguments("search", sent))
	expect.Equal(t, sent, h.arguments("find", sent))
	expect.Contains(t, h.on("").refusal(call("find", sent)), "masked value")
}

func TestTheWriteBackCheckKnowsOtherToolsMasks(t *testing.T) {
	h, fill := serve(t, `{tools: get, mask: [{key: nick, with: name}, {key: phone, with: token}]}`, `{tools: put, reject_masked: true, restore: $.to}`), withTokens(t)
	for _, sent := range []string{`{"text":"nick: r*"}`, fill(`{"to":"<text>","text":"<text>"}`)} {
		expect.Contains(t, h.refusal(call("put", sent)), "The argument text holds")
	}
	expect.Equal(t, `{"to":"13812345678"}`, h.arguments("put", fill(`{"to":"<text>"}`)))

	answer := strings.Replace(callBody(1, "put", ""), `"arguments"`, `"inputResponses":{"q":{"action":"accept","content":{"to":"138****5678"}}},"arguments"`, 1)
	expect.Contains(t, h.refusal(request(answer)), "masked value")
}

var files = map[string]string{
	".env":     "LOG_LEVEL=info\r\nDB_PASSWORD=\"p\\\"a$s'w0rd!\"\r\nADMIN_EMAIL='ops@example.com'\r\nAPI_SECRET=it's#9fK2mQ7x\r\n",
	"CSV":      "id,customer_name,phone,address,level\n1,Sean O'Neill,13812345678,\"12 Mill Road, \"\"The Barn\"\"\",info\n2,张三,+1 415-555-0123,浙江省杭州市西湖区文三路1号,low\n",
	"YAML":     "level: info\nowner:\n  full_name: 'Sean O''Neill'  # who\n  phone: 13812345678\n  password: \"a\\\\b9Xk2!\"\n",
	"JSON":     "{\n  \"level\": \"info\",\n  \"customer_name\": \"Sean O'Neill\",\n  \"phone\": 13812345678,\n  \"password\": \"a\\\"b9Xk2!\",\n  \"price\": 10.50\n}\n",
	"overlaps": "level: info\nmobile: 13812345678@example.com\n",
	"nested":   `{"level": "info", "wechat": "wx 13812345678 or li@example.com"}`,
	"key":      "LEVEL=info\nPRIVATE_KEY=-----BEGIN PRIVATE KEY-----\nMIIEowIBAAKCAQEA7Zx9Xk2LmZ8rT4\n-----END PRIVATE KEY-----\n",
	"PEM":      "info\n-----END CERTIFICATE-----\n-----BEGIN PRIVATE KEY-----\nMIIEowIBAAKCAQEA7Zx9Xk2LmZ8rT4\n-----END PRIVATE KEY-----\n",
	"Markdown": "# It's info\n\n***\n\n| Customer name | Phone |\n|---|---|\n| Sean O'Neill | 13812345678 |\n\nWrite to <sean@example.com>.\n",
}

// readThenWrite has an agent read a file, change a word and save it. It returns what the agent read, and its call.
func (h hook) readThenWrite(file string) (read string, write side) {
	result := reply(fmt.Sprintf(`{"content":[{"type":"text","text":%s}]}`, expect.Must(json.Marshal(file))))
	read = h.post("POST_CALL_TOOL", call("read_file", ""), result).get("result.content.0.text").Str
	return read, call("write_file", fmt.Sprintf(`{"content":%s}`, expect.Must(json.Marshal(strings.Replace(read, "info", "debug", 1)))))
}

func TestByDefaultAMaskedFileCannotBeSaved(t *testing.T) {
	h := serveText(t, rulesfile.Builtin(), env(t))
	for _, file := range files {
		_, write := h.readThenWrite(file)
		expect.Contains(t, h.refusal(write), "would be saved in place of the real one")
	}
	read, write := h.readThenWrite(`{"level": "info"}`)
	expect.Equal(t, `{"level": "info"}`, read)
	expect.Equal(t, write, h.passed(write))
}

func TestReversibleGivesBackTheOriginalBytes(t *testing.T) {
	h := serveText(t, rulesfile.Reversible(), env(t))
	for name, file := range files {
		read, write := h.readThenWrite(file)
		expect.Lacks(t, read, "Neill", phone, "example.com", "9Xk2", "w0rd")
		expect.Equal(t, strings.Replace(file, "info", "debug", 1), h.passed(write).get("params.arguments.content").Str, name)
	}
	stored := gjson.Get(h.masked(call("get", ""), `{"address":"x' or '1'='1"}`), "address").Str
	expect.Contains(t, h.refusal(call("sql", `{"sql":"select * from orders where ship_to='`+stored+`'"}`)), "escape: sql")
}

func TestAnEscapedEchoGoesBackAsItsToken(t *testing.T) {
	h, name := serve(t, `{tools: sql, restore: {path: $.sql, escape: sql}}`), token(t, `"O'Neill"`)
	expect.Equal(t, `{"error":"near '`+name+`'"}`, h.masked(call("sql", `{"sql":"a='`+name+`'"}`), `{"error":"near 'O''Neill'"}`))
}

func TestACallerSecretIsComparedExactly(t *testing.T) {
	h := serve(t, `{caller: {X-Key: ["Key ${SMS_TOKEN}", "test-*"]}, mask: {path: $, with: keep}}`, redactA)
	for key, want := range map[string]string{"Key s3cret": "x", "TEST-1": "x", "Key ${SMS_TOKEN}": "***", "Key S3CRET": "***", "Key s3cret2": "***"} {
		expect.Equal(t, `{"a":"`+want+`"}`, h.masked(call("get", "", "X-Key", key), `{"a":"x"}`), key)
	}
}

func TestATaskIsAllowedOnlyWhereNoMaskApplies(t *testing.T) {
	h := serve(t, `{tools: get, mask: {key: a, with: redact}}`)
	for tool, want := range map[string]bool{"get": false, "export": true} {
		sent := request(strings.Replace(callBody(1, tool, ""), `"arguments"`, `"task":{"ttl":1},"arguments"`, 1))
		expect.Equal(t, want, h.passed(sent).get("params.task").Exists(), tool)
		got := h.post("POST_CALL_TOOL", sent, reply(`{"task":{"taskId":"t1","status":"working"}}`))
		expect.Equal(t, want, got.get("result.task").Exists(), tool)
	}
}

func TestBuiltinWithExceptionsAndOneMask(t *testing.T) {
	const data = `{"phone":"13812345678","from":"93.184.216.34","note":"li@example.com"}`
	expect.Equal(t, `{"phone":"[X]","from":"93.184.216.34","note":"li@example.com"}`,
		serve(t, `{mask: {use: builtin, except: [ip, email], with: {replace: "[X]"}}}`).masked(call("get", ""), data))
}
