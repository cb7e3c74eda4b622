package dict

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/mcphook/mcphook/internal/testkit/proptest"
)

// The long words differ only in their middles, and so share a hash.
func TestADictAnswersAsItsMapDoes(t *testing.T) {
	word := rapid.StringMatching(`[ab张]{0,9}|shipping[ab]{1,4}_address`)
	proptest.Check(t, func(t *rapid.T) {
		words := rapid.MapOf(word, rapid.IntRange(1, 9)).Draw(t, "words")
		d, asked := New(words), rapid.SliceOfN(word, 20, 20).Draw(t, "others")
		for w := range words {
			asked = append(asked, w)
		}
		for _, w := range asked {
			if d.Get(w) != words[w] || d.GetBytes([]byte(w)) != words[w] {
				t.Fatalf("%q gives %d, not %d", w, d.Get(w), words[w])
			}
		}
	})
}
