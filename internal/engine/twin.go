package engine

import "github.com/mcphook/mcphook/internal/jsonscan"

// Servers send their data twice: as a text block, and then as structuredContent. When the bytes are
// the same so are the edits, and the second walk is saved.
type twin struct {
	text  string // of the last document that was a string of JSON
	edits []edit // relative to text
}

// noteTwin is called once a document's own text has been walked as one JSON container.
func (w *walker) noteTwin(text string, edits []edit) {
	if c := jsonscan.At(text, 0); (c == '{' || c == '[') && !w.explain && !w.sawNonFinite {
		w.twin.text, w.twin.edits = text, append(w.twin.edits[:0], edits...)
	}
}

// reuseTwin records the edits for src without walking it, if it can.
func (w *walker) reuseTwin(src string) bool {
	if src == "" || src != w.twin.text {
		return false
	}
	w.edits = append(w.edits, w.twin.edits...)
	return true
}
