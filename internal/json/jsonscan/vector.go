package jsonscan

import (
	"encoding/binary"
	"math/bits"
)

// JSON inside a string has an escaped quote every few bytes, and a branch for each would be mispredicted. So two loops
// take many bytes at a time. These are their portable forms; vector_amd64.s has forms that are several times quicker.
// Each may stop short, at any byte, and leaves the rest to its caller.

// skipQuotesByWord returns the length of a start of s that has no control byte, and whose backslashes are exactly the
// bytes that come before a quote.
func skipQuotesByWord(s string) (i int) {
	for ; i+9 <= len(s); i += 8 {
		w := word(s, i)
		if (unequal(w, '\\')^unequal(word(s, i+1), '"')|(w-0x20*lowBits)&^w)&highBits != 0 {
			break
		}
	}
	return i
}

// unequal sets the high bit of exactly the bytes of a word that are not c, which is ASCII.
func unequal(w, c uint64) uint64 { return ((w&^highBits ^ c*lowBits) + 0x7F*lowBits) | w }

// unescapeQuotesByWord copies a start of body that has no escape but \", without its backslashes. dst must be as long as body.
func unescapeQuotesByWord(dst []byte, body string) (read, written int) {
	for read+9 <= len(body) {
		w := word(body, read)
		binary.LittleEndian.PutUint64(dst[written:], w)
		plain := bits.TrailingZeros64(^unequal(w, '\\')&highBits) >> 3
		if read, written = read+plain, written+plain; plain == 8 {
			continue
		}
		if body[read+1] != '"' {
			break
		}
		read++
	}
	return read, written
}
