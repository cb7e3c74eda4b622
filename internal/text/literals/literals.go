// Package literals finds any of many strings in a text. Word lists, the echoes of restored values and
// the copies of masked values all use it.
//
// The first bytes at an offset give the lengths worth looking up there, so the time does not depend on
// how many strings there are, and unlike a trie the index is cheap enough to build for each reply.
package literals

import (
	"cmp"
	"context"
	"encoding/binary"
	"hash/maphash"
	"math/bits"
	"slices"
	"strings"
	"unsafe"
)

// A Set is strings with a number each. Once indexed, it is safe for concurrent scans.
type Set struct {
	blocks  []*[blockSize]literal // so that a million values are never copied to make room
	count   int
	table   []entry // open addressing by hash
	width   int     // how many first bytes choose an entry of lengths
	hash    Hash    // of those bytes
	starts  *Starts
	lengths []uint64             // a bit for each length, the last one standing for all long ones
	ends    []uint64             // a Bloom filter on each string's length and two ends, which saves most looks at the table
	long    map[string][]literal // the long strings, sorted, by their first longLength bytes
}

// An entry has a part of its string's hash, so that passing it needs no look at the string, which is seldom in the processor's cache.
type entry struct {
	number int32 // one more than the literal's position, or 0
	tag    uint32
}

// A literal is a string and its number, in the space of a string alone.
type literal struct {
	data   *byte
	length int32
	id     int32
}

func (l literal) text() string { return unsafe.String(l.data, l.length) }

const (
	blockSize  = 256
	longLength = 63
)

var seed = maphash.MakeSeed()

// Len returns how many strings have been added.
func (s *Set) Len() int { return s.count }

func (s *Set) at(i int) *literal { return &s.blocks[uint(i)/blockSize][uint(i)%blockSize] }

// Add adds text, which it does not copy. Of equal strings, the one with the lowest id is found.
func (s *Set) Add(text string, id int32) {
	if text == "" {
		return
	}
	if s.count == len(s.blocks)*blockSize {
		s.blocks = append(s.blocks, new([blockSize]literal))
	}
	*s.at(s.count) = literal{unsafe.StringData(text), int32(len(text)), id}
	s.count++
	if s.count == 1 || len(text) < s.width {
		s.width = min(4, len(text))
	}
}

// Keep takes out the strings that are not wanted. It comes before Index.
func (s *Set) Keep(wanted func(text string) bool) {
	kept := 0
	for i := range s.count {
		l := *s.at(i)
		if *s.at(i) = (literal{}); wanted(l.text()) {
			*s.at(kept) = l
			kept++
		}
	}
	s.count = kept
}

// Reset lets go of the strings, and keeps the memory.
func (s *Set) Reset() {
	for i := 0; i < s.count; i += blockSize {
		clear(s.blocks[i/blockSize][:min(blockSize, s.count-i)])
	}
	s.count, s.long = 0, nil
}

// Index must be called between the last Add and the first Scan. It fails only when ctx does.
func (s *Set) Index(ctx context.Context) error {
	const perCheck = 1024
	s.table, s.lengths = zeroed(s.table, s.count+s.count/2+1), zeroed(s.lengths, 1<<min(14, 4+bits.Len(uint(s.count))))
	s.ends = zeroed(s.ends, 1<<bits.Len(uint(s.count/4)))
	if s.count == 0 {
		return nil
	}
	if s.hash = (Hash{Multiplier: 0x9E3779B97F4A7C15, Ignored: ^uint32(0) << (8 * s.width)}); s.starts == nil {
		s.starts = new(Starts)
	}
	clear(s.starts[:])
	for i := range s.count {
		if i%perCheck == perCheck-1 && ctx.Err() != nil {
			return ctx.Err()
		}
		added := s.at(i)
		text := added.text()
		slot := s.slot(text)
		*s.lengthsIn(slot) |= 1 << min(len(text), longLength)
		s.starts[slot] = 1
		word, mark := s.endsOf(text)
		*word |= mark
		if len(text) >= longLength {
			s.addLong(*added)
		} else if e, tag := s.find(text); e.number == 0 || added.id < s.at(int(e.number-1)).id {
			*e = entry{int32(i + 1), tag}
		}
	}
	// Of equal strings the last is found.
	for _, alike := range s.long {
		slices.SortFunc(alike, func(a, b literal) int {
			return cmp.Or(strings.Compare(a.text(), b.text()), cmp.Compare(b.id, a.id))
		})
	}
	return nil
}

func zeroed[T any](s []T, size int) []T {
	s = slices.Grow(s[:0], size)[:size]
	clear(s)
	return s
}

func (s *Set) addLong(added literal) {
	if s.long == nil {
		s.long = map[string][]literal{}
	}
	start := added.text()[:longLength]
	s.long[start] = append(s.long[start], added)
}

// find returns where text is in the table or would go, and its tag.
func (s *Set) find(text string) (_ *entry, tag uint32) {
	hash := maphash.String(seed, text)
	at, _ := bits.Mul64(hash, uint64(len(s.table)))
	for tag = uint32(hash); ; at++ {
		if at == uint64(len(s.table)) {
			at = 0
		}
		if e := &s.table[at]; e.number == 0 || e.tag == tag && s.at(int(e.number-1)).text() == text {
			return e, tag
		}
	}
}

func (s *Set) endsOf(text string) (word *uint64, mark uint64) {
	n := len(text)
	hash := uint64(text[0])<<32 | uint64(text[n/3])<<24 | uint64(text[n/2])<<16 | uint64(text[n-1])<<8
	if n >= 8 {
		hash = wordAt(text, 0) ^ bits.RotateLeft64(wordAt(text, n-8), 29)
	}
	hash = (hash + uint64(n)) * 0x9E3779B97F4A7C15
	return &s.ends[hash>>32&uint64(len(s.ends)-1)], 1<<(hash>>58) | 1<<(hash>>52&63)
}

func (s *Set) slot(text string) uint16 {
	if len(text) < 4 {
		text += "    " // what is added is ignored
	}
	return s.hash.Slot(text)
}

func (s *Set) lengthsIn(slot uint16) *uint64 { return &s.lengths[int(slot)&(len(s.lengths)-1)] }

// wordAt returns the eight bytes at s[i:].
func wordAt(s string, i int) uint64 {
	return binary.LittleEndian.Uint64(unsafe.Slice(unsafe.StringData(s), len(s))[i:])
}
