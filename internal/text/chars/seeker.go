package chars

import "strings"

// A Seeker goes through a text from one member of a small set of bytes to the next. It uses the processor's
// vector search, so where members are rare it is ten times as quick as a [Set].
type Seeker struct {
	text, members string
	next          [8]int // where each member was last found, or len(text)
	first         int    // the least of those
	from          int    // where the last search started
}

// Reset starts on a text. There may be up to eight members.
func (s *Seeker) Reset(text, members string) {
	s.text, s.members, s.first, s.from = text, members, -1, 0
	for n := range s.next {
		s.next[n] = -1
	}
}

// Find returns the index of the first member at or after text[i], or len(text). It does not go back:
// for an offset before its last search it returns i, as if there were a member there.
func (s *Seeker) Find(i int) int {
	if s.first < i {
		s.advance(i)
	} else if i < s.from {
		return i
	}
	return s.first
}

func (s *Seeker) advance(i int) {
	s.first, s.from = len(s.text), i
	for n := range len(s.members) {
		if s.next[n] < i {
			s.next[n] = len(s.text)
			if at := strings.IndexByte(s.text[i:], s.members[n]); at >= 0 {
				s.next[n] = i + at
			}
		}
		s.first = min(s.first, s.next[n])
	}
}
