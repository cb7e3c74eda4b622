package memory

import (
	"iter"
	"math/bits"
	"strings"

	"github.com/mcphook/mcphook/internal/mask/placeholder"
	"github.com/mcphook/mcphook/internal/text/chars"
	"github.com/mcphook/mcphook/internal/text/literals"
)

// Recall calls found for each remembered value in text, in order. A weak value counts only beside something
// that it once stood with: [Beside] it or, if it is all of the text, among the neighbours. Of the stretches
// that are masked already, which are in order, it tries only the starts, and only for something longer.
func (m *Memory) Recall(scope uint64, text string, neighbours iter.Seq[string], found func(start, end int, kind placeholder.Kind), masked ...literals.Stretch) {
	if len(text) < anchorSize {
		return
	}
	m.mu.RLock()
	defer m.mu.RUnlock()
	if m.lengths == nil {
		return
	}
	for at := 0; at < len(text); {
		stop := len(text)
		if len(masked) > 0 {
			stop = int(masked[0].Start)
		}
		h, exists := m.next(scope, text, at, stop)
		if !exists && len(masked) > 0 {
			if at <= stop {
				h, exists = m.longestAt(scope, text, stop, int(masked[0].End)-stop)
			}
			at, masked = max(at, int(masked[0].End)), masked[1:]
		} else if !exists {
			return
		}
		if at = max(at, h.end); exists && (!h.weak || m.hasCompany(scope, text, h, neighbours)) {
			found(h.start, h.end, h.kind)
		}
	}
}

type hit struct {
	Mark
	start, end int
}

// next returns the first remembered value that starts from at and before stop.
func (m *Memory) next(scope uint64, text string, at, stop int) (hit, bool) {
	anchors, stop := m.anchors(scope), min(stop, len(text)-anchorSize+1)
	for at = m.starts.Next(anchors, text, at, stop); at < stop; at = m.starts.Next(anchors, text, at+1, stop) {
		if h, is := m.longestAt(scope, text, at, 0); is {
			return h, true
		}
	}
	return hit{}, false
}

// longestAt returns the longest remembered value at an offset, if that has more than longerThan bytes.
func (m *Memory) longestAt(scope uint64, text string, at, longerThan int) (hit, bool) {
	if at+anchorSize > len(text) || !startsWord(text, at) {
		return hit{}, false
	}
	slot := m.anchors(scope).Slot(text[at:])
	lengths := m.lengths[slot]
	if lengths&1 != 0 {
		long := m.long[slot]
		for i := len(long) - 1; i >= 0 && int(long[i]) > longerThan; i-- {
			if h, is := m.hitAt(scope, text, at, int(long[i])); is {
				return h, true
			}
		}
	}
	for length := bits.Len64(lengths) - 1; length > longerThan; length = bits.Len64(lengths) - 1 {
		if h, is := m.hitAt(scope, text, at, length); is {
			return h, true
		}
		lengths &^= 1 << length
	}
	return hit{}, false
}

func (m *Memory) hitAt(scope uint64, text string, start, length int) (hit, bool) {
	end := start + length
	if end > len(text) || end < len(text) && joins(text[end-1], text[end]) {
		return hit{}, false
	}
	hash := m.hash(scope, text[start:end])
	t, found := m.find(hash)
	return hit{Mark{hash, t}, start, end}, found
}

// joins reports whether two bytes are in one word, or one character.
func joins(before, after byte) bool {
	return after&0xC0 == 0x80 || chars.Alnum[before] && chars.Alnum[after]
}

// startsWord is also true after an escape, a colour code or an option, as in \nVALUE, %20VALUE and mysql -pVALUE.
func startsWord(text string, at int) bool {
	if at == 0 || !joins(text[at-1], text[at]) {
		return true
	}
	switch {
	case at < 2 || text[at]&0xC0 == 0x80:
		return false
	case text[at-2] == '\\', text[at-2] == '-', at > 2 && text[at-3] == '%':
		return true
	}
	return text[at-1] == 'm' && strings.HasSuffix(strings.TrimRight(text[max(0, at-16):at-1], "0123456789;"), "\x1b[")
}

func (m *Memory) hasCompany(scope uint64, text string, h hit, neighbours iter.Seq[string]) bool {
	if h.kind == placeholder.Secret && !isCell(lineAround(text, h.start, h.end)) {
		return false
	}
	if h.end-h.start < len(text) || neighbours == nil {
		neighbours = Beside(text, h.start, h.end)
	}
	asked := 0
	for other := range neighbours {
		if m.accompanies(scope, other[:min(len(other), sight)], h) {
			return true
		}
		if asked++; asked == 32 { // a long list is no record
			break
		}
	}
	return false
}

// accompanies reports whether text holds a value or a word that h was tied to.
func (m *Memory) accompanies(scope uint64, text string, h hit) bool {
	for other, exists := m.next(scope, text, 0, len(text)); exists; other, exists = m.next(scope, text, other.end, len(text)) {
		if _, tied := m.find(pair(h.Hash, other.Hash)); tied {
			return true
		}
	}
	if h.kind != placeholder.Secret {
		return false
	}
	for word := range words(text) {
		if _, tied := m.find(pair(h.Hash, m.hash(scope, word))); tied {
			return true
		}
	}
	return false
}
