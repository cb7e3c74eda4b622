package literals

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/mcphook/mcphook/internal/testkit/fence"
	"github.com/mcphook/mcphook/internal/testkit/proptest"
)

func TestNextStopsAtEachUsedSlot(t *testing.T) {
	page, hash := fence.NewPage(t), Hash{Salt: 7, Multiplier: 0x9E3779B97F4A7C15}
	var starts Starts
	starts[hash.Slot("abba")] = 1
	proptest.Check(t, func(t *rapid.T) {
		for _, text := range page.Copies(rapid.StringMatching(`[ab]{4,40}`).Draw(t, "text")) {
			stop := len(text) - 3
			for at, want := stop-1, stop; at >= 0; at-- {
				if starts[hash.Slot(text[at:])] != 0 {
					want = at
				}
				if got := starts.Next(hash, text, at, stop); got != want {
					t.Fatalf("from %d of %s: got %d, want %d", at, text, got, want)
				}
			}
		}
	})
}
