//go:build !purego

package chars

// skipToPair returns an offset of s, which is not empty, before which first is never followed by second.
//
//go:noescape
func skipToPair(s string, first, second byte) int
