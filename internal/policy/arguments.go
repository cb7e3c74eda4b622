package policy

import (
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/mcphook/mcphook/internal/mcp"
	"github.com/mcphook/mcphook/internal/policy/restore"
	"github.com/mcphook/mcphook/internal/policy/rulesfile"
	"github.com/mcphook/mcphook/maskers"
	"github.com/mcphook/mcphook/sdk"
)

// The model reads these, so they say what to do next.
const (
	deniedArgumentText = "An argument holds something that may not be sent to this tool. Leave that out."
	misspeltText       = "An argument's name is in another letter case than the tool's schema gives. Spell it as the schema does."
)

// A request has arguments: a tool's call, or the getting of a prompt.
type request interface {
	Arguments() json.RawMessage
	RewriteArguments(context.Context, sdk.Rewriter) error
}

// rewriteArguments denies, masks and restores, in an order in which no step undoes another: masks leave
// alone what will be restored, only what the client sent is restored, and that cannot carry a denied value in.
func (p *Policy) rewriteArguments(ctx context.Context, e request, call *restore.Call, plan *plan, n notes) error {
	sent := e.Arguments()
	if err := plan.screen(ctx, sent, n); err != nil {
		return err
	}
	if plan.argumentMasks.entries != nil {
		call.Sent = restore.Sealed(p.standInsIn(sent).tokens)
		if err := e.RewriteArguments(ctx, plan.argumentMasks.noting(n)); err != nil {
			return err
		}
	}
	call.Places = plan.restores
	if restored, err := plan.restore(ctx, e.RewriteArguments, call, n); err != nil || !restored {
		return err
	}
	return plan.deny(ctx, e.Arguments(), n)
}

// screen applies deny_arguments, and refuses a spelling that would get around the rules.
func (p *plan) screen(ctx context.Context, arguments []byte, n notes) error {
	if err := p.deny(ctx, arguments, n); err != nil {
		return err
	}
	return p.checkSpelling(ctx, arguments, n)
}

// deny refuses arguments in which an entry of deny_arguments selects anything.
func (p *plan) deny(ctx context.Context, arguments []byte, n notes) error {
	if p.denials.entries == nil {
		return nil
	}
	_, report, err := p.denials.noting(n).run(ctx, [][]byte{arguments})
	if err != nil {
		return err
	}
	for i, e := range p.denials.entries {
		if e.Keeps || report.Hits[i] == 0 {
			continue
		}
		owner := slices.IndexFunc(p.blocks, func(b applied) bool {
			return slices.ContainsFunc(b.DenyArguments, func(own rulesfile.Entry) bool { return own.Source == e.Source })
		})
		return n.refuse(p.blocks[owner].Block, e.Written, deniedArgument, deniedArgumentText)
	}
	return nil
}

// checkSpelling closes a way around paths, which heed letter case: many servers take SQL for sql. It refuses
// arguments in which the rules would select more if their names were spelt as the paths spell them.
func (p *plan) checkSpelling(ctx context.Context, arguments []byte, n notes) error {
	if p.respell == nil {
		return nil
	}
	respelt, err := p.respell.Apply(ctx, arguments)
	if err != nil || slices.Equal(respelt, arguments) {
		return err
	}
	var selected [2]int
	for i, doc := range [][]byte{arguments, respelt} {
		for _, m := range []masking{p.denials, p.argumentMasks} {
			_, report, err := m.set.Trace(ctx, [][]byte{doc}, maskers.Count)
			if err != nil {
				return err
			}
			for _, count := range report.Hits {
				selected[i] += count
			}
		}
	}
	if selected[1] > selected[0] || mcp.AmbiguousAnywhere(arguments) {
		return n.deny(misspeltArgument, misspeltText)
	}
	return nil
}

var nameInPath = regexp.MustCompile(`[\pL_][\pL\d_-]*`)

// respelling returns rules that spell names as the entries' paths do, or nil if there are no such names.
func respelling(entries []rulesfile.Entry) *maskers.RuleSet {
	var names []string
	for _, e := range entries {
		names = append(names, nameInPath.FindAllString(e.Rule.Path, -1)...)
	}
	if names == nil {
		return nil
	}
	like := func(text string) int {
		return slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, text) })
	}
	return maskers.MustCompile(maskers.Rule{
		Find: maskers.FinderFunc(func(_ context.Context, text string) ([]maskers.Span, error) {
			if like(text) < 0 || slices.Contains(names, text) {
				return nil, nil
			}
			return []maskers.Span{{End: len(text)}}, nil
		}),
		With: maskers.Func(func(text string) string { return names[like(text)] }),
	})
}
