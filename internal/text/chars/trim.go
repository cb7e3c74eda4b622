package chars

import "strings"

// Trim is strings.TrimSpace, which needs Unicode's tables to see that a Chinese character is no
// space. On a list of names and addresses that was a tenth of all the time.
func Trim(s string) string {
	if n := len(s); n >= 3 && !startsSpace[s[0]] && (s[n-1] > ' ' && (s[n-1] < 0x80 || !startsSpace[s[n-3]] && s[n-2] != 0xC2) || s[n-3:] == "。") {
		return s
	}
	return strings.TrimSpace(s)
}

// startsSpace has the first byte of each kind of white space.
var startsSpace = *NewSet("\t\n\v\f\r \xC2\xE1\xE2\xE3")
