package rulesfile

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

// These put their argument on line 3.
func entry(text string) string { return "rules:\n  - mask:\n      - " + text + "\n" }
func block(text string) string { return "version: 1\nrules:\n  - " + text + "\n" }
func test(text string) string  { return "rules: [{deny: a}]\ntests:\n  - " + text + "\n" }

type mistake struct {
	text string
	line int
	fix  string
}

// shapeMistakes are those that the JSON Schema must reject too.
var shapeMistakes = []mistake{
	{"", 1, `run "userhook init"`},
	{"# nothing yet\n", 1, `run "userhook init"`},
	{"{}", 1, `run "userhook init"`},
	{"[]", 1, `run "userhook init"`},
	{"version: 1\n", 1, `run "userhook init"`},
	{"rules: []", 1, `run "userhook init"`},
	{"rules:\n", 1, `run "userhook init"`},
	{"hello", 1, "write key: value"},
	{"version: 1\nrule: []", 2, `did you mean "rules"?`},
	{"version: 1\nmask: [{use: builtin}]", 2, `write "rules:" and indent "- mask:"`},
	{"rules: {deny: a}\nversion: 2", 2, "write version: 1"},
	{"rules: {deny: a}\naudit: none", 2, "write {in: none}"},
	{"rules: {deny: a}\naudit: {in: body}", 2, "use one of data, meta, none"},

	{block("Deny: a"), 3, `did you mean "deny"?`},
	{block("deny:"), 3, "give it one or remove it"},
	{block("tools: a"), 3, "give it mask, allow"},
	{block("{path: a, with: redact}"), 3, `write "- mask:"`},
	{block("{tools: [], deny: a}"), 3, "remove it to apply to all"},
	{block(`deny: ""`), 3, "fill it in"},
	{block("deny: [[a]]"), 3, "add quotes"},
	{block("{caller: guest, deny: a}"), 3, "write it as {name: value}"},
	{block("{caller: {}, deny: a}"), 3, "add one or remove it"},
	{block("reject_masked: maybe"), 3, "use one of false, no, true, yes"},
	{block("restore: to"), 3, "add tools"},
	{block("arguments: [a]"), 3, "write it as {name: value}"},
	{block("headers: {set: {A: b}}"), 3, "add server"},
	{block("headers: {delete: A}"), 3, "use one of remove, set"},

	{entry("builtin"), 3, "write {use: builtin}"},
	{entry("{use: default}"), 3, "use one of builtin"},
	{entry("{use: builtin, key: a}"), 3, "move the other keys"},
	{entry("{key: a, except: ip, with: redact}"), 3, "except goes with {use: builtin}"},
	{entry("{find: {words: []}, with: redact}"), 3, "add some"},
	{entry("{find: {words: a, regexp: b}, with: redact}"), 3, "write a rule for each"},
	{entry("{key: a, with: replace}"), 3, `{replace: "[HIDDEN]"}`},
	{block("deny_arguments: {key: a, with: redact}"), 3, "remove the mask"},
	{block("{tools: a, restore: {escape: sql}}"), 3, "restore has no path"},
	{block("{tools: a, restore: {path: a, escape: mysql}}"), 3, `did you mean "sql"?`},
	{block(`{deny: a, message: ""}`), 3, "fill it in"},
	{entry("{pth: a, with: redact}"), 3, `did you mean "path"?`},
	{entry("key: a\n        with: phoen"), 4, `did you mean "phone"?`},
	{entry("{field: mail, with: redact}"), 3, `did you mean "email"?`},
	{entry("{find: cnid, with: redact}"), 3, `did you mean "cn_id"?`},
	{entry("{key: a}"), 3, `"with: hide"`},
	{entry("{with: redact}"), 3, "give it a path, key, field or find"},
	{entry("{key: a, path: b, with: redact}"), 3, "use a rule for each"},
	{entry("{field: name, find: phone, with: redact}"), 3, "use a path or key"},
	{entry("{find: repeated, with: redact}"), 3, "remove with"},
	{entry("{find: [phone, email], with: redact}"), 3, "write a rule for each"},
	{entry("{key: [a, b], with: redact}"), 3, "write a rule for each"},
	{entry("{key: a, find: {}, with: redact}"), 3, "a key from presidio, regexp"},
	{entry("{key: a, with: {}}"), 3, "a key from partial"},
	{entry("{key: a, with: []}"), 3, "name one"},
	{entry("{key: a, with: partial}"), 3, "{partial: {first: 3, last: 4}}"},
	{entry("{key: a, with: {partial: {first: -1}}}"), 3, "write a whole number"},
	{entry("key：a"), 3, "'：' is not the ASCII character"},

	{test("{tool: a}"), 3, "give it want, want_args, absent or denied"},
	{test("{want: a}"), 3, "add result"},
	{test("{result: a, wants: a}"), 3, `did you mean "want"?`},
	{test("{result: a, want: a, denied: true}"), 3, "move them to another test"},
	{test(`{result: a, absent: ""}`), 3, "write the value"},
	{test("{args: a, denied: true}"), 3, "write it as {name: value}"},
}

