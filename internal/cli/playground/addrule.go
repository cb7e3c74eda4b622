package playground

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mcphook/mcphook/internal/policy/rulesfile"
	"github.com/mcphook/mcphook/internal/policy/trial"
)

var errFixFirst = errors.New("fix the error first")

type ruleRequest struct {
	menuRequest
	Selector selector `json:"selector"`
	Mask     string   `json:"mask"`
}

// edited is the rules with a change on Line. The rest is as the author wrote it.
type edited struct {
	Rules string `json:"rules"`
	Line  int    `json:"line"`
	// Scope says which calls the entry is for, as in "servers and callers". It is empty for all of them.
	Scope     string `json:"scope,omitempty"`
	BlockLine int    `json:"blockLine"`
	// Revealed counts the different values that were hidden and now show, and Places how often they occur.
	Revealed int `json:"revealed"`
	Places   int `json:"places"`
}

// addRule returns rules under which the subject gets the mask in this call, or says why it cannot.
func (p *playground) addRule(ctx context.Context, r ruleRequest) (edited, error) {
	a, before, err := p.try(ctx, r.draft)
	if err != nil {
		return edited{}, errFixFirst
	}
	entry := r.Selector.entry(r.Mask, inYAML)
	failure := fmt.Errorf("add %s yourself, first in a block that applies", entry)
	for _, r.Rules = range r.edits(a.policy.File, before) {
		changed, after, err := p.try(ctx, r.draft)
		if err != nil {
			continue
		}
		switch winner, rival := r.Subject.decidedBy(r.Selector.entry(r.Mask, asNamed), after); {
		case winner != nil:
			return r.outcome(changed.policy.File, winner, revealed(before, after)), nil
		case rival != nil:
			failure = outranked(a.policy.File, rival)
		default:
			failure = fmt.Errorf("%s would not select this value", entry)
		}
	}
	return edited{}, failure
}

// outranked finds the rival in the file as it stands, since an edit that was only tried has moved its line.
func outranked(file *rulesfile.File, rival *rulesfile.Source) error {
	for _, rule := range file.Rules() {
		if rule.Text == rival.Text {
			return fmt.Errorf("line %d selects this value first; change that line", rule.Line)
		}
	}
	return fmt.Errorf("this is %s, which no rule can change", rival.Text)
}

func (p *playground) try(ctx context.Context, d draft) (attempt, trial.Masked, error) {
	a, err := p.attempt(d)
	if err != nil {
		return a, trial.Masked{}, err
	}
	masked, err := a.mask(ctx)
	return a, masked, err
}

// edits returns the ways to write the entry, the best first. An entry that has the selector already is changed.
// A new mask should hold for every server and caller, and a new keep for as few as it can.
func (r ruleRequest) edits(file *rulesfile.File, masked trial.Masked) (texts []string) {
	doc, ok := readDocument(r.Rules)
	if !ok {
		return nil
	}
	add := func(text string, ok bool) {
		if ok {
			texts = append(texts, text)
		}
	}
	entry := r.Selector.entry(r.Mask, doc.style)
	// putFirst writes the entry into the first mask list of these blocks, or else in a block of its own.
	putFirst := func(blocks []*rulesfile.Block) {
		if i := slices.IndexFunc(blocks, func(b *rulesfile.Block) bool { return b.Mask != nil }); i >= 0 {
			add(doc.prependEntry(slices.Index(file.Blocks, blocks[i]), entry))
		} else {
			add(doc.appendBlock(entry))
		}
	}
	for _, b := range masked.Blocks {
		for i, rule := range written(b) {
			if masked.Used(rule) && r.Selector.isIn(rule) {
				add(doc.setMask(slices.Index(file.Blocks, b), i, doc.style.word(r.Mask)))
			}
		}
	}
	if r.Mask != "keep" {
		putFirst(slices.DeleteFunc(slices.Clone(masked.Blocks), func(b *rulesfile.Block) bool { return b.Servers != nil || b.Caller != nil }))
	}
	putFirst(masked.Blocks)
	return texts
}

func (r ruleRequest) outcome(file *rulesfile.File, entry *rulesfile.Source, shown map[string]int) edited {
	block := file.Blocks[slices.IndexFunc(file.Blocks, func(b *rulesfile.Block) bool { return slices.Contains(written(b), entry) })]
	e := edited{Rules: r.Rules, Line: entry.Line, Scope: scopeOf(block), BlockLine: block.Source.Line}
	if r.Mask == "keep" {
		e.Revealed = len(shown)
		for _, places := range shown {
			e.Places += places
		}
	}
	return e
}

func scopeOf(b *rulesfile.Block) string {
	var limits []string
	if b.Servers != nil {
		limits = append(limits, "servers")
	}
	if b.Scoped() {
		limits = append(limits, "tools")
	}
	if b.Caller != nil {
		limits = append(limits, "callers")
	}
	return strings.Join(limits, " and ")
}

// written returns a block's mask list as the file has it, with {use: builtin} as one entry.
func written(b *rulesfile.Block) (entries []*rulesfile.Source) {
	for _, e := range b.Mask {
		entries = append(entries, e.Written)
	}
	return slices.Compact(entries)
}
