package policy

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/mcphook/mcphook/internal/mask/placeholder"
	"github.com/mcphook/mcphook/internal/policy/restore"
	"github.com/mcphook/mcphook/sdk"
)

// serverOf returns the name under which a server's values are kept in the vault.
func (p *Policy) serverOf(named string) string { return cmp.Or(named, p.unnamedServer) }

// A rewriting passes a part of a request through a rewriter.
type rewriting func(context.Context, sdk.Rewriter) error

// restoring prepares to restore a part of a request in which only the server's own placeholders go back.
func (p *Policy) restoring(server string, plan *plan) *restore.Call {
	call := &restore.Call{Keys: p.keys, Vault: p.replies.Vault, Server: p.serverOf(server)}
	switch {
	case p.refusesMiscopies:
		call.Doubt = restore.RefuseMiscopied
	case !plan.allowsMasked:
		call.Doubt = restore.RefuseExact
	}
	return call
}

// restore runs a call, notes what it did, and reports whether it changed anything.
func (p *plan) restore(ctx context.Context, rewrite rewriting, call *restore.Call, n notes) (restored bool, _ error) {
	err := rewrite(ctx, call)
	if refusal, ok := errors.AsType[*restore.Refusal](err); ok {
		return false, n.deny(reason(refusal.Reason), refusal.Error())
	} else if err != nil {
		return false, n.explain(err)
	}
	total := call.Own
	for i, count := range call.Counts {
		if source := p.restorers[i].Source; count > 0 {
			n.hit(source, source, count)
			total += count
		}
	}
	n.record.Restored += total
	n.record.OldKey += call.OldKey
	return total > 0, nil
}

// The proxy may send a request back with its result as it was rewritten, and nothing in it would then tell which
// values were restored. So its _meta lists its tokens, and has one more token for the numbers of its placeholders.
const tokensMeta, placeholdersMeta = "mcphook/restored", "mcphook/placeholders"

func (p *Policy) noteRestored(ctx context.Context, e *sdk.PreCallTool, sent []byte, call *restore.Call) error {
	if e.RequestIsKept() {
		p.handover.give(sent, standIns{call.Tokens, call.Placeholders})
		return nil
	}
	if len(call.Tokens) > 0 {
		if err := e.SetMeta(tokensMeta, restore.Sealed(call.Tokens)); err != nil {
			return err
		}
	}
	if call.Placeholders == nil {
		return nil
	}
	var list []byte
	for _, n := range slices.Compact(slices.Sorted(slices.Values(call.Placeholders))) {
		list = append(strconv.AppendUint(list, uint64(n), 10), ' ')
	}
	sealed, err := p.keys.Token().Mask(ctx, string(list))
	if err != nil {
		return err
	}
	return e.SetMeta(placeholdersMeta, sealed)
}

// standInsOf returns what a call held before it was restored.
func (p *Policy) standInsOf(e *sdk.PostCallTool) standIns {
	if handed := p.handover.take(e.Arguments()); handed != nil {
		return handed.standIns
	}
	sent := p.standInsIn(e.Arguments(), e.Meta(tokensMeta))
	if note := e.Meta(placeholdersMeta); note != nil && p.keys != nil {
		opened, _ := p.keys.Open(gjson.ParseBytes(note).Str) // one that a client made up lists nothing
		for digits := range strings.FieldsSeq(opened.Text) {
			if n, err := strconv.ParseUint(digits, 10, 64); err == nil && n < placeholder.Limit {
				sent.numbers = append(sent.numbers, placeholder.Number(n))
			}
		}
	}
	return sent
}

func (p *Policy) standInsIn(parts ...[]byte) (sent standIns) {
	if p.keys != nil {
		sent.tokens, sent.numbers = restore.StandIns(p.keys, parts...)
	}
	return sent
}
