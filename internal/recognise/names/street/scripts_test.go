package street

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/mcphook/mcphook/internal/testkit/proptest"
)

func TestIndexIsThatOfPackageStrings(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		text, word := rapid.StringMatching(`[ab県看圌]{0,12}`).Draw(t, "text"), rapid.StringMatching(`[ab県]{2}|県`).Draw(t, "word")
		if got, want := index(text, word), strings.Index(text, word); got != want {
			t.Fatalf("got %d, want %d", got, want)
		}
	})
}