var otherMistakes = []mistake{
	{entry("{key: *phone*, with: phone}"), 3, `add quotes: "*phone*"`},
	{entry("key: *phone*\n        with: phone"), 3, `add quotes: "*phone*"`},
	{entry("{path: $.a[*].b, with: phone}"), 3, `as in "$.a[*].b"`},
	{entry("{path: [*], with: phone}"), 3, `as in "[*]"`},
	{entry("path: [*].b\n        with: phone"), 3, `as in "[*].b"`},
	{entry("{key: @type, with: redact}"), 3, `as in "@type"`},
	{entry(`{find: {regexp: EMP-\d{6}}, with: redact}`), 3, `as in 'EMP-\d{6}'`},
	{entry(`{find: {regexp: "\d+"}, with: redact}`), 3, "in single quotes"},
	{entry("{find: {regexp: '(?=a)'}, with: redact}"), 3, "the syntax is RE2"},
	{entry("with: phone\n        path: items.#.phone"), 4, "write $.items[*].phone"},
	{entry("{key: $.a, with: redact}"), 3, "write path in place of key"},
	{entry("key: a, b\n        with: redact"), 3, "write a rule for each"},
	{entry("{key: “a”, with: phone}"), 3, "'“' is not the ASCII character"},
	{entry("{key: a, key: b, with: redact}"), 3, "merge the two"},
	{entry("key: !a b"), 3, "add quotes"},
	{entry("{key: a, with: redact"), 3, "add }"},
	{entry("key: a\n       with: redact"), 4, "from 7 to 8 spaces"},
	{entry("{use: builtin}\n\t- {use: builtin}"), 4, "use spaces"},
	{entry("&a {key: a, with: redact}\n      - {<<: *a}"), 4, "write the keys out"},

	{entry("{use: builtin, except: [ips]}"), 3, `did you mean "ip"?`},
	{entry("with: redact\n        find:\n          words: a, b"), 5, "write a list as [a, b]"},
	{entry("{find: {words_file: a.txt}, with: redact}"), 3, "no folder to look in"},
	{block(`{caller: {X-Key: "${KEY}*"}, deny: a}`), 3, "remove the wildcard"},
	{block(`arguments: {tenant: "${header:X Tenant}"}`), 3, "use letters, digits and hyphens"},
	{block(`{prompts: a, arguments: {b: c}}`), 3, "add tools"},
	{block("{name: " + strings.Repeat("n", 200) + ", deny: a}"), 3, "shorten it"},
	{test("{tool: a, prompt: b, denied: true}"), 3, "write a test for each"},
	{"rules: {deny: a}\naudit: {headers: [X-User, authorization]}", 2, "is never logged"},
	{"rules: {deny: a}\naudit: {headers: X-Api-Key}", 2, "is never logged"},
	{"rules: {deny: a}\naudit: {headers: Mcp-Param-Phone}", 2, "is never logged"},
	{"rules: {deny: a, caller: {X-Role: \"${ROLE}\"}}\naudit: {headers: X-Role}", 2, "is never logged"},
	{"rules: {headers: {remove: X-User}}\naudit: {headers: X-User}", 2, "leave that header alone"},

	{block("deny: a, b"), 3, "write a list as [a, b]"},
	{block("{caller: {X-A: a, x-a: b}, deny: a}"), 3, "merge the two"},
	{block(`headers: {remove: "X A"}`), 3, "use letters, digits and hyphens"},
	{block(`{server: "a*", headers: {set: {A: b}}}`), 3, "without wildcards"},
	{block("{server: a, headers: {set: {A: Bearer ${X}}}}"), 3, `as in "Bearer ${X}"`},
	{block(`{server: a, headers: {set: {A: "Bearer $X"}}}`), 3, "write ${NAME}"},
	{block(`{server: a, headers: {set: {A: "${X:-y}"}}}`), 3, "write ${NAME}"},
	{block(`{server: a, headers: {set: {A: "a\nb"}}}`), 3, "remove it"},
	{block(`arguments: {tenant: "${TENANT}"}`), 3, "only in headers.set"},
	{block("{tools: a, restore: a.#.b}"), 3, "write $.a[*].b"},
	{block("headers: {remove: X-Role}\n  - {caller: {x-role: guest}, mask: {use: builtin}}"), 3, "leave that header alone"},

	{"rules: {deny: a}\n---\nrules: {deny: b}", 3, "put all rules in one"},
	{"```yaml\nrules: {deny: a}\n```", 1, "remove the lines that start with ```"},
	{"{\n// why\n\"rules\": {\"deny\": \"a\"}}", 2, "a comment starts with #"},
	{"rules:\n\u00a0\u00a0- deny: a", 2, "retype it with plain spaces"},
	{"version:\u00a01\nrules: {deny: a}", 1, "retype it with plain spaces"},
	{"rules:\n  - deny: \xd5\xc5", 2, "save the file as UTF-8"},
}

