package engine

import (
	"hash/maphash"
	"math/bits"
	"slices"
)

// literals finds any of many strings in a text. The first bytes at an offset give the lengths worth
// looking up there, so the time does not depend on how many strings there are, and unlike a trie the
// index is cheap enough to build for each reply.
type literals struct {
	all     []literal
	table   []int32          // open addressing by hash: one more than a position in all
	width   int              // how many first bytes choose an entry of lengths
	lengths []uint64         // a bit for each length, the last one standing for all long ones
	long    map[string][]int // by their first longLength bytes: the lengths of long strings, ascending
}

type literal struct {
	text string
	rule ruleID
}

const longLength = 63

var seed = maphash.MakeSeed()

func (l *literals) add(text string, rule ruleID) {
	if text != "" {
		l.all = append(roomFor(l.all, 1), literal{text, rule})
	}
}

// index must be called between the last add and the first scan.
func (l *literals) index() {
	l.width = 4
	for i := range l.all {
		l.width = min(l.width, len(l.all[i].text))
	}
	magnitude := bits.Len(uint(len(l.all)))
	l.table, l.lengths = zeroed(l.table, 2<<magnitude), zeroed(l.lengths, 1<<min(14, 4+magnitude))
	for i, added := range l.all {
		if entry := l.entry(added.text); *entry == 0 || added.rule < l.all[*entry-1].rule {
			*entry = int32(i + 1)
		}
		l.lengths[l.slot(added.text)] |= 1 << min(len(added.text), longLength)
		if len(added.text) >= longLength {
			l.addLong(added.text)
		}
	}
}

func zeroed[T any](s []T, size int) []T {
	s = slices.Grow(s[:0], size)[:size]
	clear(s)
	return s
}

func (l *literals) addLong(text string) {
	if l.long == nil {
		l.long = map[string][]int{}
	}
	lengths := l.long[text[:longLength]]
	if at, present := slices.BinarySearch(lengths, len(text)); !present {
		l.long[text[:longLength]] = slices.Insert(lengths, at, len(text))
	}
}

// entry returns where text is in the table, or would go.
func (l *literals) entry(text string) *int32 {
	for at := maphash.String(seed, text); ; at++ {
		if entry := &l.table[at&uint64(len(l.table)-1)]; *entry == 0 || l.all[*entry-1].text == text {
			return entry
		}
	}
}

func (l *literals) slot(text string) int {
	var first uint32
	if len(text) >= 4 {
		first = (uint32(text[0])<<24 | uint32(text[1])<<16 | uint32(text[2])<<8 | uint32(text[3])) >> (32 - 8*l.width)
	} else {
		for i := range l.width {
			first = first<<8 | uint32(text[i])
		}
	}
	return int(first*0x9E3779B1>>16) & (len(l.lengths) - 1)
}

// scan visits the longest match at each offset that has one, unless an earlier match covers all of it.
// With wholeWords, a match may not continue a run of ASCII letters and digits.
func (l *literals) scan(text string, wholeWords bool, visit func(start, end int, rule ruleID)) {
	if len(l.all) == 0 {
		return
	}
	covered := 0
	for i := 0; i+l.width <= len(text); i++ {
		if text[i]&0xC0 == 0x80 || wholeWords && insideWord(text, i) {
			continue
		}
		if lengths := l.lengths[l.slot(text[i:])]; lengths != 0 {
			if end, rule := l.longest(text, i, lengths, wholeWords); end > covered {
				visit(i, end, rule)
				covered = end
			}
		}
	}
}

func (l *literals) longest(text string, start int, lengths uint64, wholeWords bool) (end int, rule ruleID) {
	matches := func(length int) bool {
		if end = start + length; end > len(text) || wholeWords && insideWord(text, end) {
			return false
		}
		entry := *l.entry(text[start:end])
		if entry != 0 {
			rule = l.all[entry-1].rule
		}
		return entry != 0
	}
	if lengths>>longLength != 0 && start+longLength <= len(text) {
		for _, length := range slices.Backward(l.long[text[start:start+longLength]]) {
			if matches(length) {
				return end, rule
			}
		}
	}
	for lengths &^= 1 << longLength; lengths != 0; {
		length := bits.Len64(lengths) - 1
		if matches(length) {
			return end, rule
		}
		lengths &^= 1 << length
	}
	return 0, noRule
}

// insideWord reports whether offset i splits a word. The letter of an escape such as \n is not part of one.
func insideWord(text string, i int) bool {
	return i > 0 && i < len(text) && alphanumeric(text[i]) && alphanumeric(text[i-1]) && (i < 2 || text[i-2] != '\\')
}

func alphanumeric(c byte) bool { return c-'0' <= 9 || (c|0x20)-'a' < 26 }
