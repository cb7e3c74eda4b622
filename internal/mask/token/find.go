package token

import (
	"strings"

	"github.com/mcphook/mcphook/internal/text/chars"
)

const (
	shortestBody = 29 // the header, the tag and one byte, in Base32
	shortestPart = 20
)

var alphabet = chars.NewSet(chars.Lower + chars.Upper + "234567")

// Traces finds tokens however an agent has respelt them: as tok1\_… or tok1-…, cut short, or with no prefix.
// It needs no key, since another process may have made them.
func Traces(text string, found func(start, end int)) {
	for end := 0; end < len(text); {
		start := alphabet.Find(text, end)
		if end = alphabet.Skip(text, start); end-start < shortestPart {
			continue
		}
		body, terminated := text[start:end], strings.HasPrefix(text[end:], terminator)
		if terminated {
			end += len(terminator)
		}
		// The prefix's underscore may have become as long as &#95;.
		near := max(0, start-len("tok1&#95;"))
		if at := strings.LastIndex(asciiLower(text[near:start]), "tok1"); at >= 0 && (terminated || strings.ContainsAny(body, chars.Digits)) {
			found(near+at, end)
		} else if terminated && standsAlone(text, start, end) && isBody(body) {
			found(start, end)
		}
	}
}

// MayBeTraced is false only if Traces finds nothing in text, nor in any part of it.
func MayBeTraced(text string) bool {
	for end := 0; end < len(text); {
		start := alphabet.Find(text, end)
		if end = alphabet.Skip(text, start); end-start >= shortestPart {
			return true
		}
	}
	return false
}

func asciiLower(s string) string {
	lower := []byte(s)
	for i, c := range lower {
		if chars.Letters[c] {
			lower[i] |= 0x20
		}
	}
	return string(lower)
}

func standsAlone(text string, start, end int) bool {
	return chars.Alnum.SkipBack(text, start) == start && chars.Alnum.Skip(text, end) == end
}

// isBody passes over hexadecimal and mixed case, which digests and Base64 are in.
func isBody(s string) bool {
	lower := strings.ToLower(s)
	if len(s) < shortestBody || chars.Hex.All(s) || s != lower && s != strings.ToUpper(s) {
		return false
	}
	data, err := encoding.DecodeString(lower)
	return err == nil && encoding.EncodeToString(data) == lower
}
