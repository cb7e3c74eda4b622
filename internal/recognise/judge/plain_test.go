package judge

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/mcphook/mcphook/internal/doc"
	"github.com/mcphook/mcphook/internal/finding"
	"github.com/mcphook/mcphook/internal/recognise/detect"
	"github.com/mcphook/mcphook/internal/recognise/lexicon"
	"github.com/mcphook/mcphook/internal/recognise/names"
	"github.com/mcphook/mcphook/internal/testkit/expect"
	"github.com/mcphook/mcphook/internal/testkit/proptest"
)

func TestAPlainValueIsJudgedAsAnyOther(t *testing.T) {
	pieces := map[lexicon.Kind][]string{
		phone:   {"1", "138", "0000", "2024", "-", ".", "+", " "},
		mail:    {"a", "li", "@", ".", "example.com", "7", "at"},
		address: {"地址", "文三路", "市", "请", "的", " ", "1", "90", "号", " Maple Street", " IP", " is", " address"},
		name:    {"张", "欧阳", "三", "公司", "的", "·"},
	}
	j, plain := newRig(nil, nil), 0
	proptest.Check(t, func(t *rapid.T) {
		for _, kind := range []lexicon.Kind{phone, mail, address, name} {
			value := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces[kind]), 1, 6).Draw(t, "value"), "")
			c := candidate{Claim: lexicon.Claim{Kind: kind}, value: value, bare: rapid.Bool().Draw(t, "bare"), inCode: rapid.Bool().Draw(t, "in code")}
			if isPlain(kind, value) {
				if plain++; j.veto(&c) != "" {
					t.Errorf("%q is spared as %s", value, j.veto(&c))
				}
			}
			line := value + rapid.SampledFrom([]string{" x=1", " ext=12 a=b", " and=Li", " 5=1", "&a=b", " a b"}).Draw(t, "rest")
			if n := plainLength(kind, line); n > 0 && (n != lengthOf(line, kind, doc.Word) || listGap(line[n:], kind) != 0) {
				t.Errorf("the value that starts %q is not %q", line, line[:n])
			}
		}
	})
	if plain == 0 {
		t.Error("no value was plain")
	}
}

func TestAVerdictAtSightIsThatOfWeighing(t *testing.T) {
	labels := []string{"customer_name", "first_name", "name", "姓名", "a.b.full_name", "phone", "email", "shipping_address", "address", "status", "owner"}
	pieces := []string{"张", "欧阳", "三", "未知", "公司", "姓名", "的", "12", "1381234", "+", "-", " ", " Maple Street", " IP", " is", "li@", "example.com", "路"}
	j, sure := newRig(names.Model{}, nil), 0
	proptest.Check(t, func(t *rapid.T) {
		for range 50 {
			value := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 3).Draw(t, "value"), "")
			q := query(true, 0)
			j.batch, j.query = doc.Lone(&j.catalog, value), &q
			at, item := j.alone(j.label(rapid.SampledFrom(labels).Draw(t, "label"))), &j.batch.Items[0]
			got, isSure := j.atSight(at, item)
			want := nothing
			if j.isWorthWeighing(item, at) {
				want = j.weigh(&candidate{Claim: at.claim, value: value}, -1, surroundings{site: at, owner: noRecord})
			}
			if isSure && got != want {
				t.Fatalf("%q under %s is %v at sight, and %v when weighed", value, at.text, got, want)
			} else if isSure && got.kind == name {
				sure++
			}
		}
	})
	if sure == 0 {
		t.Error("no name was settled")
	}
}

func TestNoVetoSparesAPlainNameUnderAFirmLabel(t *testing.T) {
	j, plain := newRig(names.Model{}, nil), 0
	proptest.Check(t, func(t *rapid.T) {
		for range 20 {
			c := candidate{
				Claim: lexicon.Claim{Kind: name, Firm: true, Loose: rapid.Bool().Draw(t, "loose")}, bare: rapid.Bool().Draw(t, "bare"),
				label: rapid.SampledFrom([]string{"姓名", "customer_name", "a.b.full_name"}).Draw(t, "label"),
				value: rapid.StringMatching(`[张三未知公司姓名的请]{2,3}`).Draw(t, "value"),
				after: rapid.SampledFrom([]string{"", " phone=1", " Inc.", " & Co", "说", "(x)"}).Draw(t, "after"),
			}
			if isPlainName(c.value) {
				if plain++; j.veto(&c) != "" {
					t.Fatalf("%+v is spared as %s", c, j.veto(&c))
				}
			}
		}
	})
	if plain == 0 {
		t.Error("no name was plain")
	}
}

