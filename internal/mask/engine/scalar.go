package engine

import (
	"slices"

	"github.com/mcphook/mcphook/internal/doc"
	"github.com/mcphook/mcphook/internal/json/jsonscan"
)

// A shorter text has too few edits to be worth writing before its end.
const longText = 4096

// string masks a string.
func (w *walker) string(item *doc.Item, p *place) outcome {
	start, end := item.Start, item.End // without the quotes
	body := w.at.doc.src[start:end]
	if body == "" {
		return w.unchanged(end+1, p)
	}
	if rule := p.winner(); w.isPlainMember(item, rule) {
		var s selection
		w.choose(&s, rule, p)
		w.maskPlainString(body, start, &s)
		return endsAt(end + 1)
	}
	text := body
	if item.Quoting == doc.JSONEscaped {
		w.limits.quote(len(body))
		text = w.texts.text(body)
	}
	first, long := w.edits.position(), len(text) >= longText
	if long {
		w.limits.work(len(text))
		w.edits.enter(newQuoted(first, start, body, text))
	} else {
		w.edits.hold()
	}
	var drop ruleID
	if w.set.wantsSpellings {
		w.enterSpelling(body, text)
		drop = w.text(text, p)
		w.leaveSpelling()
	} else {
		drop = w.text(text, p)
	}
	edits := w.edits.since(first)
	becomesNumber := len(edits) == 1 && edits[0].number && edits[0].covers(text)
	switch {
	case long:
		w.edits.leave()
	case len(text) == len(body):
		w.edits.requote(&quoted{first: first, base: start})
		w.edits.release()
	default:
		q := newQuoted(first, start, body, text)
		w.edits.requote(&q)
		w.edits.release()
	}
	if becomesNumber {
		edits[0].place(start-1, end+1)
	}
	return outcome{end: end + 1, drop: drop}
}

// isPlainMember reports whether [walker.maskPlainString] will do for an item that rule selects, which may be noRule.
func (w *walker) isPlainMember(item *doc.Item, rule ruleID) bool {
	isPlain := item.Quoting == doc.JSONString && item.Start < item.End && !mayBeJSON(w.at.doc.src[item.Start])
	return isPlain && w.at.contained && rule != noRule && w.set.rules[rule].isFormula
}

// maskPlainString masks a string whose text starts at offset start, has no escapes and holds no JSON, with a
// mask that only appends. Most masked values are such, and need none of the other steps of walker.string.
func (w *walker) maskPlainString(text string, start int, s *selection) {
	e, m := w.edits.add(start, start+len(text), s.rule, s.rule), &w.set.rules[s.rule].Mask
	w.edits.adopt(e, m.Append(w.edits.text, text))
	masked := w.edits.replacement(e)
	e.same = masked == text
	w.report.selected(e, text, s.label, &w.edits)
	if !e.same {
		w.remember(text, s)
	}
	w.edits.escape(e)
}

// text masks a string's text, with edits relative to it. It returns the rule that drops the string, or noRule.
func (w *walker) text(text string, p *place) (drop ruleID) {
	switch rule := p.winner(); {
	case rule == noRule:
		return w.unselected(text, p)
	case w.set.keeps(rule):
		return w.kept(text, rule, p)
	case w.isJSON(text):
		_, drop = w.maskInside(text, p)
		return drop
	default:
		return w.whole(text, rule, p)
	}
}

func (w *walker) isJSON(text string) bool {
	if text[0] > '"' && text[0]|0x20 != '{' { // the bit makes [ a {
		return false
	}
	is, err := doc.IsJSON(text, w.limits.depth)
	check(err)
	return is
}

// kept leaves a text as it is, but for what earlier rules select inside it.
func (w *walker) kept(text string, rule ruleID, p *place) (drop ruleID) {
	within, first := *p, w.edits.position()
	within.rule, within.masking = rule, w.masking(p)
	isJSON, drop := w.maskInside(text, &within)
	if !isJSON && w.edits.position() == first {
		w.maskWhole(text, w.selectedBy(rule, p))
		w.report.letThrough(w.selectedBy(rule, p), within.masking)
	}
	return drop
}

