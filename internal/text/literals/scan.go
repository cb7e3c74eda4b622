package literals

import (
	"cmp"
	"context"
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mcphook/mcphook/internal/text/chars"
	"github.com/mcphook/mcphook/internal/text/cost"
)

// ErrPeriodic is the error of a scan that would take more than linear time.
const ErrPeriodic = cost.Error("a long value is too repetitive to be looked for in the rest of the reply")

// A Text is what a scan looks through.
type Text struct {
	Text string
	// WholeWords says that no match starts or ends inside a run of ASCII letters and digits.
	WholeWords bool
	// Skipped are stretches, in order, of which only the start is tried, and only for a longer match.
	Skipped []Stretch
}

// Stretch is Text[Start:End].
type Stretch struct{ Start, End int32 }

// InsideWord reports whether offset i splits a word. The letter of an escape such as \n is not part of one.
func InsideWord(text string, i int) bool {
	if i <= 0 || i >= len(text) || !chars.Alnum[text[i]] {
		return false
	}
	return chars.Alnum[text[i-1]] && (i < 2 || text[i-2] != '\\')
}

type scanner struct {
	*Set
	Text
	visit     func(start, end int, id int32) bool
	covered   int // the end of the last match
	comparing int // bytes left to compare with long strings
}

func (s *scanner) forbids(i int) bool { return s.WholeWords && InsideWord(s.Text.Text, i) }

// Scan visits the longest match at each offset that has one, unless an earlier match covers all of it,
// until visit returns false.
func (s *Set) Scan(ctx context.Context, t Text, visit func(start, end int, id int32) bool) error {
	const (
		perCheck = 32 << 10
		// A long string is compared with text a few times. Only periodic text, which starts to match it at every offset, comes near this.
		comparedPerByte = 256
	)
	sc := scanner{Set: s, Text: t, visit: visit, comparing: comparedPerByte*len(t.Text) + 1<<16}
	last, checked, skipped := len(t.Text)-s.width, 0, t.Skipped
	for i, more := 0, s.count > 0; more && i <= last; {
		if i-checked >= perCheck {
			if checked = i; ctx.Err() != nil {
				return ctx.Err()
			}
		}
		stop := min(i+perCheck, last+1)
		if len(skipped) > 0 {
			stop = min(stop, int(skipped[0].Start))
		}
		if i < stop {
			i, more = stop, sc.tryAll(i, stop)
		} else {
			more = sc.forbids(i) || sc.try(i, int(skipped[0].End)-i)
			i, skipped = int(skipped[0].End), skipped[1:]
		}
	}
	if sc.comparing < 0 {
		return ErrPeriodic
	}
	return nil
}

// tryAll tries each offset from i to stop at which a match may start.
func (s *scanner) tryAll(i, stop int) (more bool) {
	text := s.Text.Text
	filtered := min(stop, len(text)-3) // the last few offsets are all tried
	for ; i < stop; i++ {
		if i < filtered {
			i = s.starts.Next(s.hash, text, i, filtered)
		}
		switch {
		case i == stop, !utf8.RuneStart(text[i]): // no match splits a character
		case s.forbids(i):
			i = chars.Alnum.Skip(text[:stop], i) - 1
		case !s.try(i, 0):
			return false
		}
	}
	return true
}

// try visits the longest match at offset i, if that has more than longerThan bytes.
func (s *scanner) try(i, longerThan int) (more bool) {
	found := s.longest(i, longerThan)
	if end := i + int(found.length); end > max(i+longerThan, s.covered) {
		s.covered = end
		return s.visit(i, end, found.id)
	}
	return s.comparing >= 0
}

// longest returns the longest literal at start, or an empty one. It need not find one of longerThan bytes or fewer.
func (s *scanner) longest(start, longerThan int) literal {
	text := s.Text.Text
	lengths := *s.lengthsIn(s.slot(text[start:]))
	if lengths>>longLength != 0 && start+longLength <= len(text) {
		if found := s.longestLong(start); found.length > 0 {
			return found
		}
	}
	for lengths &^= 1 << longLength; ; {
		length := bits.Len64(lengths) - 1
		if length <= longerThan {
			return literal{}
		}
		if end := start + length; end <= len(text) && !s.forbids(end) {
			if word, mark := s.endsOf(text[start:end]); *word&mark == mark {
				if e, _ := s.find(text[start:end]); e.number != 0 {
					return *s.at(int(e.number - 1))
				}
			}
		}
		lengths &^= 1 << length
	}
}

// longestLong returns the longest long string at start. That is the last one that does not sort after
// the text there, or else a prefix of what those two share.
func (s *scanner) longestLong(start int) literal {
	head := s.Text.Text[start:]
	for alike := s.long[head[:longLength]]; len(alike) > 0 && s.comparing >= 0; {
		n, _ := slices.BinarySearchFunc(alike, head, func(candidate literal, head string) int {
			shared := commonPrefix(candidate.text(), head)
			s.comparing -= shared
			return cmp.Or(strings.Compare(candidate.text()[shared:], head[shared:]), -1)
		})
		if n == 0 {
			break
		}
		last := alike[n-1]
		shared := commonPrefix(last.text(), head)
		if shared == int(last.length) && !s.forbids(start+shared) {
			return last
		}
		alike, head = alike[:n-1], head[:min(shared, int(last.length)-1)]
	}
	return literal{}
}

func commonPrefix(a, b string) (n int) {
	limit := min(len(a), len(b))
	for n+8 <= limit && wordAt(a, n) == wordAt(b, n) {
		n += 8
	}
	for n < limit && a[n] == b[n] {
		n++
	}
	return n
}
