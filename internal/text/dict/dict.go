// Package dict looks words up in the product's own word lists. Recognition asks about most words of a text, and
// nearly all are in no list. A map takes longer to say so, because its hash must withstand any keys.
package dict

import (
	"encoding/binary"
	"math/bits"
	"strings"
	"unsafe"
)

// A Dict gives each of a fixed set of words a value. It is safe for concurrent use.
type Dict[T any] struct {
	slots   []slot // at most a third are used, and the last is not
	shift   uint   // that turns a hash into a slot
	entries []entry[T]
	// A bit for each word, by the top of its hash. Unlike the slots, these stay in the processor's cache.
	filter []uint64
}

// A slot has a part of its word's hash, so that passing it needs no look at the word.
type slot struct{ tag, number uint16 }

type entry[T any] struct {
	word  string
	value T
}

// New returns a dictionary of up to 65,535 words. They must not come from a user, who could make it slow.
func New[T any](words map[string]T) *Dict[T] {
	if len(words) >= 1<<16 {
		panic("dict: too many words")
	}
	size := bits.Len(uint(3*len(words) + 1))
	d := &Dict[T]{slots: make([]slot, 1<<size+1), shift: uint(64 - size), entries: make([]entry[T], 0, len(words))}
	d.filter = make([]uint64, 1<<size/16+1)
	for word, value := range words {
		h := hash(word)
		bit := h >> (d.shift - 2)
		d.filter[bit/64] |= 1 << (bit % 64)
		at := int(h >> d.shift)
		for d.slots[at].number != 0 {
			at++
		}
		if at == len(d.slots)-1 {
			d.slots = append(d.slots, slot{})
		}
		d.entries = append(d.entries, entry[T]{word, value})
		d.slots[at] = slot{uint16(h >> 24), uint16(len(d.entries))}
	}
	return d
}

// Set returns a dictionary in which each word of a text is true.
func Set(words string) *Dict[bool] {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return New(set)
}

// Get returns the value of a word, or the zero value.
func (d *Dict[T]) Get(word string) (value T) {
	h := hash(word)
	if bit := h >> ((d.shift - 2) % 64); d.filter[bit/64]>>(bit%64)&1 == 0 {
		return value
	}
	for at := h >> (d.shift % 64); d.slots[at].number != 0; at++ {
		if s := d.slots[at]; s.tag == uint16(h>>24) && d.entries[s.number-1].word == word {
			return d.entries[s.number-1].value
		}
	}
	return value
}

// GetBytes is Get for a word in a buffer.
func (d *Dict[T]) GetBytes(word []byte) T {
	return d.Get(unsafe.String(unsafe.SliceData(word), len(word)))
}

// hash mixes a word's length and up to eight bytes from each of its ends.
func hash(word string) uint64 {
	var first, last uint64
	switch b, n := unsafe.Slice(unsafe.StringData(word), len(word)), len(word); {
	case n >= 8:
		first, last = binary.LittleEndian.Uint64(b), binary.LittleEndian.Uint64(b[n-8:])
	case n >= 4:
		first, last = uint64(binary.LittleEndian.Uint32(b)), uint64(binary.LittleEndian.Uint32(b[n-4:]))
	case n > 0:
		first = uint64(b[0])<<16 | uint64(b[n/2])<<8 | uint64(b[n-1])
	}
	return (first*0xD6E8FEB86659FD93 + uint64(len(word))) ^ (last^last>>32)*0x9E3779B97F4A7C15
}
