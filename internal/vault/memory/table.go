package memory

import "iter"

// A table holds traits by hash. The hashes are keyed and evenly spread, so their bits serve as places.
// A map would hash them again and take a quarter more space, in every idle guard.
type table struct {
	keys   []uint64 // 0 where there is none
	traits []trait
	count  int
}

// A table is kept half empty until it has mostPlaces, which one generation fills to three quarters.
const leastPlaces, mostPlaces = 1 << 6, 1 << 17

func keyOf(hash uint64) uint64 { return hash | 1 }

// place returns where a key is or, if it is not there, where it belongs.
func (t *table) place(key uint64) int {
	at := int(key>>24) & (len(t.keys) - 1)
	for t.keys[at] != key && t.keys[at] != 0 {
		at = (at + 1) & (len(t.keys) - 1)
	}
	return at
}

func (t *table) get(hash uint64) (_ trait, found bool) {
	if t.count > 0 {
		if at := t.place(keyOf(hash)); t.keys[at] != 0 {
			return t.traits[at], true
		}
	}
	return trait{}, false
}

// set must not be given more than a generation's marks.
func (t *table) set(mark Mark) {
	if size := len(t.keys); t.count >= size/2 && size < mostPlaces {
		t.resize(min(max(4*size, leastPlaces), mostPlaces))
	}
	at := t.place(keyOf(mark.Hash))
	if t.keys[at] == 0 {
		t.count++
	}
	t.keys[at], t.traits[at] = keyOf(mark.Hash), mark.trait
}

func (t *table) resize(size int) {
	old := *t
	*t = table{keys: make([]uint64, size), traits: make([]trait, size)}
	for mark := range old.all() {
		t.set(mark)
	}
}

func (t *table) all() iter.Seq[Mark] {
	return func(yield func(Mark) bool) {
		for at, key := range t.keys {
			if key != 0 && !yield(Mark{key, t.traits[at]}) {
				return
			}
		}
	}
}
