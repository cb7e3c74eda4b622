package maskers_test

import (
	"regexp"
	"strconv"
	"testing"

	m "github.com/mcphook/mcphook/maskers"
)

var (
	staffIDs   = m.FindRegexp(regexp.MustCompile(`EMP-\d{3}`))
	keepOthers = m.Rule{Key: "*", With: m.Keep}
	hideBadge  = m.Rule{Key: "badge", With: m.Redact}
	nameField  = m.Rule{Field: m.NameField, With: m.Name}
)

// inText runs examples whose input and output are the text of a string.
func inText(t *testing.T, examples []example) {
	t.Helper()
	for i := range examples {
		examples[i].in, examples[i].want = strconv.Quote(examples[i].in), strconv.Quote(examples[i].want)
	}
	checkExamples(t, examples)
}

func TestMaskedNamesStayDistinct(t *testing.T) {
	checkExamples(t, []example{
		{"from an earlier plain name", nil, `{"138****5678":1,"13812345678":2}`, `{"138****5678":1,"138****5678~2":2}`},
		{"from a later one", nil, `{"13812345678":1,"138\u002a***5678":2}`, `{"138****5678~2":1,"138\u002a***5678":2}`},
		{"from a numbered one", nil, `{"13812345678":1,"13800005678":2,"138****5678~2":3}`, `{"138****5678":1,"138****5678~3":2,"138****5678~2":3}`},
		{"but a duplicate stays one", nil, `{"13812345678":1,"13800005678":2,"13800005678":3}`, `{"138****5678":1,"138****5678~2":2,"138****5678~2":3}`},
	})
}

func TestKeepsAndNarrowedFindsOnLabels(t *testing.T) {
	owner := rules{{Key: "owner", Find: staffIDs, With: m.Redact}}
	checkExamples(t, []example{
		{"a kept pair", rules{{Key: "size", With: m.Keep}, redact("$..value")},
			`[{"key":"size","value":"L"},{"key":"pin","value":"1"}]`, `[{"key":"size","value":"L"},{"key":"pin","value":"***"}]`},
		{"a kept column", rules{{Key: "id", With: m.Keep}, redact("rows")},
			`{"columns":["id","pin"],"rows":[[1,2,3]]}`, `{"columns":["id","pin"],"rows":[[1,"***","***"]]}`},
		{"a pair's third label", rules{hideBadge, keepOthers},
			`{"type":"text","title":"No.","key":"badge","value":"b1"}`, `{"type":"text","title":"No.","key":"badge","value":"***"}`},
		{"a column's second label", rules{hideBadge, keepOthers},
			`{"columns":[{"type":"text","name":"badge"}],"rows":[["b1"]]}`, `{"columns":[{"type":"text","name":"badge"}],"rows":[["***"]]}`},
		{"a column's field behind a glob", rules{{Field: m.PhoneField, With: m.Phone}, keepOthers},
			`{"columns":[{"type":"int","name":"phone"}],"rows":[[13812345678]]}`, `{"columns":[{"type":"int","name":"phone"}],"rows":[["138****5678"]]}`},
		{"a glob makes no label of a person", rules{nameField, keepOthers}, `{"customer":{"name":"Amy","value":1}}`, `{"customer":{"name":"A*","value":1}}`},
		{"nor does another label", nil,
			`{"customer":{"name":"Amy","type":"phone","value":"13812345678"}}`, `{"customer":{"name":"A*","type":"phone","value":"138****5678"}}`},
		{"a find in a pair", owner,
			`[{"value":"by EMP-123","key":"owner"},{"key":"ref","value":"EMP-123"}]`, `[{"value":"by ***","key":"owner"},{"key":"ref","value":"EMP-123"}]`},
		{"a find in a column", owner, `[["owner","ref"],["by EMP-123","EMP-123"]]`, `[["owner","ref"],["by ***","EMP-123"]]`},
		{"a narrowed find leaves other detectors as they were", rules{{Key: "*", Find: staffIDs, With: m.Redact}, {Find: m.FindPhone, With: m.Phone}},
			`{"order_id":"13812345678"}`, `{"order_id":"13812345678"}`},
		{"a shielded detector takes nothing from an earlier one", rules{{Find: m.FindPhone, With: m.Phone}, keep("a"), emails},
			`{"a":"13812345678@qq.com"}`, `{"a":"138****5678@qq.com"}`},
		{"a narrowed copy in a name seen before", rules{redact("who"), emails, {Path: "b", Find: m.FindRepeated}},
			`{"who":"张三","a":{"张三":1},"b":{"张三":1}}`, `{"who":"***","a":{"张三":1},"b":{"***":1}}`},
	})
}

func TestLabelsReachIntoJSON(t *testing.T) {
	inText(t, []example{
		{"quoted", rules{hideBadge}, `badge: "{\"a\":\"b1\"}" ok`, `badge: "{\"a\":\"***\"}" ok`},
		{"quoted, by field", nil, `password="{\"a\":\"hunter2\"}"`, `password="{\"a\":\"SECRET_HIDDEN\"}"`},
		{"a narrowed find", rules{{Key: "owner", Find: staffIDs, With: m.Redact}},
			"id|owner\n-|-\n1|{\"a\":\"by EMP-123\"}\n", "id|owner\n-|-\n1|{\"a\":\"by ***\"}\n"},
		{"a drop", rules{{Key: "badge", With: m.Drop}}, `badge="{\"b1" ok`, `badge="" ok`},
	})
}

