package maskers_test

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"
	"testing"

	"github.com/mcphook/mcphook/internal/mask/engine"
	"github.com/mcphook/mcphook/internal/testkit/expect"
	"github.com/mcphook/mcphook/internal/text/literals"
	m "github.com/mcphook/mcphook/maskers"
)

func TestAMaskLearnsAboutItsValue(t *testing.T) {
	var seen []string
	note := m.Reversible{ValueFunc: func(_ context.Context, v m.Value) (m.Value, error) {
		seen = append(seen, fmt.Sprintf("%s %s whole=%t %s embedded=%t %s", v.Text, v.Kind, v.Whole, v.Quoting, v.Embedded, v.Spelling))
		return v, nil
	}}
	apply(t, m.MustCompile(m.Rule{Field: m.PhoneField, With: note}),
		`{"phone":"555-0101","tel":5550102,"a":"phone,n\n\"555-0103\",1","b":"{\"phone\":\"555\\u002d0104\"}"}`)
	expect.Equal(t, []string{
		"555-0101 phone whole=true json embedded=false ",
		"5550102 phone whole=true number embedded=false ",
		"555-0103 phone whole=false csv-quoted embedded=false ",
		`555-0104 phone whole=true json embedded=true 555\u002d0104`,
	}, seen)
}

func TestASplitMaskLeavesWhatIsBetweenItsPieces(t *testing.T) {
	words := m.Reversible{
		ValueFunc: func(context.Context, m.Value) (m.Value, error) { return m.Value{Text: "X"}, nil },
		Split: func(v m.Value, piece func(start, end int)) {
			start := 0
			for word := range strings.SplitSeq(v.Text, "'") {
				if word != "" {
					piece(start, start+len(word))
				}
				start += len(word) + 1
			}
		},
	}
	set := m.MustCompile(m.Rule{Key: "who", With: words})
	for in, want := range map[string]string{
		`{"who":"O\u0027Neill"}`:      `{"who":"X\u0027X"}`,
		`{"who":"'"}`:                 `{"who":"'"}`,
		`{"who":12}`:                  `{"who":"X"}`,
		`"who,n\nO'Neill,1"`:          `"who,n\nX'X,1"`,
		`"{\"n\":1,\"who\":\"O'Neil"`: `"{\"n\":1,\"who\":\"X'X"`,
	} {
		masked, report, err := set.Trace(background, [][]byte{[]byte(in)}, m.Count)
		expect.OK(t, err)
		expect.Equal(t, want, string(masked[0]))
		expect.Equal(t, []int{1}, report.Hits)
	}
}

func placesOf(places []m.Place) (all []string) {
	for _, p := range places {
		all = append(all, strings.Join(strings.Fields(fmt.Sprint(p.Rule, " ", p.Kind, " ", p.Path, " ", p.Label, " ", p.Count)), " "))
	}
	return all
}

func TestAReportSaysWhatAKeepLetThrough(t *testing.T) {
	for _, tc := range []struct {
		keep m.Rule
		in   string
		want []string
	}{
		{keep("$"), `{"rows":[{"email":"a@example.com","tel":13812345678,"status":"paid"}]}`, []string{"0 email $.rows[*].email 1", "0 phone $.rows[*].tel 1"}},
		{keep("$"), `"email,status\na@example.com,paid\nb@example.com,call 13812345678"`, []string{"0 phone $ 1", "0 email $ email 2"}},
		{keep("$"), `"sent {\"email\":\"a@example.com\"}"`, []string{"0 email $.email 1"}},
		{m.Rule{Key: "email", With: m.Keep}, `"email,phone\na@example.com,555-0101"`, []string{"0 email $ email 1"}},
		{m.Rule{Find: m.FindWords("555-0101"), With: m.Keep}, `[{"phone":"555-0101"},{"phone":"555-0102"}]`, []string{"0 phone $[*].phone 1"}},
		{keep("$"), `{"status":"paid"}`, nil},
	} {
		_, report, err := m.Join(m.MustCompile(tc.keep), m.Builtin()).Trace(background, [][]byte{[]byte(tc.in)}, m.Count)
		expect.OK(t, err)
		expect.Equal(t, tc.want, placesOf(report.Kept))
	}
}

