package formula

import "github.com/mcphook/mcphook/internal/text/kindword"

// Hide appends a kind's word, such as SECRET_HIDDEN, unless the value is such a word already.
func Hide(dst []byte, value, word string) []byte {
	if kindword.Is(value) {
		word = value
	}
	return append(dst, word...)
}
