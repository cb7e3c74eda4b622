package layout

import (
	"bytes"
	"encoding/json"
	"image"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/mcphook/mcphook/internal/picture/ocr"
	"github.com/mcphook/mcphook/internal/testkit/expect"
	"github.com/mcphook/mcphook/internal/testkit/proptest"
)

// at is a phrase in type of 10 by 12 pixels. A leading * makes it bold.
func at(x, y int, text string) ocr.Phrase {
	text, isBold := strings.CutPrefix(text, "*")
	p := ocr.Phrase{Box: image.Rect(x, y, x+10*len([]rune(text)), y+12), Style: ocr.Style{Stroke: 1}}
	if isBold {
		p.Style.Stroke = 2
	}
	for word := range strings.FieldsSeq(text) {
		right := x + 10*len([]rune(word))
		p.Words, x = append(p.Words, ocr.Word{Text: word, Left: x, Right: right, Confidence: 90}), right+10
	}
	return p
}

func TestReadings(t *testing.T) {
	for name, c := range map[string]struct {
		page     []ocr.Phrase
		has, not string
	}{
		"a label to the left": {
			[]ocr.Phrase{at(0, 0, "PIN:"), at(300, 0, "4821")}, `{"PIN":"4821"}`, `"4821":`,
		},
		"a label close to its field": {
			[]ocr.Phrase{{Box: image.Rect(0, 0, 110, 12), Words: []ocr.Word{{Text: "Gate", Right: 30}, {Text: "code", Left: 34, Right: 64}, {Text: "4821", Left: 76, Right: 110}}}},
			`{"Gate code":"4821"}`, `"Gate":`,
		},
		"a table with centred headers and an empty cell": {
			[]ocr.Phrase{at(80, 0, "*Name"), at(380, 0, "*Born"), at(0, 30, "Al Bo"), at(0, 60, "Cy Do"), at(300, 60, "1999")},
			`[{"Name":"Al Bo"},{"Name":"Cy Do","Born":"1999"}]`, `"Name":"Born"`,
		},
		"a table in one style": {
			[]ocr.Phrase{at(0, 0, "Name"), at(200, 0, "Born"), at(0, 30, "Al"), at(200, 30, "1980"), at(0, 60, "Cy"), at(200, 60, "1999")},
			`[{"Name":"Al","Born":"1980"},{"Name":"Cy","Born":"1999"}]`, `"Al":"Cy"`,
		},
		"labels above their values": {
			[]ocr.Phrase{at(0, 0, "*Password"), at(0, 25, "hunter22"), at(0, 60, "*Role"), at(0, 85, "admin")}, `"Password":"hunter22"`, `"Password":"admin"`,
		},
		"a menu": {
			[]ocr.Phrase{at(0, 0, "Password"), at(0, 30, "Billing")}, `"Billing"`, `"Password":`,
		},
		"a value of two lines": {
			[]ocr.Phrase{at(0, 0, "*Address"), at(200, 0, "1 High St"), at(200, 16, "Leeds"), at(0, 32, "*Plan"), at(200, 32, "Team")},
			`"Address":"1 High St Leeds",`, `"Address":"1 High St Leeds Team"`,
		},
		"Chinese that wraps": {
			[]ocr.Phrase{at(0, 0, "请 联系 刘"), at(0, 16, "佳琪")}, `"请联系刘佳琪"`, `请 联系`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			var all strings.Builder
			for _, d := range Documents(c.page) {
				all.Write(d.JSON)
			}
			expect.Contains(t, all.String(), c.has)
			expect.Lacks(t, all.String(), c.not)
		})
	}
}

func TestASpanOverTwoLinesGivesABoxOnEach(t *testing.T) {
	docs := Documents([]ocr.Phrase{at(0, 0, `say "hi" to Alice`), at(0, 16, "Smith today")})
	d := docs[len(docs)-1]
	start := bytes.Index(d.JSON, []byte("Alice Smith"))
	expect.Equal(t, []Area{{image.Rect(119, 0, 170, 12), 90}, {image.Rect(0, 16, 51, 28), 90}}, d.Areas(start, start+len("Alice Smith")))
}

func TestAnyPageIsValidJSONAndCanBeCoveredWhole(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		page := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) ocr.Phrase {
			return at(rapid.IntRange(0, 400).Draw(t, "x"), rapid.IntRange(0, 120).Draw(t, "y"), rapid.StringMatching(`\*?[a张"\\][ab1张 "\\:]{0,8}`).Draw(t, "text"))
		}), 0, 20).Draw(t, "page")
		covered := map[image.Rectangle]bool{}
		for _, d := range Documents(page) {
			if !json.Valid(d.JSON) {
				t.Fatalf("not JSON: %s", d.JSON)
			}
			for _, area := range d.Areas(0, len(d.JSON)) {
				covered[area.Box] = true
			}
		}
		for _, p := range page {
			if !covered[p.Box] {
				t.Fatalf("no reading has %v", p)
			}
		}
	})
}
