package rulesfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"
	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/mcphook/mcphook/internal/testkit/expect"
	"github.com/mcphook/mcphook/internal/testkit/proptest"
	"github.com/mcphook/mcphook/maskers"
)

func load(t rapid.TB, text string) *File {
	t.Helper()
	file, err := Text{Name: "my.yaml", Data: []byte(text)}.Parse(Offline())
	if err != nil {
		t.Fatalf("%v in\n%.500s", err, text)
	}
	return file
}

func everything() string { return string(expect.Must(os.ReadFile("testdata/everything.yaml"))) }

// meaning leaves out lines and the order of keys, and tries globs on some names.
func meaning(f *File) (parts []string) {
	for _, b := range f.Blocks {
		parts = append(parts, fmt.Sprintf("%t %v %s %v %q", b.RejectsMasked(), b.Restore, b.Arguments, b.SetHeaders, b.RemoveHeaders))
		for _, name := range []string{"delete_x", "get_x", "guest", "orderdesk", "send_sms"} {
			parts = append(parts, fmt.Sprint(b.Servers.Match(name), b.Tools.Match(name), b.Caller["X-Role"].Match(name), b.Allow.Match(name), b.Deny.Match(name)))
		}
		for _, e := range b.Mask {
			parts = append(parts, e.Source.Text)
		}
	}
	for _, t := range f.Tests {
		parts = append(parts, fmt.Sprintf("%s %s %s %q %t", t.Tool, t.Result, t.Want, t.Absent, t.Denied != nil))
	}
	return append(parts, string(f.Audit))
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	clean := everything()
	asJSON := expect.Must(yaml.YAMLToJSON([]byte(clean)))
	for name, text := range map[string]string{
		"BOM":               "\uFEFF" + clean,
		"CRLF":              strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":                strings.ReplaceAll(clean, "\n", "\r"),
		"UTF-16":            expect.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)),
		"no last newline":   strings.TrimSpace(clean),
		"trailing spaces":   strings.ReplaceAll(clean, "\n", "  \n"),
		"comments":          strings.ReplaceAll(clean, "\n", "\n# a [note: 备注\n\n"),
		"document markers":  "%YAML 1.2\n---\n" + clean + "...\n",
		"a string for list": strings.NewReplacer(`["delete_*"]`, "delete_*", "[send_sms]", "send_sms", `["$.to"]`, "$.to", "[Cookie]", "cookie", `["li@example.com"]`, "li@example.com").Replace(clean),
		"yes":               strings.ReplaceAll(clean, "true", "Yes"),
		"JSON":              string(asJSON),
		"JSON with tabs":    string(expect.Must(json.MarshalIndent(json.RawMessage(asJSON), "", "\t"))),
		"block style":       string(expect.Must(yaml.JSONToYAML(asJSON))),
	} {
		if diff := cmp.Diff(meaning(load(t, clean)), meaning(load(t, text))); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}

func TestValuesKeepTheirText(t *testing.T) {
	for written, want := range map[string]string{
		"01012345678":          `"01012345678"`,
		"+8613812345678":       `"+8613812345678"`,
		"0x1F":                 `"0x1F"`,
		"1_000":                `"1_000"`,
		"2026-01-02":           `"2026-01-02"`,
		".inf":                 `".inf"`,
		"no":                   `"no"`,
		"!!str 12":             `"12"`,
		`"12"`:                 `"12"`,
		"10.50":                `10.50`,
		"11010519491231002123": `11010519491231002123`,
		"True":                 `true`,
		"~":                    `null`,
		"138****5678":          `"138****5678"`,
		"[&a {b: 1}, *a]":      `[{"b":1},{"b":1}]`,
	} {
		if got := load(t, test("{want: a, result: "+written+"}")).Tests[0].Result; string(got) != want {
			t.Errorf("%s became %s, want %s", written, got, want)
		}
	}
}

func TestVariables(t *testing.T) {
	env := Offline()
	env.Getenv = func(string) string { return "s3cret${OTHER}\n" }
	file := expect.Must(Text{Name: "my.yaml", Data: []byte(everything())}.Parse(env))
	if got := file.Blocks[2].SetHeaders.Get("Authorization"); got != "Bearer s3cret${OTHER}" || !cmp.Equal(file.Variables, []string{"SMS_TOKEN"}) {
		t.Errorf("got %q from %q", got, file.Variables)
	}
}

func TestLargeFileLoads(t *testing.T) {
	const count = 3000
	text := "rules:\n  - mask:\n" + strings.Repeat("      - key: a\n        with: redact\n", count) +
		"tests:\n" + strings.Repeat("  - {result: {a: b}, absent: b}\n", count)
	if file := load(t, text); len(file.Rules()) != count || len(file.Tests) != count {
		t.Errorf("got %d rules and %d tests", len(file.Rules()), len(file.Tests))
	}
}

