package doc

import (
	"encoding/binary"
	"hash/maphash"
	"strings"
	"unsafe"

	"github.com/mcphook/mcphook/internal/text/chars"
)

// A Label is a member's name, a key, a heading, or the words before a value. Replies repeat a few
// labels many times, so equal ones share a Label, and what it means is worked out once (see [Memo]).
type Label struct {
	Text string
	slot int32 // in every Memo
	hash uint64

	// The objects of a list repeat their members in order, so the JSON reader guesses the next name
	// and checks it with one comparison.
	written     prefix // from the opening quote to the colon and the space after it, as last seen
	next, first *Label // the member that followed this one, and the first one inside it
}

// A prefix is short text that is compared as two words, with no call unless it is longer.
type prefix struct {
	text         string
	words, masks [2]uint64
}

const prefixBytes = 16

func newPrefix(text string) prefix {
	var padded, mask [prefixBytes]byte
	for i := range copy(padded[:], text) {
		mask[i] = 0xFF
	}
	word := binary.LittleEndian.Uint64
	return prefix{strings.Clone(text), [2]uint64{word(padded[:]), word(padded[8:])}, [2]uint64{word(mask[:]), word(mask[8:])}}
}

// isAt reports whether src[i:] begins with p.
func (p *prefix) isAt(src string, i int) bool {
	if len(p.text) > prefixBytes || len(src)-i < prefixBytes {
		return strings.HasPrefix(src[i:], p.text)
	}
	b := (*[prefixBytes]byte)(unsafe.Pointer(unsafe.StringData(src[i:])))
	return (binary.LittleEndian.Uint64(b[:])^p.words[0])&p.masks[0]|(binary.LittleEndian.Uint64(b[8:])^p.words[1])&p.masks[1] == 0
}

// String returns the label's text, which is empty for nil.
func (l *Label) String() string {
	if l == nil {
		return ""
	}
	return l.Text
}

// A Catalog holds the labels and numbers the records for all the readers of one reply.
type Catalog struct {
	labels  map[string]*Label
	recent  [64]*Label // by their lengths and ends, which finds the keys of a log sooner than hashing does
	root    Label      // has the guess at a document's first member
	records int32
}

// These bound a catalog when labels are data, as in an object keyed by id.
const (
	maxLabels     = 4096
	longestShared = 128
)

var seed = maphash.MakeSeed()

// Label returns the label with this text.
func (c *Catalog) Label(text string) *Label {
	if text == "" || len(text) > longestShared {
		return c.find(text)
	}
	recent := &c.recent[(len(text)*7+int(text[0])*3+int(text[len(text)-1]))%len(c.recent)]
	if *recent == nil || (*recent).Text != text {
		*recent = c.find(text)
	}
	return *recent
}

func (c *Catalog) find(text string) *Label {
	if l := c.labels[text]; l != nil {
		return l
	}
	l := &Label{Text: strings.Clone(text), hash: maphash.String(seed, text)}
	if isIndex(text) {
		l.hash = 0 // the entries of a map are records of one list
	}
	if len(text) > longestShared {
		return l
	}
	if c.labels == nil {
		c.labels = map[string]*Label{}
	} else if len(c.labels) == maxLabels {
		c.forget()
	}
	c.labels[l.Text] = l
	l.slot = int32(len(c.labels))
	return l
}

// isIndex is true of a key such as 163 or cus_4821, which numbers an entry and names no member.
func isIndex(key string) bool {
	first := chars.Decimal.Find(key, 0)
	return first == 0 && key != "" || chars.Decimal.Skip(key, first)-first >= 3
}

func (c *Catalog) forget() {
	for _, l := range c.labels {
		l.next, l.first = nil, nil
	}
	clear(c.labels)
	clear(c.recent[:])
}

// Restart numbers the records from one again.
func (c *Catalog) Restart() { c.records = 0 }

func (c *Catalog) newRecord() int32 {
	c.records++
	return c.records
}

// pathTo returns the path one step below parent.
func pathTo(parent, step uint64) uint64 { return (parent>>31 ^ parent ^ step) * 0x9E3779B97F4A7C15 }

// A Memo keeps what a later stage has worked out about each label of a catalog. It may forget.
type Memo[T any] struct{ slots []memoSlot[T] }

type memoSlot[T any] struct {
	label *Label
	value *T
}

// Get returns what was put for l, or nil.
func (m *Memo[T]) Get(l *Label) *T {
	if uint(l.slot) < uint(len(m.slots)) && m.slots[l.slot].label == l {
		return m.slots[l.slot].value
	}
	return nil
}

// Put keeps value for l, and returns it.
func (m *Memo[T]) Put(l *Label, value *T) *T {
	if missing := int(l.slot) + 1 - len(m.slots); missing > 0 {
		m.slots = append(m.slots, make([]memoSlot[T], missing)...)
	}
	m.slots[l.slot] = memoSlot[T]{l, value}
	return value
}
