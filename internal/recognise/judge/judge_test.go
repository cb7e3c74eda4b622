package judge

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/mcphook/mcphook/internal/doc"
	"github.com/mcphook/mcphook/internal/finding"
	"github.com/mcphook/mcphook/internal/mask/formula"
	"github.com/mcphook/mcphook/internal/recognise/detect"
	"github.com/mcphook/mcphook/internal/recognise/lexicon"
	"github.com/mcphook/mcphook/internal/recognise/names"
	"github.com/mcphook/mcphook/internal/testkit/expect"
)

// A rig reads texts and has them judged.
type rig struct {
	*Judge
	reader  doc.Reader
	catalog doc.Catalog
	onBatch func(*doc.Batch) bool
}

func newRig(model Model, wanted func(string) bool) *rig {
	return &rig{Judge: Expert{model}.Recogniser(wanted).(*Judge)}
}

// searcher returns a function that judges a text, and passes on the findings with offsets in the raw text.
func (r *rig) searcher(ctx context.Context, q finding.Query, found func(finding.Finding)) func(text string) error {
	var batch *doc.Batch
	var err error
	report := func(f *finding.Finding) {
		raw := *f
		raw.Start, raw.End = batch.Raw(f.Start, f.End)
		found(raw)
	}
	r.onBatch = func(b *doc.Batch) bool {
		batch = b
		err = r.inner.Judge(ctx, b, &q, report)
		return err == nil
	}
	return func(text string) error {
		r.Inside(finding.Nowhere)
		r.reader.Read(&r.catalog, text, r.onBatch)
		return err
	}
}

func query(labels bool, shapes detect.Kind) finding.Query {
	return finding.Query{Labels: labels, Kinds: ^finding.Kinds(1), Shapes: finding.Shapes(shapes), Final: ^finding.Kinds(1)}
}

// sightings returns what is found or spared in text, in order.
func (r *rig) sightings(t testing.TB, text string, q finding.Query) (all []finding.Finding) {
	t.Helper()
	expect.OK(t, r.searcher(t.Context(), q, func(f finding.Finding) { all = append(all, f) })(text))
	slices.SortStableFunc(all, func(a, b finding.Finding) int { return a.Start - b.Start })
	return all
}

// findings returns what is found in text, in order.
func findings(t testing.TB, r *rig, text string, q finding.Query) []finding.Finding {
	t.Helper()
	return slices.DeleteFunc(r.sightings(t, text, q), func(f finding.Finding) bool { return f.Spared })
}

// rewrite returns text with each labelled value replaced.
func rewrite(t *testing.T, j *rig, text string, with func(lexicon.Kind, string) string) string {
	t.Helper()
	var out strings.Builder
	end := 0
	for _, f := range findings(t, j, text, query(true, 0)) {
		if f.Start >= end {
			out.WriteString(text[end:f.Start] + with(lexicon.Kind(f.Kind), text[f.Start:f.End]))
			end = f.End
		}
	}
	return out.String() + text[end:]
}

func mark(k lexicon.Kind, value string) string { return fmt.Sprintf("«%c%s»", letters[k], value) }

func mask(k lexicon.Kind, value string) string {
	with := [lexicon.Kinds]func([]byte, string) []byte{
		phone: formula.SafePhone, mail: formula.SafeEmail, address: formula.SafeAddress, name: formula.SafeName, bank: formula.SafeCard,
	}[k]
	if with == nil {
		with = formula.Redact
	}
	return string(with(nil, value))
}

func unmark(example string) string {
	for _, letter := range letters {
		example = strings.ReplaceAll(example, "«"+string(letter), "")
	}
	return strings.ReplaceAll(example, "»", "")
}

func expectMarks(t *testing.T, j *rig, examples []string) {
	t.Helper()
	for _, want := range examples {
		if got := rewrite(t, j, unmark(want), mark); got != want {
			t.Errorf("\n got %q\nwant %q", got, want)
		}
	}
}

func TestLabelledValues(t *testing.T) {
	expectMarks(t, newRig(nil, nil), slices.Concat(pairs, tables, harmless))
}