func TestASurveyListsWhatNoRuleSelected(t *testing.T) {
	set := m.MustCompile(redact("$..phone"))
	for in, want := range map[string][]string{
		`{"rows":[{"phone":"1","status":"paid","amount":3},{"status":"open","note":""}]}`: {"-1 $.rows[*].amount 1", "-1 $.rows[*].status 2"},
		`{"columns":["status"],"rows":[["paid"]]}`:                                        {"-1 $.columns[*] 1", "-1 $.rows[*][*] status 1"},
		`{"text":"status,amount\npaid,3\nopen,4"}`:                                        {"-1 $.text amount 2", "-1 $.text status 2"},
	} {
		masked, report, err := set.Trace(background, [][]byte{[]byte(in)}, m.Survey)
		expect.OK(t, err)
		expect.Equal(t, apply(t, set, in), string(masked[0]))
		expect.Equal(t, want, placesOf(report.Unselected))
	}
}

// notebook is a memory that recalls one date, and only beside one name.
type notebook struct{ masked []engine.Masked }

func (n *notebook) Masked(told *engine.Masked) {
	value := *told
	value.Value = strings.Clone(value.Value)
	n.masked = append(n.masked, value)
}

func (*notebook) Recall(text string, _ []literals.Stretch, neighbours iter.Seq[string], found func(start, end int, kind string)) {
	if text == "19870914" && slices.Contains(slices.Collect(neighbours), "rking") {
		found(0, len(text), "birthdate")
	}
}

func TestAMemoryIsToldOfMaskedValuesAndRecallsOthers(t *testing.T) {
	var memory notebook
	masked, err := m.Builtin().Apply(engine.WithMemory(background, &memory), []byte(
		`[{"a":"19870914"},{"a":"19870914","b":"rking","c":19870914},{"password":"hunter2xyz","d":"hunter2xyz or a@example.com"},"tel,n\n555-0101,1"]`))
	expect.OK(t, err)
	expect.Equal(t, `[{"a":"19870914"},{"a":"BIRTHDATE_HIDDEN","b":"rking","c":"BIRTHDATE_HIDDEN"},`+
		`{"password":"SECRET_HIDDEN","d":"SECRET_HIDDEN or a***@example.com"},"tel,n\nPHONE_HIDDEN,1"]`, string(masked))
	var told []string
	for _, value := range memory.masked {
		told = append(told, fmt.Sprint(value.Kind, " ", value.Value, " ", value.Record == memory.masked[0].Record))
	}
	expect.Equal(t, []string{"secret hunter2xyz true", "email a@example.com true", "phone 555-0101 false"}, told)
}

func TestWrappingADetectorChangesNothing(t *testing.T) {
	wrapped := m.FinderFunc(func(ctx context.Context, text string) ([]m.Span, error) { return m.FindPhone.Find(ctx, text) })
	const in = `{"order_no":"13812345678","a":"13812345678","b":"138\u200b12345678, 139%31%32345678","c":"order_no,n\n13812345678,13912345678",` +
		`"d":[{"v":"15820481735"},{"v":"2048173500"},{"v":"138204817350"}],"13712345678":1}`
	for _, path := range []string{"", "$.order_no"} {
		want := apply(t, m.MustCompile(m.Rule{Path: path, Find: m.FindPhone, With: m.Redact}), in)
		expect.Equal(t, want, apply(t, m.MustCompile(m.Rule{Path: path, Find: wrapped, With: m.Redact}), in))
	}
}

func TestOverlappingFindsOfOneRuleGetOneMask(t *testing.T) {
	set := m.MustCompile(m.Rule{Find: m.FindWords("a b", "b c d", "d e"), With: m.Redact})
	expect.Equal(t, `["to *** now","to *** now"]`, apply(t, set, `["to a b c d now","to b c d e now"]`))
}