func (m mistake) check(t *testing.T, env Env) {
	t.Helper()
	_, err := Text{Name: "my.yaml", Data: []byte(m.text)}.Parse(env)
	if _, ok := errors.AsType[*Error](err); !ok || !strings.HasPrefix(err.Error(), fmt.Sprintf("my.yaml:%d: ", m.line)) || !strings.Contains(err.Error(), m.fix) {
		t.Errorf("%.200q:\n got %.300v\nwant line %d and %q", m.text, err, m.line, m.fix)
	}
}

func TestErrorsNameFileLineAndFix(t *testing.T) {
	for _, m := range append(shapeMistakes, otherMistakes...) {
		m.check(t, Offline())
	}
}

func TestMissingKeyOrVariable(t *testing.T) {
	blank := Env{Getenv: func(string) string { return " \n" }}
	for _, m := range []mistake{
		{entry("{key: a, with: hash}"), 3, "userhook keygen"},
		{entry("{key: a, with: [phone, token]}"), 3, "userhook keygen"},
		{block("{tools: a, restore: to}"), 3, "userhook keygen"},
		{block(`{server: a, headers: {set: {A: "${SMS}"}}}`), 3, "SMS is not set; set it"},
		{block(`{caller: {X-Key: "${DPO_KEY}"}, mask: {path: $, with: keep}}`), 3, "DPO_KEY is not set; set it"},
	} {
		m.check(t, blank)
	}
}

// Unchecked, each of these takes the parser minutes or gigabytes.
func TestHostileFilesAreRefusedEarly(t *testing.T) {
	const many = 20_000
	numbered := func(format string, count int) string {
		var b strings.Builder
		for i := range count {
			fmt.Fprintf(&b, format, i+1, i)
		}
		return b.String()
	}
	for _, m := range []mistake{
		{"a0: &a0 x\n" + numbered("a%[1]d: &a%[1]d [*a%[2]d, *a%[2]d, *a%[2]d, *a%[2]d]\n", 40), 10, "aliases expanded"},
		{"a: &a " + strings.Repeat("x", many) + "\nb: [" + strings.Repeat("*a,", many) + "]", 2, "aliases expanded"},
		{strings.Repeat("[", many), 1, "nested too deep"},
		{strings.Repeat("{a: ", many), 1, "nested too deep"},
		{strings.Repeat(`["]",`, many), 1, "nested too deep"},
		{"# " + strings.Repeat("]", many) + "\n" + strings.Repeat("[", many), 2, "nested too deep"},
		{strings.Repeat("- ", many), 1, "nested too deep"},
		{strings.Repeat("? ", many), 1, "nested too deep"},
		{strings.Repeat("a: ", many), 1, "nested too deep"},
		{strings.Repeat("k", many) + ": [" + strings.Repeat("a,", many) + "]", 1, "key is too long"},
		{strings.Repeat("&a ", many), 1, "values run together"},
		{"[" + strings.Repeat("? ", many), 1, "values run together"},
		{numbered("k%d: %d\n", many), maxKeys + 1, "use a smaller example"},
		{"[" + strings.Repeat("a,", maxTokens/2) + "]", 1, "too many items"},
		{entry(`{with: redact, path: "$[?` + strings.Repeat("(", many) + `"}`), 3, "split it"},
		{entry("&a {find: {regexp: '"+strings.Repeat(`\pL{1000}`, 20)+"'}, with: redact}") + strings.Repeat("      - *a\n", 400), 3, "too large once compiled"},
		{strings.Repeat("<", many), 1, "shorten it"},
		{strings.Repeat("#", maxFileBytes+1), 1, "over 1 MiB"},
	} {
		m.check(t, Offline())
	}
}
