package detect

import (
	"strings"

	"github.com/mcphook/mcphook/internal/text/chars"
)

// Most values that differ from record to record are codes, amounts and times. One look tells that no detector wants them.

var codeLetters = chars.NewSet(chars.Upper + chars.Lower + "-_")

// IsInert reports whether text surely holds no value: it is a timestamp, or a short code or number such as ORDER-1001 or 129.90.
func IsInert(text string) bool {
	if len(text) >= shortestSecret {
		return timestampLength(text) == len(text)
	}
	return codeLength(text) == len(text)
}

// codeLength returns the length of the letters and the few digits that start text, or -1 if the digits are too many.
func codeLength(text string) int {
	figures := codeLetters.Skip(text, 0)
	end := chars.Decimal.Skip(text, figures)
	if figures < end && end < len(text) && text[end] == '.' {
		figures, end = figures+1, chars.Decimal.Skip(text, end+1)
	}
	if end-figures >= minDigits {
		return -1
	}
	return end
}

// inertValue returns the end of the value of a log's pair at i, if it is a short code or number and the next pair follows; or else 0.
func (s *scanner) inertValue(i int) int {
	end := i + codeLength(s.text[i:min(len(s.text), i+shortestSecret-1)])
	if end <= i || !chars.IsDigit(s.text[end-1]) || s.byteAt(end) != ' ' || !chars.IsLower(s.byteAt(end+1)) {
		return 0
	}
	if s.byteAt(s.skip(end+1, codeLetters)) != '=' {
		return 0
	}
	return end
}

// timestampLength returns the length of the time such as 2025-03-01T09:30:00.250Z that starts text, or 0.
func timestampLength(text string) int {
	const date, seconds = len("2025-03-01"), len("2025-03-01T09:30:00")
	if len(text) < seconds || text[date] != 'T' || !isClockTime(text[date+1:seconds]) || !isISODate(text) {
		return 0
	}
	end := seconds
	if len(text) >= end+len(".250") && fits(text[end:], ".###") {
		end += len(".250")
	}
	if !strings.HasPrefix(text[end:], "Z") {
		return 0
	}
	return end + 1
}

func isClockTime(t string) bool {
	return len(t) == len("09:30:00") && t[2] == ':' && t[5] == ':' && pairAt(t, 0)|pairAt(t, 3)|pairAt(t, 6) >= 0
}
