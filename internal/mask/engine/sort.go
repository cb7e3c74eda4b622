package engine

import (
	"cmp"
	"slices"
)

// sortSpans puts spans in order of their starts. Each search adds its own in order, for one chunk of the text
// after another. So they come as runs, of which each overlaps only the end of those before it.
func sortSpans(spans []span) {
	run, moves := make([]span, 0, 8), 0
	for start, end := 0, 1; end <= len(spans); end++ {
		if end < len(spans) && spans[end-1].start <= spans[end].start {
			continue
		}
		if moves > 8*len(spans) { // too many runs, which would take quadratic time
			slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
			return
		}
		if start > 0 {
			run = append(run[:0], spans[start:end]...)
			moves += mergeRun(spans[:end], run)
		}
		start = end
	}
}

// mergeRun merges a copy of the last spans with those before them, and returns how many of those it moved.
func mergeRun(spans, run []span) (moves int) {
	last := len(spans) - len(run) - 1
	for i := range slices.Backward(run) {
		for ; last >= 0 && spans[last].start > run[i].start; last-- {
			spans[last+i+1] = spans[last]
			moves++
		}
		spans[last+i+1] = run[i]
	}
	return moves
}
