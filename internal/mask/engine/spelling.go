package engine

import (
	"strings"
	"unsafe"

	"github.com/mcphook/mcphook/internal/json/jsonscan"
)

// A JSON file may have more escapes than it needs: Python writes 张 as \u5f20, and PHP writes / as \/.
// A mask that can be undone wants that spelling, so that the file gets its own bytes back.

// spellings knows how the string in hand was written. It is used only if some mask asks.
type spellings struct {
	levels []spelt // one for each string of embedded JSON that the walk is in, outermost first

	docs     [][]byte
	data     map[uint64]bool // the digests of the docs that are containers; nil until needed
	textCopy map[int]bool    // by position, whether a doc is a string that holds one of those
}

// spelt is a string of embedded JSON. It is empty if that has no escapes.
type spelt struct {
	body, text string
	offsets    jsonscan.Offsets
	asked      int // offsets only moves forwards from here
}

// enterSpelling notes the string that is about to be masked. Call leaveSpelling after it.
func (w *walker) enterSpelling(body, text string) {
	var level spelt
	if w.at.depth > 0 && len(body) != len(text) {
		level = spelt{body: body, text: text, offsets: jsonscan.NewOffsets(body, text)}
	}
	w.spellings.levels = append(w.spellings.levels, level)
}

func (w *walker) leaveSpelling() {
	last := len(w.spellings.levels) - 1
	w.spellings.levels[last], w.spellings.levels = spelt{}, w.spellings.levels[:last]
}

// written returns how the string writes a part of its text, which must share that text's memory.
func (s *spelt) written(part string) string {
	start := int(uintptr(unsafe.Pointer(unsafe.StringData(part))) - uintptr(unsafe.Pointer(unsafe.StringData(s.text))))
	if start < 0 || start+len(part) > len(s.text) {
		return part
	}
	if start < s.asked {
		s.offsets = jsonscan.NewOffsets(s.body, s.text)
	}
	s.asked = start + len(part)
	return s.body[s.offsets.Raw(start):s.offsets.Raw(s.asked)]
}

// unusualSpellings returns v as its own JSON wrote it, and as the outermost embedded JSON did. Each is "" if it is plain
// from the value. With a backslash the first never is: in a few lines of a file, nothing shows whether \t is an escape already.
func (w *walker) unusualSpellings(v Value) (own, inFile string) {
	written, plain := v.In[v.Start:v.End], v.Text
	levels := w.spellings.levels
	for i := len(levels) - 1; i >= max(0, len(levels)-w.at.depth); i-- {
		if written = levels[i].written(written); jsonscan.NeedsEscape(plain) {
			plain = string(jsonscan.AppendEscaped(nil, plain))
		}
		if i == len(levels)-1 && levels[i].body != "" && (written != plain || strings.Contains(v.Text, `\`)) {
			own = written
		}
	}
	if written != plain && written != v.Text {
		inFile = written
	}
	return own, inFile
}

// inCopyOfData reports whether the walk is in a text block that repeats structuredContent.
// That is no file, and its values should get the same masks as the data's.
func (w *walker) inCopyOfData() bool {
	if w.at.depth > 1 {
		return false
	}
	s, position := &w.spellings, w.output.main.position
	if s.docs[position][0] != '"' {
		return false
	}
	if s.data == nil {
		s.data, s.textCopy = map[uint64]bool{}, map[int]bool{}
		for _, doc := range s.docs {
			if c := jsonscan.At(jsonscan.View(doc), 0); c == '{' || c == '[' {
				sum, _ := jsonscan.Digest(jsonscan.View(doc), jsonscan.MaxDepth(w.limits.ctx))
				s.data[sum] = true
			}
		}
	}
	isCopy, known := s.textCopy[position]
	if !known && len(s.data) > 0 {
		sum, valid := jsonscan.Digest(w.at.doc.src, jsonscan.MaxDepth(w.limits.ctx))
		isCopy = valid && s.data[sum]
		s.textCopy[position] = isCopy
	}
	return isCopy
}
