// Package relax loosens a tool's schema so that it accepts what a rule set makes of the tool's results.
package relax

import (
	"context"

	"github.com/mcphook/mcphook/internal/json/jsonscan"
	"github.com/mcphook/mcphook/internal/mask/engine"
	"github.com/mcphook/mcphook/internal/schema"
)

// Schema is RelaxSchema of a maskers.RuleSet within a call: the rules' finders get ctx, and its limit on depth applies.
func Schema(ctx context.Context, rules engine.Holder, original []byte) ([]byte, error) {
	return schema.Relax(original, engine.SetOf(rules).Reach(ctx), jsonscan.MaxDepth(ctx))
}

// Input returns a tool's input schema that admits placeholders: in text, and for the numbers that the rules could
// mask under a member's name, or else for all numbers.
func Input(ctx context.Context, rules engine.Holder, allNumbers bool, original []byte) ([]byte, error) {
	root := engine.SetOf(rules).Reach(ctx)
	numbers := func(member string) bool { return allNumbers || root.Member(member).MasksNumbers() }
	return schema.AdmitPlaceholders(original, numbers, jsonscan.MaxDepth(ctx))
}
