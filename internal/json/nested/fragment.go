package nested

import (
	"strings"

	"github.com/mcphook/mcphook/internal/json/jsonscan"
)

// isTokens reports whether a text is JSON, JSON Lines, or a few lines of either, as an edit tool takes.
// It must show that it is no row of quoted cells: by a bracket, a member, or an indented element.
func isTokens(text string) bool {
	text = strings.TrimPrefix(text, "\ufeff")
	shows := false
	for i := jsonscan.Space(text, 0); i < len(text); i = jsonscan.Space(text, i) {
		switch c := text[i]; c {
		case '"':
			shows = shows || isIndented(text, i)
			i, _ = jsonscan.String(text, i)
		case '{', '[', ':':
			shows, i = true, i+1
		case '}', ']', ',':
			i++
		default:
			i = max(jsonscan.Number(text, i), jsonscan.Literal(text, i), jsonscan.NonFinite(text, i))
		}
		if i < 0 {
			return false
		}
	}
	return shows
}

// isIndented is false of a row that starts with an empty cell and a tab.
func isIndented(text string, at int) bool {
	before := strings.TrimRight(text[:at], " \t")
	if len(before) == at || before != "" && !strings.HasSuffix(before, "\n") {
		return false
	}
	end, _ := jsonscan.String(text, at)
	if end < 0 {
		return false
	}
	after := strings.TrimLeft(strings.TrimPrefix(text[end:], ","), " \r")
	return after == "" || after[0] == '\n'
}

// isValues reports whether a text is whole objects and arrays, one after another.
func isValues(text string) bool {
	text = strings.TrimPrefix(text, "\ufeff")
	i := jsonscan.Space(text, 0)
	for jsonscan.At(text, i) == '{' || jsonscan.At(text, i) == '[' {
		if i = jsonscan.Skip(text, i, jsonscan.DefaultMaxDepth); i < 0 {
			return false
		}
		i = jsonscan.Space(text, i)
	}
	return i == len(text)
}

// islands finds the JSON in other text, as in a log line, a fence, a diff or curl -d '{...}'.
type islands struct {
	text    string
	tried   int // no value starts before this
	lineEnd int // nor a line
}

// around returns the JSON around a span, which starts no earlier than from. It is empty if there is none.
// Spans must be asked for in order.
func (is *islands) around(at Span, from int) (island Span, partial bool) {
	// A bracket that opens no value is passed by, and the next is tried, so the depth bounds how often a byte is read.
	const depth = 32
	for is.tried = max(is.tried, from); is.tried < at.Start; {
		next := strings.IndexAny(is.text[is.tried:at.Start], "{[")
		if next < 0 {
			is.tried = at.Start
			break
		}
		start := is.tried + next
		end := jsonscan.Skip(is.text, start, depth)
		if is.tried = max(end, start+1); end >= at.End {
			return Span{start, end}, false
		}
	}
	if at.Start < is.lineEnd {
		return Span{}, false
	}
	start := is.lineEnd + strings.LastIndexByte(is.text[is.lineEnd:at.Start], '\n') + 1
	line, _, _ := strings.Cut(is.text[start:], "\n")
	is.lineEnd = start + len(line)
	if strings.HasPrefix(line, "+") || strings.HasPrefix(line, "-") { // a diff's sign
		start++
	}
	if start >= from && isTokens(is.text[start:is.lineEnd]) {
		return Span{start, is.lineEnd}, true
	}
	return Span{}, false
}
