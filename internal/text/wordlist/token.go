package wordlist

import (
	"unicode"
	"unicode/utf8"

	"github.com/mcphook/mcphook/internal/text/chars"
)

type span struct{ start, end int }

// A class says which neighbours a character forms a token with.
type class uint8

const (
	alone     class = iota // punctuation, and the letters of scripts that put no space between words
	inWord                 // other letters, and digits
	inSpace                // any run of space equals any other, so an entry may be wrapped over two lines
	invisible              // passed over
)

// These stand around a folded word. Neither is ever part of a character.
const wordStart, wordEnd = 0xFE, 0xFF

// appendToken appends the folded form of the token at or after text[i], and returns where the token is.
// If only invisible characters are left, the token is empty and at the end of the text.
func appendToken(folded []byte, text string, i int) ([]byte, span) {
	token, first := span{len(text), len(text)}, invisible
	for i < len(text) {
		if first == inWord && chars.Alnum[text[i]] { // most of English text, and quicker so
			folded, i = append(folded, text[i]|0x20), i+1
			token.end = i
			continue
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		r, c := classify(r)
		if i += size; c == invisible {
			continue
		}
		if first != invisible && c != first {
			break
		}
		if first == invisible && c == inWord {
			folded = append(folded, wordStart)
		}
		if first == invisible || c == inWord { // a run of space is folded to one
			folded = utf8.AppendRune(folded, r)
		}
		token.start, first = min(token.start, i-size), c
		if token.end = i; c == alone {
			break
		}
	}
	if first == inWord {
		folded = append(folded, wordEnd)
	}
	return folded, token
}

// classify folds away the case and width of a character, and gives its class.
func classify(r rune) (rune, class) {
	switch r = chars.Fold(r); {
	case chars.IsAlnum(r):
		return r | 0x20, inWord // digits have that bit already
	case chars.IsHan(r):
		return r, alone
	case unicode.IsSpace(r):
		return ' ', inSpace
	case r < utf8.RuneSelf:
		return r, alone
	case chars.IsInvisible(r):
		return r, invisible
	case r == '’':
		return '\'', alone
	case chars.IsWide(r) || unicode.In(r, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Variation_Selector):
		return r, alone
	case unicode.In(r, unicode.Letter, unicode.Mark, unicode.Digit):
		return unicode.ToLower(unicode.ToUpper(r)), inWord // by way of Σ, ς becomes σ
	}
	return r, alone
}

// startsWithEscape reports whether a token may be the letter of an escape and then a word, as in \nFalcon.
func startsWithEscape(text string, token span) bool {
	return token.start > 0 && token.start < len(text) && text[token.start-1] == '\\' && chars.OneOf(rune(text[token.start]), "nrt")
}
