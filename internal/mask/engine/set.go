package engine

import (
	"cmp"
	"context"
	"iter"
	"math"
	"slices"
	"sync"

	"github.com/mcphook/mcphook/internal/finding"
	"github.com/mcphook/mcphook/internal/text/glob"
	"github.com/mcphook/mcphook/internal/text/literals"
)

// Rule selects whole values by one of Path, Key and Field, or spans of text by one of Shapes,
// Finder, Repeated and Known. Path or Key may narrow where Shapes, Finder and Repeated look.
type Rule struct {
	Path  *Path
	Key   *glob.Glob
	Field finding.Kind

	Shapes   finding.Shapes
	Finder   func(ctx context.Context, text string, found func(start, end int)) error // it must not keep its text
	Repeated bool                                                                     // copies of the values that earlier rules masked; they reuse those rules' masks
	Known    []string                                                                 // every occurrence of these, even inside a word or a number

	Followed   bool         // a Repeated rule follows what it finds,
	FollowedAs finding.Kind // as data of this kind

	// These go with a Finder.
	Batch        func(ctx context.Context, texts []string) ([][][2]int, error) // takes a reply's distinct texts at once
	MayWrap      bool                                                          // it is a user's, and so may call [Detect]
	FindsNumbers bool                                                          // it selects a number that it finds whole

	Mask Mask
	Kind string // what reports call the data that the rule selects

	// Compile fills these in.
	isFormula bool                                // its mask is an Append, and no finder comes before it
	hasCopies bool                                // a later rule masks the copies of what it masks
	parts     func(value string) iter.Seq[string] // of such a value that are followed too, or nil
	clues     func(value string) iter.Seq[string] // in such a value, which are followed as if rule cluesOf had masked them
	cluesOf   ruleID
}

func (r *Rule) isNarrowed() bool { return r.Path != nil || r.Key != nil }

func (r *Rule) followedAs() finding.Kind { return cmp.Or(r.Field, r.FollowedAs) }

func (r *Rule) finds() bool {
	return r.Shapes != 0 || r.Finder != nil || r.Repeated || r.Known != nil
}

// Mask says what becomes of a selected value. One of Keep, Drop, Append, Text and Value is set.
type Mask struct {
	Keep, Drop bool
	// Hidden stands for a part of a value, of which a mask might show too much. With WholeOnly it also stands for
	// anything but a whole member or element of JSON.
	Hidden    string
	WholeOnly bool
	// Append is handed pooled memory, so it must not keep its text.
	Append func(dst []byte, text string) []byte
	Text   func(ctx context.Context, text string) (string, error)
	Value  func(context.Context, Value) (Value, error)

	// These go with Value. A Reversible mask shows nothing of its value and can be undone. So it is given what an
	// overlapping span leaves of a value, and its result is never quoted or escaped in text.
	Reversible bool
	// Split, if set, names the pieces of v.Text that are masked, in order. Value is then called for each.
	Split func(v Value, piece func(start, end int))
}

func (m *Mask) losesData() bool { return !m.Keep && !m.Reversible }

// Value is the text of a string, span or number.
type Value struct {
	Text   string
	Number bool
	// In is the whole string that the value is In[Start:End] of.
	In         string
	Start, End int

	Kind    string // of the rule whose mask it gets
	Whole   bool   // it is all of a JSON member's value or element, and not a span of text
	Quoting string // of its place, as far as the rules have had that read

	// These are for a Reversible mask.
	Embedded bool   // it is in JSON that a string holds, such as a file, which is no copy of another document
	Spelling string // how that JSON writes it, if it has a backslash or needless escapes
	// FileSpelling is how the outermost such JSON writes it, if any level adds needless escapes.
	FileSpelling string
}

// A ruleID is a position in a Set. The lower of two wins.
type ruleID = int32

const noRule ruleID = math.MaxInt32

