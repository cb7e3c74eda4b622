package jsonscan

import (
	"math/bits"
	"unsafe"
)

// skipMembers passes as many of an object's names and values as are written in the plainest way: a string with no
// escape or a decimal number, with no space after it. s starts with the byte before a name. It returns the offset of the
// last comma, colon or brace that it has passed, or 0. It makes no calls, so its state stays in registers.
func skipMembers(s string) (last int) {
	const margin = 16 // so that nothing below reads past the end
	end, isName := len(s)-margin, true
	for i := 1; i < end; i++ {
		switch c := byteAt(s, i); {
		case c == '"':
			for i++; i < end; i += 8 {
				if flags := special(word(s, i)); flags != 0 {
					i += bits.TrailingZeros64(flags) >> 3
					break
				}
			}
			if i >= end || byteAt(s, i) != '"' {
				return last
			}
			i++
		case c == ' ':
			continue
		case c-'1' > 8 || isName:
			return last
		default:
			if i = skipDigits(s, i+1, end); byteAt(s, i) == '.' && byteAt(s, i+1)-'0' <= 9 {
				i = skipDigits(s, i+2, end)
			}
		}
		switch c := byteAt(s, i); {
		case isName && c == ':', !isName && c == ',':
			last, isName = i, !isName
		case !isName && c == '}':
			return i
		default:
			return last
		}
	}
	return last
}

func skipDigits(s string, i, end int) int {
	for i < end && byteAt(s, i)-'0' <= 9 {
		i++
	}
	return i
}

// byteAt is s[i], for a loop that has checked its bounds.
func byteAt(s string, i int) byte {
	return *(*byte)(unsafe.Add(unsafe.Pointer(unsafe.StringData(s)), i))
}
