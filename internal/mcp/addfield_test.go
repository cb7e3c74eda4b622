package mcp

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/mcphook/mcphook/internal/json/jsonscan"
	"github.com/mcphook/mcphook/internal/testkit/proptest"
)

func TestValidTextThatIsSpacedOutHasTheSameValue(t *testing.T) {
	objects, spacedOut := rapid.StringMatching(`\{"a":("(a| |\\"|:){0,3}"|12|\[1,true\]),"b":\{\}\}`), 0
	proptest.Check(t, func(t *rapid.T) {
		object := objects.Draw(t, "object")
		text := object
		for range 3 {
			at := rapid.IntRange(0, len(text)).Draw(t, "at")
			text = text[:at] + rapid.SampledFrom([]string{" ", " ", "\n  ", "1"}).Draw(t, "added") + text[at:]
		}
		got, valid := jsonscan.Digest(text, 4)
		if want, _ := jsonscan.Digest(object, 4); valid && isSpacedOut(text, object) != (got == want) {
			t.Fatalf("%s and %s", object, strings.TrimSpace(text))
		} else if valid && got == want {
			spacedOut++
		}
	})
	if spacedOut == 0 {
		t.Error("no text was spaced out")
	}
}
