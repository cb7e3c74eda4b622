// Package policy carries out a rules file as an sdk.Hook.
package policy

import (
	"slices"

	"github.com/mcphook/mcphook/internal/policy/placeholders"
	"github.com/mcphook/mcphook/internal/policy/rulesfile"
	"github.com/mcphook/mcphook/internal/vault/memory"
	"github.com/mcphook/mcphook/maskers"
	"github.com/mcphook/mcphook/sdk"
)

// Policy is a loaded rules file. It is safe for concurrent use.
type Policy struct {
	File *rulesfile.File
	keys *maskers.Keys

	replies       placeholders.Source
	unnamedServer string // see serverOf
	// With these two, the rules rely on placeholders, so what only looks like one matters too.
	makesPlaceholders, refusesMiscopies bool

	handover        handover
	plans           plans
	identityHeaders []string // see scopeOf
	callerHeaders   []string // see callID
	trace           *Trace
}

// Load parses a rules file. It does not run the file's tests.
func Load(text rulesfile.Text, env rulesfile.Env) (*Policy, error) {
	file, err := text.Parse(env)
	if err != nil {
		return nil, err
	}
	p := &Policy{
		File: file, keys: env.Keys, replies: placeholders.Source{Vault: env.Vault, Secrets: env.Secrets}, unnamedServer: env.Server,
		makesPlaceholders: file.MakesPlaceholders(), callerHeaders: callerHeaders(file, env.Keys != nil),
		identityHeaders: slices.DeleteFunc(callerHeaders(file, true), isPerCall),
	}
	p.refusesMiscopies = p.makesPlaceholders || env.Vault != nil && slices.ContainsFunc(file.Blocks, restores)
	if env.Vault != nil {
		p.replies.Memories = env.Vault.Memories()
	} else if env.Memory != nil && slices.ContainsFunc(file.Blocks, follows) {
		p.replies.Memories = []*memory.Memory{env.Memory}
	}
	return p, nil
}

func restores(b *rulesfile.Block) bool { return b.Restore != nil }

func follows(b *rulesfile.Block) bool {
	return slices.ContainsFunc(b.Mask, func(e rulesfile.Entry) bool { return e.Rule.Find == maskers.FindRepeated })
}

// Trial returns the same policy for trying offline, one call at a time. It notes what it does in trace,
// and neither adds an audit ID nor remembers values, so that results can be compared.
func (p *Policy) Trial(trace *Trace) *Policy {
	file := *p.File
	file.Audit = rulesfile.AuditNone
	return &Policy{
		File: &file, keys: p.keys, replies: placeholders.Source{Vault: p.replies.Vault},
		makesPlaceholders: p.makesPlaceholders, refusesMiscopies: p.refusesMiscopies, trace: trace,
	}
}

// Hook returns the callbacks that apply the policy.
func (p *Policy) Hook() sdk.Hook {
	return sdk.Hook{
		PreListTools: p.PreListTools, PostListTools: p.PostListTools, PreCallTool: p.PreCallTool, PostCallTool: p.PostCallTool,
		PreMessage: p.PreMessage, PostMessage: p.PostMessage,
	}
}

// Events names the events that the proxy must send for the policy to hold.
func (p *Policy) Events() []string {
	some := func(test func(*rulesfile.Block) bool) bool { return slices.ContainsFunc(p.File.Blocks, test) }
	var events []string
	if some(editsListRequest) {
		events = append(events, "PRE_LIST_TOOLS")
	}
	if p.File.Audit == rulesfile.AuditInData || some(editsList) || some(shapesListByCaller) {
		events = append(events, "POST_LIST_TOOLS")
	}
	// Masks need this one too: a call that ran as a task would hand over its result unseen.
	if some(func(b *rulesfile.Block) bool { return b.Acts() || b.Entries() != nil || b.Media != "" }) {
		events = append(events, "PRE_CALL_TOOL")
	}
	if p.File.Audit != rulesfile.AuditNone || some(func(b *rulesfile.Block) bool { return b.Mask != nil || b.Restore != nil || b.Media != "" }) {
		events = append(events, "POST_CALL_TOOL")
	}
	return events
}

// Sources lists each rule that a hit may be counted under.
func (p *Policy) Sources() (sources []*rulesfile.Source) {
	for _, b := range p.File.Blocks {
		if b.Acts() {
			sources = append(sources, b.Source)
		}
		for _, e := range b.Entries() {
			sources = append(sources, e.Source)
		}
	}
	if p.refusesMiscopies {
		sources = append(sources, Literals)
	}
	if p.makesPlaceholders || slices.ContainsFunc(p.File.Blocks, restores) {
		sources = append(sources, Echoes)
	}
	return sources
}
