//go:build !amd64 || purego

package jsonscan

func skipQuotes(s string) int { return skipQuotesByWord(s) }

func unescapeQuotes(dst []byte, body string) (read, written int) {
	return unescapeQuotesByWord(dst, body)
}
