package engine

// trigrams is a Bloom filter on the runs of three bytes in a text, in either case.
type trigrams [1 << 10]uint64

func trigramAt(text string, i int) uint32 {
	return (uint32(text[i]) | uint32(text[i+1])<<8 | uint32(text[i+2])<<16 | 0x202020) * 0x9E3779B1 >> 16
}

func (t *trigrams) add(text string) {
	for i := range len(text) - 2 {
		bit := trigramAt(text, i)
		t[bit/64] |= 1 << (bit % 64)
	}
}

func (t *trigrams) has(text string, i int) bool {
	bit := trigramAt(text, i)
	return t[bit/64]>>(bit%64)&1 != 0
}

// hasAny is false only if the text shares no three bytes with value.
func (t *trigrams) hasAny(value string) bool {
	for i := range len(value) - 2 {
		if t.has(value, i) {
			return true
		}
	}
	return false
}

// hasEnds is false only if the text does not hold value.
func (t *trigrams) hasEnds(value string) bool {
	return len(value) < 3 || t.has(value, 0) && t.has(value, len(value)-3)
}
