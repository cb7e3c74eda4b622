package playground

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"github.com/mcphook/mcphook/internal/policy"
	"github.com/mcphook/mcphook/internal/policy/rulesfile"
	"github.com/mcphook/mcphook/internal/policy/trial"
	"github.com/mcphook/mcphook/maskers"
)

// valuesOf returns every value of the sample, selected or not, in order and by the document that it is in.
func valuesOf(masked trial.Masked) (pieces [][]policy.Change) {
	indexes := map[*byte]int{}
	for _, c := range slices.Concat(masked.Changes, masked.Others) {
		i, seen := indexes[&c.Piece[0]]
		if !seen {
			i, indexes[&c.Piece[0]], pieces = len(pieces), len(pieces), append(pieces, nil)
		}
		pieces[i] = append(pieces[i], c)
	}
	for _, values := range pieces {
		slices.SortStableFunc(values, func(a, b policy.Change) int { return cmp.Compare(a.Start, b.Start) })
	}
	return pieces
}

// sparedWords stands for the rule that locateSpared adds.
var sparedWords = &rulesfile.Source{}

// locateSpared masks the sample again, with a last rule that keeps what was spared in running text.
// The engine says why those were spared, but gives offsets only for what a rule selects.
func locateSpared(ctx context.Context, a attempt, masked trial.Masked) trial.Masked {
	var words []string
	for _, s := range masked.Spared {
		if s.Label == "" {
			words = append(words, s.Value)
		}
	}
	if words == nil {
		return masked
	}
	keep := rulesfile.Entry{Source: sparedWords, Written: sparedWords, Rule: maskers.Rule{Find: maskers.FindWords(words...), With: maskers.Keep}, Keeps: true}
	located, err := a.under(append(slices.Clip(a.policy.File.Blocks), &rulesfile.Block{Mask: []rulesfile.Entry{keep}})).mask(ctx)
	if err != nil || !bytes.Equal(located.Output, masked.Output) { // a further block can change how one that only might apply is obeyed
		return masked
	}
	return located
}
