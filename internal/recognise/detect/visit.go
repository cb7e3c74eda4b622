package detect

import (
	"strings"
	"unicode/utf8"

	"github.com/mcphook/mcphook/internal/text/chars"
)

// scan visits the anchors from i up to end. No word starts before from. It returns where the last visit ended.
func (s *scanner) scan(from, i, end int) int {
	// The search for an anchor stops at end, with one more byte since an anchor is a pair.
	for text := s.text[:min(end+1, len(s.text))]; i < end; i = anchors.Find(text, i) {
		next := 0
		switch c := text[i]; {
		case chars.Alnum[c]:
			next = s.word(s.wordStart(from, i), i)
		case c == '_' || c == '.' || c == '=' || c == '-' || c == ':':
			next = s.joiner(from, i)
		case c == haoTail:
			next = s.spelledAddress(i + 1)
		default:
			next = s.symbol(from, i)
		}
		i = max(next, i+1)
		from = i
	}
	return from
}

// Each of the functions below tries the detectors for one sort of anchor, and
// returns where to go on, or 0 to go on just after the anchor.

// wordStart returns the start of the letters before i, which the scan has jumped over.
func (s *scanner) wordStart(from, i int) int {
	for i > from && chars.Letters[s.text[i-1]] {
		i--
	}
	return i
}

// joiner examines the punctuation at i, which may end the prefix of a key, as in "sk-".
func (s *scanner) joiner(from, i int) int {
	if start := s.wordStart(from, i); start < i && formats.mayStart(s.text[start:], i-start) {
		if end := s.secret(start, i); end > 0 {
			return end
		}
	}
	switch c, next := s.text[i], s.byteAt(i+1); {
	case c == ':' && next == '/':
		return s.urlPassword(i)
	case c == '=':
		return s.inertValue(i + 1)
	case c != '-':
	case s.has(i, pemBegin):
		return s.privateKey(i)
	case s.has(i, pemEnd):
		return s.keyTail(i)
	case chars.OneOf(rune(s.byteAt(i-1)), ` "'`):
		return s.flag(i)
	}
	return 0
}

// symbol examines the character at i, which may be escaped or full-width.
func (s *scanner) symbol(from, i int) int {
	r, end := s.next(i)
	s.escaped = s.escaped || end > i+1 && escapeLeads[s.text[i]]
	switch {
	case r == '@':
		return max(end, s.email(i, end))
	case r == '+' || r == '(' || chars.IsDigit(r):
		return max(end, s.number(i))
	case r == '=':
		return max(end, s.joiner(from, i))
	case r == '$' && !chars.IsAlnum(s.byteAt(i-1)) && formats.mayStart(s.text[i:], 0):
		return max(end, s.secret(i, i))
	}
	return end
}

// word examines the run of ASCII letters and digits at start, whose first anchor is at i.
func (s *scanner) word(start, i int) int {
	figures := s.skip(i, chars.Letters)
	end := s.skip(figures, chars.Alnum)
	if formats.mayStart(s.text[start:], end-start) {
		if secretEnd := s.secret(start, end); secretEnd > 0 {
			return secretEnd
		}
	}
	after := s.byteAt(end)
	if after == '-' && end-start == 8 && isUUID(s.text[start:]) {
		return start + len(uuidShape)
	}
	if start == i {
		if next := s.identityCode(start, figures, end); next > 0 {
			return next
		}
	}
	if chars.IsDigit(s.text[start]) {
		return s.digitWord(start, end)
	}
	if start >= len("京") && chars.StartsHan(s.text[start-len("京")]) && chars.IsUpper(s.text[start]) {
		if plateEnd := s.plate(start); plateEnd > 0 {
			return plateEnd
		}
	}
	if after == '_' && isStandIn(s.text[start:end+1]) {
		return s.skip(end+1, chars.Alnum)
	}
	return max(end, s.letterWord(start, figures, end))
}

// identityCode examines text[start:end], a word that begins with a capital or a digit and has letters up to figures.
func (s *scanner) identityCode(start, figures, end int) int {
	after := s.byteAt(end)
	if after == '<' || end-start >= passportLine || escapeLeads[after] && s.at(end) == '<' {
		if lineEnd := s.machineLine(start); lineEnd > 0 {
			return lineEnd
		}
	}
	if figures < end || after == '-' {
		return s.nationalID(start, end)
	}
	return 0
}

// digitWord examines text[start:end], a word that begins with a digit.
func (s *scanner) digitWord(start, end int) int {
	if end-start == len("2001") {
		if s.byteAt(end) == '-' && isISODate(s.text[start:]) {
			if n := timestampLength(s.text[start:]); n > 0 && s.byteAt(start+n) == ' ' {
				return start + n
			}
			return start + len("2001-01-01")
		}
		if next := max(s.ipv6(start, end), s.pgpass(start, end)); next > 0 {
			return next
		}
	}
	if s.isShortNumber(start) {
		return max(end, s.address(start))
	}
	return max(end, s.number(start))
}

// isShortNumber reports whether the digits at start are surely too few for a phone, card, ID or
// IP address. Most numbers are, and this is much quicker than reading their groups.
func (s *scanner) isShortNumber(start int) bool {
	digits, groups := 0, 1
	for i := start; digits < minDigits && groups < len("1234"); i++ {
		switch c := s.byteAt(i); {
		case chars.IsDigit(c):
			digits++
		case c == ' ' || c == '-' || c == '.' || c == '/' || c == '+':
			groups++
		case chars.StartsHan(c):
			return true
		default:
			return c < utf8.RuneSelf && c != '(' && !escapeLeads[c]
		}
	}
	return false
}

// letterWord examines text[start:end], a word that has letters up to figures.
func (s *scanner) letterWord(start, figures, end int) int {
	switch word := s.text[start:end]; {
	case len(word) == len("bearer") && word[0]|0x20 == 'b' && strings.EqualFold(word, "bearer"):
		return s.credential(end, isBearerToken)
	case word == "Basic":
		return s.credential(end, isBasicCredential)
	case strings.HasPrefix(word, "eyJ"):
		return s.jwt(start)
	case figures == start+1 && end-start <= 3 && chars.IsUpper(s.text[start]): // a building: A座, D3栋
		return s.address(start)
	case figures == end:
		return 0
	case figures == start+2 && s.iban(start):
		return s.last.End
	case figures > start+1 && !s.isShortNumber(figures) && s.roleOf(start, figures)&labels != 0: // tel13812345678
		return s.number(figures)
	default:
		return s.document(start, figures, end)
	}
}
