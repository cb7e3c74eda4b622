package formula

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mcphook/mcphook/internal/text/chars"
)

// A list says how one string holds several values. Masked as one, "18607080613, 13912345678" would give
// 186****5678, a number that belongs to nobody.
type list struct {
	separators []string // each is tried within the items of the one before
	hints      *chars.Set
	isItem     func(string) bool
}

func newList(isItem func(string) bool, separators ...string) *list {
	var firstBytes []byte // no Chinese character starts with one
	for _, r := range strings.Join(separators, "") {
		firstBytes = append(firstBytes, string(r)[0])
	}
	return &list{separators, chars.NewSet(string(firstBytes)), isItem}
}

const punctuation = ",;/|\n\t，；、"

var (
	numbers = newList(func(s string) bool { return digitsOrStars(s) >= shortestNumber }, punctuation, " ")
	cards   = newList(func(s string) bool { return digitsOrStars(s) >= shortestCard || strings.Contains(s, gap) }, punctuation, " ")
	emails  = newList(func(s string) bool { return strings.Contains(s, "@") }, punctuation, " ")
	// "Smith, Alice" is one name, and "Flat 3; 10 High Street" one address.
	names     = newList(isFullName, punctuation)
	addresses = newList(func(s string) bool { return regionLength(chars.Trim(s)) > 0 }, punctuation)
)

const (
	shortestNumber = 7
	shortestCard   = 12
)

func isFullName(s string) bool {
	s = chars.Trim(s)
	first, _ := utf8.DecodeRuneInString(s)
	return strings.ContainsAny(s, " *") || unicode.Is(unicode.Han, first)
}

// each appends the mask of each item of s, with the separators between them, or the mask of s if it is no list.
func (l *list) each(dst []byte, s string, mask func([]byte, string) []byte) []byte {
	if !l.hints.Any(s) {
		return mask(dst, s)
	}
	return l.split(dst, s, l.separators, mask)
}

func (l *list) split(dst []byte, s string, separators []string, mask func([]byte, string) []byte) []byte {
	switch {
	case len(separators) == 0:
		return mask(dst, s)
	case nextSeparator(s, separators[0]) == len(s) || !l.isList(s, separators[0]):
		return l.split(dst, s, separators[1:], mask)
	}
	for item, separator := range items(chars.Trim(s), separators[0]) {
		if item != "" {
			dst = l.split(dst, item, separators[1:], mask)
		}
		dst = append(dst, separator...)
	}
	return dst
}

func (l *list) isList(s, separators string) bool {
	count := 0
	for item := range items(s, separators) {
		if item == "" {
			continue
		}
		if count++; !l.isItem(item) {
			return false
		}
	}
	return count > 1
}

// items yields each item of s with the separators and white space after it.
func items(s, separators string) iter.Seq2[string, string] {
	return func(yield func(item, separator string) bool) {
		for rest := s; rest != ""; {
			end := nextSeparator(rest, separators)
			item := strings.TrimRightFunc(rest[:end], unicode.IsSpace)
			next := strings.TrimLeftFunc(rest[end:], func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(separators, r) })
			if !yield(item, rest[len(item):len(rest)-len(next)]) {
				return
			}
			rest = next
		}
	}
}

// nextSeparator returns the offset of the first of the separators in s, or len(s).
func nextSeparator(s, separators string) int {
	for i := separatorLeads.Find(s, 0); i < len(s); i = separatorLeads.Find(s, i+1) {
		if _, size := utf8.DecodeRuneInString(s[i:]); strings.Contains(separators, s[i:i+size]) {
			return i
		}
	}
	return len(s)
}

var separatorLeads = chars.NewSet(",;/|\n\t \xE3\xEF")

// holdsSeveralNumbers is true of what is no plain list, as in "18607080613 or 13912345678".
func holdsSeveralNumbers(s string) bool {
	const longestPhone = 15
	if len(s) <= longestPhone {
		return false
	}
	count := 0
	for part := range strings.FieldsFuncSeq(s, func(r rune) bool { return !isDigit(r) && !chars.OneOf(r, " -.()") }) {
		if digitsOrStars(part) >= shortestNumber {
			count++
		}
	}
	return count > 1
}
