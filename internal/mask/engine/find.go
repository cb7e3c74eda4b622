package engine

import (
	"github.com/mcphook/mcphook/internal/doc"
	"github.com/mcphook/mcphook/internal/doc/write"
	"github.com/mcphook/mcphook/internal/finding"
)

// search holds the buffers for finding spans in text.
type search struct {
	spans         []span     // a stack: JSON in a text has strings with spans of their own
	narrowed      []labelled // the text's values whose labels narrow a finding rule
	edges, owners []int32
	sightings     int // counts the findings, spared ones too, and whatever else depends on a text's place

	reader      doc.Reader
	writer      write.Writer
	hasQuotings bool // the writer has those of the text that is being masked

	// The reading at hand.
	searched
	query           finding.Query
	judge, surveyor finding.Recogniser
	quotings        *write.Quotings // to note the text's in, or nil
	batch           *doc.Batch

	// The reader calls onBatch (judgeBatch) for each batch, and the judges then call onFinding (addFinding) and
	// onSurvey (addSurveyed) for each finding. They are made once, so that a search allocates nothing.
	onBatch             func(*doc.Batch) bool
	onFinding, onSurvey func(*finding.Finding)
}

// A labelled is a value in a text, with the rules that its label brings.
type labelled struct {
	start, end int
	rule       ruleID
	finds      []ruleID
}

// searched is a text, and the finding rules that look in it.
type searched struct {
	text  string
	base  int  // where it starts in its string
	under *key // the name or label of the string that was taken last, if it is all of that; or else nil
	finds *findList
	limit ruleID // only the rules before this one apply
}

// release lets go of the caller's documents.
func (s *search) release() {
	s.searched, s.writer = searched{}, write.Writer{}
	s.reader.Release()
}

// maskFinds masks what the finding rules before limit find in the text at p. It returns the rule that
// found all of the text, or noRule.
func (w *walker) maskFinds(text string, p *place, limit ruleID) (whole ruleID) {
	from, in := len(w.search.spans), searched{text: text, finds: p.finds, limit: limit}
	w.find(in)
	if len(w.search.spans) == from {
		return noRule
	}
	best := w.search.spans[from]
	for _, s := range w.search.spans[from:] {
		if s.outranks(best) {
			best = s
		}
	}
	w.maskFound(text, from, func(joined string) {
		in.text = joined
		w.find(in)
	})
	if best.length() < len(text) {
		return noRule
	}
	return best.rule
}

// find adds the spans that the finding rules find.
func (w *walker) find(in searched) {
	from := len(w.search.spans)
	w.read(in, false)
	w.findByRules(in, from)
}

// read has a text read and judged, if any rule needs that, and adds the spans of the findings.
func (w *walker) read(in searched, labels bool) {
	s, d := &w.search, w.at.doc
	s.query = finding.Query{Labels: labels && w.set.readsLabels, Shapes: in.finds.shapesBelow(in.limit, w.set)}
	s.judge, s.surveyor = nil, nil
	holder := w.holder(in)
	if s.query.Labels || s.query.Shapes != 0 {
		s.judge = d.judged.judge.Inside(holder)
	}
	if labels && d.surveyed.judge != nil && in.limit == noRule {
		s.surveyor = d.surveyed.judge.Inside(holder)
	}
	if s.judge == nil && s.surveyor == nil {
		return
	}
	firstShape := in.limit
	if s.query.Shapes != 0 {
		s.query.Sure, firstShape = in.finds.narrowed, min(in.limit, in.finds.firstShape)
	}
	if labels {
		s.query.Kinds, s.query.Final = w.set.wholeValues.Kinds, w.set.kindsBefore(firstShape)
	}
	s.searched = in
	w.readText(in.text, in.base == 0)
}

// holder returns the position in its batch of the string that is searched, if all of one is.
func (w *walker) holder(in searched) int {
	if in.under == nil {
		return finding.Nowhere
	}
	return w.at.doc.taken - 1
}

