package chars

import "strings"

// Index is [strings.Index] for a short part. It looks for the part's last two bytes, and so is quicker
// where the first is common: a space, or the byte that starts a sixth of all Chinese characters.
func Index(s, part string) int {
	if part == "" {
		return 0
	}
	at, n := strings.IndexByte(s, part[0]), len(part) // which is quicker still, where that byte is rare
	if at < 0 {
		return -1
	}
	for ; n >= 2 && len(s)-at > n+16; at++ {
		if at += skipToPair(s[at+n-2:], part[n-2], part[n-1]); strings.HasPrefix(s[at:], part) {
			return at
		}
	}
	if strings.IndexByte(s[at:], part[n-1]) < 0 {
		return -1
	}
	if i := strings.Index(s[at:], part); i >= 0 {
		return at + i
	}
	return -1
}

// Contains reports whether [Index] finds part in s.
func Contains(s, part string) bool { return Index(s, part) >= 0 }
