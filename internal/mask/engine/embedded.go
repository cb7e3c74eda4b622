package engine

import (
	"slices"
	"strings"

	"github.com/mcphook/mcphook/internal/doc"
	"github.com/mcphook/mcphook/internal/json/jsonscan"
	"github.com/mcphook/mcphook/internal/json/query"
)

// JSON in a string is walked as if it were inline, for as far as it is valid, since tools cut long results off.

// A sequence is the outcome of one JSON value, or of several with only space between, as in JSON Lines.
// It ends as the last does, and is dropped only if all are.
type sequence struct {
	outcome
	values int
}

// embedded walks the JSON at text[start:], where text is that of the string at p. Even if it is broken,
// the outcome's end is after start.
func (w *walker) embedded(text string, start int, p *place) (s sequence) {
	w.limits.descend()
	outer := w.at
	d := w.open(outer.doc, outer.doc.taken-1, text, start)
	w.at.doc, w.at.depth = d, outer.depth+1
	if !outer.contained {
		w.at.root = d
	}
	var within place // in the loop, it would be allocated for each line
	for first := w.edits.position(); s.values == 0 || !s.broken && !d.isRead(); first = w.edits.position() {
		item := w.next(d)
		within, start = *p, int(item.From)
		d.queried = query.Document{Source: text, Start: start}
		o := w.value(item, &within)
		if o.broken {
			o.end = w.takeBack(first, max(o.end, start+1))
		}
		if s.values > 0 && !s.dropped() {
			o.drop = noRule
		}
		s = sequence{o, s.values + 1}
	}
	w.at = outer
	w.limits.ascend()
	return s
}

// takeBack undoes the edits after first that start at or after end, where broken JSON is read again as
// text. It returns the end of what stays walked.
func (w *walker) takeBack(first logPosition, end int) int {
	for len(w.edits.since(first)) > 0 && int(w.edits.last().start) >= end {
		w.edits.undo(w.edits.position() - 1)
	}
	if len(w.edits.since(first)) > 0 {
		return max(end, int(w.edits.last().end))
	}
	return end
}

// leadingJSON walks the JSON that text starts with, if any, and shields it.
func (w *walker) leadingJSON(text string, p *place) sequence {
	start, err := doc.LeadingJSON(text, w.limits.depth)
	check(err)
	if start < 0 {
		return sequence{outcome: endsAt(0)}
	}
	s := w.embedded(text, start, p)
	if s.end > start+1 {
		w.shield(0, s.end)
	}
	return s
}

// laterJSON walks the JSON in text[from:], of which the first is at start. JSON inside a labelled value
// comes under that label's rules. The text's own spans are those from position spans on.
func (w *walker) laterJSON(text string, from, start, spans int, p *place) {
	values := slices.Clone(w.search.narrowed) // the strings in the JSON reuse that
	for _, s := range w.search.spans[spans:] {
		if s.label != 0 && s.rule != w.set.unselected && strings.ContainsAny(text[s.start:s.end], `[{\`) {
			values = append(values, labelled{int(s.start), int(s.end), s.rule, nil})
		}
	}
	slices.SortFunc(values, func(a, b labelled) int { return a.start - b.start })
	var around []labelled
	for ; start >= 0; start = doc.NextJSON(text, from) {
		inside := start
		if text[start] == '"' { // a label's value leaves out its quotes
			inside++
		}
		for ; len(values) > 0 && values[0].start <= inside; values = values[1:] {
			if values[0].start >= from {
				around = append(around, values[0])
			}
		}
		around = slices.DeleteFunc(around, func(value labelled) bool { return value.end <= start })
		within := *p
		for _, value := range around {
			within.choice, within.finds = within.or(w.set.choose(value.rule)), within.finds.withAll(value.finds, w.set)
		}
		from = w.jsonInText(text, start, &within)
	}
}

// jsonInText walks and shields the JSON at text[start:], which is one part of a text, and returns its end.
func (w *walker) jsonInText(text string, start int, p *place) (end int) {
	// What follows it is not under the same label, and so is not part of its sequence.
	if end = (jsonscan.Ends{}).Skip(text, start, w.limits.depth); end > 0 {
		text = text[:end]
	}
	first := w.edits.position()
	s := w.embedded(text, start, p)
	if s.dropped() && text[start] == '"' {
		w.edits.undo(first)
		w.remove(start+1, s.end-1, s.drop, text[start:s.end])
	}
	if s.end > start+1 {
		w.shield(start, s.end)
	}
	return s.end
}

// shield keeps labels and finders off the JSON from start to end, which has been walked.
func (w *walker) shield(start, end int) { w.addSpan(start, end, walkedAlready, walkedAlready) }

// cutOff masks what there is of a selected string or number that embedded JSON breaks off in.
func (w *walker) cutOff(item *doc.Item, p *place) outcome {
	text, rule := w.at.doc.src[item.Start:item.End], p.winner()
	if w.at.depth == 0 || text == "" || w.set.keeps(rule) {
		return brokenAt(0)
	}
	first := w.edits.position()
	w.edits.hold()
	if w.whole(text, rule, p) != noRule {
		w.report.dropped(w.edits.add(0, len(text), rule, rule), text)
	}
	w.edits.release()
	w.edits.shift(first, item.Start)
	return brokenAt(item.End)
}
