// Package rulesfile reads and checks a rules file. Each error names the file, the line and the fix.
package rulesfile

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/mcphook/mcphook/internal/policy/restore"
	"github.com/mcphook/mcphook/internal/text/glob"
	"github.com/mcphook/mcphook/maskers"
)

// File is a checked rules file.
type File struct {
	Name         string
	Blocks       []*Block
	Audit        Audit
	AuditHeaders []string
	PlainAuditID bool // AgentRun's unkeyed digest
	Tests        []Test
	Variables    []string // the environment variables that it uses
	Warnings     []*Error // what loads, but is probably not what the author meant
	Servers      []string // as the blocks name them
}

// OnlyServer returns the server that the file names, if it names just one, so that trials need not repeat it.
func (f *File) OnlyServer() string {
	if len(f.Servers) != 1 {
		return ""
	}
	return f.Servers[0]
}

// Rules lists what the author wrote: each entry, and each block that acts before a call.
func (f *File) Rules() (rules []*Source) {
	for _, b := range f.Blocks {
		if b.Acts() {
			rules = append(rules, b.Source)
		}
		for _, e := range b.Entries() {
			rules = append(rules, e.Written)
		}
	}
	return slices.Compact(rules)
}

// Rewrites reports whether some block sets or removes a header.
func (f *File) Rewrites(header string) bool {
	return slices.ContainsFunc(f.Blocks, func(b *Block) bool { return b.rewrites(header) })
}

// Audit says where a reply gets its audit ID.
type Audit string

// The places for an audit ID.
const (
	AuditInData Audit = "data" // in the result's data, and in _meta
	AuditInMeta Audit = "meta"
	AuditNone   Audit = "none"
)

// Block is one item of the file's rules.
type Block struct {
	Source *Source

	Servers Globs // nil means all
	// With none of these three, the block applies to every message. With some, it applies to what any matches.
	Tools, Resources, Prompts Globs
	Caller                    map[string]Values

	Allow, Deny   Globs // a nil Allow allows all
	RejectMasked  *bool // nil leaves it as earlier blocks did
	DenyArguments []Entry
	MaskArguments []Entry
	Restore       []restore.Place
	Arguments     []Argument
	SetHeaders    http.Header
	RemoveHeaders []string
	Mask          []Entry
	Media         Media  // empty leaves it as earlier blocks did
	Message       string // replaces the text of the block's refusals
}

// Scoped reports whether the block is only for some tools, resources or prompts.
func (b *Block) Scoped() bool { return b.Tools != nil || b.Resources != nil || b.Prompts != nil }

// Acts reports whether the block does something of its own before a call, apart from its entries.
func (b *Block) Acts() bool {
	return b.Allow != nil || len(b.Deny) > 0 || b.RejectsMasked() || b.Restore != nil || b.Arguments != nil || b.EditsHeaders()
}

func (b *Block) setsOption() bool { return b.RejectMasked != nil || b.Media != "" }

// RejectsMasked reports whether the block turns the write-back check on.
func (b *Block) RejectsMasked() bool { return b.RejectMasked != nil && *b.RejectMasked }

// EditsHeaders reports whether the block sets or removes a header.
func (b *Block) EditsHeaders() bool { return b.SetHeaders != nil || b.RemoveHeaders != nil }

func (b *Block) rewrites(header string) bool {
	return b.SetHeaders[header] != nil || slices.Contains(b.RemoveHeaders, header)
}

// Entries returns the entries of all the block's lists.
func (b *Block) Entries() []Entry { return slices.Concat(b.DenyArguments, b.MaskArguments, b.Mask) }

// Argument is a tool argument that a block sets.
type Argument struct {
	Name  string
	Value json.RawMessage // may hold ${header:NAME}: see For
}

// Entry is one rule of a mask, mask_arguments or deny_arguments list. One that denies has the mask Drop.
type Entry struct {
	Source *Source
	// Written is the entry that the author wrote: Source, or the {use: builtin} that brought it in.
	Written *Source
	Rule    maskers.Rule
	Keeps   bool
	// Placeholder says that its mask gives placeholders.
	Placeholder bool

	word string // its field or finder, for except
}

// IsBuiltin reports whether the entry is one of the built-in rules.
func (e *Entry) IsBuiltin() bool { return e.Source != e.Written || e.Source.File == Builtin().Name }

// Source is where a rule is written.
type Source struct {
	File string
	Line int
	Text string
	Name string // its own, or else its block's; may be empty
}

// String gives FILE:LINE, by which logs and metrics know the rule.
func (s *Source) String() string {
	return strings.ToValidUTF8(s.File, "?") + ":" + strconv.Itoa(s.Line)
}

// Error is a mistake in a rules file.
type Error struct {
	File    string
	Line    int
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Message) }

// Globs match a name if any of them does.
type Globs []*glob.Glob

// Match reports whether any pattern matches name.
func (g Globs) Match(name string) bool {
	return slices.ContainsFunc(g, func(pattern *glob.Glob) bool { return pattern.Match(name) })
}
