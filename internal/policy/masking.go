package policy

import (
	"cmp"
	"context"
	"slices"

	"github.com/mcphook/mcphook/internal/mcp"
	"github.com/mcphook/mcphook/internal/policy/rulesfile"
	"github.com/mcphook/mcphook/maskers"
	"github.com/mcphook/mcphook/sdk"
)

// A masking is an sdk.Rewriter that notes which entries did what.
type masking struct {
	set     *maskers.RuleSet
	entries []rulesfile.Entry // one for each rule of the set; its Source is nil if the rule is not counted
	notes   notes

	// For results only: see planMedia.
	wary  bool
	media rulesfile.Media
}

// newMasking takes entries that the loader has checked.
func newMasking(entries []rulesfile.Entry) masking {
	return masking{set: maskers.MustCompile(rulesOf(entries)...), entries: entries}
}

func rulesOf(entries []rulesfile.Entry) []maskers.Rule {
	rules := make([]maskers.Rule, len(entries))
	for i, e := range entries {
		rules[i] = e.Rule
	}
	return rules
}

func (m masking) noting(n notes) masking {
	m.notes = n
	return m
}

// Echoes is the rule that hits are counted under when a tool repeats a restored value.
var Echoes = &rulesfile.Source{File: "restore", Text: "a restored value that the tool repeated", Name: "echo of a restored value"}

// withEchoes puts the rule for these tokens' values first.
func (m masking) withEchoes(keys *maskers.Keys, tokens []string) masking {
	m.set = maskers.Join(keys.Echoes(tokens...), m.set)
	m.entries = append([]rulesfile.Entry{{Source: Echoes, Written: Echoes}}, m.entries...)
	return m
}

func (m masking) Rewrite(ctx context.Context, docs [][]byte) ([][]byte, error) {
	masked, _, err := m.RewriteVouched(ctx, docs)
	return masked, err
}

// RewriteVouched makes a masking an mcp.Vouching.
func (m masking) RewriteVouched(ctx context.Context, docs [][]byte) ([][]byte, mcp.Copy, error) {
	masked, report, err := m.run(ctx, docs)
	if err != nil {
		return nil, mcp.Copy{}, err
	}
	return masked, copyIn(report, masked), nil
}

func copyIn(report *maskers.Report, masked [][]byte) mcp.Copy {
	// Dropping the whole of the data empties its two copies in different ways.
	if i := len(report.Copies) - 1; i >= 0 && len(masked[report.Copies[i].Text]) > len(`"null"`) {
		return mcp.Copy{Text: masked[report.Copies[i].Text], Data: masked[report.Copies[i].Data]}
	}
	return mcp.Copy{}
}

func (m masking) run(ctx context.Context, docs [][]byte) ([][]byte, *maskers.Report, error) {
	masked, report, err := m.trace(ctx, docs)
	if err == nil {
		m.note(report, docs, masked)
	}
	return masked, report, err
}

func (m masking) explains() bool { return m.notes.trace != nil && m.notes.trace.Explain }

func (m masking) trace(ctx context.Context, docs [][]byte) ([][]byte, *maskers.Report, error) {
	switch {
	case m.explains():
		return m.set.Trace(ctx, docs, maskers.Explain)
	case m.notes.surveys:
		return m.set.Trace(ctx, docs, maskers.Survey)
	}
	return m.set.Trace(ctx, docs, maskers.Count)
}

// note records what a trace reported.
func (m masking) note(report *maskers.Report, docs, masked [][]byte) {
	for i, count := range report.Hits {
		if e := &m.entries[i]; count > 0 && e.Source != nil {
			m.notes.hit(e.Source, e.Written, count)
		}
	}
	m.notes.record.Found = slices.Grow(m.notes.record.Found, len(report.Places))
	for _, place := range report.Places {
		if !m.entries[place.Rule].Keeps {
			m.notes.record.Found = append(m.notes.record.Found, findingAt(place))
		}
	}
	if trace := m.notes.trace; m.explains() {
		for _, c := range report.Changes {
			if e := m.entries[c.Rule]; e.Source != nil {
				trace.Changes = append(trace.Changes, Change{c, e.Source, e.Written, docs[c.Doc], masked[c.Doc]})
			}
		}
		for _, c := range report.Others {
			trace.Others = append(trace.Others, Change{Change: c, Piece: docs[c.Doc], Masked: masked[c.Doc]})
		}
		trace.Spared, trace.Unselected = append(trace.Spared, report.Spared...), append(trace.Unselected, report.Unselected...)
	}
}

// noteShown records what the client got as the server gave it.
func (n notes) noteShown(report *maskers.Report) {
	for _, place := range report.Kept {
		n.record.Kept = append(n.record.Kept, findingAt(place))
	}
	for _, place := range report.Unselected {
		n.record.Unselected = append(n.record.Unselected, sdk.Finding{Path: place.Path, Label: place.Label, Count: place.Count})
	}
}

func findingAt(place maskers.Place) sdk.Finding {
	return sdk.Finding{Kind: cmp.Or(place.Kind, "other"), Path: place.Path, Label: place.Label, Count: place.Count}
}
