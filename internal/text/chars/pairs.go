package chars

// Pairs is a set of pairs of bytes. Where one byte says too little, a search for pairs stops far less often.
type Pairs [1 << 16]uint8 // 1 for a member, by its second byte and then its first

// NewPairs takes lists, each of which stands for any byte of its first string followed by any of its second.
func NewPairs(lists ...[2]string) *Pairs {
	var p Pairs
	for _, list := range lists {
		for _, second := range []byte(list[1]) {
			for _, first := range []byte(list[0]) {
				p[uint16(first)|uint16(second)<<8] = 1
			}
		}
	}
	return &p
}

// AllBut returns every byte that is not in excluded.
func AllBut(excluded string) string {
	var members []byte
	for c, isExcluded := range NewSet(excluded) {
		if !isExcluded {
			members = append(members, byte(c))
		}
	}
	return string(members)
}

// Find returns the start of the first pair at or after text[i], or len(text) if there is none. A zero byte follows the text.
func (p *Pairs) Find(text string, i int) int {
	_, _ = p[0], text[min(i, len(text)):] // these stand for all the checks in the loop
	for ; i < len(text)-4; i += 4 {
		even, odd := Four(text, i), Four(text, i+1)
		switch {
		case p[uint16(even)] != 0:
			return i
		case p[uint16(odd)] != 0:
			return i + 1
		case p[even>>16] != 0:
			return i + 2
		case p[odd>>16] != 0:
			return i + 3
		}
	}
	for ; i+1 < len(text); i++ {
		if p[uint16(text[i])|uint16(text[i+1])<<8] != 0 {
			return i
		}
	}
	if i < len(text) && p[text[i]] != 0 {
		return i
	}
	return len(text)
}
