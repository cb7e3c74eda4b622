package restore

import (
	"strings"

	"github.com/mcphook/mcphook/internal/json/jsonscan"
	"github.com/mcphook/mcphook/internal/json/nested"
)

// A writer gives the bytes for each edit of a document, in order.
type writer struct {
	edits  []edit
	asText bool

	// These are for the text that an escape last had to read.
	in      *nested.String
	first   int    // its first edit
	offsets []int  // of each edit from first, in the outline
	outline string // the text with a valueMark for each stand-in
	read    map[*Escape]*quoting
}

// write returns the bytes of the document that an edit replaces, and what replaces them.
func (w *writer) write(i int) (nested.Span, string, error) {
	e := &w.edits[i]
	text, depth, err := e.text, e.In.Depth, error(nil)
	switch {
	case e.escape != nil:
		text, depth, err = w.escaped(i)
	case e.spelling != "":
		text, depth = e.spelt()
	}
	if e.number && text == e.text && w.isForNumber(e) {
		return e.Quoted, text, err
	}
	return e.Raw, nested.Escape(text, depth), err
}

// spelt returns a placeholder's value as its server's JSON wrote it, and how many JSON strings are around that.
func (e *edit) spelt() (text string, depth int) {
	switch depth = e.In.Depth; {
	case e.spelling == e.text && depth > 1 && e.In.Setting == nested.Setting{}:
		// It was read, escapes and all, from text that only looked like JSON. That is no way to write it in real JSON.
	case e.spelling == e.text, depth == 1:
		return e.spelling, max(1, depth-1)
	case unescapes(e.spelling, depth-1, e.text):
		return e.spelling, 1
	}
	return e.text, depth
}

// unescapes reports whether a spelling stands for a text inside so many JSON strings.
func unescapes(spelling string, depth int, text string) bool {
	for range depth {
		quoted := `"` + spelling + `"`
		if jsonscan.Validate(quoted, 0) != nil {
			return false
		}
		spelling = jsonscan.Unquote(quoted)
	}
	return spelling == text
}

// isForNumber reports whether a site is in the quotes that masking gave a JSON number.
func (w *writer) isForNumber(e *edit) bool {
	switch {
	case e.Quoted.Start == 0, e.In.IsName:
		return false
	case e.IsWhole():
		return e.In.Depth > 1 || !w.asText
	}
	before, after := lineAround(e.In.Text, e.Span)
	return (e.escape == nil || e.escape.readsJSON) && standsForNumber(position{before: before, after: after})
}

// escaped returns a value as its escape writes it, and how many JSON strings are around that.
func (w *writer) escaped(i int) (text string, depth int, err error) {
	e := &w.edits[i]
	// A few lines of JSON may be something else, so the escape sees them as text, and does their escaping itself.
	// That is not so once one of their strings holds JSON.
	inner := e.In.Depth - e.Outer().In.Depth
	if e.Setting().Partial && inner == 1 {
		inner = 0
	}
	spelling := e.spelling
	if !e.escape.readsJSON {
		spelling = ""
	}
	needsPlace := spelling != "" || e.escape.write != nil && endsInBackslash(e.Outer().In.Text[max(0, e.Outer().Start-sight):e.Outer().Start])
	if written, ok := e.escape.anywhere(e.text); ok && !needsPlace {
		return written, e.In.Depth, nil
	}
	at := w.position(i)
	text, at.inJSON, at.inFragment = nested.Escape(e.text, inner), inner > 0, e.Setting().Partial
	if spelling != "" && takesSpelling(at) {
		text, at.inJSON = nested.Escape(spelling, inner-1), true
	}
	if text, err = e.escape.write(text, at); spelling != "" && text == e.text && e.Outer().In.Depth > 1 {
		return spelling, e.Outer().In.Depth - 1, err
	}
	return text, e.Outer().In.Depth, err
}

// position says what is around an edit in the text that its escape is for.
func (w *writer) position(i int) position {
	e := &w.edits[i]
	if e.Outer().In != w.in {
		w.outlineAround(i)
	}
	if w.read[e.escape] == nil {
		w.read[e.escape] = e.escape.read(w.outline)
	}
	at := w.read[e.escape].at(w.offsets[i-w.first])
	at.alone = w.outline == valueMark
	return at
}

func (w *writer) outlineAround(i int) {
	w.in, w.offsets, w.read = w.edits[i].Outer().In, w.offsets[:0], map[*Escape]*quoting{}
	for w.first = i; w.first > 0 && w.edits[w.first-1].Outer().In == w.in; {
		w.first--
	}
	var outline strings.Builder
	done := 0
	for i := w.first; i < len(w.edits) && w.edits[i].Outer().In == w.in; i++ {
		e := &w.edits[i]
		outline.WriteString(w.in.Text[done:e.Outer().Start])
		w.offsets, done = append(w.offsets, outline.Len()), e.Outer().End
		outline.WriteString(valueMark)
	}
	outline.WriteString(w.in.Text[done:])
	w.outline = outline.String()
}

// SpellingOf returns how a placeholder's value stands in JSON text, for the vault. escaped is what the engine gives as its FileSpelling.
func SpellingOf(text, escaped string, embedded bool) string {
	switch {
	case escaped != "" || !jsonscan.NeedsEscape(text):
		return escaped
	case embedded:
		return nested.Escape(text, 1)
	}
	return text
}
