package policy

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/mcphook/mcphook/internal/policy/rulesfile"
	"github.com/mcphook/mcphook/sdk"
)

// hideHeader numbers the blocks that hide tools from this caller, if the headers that they apply by were
// rewritten. The proxy may send the rewritten request back with the list. Forging it only hides more.
const hideHeader = "Mcphook-Hide"

// PreListTools rewrites the request's headers.
func (p *Policy) PreListTools(_ context.Context, e *sdk.PreListTools) error {
	n := p.notes(e, e.Server, "")
	t, err := p.targetBefore(e, e.Server)
	if err != nil {
		return err
	}
	p.plan(t).editHeaders(e.Header, n)
	sent, rewritten := t.about(tool), target{server: e.Server, caller: e.Header}.about(tool)
	for i, b := range p.File.Blocks {
		if hides(b) && sent.fit(b) != excluded && rewritten.fit(b) == excluded {
			e.Header.Add(hideHeader, strconv.Itoa(i))
		}
	}
	return nil
}

// PostListTools hides forbidden tools, and relaxes the schemas of the rest to fit what the policy does to them.
func (p *Policy) PostListTools(ctx context.Context, e *sdk.PostListTools) error {
	n := p.notes(e, e.Server, "")
	t, err := p.targetAfter(e, e.Server)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(p.File.Blocks, func(b *rulesfile.Block) bool {
		return shapesListByCaller(b) && fitServer(b, e.Server) != excluded
	}) {
		e.CachePrivately()
	}
	p.hideTools(e, t, n)
	r := p.result(e, e.Server, p.plan(t), n)
	r.needsNoVault = true
	if err := e.Rewrite(ctx, r); err != nil {
		return err
	}
	for i := range e.Tools {
		if err := p.relax(ctx, &e.Tools[i], p.plan(t.about(tool, e.Tools[i].Name))); err != nil {
			return err
		}
	}
	return nil
}

func (p *Policy) hideTools(e *sdk.PostListTools, caller target, n notes) {
	noted := strings.Split(joined(e.Header, hideHeader), ", ")
	for i, b := range p.File.Blocks {
		t := caller
		if slices.Contains(noted, strconv.Itoa(i)) {
			t.caller = nil
		}
		e.Tools = slices.DeleteFunc(e.Tools, func(listed sdk.Tool) bool {
			hidden := hides(b) && t.about(tool, listed.Name).forbiddenBy(b)
			if hidden {
				n.acted(b)
			}
			return hidden
		})
	}
}

func hides(b *rulesfile.Block) bool { return b.Allow != nil || b.Deny != nil }

func editsList(b *rulesfile.Block) bool { return hides(b) || b.Mask != nil || b.Restore != nil }

func editsListRequest(b *rulesfile.Block) bool { return b.EditsHeaders() && !b.Scoped() }

// shapesListByCaller counts headers too, since a server may list other tools for another credential.
func shapesListByCaller(b *rulesfile.Block) bool {
	return len(b.Caller) > 0 && (editsList(b) || editsListRequest(b))
}
