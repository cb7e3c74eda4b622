package policy

import (
	"context"
	"slices"

	"github.com/mcphook/mcphook/internal/rulesfile"
	"github.com/mcphook/mcphook/internal/schema"
	"github.com/mcphook/mcphook/sdk"
)

// PreListTools rewrites the request's headers.
func (p *Policy) PreListTools(ctx context.Context, e *sdk.PreListTools) error {
	for _, b := range p.applying(target{server: e.Server, header: e.Header, listing: true}) {
		if b.editHeaders(e.Header); b.EditsHeaders() {
			acted(ctx, b.Block)
		}
	}
	return nil
}

// PostListTools hides forbidden tools, and relaxes the schemas of the rest to fit what the policy does to them.
func (p *Policy) PostListTools(ctx context.Context, e *sdk.PostListTools) error {
	t := target{server: e.Server, header: e.Header, listing: true}
	if err := e.Rewrite(ctx, p.plan(t).masks); err != nil {
		return err
	}
	if slices.ContainsFunc(p.File.Blocks, func(b *rulesfile.Block) bool { return shapesListByCaller(b, e.Server) }) {
		e.CachePrivately()
	}
	t.listing = false
	e.Tools = slices.DeleteFunc(e.Tools, func(tool sdk.Tool) bool {
		t.tool = tool.Name
		b := p.forbidder(t)
		if b != nil {
			acted(ctx, b)
		}
		return b != nil
	})
	for i := range e.Tools {
		t.tool = e.Tools[i].Name
		if err := p.relax(&e.Tools[i], p.plan(t)); err != nil {
			return err
		}
	}
	return nil
}

func shapesListByCaller(b *rulesfile.Block, server string) bool {
	return len(b.Caller) > 0 && fitName(b.Servers, server) != excluded && (b.Allow != nil || b.Deny != nil || b.Mask != nil || b.Restore != nil)
}

func (p *Policy) relax(tool *sdk.Tool, plan *plan) (err error) {
	masks := plan.masks
	if plan.restore.entries != nil {
		masks = masks.withEchoes(p.keys, nil)
		if tool.InputSchema != nil {
			if tool.InputSchema, err = plan.tokenised.RelaxSchema(tool.InputSchema); err != nil {
				return err
			}
		}
	}
	if tool.OutputSchema == nil {
		return nil
	}
	if tool.OutputSchema, err = masks.set.RelaxSchema(tool.OutputSchema); err == nil && p.File.Audit == rulesfile.AuditInData {
		tool.OutputSchema, err = schema.AllowMember(tool.OutputSchema, auditMember)
	}
	return err
}
