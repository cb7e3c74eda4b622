package policy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/mcphook/mcphook/internal/mask/leftover"
	"github.com/mcphook/mcphook/internal/policy/restore"
	"github.com/mcphook/mcphook/internal/policy/rulesfile"
	"github.com/mcphook/mcphook/internal/policy/writeback"
	"github.com/mcphook/mcphook/sdk"
)

// A reason is the audit log's word for why a call was refused. Package restore has more.
type reason string

const (
	forbidden        reason = "forbidden"
	unclearCaller    reason = "unclear_caller"
	deniedArgument   reason = "denied_argument"
	misspeltArgument reason = "misspelt_argument"
	maskedValue      reason = "masked_value"
	unrestoredToken  reason = "unrestored_token"
	vaultFailed      reason = "vault_failed"
)

func (n notes) deny(why reason, text string) error {
	n.record.Reason = string(why)
	return sdk.Deny(text)
}

// refuse returns a block's refusal: its own message, or else the usual one.
func (n notes) refuse(b *rulesfile.Block, by *rulesfile.Source, why reason, usual string) error {
	if by == b.Source {
		n.acted(b)
	}
	if n.trace != nil {
		n.trace.Refuser = by
	}
	return n.deny(why, cmp.Or(b.Message, usual))
}

// rejectMasked refuses masks in what the client sent. rewrite passes that through a rewriter.
func (p *Policy) rejectMasked(ctx context.Context, plan *plan, n notes, check func() *writeback.Check, rewrite rewriting) error {
	if plan.allowsMasked {
		return nil
	}
	err := rewrite(ctx, check())
	found, isMask := errors.AsType[*writeback.Found](err)
	if !isMask {
		return err
	}
	why, advice := maskedValue, p.maskAdvice()
	if found.Sort == leftover.Token {
		why, advice = unrestoredToken, plan.tokenAdvice()
	}
	const longestQuote = 40
	text := fmt.Sprintf("The argument %s holds %s (%.*s), which would be saved in place of the real one. %s",
		strings.TrimPrefix(found.Argument.String(), "$."), found.Sort, longestQuote, found.Mask, advice)
	if plan.rejecter == nil {
		return n.deny(why, text)
	}
	return n.refuse(plan.rejecter, plan.rejecter.Source, why, text)
}

const workAround = "Leave that argument out, change only the parts that hold no mask (with an edit tool, for a file), or ask the user for the real value."

// maskAdvice names --reversible only where that flag can be given, which is in place of a rules file.
func (p *Policy) maskAdvice() string {
	if p.File.Name == rulesfile.Builtin().Name {
		return workAround + " The operator can allow such edits with --reversible."
	}
	return workAround
}

func (p *plan) tokenAdvice() string {
	switch anywhere, everywhere := p.restores.TakeTokens(); {
	case !anywhere:
		return "Tokens are not turned back for this tool. " + workAround
	case everywhere:
		return restore.CopyToken
	}
	return "Only some of this tool's arguments take tokens. If this is one: " + restore.CopyToken
}
