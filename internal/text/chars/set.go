package chars

import "unsafe"

// The members of the ASCII classes, for building a [Set].
const (
	Digits = "0123456789"
	Upper  = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	Lower  = "abcdefghijklmnopqrstuvwxyz"
)

// Set is a set of bytes: set[c] reports whether c is a member.
type Set [256]bool

// The sets that several packages need. Nothing may change them.
var (
	Decimal   = NewSet(Digits)
	Hex       = NewSet(Digits + "abcdefABCDEF")
	Letters   = NewSet(Upper + Lower)
	Alnum     = NewSet(Digits + Upper + Lower)
	Base64    = NewSet(Digits + Upper + Lower + "+/")
	Base64URL = NewSet(Digits + Upper + Lower + "-_")
)

// NewSet returns the set of the bytes in members.
func NewSet(members string) *Set {
	var set Set
	for i := range len(members) {
		set[members[i]] = true
	}
	return &set
}

// Skip returns the end of the run of members that starts at text[i].
func (s *Set) Skip(text string, i int) int {
	for uint(i) < uint(len(text)) && s[text[i]] {
		i++
	}
	return i
}

// SkipBack returns the start of the run of members that ends just before text[i].
func (s *Set) SkipBack(text string, i int) int {
	for i > 0 && s[text[i-1]] {
		i--
	}
	return i
}

// Find returns the index of the first member at or after text[i], or len(text) if there is none.
func (s *Set) Find(text string, i int) int {
	for _ = s[0]; i >= 0 && i < len(text)-3; i += 4 { // one bounds check for four bytes
		switch four := fourAt(text, i); {
		case s[four[0]]:
			return i
		case s[four[1]]:
			return i + 1
		case s[four[2]]:
			return i + 2
		case s[four[3]]:
			return i + 3
		}
	}
	for uint(i) < uint(len(text)) && !s[text[i]] {
		i++
	}
	return i
}

func (s *Set) bits() *[256]uint8 { return (*[256]uint8)(unsafe.Pointer(s)) }

// Any reports whether some byte of text is a member.
func (s *Set) Any(text string) bool {
	if len(text) < 4 {
		return s.Find(text, 0) < len(text)
	}
	bits := s.bits()
	for i := 4; i < len(text); i += 4 {
		if four := fourAt(text, i-4); bits[four[0]]|bits[four[1]]|bits[four[2]]|bits[four[3]] != 0 {
			return true
		}
	}
	last := fourAt(text, len(text)-4)
	return bits[last[0]]|bits[last[1]]|bits[last[2]]|bits[last[3]] != 0
}

// All reports whether every byte of text is a member.
func (s *Set) All(text string) bool {
	if len(text) < 4 {
		return s.Skip(text, 0) == len(text)
	}
	bits := s.bits()
	for i := 4; i < len(text); i += 4 {
		if four := fourAt(text, i-4); bits[four[0]]&bits[four[1]]&bits[four[2]]&bits[four[3]] == 0 {
			return false
		}
	}
	last := fourAt(text, len(text)-4)
	return bits[last[0]]&bits[last[1]]&bits[last[2]]&bits[last[3]] != 0
}
