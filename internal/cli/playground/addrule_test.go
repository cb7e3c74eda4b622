package playground

import (
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/mcphook/mcphook/internal/testkit/expect"
)

type ruleAnswer struct {
	edited
	Message string
}

func TestAddRuleKeepsTheRestOfTheFile(t *testing.T) {
	spell := strings.NewReplacer("RULE", `{path: "$.a[*]", with: redact}`, "JSON", `{"path": "$.a[*]", "with": "redact"}`).Replace
	removed, added := regexp.MustCompile(`(?s)‹(.*?)›`), regexp.MustCompile(`(?s)«(.*?)»`)
	server := serve(t, Example())
	// The edit adds what is between « and », and removes what is between ‹ and ›.
	for name, file := range map[string]string{
		"block":        "# a - b [c]\nrules:\n  - deny: [a-b]\n  - mask: # first - wins\n«      - RULE\n»\n      # why\n      - use: builtin\n  - mask: [{key: a, with: drop}]\n",
		"unindented":   "---\nrules:\n- mask:\n«  - RULE\n»  - path: $.b\n    with: drop",
		"BOM":          "\ufeffrules:\n  - mask: # 规则 😀\n«    - RULE\n»    - {use: builtin}\n",
		"one block":    "rules:\n  mask: &all\n«    - RULE\n»    - {use: builtin}\n",
		"tests first":  "tests:\n  - result: {mask: [-1]}\n    want: |\n      - mask: [\nrules:\n  - mask:\n«      - RULE\n»      - {use: builtin}\n",
		"flow":         "rules: [{tools: [\"规\\u005b\", 'it''s [', get], mask: [«RULE, »{use: builtin}]}]",
		"flow lines":   "rules:\n  - mask: [ # all\n«      RULE,\n»      # why\n      {use: builtin},\n    ]\n",
		"flow below":   "rules:\n  - mask:\n      [«RULE, »{use: builtin}]\n",
		"JSON":         `{"rules":[{"deny":["\"mask\":["],"mask":[«JSON, »{"use":"builtin"}]}]}`,
		"JSON in tabs": "{\n\t\"rules\": [{\n\t\t\"mask\": [\n«\t\t\tJSON,\n»\t\t\t{\"use\": \"builtin\"}\n\t\t]\n\t}]\n}\n",

		"one entry":          "rules:\n  - mask: «[RULE, »{use: builtin, except: [ip]}«]» # {all}\n",
		"one entry in lines": "rules:\n  - mask:\n«      - RULE\n»      «- »use: builtin\n      «  »except:\n      «  »- ip\n    tools: get # why\n",

		"another tool's":   "rules:\n  - {tools: put, mask: [{key: b, with: drop}]}\n  - mask:\n«      - RULE\n»      - {use: builtin}\n",
		"another server's": "rules:\n  - {server: hr, mask: [{key: b, with: drop}]}\n  - {server: crm, mask: [«RULE, »{key: a, with: drop}]}\n",
		"another caller's": "rules:\n  - {caller: {X-Role: dpo}, mask: [{path: $, with: keep}]}\n  - {caller: {X-Role: guest}, mask: [«RULE, »{key: a, with: keep}]}\n",
		"none applies":     "rules:\n  - tools: put\n\n    mask: {use: builtin}\n«  - mask:\n      - RULE\n»\n# proof\ntests: {result: a, want: a}\n",
		"none, unindented": "rules:\n- deny:\n  - a\n«- mask:\n    - RULE\n»audit: {in: none}",
		"none, in JSON":    `{"rules": [{"deny": "a"}«, {"mask": [JSON]}»]}`,

		"same selector":         "rules:\n  - mask:\n      - {key: keep, with: keep} # keep\n      - path: $.a[*]\n        with: ‹keep›«redact»\n",
		"same, after built-ins": "rules:\n  - mask: [{use: builtin}, {path: '$.a[*]', with: ‹{partial: {last: 1}}›«redact»}]",
		"same, in JSON":         `{"rules": {"mask": {"path": "$.a[*]", "with": ‹"drop"›«"redact"»}}}`,
		"same, but outranked":   "rules:\n  - mask: [«RULE, »{key: a, with: drop}, {path: '$.a[*]', with: keep}]",
	} {
		before := added.ReplaceAllString(removed.ReplaceAllString(file, "$1"), "")
		after := added.ReplaceAllString(removed.ReplaceAllString(spell(file), ""), "$1")
		upToRule, _, _ := strings.Cut(after, "$.a[*]")
		d := draft{Rules: before, Sample: `{"a": ["x"]}`, Tool: "get", Server: "crm", Headers: map[string]string{"X-Role": "guest"}}
		got := post[ruleAnswer](t, server.URL+"/rule", ruleRequest{menuRequest{d, subject{Text: "x"}}, selector{Path: "$.a[*]"}, "redact"})
		expect.Equal(t, after, got.Rules, name, got.Message)
		expect.Equal(t, 1+strings.Count(upToRule, "\n"), got.Line, name)
	}
}

