package doc

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mcphook/mcphook/internal/text/chars"
)

// Many pages mark no labels, and Chrome DevTools leaves out the roles of tables and lists. What is
// left is texts in a row, whose order still says much:
//
//	"Passport"  "K4821"                               a label, then its value
//	"Name"  "Born"  "Al"  "1987"  "Cy"  "1990"        headers, then rows of the same shapes

// A placeable is a text to be labelled by its position.
type placeable struct {
	*shown
	isLink, isTitle, isField bool
	follows                  bool // nothing stands between it and the one before
	afterAction              bool // a button or a picture comes before it
	indent                   int
	shape                    shape
}

// A shape is as much of a text's look as the cells of one column share.
type shape uint8

const (
	wordsShape shape = iota
	linkShape
	titleShape // a heading, or words and a colon: neither is in a table
	emailShape
	digitsShape // a number, a date or a code
	otherShape
)

// isWords reports whether text could be a label: a few words, with at most one digit.
func isWords(text string) bool { return shapeOf(text) == wordsShape }

func shapeOf(text string) shape {
	const longest, mostWords = 48, 6
	if utf8.RuneCountInString(text) > 4*longest {
		return otherShape
	}
	var letters, digits int
	for _, r := range text {
		if chars.IsHan(r) || unicode.IsLetter(r) { // the first is quicker
			letters++
		} else if unicode.IsDigit(r) {
			digits++
		}
	}
	switch {
	case strings.Contains(text, "@"):
		return emailShape
	case digits > letters, digits >= 5 && letters <= len("September"):
		return digitsShape
	case letters == 0, digits > 1, letters > longest, strings.Count(text, " ") >= mostWords:
		return otherShape
	}
	return wordsShape
}

func (r *Reader) labelByPosition(texts []placeable) {
	for i := range texts {
		t := &texts[i]
		switch t.shape = shapeOf(r.text[t.start:t.end]); {
		case t.isTitle, r.endsInColon(*t):
			t.shape = titleShape
		case t.isLink && t.shape == wordsShape:
			t.shape = linkShape
		}
	}
	for i, run := 0, 0; i < len(texts); i++ {
		// Headers that sort their column are links. A menu's links are at another depth than what follows them.
		isWordy := texts[i].shape <= linkShape
		if isWordy && (run == 0 || texts[i].indent == texts[i-1].indent) {
			run = min(run+1, mostHeaders)
			continue
		}
		cells := 0
		if run > 1 && texts[i].shape != titleShape {
			cells = r.labelRows(texts[i-run:], run)
		}
		if i, run = i+max(cells-1, 0), 0; isWordy && cells == 0 {
			run = 1
		}
	}
	for i := 1; i < len(texts); i++ {
		if t := texts[i]; t.follows && !t.isTitle && !r.endsInColon(t) {
			before := texts[i-1]
			hasColon := r.endsInColon(before)
			// A colon may be a text of its own, as in coloured JSON.
			if sign := strings.Trim(r.text[before.start:before.end], `"' `); before.follows && slices.Contains([]string{":", wideColon, "="}, sign) {
				before, hasColon = texts[i-2], true
			}
			r.labelAfter(t, before, hasColon)
		}
	}
}

func (r *Reader) labelOf(t placeable) string { return asLabel(r.text[t.start:t.end]) }

func (r *Reader) endsInColon(t placeable) bool {
	return strings.HasSuffix(r.text[:t.end], ":") || strings.HasSuffix(r.text[:t.end], wideColon)
}

// labelAfter labels t by the text before it. A colon or a field makes that sure.
func (r *Reader) labelAfter(t, before placeable, hasColon bool) {
	text := r.text[before.start:before.end]
	switch {
	case before.isLink || before.isField:
	case isWords(text) && (hasColon || t.isField):
		t.labels = append(t.labels, guess{asLabel(text), Data})
	default:
		t.guess(guess{asLabel(lastWords(text)), Mention})
	}
}

// lastWords returns the end of a sentence that goes on in the next text, as in "My passport number is".
func lastWords(text string) string {
	const mostWords = 4
	for _, verb := range [...]string{" is", "是", "为"} {
		text = strings.TrimSuffix(text, verb)
	}
	if i := strings.LastIndexAny(text, "\n,;!?，。；"); i >= 0 {
		_, size := utf8.DecodeRuneInString(text[i:])
		text = text[i+size:]
	}
	if words := strings.Fields(text); len(words) > mostWords {
		text = strings.Join(words[len(words)-mostWords:], " ")
	}
	if !isWords(text) {
		return ""
	}
	return text
}
