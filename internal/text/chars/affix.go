package chars

// PrefixAmong returns the first of the prefixes that s has, or "". None may be empty.
func PrefixAmong(s string, prefixes ...string) string {
	for _, prefix := range prefixes {
		// One byte rules out most without a call. Many Chinese characters share their first.
		if n := len(prefix); n <= len(s) && s[n-1] == prefix[n-1] && s[:n] == prefix {
			return prefix
		}
	}
	return ""
}

// SuffixAmong is the same for suffixes.
func SuffixAmong(s string, suffixes ...string) string {
	for _, suffix := range suffixes {
		if n := len(suffix); n <= len(s) && s[len(s)-1] == suffix[n-1] && s[len(s)-n:] == suffix {
			return suffix
		}
	}
	return ""
}
