package placeholders

import (
	"context"

	"github.com/mcphook/mcphook/internal/mask/placeholder"
	"github.com/mcphook/mcphook/internal/policy/restore"
	"github.com/mcphook/mcphook/maskers"
)

// Literals is the rule for text in a reply that is already spelt like a placeholder. Shown as it is, that would come
// back to be refused, or restored to a value that the file never had. So it gets a placeholder of its own.
var Literals = maskers.Rule{Find: maskers.FinderFunc(findLiterals), With: Mask}

func findLiterals(ctx context.Context, text string) (spans []maskers.Span, _ error) {
	for m := range placeholder.Find(text) {
		if r := replyOf(ctx); r != nil && (m.Sure || r.held[m.Number]) {
			spans = append(spans, maskers.Span{Start: m.Start, End: m.End})
		}
	}
	return spans, nil
}

// HoldsLiterals reports whether a message needs that rule.
func (r *Reply) HoldsLiterals(ctx context.Context, docs [][]byte) (holds bool, _ error) {
	var doubtful []placeholder.Number
	for _, doc := range docs {
		sure, more := restore.Lookalikes(doc)
		holds, doubtful = holds || sure, append(doubtful, more...)
	}
	if doubtful == nil || r.batch == nil {
		return holds, nil
	}
	known, err := r.Vault.Look(ctx, r.server, doubtful)
	if err != nil {
		return false, err
	}
	r.held = map[placeholder.Number]bool{}
	for _, n := range doubtful {
		if known.Entry(n) != nil {
			r.held[n], holds = true, true
		}
	}
	return holds, nil
}