func TestBuiltinFileMasksAsMaskersBuiltin(t *testing.T) {
	var rules []maskers.Rule
	for _, e := range expect.Must(Builtin().Parse(Env{})).Blocks[0].Mask {
		rules = append(rules, e.Rule)
	}
	names := []string{"password", "id_card", "card_no", "phone", "email", "address", "full_name", "dob", "wechat", "plate_no", "home_latitude", "imei", "note"}
	values := []string{
		"13812345678", "12345678", "li@example.com", "a@b.com, c@d.com", "11010519491231002X", "536-22-1745", "4111 1111 1111 1111",
		"GB82WEST12345698765432", "8.8.8.8 from 93.184.216.34", "浙江省杭州市西湖区文三路100号", "12 Main Street", "张", "Alice Smith",
		"postgres://app:hunter22@db/x", "lqy_2048", "1984-03-22", "浙A7K203", "Ask Alice Smith about it", "017.018.875-25", "51.507351", "356938035643809",
	}
	maskAll := func(set *maskers.RuleSet) (masked []string) {
		for _, name := range names {
			for _, value := range values {
				masked = append(masked, string(expect.Must(set.Apply(t.Context(), fmt.Appendf(nil, `{%q: %q, "text": "see %s"}`, name, value, value)))))
			}
		}
		return masked
	}
	want := maskAll(maskers.Builtin())
	if diff := cmp.Diff(want, maskAll(maskers.MustCompile(rules...))); diff != "" {
		t.Errorf("-code +file:\n%s", diff)
	}
	for i, rule := range rules {
		// A later rule finds all that these do.
		overlapped := rule.Find == maskers.FindCNAddress || rule.Find == maskers.FindRepeated && slices.ContainsFunc(rules[i+1:], func(r maskers.Rule) bool { return r.Find == maskers.FindRepeated })
		if !overlapped && cmp.Equal(want, maskAll(maskers.MustCompile(slices.Delete(slices.Clone(rules), i, i+1)...))) {
			t.Errorf("no value here exercises rule %d; add one", i+1)
		}
	}
}

func jsonValue(depth int) *rapid.Generator[any] {
	choices := []*rapid.Generator[any]{rapid.String().AsAny(), rapid.Bool().AsAny(), rapid.Float64().AsAny(), rapid.Just[any](nil)}
	if depth > 0 {
		inner := jsonValue(depth - 1)
		choices = append(choices, rapid.SliceOfN(inner, 0, 3).AsAny(), rapid.MapOfN(rapid.StringN(0, 8, -1), inner, 0, 3).AsAny())
	}
	return rapid.OneOf(choices...)
}

func TestPastedJSONKeepsItsValue(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		want := jsonValue(3).Draw(t, "value")
		pasted := expect.Must(json.Marshal(want))
		var got any
		if err := json.Unmarshal(load(t, test("want: a\n    result: "+string(pasted))).Tests[0].Result, &got); err != nil || !cmp.Equal(got, want) {
			t.Fatalf("%s became %#v (%v)", pasted, got, err)
		}
	})
}

// checkOutcome wants rules, or an error on a line that the text has.
func checkOutcome(t rapid.TB, text string) {
	file, err := Text{Name: "my.yaml", Data: []byte(text)}.Parse(Offline())
	if located, ok := errors.AsType[*Error](err); ok {
		if lines := strings.Count(text, "\n") + strings.Count(text, "\r") + 1; located.Line < 1 || located.Line > lines {
			t.Fatalf("%v, in %d lines: %q", err, lines, text)
		}
	} else if err != nil || len(file.Rules()) == 0 {
		t.Fatalf("got %v and no rules from %q", err, text)
	}
}

func TestTyposGiveRulesOrALocatedError(t *testing.T) {
	clean := everything()
	proptest.Check(t, func(t *rapid.T) {
		text := clean
		for range rapid.IntRange(1, 3).Draw(t, "typos") {
			at := rapid.IntRange(0, len(text)-8).Draw(t, "at")
			text = text[:at] + rapid.StringMatching(`[-:,\[\]{}*&!|>'"#? \n\t]{0,2}`).Draw(t, "typed") + text[at+rapid.IntRange(0, 8).Draw(t, "cut"):]
		}
		checkOutcome(t, text)
	})
}

func FuzzParse(f *testing.F) {
	f.Add(everything())
	for _, m := range append(shapeMistakes, otherMistakes...) {
		f.Add(m.text)
	}
	f.Fuzz(func(t *testing.T, text string) { checkOutcome(t, text) })
}
