package leftover

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// isWhole reports whether text[start:end] is a whole value: a quoted string, a cell, an element's text, or all that
// follows a label on its line.
func isWhole(text string, start, end int) bool {
	const sight = 128 // keeps the cost of a long line linear
	before, after := text[max(0, start-sight):start], text[end:min(len(text), end+sight)]
	before = before[strings.LastIndexByte(before, '\n')+1:]
	after, _, _ = strings.Cut(after, "\n")
	if strings.HasSuffix(before, "**") && strings.HasPrefix(after, "**") { // bold type
		before, after = before[:len(before)-2], after[2:]
	}
	// A line of JSON may have been cut off in the string, or be inside other quotes.
	left, _ := utf8.DecodeLastRuneInString(strings.TrimRight(before, " "))
	right, _ := utf8.DecodeRuneInString(strings.TrimLeft(after, " \r\\"))
	if before = strings.TrimSpace(before); before == "" || before == "-" {
		left = edge
	}
	switch {
	case isQuote(left):
		return right == left || right == edge || isSeparator(right)
	case left == '>':
		return right == '<'
	case strings.ContainsRune("=:：", left):
		return right == edge
	case left == ',' && strings.ContainsAny(before, "(<") && !isQuote(right):
		return false // swap(int, T*, int)
	}
	return (left == edge || isSeparator(left)) && (right == edge || isSeparator(right) || left != edge && isQuote(right))
}

// edge is what decoding gives at either end of a line.
const edge = utf8.RuneError

func isQuote(r rune) bool { return r == '"' || r == '\'' }

func isSeparator(r rune) bool { return strings.ContainsRune(",;|\t，；、", r) }

// lastCharacter also reads one that is escaped, as JSON from Python has 张: \u5f20.
func lastCharacter(s string) (r rune, size int) {
	const escaped = len(`\u5f20`)
	if n := len(s) - escaped; n >= 0 && strings.HasPrefix(s[n:], `\u`) {
		if code, err := strconv.ParseUint(s[n+2:], 16, 16); err == nil {
			return rune(code), escaped
		}
	}
	return utf8.DecodeLastRuneInString(s)
}
