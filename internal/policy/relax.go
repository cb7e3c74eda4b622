package policy

import (
	"context"

	"github.com/mcphook/mcphook/internal/mask/relax"
	"github.com/mcphook/mcphook/internal/policy/rulesfile"
	"github.com/mcphook/mcphook/maskers"
	"github.com/mcphook/mcphook/sdk"
)

// relax widens a tool's schemas, so that clients accept what the policy gives them and takes from them.
func (p *Policy) relax(ctx context.Context, tool *sdk.Tool, plan *plan) (err error) {
	if plan.readsResults() {
		tool.DiscourageTasks()
	}
	if tool.InputSchema != nil {
		if tool.InputSchema, err = p.relaxInput(ctx, tool.InputSchema, plan); err != nil {
			return err
		}
	}
	if tool.OutputSchema == nil {
		return nil
	}
	masks := plan.with(extras{echoes: p.refusesMiscopies})
	if takesTokens, _ := plan.restores.TakeTokens(); takesTokens {
		// Any string or number in a result may turn out to be an echo, so any token will do.
		standIn, err := p.keys.Token().Mask(ctx, "\x00")
		if err != nil {
			return err
		}
		masks = masks.withEchoes(p.keys, []string{standIn})
	}
	if tool.OutputSchema, err = relax.Schema(ctx, masks.set, tool.OutputSchema); err == nil && p.File.Audit == rulesfile.AuditInData {
		err = tool.AllowField(auditMember)
	}
	return err
}

// relaxInput admits the arguments as the agent sends them, with placeholders and tokens.
func (p *Policy) relaxInput(ctx context.Context, schema []byte, plan *plan) (_ []byte, err error) {
	var (
		named, places []maskers.Rule
		// A result's path says nothing of where its number will stand in a call.
		anyNumber bool
		admits    = p.makesPlaceholders
	)
	for _, b := range p.File.Blocks {
		for _, e := range b.Mask {
			if e.Placeholder && e.Rule.Find == nil {
				named, anyNumber = append(named, e.Rule), anyNumber || e.Rule.Path != ""
			}
		}
	}
	for _, place := range plan.restores {
		if place.Kinds != nil || p.makesPlaceholders && place.Path == "$" {
			admits = true
		} else {
			places = append(places, maskers.Rule{Path: place.Path, With: maskers.Hide})
		}
	}
	if places != nil {
		schema, err = relax.Schema(ctx, maskers.MustCompile(places...), schema)
	}
	if err != nil || !admits {
		return schema, err
	}
	return relax.Input(ctx, maskers.MustCompile(named...), anyNumber, schema)
}
