// Package policy carries out a rules file as an sdk.Hook.
package policy

import (
	"net/http"
	"slices"
	"sync"

	"github.com/mcphook/mcphook/internal/rulesfile"
	"github.com/mcphook/mcphook/maskers"
	"github.com/mcphook/mcphook/sdk"
)

// Policy is a loaded rules file. It is safe for concurrent use.
type Policy struct {
	File *rulesfile.File
	keys *maskers.Keys

	mu    sync.Mutex
	plans map[string]*plan // by which blocks apply
}

// Load parses a rules file. It does not run the file's tests.
func Load(text rulesfile.Text, env rulesfile.Env) (*Policy, error) {
	file, err := text.Parse(env)
	if err != nil {
		return nil, err
	}
	return &Policy{File: file, keys: env.Keys, plans: map[string]*plan{}}, nil
}

// WithoutAuditID returns the same policy with the audit ID off, so that results can be compared.
func (p *Policy) WithoutAuditID() *Policy {
	file := *p.File
	file.Audit = rulesfile.AuditNone
	return &Policy{File: &file, keys: p.keys, plans: map[string]*plan{}}
}

// Hook returns the callbacks that apply the policy.
func (p *Policy) Hook() sdk.Hook {
	return sdk.Hook{PreListTools: p.PreListTools, PostListTools: p.PostListTools, PreCallTool: p.PreCallTool, PostCallTool: p.PostCallTool}
}

// Events names the events that the proxy must send for the policy to hold.
func (p *Policy) Events() []string {
	some := func(test func(*rulesfile.Block) bool) bool { return slices.ContainsFunc(p.File.Blocks, test) }
	editsResults := p.File.Audit != rulesfile.AuditNone || some(func(b *rulesfile.Block) bool { return b.Mask != nil || b.Restore != nil })
	editsLists := p.File.Audit == rulesfile.AuditInData ||
		some(func(b *rulesfile.Block) bool {
			return b.Mask != nil || b.Restore != nil || b.Allow != nil || b.Deny != nil
		})
	var events []string
	if some(func(b *rulesfile.Block) bool { return b.EditsHeaders() && b.Tools == nil }) {
		events = append(events, "PRE_LIST_TOOLS")
	}
	if editsLists {
		events = append(events, "POST_LIST_TOOLS")
	}
	if some((*rulesfile.Block).ActsOnCalls) {
		events = append(events, "PRE_CALL_TOOL")
	}
	if editsResults {
		events = append(events, "POST_CALL_TOOL")
	}
	return events
}

// A target is what blocks apply by. The proxy may leave out the server, or after a call the whole request.
type target struct {
	server, tool string // empty if unknown
	header       http.Header
	listing      bool // there is no tool
}

// A fit says whether a block applies. One that might is obeyed where it restricts, and not where it grants.
type fit byte

const (
	excluded fit = iota
	possible
	certain
)

func (t target) fit(b *rulesfile.Block) fit {
	f := min(fitName(b.Servers, t.server), fitName(b.Tools, t.tool))
	if t.listing && b.Tools != nil {
		return excluded
	}
	for name, values := range b.Caller {
		if len(t.header) == 0 && t.tool == "" && !t.listing {
			f = min(f, possible)
		} else if !slices.ContainsFunc(t.header[name], values.Match) {
			return excluded
		}
	}
	return f
}

func fitName(globs rulesfile.Globs, name string) fit {
	switch {
	case globs == nil || name != "" && globs.Match(name):
		return certain
	case name == "":
		return possible
	}
	return excluded
}

// forbidder returns the first block that keeps a tool from the caller, or nil.
func (p *Policy) forbidder(t target) *rulesfile.Block {
	for _, b := range p.File.Blocks {
		if (b.Deny.Match(t.tool) || b.Allow != nil && !b.Allow.Match(t.tool)) && t.fit(b) != excluded {
			return b
		}
	}
	return nil
}
