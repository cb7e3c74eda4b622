// Package chars has the character classes that the whole project shares, and quick trimming.
// Its tests are small enough for the compiler to inline, so they suit inner loops.
package chars

import (
	"unicode"
	"unicode/utf8"
)

// Char is one byte of a string, or one decoded character.
type Char interface{ byte | rune }

// IsDigit reports whether c is an ASCII digit.
func IsDigit[C Char](c C) bool { return '0' <= c && c <= '9' }

// IsLower reports whether c is a small ASCII letter.
func IsLower[C Char](c C) bool { return 'a' <= c && c <= 'z' }

// IsUpper reports whether c is a capital ASCII letter.
func IsUpper[C Char](c C) bool { return 'A' <= c && c <= 'Z' }

// IsLetter reports whether c is an ASCII letter.
func IsLetter[C Char](c C) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

// IsAlnum reports whether c is an ASCII letter or digit.
func IsAlnum[C Char](c C) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' }

// IsQuote reports whether c is an ASCII quotation mark or a backtick.
func IsQuote[C Char](c C) bool { return c == '"' || c == '\'' || c == '`' }

// IsHan reports whether r is a Chinese character. The rare ones count, since people's
// names use them (䶮, 𠮷), so a Chinese character takes three bytes or four.
func IsHan(r rune) bool {
	return r >= 0x3400 && (r <= 0x9FFF && (r >= 0x4E00 || r <= 0x4DBF) ||
		0xF900 <= r && r <= 0xFAFF || 0x20000 <= r && r <= 0x3FFFF)
}

// IsWide reports whether r is a letter of Chinese, Japanese or Korean, or a full-width one.
// No space need part such a letter from the next word.
func IsWide(r rune) bool { return r >= 0x2E80 && isWideLetter(r) }

func isWideLetter(r rune) bool { return IsHan(r) || !isCommonWideMark(r) && unicode.IsLetter(r) }

// isCommonWideMark spares Chinese text a search of Unicode's tables at each comma and full stop.
func isCommonWideMark(r rune) bool { return r == '，' || r == '。' || r == '、' || r == '：' }

// IsLetterOrDigit reports whether r is a letter or digit of any script.
func IsLetterOrDigit(r rune) bool {
	if uint32(r) < utf8.RuneSelf {
		return Alnum[byte(r)]
	}
	return isLetterOrDigit(r)
}

func isLetterOrDigit(r rune) bool {
	return IsHan(r) || !isCommonWideMark(r) && (unicode.IsLetter(r) || unicode.IsDigit(r))
}

// IsBlank reports whether r is a space within a line: plain, tab, no-break or ideographic.
func IsBlank(r rune) bool { return r == ' ' || r == '\t' || r == '\u00a0' || r == '\u3000' }

// IsInvisible reports whether r is a soft hyphen, or a zero-width or direction mark.
// A reader does not see these, so they must not hide a value.
func IsInvisible(r rune) bool {
	return r == 0xAD || 0x200B <= r && (r <= 0x200F || 0x202A <= r && r <= 0x202E ||
		0x2060 <= r && r <= 0x2069 || r == 0xFEFF)
}

// Fold maps full-width forms, and typographic spaces and dashes, to ASCII.
func Fold(r rune) rune {
	switch {
	case 0xFF01 <= r && r <= 0xFF5E:
		return r - 0xFF01 + '!'
	case r < 0xA0 || r > 0x3000:
		return r
	case r == 0xA0 || r == 0x3000 || r == 0x202F || 0x2002 <= r && r <= 0x200A:
		return ' '
	case 0x2010 <= r && r <= 0x2014 || r == 0x2212:
		return '-'
	}
	return r
}

// OneOf is strings.ContainsRune for sets so small that a call would cost more than the search.
func OneOf(r rune, set string) bool {
	for _, member := range set {
		if member == r {
			return true
		}
	}
	return false
}
