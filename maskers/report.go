package maskers

import (
	"context"

	"github.com/mcphook/mcphook/internal/mask/engine"
)

// Detail says how much a [Report] holds. It makes no difference to what is masked.
type Detail int

const (
	// Count gives Hits, Places, Kept and Copies. They hold no payload value, and cost little enough for every call.
	Count Detail = iota
	// Survey adds Unselected, which holds no payload value either. It has all text read, whatever the rules.
	Survey
	// Explain adds Changes, Others and Spared, which hold payload values and must never be logged.
	Explain
)

// A Report says what a rule set did in one call of [RuleSet.Trace].
type Report struct {
	// Hits counts the values that each rule selected, by the rule's position. Keep rules count too.
	Hits []int
	// Places splits Hits by path, in order of rule and path. Unlike Hits, it leaves out the text blocks in Copies.
	Places []Place
	// Kept counts the values that a Keep rule let through and a later rule would have masked. Rule is the
	// Keep rule, and Kind the later one's.
	Kept []Place
	// Unselected counts the strings, numbers, cells and labelled values in which no rule selected anything. Rule is -1.
	Unselected []Place
	// Copies pairs each text block with the structuredContent after it that has the same bytes.
	Copies  []Copy
	Changes []Change // in order of document and offset
	Others  []Change // the unselected values, likewise
	Spared  []Spared
}

// A Place counts what one rule selected at one path.
//
// Indexes are wildcards, and so is any name that may be data: one that a finder or any detector hits, that
// equals a selected value, that looks like an ID, that is not an identifier or a known label, or that
// is one of more than 64. Past 100 places, or 24 levels, the rest are counted under $..* for each rule.
type Place struct {
	Rule  int
	Kind  string // see [Rule.Kind]; a repeated value has its original's
	Path  string // such as $.users.*.phones[*]
	Label string // the column or label that the values sat under, "*" if that may be data, or empty
	Count int
}

// A Copy says that the document at position Text was a JSON string whose text was the document at Data.
// The rules treat both alike, so that still holds after masking, unless $ is dropped or a mask is not repeatable.
type Copy struct{ Text, Data int }

// A Change is one selected value. With a Keep rule, After equals Before.
type Change struct {
	Rule          int
	Kind          string   // as in Place
	Path          Location // of the value, or of the string that the span is in
	Label         string   // the column, pair or label in text that the value sat under, if any
	Before, After string
	Dropped       bool
	Reason        string // why a field or a detector took it, in words for the rules' author; otherwise empty

	Doc              int // the position of its document
	Start, End       int // the bytes replaced there
	OutStart, OutEnd int // their replacement in the masked document
}

// Spared is a value that a field or detector considered, and left as it is.
type Spared struct {
	Doc    int
	Path   Location
	Label  string
	Value  string
	Kind   string // what it might have been
	Reason string // why it is not, in words for the rules' author
}

// A Location leads from the root of a document to a value, through any JSON in strings.
type Location []Step

// A Step is an element's index, or a member's name with Index -1.
type Step struct {
	Name  string
	Index int
}

// String returns the path that selects this value alone.
func (l Location) String() string { return l.inner().String() }

// Pattern returns the path that selects this value in every element of the arrays on the way.
func (l Location) Pattern() string { return l.inner().Pattern() }

func (l Location) inner() engine.Location {
	return convert(l, func(s Step) engine.Step { return engine.Step(s) })
}

func locationOf(l engine.Location) Location {
	return convert(l, func(s engine.Step) Step { return Step(s) })
}

// Trace is [RuleSet.Rewrite] with a report of this call alone: a rule set that one of the masks or
// finders runs adds nothing to it. After an error there is no report.
func (s *RuleSet) Trace(ctx context.Context, docs [][]byte, detail Detail) ([][]byte, *Report, error) {
	r := engine.Report{Detail: engine.Detail(detail)}
	masked, err := engine.SetOf(s).Trace(ctx, docs, &r)
	if err != nil {
		return nil, nil, err
	}
	place := func(p engine.Place) Place { return Place(p) }
	change := func(c engine.Change) Change {
		return Change{c.Rule, c.Kind, locationOf(c.Path), c.Label, c.Before, c.After, c.Dropped, c.Reason, c.Doc, c.Start, c.End, c.OutStart, c.OutEnd}
	}
	return masked, &Report{
		Hits:   r.Hits,
		Places: convert(r.Places, place), Kept: convert(r.Kept, place), Unselected: convert(r.Unselected, place),
		Copies:  convert(r.Mirrors, func(c engine.Mirror) Copy { return Copy(c) }),
		Changes: convert(r.Changes, change), Others: convert(r.Others, change),
		Spared: convert(r.Spared, func(s engine.Spared) Spared {
			return Spared{s.Doc, locationOf(s.Path), s.Label, s.Value, s.Kind, s.Reason}
		}),
	}, nil
}

func convert[From, To any](from []From, each func(From) To) []To {
	if len(from) == 0 {
		return nil
	}
	to := make([]To, len(from))
	for i, item := range from {
		to[i] = each(item)
	}
	return to
}
