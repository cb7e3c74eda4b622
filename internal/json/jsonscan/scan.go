// Package jsonscan finds where JSON tokens end, validating as it goes.
//
// Its functions take a document and an offset and return the offset after the
// token, or a negative fault. They accept what encoding/json accepts.
package jsonscan

import (
	"encoding/binary"
	"errors"
	"math/bits"
	"strings"
	"unsafe"
)

// Faults, returned in place of an offset.
const (
	Invalid = -1
	TooDeep = -2
)

// Neither error quotes the input, which may be personal data.
var (
	ErrInvalid = errors.New("not valid JSON")
	ErrTooDeep = errors.New("JSON is nested too deeply")
)

// Err returns the error for a fault, or nil for an offset.
func Err(end int) error {
	switch {
	case end >= 0:
		return nil
	case end == TooDeep:
		return ErrTooDeep
	}
	return ErrInvalid
}

// View returns b as a string without copying. b must not change while the string is in use.
func View(b []byte) string {
	return unsafe.String(unsafe.SliceData(b), len(b))
}

// At returns s[i], or 0 past the end.
func At(s string, i int) byte {
	if uint(i) < uint(len(s)) {
		return s[i]
	}
	return 0
}

var spaces = [256]bool{' ': true, '\n': true, '\r': true, '\t': true}

// Space skips white space.
func Space(s string, i int) int {
	for uint(i) < uint(len(s)) && spaces[s[i]] {
		i++
	}
	return i
}

// Word returns the eight bytes at s[i:], the first in the lowest bits.
func Word(s string, i int) uint64 { return word(s[i:i+8], 0) }

// word is Word for a loop that has checked its bounds.
func word(s string, i int) uint64 {
	return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(unsafe.Pointer(unsafe.StringData(s)), i))[:])
}

const (
	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080
)

// special flags the first quote, backslash or control byte in a word. Flags above the first may be false.
func special(w uint64) uint64 {
	// Flipping bit 1 turns a quote into 0x20 and leaves control bytes below that, so one subtraction finds both.
	return (((w ^ 2*lowBits) - 0x21*lowBits) | ((w ^ '\\'*lowBits) - lowBits)) &^ w & highBits
}

// plainEnd skips the bytes that a JSON string holds unescaped.
func plainEnd(s string, i int) int {
	for ; i+8 <= len(s); i += 8 {
		if flags := special(word(s, i)); flags != 0 {
			return i + bits.TrailingZeros64(flags)>>3
		}
	}
	for i < len(s) && s[i] >= ' ' && s[i] != '"' && s[i] != '\\' {
		i++
	}
	return i
}

// String scans the string whose opening quote is s[i], and reports whether it holds an escape.
func String(s string, i int) (end int, escaped bool) {
	// plainEnd's loop, repeated because this is the hottest code and the call shows.
	for i++; i+8 <= len(s); i += 8 {
		if flags := special(word(s, i)); flags != 0 {
			if i += bits.TrailingZeros64(flags) >> 3; s[i] == '"' {
				return i + 1, false
			}
			break
		}
	}
	if i = plainEnd(s, i); At(s, i) == '"' {
		return i + 1, false
	}
	return escapedEnd(s, i), true
}

func escapedEnd(s string, i int) int {
	for {
		switch c := At(s, i); {
		case c == '"':
			return i + 1
		case c != '\\':
			return Invalid
		case shortEscapes[At(s, i+1)] != 0:
			i += 2
		case unicodeEscape(s, i) >= 0:
			i += 6
		default:
			return Invalid
		}
		if At(s, i) != '"' {
			if i += skipQuotes(s[i:]); At(s, i) == '"' { // whose backslash has been passed
				i++
			}
		}
		i = plainEnd(s, i)
	}
}

// Number scans the number at s[i].
func Number(s string, i int) int {
	if At(s, i) == '-' {
		i++
	}
	if At(s, i) == '0' {
		i++
	} else {
		i = digits(s, i)
	}
	if At(s, i) == '.' {
		i = digits(s, i+1)
	}
	if At(s, i)|0x20 == 'e' {
		if c := At(s, i+1); c == '+' || c == '-' {
			i++
		}
		i = digits(s, i+1)
	}
	return i
}

func digits(s string, start int) int {
	i := start
	for uint(i) < uint(len(s)) && s[i]-'0' <= 9 {
		i++
	}
	if i == start {
		return Invalid
	}
	return i
}

// Literal scans the true, false or null at s[i].
func Literal(s string, i int) int { return oneOf(s, i, [...]string{"null", "true", "false"}) }

// NonFinite scans the numbers that Python writes into JSON text, and JSON does not allow.
func NonFinite(s string, i int) int { return oneOf(s, i, [...]string{"NaN", "Infinity", "-Infinity"}) }

func oneOf(s string, i int, words [3]string) int {
	for _, word := range words {
		if strings.HasPrefix(s[i:], word) {
			return i + len(word)
		}
	}
	return Invalid
}
