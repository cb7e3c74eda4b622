package detect

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mcphook/mcphook/internal/text/chars"
	"github.com/mcphook/mcphook/internal/text/dict"
)

// role is the set of things that a word says about a value near it.
type role uint32

// lexicon gives the roles of words, which are in small letters.
type lexicon struct {
	roles *dict.Dict[role]
	// The length in bytes of the longest word that begins (opens) or ends (closes) with a
	// Chinese character, indexed by its low bits. Most are 0, which saves a look in roles.
	opens, closes [edgeSlots]uint8
}

const (
	maxWord   = 16 // bytes
	edgeSlots = 4096
)

func newLexicon(lists map[role]string) *lexicon {
	lex, roles := new(lexicon), map[string]role{}
	for r, list := range lists {
		for word := range strings.FieldsSeq(list) {
			roles[word] |= r
			if runes := []rune(word); chars.IsWide(runes[0]) {
				first, last := runes[0]%edgeSlots, runes[len(runes)-1]%edgeSlots
				lex.opens[first] = max(lex.opens[first], uint8(len(word)))
				lex.closes[last] = max(lex.closes[last], uint8(len(word)))
			}
		}
	}
	lex.roles = dict.New(roles)
	return lex
}

// foreignWordBefore returns the word that ends text if it is of an alphabet, and not all ASCII.
func foreignWordBefore(text string) string {
	ascii := chars.Letters.SkipBack(text, len(text))
	isWide := ascii >= 3 && text[ascii-3] >= 0xE3 && !utf8.RuneStart(text[ascii-2]) // or the punctuation that goes with such letters
	if ascii == 0 || text[ascii-1] < utf8.RuneSelf || isWide {
		return ""
	}
	start := len(strings.TrimRightFunc(text[:ascii], func(r rune) bool { return unicode.IsLetter(r) && !chars.IsWide(r) }))
	if start == ascii {
		return ""
	}
	return text[start:]
}

func (lex *lexicon) foreign(word string) role {
	lower := make([]byte, 0, 2*maxWord)
	for _, r := range word {
		lower = utf8.AppendRune(lower, unicode.ToLower(r))
	}
	return lex.roles.GetBytes(lower)
}

// wordAfter returns the role and end of the word at i: a whole English word, or
// the longest Chinese one in lex, or else one character.
func (s *scanner) wordAfter(i int, lex *lexicon) (found role, end int) {
	var buf [maxWord + utf8.UTFMax]byte
	word := buf[:0]
	r, end := s.next(i)
	if chars.IsLetter(r) {
		for ; chars.IsLetter(r) && len(word) < maxWord; r, end = s.next(i) {
			word, i = append(word, byte(r)|0x20), end
		}
		return lex.roles.GetBytes(word), i
	}
	longest := int(lex.opens[r%edgeSlots])
	for i = end; chars.IsHan(r) && len(word) < longest; r, i = s.next(i) {
		word = utf8.AppendRune(word, r)
		if known := lex.roles.GetBytes(word); known != 0 {
			found, end = known, i
		}
	}
	return found, end
}

// wordBefore is wordAfter in reverse. It also splits camelCase.
func (s *scanner) wordBefore(i int, lex *lexicon) (found role, start int) {
	var buf [maxWord + utf8.UTFMax]byte
	n := len(buf)
	r, start := s.prev(i)
	if word := foreignWordBefore(s.text[max(0, i-2*maxWord):i]); word != "" {
		return lex.foreign(word), i - len(word)
	}
	if chars.IsLetter(r) {
		for right := r; chars.IsLetter(r) && n > 0 && (!chars.IsUpper(right) || chars.IsUpper(r)); r, start = s.prev(i) {
			n--
			buf[n], i = byte(r)|0x20, start
			if chars.IsUpper(r) && chars.IsLower(right) {
				break
			}
			right = r
		}
		return lex.roles.GetBytes(buf[n:]), i
	}
	longest := int(lex.closes[r%edgeSlots])
	for i = start; chars.IsWide(r) && len(buf)-n < longest; r, i = s.prev(i) {
		n -= utf8.RuneLen(r)
		utf8.EncodeRune(buf[n:], r)
		if known := lex.roles.GetBytes(buf[n:]); known != 0 {
			found, start = known, i
		}
	}
	return found, start
}