// masking returns the first rule that would mask the whole value at p if there were no keeps, or noRule.
func (w *walker) masking(p *place) ruleID { return p.or(w.set.choose(p.byField)).masking }

// whole masks all of a text, or returns rule if that drops it.
// Spans that earlier rules find are masked first, so that both rules hold.
func (w *walker) whole(text string, rule ruleID, p *place) (drop ruleID) {
	masked, s := text, w.selectedBy(rule, p)
	if w.set.firstFind < rule {
		var done bool
		if masked, done = w.maskEarlierFinds(text, s, p); done {
			return noRule
		}
	}
	if w.set.drops(rule) {
		w.remember(text, &s)
		return rule
	}
	if masked == text {
		if w.maskWhole(text, s) {
			w.remember(text, &s)
		}
		return noRule
	}
	first := w.edits.position()
	w.maskWhole(masked, s)
	e := w.edits.merge(masked, first)
	e.end = int32(len(text))
	w.report.conceal(text)
	w.follow(masked, &s)
	w.remember(text, &s)
	return noRule
}

// maskEarlierFinds returns the text that the mask of a whole value is to get. done says that an
// earlier rule has found all of it, and its edits stand.
func (w *walker) maskEarlierFinds(text string, s selection, p *place) (masked string, done bool) {
	first := w.edits.position()
	w.edits.hold()
	by := w.maskFinds(text, p, s.rule)
	w.edits.release()
	if by != noRule && !w.set.drops(by) {
		if w.set.keeps(by) {
			w.report.letThrough(selection{rule: by, label: s.label}, s.rule)
		}
		return text, true
	}
	// A token within a token would still be there once the outer one is restored.
	losesData := func(e edit) bool { return e.source != noRule && !w.set.rules[e.source].Mask.Reversible }
	if masked = text; !w.set.rules[s.rule].Mask.Reversible || slices.ContainsFunc(w.edits.since(first), losesData) {
		masked = w.edits.applied(text, first)
	}
	w.edits.undo(first)
	return masked, false
}

// number masks the number at src[start:end], which makes it a string.
func (w *walker) number(start, end int, p *place) outcome {
	text := w.at.doc.src[start:end]
	s := w.selectedBy(p.winner(), p)
	if w.set.findsNumbers || w.memory != nil {
		s = w.findNumber(text, p, s)
	}
	first := w.edits.position()
	switch {
	case w.set.known.Len() > 0 && w.maskKnownDigits(text, s.rule):
	case s.rule == noRule && w.report.surveys:
		s = w.selectedBy(w.set.unselected, p)
		w.mask(&Value{Text: text, In: text, End: len(text), Number: true}, &s)
	case s.rule == noRule:
		return endsAt(end)
	case w.set.drops(s.source):
		w.remember(text, &s)
		return outcome{end: end, drop: s.source}
	case w.mask(&Value{Text: text, In: text, End: len(text), Number: true, Whole: w.at.contained, Quoting: doc.JSONNumber.String()}, &s):
		w.remember(text, &s)
	case w.set.keeps(s.rule):
		w.report.letThrough(s, w.masking(p))
	}
	e := &w.edits.since(first)[0]
	e.place(start, end)
	if e.changes() && !e.number {
		w.edits.adopt(e, jsonscan.AppendQuoted(w.edits.text, w.edits.replacement(e)))
	}
	return endsAt(end)
}

// maskKnownDigits masks the known values inside a number with one edit, if there are any.
// rule is the one that selects the whole number, if any.
func (w *walker) maskKnownDigits(text string, rule ruleID) (found bool) {
	first, from := w.edits.position(), len(w.search.spans)
	w.findKnown(text, 0, rule)
	if known := w.search.spans[from:]; len(known) > 0 && !w.set.keeps(rule) && known[0].length() < len(text) {
		w.addSpan(0, len(text), rule, rule)
	}
	w.edits.hold()
	w.maskSpans(text, from)
	w.edits.release()
	edits := w.edits.since(first)
	if slices.ContainsFunc(edits, edit.changes) {
		w.edits.merge(text, first)
	} else if len(edits) > 0 {
		w.edits.undo(first + 1)
	}
	return len(edits) > 0
}
