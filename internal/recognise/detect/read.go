package detect

import (
	"strings"
	"unicode/utf8"

	"github.com/mcphook/mcphook/internal/text/chars"
)

// has reports whether the bytes at i begin with prefix.
func (s *scanner) has(i int, prefix string) bool { return strings.HasPrefix(s.text[i:], prefix) }

// skip returns the end of the run of bytes from set at i.
func (s *scanner) skip(i int, set *chars.Set) int {
	end := set.Skip(s.text, i)
	s.work += end - i
	return end
}

// byteAt returns the byte at i, or 0 outside the text.
func (s *scanner) byteAt(i int) byte {
	if uint(i) < uint(len(s.text)) {
		return s.text[i]
	}
	return 0
}

// next returns the character at i as a reader would take it, with escapes
// undone and variants folded to ASCII, and its end. Past the text it returns 0.
func (s *scanner) next(i int) (r rune, end int) {
	s.work++
	if i >= len(s.text) {
		return 0, i
	}
	c := s.text[i]
	if escapeLeads[c] {
		r, size := unescape(s.text, i)
		return chars.Fold(r), i + size
	}
	if c < utf8.RuneSelf {
		return rune(c), i + 1
	}
	r, size := chars.First(s.text[i:])
	return chars.Fold(r), i + size
}

// prev is next in reverse: the character that ends at i, and its start.
func (s *scanner) prev(i int) (r rune, start int) {
	s.work++
	if s.escaped {
		for start := max(0, i-maxEscape); start < i-1; start++ {
			if escapeLeads[s.text[start]] {
				if r, end := s.next(start); end == i {
					return r, start
				}
			}
		}
	}
	if i == 0 {
		return 0, 0
	}
	if c := s.text[i-1]; c < utf8.RuneSelf {
		return rune(c), i - 1
	}
	r, size := chars.Last(s.text[:i])
	return chars.Fold(r), i - size
}

// at is next without the position.
func (s *scanner) at(i int) rune {
	r, _ := s.next(i)
	return r
}

// before is prev without the position.
func (s *scanner) before(i int) rune {
	r, _ := s.prev(i)
	return r
}

// over returns the end of the character at i if it is one of set, and otherwise i.
func (s *scanner) over(i int, set string) int {
	if r, end := s.next(i); chars.OneOf(r, set) {
		return end
	}
	return i
}

// backOver is over in reverse.
func (s *scanner) backOver(i int, set string) int {
	if r, start := s.prev(i); chars.OneOf(r, set) {
		return start
	}
	return i
}

// run reads up to limit characters of a class at i, and returns their end and count.
func (s *scanner) run(i, limit int, class func(rune) bool) (end, count int) {
	for ; count < limit; count++ {
		r, end := s.next(i)
		if !class(r) {
			break
		}
		i = end
	}
	return i, count
}

// runBack is run in reverse.
func (s *scanner) runBack(i, limit int, class func(rune) bool) (start, count int) {
	for ; count < limit; count++ {
		r, start := s.prev(i)
		if !class(r) {
			break
		}
		i = start
	}
	return i, count
}
