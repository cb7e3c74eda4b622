package restore

import (
	"cmp"
	"context"
	"slices"

	"github.com/mcphook/mcphook/internal/json/nested"
	"github.com/mcphook/mcphook/internal/mask/placeholder"
	"github.com/mcphook/mcphook/maskers"
)

// Place is a path in the arguments that takes tokens, and the placeholders of any server.
type Place struct {
	Path   string
	Escape *Escape // nil if the rules name none
	// Kinds, unless it is nil, are all that the place takes. A token has no kind.
	Kinds []placeholder.Kind

	reach *maskers.RuleSet // nil for the whole of the arguments
}

func (p *Place) escape() *Escape { return cmp.Or(p.Escape, unnamed) }

func (p *Place) takes(kind placeholder.Kind) bool {
	return p.Kinds == nil || slices.Contains(p.Kinds, kind)
}

// Places are those of one call, in the order of the rules.
type Places []Place

// With adds a place, whose path must be valid.
func (all Places) With(p Place) Places {
	if p.Path != "$" {
		p.reach = maskers.MustCompile(maskers.Rule{Path: p.Path, Find: maskers.ScanFunc(scanStandIns), With: maskers.Keep})
	}
	return append(all, p)
}

// TakeTokens reports whether any place does, and whether one of those is the whole of the arguments.
func (all Places) TakeTokens() (anywhere, everywhere bool) {
	for _, p := range all {
		anywhere, everywhere = anywhere || p.Kinds == nil, everywhere || p.Kinds == nil && p.Path == "$"
	}
	return anywhere, everywhere
}

// ShieldTokens returns rules that hide the tokens that these places will take from later rules.
func (all Places) ShieldTokens() (rules []maskers.Rule) {
	for _, p := range all {
		if p.Kinds == nil {
			rules = append(rules, maskers.Rule{Path: p.Path, Find: maskers.ScanFunc(scanTokens), With: maskers.Keep})
		}
	}
	return rules
}

// ShieldPlaceholders hides placeholders from later rules. Each is then restored or refused.
var ShieldPlaceholders = maskers.Rule{Find: maskers.ScanFunc(scanPlaceholders), With: maskers.Keep}

// A cover holds the stand-ins that each place reaches in one document.
type cover struct {
	places Places
	spans  [][]maskers.Change
}

func (all Places) in(ctx context.Context, doc []byte) (cover, error) {
	c := cover{all, make([][]maskers.Change, len(all))}
	for i, p := range all {
		if p.reach == nil {
			continue
		}
		_, report, err := p.reach.Trace(ctx, [][]byte{doc}, maskers.Explain)
		if err != nil {
			return c, err
		}
		c.spans[i] = report.Changes
	}
	return c, nil
}

// first returns the position of the first wanted place that reaches a span of the document, or -1.
func (c cover) first(at nested.Span, wanted func(*Place) bool) int {
	for i := range c.places {
		if p := &c.places[i]; wanted(p) && (p.reach == nil || holds(c.spans[i], at.Start)) {
			return i
		}
	}
	return -1
}

func holds(spans []maskers.Change, offset int) bool {
	i, _ := slices.BinarySearchFunc(spans, offset+1, func(s maskers.Change, end int) int { return s.End - end })
	return i < len(spans) && spans[i].Start <= offset
}
