package engine

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/mcphook/mcphook/internal/finding"
	"github.com/mcphook/mcphook/internal/recognise/detect"
	"github.com/mcphook/mcphook/internal/recognise/judge"
	"github.com/mcphook/mcphook/internal/recognise/lexicon"
	"github.com/mcphook/mcphook/internal/text/glob"
)

func TestReachIsFinite(t *testing.T) {
	path, err := ParsePath("$..a[0]")
	if err != nil {
		t.Fatal(err)
	}
	round := func(r Reach) Reach { return r.Member("a").Elements(0, -1) }
	thrice := round(round(round(Compile([]Rule{{Path: path, Shapes: finding.Shapes(detect.Email)}, {Key: glob.Compile("a"), Shapes: finding.Shapes(detect.IP)}}, judge.Expert{}).Reach(t.Context()))))
	if round(thrice) != thrice {
		t.Error("a recursive schema would never meet the same place again")
	}
}

func TestReachSparesOnlyFormatsThatRulesLeaveAlone(t *testing.T) {
	redact := Mask{Append: func(dst []byte, _ string) []byte { return append(dst, "***"...) }}
	random := rand.New(rand.NewPCG(1, 2))
	// Digits, and the starts of phone and card numbers, are what a detector could mistake.
	digits := func(n int) string {
		text := []string{"", "", "138", "4111", "0571", "400"}[random.IntN(6)]
		for len(text) < n {
			text += fmt.Sprint(random.IntN(10))
		}
		return text[:n]
	}
	date := func() string { return fmt.Sprintf("%s-%02d-%02d", digits(4), 1+random.IntN(12), 1+random.IntN(28)) }
	clock := func() string {
		return fmt.Sprintf("%02d:%02d:%02d", random.IntN(24), random.IntN(60), random.IntN(60)) +
			[]string{"", "." + digits(1+random.IntN(9))}[random.IntN(2)] + []string{"Z", "+08:00", "-05:00"}[random.IntN(3)]
	}
	hex := func(n int) string {
		text := []byte(digits(n))
		for range random.IntN(3) {
			text[random.IntN(n)] = "abcdefABCDEF"[random.IntN(12)]
		}
		return string(text)
	}
	formats := []struct {
		name   string
		sample func() string
	}{
		{"date", date},
		{"time", clock},
		{"date-time", func() string { return date() + "T" + clock() }},
		{"uuid", func() string { return strings.Join([]string{hex(8), hex(4), hex(4), hex(4), hex(12)}, "-") }},
	}
	for i, rule := range []Rule{{Shapes: finding.Shapes(detect.All)}, {Field: finding.Kind(lexicon.Phone)}, {Key: glob.Compile("*")}} {
		rule.Mask = redact
		set := Compile([]Rule{rule}, judge.Expert{})
		for _, format := range formats {
			if set.Reach(t.Context()).MasksFormat(format.name) {
				t.Errorf("rule %d does not spare %s", i, format.name)
				continue
			}
			for range 5000 {
				doc := `"` + format.sample() + `"`
				if got, err := set.Trace(t.Context(), [][]byte{[]byte(doc)}, nil); err != nil || string(got[0]) != doc {
					t.Errorf("rule %d: %s became %s, %v", i, doc, got, err)
					break
				}
			}
		}
	}
}
