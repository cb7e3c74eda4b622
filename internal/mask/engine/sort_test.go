package engine

import (
	"cmp"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/mcphook/mcphook/internal/testkit/proptest"
)

func TestSortingKeepsEachSpanAndOrdersThem(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		var spans []span
		for _, run := range rapid.SliceOfN(rapid.SliceOf(rapid.Int32Range(0, 99)), rapid.IntRange(0, 40).Draw(t, "runs"), 40).Draw(t, "starts") {
			for _, start := range slices.Sorted(slices.Values(run)) {
				spans = append(spans, span{start: start, end: int32(len(spans))})
			}
		}
		got := slices.Clone(spans)
		if sortSpans(got); !slices.IsSortedFunc(got, func(a, b span) int { return cmp.Compare(a.start, b.start) }) {
			t.Fatal("out of order")
		}
		if slices.SortFunc(got, func(a, b span) int { return cmp.Compare(a.end, b.end) }); !slices.Equal(spans, got) {
			t.Fatal("a span was lost")
		}
	})
}
