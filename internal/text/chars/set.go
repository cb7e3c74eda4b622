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
	for uint(i) < uint(len(text)) && !s[text[i]] {
		i++
	}
	return i
}

// Any reports whether some byte of text is a member. Where none is, it is twice as quick as Find.
func (s *Set) Any(text string) bool {
	bits := (*[256]uint8)(unsafe.Pointer(s))
	for ; len(text) >= 4; text = text[4:] {
		if bits[text[0]]|bits[text[1]]|bits[text[2]]|bits[text[3]] != 0 {
			return true
		}
	}
	return s.Find(text, 0) < len(text)
}

// All reports whether every byte of text is a member.
func (s *Set) All(text string) bool {
	bits := (*[256]uint8)(unsafe.Pointer(s))
	for ; len(text) >= 4; text = text[4:] {
		if bits[text[0]]&bits[text[1]]&bits[text[2]]&bits[text[3]] == 0 {
			return false
		}
	}
	return s.Skip(text, 0) == len(text)
}