func TestAddRuleSaysWhyNot(t *testing.T) {
	server := serve(t, Example())
	for rules, want := range map[string]string{
		"rules:\n  - mask: [\n": "fix the error",
		"rules: {deny: a}":      `add {path: "$.a", with: keep} yourself`,
		"rules:\n  - {tools: b, mask: &m {use: builtin}}\n  - mask: *m": "yourself",
		someRules: "would not select",
	} {
		got := post[ruleAnswer](t, server.URL+"/rule", ruleRequest{menuRequest{draft: draft{Rules: rules, Sample: "{}"}}, selector{Path: "$.a"}, "keep"})
		expect.Contains(t, got.Message, want)
	}
}

// valueOf returns the first value that was, or still is, this text.
func valueOf(t *testing.T, server *httptest.Server, d draft, text string) segment {
	t.Helper()
	v := previewOf(t, server, d)
	if v.Result == nil {
		t.Fatal(v.Error, v.Refusal)
	}
	for _, s := range v.Result.Segments {
		if s.Kind != "" && (s.Text == text || s.Before == text) {
			return s
		}
	}
	t.Fatalf("%s is no value in %s", text, marked(v.Result.Segments))
	return segment{}
}

func TestAnEntryThatCannotWinNamesTheOneThatDoes(t *testing.T) {
	// The first list is an alias, which a click does not edit.
	const rules = "rules:\n  - {tools: put, mask: &own [{key: a, with: keep}]}\n  - {server: crm, mask: *own}\n  - mask: {use: builtin}\n"
	server, d := serve(t, Example()), draft{Rules: rules, Sample: `{"a": "x"}`, Tool: "get"}
	got := write(t, server, d, "x", selector{Path: "$.a"}, "drop")
	expect.Equal(t, "line 2 selects this value first; change that line", got.Message)
}

func TestAClickChangesAValueThatAnEarlierEntryDecides(t *testing.T) {
	const rules = "rules:\n  - mask:\n      - {path: '$.a[0].n', with: keep}\n      - {path: '$.a[*].n', with: hash}\n"
	server, d := serve(t, Example()), draft{Rules: rules, Sample: `{"a": [{"n": "x"}, {"n": "y"}]}`}
	d.Rules = write(t, server, d, "x", selector{Path: "$.a[*].n"}, "drop").Rules
	expect.Equal(t, `{"a": [{}, {}]}`, shownBy(t, server, d))
}

func TestAMaskIsForEveryoneAndAKeepForFew(t *testing.T) {
	const rules = `rules:
  - server: crm
    caller: {X-Role: guest}
    mask: [{key: pay, with: drop}, {key: city, with: keep}]
  - mask: [{use: builtin}]
`
	server := serve(t, Example())
	d := draft{Rules: rules, Sample: `{"nick":"k6","city":"Ulm","phone":"13812345678"}`, Headers: map[string]string{"X-Role": "guest"}}
	for _, test := range []struct {
		value, path, mask string
		want              edited
	}{
		{"k6", "$.nick", "drop", edited{Line: 5, BlockLine: 5}},
		{"Ulm", "$.city", "drop", edited{Line: 4, BlockLine: 2, Scope: "servers and callers"}},
		{"13812345678", "$.phone", "keep", edited{Line: 4, BlockLine: 2, Scope: "servers and callers", Revealed: 1, Places: 1}},
	} {
		got := write(t, server, d, test.value, selector{Path: test.path}, test.mask).edited
		got.Rules = ""
		expect.Equal(t, test.want, got, test.value)
	}
}

func TestAddedRuleMasksTheValueWhateverItsName(t *testing.T) {
	server := serve(t, Example())
	for _, name := range awkwardTexts {
		d := draft{Rules: someRules, Sample: `[{"` + name + `": "x"}, {"` + name + `": "y"}]`}
		added := write(t, server, d, "x", menuOf(t, server, d, "x").Choices[0].Selector, "hash")
		d.Rules = added.Rules
		if got := previewOf(t, server, d); got.Result == nil || got.Result.Changed != 2 {
			t.Errorf("%s: adding gave %+v, then %+v", name, added, got)
		}
	}
}
