package maskers_test

import (
	"context"
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/mcphook/mcphook/internal/mask/engine"
	"github.com/mcphook/mcphook/internal/testkit/expect"
	"github.com/mcphook/mcphook/internal/testkit/proptest"
	"github.com/mcphook/mcphook/internal/text/literals"
	m "github.com/mcphook/mcphook/maskers"
)

// reply draws JSON from few names and values, so that guesses and caches are hit in different places.
func reply(t *rapid.T, depth int) string {
	var parts []string
	space := rapid.SampledFrom([]string{"", "", "", " "}).Draw(t, "space")
	switch kind := rapid.IntRange(0, 7).Draw(t, "kind"); {
	case kind < 2 || depth == 0:
		return rapid.SampledFrom([]string{
			`"Amy Li"`, `"phone"`, `"a"`, `"13812345678"`, `13812345678`, `"ask Amy Li"`, `"a: EMP-123"`, `"{}"`, `"[1]"`, `""`, `null`, `"\u5f20"`,
			`"ORDER-1001"`, `"2025-03-01T09:30:00Z"`, `1001.5`,
		}).Draw(t, "scalar")
	case kind == 2:
		return strconv.Quote(reply(t, depth-1))
	case kind == 3:
		text := reply(t, depth-1)
		return strconv.Quote(rapid.SampledFrom([]string{"", "a: ", text + "\n"}).Draw(t, "before") + text[:rapid.IntRange(0, len(text)).Draw(t, "cut")])
	case kind == 4:
		for range rapid.IntRange(0, 3).Draw(t, "length") {
			parts = append(parts, reply(t, depth-1))
		}
		return "[" + strings.Join(parts, ","+space) + "]"
	}
	names := []string{"a", "a", "b", "name", "phone", "customer", "key", "value", "rows", "columns", "order_id", "Amy Li", "13812345678", "a_rather_long_name_1", "a_rather_long_name_2"}
	for _, name := range rapid.SliceOfN(rapid.SampledFrom(names), 0, 4).Draw(t, "names") {
		parts = append(parts, `"`+name+`":`+space+reply(t, depth-1))
	}
	return "{" + strings.Join(parts, space+",") + space + "}"
}

var someRules = rapid.Custom(func(t *rapid.T) (list rules) {
	selectors := rules{
		{Path: "$.a..*"}, {Path: "$.*.a"}, {Path: "$"}, {Path: "$..a"}, {Path: "$..a_rather_long_name_1"}, {Path: "$..[-1]"}, {Path: "$..[?@.a].b"},
		{Key: "a"}, {Key: "*"}, {Field: m.NameField}, {Field: m.PhoneField}, {Find: m.FindPhone}, {Path: "$..b", Find: m.FindPhone}, {Key: "a", Find: staffIDs},
	}
	namesAlone := rapid.Bool().Draw(t, "paths and keys alone")
	if namesAlone {
		selectors = selectors[:9]
	}
	for _, i := range rapid.SliceOfN(rapid.IntRange(0, len(selectors)-1), 1, 3).Draw(t, "selectors") {
		selectors[i].With = []m.Mask{m.Replace(`"x`), m.Name, m.Keep, m.Drop}[rapid.IntRange(0, 3).Draw(t, "mask")]
		list = append(list, selectors[i])
	}
	if !namesAlone {
		list = append(list, m.Rule{Path: rapid.SampledFrom([]string{"", "$..b"}).Draw(t, "copies in"), Find: m.FindRepeated})
	}
	return list
})

// No shortcut applies to the reference. A filter on every member has each one's place worked out, a first
// rule that finds has every string searched, and a new rule set has guessed nothing. The space after the data
// keeps it from being taken for a mirror of the text.
func TestShortcutsChangeNothing(t *testing.T) {
	idle := m.Rule{Find: m.FindRegexp(regexp.MustCompile("never")), With: m.Redact}
	proptest.Check(t, func(t *rapid.T) {
		list := someRules.Draw(t, "rules")
		warm := m.MustCompile(list...)
		for range 15 {
			one := reply(t, 3)
			data := rapid.SampledFrom([]string{one, "[" + one + "," + one + "]", `{"a":` + one + `,"b":` + one + "}"}).Draw(t, "data")
			docs := [][]byte{[]byte(strconv.Quote(data)), []byte(data)}
			reference := m.MustCompile(append(rules{idle, {Path: "$..[?@.never]", With: m.Keep}}, list...)...)
			want, err := reference.Rewrite(background, [][]byte{docs[0], []byte(data + " ")})
			if err != nil {
				t.Fatalf("%s: %v", data, err)
			}
			want[1] = want[1][:len(want[1])-1]
			explained, _, err := warm.Trace(background, docs, m.Explain)
			if err != nil || fmt.Sprintf("%s", explained) != fmt.Sprintf("%s", want) {
				t.Fatalf("%s\nexplained %s, %v\nwant      %s", data, explained, err, want)
			}
			decode(t, string(want[0]))
			decode(t, string(want[1]))
			for range 2 {
				if got, err := warm.Rewrite(background, docs); err != nil || fmt.Sprintf("%s", got) != fmt.Sprintf("%s", want) {
					t.Fatalf("%s\ngot  %s, %v\nwant %s", data, got, err, want)
				}
			}
		}
	})
}

