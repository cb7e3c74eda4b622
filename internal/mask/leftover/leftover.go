// Package leftover finds what masks leave in a text, so that an agent cannot save it over real data.
//
// A distinctive mask, such as SECRET_HIDDEN or 138****5678, counts anywhere. A vague one, such as 张* or ***, counts only
// as a whole value: nothing can tell it from the stars of a sentence, a glob or a banner.
package leftover

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mcphook/mcphook/internal/mask/formula"
	"github.com/mcphook/mcphook/internal/text/chars"
)

// A Search calls found for each mask of one sort in text.
type Search func(text string, found func(start, end int))

// words finds what the mask hide gives for any of the kinds. It asks for no word boundary, as in /botSECRET_HIDDEN/getMe.
func words(kinds []string) Search {
	const suffix = "HIDDEN"
	return func(text string, found func(start, end int)) {
		for at := range occurrences(text, suffix) {
			// Markdown may have escaped the underscore.
			before, joined := strings.CutSuffix(text[:at], "_")
			before = strings.TrimRight(before, `\`)
			isKind := func(kind string) bool { return strings.HasSuffix(before, strings.ToUpper(kind)) }
			if i := slices.IndexFunc(kinds, isKind); joined && i >= 0 {
				found(len(before)-len(kinds[i]), at+len(suffix))
			}
		}
	}
}

// hashes finds pseudonyms.
func hashes(text string, found func(start, end int)) {
	const prefix, digits = "hash_", 16
	for at := range occurrences(text, prefix) {
		if end := at + len(prefix) + digits; end <= len(text) && chars.Hex.All(text[end-digits:end]) && !continuesHex(text[end:]) {
			found(at, end)
		}
	}
}

func continuesHex(s string) bool { return len(s) >= 4 && chars.Hex.All(s[:4]) }

// partials finds 138****5678, ****1234, zh***@example.com and 浙江省****.
func partials(text string, found func(start, end int)) {
	for start, end := range stars(text) {
		if formula.Distinctive(text[:start], end-start, text[end:]) {
			found(widened(text, start, end))
		}
	}
}

// cuts finds what other partial masks leave, such as Main S**** and ab****yz.
func cuts(text string, found func(start, end int)) {
	for start, end := range stars(text) {
		if end-start != len("****") {
			continue
		}
		from, to := widened(text, start, end)
		if utf8.RuneCountInString(text[from:start]+text[end:to]) >= 3 || isWhole(text, from, to) && to-from > end-start || followsShortWord(text[:from]) {
			found(from, to)
		}
	}
}

// followsShortWord is true before the last word of "Main S****" or "Flat ****", which has few letters or none.
func followsShortWord(before string) bool {
	word, spaced := strings.CutSuffix(before, " ")
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(word, ",."))
	return spaced && unicode.IsLetter(last)
}

// initials finds a character that passes the test and a star, such as 张*, as a whole value.
func initials(isInitial func(rune) bool) Search {
	return func(text string, found func(start, end int)) {
		for star := range stars(text) {
			initial, size := lastCharacter(text[:star])
			if size > 0 && isInitial(initial) && isWhole(text, star-size, star+1) {
				found(star-size, star+1)
			}
		}
	}
}

// whole finds a vague replacement, such as *** or "hidden", as a whole value.
func whole(replacement string) Search {
	return func(text string, found func(start, end int)) {
		for at := range occurrences(text, replacement) {
			if end := at + len(replacement); isWhole(text, at, end) {
				found(at, end)
			}
		}
	}
}

// occurrences yields each offset of part in text, overlapping ones too.
func occurrences(text, part string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for from := 0; from < len(text); from++ {
			next := strings.Index(text[from:], part)
			if from += next; next < 0 || !yield(from) {
				return
			}
		}
	}
}

var star = chars.NewSet("*")

// stars yields the start and end of each run of stars.
func stars(text string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for end := 0; ; {
			next := strings.IndexByte(text[end:], '*')
			if next < 0 {
				return
			}
			start := end + next
			if end = star.Skip(text, start); !yield(start, end) {
				return
			}
		}
	}
}

// widened takes in up to six letters and digits on each side, which the mask may have shown.
func widened(text string, start, end int) (from, to int) {
	const most = 6
	for range most {
		if r, size := utf8.DecodeLastRuneInString(text[:start]); chars.IsLetterOrDigit(r) {
			start -= size
		}
		if r, size := utf8.DecodeRuneInString(text[end:]); chars.IsLetterOrDigit(r) {
			end += size
		}
	}
	return start, end
}
