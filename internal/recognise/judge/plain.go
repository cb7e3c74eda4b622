package judge

import (
	"strings"

	"github.com/mcphook/mcphook/internal/doc"
	"github.com/mcphook/mcphook/internal/recognise/lexicon"
	"github.com/mcphook/mcphook/internal/text/chars"
)

// Nearly all the values of a column or a log's key are written in the plainest way that their kind has.
// No veto spares such a value, and its end needs no search, so it costs one look at its bytes.

// isPlain reports whether a value of the kind is one that no veto spares.
func isPlain(kind lexicon.Kind, value string) bool {
	switch kind {
	case phone:
		return len(value) >= 7 && chars.Decimal.All(value)
	case mail:
		return emailBytes.All(value) && strings.IndexByte(value, '@') > 0
	case address:
		return isNumberedChinese(value)
	}
	return false
}

// isNumberedChinese is true of 文三路 90 号: Chinese first, and then only that, spaces and two or more digits.
func isNumberedChinese(value string) bool {
	i, digits := hanLength(value), 0
	for i > 0 && i < len(value) {
		if chars.IsDigit(value[i]) {
			digits++
		} else if value[i] != ' ' {
			return false
		}
		i += 1 + hanLength(value[i+1:])
	}
	return digits >= 2
}

// hanLength returns the length of the everyday Chinese characters that start s.
func hanLength(s string) (n int) {
	for n+lexicon.HanSize <= len(s) && s[n]-0xE4 <= 0xE9-0xE4 {
		n += lexicon.HanSize
	}
	return n
}

// quickExtent is extent, with a shortcut for the plain values of a log.
func quickExtent(s string, claim lexicon.Claim, ending doc.Ending) (start, end int) {
	if ending == doc.Word {
		if end = plainLength(claim.Kind, s); end > 0 {
			return 0, end
		}
	}
	return extent(s, claim, ending)
}

// plainLength returns the length of the value that starts s, if it is one plain word and the next pair of a log follows it; or else 0.
func plainLength(kind lexicon.Kind, s string) (n int) {
	switch kind {
	case phone:
		n = chars.Decimal.Skip(s, 0)
	case mail:
		n = emailBytes.Skip(s, 0)
	case name:
		n = hanLength(clip(s, 4*lexicon.HanSize))
	}
	if n == 0 || n > longestName || s[n-1] == '.' || byteAt(s, n) != ' ' {
		return 0
	}
	if key := s[n+1:]; !chars.IsLetter(byteAt(key, 0)) || !startsPair(clip(s[n:], longestName/2)) {
		return 0
	}
	return n
}
