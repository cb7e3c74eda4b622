package chars

import "strings"

// Trim is strings.TrimSpace, which needs Unicode's tables to see that a Chinese character is no
// space. On a list of names and addresses that was a tenth of all the time.
func Trim(s string) string {
	if n := len(s); n >= 3 && (graphic(s[0]) || startsNoSpace(s[0])) && (graphic(s[n-1]) || startsNoSpace(s[n-3]) && s[n-2]&0xC0 == 0x80 && s[n-1] >= 0x80 || s[n-3:] == "。") {
		return s
	}
	return strings.TrimSpace(s)
}

func graphic(c byte) bool { return c > ' ' && c < 0x80 }

// startsNoSpace reports whether c starts a character from U+4000 to U+9FFF. None of those is a space.
func startsNoSpace(c byte) bool { return c >= 0xE4 && c <= 0xE9 }

// HanLength returns the length of the characters from U+4000 to U+9FFF, which are nearly all of Chinese, that start s.
func HanLength(s string) (n int) {
	for n+3 <= len(s) && startsNoSpace(s[n]) && s[n+1]&0xC0 == 0x80 && s[n+2]&0xC0 == 0x80 {
		n += 3
	}
	return n
}
