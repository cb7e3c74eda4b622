package memory

import (
	"iter"
	"math/bits"
	"slices"
	"strings"
	"sync"

	"github.com/mcphook/mcphook/internal/mask/placeholder"
	"github.com/mcphook/mcphook/internal/text/chars"
)

// A Lesson gathers the marks of the values that one reply had masked. It is not safe for concurrent use.
type Lesson struct {
	memory *Memory
	scope  uint64
	marks  *marks // nil until something is learnt

	record int
	fellow []Mark // the latest values of that record
}

// marks are in lists by their worth.
type marks [len(room)][]Mark

// spareMarks saves each long reply the growing of its lists.
var spareMarks = sync.Pool{New: func() any { return new(marks) }}

// Lesson starts on a reply. Only a search in the same scope finds what it learns.
func (m *Memory) Lesson(scope uint64) *Lesson { return &Lesson{memory: m, scope: scope} }

// A weak value is tied to this many of the masked values before and after it, and a weak secret to as many
// words beside it again, since a row of a password file may have nothing else that is masked.
const maxFellows, maxWords = 4, 8

// Learn takes a masked value. The values of a record must come together. around yields the texts that it
// stood in or beside, and is used only for a weak secret.
func (l *Lesson) Learn(kind placeholder.Kind, value string, record int, around iter.Seq[string]) {
	if record != l.record {
		l.record, l.fellow = record, l.fellow[:0]
	}
	if strings.IndexByte(value, '\n') < 0 {
		l.learnLine(kind, chars.Trim(value), around)
		return
	}
	// A diff or grep shows a private key line by line.
	for line := range strings.Lines(value) {
		if line = strings.TrimSpace(line); isDistinctive(kind, line) && !strings.HasPrefix(line, "-----") {
			l.learnLine(kind, line, around)
		}
	}
}

func (l *Lesson) learnLine(kind placeholder.Kind, value string, around iter.Seq[string]) {
	if len(value) < anchorSize || len(value) > longest {
		return
	}
	m := l.memory
	mark := Mark{m.hash(l.scope, value), trait{m.anchors(l.scope).Slot(value), uint16(len(value)), kind, !isDistinctive(kind, value)}}
	if !mark.weak {
		l.keep(mark, worthOf(mark))
	}
	for _, other := range l.fellow {
		if other.Hash != mark.Hash && (mark.weak || other.weak) {
			l.tie(mark, other)
		}
	}
	if mark.weak && kind == placeholder.Secret {
		l.tieToWords(mark, value, around)
	}
	if len(l.fellow) == maxFellows {
		l.fellow = append(l.fellow[:0], l.fellow[1:]...)
	}
	l.fellow = append(l.fellow, mark)
}

// room bounds what one reply teaches, for the marks of each worth. The worthiest are added last, so they stay longest.
var room = [...]int{Capacity / 8, Capacity * 3 / 8, Capacity / 2}

func worthOf(m Mark) int {
	switch {
	case m.kind == placeholder.Secret:
		return 2
	case !m.weak:
		return 1
	}
	return 0
}

func (l *Lesson) keep(mark Mark, worth int) {
	if l.marks == nil {
		l.marks = spareMarks.Get().(*marks)
	}
	list := &l.marks[worth]
	if len(*list) == room[worth] {
		return
	}
	if len(*list) == cap(*list) { // append would grow a large slice by a quarter, and so copy it five times over
		*list = slices.Grow(*list, min(len(*list)+1, room[worth]-len(*list)))
	}
	*list = append(*list, mark)
}

func (l *Lesson) tie(a, b Mark) {
	worth := 0
	for _, mark := range [...]Mark{a, b} {
		if mark.weak {
			worth = max(worth, worthOf(mark))
			l.keep(mark, worthOf(mark))
		}
	}
	l.keep(Mark{Hash: pair(a.Hash, b.Hash)}, worth)
}

func (l *Lesson) tieToWords(mark Mark, value string, around iter.Seq[string]) {
	tied := 0
	for text := range around {
		for word := range words(text) {
			if word == value {
				continue
			}
			l.tie(mark, Mark{Hash: l.memory.hash(l.scope, word)})
			if tied++; tied == maxWords {
				return
			}
		}
	}
}

// Marks returns what was learnt and is not known yet, for [Memory.Add], and starts again.
func (l *Lesson) Marks() (news []Mark) {
	if l.fellow = l.fellow[:0]; l.marks == nil {
		return nil
	}
	m := l.memory
	m.mu.RLock()
	defer m.mu.RUnlock()
	for worth, marks := range l.marks {
		marks = slices.DeleteFunc(marks, func(mark Mark) bool { return !m.isNews(mark) })
		news, l.marks[worth] = appendDistinct(news, marks), marks[:0]
	}
	spareMarks.Put(l.marks)
	l.marks = nil
	return news
}

// appendDistinct appends the first mark with each hash.
func appendDistinct(dst, marks []Mark) []Mark {
	if len(marks) == 0 {
		return dst
	}
	var seen table
	seen.resize(min(4<<bits.Len(uint(len(marks)/2)), mostPlaces))
	dst = slices.Grow(dst, len(marks))
	for _, mark := range marks {
		if _, again := seen.get(mark.Hash); !again {
			seen.set(mark)
			dst = append(dst, mark)
		}
	}
	return dst
}
