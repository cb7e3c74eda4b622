package chars

import "unicode/utf8"

// First is [utf8.DecodeRuneInString], and several times quicker on Chinese and its punctuation.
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
