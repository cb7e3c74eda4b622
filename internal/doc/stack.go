package doc

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mcphook/mcphook/internal/text/chars"
)

// stack reads lines in which labels and values take turns with no colon, as in the text of a page:
//
//	Date of birth
//	1987-05-31
//	Plan
//	Team
func (r *Reader) stack(i int) int {
	if r.batch.Format != Text || r.top() != nil || !r.takesTurns(i) {
		return i
	}
	var before span
	for line, ok := r.bareLine(i); ok && !r.stopped; line, ok = r.bareLine(i) {
		t := shown{span: line}
		if label := r.text[before.start:before.end]; isWords(label) {
			t.labels = []guess{{asLabel(label), Mention}}
		}
		r.addShown(t)
		before, i = line, r.nextLine(line.end)
	}
	return i
}

var pairSyntax = chars.NewSet("\n\r\t:=|<{\"`#;")

// bareLine returns the line at i, if it is short, starts with a word or a number, and has no syntax of its own.
func (r *Reader) bareLine(i int) (line span, ok bool) {
	const longest = 120
	end := r.seek(i, min(i+longest, r.limit), pairSyntax)
	endsLine := end == r.limit || chars.OneOf(rune(r.text[end]), "\r\n")
	first, _ := utf8.DecodeRuneInString(r.text[i:end])
	return span{start: i, end: end}, endsLine && (unicode.In(first, unicode.Letter, unicode.Digit) || chars.OneOf(first, "+(")) && !isSQL(r.text[i:end])
}

// takesTurns reports whether the next few lines have a value between two labels. A list has its values together.
func (r *Reader) takesTurns(i int) bool {
	const sampled = 12
	afterValue := false
	for n := range sampled {
		line, ok := r.bareLine(i)
		if !ok {
			return false
		}
		text := r.text[line.start:line.end]
		isLabel := !strings.HasSuffix(text, "。") && isWords(text) && !strings.Contains(text, ",") // or it is a row of CSV
		if afterValue || n == 0 && !isLabel {
			return isLabel
		}
		afterValue, i = !isLabel, r.nextLine(line.end)
	}
	return false
}