// Set is a compiled list of rules, safe for concurrent use.
type Set struct {
	rules      []Rule
	unselected ruleID // the last, a keep that a survey gives whatever no other rule selects
	expert     finding.Expert

	steps         []step
	filterQueries int // in all the filters of all paths
	keyRules      []ruleID
	fieldRules    [finding.MaxKinds]ruleID // the first for each kind, or noRule
	fields        []finding.Kind           // the kinds that have one
	byKind        map[string]ruleID        // the first rule that masks each Kind
	finds         *findList                // those that look everywhere
	known         literals.Set
	wholeValues   finding.Query // what is asked of JSON

	firstFind    ruleID
	lastRepeated ruleID // -1 if there is none

	readsLabels     bool // some rule goes by key or field
	recognises      bool // or by shape; if not, nothing is judged
	hasFinders      bool // some rule finds by more than shape
	hasBatchFinders bool
	dropsSpans      bool
	findsNumbers    bool
	wantsSpellings  bool

	walkers sync.Pool
}

// Compile prepares rules, which the caller has validated. The expert knows their fields and shapes.
func Compile(rules []Rule, expert finding.Expert) *Set {
	s := &Set{
		rules: append(slices.Clip(rules), Rule{Mask: Mask{Keep: true}}), unselected: ruleID(len(rules)),
		expert: expert, byKind: map[string]ruleID{}, firstFind: noRule, lastRepeated: -1,
	}
	for kind := range s.fieldRules {
		s.fieldRules[kind] = noRule
	}
	for id := range s.unselected {
		s.add(id, &s.rules[id])
	}
	for id := s.unselected - 1; id >= 0; id-- {
		r := &s.rules[id]
		r.hasCopies, r.parts = id < s.lastRepeated && !r.Mask.Keep, expert.Parts(r.followedAs())
		r.isFormula = r.Mask.Append != nil && id < s.firstFind
		if !r.Mask.Keep && !r.Repeated && r.Known == nil {
			s.byKind[r.Kind] = id
		}
	}
	for id := range s.unselected {
		r := &s.rules[id]
		kind, clues := expert.Clues(r.Kind)
		if of, masked := s.byKind[kind]; masked && s.rules[of].hasCopies && !r.Mask.Keep {
			r.clues, r.cluesOf = clues, of
		}
	}
	_ = s.known.Index(context.Background()) // it fails only with its context
	s.wholeValues = finding.Query{Labels: s.readsLabels, Kinds: s.kindsBefore(noRule)}
	s.walkers.New = func() any { return newWalker(s) }
	return s
}

// wanted returns what tells the labels that a key rule matches, or nil if there is no such rule.
func (s *Set) wanted() func(label string) bool {
	if s.keyRules == nil {
		return nil
	}
	return func(label string) bool {
		return slices.ContainsFunc(s.keyRules, func(id ruleID) bool { return s.rules[id].Key.Match(label) })
	}
}

// kindsBefore returns the kinds whose field rules come before limit.
func (s *Set) kindsBefore(limit ruleID) (kinds finding.Kinds) {
	for _, kind := range s.fields {
		if s.fieldRules[kind] < limit {
			kinds |= 1 << kind
		}
	}
	return kinds
}

func (s *Set) add(id ruleID, r *Rule) {
	switch {
	case r.Path != nil:
		s.addPath(r.Path, id)
	case r.Key != nil:
		s.keyRules = append(s.keyRules, id)
	case r.Field != 0:
		if s.fieldRules[r.Field] == noRule {
			s.fieldRules[r.Field], s.fields = id, append(s.fields, r.Field)
		}
	default:
		s.finds = s.finds.with(id, r)
	}
	if r.finds() {
		s.firstFind = min(s.firstFind, id)
	}
	if r.Repeated {
		s.lastRepeated = id
	}
	s.readsLabels = s.readsLabels || r.Key != nil || r.Field != 0
	s.recognises = s.recognises || s.readsLabels || r.Shapes != 0 || r.MayWrap
	s.hasFinders = s.hasFinders || r.Finder != nil || r.Known != nil
	s.hasBatchFinders = s.hasBatchFinders || r.Batch != nil
	s.dropsSpans = s.dropsSpans || r.finds() && r.Mask.Drop
	s.findsNumbers = s.findsNumbers || r.FindsNumbers
	s.wantsSpellings = s.wantsSpellings || r.Mask.Reversible
	for _, text := range r.Known {
		s.known.Add(text, id)
	}
}

// keeps reports whether a value under this rule is left as it is.
func (s *Set) keeps(id ruleID) bool { return id == noRule || s.rules[id].Mask.Keep }

func (s *Set) drops(id ruleID) bool { return id != noRule && s.rules[id].Mask.Drop }
