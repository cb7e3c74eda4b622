package memory

import (
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/mcphook/mcphook/internal/mask/placeholder"
	"github.com/mcphook/mcphook/internal/text/chars"
)

// A makeup counts a value's characters.
type makeup struct{ lower, innerUpper, digits, wide, spaces, symbols, all int }

// The sorts of character are counted side by side, in a byte each of one word. Counters in memory would wait for each other.
const (
	aLower = 1 << (8 * iota)
	anUpper
	aDigit
	aWide // Chinese, Japanese and Korean
	aSpace
	aSymbol
	aCharacter
)

// adds is what each byte adds to the counts. A character's first byte tells its sort.
var adds = func() (of [256]uint64) {
	for c := range of {
		switch b := byte(c); {
		case !utf8.RuneStart(b):
			continue
		case b >= 0xE3:
			of[c] = aWide
		case chars.IsDigit(b):
			of[c] = aDigit
		case chars.IsUpper(b):
			of[c] = anUpper
		case chars.IsLower(b), b >= utf8.RuneSelf:
			of[c] = aLower
		case b == ' ':
			of[c] = aSpace
		case !chars.OneOf(rune(b), "._-/:"): // these only join words
			of[c] = aSymbol
		}
		of[c] += aCharacter
	}
	return of
}()

// tally counts the characters in up to 255 bytes.
func tally(text string) (counts uint64) {
	i := 0
	for ; i < len(text)-3; i += 4 {
		counts += adds[text[i]] + adds[text[i+1]] + adds[text[i+2]] + adds[text[i+3]]
	}
	for ; i < len(text); i++ {
		counts += adds[text[i]]
	}
	return counts
}

func (m *makeup) count(value string) {
	for rest := value; rest != ""; rest = rest[min(len(rest), 255):] {
		counts := tally(rest[:min(len(rest), 255)])
		n := func(unit uint64) int { return int(uint8(counts / unit)) }
		m.lower, m.innerUpper, m.digits, m.wide = m.lower+n(aLower), m.innerUpper+n(anUpper), m.digits+n(aDigit), m.wide+n(aWide)
		m.spaces, m.symbols, m.all = m.spaces+n(aSpace), m.symbols+n(aSymbol), m.all+n(aCharacter)
	}
	if value != "" && chars.IsUpper(value[0]) {
		m.innerUpper--
	}
}

// isDistinctive reports whether a value is unlikely to turn up as anything else. A word, a date and a short
// number are not: a password "minio" must not mask that word everywhere.
func isDistinctive(kind placeholder.Kind, value string) bool {
	var m makeup
	m.count(value)
	letters := m.all - m.digits - m.spaces - m.symbols
	switch {
	case kind == placeholder.Birthdate, value == "":
		return false
	case m.lower+m.innerUpper+m.wide == 0 && !chars.Letters[value[0]]:
		return m.digits >= 9 && !isCounting(value)
	case kind == placeholder.Name && m.wide > 0:
		return m.wide >= 3
	case m.wide > 0:
		return m.all >= 6
	case kind == placeholder.Name && m.spaces > 0:
		return m.all >= 6
	case m.digits > 0 && m.spaces > 0: // 763 Broadway, but not Suite 135
		return m.all >= 10
	case m.digits+m.symbols > 0:
		return m.all >= 7 && letters > 0
	case kind == placeholder.Secret && m.lower > 0 && m.innerUpper > 1:
		return m.all >= 8
	}
	return m.all >= 16 && kind != placeholder.Value
}

var counting = chars.Digits + "0"

// isCounting is true of 123456789 and 000000000, and of a date with a time. The value has nine digits or more.
func isCounting(value string) bool {
	switch {
	case len(value) >= 10 && value[4] == value[7] && !chars.IsDigit(value[4]):
		return true
	case value[1] == value[0]:
		return strings.Trim(value, value[:1]) == ""
	}
	return value[1] == value[0]+1 && strings.Contains(counting, value)
}

var wordBytes = func() (set [256]bool) {
	for c := range set {
		set[c] = c >= utf8.RuneSelf || chars.Alnum[c] || strings.ContainsRune("._-@", rune(c))
	}
	return set
}()

// words yields the parts of a text that could tell one record from another.
func words(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for start, i := 0, 0; i <= len(text); i++ {
			if i < len(text) && wordBytes[text[i]] {
				continue
			}
			word := strings.Trim(text[start:i], ".-") // a diff's sign, a full stop
			if start = i + 1; tellsApart(word) && !yield(word) {
				return
			}
		}
	}
}

// tellsApart is false of a port or a year too.
func tellsApart(word string) bool {
	if chars.Decimal.All(word) {
		return len(word) >= 6
	}
	return len(word) >= 3 && !commonCells[word]
}

var commonCells = map[string]bool{
	"true": true, "false": true, "null": true, "NULL": true, "None": true, "yes": true, "http": true, "https": true, "the": true, "and": true,
	"localhost": true, "127.0.0.1": true,
}