func TestAMaskIsSelectedWhereItsValueWasAndStaysAsItIs(t *testing.T) {
	j := newRig(nil, nil)
	for _, example := range slices.Concat(pairs, tables) {
		once := rewrite(t, j, unmark(example), mask)
		if twice := rewrite(t, j, once, mask); twice != once {
			t.Errorf("\n once %q\ntwice %q", once, twice)
		}
		if len(findings(t, j, once, query(true, 0))) == 0 {
			t.Errorf("no mask is selected in %q", once)
		}
	}
}

func TestWantedLabels(t *testing.T) {
	j := newRig(nil, func(label string) bool {
		ok, _ := path.Match("*_tag", label)
		return ok || label == "代号" || label == "phone"
	})
	expectMarks(t, j, []string{
		"buyer_tag: «?big spender, mostly»\nother: x",
		"INFO set buyer_tag: «?red» size: 3",
		"buyer_tag=«?red» size=3",
		"/a?buyer_tag=«?red»&size=3",
		`{'buyer_tag': ['«?a»', '«?b»'], 'x': 'c'}`,
		"请记住代号：«?夜莺»，谢谢",
		"<buyer_tag>«?red»</buyer_tag>",
		"id,buyer_tag\n1,«?red»",
		"phone: «?iPhone 15»",
		"phone: «P555-0101» at night",
	})
}

func TestVetoExamples(t *testing.T) {
	j := newRig(nil, nil)
	for _, v := range vetoes {
		weigh := func(value string) string {
			value, after, _ := strings.Cut(value, "…")
			claim := lexicon.Claim{Kind: v.kinds[0], Firm: after == "", Loose: strings.HasSuffix(v.name, "of a secret")}
			return j.veto(&candidate{Claim: claim, value: value, after: after, bare: true})
		}
		for value := range strings.SplitSeq(v.spares, " | ") {
			if got := weigh(value); got != v.name {
				t.Errorf("%q is spared as %q, want as %q", value, got, v.name)
			}
		}
		for value := range strings.SplitSeq(v.masks, " | ") {
			if got := weigh(value); got != "" {
				t.Errorf("%q, an example against %q, is spared as %q", value, v.name, got)
			}
		}
	}
}

// fewNames is a model that knows only these.
type fewNames struct {
	names.Model
	names []string
}

func knowing(names ...string) fewNames { return fewNames{names: names} }

func (m fewNames) AppendNames(dst []names.Span, text string, _ names.Setting) []names.Span {
	for _, name := range m.names {
		if i := strings.Index(text, name); i >= 0 {
			return append(dst, names.Span{Start: i, End: i + len(name)})
		}
	}
	return dst
}

func (m fewNames) Score(value string) float64 {
	if slices.Contains(m.names, value) {
		return 1
	}
	return 0
}

func TestShapeVetoExamples(t *testing.T) {
	j := newRig(knowing("Nora Quill", "Santa Clara", "Hans", "NGO", "Travis CI", "张表"), nil)
	for _, v := range shapeVetoes {
		for want, texts := range map[string][]string{v.name: v.spares, "": v.masks} {
			for _, text := range texts {
				if all := j.sightings(t, text, query(false, v.shapes)); len(all) == 0 || all[0].Spared != (want != "") || all[0].Spared && all[0].Reason != want {
					t.Errorf("%q gives %+v, want the veto %q", text, all, want)
				}
			}
		}
	}
}

func TestSearchAllocatesNothingPerValue(t *testing.T) {
	search := newRig(knowing("Nora Quill"), nil).searcher(t.Context(), query(true, detect.All|Street|ProseName), func(finding.Finding) {})
	for _, text := range []string{
		"ORDER-1001", "2015-05-27T18:11:24-04:00", "https://example.com/a?b=c%20d", "已发货，请查收",
		"id,name,phone,address\n" + strings.Repeat("1,Nora Quill,13812345678,\"1 Elm St, Leeds\"\n", 3000),
		strings.Repeat("12:00:01 INFO sent id=1001 phone=13812345678 password=hunter2 to li@example.com\n", 3000),
		strings.Repeat("- first_name: Nora\n  address: 1 Elm St\n", 3000),
		strings.Repeat("<user><name>Nora</name><tel>5550101</tel></user>", 3000),
	} {
		// Under the race detector a pool loses some of what it holds. That is a few allocations for thousands of values.
		if n := testing.AllocsPerRun(3, func() { _ = search(text) }); n > float64(len(text)/10_000) {
			t.Errorf("%.40q: %v allocations", text, n)
		}
	}
}

