package playground

import (
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/mcphook/mcphook/internal/json/jsonscan"
	"github.com/mcphook/mcphook/internal/testkit/expect"
)

const builtinRules = "rules:\n  - mask: {use: builtin}\n"

// These are spelt as in a JSON string.
var awkwardTexts = []string{`a`, `备注`, `a.b`, `it's`, `\"`, `\\`, `a\nb`, `# {x}: [y], `, ``, `*`, `😀`, `\u0001`, `a\u00a0b`, `${A}`}

func menuOf(t *testing.T, server *httptest.Server, d draft, value string) menu {
	t.Helper()
	return post[menu](t, server.URL+"/menu", menuRequest{d, *valueOf(t, server, d, value).Subject})
}

func write(t *testing.T, server *httptest.Server, d draft, value string, s selector, mask string) ruleAnswer {
	t.Helper()
	return post[ruleAnswer](t, server.URL+"/rule", ruleRequest{menuRequest{d, *valueOf(t, server, d, value).Subject}, s, mask})
}

func shownBy(t *testing.T, server *httptest.Server, d draft) string {
	t.Helper()
	v := previewOf(t, server, d)
	if v.Result == nil {
		t.Fatal(v.Error, v.Refusal)
	}
	return joined(v.Result.Segments)
}

func TestEveryChoiceDoesWhatItSays(t *testing.T) {
	server := serve(t, Example())
	for _, test := range []struct {
		sample, value string
		want          []string
	}{
		{`{"items": [{"note": "K-6"}]}`, "K-6", []string{"path: $.items[*].note", "path: $.items[*][?@=='K-6']"}},
		{`{"users":{"13812345678":{"nick":"K-6"}}}`, "K-6", []string{"path: $.users[*].nick", "path: $.users[*][?@=='K-6']"}},
		{`{"owners_by_login":{"rking":{"nick":"K-6"}}}`, "K-6", []string{"path: $.owners_by_login[*].nick", "path: $.owners_by_login[*][?@=='K-6']"}},
		{`{"file":{"sha256":"K-6"}}`, "K-6", []string{"path: $.file[*]", "path: $.file.sha256", "path: $.file[?@=='K-6']"}},
		{`{"columns":["sku","nick"],"rows":[["a","K-6"]]}`, "K-6", []string{"key: nick", "path: $.rows[*][1]", "path: $.rows[*][?@=='K-6']"}},
		// A placeholder's 12 digits could hold a shorter number by chance.
		{`[[1,7012345670123]]`, "7012345670123", []string{"path: $[*][1]", "path: $[*][?@==7012345670123]"}},
		{"sku,nick,city\na,K-6,b\nc,K-7,d\n", "K-6", []string{"key: nick", "key: nick, find: {regexp: ^K-6$}"}},
		{"| sku | nick |\n|---|---|\n| a | K-6 |\n", "K-6", []string{"key: nick", "key: nick, find: {regexp: ^K-6$}"}},
		{`{"body": "sku: a\nnick: K-6\n"}`, "K-6", []string{"key: nick", "path: $.body", "key: nick, find: {regexp: ^K-6$}"}},
		{`{"note": "write to li@example.com"}`, "li@example.com", []string{"path: $.note, find: email", "path: $.note", "path: $.note, find: {words: [li@example.com]}"}},
		{"write to li@example.com", "li@example.com", []string{"find: email", "find: {words: [li@example.com]}"}},
		{`{"seen":{"li@example.com":1}}`, "li@example.com", []string{"path: $.seen, find: email", "path: $.seen, find: {words: [li@example.com]}"}},
	} {
		d := draft{Rules: builtinRules, Sample: test.sample}
		var got []string
		for _, c := range menuOf(t, server, d, test.value).Choices {
			got = append(got, c.Text)
			for _, mask := range c.Masks {
				answer := write(t, server, d, test.value, c.Selector, mask)
				expect.Equal(t, "", answer.Message, test.sample, c.Text, mask)
				shown := shownBy(t, server, draft{Rules: answer.Rules, Sample: d.Sample})
				expect.Equal(t, mask == "keep", strings.Contains(shown, test.value), test.sample, c.Text, mask, shown)
			}
		}
		expect.Equal(t, test.want, got, test.sample)
	}
}

