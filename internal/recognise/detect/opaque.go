package detect

import (
	"strings"

	"github.com/mcphook/mcphook/internal/text/chars"
)

// inBase64 reports whether text[start:end] lies inside Base64 data, where it looks like a value
// only by chance. A URL's path uses the same characters, but far fewer capitals.
func (s *scanner) inBase64(start, end int) bool {
	const reach, minAround = 64, 24
	for i := start; i < end; i++ {
		if !chars.Base64[s.text[i]] {
			return false
		}
	}
	var around, upper, lower int
	count := func(i, step int) (stop int) {
		for n := 0; n < reach && 0 <= i && i < len(s.text) && chars.Base64[s.text[i]]; n, i = n+1, i+step {
			around++
			if c := rune(s.text[i]); chars.IsUpper(c) {
				upper++
			} else if chars.IsLower(c) {
				lower++
			}
		}
		return i
	}
	if stop := count(start-1, -1); stop >= 0 && s.text[stop] == '.' { // the end of a host name
		return false
	}
	count(end, 1)
	return around >= minAround && upper*4 >= around && lower*16 >= around
}

const uuidShape = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx"

// isUUID reports whether text starts with a UUID, whose groups can by chance pass for a card or an IBAN.
func isUUID(text string) bool {
	for i := range len(uuidShape) {
		if i == len(text) || uuidShape[i] == '-' != (text[i] == '-') || text[i] != '-' && !chars.Hex[text[i]] {
			return false
		}
	}
	return true
}

// isStandIn reports whether value is what a mask leaves or puts in a value's place.
func isStandIn(value string) bool {
	return strings.Contains(value, "***") || strings.Contains(value, "_HIDDEN") || strings.HasPrefix(value, "tok1_") ||
		strings.HasPrefix(value, "hash_") || strings.HasPrefix(value, "audit_")
}

// maskStars is what the phone, card and address masks put beside the part they keep.
const maskStars = "****"
