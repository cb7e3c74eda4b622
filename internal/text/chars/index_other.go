//go:build !amd64 || purego

package chars

import "strings"

// skipToPair returns an offset of s, which is not empty, before which first is never followed by second.
func skipToPair(s string, first, second byte) int {
	if i := strings.Index(s, string([]byte{first, second})); i >= 0 {
		return i
	}
	return len(s) - 1
}