// readText passes the batches of a text to the search's judges, and may note the text's quotings.
func (w *walker) readText(text string, noteQuotings bool) {
	s, d := &w.search, w.at.doc
	if s.quotings = nil; noteQuotings {
		s.quotings, d.quotingsOf = &d.quotings, text
		s.quotings.Reset()
	}
	s.reader.Read(&w.catalog, text, s.onBatch)
}

func (w *walker) judgeBatch(b *doc.Batch) bool {
	s := &w.search
	if s.batch = b; s.judge != nil {
		check(s.judge.Judge(w.limits.ctx, b, &s.query, s.onFinding))
	}
	if s.surveyor != nil {
		check(s.surveyor.Judge(w.limits.ctx, b, &everyLabel, s.onSurvey))
	}
	if s.quotings != nil && len(b.Items) > 0 {
		s.quotings.Add(b)
	}
	return true
}

// addFinding adds the span of a finding in text, if a rule selects it.
func (w *walker) addFinding(f *finding.Finding) {
	s := &w.search
	s.sightings++
	start, end := s.batch.Raw(f.Start, f.End)
	c, label := w.choiceFor(f)
	if f.Spared {
		if c.rule < s.limit && w.report.explain {
			w.report.spare(s.text[start:end], f.Label.String(), w.set.rules[c.rule].Kind, f.Reason)
		}
		return
	}
	if w.report.explain && (label == nil || c.rule != label.rule) {
		w.report.justify(s.text[start:end], c.rule, f.Reason)
	}
	if label != nil && label.finds != nil {
		s.narrowed = append(s.narrowed, labelled{start, end, c.rule, label.finds})
	}
	// A keep's span comes with the one that it outranks, which says what it lets through.
	for rule := c.rule; rule < s.limit; rule = c.masking {
		added := w.addSpan(s.base+start, s.base+end, rule, rule)
		added.label, added.record = w.keys.id(label), f.Record
		if label == nil || rule != label.rule {
			added.confidence = f.Confidence
		}
		if rule == c.masking {
			break
		}
	}
}

// choiceFor returns the rules that select a finding, and its label if it has one that counts.
func (w *walker) choiceFor(f *finding.Finding) (c choice, label *key) {
	c = w.set.choose(w.set.fieldRules[f.Kind])
	switch {
	case f.Shape != 0:
		for _, id := range w.search.finds.rules {
			if w.set.rules[id].Shapes&f.Shape == 0 {
				continue
			}
			if c = c.or(w.set.choose(id)); c.masking != noRule {
				break
			}
		}
	case f.Spared:
	case f.Label != nil:
		label = w.keys.get(f.Label)
		c = c.or(label.choice)
	case f.Kind != 0: // the start of a value, under the value's own name
		label = w.search.under
	}
	return c, label
}

// everyLabel asks a surveyor, which wants all labels, for the values under them.
var everyLabel = finding.Query{Labels: true}

// addSurveyed adds a span that any other outranks, so that a value which no rule selects is counted.
func (w *walker) addSurveyed(f *finding.Finding) {
	if f.Label != nil {
		start, end := w.search.batch.Raw(f.Start, f.End)
		w.addSpan(start, end, w.set.unselected, w.set.unselected).label = w.keys.id(w.keys.get(f.Label))
	}
}

// findByRules is the part of find that recognition has no hand in: copies, known values and the rules'
// own finders. The text's spans so far are those from position from on.
func (w *walker) findByRules(in searched, from int) {
	rules := in.finds.below(in.limit)
	if len(rules) == 0 {
		return
	}
	if in.finds.repeated < in.limit {
		w.findRepeated(in, rules, from)
	}
	if w.set.hasFinders {
		for _, id := range rules {
			if w.set.rules[id].Finder != nil {
				w.callFinder(in, id)
			}
		}
		w.findKnown(in.text, in.base, in.limit)
	}
}
