package engine

import (
	"strings"

	"github.com/mcphook/mcphook/internal/jsonscan"
)

// Under path rules alone, nearly every member has the guessed name and a plain value that is
// either passed over or given a fixed formula. skim does those in one loop. It decides nothing
// that the general walk would not, and leaves it whatever is not so simple.

func (w *walker) canSkim(p *place) bool {
	return !w.set.readsText && !w.explain && p.rule == noRule && p.state.guarded == nil
}

// skim takes members from offset i. It returns the end of the last one taken, or 0, and the offset
// of the next member or the closing brace.
func (w *walker) skim(i int, f *frame, from *state) (end, next int) {
	src := w.doc.src
	for k := *f.guess; ; k = k.next {
		if k == nil || k.from != from || !k.spelling.begins(src, i) ||
			len(k.spelling.text) > spelledBytes && !strings.HasPrefix(src[i:], k.spelling.text) {
			return end, i
		}
		at := i + len(k.spelling.text)
		valueEnd, plain := jsonscan.Invalid, true
		switch c := jsonscan.At(src, at); {
		case c == '"':
			var escaped bool
			valueEnd, escaped = jsonscan.String(src, at)
			plain = valueEnd > 0 && isPlain(src, at, escaped)
		case c-'0' <= 9 && k.to.rule == noRule:
			valueEnd = jsonscan.Number(src, at)
		}
		after := jsonscan.Space(src, valueEnd)
		separator := jsonscan.At(src, after)
		if !plain || separator != ',' && separator != '}' || k.to.rule != noRule && !w.applyFormula(at+1, valueEnd-1, k.to.rule) {
			return end, i
		}
		if f.guess, end = &k.next, valueEnd; separator == '}' {
			return end, after
		}
		i = jsonscan.Space(src, after+1)
	}
}

// applyFormula masks text that has no escapes, which a formula's output then has no need of.
func (w *walker) applyFormula(start, end int, rule ruleID) bool {
	formula := w.set.rules[rule].Mask.Append
	if formula == nil || start == end {
		return false
	}
	text, from := w.doc.src[start:end], len(w.out)
	w.out = formula(w.out, text)
	w.edits = append(w.edits, edit{})
	e := &w.edits[len(w.edits)-1]
	e.start, e.end, e.from, e.to, e.rule, e.same = start, end, from, len(w.out), rule, jsonscan.View(w.out[from:]) == text
	return true
}
