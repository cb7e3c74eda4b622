// Package memory follows masked values into later replies, where a diff, a grep line or an SQL alias shows them
// without the label that gave them away. It keeps keyed hashes and no values, in bounded space.
package memory

import (
	"encoding/binary"
	"slices"
	"sync"
	"unsafe"

	"github.com/dchest/siphash"

	"github.com/mcphook/mcphook/internal/mask/placeholder"
	"github.com/mcphook/mcphook/internal/text/literals"
)

const (
	// KeySize is the length of the secret that New takes.
	KeySize = 24
	// Capacity is the most marks that a Memory holds. When it is full, the older half goes.
	Capacity = 200_000

	// A value is looked for by its first bytes, its anchor, so nothing shorter is remembered.
	anchorSize = 4
	longest    = 4096
)

// A Mark is the trace of one value, or of two that stood together.
type Mark struct {
	Hash uint64
	trait
}

// A trait is how to find a value, and what it is. That of a pair is zero.
type trait struct {
	slot   uint16 // a hash of the anchor
	length uint16
	kind   placeholder.Kind
	weak   bool
}

// A Memory is a set of marks. It is safe for concurrent use.
type Memory struct {
	k0, k1, multiplier uint64

	mu         sync.RWMutex
	young, old table
	// lengths has a bit for the length of each value with an anchor in that slot. Bit 0 stands for those in long.
	lengths *[1 << 16]uint64
	long    map[uint16][]uint16
	// starts has the slots with any length. Unlike lengths, it stays in the processor's cache.
	starts *literals.Starts
}

// New returns an empty memory.
func New(secret []byte) *Memory {
	word := binary.LittleEndian.Uint64
	return &Memory{k0: word(secret), k1: word(secret[8:]), multiplier: word(secret[16:]) | 1}
}

// Hash returns the hash in the mark of a value that is remembered for everyone.
func (m *Memory) Hash(value string) uint64 { return m.hash(0, value) }

// A scope keeps one session's values from another's.
func (m *Memory) hash(scope uint64, text string) uint64 {
	return siphash.Hash(m.k0^scope, m.k1, unsafe.Slice(unsafe.StringData(text), len(text)))
}

// anchors gives the slots of anchors.
func (m *Memory) anchors(scope uint64) literals.Hash {
	return literals.Hash{Salt: scope, Multiplier: m.multiplier}
}

// pair is the same in either order.
func pair(a, b uint64) uint64 { return a*b + a + b }

func (m *Memory) find(hash uint64) (trait, bool) {
	if t, found := m.young.get(hash); found {
		return t, true
	}
	return m.old.get(hash)
}

// isNews reports whether adding a mark would change anything. A value that is both weak and distinctive, as a
// word may be under two kinds, stays distinctive.
func (m *Memory) isNews(mark Mark) bool {
	held, found := m.young.get(mark.Hash)
	return !found || held.weak && !mark.weak
}

// Add remembers marks.
func (m *Memory) Add(marks []Mark) {
	if len(marks) == 0 {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, mark := range marks {
		if m.lengths == nil || m.young.count >= Capacity/2 {
			m.age()
		}
		if m.isNews(mark) {
			m.young.set(mark)
			m.index(mark.trait)
		}
	}
}

// age drops the old marks. Some secrets stay, or one large table of names would push out every password.
func (m *Memory) age() {
	var kept table
	kept.resize(len(m.young.keys)) // it is likely to fill as that did
	for mark := range m.old.all() {
		if mark.kind == placeholder.Secret && kept.count < Capacity/8 {
			kept.set(mark)
		}
	}
	m.young, m.old = kept, m.young
	m.lengths, m.long, m.starts = new([1 << 16]uint64), map[uint16][]uint16{}, new(literals.Starts)
	for _, generation := range [...]*table{&m.young, &m.old} {
		for mark := range generation.all() {
			m.index(mark.trait)
		}
	}
}

func (m *Memory) index(t trait) {
	if t.length == 0 {
		return
	}
	switch m.starts[t.slot] = 1; {
	case t.length < 64:
		m.lengths[t.slot] |= 1 << t.length
	case !slices.Contains(m.long[t.slot], t.length):
		m.lengths[t.slot] |= 1
		m.long[t.slot] = append(m.long[t.slot], t.length)
		slices.Sort(m.long[t.slot])
	}
}

// Reset forgets everything.
func (m *Memory) Reset() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.young, m.old, m.lengths, m.long, m.starts = table{}, table{}, nil, nil, nil
}

// MarkSize is the bytes that Encode writes for a mark.
const MarkSize = 14

// Encode writes marks for a vault's log.
func Encode(marks []Mark) []byte {
	data := make([]byte, 0, MarkSize*len(marks))
	for _, m := range marks {
		data = binary.BigEndian.AppendUint64(data, m.Hash)
		data = binary.BigEndian.AppendUint16(binary.BigEndian.AppendUint16(data, m.slot), m.length)
		if data = append(data, byte(m.kind), 0); m.weak {
			data[len(data)-1] = 1
		}
	}
	return data
}

// Decode reads what Encode wrote. It leaves out the kinds that a later release has added.
func Decode(data []byte) []Mark {
	marks := make([]Mark, 0, len(data)/MarkSize)
	for order := binary.BigEndian; len(data) >= MarkSize; data = data[MarkSize:] {
		if int(data[12]) < len(placeholder.Kinds) {
			marks = append(marks, Mark{order.Uint64(data), trait{order.Uint16(data[8:]), order.Uint16(data[10:]), placeholder.Kind(data[12]), data[13] == 1}})
		}
	}
	return marks
}
