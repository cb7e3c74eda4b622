package maskers_test

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/mcphook/mcphook/internal/mask/relax"
	"github.com/mcphook/mcphook/internal/testkit/expect"
	m "github.com/mcphook/mcphook/maskers"
)

func trace(t *testing.T, list rules, detail m.Detail, docs ...string) *m.Report {
	t.Helper()
	var in [][]byte
	for _, doc := range docs {
		in = append(in, []byte(doc))
	}
	_, report, err := m.MustCompile(list...).Trace(t.Context(), in, detail)
	expect.OK(t, err)
	return report
}

func TestReportCountsByRuleKindAndPath(t *testing.T) {
	list := rules{{Field: m.PhoneField, With: m.Phone}, emails, drop("$..pin"), {Find: m.FindRepeated}}
	data := `{"users":[{"tel":"13812345678","pin":1},{"tel":13912345678,"pin":{"a":1}}],"note":"13812345678 is lily@example.com",` +
		`"csv":"id,phone\n1,13700001111\n2,13700002222","columns":["mobile"],"rows":[["13600001111"]]}`
	report := trace(t, list, m.Count, strconv.Quote(data), data)
	expect.Equal(t, &m.Report{
		Hits: []int{10, 2, 4, 2},
		Places: []m.Place{
			{Rule: 0, Kind: "phone", Path: "$.csv", Label: "phone", Count: 2},
			{Rule: 0, Kind: "phone", Path: "$.rows[*][*]", Label: "mobile", Count: 1},
			{Rule: 0, Kind: "phone", Path: "$.users[*].tel", Count: 2},
			{Rule: 1, Kind: "email", Path: "$.note", Count: 1},
			{Rule: 2, Path: "$.users[*].pin", Count: 2},
			{Rule: 3, Kind: "phone", Path: "$.note", Count: 1},
		},
		Copies: []m.Copy{{Text: 0, Data: 1}},
	}, report)
	explained := trace(t, list, m.Explain, strconv.Quote(data), data)
	expect.Equal(t, report.Places, explained.Places)
	expect.Equal(t, report.Copies, explained.Copies)
}

func TestPlacesHoldNoData(t *testing.T) {
	var many strings.Builder
	for i := range 200 {
		fmt.Fprintf(&many, `"%c%c":{"pin":1},`, 'a'+i/20, 'a'+i%20)
	}
	list := rules{redact("$..pin"), redact("$..login"), {Find: m.FinderFunc(func(_ context.Context, text string) ([]m.Span, error) {
		if strings.HasPrefix(text, "osprey") {
			return []m.Span{{Start: 0, End: 6}}, nil
		}
		return nil, nil
	}), With: m.Redact}}
	for members, want := range map[string]string{
		`"address2":{"pin":1}`:                                            "$.address2.pin",
		`"手机号":{"pin":1}`:                                                 "$.手机号.pin",
		`"lily@example.com":{"pin":1}`:                                    "$.*.pin",
		`"13812345678":{"pin":1}`:                                         "$.*.pin",
		`"u_1042":{"pin":1}`:                                              "$.*.pin",
		`"Amy Li":{"pin":1},"张三":{"pin":1}`:                               "$.*.pin",
		`"Amy Li email":{"pin":1},"张三的电话":{"pin":1}`:                      "$.*.pin",
		`"users":{"rking":{"pin":1}}`:                                     "$.users.*.pin",
		`"users":{"data":[{"pin":1}]}`:                                    "$.users.data[*].pin",
		`"osprey_plan":{"pin":1}`:                                         "$.*.pin",
		`"amy":{"pin":1},"z":[{"login":"amy"}]`:                           "$.*.pin",
		many.String() + `"z":0`:                                           "$.*.pin",
		strings.Repeat(`"a":{`, 40) + `"pin":1` + strings.Repeat("}", 40): "$..*",
	} {
		report := trace(t, list, m.Count, "{"+members+"}")
		expect.Equal(t, m.Place{Path: want, Count: report.Hits[0]}, report.Places[0])
	}
	report := trace(t, rules{{Key: "*", With: m.Redact}}, m.Count, `"pin,u_1042\n1,2\n3,4"`)
	expect.Equal(t, []m.Place{{Path: "$", Label: "*", Count: 2}, {Path: "$", Label: "pin", Count: 2}}, report.Places)
	report = trace(t, rules{{Field: m.PhoneField, With: m.Phone}}, m.Count, `"Blue Heron phone: 5550123\n张三的电话：5550124\nHome phone: 5550125"`)
	expect.Equal(t, []m.Place{{Kind: "phone", Path: "$", Label: "*", Count: 2}, {Kind: "phone", Path: "$", Label: "Home phone", Count: 1}}, report.Places)
}

