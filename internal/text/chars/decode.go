package chars

import "unicode/utf8"

// First is [utf8.DecodeRuneInString], and quicker on Chinese and its punctuation.
func First(s string) (r rune, size int) {
	if len(s) >= 3 && startsThree[s[0]] && s[1]&0xC0 == 0x80 && s[2]&0xC0 == 0x80 {
		return rune(s[0]&0x0F)<<12 | rune(s[1]&0x3F)<<6 | rune(s[2]&0x3F), 3
	}
	return utf8.DecodeRuneInString(s)
}

// Last is the same for [utf8.DecodeLastRuneInString].
func Last(s string) (r rune, size int) {
	n := len(s)
	if n > 0 && s[n-1] < utf8.RuneSelf {
		return rune(s[n-1]), 1
	}
	if n >= 3 && startsThree[s[n-3]] && s[n-2]&0xC0 == 0x80 && s[n-1]&0xC0 == 0x80 {
		return rune(s[n-3]&0x0F)<<12 | rune(s[n-2]&0x3F)<<6 | rune(s[n-1]&0x3F), 3
	}
	return utf8.DecodeLastRuneInString(s)
}

// startsThree has the first bytes that make a character with any two bytes that continue one.
var startsThree = *NewSet("\xE1\xE2\xE3\xE4\xE5\xE6\xE7\xE8\xE9\xEA\xEB\xEC\xEE\xEF")

// HanLeads are the first bytes of the characters from U+4000 to U+9FFF, which are nearly all of Chinese.
const HanLeads = "\xE4\xE5\xE6\xE7\xE8\xE9"

// StartsHan reports whether c is one of [HanLeads].
func StartsHan(c byte) bool { return 0xE4 <= c && c <= 0xE9 }

// HanLength returns the length of the characters from U+4000 to U+9FFF that start s.
func HanLength(s string) (n int) {
	for n < len(s)-2 && isHanAt((*[3]byte)(bytesAt(s, n))) {
		n += 3
	}
	return n
}

func isHanAt(b *[3]byte) bool {
	return StartsHan(b[0]) && (uint16(b[1])|uint16(b[2])<<8)&0xC0C0 == 0x8080
}
