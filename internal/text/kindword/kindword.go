// Package kindword spells the words, such as SECRET_HIDDEN, that stand for a whole value. Masking writes them, and recognition
// must know them when they come back. Unlike ***, they need no quoting in any syntax, and a search finds them with no guessing.
package kindword

import (
	"cmp"
	"strings"

	"github.com/mcphook/mcphook/internal/text/chars"
)

const suffix = "_HIDDEN"

// Kinds are the kinds of data that the product's own selectors know, and "value" for any other.
var Kinds = []string{
	"value", "secret", "id", "bank", "phone", "email", "address", "name", "ip", "birthdate", "handle", "plate", "location", "device",
}

// Of returns the word for a kind, which may be empty.
func Of(kind string) string { return strings.ToUpper(cmp.Or(kind, "value")) + suffix }

var capitals = chars.NewSet(chars.Upper)

// Length returns the length of the word that starts s, or 0.
func Length(s string) int {
	end := capitals.Skip(s, 0)
	if !strings.HasPrefix(s[end:], suffix) {
		return 0
	}
	for _, kind := range Kinds {
		if strings.EqualFold(kind, s[:end]) {
			return end + len(suffix)
		}
	}
	return 0
}

// Is reports whether s is one word and nothing else.
func Is(s string) bool { return s != "" && Length(s) == len(s) }