func TestPlacesAreBounded(t *testing.T) {
	doc := "1"
	for range 3 {
		var members []string
		for c := 'a'; c < 'u'; c++ {
			members = append(members, fmt.Sprintf(`"%c":%s`, c, doc))
		}
		doc = "{" + strings.Join(members, ",") + "}"
	}
	report := trace(t, rules{redact("$")}, m.Count, doc)
	expect.Equal(t, []int{8000}, report.Hits)
	if len(report.Places) > 101 {
		t.Errorf("%d places", len(report.Places))
	}
}

func TestExplainLocatesEachChange(t *testing.T) {
	report := trace(t, rules{emails}, m.Explain, `1`, `{"a b":[0,"to lily@example.com"]}`)
	expect.Equal(t, []m.Change{{
		Kind: "email", Path: m.Location{{Name: "a b", Index: -1}, {Index: 1}}, Before: "lily@example.com", After: "li***@example.com",
		Reason: "it has the shape", Doc: 1, Start: 14, End: 30, OutStart: 14, OutEnd: 31,
	}}, report.Changes)
	expect.Equal(t, "$['a b'][1] $['a b'][*]", report.Changes[0].Path.String()+" "+report.Changes[0].Path.Pattern())
}

func TestANestedRuleSetAddsNothingToAReport(t *testing.T) {
	inner := m.MustCompile(redact("$"))
	nesting := m.ContextFunc(func(ctx context.Context, _ string) (string, error) {
		masked, err := inner.Apply(ctx, []byte(`[1,2,3]`))
		return string(masked), err
	})
	expect.Equal(t, []int{1}, trace(t, rules{{Path: "a", With: nesting}}, m.Count, `{"a":1}`).Hits)
}

func TestWrappersWorkOrFail(t *testing.T) {
	for _, rule := range (rules{
		{Path: "a", With: m.ContextFunc(m.Drop.Mask)},
		{Path: "a", With: m.ContextFunc(m.Chain(m.Name, m.Drop).Mask)},
		{Find: m.FinderFunc(m.FindRepeated.Find), With: m.Redact},
	}) {
		if _, err := m.MustCompile(rule).Apply(t.Context(), []byte(`{"a":"x"}`)); !errors.Is(err, m.ErrWrapped) {
			t.Errorf("got %v", err)
		}
	}
	checkExamples(t, []example{
		{"a wrapped Keep shields its own value and no copy", rules{{Path: "a", With: m.ContextFunc(m.Keep.Mask)}, emails, {Find: m.FindRepeated}},
			`{"a":"lily@example.com","b":"lily@example.com"}`, `{"a":"lily@example.com","b":"li***@example.com"}`},
		{"a chain with Drop drops", rules{{Path: "a", With: m.Chain(m.Name, m.Drop)}}, `{"a":"amy"}`, `{}`},
	})
}

func TestNilFunctionsAreRefused(t *testing.T) {
	for _, rule := range (rules{
		{Path: "a", With: m.Func(nil)}, {Path: "a", With: m.ContextFunc(nil)}, {Path: "a", With: m.ValueFunc(nil)},
		{Path: "a", With: m.Chain(m.Name, m.AppendFunc(nil))}, {Find: m.FinderFunc(nil), With: m.Redact},
	}) {
		if _, err := m.Compile(rule); err == nil {
			t.Errorf("%+v compiled", rule)
		}
	}
}

func TestAValueMaskSeesItsSurroundings(t *testing.T) {
	around := m.ValueFunc(func(_ context.Context, v m.Value) (m.Value, error) {
		if v.In == v.Text {
			return m.Value{Text: v.Text[len("EMP-"):], Number: true}, nil
		}
		return m.Value{Text: v.In[v.End:] + v.In[:v.Start]}, nil
	})
	set := m.MustCompile(m.Rule{Find: staffIDs, With: m.Chain(around)})
	expect.Equal(t, `["(\"(\"",123]`, apply(t, set, `["(EMP-123\"","EMP-123"]`))
	if _, err := set.Apply(t.Context(), []byte(`"EMP-012"`)); err == nil {
		t.Error("012 passed as a number")
	}
}

func TestRulesCanBeReadBack(t *testing.T) {
	set := m.Join(m.MustCompile(phones...), m.MustCompile(emails))
	derived := set.Rules()
	for i := range derived {
		derived[i].With = m.Replace("<" + derived[i].Kind() + ">")
	}
	const doc = `{"phone":1,"b":"lily@example.com"}`
	expect.Equal(t, `{"phone":"<>","b":"<email>"}`, apply(t, m.MustCompile(derived...), doc))
	expect.Equal(t, `{"phone":"***","b":"li***@example.com"}`, apply(t, m.MustCompile(set.Rules()...), doc))
}

func TestTheNestingLimitReachesSchemas(t *testing.T) {
	deep := []byte(strings.Repeat(`{"items":`, 300) + "{}" + strings.Repeat("}", 300))
	set := m.MustCompile(phones...)
	if _, err := set.RelaxSchema(deep); err == nil {
		t.Error("the default limit let it through")
	}
	_, err := relax.Schema(m.WithMaxDepth(t.Context(), 400), set, deep)
	expect.OK(t, err)
}
