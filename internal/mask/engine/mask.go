package engine

import (
	"errors"

	"github.com/mcphook/mcphook/internal/doc"
	"github.com/mcphook/mcphook/internal/finding"
	"github.com/mcphook/mcphook/internal/json/jsonscan"
	"github.com/mcphook/mcphook/internal/mask/formula"
)

var errBadNumber = errors.New("a mask returned a number that is not valid JSON")

// A selection says why a value is masked.
type selection struct {
	rule       ruleID
	source     ruleID // whose mask it gets, and its rank among overlapping spans: rule, or for a copy its original's
	record     int32
	label      labelID // that the value sits under or after, if that is not its own name
	confidence finding.Confidence
	partial    bool // another span has taken some of it
}

func (s *selection) isCopy() bool { return s.rule != s.source }

// spanOf returns text[start:end] as a mask sees it.
func spanOf(text string, start, end int) *Value {
	return &Value{Text: text[start:end], In: text, Start: start, End: end}
}

// maskWhole masks all of the text of a string, and reports whether that changes it.
func (w *walker) maskWhole(text string, s selection) bool {
	var v Value
	v.Text, v.In, v.End, v.Whole, v.Quoting = text, text, len(text), w.at.contained, doc.JSONString.String()
	return w.mask(&v, &s)
}

// mask records that a value is selected, and what its mask makes of it. That takes one edit, unless the
// mask splits the value. It reports whether the value changes.
func (w *walker) mask(v *Value, s *selection) (changed bool) {
	m := &w.set.rules[s.source].Mask
	if m.Split != nil && !v.Number && !w.finders.gathering {
		return w.maskPieces(*v, s)
	}
	return !w.maskPiece(v, s, m).same
}

// maskPiece returns the edit of v, which is valid until the next is made.
func (w *walker) maskPiece(v *Value, s *selection, m *Mask) *edit {
	e := w.edits.add(v.Start, v.End, s.rule, s.source)
	switch {
	case m.WholeOnly && !v.Whole:
		w.edits.adopt(e, formula.Hide(w.edits.text, v.Text, m.Hidden))
	case m.Append != nil:
		w.edits.adopt(e, m.Append(w.edits.text, v.Text))
	case m.Keep, m.Drop:
	case w.finders.gathering: // no result of that pass is used, and a user's mask may be slow
	case m.Text != nil:
		masked, err := m.Text(w.limits.ctx, w.loans.copy(v.Text))
		check(err)
		w.edits.replace(e, masked)
	default:
		masked, err := m.Value(w.limits.ctx, w.describe(*v, s))
		check(err)
		if masked.Number && jsonscan.Number(masked.Text, 0) != len(masked.Text) {
			check(errBadNumber)
		}
		w.edits.replace(e, masked.Text)
		e.number = masked.Number
	}
	e.same = m.Keep || w.edits.replacement(e) == v.Text && (v.Number || !e.number)
	w.report.selected(e, v.Text, s.label, &w.edits)
	return e
}

// maskPieces masks the pieces into which a mask splits v. The bytes between them stay as they are written.
func (w *walker) maskPieces(v Value, s *selection) (changed bool) {
	m := &w.set.rules[s.source].Mask
	w.pieces = w.pieces[:0]
	m.Split(w.describe(v, s), w.addPiece)
	w.report.conceal(v.Text)
	if len(w.pieces) == 0 {
		w.maskPiece(&v, s, &Mask{Keep: true})
	}
	piece, done := v, 0
	for i, at := range w.pieces {
		checkSpan(v.Text[done:], int(at.Start)-done, int(at.End)-done)
		piece.Text, piece.Start, piece.End = v.Text[at.Start:at.End], v.Start+int(at.Start), v.Start+int(at.End)
		e := w.maskPiece(&piece, s, m)
		e.more, changed, done = -int32(min(i, 1)), changed || e.changes(), int(at.End)
	}
	return changed
}

// describe returns all that a mask may want to know of v, in memory that it may keep.
func (w *walker) describe(v Value, s *selection) Value {
	rule := &w.set.rules[s.source]
	v.Kind = rule.Kind
	if rule.Mask.Reversible && w.at.depth > 0 {
		v.Embedded = !w.inCopyOfData()
	}
	if v.Embedded {
		own, inFile := w.unusualSpellings(v)
		v.Spelling, v.FileSpelling = w.loans.copy(own), w.loans.copy(inFile)
	}
	return w.loans.value(v)
}

// redact hides text[start:end], whatever the rule's own mask.
func (w *walker) redact(text string, start, end int, s selection) *edit {
	e := w.edits.add(start, end, s.rule, s.source)
	w.edits.replace(e, w.set.rules[s.source].Mask.Hidden)
	w.report.selected(e, text[start:end], 0, &w.edits)
	return e
}

// remove records that rule drops a value, given as JSON, along with the rest of the bytes from start to end.
func (w *walker) remove(start, end int, rule ruleID, value string) {
	e := w.edits.add(start, end, rule, rule)
	if w.report.counting && value[0] == '"' {
		value = jsonscan.Unquote(value)
	}
	w.report.dropped(e, value)
}
