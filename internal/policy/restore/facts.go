package restore

import (
	"strings"

	"github.com/mcphook/mcphook/internal/json/jsonscan"
	"github.com/mcphook/mcphook/internal/json/nested"
	"github.com/mcphook/mcphook/internal/mask/placeholder"
)

// Two sorts of placeholder go back only as they were shown. One that digits follow could be a miscopy.
// One for a secret with syntax in it could break any line but the one that the secret came from.
// So the vault notes a fact about each showing, and a call must have the same fact.

// Facts calls note with what a call will need to know about the placeholders in a masked JSON value.
// holdsSyntax says which are for such secrets.
func Facts(doc []byte, holdsSyntax map[placeholder.Number]bool, note func(n placeholder.Number, fact string)) {
	nested.Sites(jsonscan.View(doc), nextPlaceholder, func(s *site) {
		n := s.Found.Number
		if s.Found.tail > 0 {
			note(n, tailFact(s))
		}
		if !holdsSyntax[n] {
			return
		}
		// An edit may quote so little of a text that it is all JSON, or cut JSON so that it no longer is.
		if !s.IsWhole() {
			note(n, factOf(s.Place))
		}
		if s.Setting().Loose {
			note(n, factOf(s.Outer()))
		} else if s.In.Depth > 1 {
			note(n, factOf(s.InTop()))
		}
	})
}

func tailFact(s *site) string { return "tail " + tailOf(s) }

// isAlone reports whether a site is a whole argument, or a whole string in text that is only JSON.
func isAlone(s *site) bool { return s.IsWhole() && !s.Setting().Loose }

func lineFact(s *site) string {
	if s.Setting().Loose {
		return factOf(s.Outer())
	}
	return factOf(s.Place)
}

// sight bounds a line, so that a file of one line takes linear time.
const sight = 1024

func lineAround(text string, at nested.Span) (before, after string) {
	before, after = text[max(0, at.Start-sight):at.Start], text[at.End:min(len(text), at.End+sight)]
	if end := strings.IndexAny(after, "\r\n"); end >= 0 {
		after = after[:end]
	}
	return before[strings.LastIndexAny(before, "\r\n")+1:], after
}

// factOf is the rest of a place's line, without what a diff or a numbered listing puts before it.
// Of a table's row it is only the delimiters and quotes, so that another cell can be edited.
func factOf(at nested.Place) string {
	before, after := lineAround(at.In.Text, at.Span)
	if isRow(before, after) {
		return "row " + syntaxOf(before) + "\n" + syntaxOf(after)
	}
	return "line " + strings.TrimLeft(before, " \t0123456789+-:|→\ufeff") + "\n" + strings.TrimRight(after, " \t")
}

// isRow reports whether what lies between the parts of a line is a cell, maybe quoted, of three or more.
func isRow(before, after string) bool {
	left, right := strings.TrimRight(before, `" `), strings.TrimLeft(after, `" `)
	for _, delimiter := range [...]string{",", ";", "\t", "|"} {
		opens, closes := left == "" || strings.HasSuffix(left, delimiter), right == "" || strings.HasPrefix(right, delimiter)
		if opens && closes && strings.Count(left, delimiter)+strings.Count(right, delimiter) >= 2 {
			return true
		}
	}
	return false
}

func syntaxOf(text string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(",;\t|\"`", r) {
			return r
		}
		return -1
	}, text)
}

// LooksLikeJSON reports whether an offset in a text is in a string on a line that could be JSON's.
func LooksLikeJSON(text string, offset int) bool {
	before, after := lineAround(text, nested.Span{Start: offset, End: offset})
	quote := strings.IndexByte(before, '"')
	if quote < 0 {
		return false
	}
	isIndented := quote > 0 && strings.Trim(before[:quote], " \t+-") == ""
	return isIndented || strings.ContainsAny(before, "{[:") || strings.Contains(after, `":`)
}
