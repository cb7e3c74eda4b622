package formula

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mcphook/mcphook/internal/text/chars"
)

// Distinctive reports whether a run of stars, between before and after, is part of a mask that nothing else looks like:
// 138****5678, ****1234, zh***@example.com or 浙江省****. It also takes a longer run, as bold type in Markdown makes one.
func Distinctive(before string, stars int, after string) bool {
	if domain, isEmail := strings.CutPrefix(after, "@"); isEmail {
		return stars >= len(hidden) && startsDomain(domain)
	}
	if stars < len(gap) {
		return false
	}
	last, _ := utf8.DecodeLastRuneInString(before)
	return strings.ContainsRune(regionEnds, last) || startsWithNumberEnd(after)
}

// startsWithNumberEnd passes over a banner such as "**** 2019".
func startsWithNumberEnd(s string) bool {
	if len(s) < 4 || !endsNumber(s[:4]) {
		return false
	}
	return chars.Alnum[s[0]] || len(s) == 4 || !chars.Decimal[s[4]]
}

var numberEnd = chars.NewSet(chars.Digits + chars.Upper + " .-")

// endsNumber reports whether four bytes are like the end of a phone, card or account number: 5678, "6 78" or 3M02.
func endsNumber(four string) bool {
	digits, spaced := 0, 0
	for i := range len(four) {
		if chars.Decimal[four[i]] {
			digits++
		} else if !chars.Alnum[four[i]] {
			spaced++
		}
	}
	return numberEnd.All(four) && chars.Alnum[four[3]] && (digits >= 3 || digits == 2 && spaced == 0)
}

func startsDomain(s string) bool {
	first, _ := utf8.DecodeRuneInString(s)
	return unicode.IsLetter(first) || unicode.IsDigit(first)
}
