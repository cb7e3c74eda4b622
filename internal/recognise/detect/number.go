package detect

import (
	"strings"

	"github.com/mcphook/mcphook/internal/text/chars"
)

const (
	minDigits = 7  // the shortest phone
	maxDigits = 19 // the longest card
	maxGroups = 8
)

// group is one run of digits in a number.
type group struct {
	sep    rune // what parts it from the group before: ' ', '-', '.' or '/'; 0 for nothing or a parenthesis
	paren  bool // it stands in parentheses
	size   int
	total  int // digits up to and including this group
	end    int
	layout int // the sizes of the groups so far, as two decimal digits each: 30404 means 3-4-4
}

// number is a run of digit groups, such as 138 1234 5678. A value may be only the start of
// the run, so the detectors try ever fewer groups: count were read, and the first n are being tried.
type number struct {
	start  int
	plus   bool
	buf    [maxDigits]byte
	groups [maxGroups]group
	count  int
	n      int
	cue    role
}

func (n *number) last() *group   { return &n.groups[n.n-1] }
func (n *number) digits() []byte { return n.buf[:n.last().total] }

// value returns the value of the digits in group g.
func (n *number) value(g int) int {
	return atoi(n.buf[n.groups[g].total-n.groups[g].size : n.groups[g].total])
}

// partedBy reports whether one separator, among seps, parts all the groups.
func (n *number) partedBy(seps string) bool {
	for _, g := range n.groups[1:n.n] {
		if g.paren || g.sep != n.groups[1].sep || !chars.OneOf(g.sep, seps) {
			return false
		}
	}
	return !n.groups[0].paren
}

// inThousands reports whether the number is grouped as an amount is.
func (n *number) inThousands() bool {
	for _, g := range n.groups[1:n.n] {
		if g.size != 3 {
			return false
		}
	}
	return n.n > 1 && n.groups[0].size <= 3 && n.partedBy(" .")
}

func atoi[T string | []byte](digits T) (value int) {
	for i := range len(digits) {
		value = value*10 + int(digits[i]-'0')
	}
	return value
}

// number examines the digits, plus sign or parenthesis at start and returns where to go on.
func (s *scanner) number(start int) int {
	n := number{start: start}
	s.readGroups(&n)
	if n.count == 0 {
		end, _ := s.run(start, len(s.text), chars.IsDigit)
		return end
	}
	if s.ipv4(&n) {
		return s.last.End
	}
	if n.groups[n.count-1].total >= minDigits && s.startsToken(&n) {
		if end, kind := s.classify(&n); kind != 0 {
			return s.found(n.start, end, kind)
		}
	}
	if n.plus || n.groups[0].paren {
		return start // the digits may be a value without it
	}
	return max(n.groups[0].end, s.address(start))
}

// classify returns the end and kind of the longest value that n begins with.
func (s *scanner) classify(n *number) (end int, kind Kind) {
	if n.plus {
		if end := s.internationalPhone(n); end > 0 {
			return end, Phone
		}
		return 0, 0
	}
	if n.startsWithDate() {
		return 0, 0
	}
	n.cue = s.cue(n.start)
	for n.n = n.count; n.n > 0 && n.last().total >= minDigits; n.n-- {
		if end := s.cnID(n); end > 0 {
			return end, CNID
		}
		if n.cue&documentWord != 0 && n.n == 1 && n.last().total <= maxDocumentDigits && !n.isTime() && s.endsToken(n.last().end) {
			return n.last().end, CNID
		}
		if n.cue&(otherWord|versionWord) != 0 && !n.groups[0].paren {
			continue
		}
		if end := s.nationalPhone(n); end > 0 {
			return end, Phone
		}
		if s.isCard(n) && s.endsToken(n.last().end) {
			return n.last().end, Card
		}
		if n.isSSN() && s.endsToken(n.last().end) {
			return n.last().end, SSN
		}
	}
	if end := s.localPhone(n); end > 0 {
		return end, Phone
	}
	return 0, 0
}

// readGroups fills n with as many whole groups as fit.
func (s *scanner) readGroups(n *number) {
	i := n.start
	if r, end := s.next(i); r == '+' {
		n.plus, i = true, end
	}
	var g group
	for n.count < maxGroups {
		r, end := s.next(i)
		g.paren = r == '('
		if g.paren {
			if n.count == 0 && s.at(end) == '+' { // (+86)
				n.plus, end = true, s.over(end, "+")
			}
			r, end = s.next(end)
		}
		for g.size = 0; chars.IsDigit(r); r, end = s.next(end) {
			if g.total == maxDigits {
				return
			}
			n.buf[g.total] = byte(r)
			digits := copy(n.buf[g.total+1:], s.text[end:chars.Decimal.Skip(s.text[:min(len(s.text), end+maxDigits)], end)]) // these need no decoding
			end += digits
			g.size, g.total, g.end = g.size+1+digits, g.total+1+digits, end
		}
		if g.size == 0 || g.paren && (r != ')' || g.size > 5) || s.besideMask(i, g) {
			return
		}
		if g.paren {
			g.end = end
		}
		g.layout = g.layout*100 + g.size
		n.groups[n.count] = g
		n.count++
		g.sep, i = s.separator(n, g.end)
	}
}

// besideMask reports whether the group at start is what a mask left showing, as in 138****5678.
func (s *scanner) besideMask(start int, g group) bool {
	return g.size <= 4 && (s.has(g.end, maskStars) || strings.HasSuffix(s.text[:start], maskStars))
}

// separator returns what may part two groups at i, and its end.
func (s *scanner) separator(n *number, i int) (sep rune, end int) {
	switch r, end := s.next(i); {
	case r == ' ' && s.has(end, "- "):
		return ' ', end + 2
	case r == ' ' || r == '-' || r == '.' || r == '/':
		return r, end
	case r == '+' && (s.text[n.start] == '%' || s.before(n.start) == '='): // a space in a query string
		return ' ', end
	}
	return 0, i
}
