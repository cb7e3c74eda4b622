// Package formula holds the fixed masks. Each appends to dst, so that the engine allocates nothing for a value,
// and masks each item of a list.
package formula

import (
	"strings"
	"unicode/utf8"

	"github.com/mcphook/mcphook/internal/text/chars"
)

const (
	hidden = "***"  // stands for a whole value
	gap    = "****" // stands for part of one
)

// Redact shows nothing.
func Redact(dst []byte, _ string) []byte { return append(dst, hidden...) }

// Phone shows the first three and last four characters.
func Phone(dst []byte, s string) []byte { return numbers.each(dst, s, phone) }

func phone(dst []byte, s string) []byte {
	if holdsSeveralNumbers(s) {
		return append(dst, hidden...)
	}
	return partial(dst, s, 3, 4)
}

// Address shows the first six characters.
func Address(dst []byte, s string) []byte {
	return addresses.each(dst, s, func(dst []byte, s string) []byte { return partial(dst, s, 6, 0) })
}

// Partial shows the ends of a trimmed value, or nothing if they would be all of it.
func Partial(dst []byte, s string, first, last int) []byte {
	return numbers.each(dst, s, func(dst []byte, s string) []byte { return partial(dst, s, first, last) })
}

func partial(dst []byte, s string, first, last int) []byte {
	s = chars.Trim(s)
	head, tail := after(s, first), before(s, last)
	if head >= tail {
		return append(dst, hidden...)
	}
	return append(append(append(dst, s[:head]...), gap...), s[tail:]...)
}

// Email shows the start of the local part, and the domain.
func Email(dst []byte, s string) []byte { return emails.each(dst, s, email) }

func email(dst []byte, s string) []byte {
	at := strings.IndexByte(s, '@')
	if at < 0 || strings.IndexByte(s[at+1:], '@') >= 0 {
		return append(dst, hidden...)
	}
	head := after(s[:at], 2)
	if head == at {
		head = after(s[:at], 1)
	}
	return append(append(append(dst, s[:head]...), hidden...), s[at:]...)
}

// Name shows the first character.
func Name(dst []byte, s string) []byte { return names.each(dst, s, name) }

func name(dst []byte, s string) []byte {
	if s = chars.Trim(s); s == "" {
		return append(dst, hidden...)
	}
	return append(append(dst, s[:after(s, 1)]...), '*')
}

// after returns the offset after the first n characters.
func after(s string, n int) int {
	i := 0
	for ; n > 0 && i < len(s); n-- {
		for i++; i < len(s) && !utf8.RuneStart(s[i]); {
			i++
		}
	}
	return i
}

// before returns the offset before the last n characters.
func before(s string, n int) int {
	i := len(s)
	for ; n > 0 && i > 0; n-- {
		for i--; i > 0 && !utf8.RuneStart(s[i]); {
			i--
		}
	}
	return i
}
