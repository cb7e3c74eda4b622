package placeholder

import (
	"strings"
	"unicode"

	"github.com/mcphook/mcphook/internal/text/chars"
)

// ending are the characters that can end a string, a cell or a command.
const ending = "\"'`\\$,;|<>&%#\t\r\n"

var (
	endings = chars.NewSet(ending)
	// syntax adds those that mean something in a path, a pattern, a query or a list.
	syntax = chars.NewSet(ending + "()[]{}=*?!~^/")
	// numeric are the characters of a phone number with its extension, or of a date, which is kept in one piece.
	numeric = chars.NewSet("0123456789+-()./: x")
)

// HoldsSyntax reports whether text has a character that can end a string, a cell or a command.
// Of the pieces of a value, only a secret can.
func HoldsSyntax(text string) bool {
	for i := range len(text) {
		if endings[text[i]] || text[i] < ' ' {
			return true
		}
	}
	return false
}

// Pieces calls piece for each part of a value that gets a placeholder of its own. What lies between them stays
// visible: O'Neill is NAME_…'NAME_…. So the agent escapes the quote as it would have, and restoring needs no
// knowledge of SQL or shells. A name is split into words too, so that a full name is seen to match its parts.
//
// A secret is one piece, since its punctuation is part of what is secret.
func Pieces(kind Kind, value string, piece func(start, end int)) {
	if kind == Secret || kind != Name && numeric.All(value) {
		piece(0, len(value))
		return
	}
	start := 0
	for i := 0; i < len(value); {
		if n := hiddenEscape(value[i:]); n > 0 {
			i += n
		} else if n := gap(kind, value[i:]); n > 0 {
			trimmed(value, start, i, piece)
			i += n
			start = i
		} else {
			i++
		}
	}
	trimmed(value, start, len(value), piece)
}

// trimmed leaves out the spaces around a piece, and a piece that is only ASCII punctuation.
func trimmed(value string, start, end int, piece func(start, end int)) {
	text := strings.TrimLeft(value[start:end], " ")
	start, text = end-len(text), strings.TrimRight(text, " ")
	if strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII || chars.Alnum[r] }) {
		piece(start, start+len(text))
	}
}

// Escapes of syntax, which stay visible whole so that the text around them still parses.
var visibleEscapes = []string{
	`\n`, `\r`, `\t`, `\u0027`, `\u0022`, `\u0026`, `\u003c`, `\u003e`, "%20", "%22", "%27", "%2C", "%2c",
	"&amp;", "&apos;", "&quot;", "&lt;", "&gt;", "&nbsp;", "&#39;", "&#039;", "&#x27;", "&#34;",
}

// gap returns the length of the syntax that starts text, or 0.
func gap(kind Kind, text string) int {
	switch c := text[0]; {
	case c == '\\', c == '%', c == '&':
		for _, escape := range visibleEscapes {
			if strings.HasPrefix(text, escape) {
				return len(escape)
			}
		}
		return 1
	case syntax[c], c < ' ', c == ' ' && kind == Name, strings.HasPrefix(text, ": "):
		return 1
	}
	return 0
}

// hiddenEscape returns the length of the escaped letter that starts text, as in \u5f20, %E5 or %40, or 0.
// With a placeholder for each of those, a name would be in a simple substitution cipher.
func hiddenEscape(text string) int {
	switch {
	case len(text) >= 6 && text[:2] == `\u` && chars.Hex.All(text[2:6]):
		if text[2:4] != "00" || text[4] >= '8' {
			return 6
		}
	case len(text) >= 3 && text[0] == '%' && chars.Hex.All(text[1:3]):
		if text[1] >= '8' || text[1:3] == "40" {
			return 3
		}
	}
	return 0
}
