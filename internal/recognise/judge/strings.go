package judge

import (
	"unicode"
	"unicode/utf8"

	"github.com/mcphook/mcphook/internal/text/chars"
)

var numberBytes = chars.NewSet(chars.Digits + ".-")

func isBareNumber(s string) bool { return numberBytes.All(s) }

func isChinese(s string) bool { return chars.HanLength(s) == len(s) }

// wideLength returns the length of the Chinese, Japanese or Korean letters that start s.
func wideLength(s string) int {
	n := chars.HanLength(s)
	return n + run(s[n:], chars.IsWide)
}

// run returns the length of the characters of a class that start s.
func run(s string, class func(rune) bool) int {
	for i, r := range s {
		if !class(r) {
			return i
		}
	}
	return len(s)
}

// clip returns at most n bytes of s, ending on a whole character.
func clip(s string, n int) string {
	if len(s) <= n {
		return s
	}
	for n > 0 && !utf8.RuneStart(s[n]) {
		n--
	}
	return s[:n]
}

func firstRune(s string) rune {
	r, _ := chars.First(s)
	return r
}

func lastRune(s string) rune {
	r, _ := chars.Last(s)
	return r
}

func byteAt(s string, i int) byte {
	if uint(i) < uint(len(s)) {
		return s[i]
	}
	return 0
}

func hasDigit(s string) bool {
	for _, r := range s {
		if chars.IsDigit(r) || r >= utf8.RuneSelf && !chars.IsHan(r) && unicode.IsDigit(r) { // the last is slow
			return true
		}
	}
	return false
}

func trimRight(s string) string {
	for s != "" && s[len(s)-1] == ' ' {
		s = s[:len(s)-1]
	}
	return s
}
