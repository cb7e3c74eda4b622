package doc

import (
	"strings"

	"github.com/mcphook/mcphook/internal/json/jsonscan"
)

// Embedded JSON is JSON in a text: all of it, its lines, or a part of some prose.

// OpensJSON reports whether an object or a list starts at text[i]. It asks for a quote after the
// opening brackets, so that "[13812345678]" in prose stays text.
func OpensJSON(text string, i int) bool {
	const maxBrackets = 4
	for n := 0; n < maxBrackets && jsonscan.At(text, i)|0x20 == '{'; n++ { // the bit makes [ a {
		i = jsonscan.Space(text, i+1)
		if jsonscan.At(text, i) == '"' {
			return true
		}
	}
	return false
}

// LeadingJSON returns where the JSON that a text starts with does, or -1. That is an object or a list,
// which may be cut off, or else any string or list that is all of the text.
func LeadingJSON(text string, maxDepth int) (start int, err error) {
	start = jsonscan.Space(text, 0)
	if c := jsonscan.At(text, start); c != '"' && c|0x20 != '{' {
		return -1, nil
	}
	if OpensJSON(text, start) {
		return start, nil
	}
	switch skipValue(text, start, maxDepth) {
	case len(text):
		return start, nil
	case jsonscan.TooDeep:
		return -1, jsonscan.ErrTooDeep
	}
	return -1, nil
}

// IsJSON reports whether text is a JSON container or string, or JSON Lines.
func IsJSON(text string, maxDepth int) (bool, error) {
	i, err := LeadingJSON(text, maxDepth)
	if i < 0 || !OpensJSON(text, i) {
		return i >= 0, err
	}
	for i >= 0 && OpensJSON(text, i) {
		i = skipValue(text, i, maxDepth)
	}
	return i == len(text), nil
}

// skipValue passes the value at text[i] and the space after it, accepting what embedded JSON may hold.
func skipValue(text string, i, maxDepth int) int {
	return jsonscan.Space(text, jsonscan.Ends{}.Skip(text, i, maxDepth))
}

// NextJSON returns where the next JSON container, or string that holds a document, starts; or -1.
func NextJSON(text string, from int) int {
	for {
		quote := strings.IndexByte(text[from:], '"')
		if quote < 0 {
			return -1
		}
		quote += from
		if start := bracketsBefore(text, from, quote); start < quote || holdsDocument(text, quote) {
			return start
		}
		from = quote + 1
	}
}

// bracketsBefore returns the start of the brackets, from offset from on, that open JSON whose first quote is at i.
func bracketsBefore(text string, from, quote int) (start int) {
	start = quote
	for i := quote - 1; i >= from && strings.IndexByte("[{ \n\r\t", text[i]) >= 0; i-- {
		if text[i] <= ' ' {
			continue
		}
		if start != quote && text[i] == '{' || !OpensJSON(text, i) {
			break
		}
		start = i
	}
	return start
}

// holdsDocument reports whether the string at text[i] holds a JSON object, or has a line to itself
// and holds several, as when a tool prints what a script returned.
func holdsDocument(text string, i int) bool {
	if i > 0 && text[i-1] != '\n' {
		// An escaped quote opens nothing, and trying each would read an unclosed string again and again.
		return strings.HasPrefix(strings.TrimPrefix(text[i+1:], "["), `{\"`) && text[i-1] != '\\'
	}
	if strings.HasPrefix(strings.TrimPrefix(text[i+1:], "["), `{\"`) {
		return true
	}
	end, escaped := jsonscan.String(text, i)
	if end < 0 || !escaped || jsonscan.At(text, end) >= ' ' {
		return false
	}
	return strings.Contains(strings.TrimSuffix(text[i:end], `\n"`), `\n`)
}
