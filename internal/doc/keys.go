package doc

import (
	"strings"
	"unicode/utf8"

	"github.com/mcphook/mcphook/internal/text/chars"
)

// A label in text is read backwards from its separator.

var labelPadding = chars.NewSet(" \t*.") // dots may lead to the colon

// labelBefore returns the label that ends at i, and its start. Before a colon it may be a phrase.
func (r *Reader) labelBefore(i int, phrase bool) (label string, start int) {
	from := min(i, max(r.floor, i-longestLabel))
	text := r.text[from:i]
	text = text[:labelPadding.SkipBack(text, len(text))]
	if strings.HasSuffix(text, ">") { // <b>Phone</b>:
		text = text[:max(0, strings.LastIndex(text, "</"))]
	}
	if strings.HasSuffix(text, "']") || strings.HasSuffix(text, `"]`) {
		text = text[:len(text)-1]
	}
	if quote, size := utf8.DecodeLastRuneInString(text); chars.IsQuote(quote) || quote == '”' || quote == '’' {
		text = strings.TrimRight(text[:len(text)-size], `\"`) // it may be escaped or doubled
		if strings.HasSuffix(text, " ") {
			return "", i // the quote opens something, as in the `:ssl` option
		}
		open := strings.LastIndexAny(text, "\"'`“”‘’")
		return strings.TrimLeft(text[max(0, open):], "\"'`“”‘’"), from + max(0, open)
	}
	text = strings.TrimSuffix(strings.TrimSuffix(text, "】"), " #")
	start = len(text)
	if strings.HasSuffix(text, ")") || strings.HasSuffix(text, "）") || strings.HasSuffix(text, "]") { // Phone (home), user[phone]
		open := max(0, strings.LastIndexAny(text, "(（["))
		if chars.Decimal.Skip(text, open+1) > open+len("[12") && text[open] == '[' {
			return "", i // a process and its ID, in a system's log
		}
		start = len(strings.TrimRight(text[:open], " "))
	}
	start = wordStart(text[:start])
	if before := strings.TrimRightFunc(text[:start], chars.IsBlank); len(before) < start && isLoneHan(text) && isLoneHan(before) { // 电　　话
		start = len(before) - len("电")
		return before[start:] + text[len(text)-len("话"):], from + start
	}
	if phrase {
		start = phraseStart(text, start, from > r.lineStart)
	}
	if start > 0 && start < len(text) && text[start-1] == '\\' { // an escaped line break
		start++
	}
	return strings.TrimLeft(text[start:], "-./"), from + start
}

// isLoneHan reports whether the last word of text is one Chinese character.
func isLoneHan(text string) bool {
	return len(text)-len(strings.TrimRightFunc(text, chars.IsHan)) == len("字")
}

// phraseStart moves start back over up to three words. If text is cut from a longer line, its first word may not be whole.
func phraseStart(text string, start int, cut bool) int {
	for words := 1; words < 4 && start > 1 && text[start-1] == ' '; words++ {
		before := wordStart(text[:start-1])
		if before == start-1 || !chars.IsLetter(text[before]) || text[start-2] == '.' || before == 0 && cut {
			break
		}
		start = before
	}
	return start
}

// wordStart returns the start of the word that ends text.
func wordStart(text string) int {
	start := labelBytes.SkipBack(text, len(text))
	if start == 0 || text[start-1] < utf8.RuneSelf {
		return start
	}
	return len(strings.TrimRightFunc(text[:start], func(r rune) bool {
		return chars.IsLetterOrDigit(r) || r < utf8.RuneSelf && labelBytes[r]
	}))
}
