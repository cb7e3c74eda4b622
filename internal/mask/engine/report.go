package engine

import (
	"slices"
	"strings"
)

// Report says what a rule set did in one call.
type Report struct {
	Detail Detail // set by the caller

	Hits    []int // the values that each rule selected, by the rule's position
	Places  []Place
	Kept    []Place // by the keep, and the kind of the rule that it outranked
	Mirrors []Mirror

	Unselected []Place // from Survey on; their Rule is -1

	// These are for Explain. They hold payload values, and must never be logged.
	Changes []Change
	Others  []Change // the unselected values
	Spared  []Spared
}

// Detail says how much a report holds. It makes no difference to what is masked, or how.
type Detail int

// The details.
const (
	Count Detail = iota
	Survey
	Explain
)

// Place counts what one rule selected at one path. It holds no payload value.
type Place struct {
	Rule        int
	Kind        string
	Path, Label string
	Count       int
}

// Change is one selected value. With a keep rule, After equals Before.
type Change struct {
	Rule          int
	Kind          string
	Path          Location // of the value, or of the string that the span is in
	Label         string   // the column, pair or label in text that the value sat under, if any
	Before, After string
	Dropped       bool
	Reason        string // why recognition found it, if it did

	Doc              int // which of the call's documents
	Start, End       int // the bytes replaced in it
	OutStart, OutEnd int // their replacement in the masked document
}

// Spared is a value that looked like personal data and was left as it is.
type Spared struct {
	Doc                        int
	Path                       Location
	Label, Value, Kind, Reason string
}

// A recorder gathers one pass's report.
type recorder struct {
	set                        *Set
	keys                       *keyCache
	counting, surveys, explain bool

	doc    int   // the position of the document at hand
	isCopy bool  // it is a text block that mirrors another, whose places are the ones counted
	hits   []int // by rule
	trail  trail

	// The unselected values have routes of their own, so that they leave room for the selected ones.
	routes, otherRoutes routes
	concealed           concealed

	notes   []Change // of the edits that are not written yet
	changes []Change
	spared  []Spared
	reasons map[selectedText]string
}

type selectedText struct {
	text string
	rule ruleID
}

// reported is the part of a key that the report keeps.
type reported struct {
	lastRoutes  [2]lastRoute
	foundIn     uint64 // the last round of routes in which a finder selected part of the name
	segment     string // the name as part of a path, or "" if it looks like data,
	judgedUnder *key   // under this name
}

// begin starts a pass that is to fill in report, which may be nil.
func (r *recorder) begin(report *Report) {
	r.counting = report != nil
	r.surveys, r.explain = r.counting && report.Detail >= Survey, r.counting && report.Detail >= Explain
	r.hits, r.notes, r.changes, r.spared, r.reasons = nil, nil, nil, nil, nil
	if r.counting {
		r.hits, r.concealed = make([]int, len(r.set.rules)), r.concealed[:0]
		r.routes.reset(0)
		r.otherRoutes.reset(1)
	}
}

func (r *recorder) enter() { r.trail = append(r.trail, crumb{}) }

func (r *recorder) leave() { r.trail = r.trail[:len(r.trail)-1] }

func (r *recorder) routesOf(rule ruleID) *routes {
	if rule == r.set.unselected {
		return &r.otherRoutes
	}
	return &r.routes
}

// selected records where the edit of a value was made, and the column, pair or label that it sat under, if any.
func (r *recorder) selected(e *edit, before string, id labelID, log *editLog) {
	if !r.counting {
		return
	}
	if e.rule != r.set.unselected {
		r.concealed.add(before)
	}
	label := r.keys.labels[id]
	e.route = r.routesOf(e.rule).to(r.trail, label)
	if !r.explain {
		return
	}
	c := Change{Before: before, After: before, Reason: r.reasons[selectedText{before, e.rule}]}
	if !e.same {
		c.After = log.replacement(e)
	}
	if label != nil {
		c.Label = label.name
	}
	r.note(e, c)
}

func (r *recorder) dropped(e *edit, before string) {
	if r.counting {
		r.concealed.add(before)
		e.route = r.routes.to(r.trail, nil)
	}
	if r.explain {
		r.note(e, Change{Before: before, Dropped: true})
	}
}

func (r *recorder) note(e *edit, c Change) {
	c.Path, c.Before, c.After = r.trail.location(), strings.Clone(c.Before), strings.Clone(c.After)
	r.notes = append(r.notes, c)
	e.note = int32(len(r.notes))
}

// letThrough counts a value that a keep selected and that the rule masking would have masked, unless that is noRule.
func (r *recorder) letThrough(kept selection, masking ruleID) {
	if r.counting && masking != noRule && !r.isCopy {
		r.routes.count(r.routes.to(r.trail, r.keys.labels[kept.label]), count{rule: kept.rule, source: masking, kept: true, n: 1})
	}
}

// conceal keeps any name that equals a selected text out of the paths.
func (r *recorder) conceal(text string) {
	if r.counting {
		r.concealed.add(text)
	}
}

// concealName keeps a name that a finder hit out of the paths.
func (r *recorder) concealName(k *key) { k.foundIn = r.routes.round }

// justify notes why a value was found, for the change that the rule is about to make.
func (r *recorder) justify(value string, rule ruleID, reason string) {
	if r.reasons == nil {
		r.reasons = map[selectedText]string{}
	}
	r.reasons[selectedText{strings.Clone(value), rule}] = reason
}

// spare explains why a value, in the string or number at hand, was not taken for data of this kind.
func (r *recorder) spare(value, label, kind, reason string) {
	r.spared = append(r.spared, Spared{r.doc, r.trail.location(), label, strings.Clone(value), kind, reason})
}

// count counts edits that are about to be written, and that count twice if a text block mirrors the document.
func (r *recorder) count(edits []edit, mirrored bool) {
	for i := 0; i < len(edits) && r.counting; i++ {
		e := &edits[i]
		if e.rule == noRule {
			continue
		}
		n := int(1 + e.more)
		if r.hits[e.rule] += n; mirrored {
			r.hits[e.rule] += n
		}
		if !r.isCopy {
			r.routesOf(e.rule).count(e.route, count{rule: e.rule, source: e.source, n: n})
		}
	}
}

// list adds to an explanation the edits that are about to be written to a document.
func (r *recorder) list(edits []edit, to *splicer) {
	growth := to.growth
	for i := 0; i < len(edits) && r.explain; i++ {
		e := &edits[i]
		if e.note != 0 {
			c := r.notes[e.note-1]
			c.Rule, c.Kind, c.Doc, c.Start, c.End = int(e.rule), r.set.rules[e.source].Kind, to.position, int(e.start), int(e.end)
			c.OutStart, c.OutEnd = c.Start+growth, c.End+growth+e.growth()
			r.changes = append(r.changes, c)
		}
		growth += e.growth()
	}
}

func (r *recorder) finish(report *Report) {
	report.Hits, report.Spared = r.hits[:r.set.unselected], r.spared
	report.Places, report.Kept = r.places(&r.routes)
	report.Unselected, _ = r.places(&r.otherRoutes)
	for i := range report.Unselected {
		report.Unselected[i].Rule = -1
	}
	slices.SortStableFunc(r.changes, func(a, b Change) int { return a.Doc - b.Doc })
	for _, c := range r.changes {
		if ruleID(c.Rule) == r.set.unselected {
			c.Rule = -1
			report.Others = append(report.Others, c)
		} else {
			report.Changes = append(report.Changes, c)
		}
	}
}
