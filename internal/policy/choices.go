package policy

import (
	"bytes"
	"context"
	"slices"

	"github.com/mcphook/mcphook/internal/policy/placeholders"
	"github.com/mcphook/mcphook/internal/policy/rulesfile"
	"github.com/mcphook/mcphook/maskers"
	"github.com/mcphook/mcphook/sdk"
)

// A client picks one of an enum's or a completion's values and sends it back. Under a plain mask two emails may look the
// same and neither can be sent, so wherever there is a vault, choices get placeholders whatever the rules' own masks are.

// WithChoices tells a result which of its pieces hold choices.
func (r result) WithChoices(positions []int) sdk.Rewriter {
	r.choices = positions
	return r
}

// offerChoices masks the changed choices again, with placeholders. The rules see the whole message again too, since a
// label elsewhere may be what gave a choice away.
func (r result) offerChoices(ctx context.Context, reply *placeholders.Reply, needs extras, tokens []string, docs, masked [][]byte) error {
	changed := slices.ContainsFunc(r.choices, func(i int) bool { return !bytes.Equal(masked[i], docs[i]) })
	if !changed || r.policy.replies.Vault == nil || !slices.ContainsFunc(r.plan.masks.entries, isOneWay) {
		return nil
	}
	needs.choices = true
	m := r.maskingWith(needs, tokens)
	offered, err := reply.Run(ctx, func(ctx context.Context) ([][]byte, error) { return m.set.Rewrite(ctx, docs) })
	if err != nil {
		return err
	}
	for _, i := range r.choices {
		masked[i] = offered[i]
	}
	return nil
}

// isOneWay is also true of a token, which goes back only where a rule says so. What is dropped is no longer a choice.
func isOneWay(e rulesfile.Entry) bool {
	return !e.Placeholder && !e.Keeps && e.Rule.With != nil && e.Rule.With != maskers.Drop
}

func givePlaceholders(entries []rulesfile.Entry) {
	for i, e := range entries {
		if isOneWay(e) {
			entries[i].Rule.With, entries[i].Placeholder = placeholders.Mask, true
		}
	}
}
