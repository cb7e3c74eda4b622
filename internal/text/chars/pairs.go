package chars

// Pairs is a set of pairs of bytes. Where one byte says too little, a search for pairs stops far less often.
type Pairs struct {
	first, second [256]uint8 // a bit for each of the lists that has the byte in that place
}

// NewPairs takes up to eight lists. Each stands for any byte of its first string, followed by any of its second.
func NewPairs(lists ...[2]string) *Pairs {
	var p Pairs
	for bit, list := range lists {
		for _, c := range []byte(list[0]) {
			p.first[c] |= 1 << bit
		}
		for _, c := range []byte(list[1]) {
			p.second[c] |= 1 << bit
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
	for ; i+1 < len(text); i++ {
		if p.first[text[i]]&p.second[text[i+1]] != 0 {
			return i
		}
	}
	if i < len(text) && p.first[text[i]]&p.second[0] != 0 {
		return i
	}
	return len(text)
}