func TestKeepingTheHotlineShowsNoCustomer(t *testing.T) {
	const hotline, customer = "0571-88886666", "13812345678"
	server := serve(t, Example())
	for _, layout := range []string{
		`{"contacts":[{"role":"shop","phone":"ONE"},{"role":"customer","phone":"TWO"}]}`,
		`{"columns":["role","phone"],"rows":[["shop","ONE"],["customer","TWO"]]}`,
		`{"phones":["ONE","TWO"]}`,
		`{"note":"Call ONE, or else call TWO."}`,
		"Call ONE, or else call TWO.",
		"role,phone\nshop,ONE\ncustomer,TWO\n",
		"- phone: ONE\n- phone: TWO\n",
	} {
		d := draft{Rules: builtinRules, Sample: strings.NewReplacer("ONE", hotline, "TWO", customer).Replace(layout)}
		m := menuOf(t, server, d, hotline)
		expect.Equal(t, 1, m.Choices[0].Reveals, layout)
		answer := write(t, server, d, hotline, m.Choices[m.Chosen].Selector, "keep")
		expect.Equal(t, 1, answer.Revealed, layout)
		// The rule must hold for the next reply too, in which they have changed places.
		for _, next := range []string{d.Sample, strings.NewReplacer("ONE", customer, "TWO", hotline).Replace(layout)} {
			shown := shownBy(t, server, draft{Rules: answer.Rules, Sample: next})
			expect.Contains(t, shown, hotline)
			expect.Lacks(t, shown, customer)
		}
	}
}

func TestAListOfOneStartsWithThatValue(t *testing.T) {
	server := serve(t, Example())
	for sample, want := range map[string]bool{`[{"phone":"13812345678"}]`: true, "Call 13812345678": true, `{"phone":"13812345678"}`: false} {
		m := menuOf(t, server, draft{Rules: builtinRules, Sample: sample}, "13812345678")
		expect.Equal(t, want, m.Choices[m.Chosen].Only, sample)
	}
}

func TestAValueIsNotKeptAsPartOfAnother(t *testing.T) {
	server := serve(t, Example())
	for _, sample := range []string{`[{"姓名":"张三"},{"姓名":"张三丰"}]`, "姓名,城市\n张三,杭州\n张三丰,十堰\n"} {
		d := draft{Rules: builtinRules, Sample: sample}
		m := menuOf(t, server, d, "张三")
		d.Rules = write(t, server, d, "张三", m.Choices[m.Chosen].Selector, "keep").Rules
		expect.Equal(t, 1, strings.Count(shownBy(t, server, d), "张三"), sample)
	}
	// In prose nothing sets the two apart, so keep is not on offer.
	m := menuOf(t, server, draft{Rules: "rules: {mask: {find: {words: [张三, 张三丰]}, with: hash}}", Sample: "张三见过张三丰"}, "张三")
	expect.Equal(t, false, slices.Contains(m.Choices[m.Chosen].Masks, "keep"))
}

func TestThisValueOnlyWhateverItsText(t *testing.T) {
	server := serve(t, Example())
	for _, spelt := range slices.DeleteFunc(slices.Clone(awkwardTexts), func(text string) bool { return text == "" }) {
		d, value := draft{Rules: "rules: {mask: {path: $, with: hash}}", Sample: `["` + spelt + `","other"]`}, jsonscan.Unquote(`"`+spelt+`"`)
		m := menuOf(t, server, d, value)
		d.Rules = write(t, server, d, value, m.Choices[m.Chosen].Selector, "keep").Rules
		expect.Contains(t, shownBy(t, server, d), `["`+spelt+`","hash_`)
	}
}
