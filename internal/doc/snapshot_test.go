package doc

import (
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/mcphook/mcphook/internal/testkit/proptest"
)

// What is masked in snapshots is tested with the rules, in package maskers.

var snapshotLines = []string{
	`- table [ref=e1]:`, `- row "a 1" [ref=e2]:`, `- cell "a" [ref=e3]`, `- cell [ref=e3]:`, `- columnheader "张" [ref=e4]`, `- rowheader "b"`,
	`- term: a`, `- definition: "1\"`, `- 'cell "a: b" [ref=e5]': c`, `- textbox "a" [ref=e6]: 12`, `- textbox "`, `- /url: /a?b=c`, `- text: "a:"`,
	`- link "a"`, `- button "a"`, `- Page Title: `, `uid=1_1 "a"`, `uid=1_1 "12"`, `uid=1_1 "`, `uid=1_1 Date "a" value="1" url="b"`,
	`uid=1_1 spinbutton "a a" value="`, `uid=1_`, `a`, `12`, `b" value="c`, ``,
}

func TestAnySnapshotGivesItemsInOrderAndInRange(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		var lines []string
		for _, line := range rapid.SliceOfN(rapid.SampledFrom(snapshotLines), 1, 40).Draw(t, "lines") {
			lines = append(lines, strings.Repeat("  ", rapid.IntRange(0, 3).Draw(t, "depth"))+line)
		}
		text := strings.Join(lines, rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "line end"))
		last := 0
		new(Reader).Read(new(Catalog), text, func(b *Batch) bool {
			for _, item := range b.Items {
				if item.Start < last || item.Start > item.End || !utf8.ValidString(text[item.Start:item.End]) {
					t.Fatalf("%+v, after %d, in\n%s", item, last, text)
				}
				last = item.Start
			}
			return true
		})
	})
}

func TestASnapshotIsReadInLinearTime(t *testing.T) {
	for _, first := range snapshotLines {
		for _, second := range snapshotLines {
			work := func(times int) (n int) {
				var r Reader
				r.Read(new(Catalog), strings.Repeat(first+"\n  "+second+"\n", times), func(b *Batch) bool {
					n += len(b.Items)
					return true
				})
				return n + r.Work
			}
			if small, large := work(100), work(400); large > 5*small+1000 {
				t.Errorf("%q and %q: four times the text takes %d for %d", first, second, large, small)
			}
		}
	}
}
