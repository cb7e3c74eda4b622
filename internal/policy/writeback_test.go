package policy_test

import (
	"strings"
	"testing"

	"github.com/mcphook/mcphook/internal/policy/rulesfile"
	"github.com/mcphook/mcphook/internal/testkit/expect"
)

func TestARefusalNamesTheArgumentAndTheMask(t *testing.T) {
	h := serve(t, `{mask: [{key: pin, with: redact}, {use: builtin}]}`)
	for value, want := range map[string]string{
		"call 138****5678 today": "a partly masked value (138****5678)", "浙江省杭州市****": "a partly masked value (浙江省杭州市****)",
		"key=SECRET_HIDDEN": "a hidden value (SECRET_HIDDEN)", "张*": "a masked name (张*)", "***": "a masked value (***)",
		"hash_0123456789abcdef": "a pseudonym (hash_0123456789abcdef)",
	} {
		expect.Contains(t, h.refusal(call("update", `{"contact":{"values":["`+value+`"]}}`)), "The argument contact.values[0] holds "+want)
	}
	for _, value := range []string{phone, "2*3", "**bold**", "*.go"} {
		sent := call("update", `{"value":"`+value+`"}`)
		expect.Equal(t, sent, h.passed(sent))
	}
}

func TestARefusalOffersReversibleOnlyWhereItCanBeGiven(t *testing.T) {
	sent := call("write_file", `{"content":"SECRET_HIDDEN"}`)
	for want, hooks := range map[bool][]hook{
		true:  {serveText(t, rulesfile.Builtin(), env(t))},
		false: {serveText(t, rulesfile.Reversible(), env(t)), serve(t, `{mask: {use: builtin}}`)},
	} {
		for _, h := range hooks {
			expect.Equal(t, want, strings.Contains(h.refusal(sent), "--reversible"))
		}
	}
}

func TestATokenIsRestoredOrRefused(t *testing.T) {
	good := token(t, `"hunter2hunter2"`)
	body := strings.TrimPrefix(good, "tok1_")
	keyless, reversible := serveText(t, rulesfile.Builtin(), rulesfile.Env{}), serveText(t, rulesfile.Reversible(), env(t))
	write := func(text string) side { return call("write_file", `{"content":"DB_PASSWORD=`+text+`\n"}`) }

	expect.Contains(t, keyless.refusal(write(good)), "holds a token", "not turned back for this tool")
	expect.Contains(t, serve(t, restoreTo).refusal(call("send", `{"text":"`+good+`"}`)), "Only some of this tool's arguments take tokens")
	expect.Equal(t, "DB_PASSWORD=hunter2hunter2\n", reversible.passed(write(strings.ToUpper(good))).get("params.arguments.content").Str)
	for _, respelt := range []string{`tok1\\_` + body, "tok1-" + body, "tok1 " + body, "tok1" + body, "tok1%5F" + body, "TOK1-" + strings.ToUpper(body), body, "tok_" + body} {
		expect.Contains(t, keyless.refusal(write(respelt)), "holds a token")
		expect.Contains(t, reversible.refusal(write(respelt)), "Copy the token exactly")
	}
}