// A first rule that finds has every string read. The long text has the parts of every name worked out.
func TestShortcutsOfTheBuiltinRulesChangeNothing(t *testing.T) {
	idle := m.Rule{Find: m.FindRegexp(regexp.MustCompile("never")), With: m.Redact}
	set, reference := m.Builtin(), m.Join(m.MustCompile(idle), m.Builtin())
	long := []byte(strconv.Quote(strings.Repeat(". ", 200)))
	labels := rapid.SampledFrom([]string{"customer_name", "email", "password", "order_id", "owner", "note", "amount"})
	values := rapid.SampledFrom([]string{
		`"冯晓明"`, `"问问老冯"`, `"晓明说好"`, `"Kofi Mensah"`, `"ask Mensah"`, `"kofi.mensah@example.com"`, `"thanks to Kofi"`,
		`"ORDER-1001"`, `"kettle-2048"`, `"2025-03-01T09:30:00Z"`, `1001.5`, `2048`,
	})
	ctx := engine.WithMemory(background, recalls{"ORDER-1001", "2048"})
	proptest.Check(t, func(t *rapid.T) {
		var records []string
		for range 6 {
			records = append(records, fmt.Sprintf(`{%q:%s,%q:%s}`, labels.Draw(t, "label"), values.Draw(t, "value"), labels.Draw(t, "label"), values.Draw(t, "value")))
		}
		data := []byte("[" + strings.Join(records, ",") + "]")
		for _, ctx := range []context.Context{background, ctx} {
			want, wantErr := reference.Rewrite(ctx, [][]byte{data, long})
			got, err := set.Rewrite(ctx, [][]byte{data})
			if err != nil || wantErr != nil || string(got[0]) != string(want[0]) {
				t.Fatalf("%s\ngot  %s, %v\nwant %s, %v", data, got, err, want, wantErr)
			}
		}
	})
}

// recalls is a memory of secrets that learns nothing.
type recalls []string

func (recalls) Masked(*engine.Masked) {}

func (r recalls) Recall(text string, _ []literals.Stretch, _ iter.Seq[string], found func(start, end int, kind string)) {
	if slices.Contains(r, text) {
		found(0, len(text), "secret")
	}
}

func TestTheLongestOfAlikeValuesIsFollowed(t *testing.T) {
	set := m.MustCompile(m.Rule{Path: "$[0]", With: m.Func(func(s string) string { return strconv.Itoa(len(s)) })}, m.Rule{Find: m.FindRepeated})
	stem := strings.Repeat("x", 60)
	tail := rapid.StringOfN(rapid.RuneFrom([]rune("ab-")), 0, 6, -1)
	proptest.Check(t, func(t *rapid.T) {
		text, longest := stem+tail.Draw(t, "text"), ""
		var values []string
		for _, end := range rapid.SliceOfN(tail, 1, 40).Draw(t, "values") {
			values = append(values, strconv.Quote(stem+end))
			rest, starts := strings.CutPrefix(text, stem+end)
			if starts && (rest == "" || rest[0] == '-' || strings.HasSuffix(end, "-")) && len(stem+end) > len(longest) {
				longest = stem + end
			}
		}
		want := text
		if longest != "" {
			want = strconv.Itoa(len(longest)) + text[len(longest):]
		}
		if got := apply(t, set, `[[`+strings.Join(values, ",")+`],"`+text+`"]`); !strings.HasSuffix(got, `,"`+want+`"]`) {
			t.Fatalf("got %s, want it to end in %s", got, want)
		}
	})
}

func TestInputThatWouldCostTooMuchIsRefused(t *testing.T) {
	quoted := `{"phone":13812345678}`
	for range 25 { // the quotes around the masked number would take 64 MB
		quoted = `"` + strings.NewReplacer(`\`, `\u005c`, `"`, `\u0022`).Replace(quoted) + `"`
	}
	periodic := `{"password":"` + strings.Repeat("a ", 4000) + `b","x":"` + strings.Repeat("a ", 16000) + `"}`
	for want, in := range map[string]string{"too deeply": quoted, "too repetitive": periodic} {
		if _, err := m.Builtin().Apply(background, []byte(in)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// A long reply's edits are written in batches, through every string around them.
func TestALongListIsMaskedAsItsItemsAre(t *testing.T) {
	const items = 5000
	for _, list := range []rules{m.Builtin().Rules(), {keep("$..id"), redact("$")}, {keep("$..id"), drop("$")}, {drop("$..phone"), emails}} {
		set := m.MustCompile(list...)
		const item = `{"phone":13812345678,"a":"\u5f20 lily@example.com","b":"{\"phone\":\"13912345678\"}","id":1}`
		masked := apply(t, set, item)
		for _, wrap := range []func(string) string{
			func(s string) string { return "[" + strings.Repeat(s+",", items) + s + "]" },
			func(s string) string { return strconv.Quote(strings.Repeat(s+"\n", items)) },
			func(s string) string {
				return strconv.Quote(strconv.Quote("[" + strings.Repeat(s+",", items) + s + "]"))
			},
		} {
			docs := [][]byte{[]byte(strconv.Quote(wrap(item))), []byte(wrap(item))}
			got, counted, err := set.Trace(background, docs, m.Count)
			expect.OK(t, err)
			if string(got[0]) != strconv.Quote(wrap(masked)) || string(got[1]) != wrap(masked) {
				t.Fatalf("%v: got %.200s", list, got[1])
			}
			_, explained, err := set.Trace(background, docs, m.Explain)
			expect.OK(t, err)
			expect.Equal(t, explained.Places, counted.Places)
			last := explained.Changes[len(explained.Changes)-1]
			expect.Equal(t, string(docs[1][last.End:]), string(got[1][last.OutEnd:]))
		}
	}
}

func TestALongRunOfRemovalsIsCounted(t *testing.T) {
	masked, report, err := m.MustCompile(keep("$[-1]"), drop("$")).Trace(background, [][]byte{[]byte("[" + strings.Repeat("1, ", 9000) + "2]")}, m.Count)
	expect.OK(t, err)
	expect.Equal(t, "[2]", string(masked[0]))
	expect.Equal(t, []int{1, 9000}, report.Hits)
}