func TestEachMaskHasASpecialMark(t *testing.T) {
	for kind := range lexicon.Kinds {
		for _, value := range []string{"13812345678", "li@example.com", "张三", "浙江省杭州市文三路90号"} {
			if masked := mask(kind, value); !specialMarks.Any(masked) {
				t.Error(masked)
			}
		}
	}
}

func TestEachWordSignIsVisited(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`[AB a=7*:é张，]{0,16}`).Draw(t, "text")
		for i, want := len(text)-1, len(text); i >= 0; i-- {
			if isWordSign(text, i) {
				want = i
			}
			if got := nextWords(text, i); got != want {
				t.Fatalf("from %d of %q: got %d, want %d", i, text, got, want)
			}
		}
	})
}

// codes draws what is inert, or nearly so.
var codes = rapid.Custom(func(t *rapid.T) string {
	pieces := []string{"ORDER", "BNZPM", "Amy", "tel", "sk", "F", "-", "_", ".", "8", "90", "2501", "138123", "2025-03-01", "T09:30:00", ".250", "Z", "2025-03-01T09:30:00Z"}
	return strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 5).Draw(t, "code"), "")
})

func TestAnInertTextHoldsNothing(t *testing.T) {
	j, inert := newRig(names.Model{}, nil), 0
	proptest.Check(t, func(t *rapid.T) {
		for range 50 {
			if text := codes.Draw(t, "text"); isInert(text) {
				inert++
				_ = j.searcher(context.Background(), query(true, detect.All|Street|ProseName), func(f finding.Finding) { t.Fatalf("%q holds %+v", text, f) })(text)
			}
		}
	})
	if inert == 0 {
		t.Error("no text was inert")
	}
}

// A query for any name has every cell searched.
func TestPassingOverInertCellsChangesNothing(t *testing.T) {
	j := newRig(names.Model{}, nil)
	cell := rapid.OneOf(codes, codes, rapid.SampledFrom([]string{"", "13812345678", "tel", "Bearer", "文三路", "号", "浙", "li@example.com", "12 Maple Street", "+86"}))
	proptest.Check(t, func(t *rapid.T) {
		delimiter := rapid.SampledFrom([]string{",", ", ", "\t", ";", "|", " | ", "</td><td>"}).Draw(t, "delimiter")
		text := strings.Join([]string{"order_id", "phone", "amount", "note"}, delimiter)
		for range 4 {
			text += "\n" + strings.Join(rapid.SliceOfN(cell, 4, 4).Draw(t, "row"), delimiter)
		}
		if delimiter[0] == '<' {
			text = "<table><tr><td>" + strings.ReplaceAll(text, "\n", "</td></tr>\n<tr><td>") + "</td></tr></table>"
		}
		var found [2][]finding.Finding
		for i, more := range [...]detect.Kind{0, AnyName} {
			_ = j.searcher(context.Background(), query(true, detect.All|Street|ProseName|more), func(f finding.Finding) {
				if detect.Kind(f.Shape) != AnyName {
					found[i] = append(found[i], f)
				}
			})(text)
			j.catalog.Restart()
			slices.SortStableFunc(found[i], func(a, b finding.Finding) int { return cmp.Or(a.Start-b.Start, int(a.Shape)-int(b.Shape)) })
		}
		if !slices.Equal(found[0], found[1]) {
			t.Fatalf("%s\ngot  %+v\nwant %+v", text, found[0], found[1])
		}
	})
}

func TestNothingIsFoundInWhatPartsCells(t *testing.T) {
	j := newRig(names.Model{}, nil)
	proptest.Check(t, func(t *rapid.T) {
		gap := rapid.StringMatching(`([,;| \t\r\n]|</?t[dr]>){1,9}`).Draw(t, "gap")
		if !partsCells(gap) {
			t.Fatalf("%q is searched", gap)
		}
		_ = j.searcher(context.Background(), query(true, detect.All|Street|Names), func(f finding.Finding) { t.Fatalf("%q holds %+v", gap, f) })(gap)
	})
}

func TestAPassageEndsBeforeALineOfKeys(t *testing.T) {
	for text, want := range map[string]string{
		"msg=left at the door\n200 12ms trace=7f": "left at the door",
		"msg=left at the door\nof the shed, n=7":  "left at the door\nof the shed, n",
	} {
		start, end := nextPassage(text, 0)
		expect.Equal(t, want, text[start:end])
	}
}
