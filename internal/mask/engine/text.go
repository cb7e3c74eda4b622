package engine

import (
	"slices"

	"github.com/mcphook/mcphook/internal/doc"
	"github.com/mcphook/mcphook/internal/finding"
	"github.com/mcphook/mcphook/internal/json/jsonscan"
)

// unselected masks a text that no rule selects whole. It returns the rule that drops the string, or noRule.
func (w *walker) unselected(text string, p *place) (drop ruleID) {
	first, isJSON := w.edits.position(), false
	switch {
	case p.finds == nil && doc.IsBare(text):
	case len(text) > len(harmless{}.text) || p.spared:
		isJSON, drop = w.maskInside(text, p)
		if drop != noRule {
			return drop
		}
	default:
		known := w.harmless.slot(text)
		if known.is(text, p.finds, w.pass) {
			break
		}
		sightings := w.search.sightings
		if isJSON, drop = w.maskInside(text, p); drop != noRule {
			return drop
		}
		if w.edits.position() == first && w.search.sightings == sightings && doc.IsBare(text) {
			known.set(text, p.finds, w.pass)
		}
	}
	if w.report.surveys && !isJSON && w.edits.position() == first {
		w.maskWhole(text, w.selectedBy(w.set.unselected, p))
	}
	return noRule
}

// maskInside masks a text that no rule masks whole. JSON in it (all of it, lines, fenced or cut off)
// is walked as if it were inline, and labels and finders get the rest. It reports whether the text
// was one JSON value, and the rule that drops the string, or noRule.
func (w *walker) maskInside(text string, p *place) (isJSON bool, drop ruleID) {
	from := len(w.search.spans)
	lead := w.leadingJSON(text, p)
	if lead.values > 0 && !lead.broken && jsonscan.Space(text, lead.end) == len(text) {
		w.search.spans = w.search.spans[:from]
		return lead.values == 1, lead.drop
	}
	w.recognise(text, p)
	// The edits of later JSON are made before those of the spans between, so they wait to be sorted.
	first, later := w.edits.position(), doc.NextJSON(text, lead.end)
	if later >= 0 {
		w.edits.hold()
		w.laterJSON(text, lead.end, later, from, p)
	}
	if w.report.counting && p.rule != noRule && p.masking == noRule {
		w.countLetThrough(text, p, from)
	}
	w.findByRules(searched{text: text, under: p.key, finds: p.finds, limit: p.rule}, from)
	if len(w.search.spans) > from {
		w.maskFound(text, from, func(joined string) { w.searchJoined(joined, p) })
	}
	if later >= 0 {
		w.edits.sort(first)
		w.edits.release()
	}
	return false, noRule
}

// searchJoined adds the spans of a text that dropped spans have been taken out of.
func (w *walker) searchJoined(text string, p *place) {
	from := len(w.search.spans)
	if judge := w.at.doc.judged.judge; judge != nil && text != "" {
		limit, label, record := p.rule, w.keys.id(p.key), p.record // so that p stays on the stack
		check(judge.Inside(w.at.doc.taken-1).Judge(w.limits.ctx, doc.Lone(&w.catalog, text), &w.set.wholeValues, func(f *finding.Finding) {
			if rule := w.set.fieldRules[f.Kind]; rule < limit && !f.Spared {
				s := w.addSpan(0, len(text), rule, rule)
				s.label, s.record, s.confidence = label, record, f.Confidence
			}
		}))
	}
	w.recognise(text, p)
	w.findByRules(searched{text: text, under: p.key, finds: p.finds, limit: p.rule}, from)
}

// recognise adds the spans of the labelled values and the shapes in the text at p.
func (w *walker) recognise(text string, p *place) {
	s, from := &w.search, len(w.search.spans)
	s.narrowed = s.narrowed[:0]
	if known := w.repeats.recall(text, p); known != nil {
		s.spans, w.report.spared = append(s.spans, known.spans...), append(w.report.spared, known.spared...)
		return
	}
	spared := len(w.report.spared)
	w.read(searched{text: text, under: p.key, finds: p.finds, limit: p.rule}, true)
	if len(text) >= longText && w.set.lastRepeated >= 0 && len(s.narrowed) == 0 {
		w.repeats.keep(text, p, s.spans[from:], w.report.spared[spared:])
	}
	for _, value := range s.narrowed {
		finds := (*findList)(nil).withAll(value.finds, w.set)
		w.find(searched{text: text[value.start:value.end], base: value.start, finds: finds, limit: p.rule})
	}
}

// countLetThrough counts the personal data in a text that a keep selects whole. Only recognition is
// asked: a rule's own finder may be another service, which must not be sent a text that is kept from it.
func (w *walker) countLetThrough(text string, p *place, from int) {
	own, explain := len(w.search.spans), w.report.explain
	w.report.explain = false // what it spares here is beside the point
	w.read(searched{text: text, under: p.key, finds: p.finds, limit: w.set.unselected}, true)
	w.report.explain = explain
	all := slices.Clone(w.search.spans[from:])
	w.search.spans = w.search.spans[:own]
	sortSpans(all)
	covered := int32(0)
	for _, s := range all {
		if s.start >= covered && s.rule > p.rule && !w.set.keeps(s.rule) {
			w.report.letThrough(selection{rule: p.rule, label: s.label}, s.rule)
		}
		covered = max(covered, s.end)
	}
}