func TestWorkIsLinear(t *testing.T) {
	q := query(true, detect.All|Street|ProseName)
	for _, head := range []string{"", "a: b\nc: ", "name,password\nx,", "package a\n"} {
		for _, unit := range []string{
			"token=", "password:", "password: a ", "cookie=a=b; ", "a=", "a: ", "密码：", "密码是", "name: Ann, ", "姓名：张三、", "phone: 1234567, ", "address: 1 ",
			"name=a value=b ", "name:[", "<name>", "Jane Roe <", "my password is ", "name,phone\n\n",
		} {
			for _, wanted := range []bool{false, true} {
				work := func(size int) int {
					j := newRig(knowing(), func(string) bool { return wanted })
					findings(t, j, head+strings.Repeat(unit, size/len(unit)), q)
					return j.inner.work
				}
				if small, large := work(1<<12), work(1<<14); large > 5*small+1<<14 {
					t.Errorf("%q after %q: four times the text takes %d for %d", unit, head, large, small)
				}
			}
		}
	}
}

func TestAWordOfManyChunksIsReadOnce(t *testing.T) {
	j := newRig(nil, nil)
	text := strings.Repeat("7f", 16*chunkSize) + " li@example.com"
	expect.Equal(t, 1, len(findings(t, j, text, query(false, detect.All))))
	if j.inner.work > 3*len(text) {
		t.Errorf("looked at %d bytes of %d", j.inner.work, len(text))
	}
}

func TestSearchStopsSoonAfterItsContextEnds(t *testing.T) {
	for _, unit := range []string{"1,13812345678\n", "phone=13812345678\n", "call 13812345678 ", "<tel>13812345678</tel>", "a: 13812345678\n"} {
		const units = 200_000
		ctx, cancel := context.WithCancel(t.Context())
		found := 0
		err := newRig(nil, nil).searcher(ctx, query(true, detect.All), func(finding.Finding) {
			found++
			cancel()
		})(strings.Repeat(unit, units))
		expect.Equal(t, true, err != nil)
		if found > units/10 {
			t.Errorf("%q: %d values were found after the first", unit, found)
		}
	}
}

func FuzzSearch(f *testing.F) {
	for _, example := range slices.Concat(pairs, tables, harmless) {
		f.Add(unmark(example), false)
		f.Add(unmark(example), true)
	}
	f.Add("地址：\xe9 \xe6\xe5", true) // broken characters, which are shorter than whole ones
	f.Fuzz(func(t *testing.T, text string, all bool) {
		j := newRig(knowing("Jane Roe"), func(string) bool { return all })
		for _, found := range j.sightings(t, text, query(true, detect.All|ProseName)) {
			if found.Start < 0 || found.Start >= found.End || found.End > len(text) {
				t.Fatalf("%+v is out of range", found)
			}
			if utf8.ValidString(text) && !utf8.ValidString(text[found.Start:found.End]) {
				t.Fatalf("%+v splits a character", found)
			}
		}
	})
}

// A judge keeps only so many sites for a label. After some number of documents, it runs out of room within the list.
func TestEarlierDocumentsChangeNoVerdict(t *testing.T) {
	products := strings.Repeat("- name: 机械键盘键帽\n  sku: KB200\n  price: 129.9\n", 40)
	text := products + "- parts:\n    name: cap\n" + products
	want := len(newRig(names.Model{}, nil).sightings(t, text, query(true, 0)))
	for earlier := range 30 {
		j := newRig(names.Model{}, nil)
		for n := range earlier {
			j.sightings(t, "parent"+strings.Repeat("x", n)+":\n  name: Nora Quill\n", query(true, 0))
		}
		expect.Equal(t, want, len(j.sightings(t, text, query(true, 0))))
	}
}
