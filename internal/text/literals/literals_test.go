package literals

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/mcphook/mcphook/internal/testkit/proptest"
)

func TestScanFindsWhatTryingEveryStringDoes(t *testing.T) {
	some := func(most int) *rapid.Generator[string] {
		pieces := rapid.SampledFrom([]string{"a", "b", "n", " ", `\`, "张", strings.Repeat("ab", 16)})
		return rapid.Map(rapid.SliceOfN(pieces, 1, most), func(all []string) string { return strings.Join(all, "") })
	}
	proptest.Check(t, func(t *rapid.T) {
		all, text := rapid.SliceOfN(some(4), 1, 30).Draw(t, "strings"), Text{Text: some(40).Draw(t, "text"), WholeWords: rapid.Bool().Draw(t, "whole")}
		var set Set
		for id, one := range all {
			set.Add(one, int32(id))
		}
		indexErr := set.Index(t.Context())
		var got, want [][3]int
		scanErr := set.Scan(t.Context(), text, func(start, end int, id int32) bool {
			got = append(got, [3]int{start, end, int(id)})
			return true
		})
		splits := func(i int) bool { return text.WholeWords && InsideWord(text.Text, i) }
		covered := 0
		for start := range text.Text {
			best := [3]int{start, max(start, covered), -1}
			for id, one := range all {
				if end := start + len(one); end > best[1] && strings.HasPrefix(text.Text[start:], one) && !splits(start) && !splits(end) {
					best = [3]int{start, end, id}
				}
			}
			if best[2] >= 0 {
				want, covered = append(want, best), best[1]
			}
		}
		if indexErr != nil || scanErr != nil || !slices.Equal(got, want) {
			t.Fatalf("got %v, %v, %v; want %v", got, indexErr, scanErr, want)
		}
	})
}