func TestCutOffJSON(t *testing.T) {
	inText(t, []example{
		{"in a string", phones, `{"a":1,"phone":"13812345678`, `{"a":1,"phone":"138****5678`},
		{"before a note", rules{redact("a")}, "{\"a\":[\"x\",\"y \\\"z\n(cut)", "{\"a\":[\"***\",\"***\n(cut)"},
		{"in a number", rules{redact("a")}, `{"a":1381234...`, `{"a":***...`},
		{"in a dropped string", rules{drop("a")}, `{"b":1,"a":"xy`, `{"b":1,"a":"`},
		{"in a pair", nil, `{"key":"password","value":"hunter2`, `{"key":"password","value":"SECRET_HIDDEN`},
		{"in an element of a slice", rules{redact("$[1:].a")}, `[{"a":1},{"a":2,"b"`, `[{"a":1},{"a":"***","b"`},
	})
}

func TestLookingAheadPassesNaN(t *testing.T) {
	inText(t, []example{
		{"to columns", rules{hideBadge}, `{"data":[[NaN,"b1"]],"columns":["x","badge"]}`, `{"data":[[NaN,"***"]],"columns":["x","badge"]}`},
		{"to siblings", nil, `{"name":"Amy","x":-Infinity,"tel":"13812345678"}`, `{"name":"A*","x":-Infinity,"tel":"138****5678"}`},
		{"to the end", rules{redact("$[-1]")}, `["a",NaN,"b"]`, `["a",NaN,"***"]`},
		{"in a filter", rules{redact("$[?@.k==1].v")}, `[{"k":2,"x":NaN,"v":"a"},"{\"k\":1,\"x\":NaN,\"v\":\"a\"}"]`,
			`[{"k":2,"x":NaN,"v":"a"},"{\"k\":1,\"x\":NaN,\"v\":\"***\"}"]`},
		{"in a list of numbers", rules{redact("$[1]")}, `[NaN,1]`, `[NaN,"***"]`},
	})
}

func TestEmptyJSONInAStringStays(t *testing.T) {
	const in = `[{"a":"{}","padding":"to be skimmed"},{"a":"{}","padding":"to be skimmed"}]`
	checkExamples(t, []example{{"however it is reached", rules{redact("$..a")}, in, in}})
}

func TestDropRemovesJSONLines(t *testing.T) {
	const lines = `{"a":"{\"x\":1}\n{\"y\":2}","b":1}`
	checkExamples(t, []example{
		{"whole", rules{drop("a")}, lines, `{"b":1}`},
		{"around a kept value", rules{keep("a.y"), drop("a")}, lines, `{"a":"{}\n{\"y\":2}","b":1}`},
	})
}

func TestSafeEmailShowsNothingAfterTheDomain(t *testing.T) {
	for in, want := range map[string]string{
		"lily@example.com电话13812345678": "EMAIL_HIDDEN", "lily@example.com张三": "EMAIL_HIDDEN", "lily@example.com-13812345678": "EMAIL_HIDDEN",
		"lily@163.com": "li***@163.com", "lily@例子.中国": "li***@例子.中国",
	} {
		if got := m.SafeEmail(in); got != want {
			t.Errorf("%s: got %s, want %s", in, got, want)
		}
	}
}

func TestADroppedSpanExposesNothing(t *testing.T) {
	dropTags := m.Rule{Find: m.FindRegexp(regexp.MustCompile(`</?i>`)), With: m.Drop}
	before, after := append(rules{dropTags}, m.Builtin().Rules()...), append(m.Builtin().Rules(), dropTags)
	for _, list := range []rules{before, after} {
		checkExamples(t, []example{
			{"a shape", list, `"<i>x</i> 138<i>1234</i>5678 <i>"`, `"x 138****5678 "`},
			{"a longer shape", list, `"to amy<i>lee@example.com"`, `"to am***@example.com"`},
			{"a label", list, `"pass<i>word: hunter2x"`, `"password: SECRET_HIDDEN"`},
			{"a member name", list, `{"138<i>12345678":1}`, `{"138****5678":1}`},
			{"a copy", list, `{"customer_name":"张三丰","a":"给张<i>三丰"}`, `{"customer_name":"张*","a":"给NAME_HIDDEN"}`},
		})
	}
	checkExamples(t, []example{
		{"a pattern is dropped once", rules{{Find: m.FindRegexp(regexp.MustCompile(`^.`)), With: m.Drop}}, `"abc"`, `"bc"`},
		{"what is left of a value is hidden", rules{{Find: m.FindRegexp(regexp.MustCompile(`78$`)), With: m.Drop}, {Find: m.FindPhone, With: m.Phone}},
			`"13812345678"`, `"PHONE_HIDDEN"`},
	})
}

func TestACopyMayRunPastALabelledValue(t *testing.T) {
	checkExamples(t, []example{{"", rules{redact("a"), hideBadge, {Find: m.FindRepeated}}, `{"a":"b1&x=77","b":"badge=b1&x=77"}`, `{"a":"***","b":"badge=***"}`}})
}
