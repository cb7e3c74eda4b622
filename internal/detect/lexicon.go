package detect

import (
	"strings"
	"unicode/utf8"
)

// role is the set of things that a word says about a value near it.
type role uint32

// lexicon gives the roles of words: English ones in small letters, and Chinese
// ones of up to maxHanWord characters.
type lexicon map[string]role

const (
	maxWord    = 16 // bytes
	maxHanWord = 4
)

func newLexicon(lists map[role]string) lexicon {
	lex := lexicon{}
	for r, list := range lists {
		for word := range strings.FieldsSeq(list) {
			lex[word] |= r
		}
	}
	return lex
}

// wordAfter returns the role and end of the word at i: a whole English word, or
// the longest Chinese one in lex, or else one character.
func (s *scanner) wordAfter(i int, lex lexicon) (found role, end int) {
	var buf [maxWord]byte
	word := buf[:0]
	r, end := s.next(i)
	if isLetter(r) {
		for ; isLetter(r) && len(word) < maxWord; r, end = s.next(i) {
			word, i = append(word, byte(r)|0x20), end
		}
		return lex[string(word)], i
	}
	for i = end; isHan(r) && len(word) < 3*maxHanWord; r, i = s.next(i) {
		word = utf8.AppendRune(word, r)
		if known := lex[string(word)]; known != 0 {
			found, end = known, i
		}
	}
	return found, end
}

// wordBefore is wordAfter in reverse. It also splits camelCase.
func (s *scanner) wordBefore(i int, lex lexicon) (found role, start int) {
	var buf [maxWord]byte
	n := len(buf)
	r, start := s.prev(i)
	if isLetter(r) {
		for right := r; isLetter(r) && n > 0 && (!isUpper(right) || isUpper(r)); r, start = s.prev(i) {
			n--
			buf[n], i = byte(r)|0x20, start
			if isUpper(r) && isLower(right) {
				break
			}
			right = r
		}
		return lex[string(buf[n:])], i
	}
	for i = start; isHan(r) && len(buf)-n < 3*maxHanWord; r, i = s.prev(i) {
		n -= 3
		utf8.EncodeRune(buf[n:], r)
		if known := lex[string(buf[n:])]; known != 0 {
			found, start = known, i
		}
	}
	return found, start
}
