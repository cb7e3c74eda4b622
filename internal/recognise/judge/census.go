package judge

import (
	"unicode"
	"unicode/utf8"

	"github.com/mcphook/mcphook/internal/text/chars"
)

// census counts a value's characters, so that most vetoes need not read it again.
type census struct {
	digits, letters, spaces int
	upper, wide             int    // among the letters; wide ones are Chinese, Japanese or Korean
	marks                   uint32 // a bit for each punctuation mark of ASCII
}

// The counts are added up side by side in one word, in fields of this many bits.
const (
	fieldBits = 12
	fieldMax  = 1<<fieldBits - 1

	aDigit, aLetter, aSpace, anUpper, aWide = 1, 1 << fieldBits, 1 << (2 * fieldBits), 1 << (3 * fieldBits), 1 << (4 * fieldBits)
)

// What each byte adds. The first byte of an everyday Chinese character stands for all of it.
var byteCounts, byteMarks = func() (counts [256]uint64, marks [256]uint32) {
	for i, mark := range []byte("!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~") {
		marks[mark] = 1 << i
	}
	for c := range rune(utf8.RuneSelf) {
		counts[c] = countOf(c)
	}
	for _, c := range []byte(chars.HanLeads) {
		counts[c] = aLetter + aWide
	}
	return counts, marks
}()

func countOf(r rune) uint64 {
	switch {
	case chars.IsDigit(chars.Fold(r)):
		return aDigit
	case chars.IsWide(r):
		return aLetter + aWide
	case unicode.IsUpper(r):
		return aLetter + anUpper
	case unicode.IsLetter(r):
		return aLetter
	case unicode.IsSpace(r):
		return aSpace
	}
	return 0
}

func censusOf(value string) census {
	var sum uint64
	var marks uint32
	value = value[:min(len(value), fieldMax)]
	for i := 0; i < len(value); i++ {
		switch c := value[i]; {
		case c < utf8.RuneSelf:
			sum, marks = sum+byteCounts[c], marks|byteMarks[c]
		case byteCounts[c] != 0:
			sum, i = sum+byteCounts[c], i+2
		case c >= 0xC2:
			sum += countOf(firstRune(value[i:]))
		}
	}
	field := func(unit uint64) int { return int(sum / unit & fieldMax) }
	return census{field(aDigit), field(aLetter), field(aSpace), field(anUpper), field(aWide), marks}
}

// has reports whether the value has any of these punctuation marks.
func (c *census) has(marks string) bool {
	for i := 0; i < len(marks) && c.marks != 0; i++ {
		if c.marks&byteMarks[marks[i]] != 0 {
			return true
		}
	}
	return false
}
