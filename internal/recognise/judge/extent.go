package judge

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mcphook/mcphook/internal/doc"
	"github.com/mcphook/mcphook/internal/recognise/lexicon"
	"github.com/mcphook/mcphook/internal/text/chars"
)

// Where the syntax does not say how far a value goes, its kind does.

// longestValue bounds, in bytes, an open-ended value of any kind but a secret.
const longestValue = 256

// extent returns where the value that starts s lies in it.
func extent(s string, claim lexicon.Claim, ending doc.Ending) (start, end int) {
	if strings.HasPrefix(s, "**") && byteAt(s, 2) != '*' { // emphasis
		start = len("**")
		s, _, _ = strings.Cut(s, "** ")
		s = strings.TrimSuffix(s, "**")
	}
	if claim.Kind == secret {
		start += schemeLength(s[min(start, len(s)):])
	}
	s = s[min(start, len(s)):]
	if n := maskLength(claim.Kind, s); n > 0 {
		return start, start + n
	}
	if claim.Kind == secret {
		return start, start + secretLength(s, ending)
	}
	s = clip(s, longestValue)
	if ending == doc.Query {
		s = s[:anyValue(s, ending)]
		if strings.ContainsAny(s, "\u00a0+%") {
			return start, start + len(s)
		}
	}
	end = lengthOf(s, claim.Kind, ending)
	if end > 0 && byteAt(s, end) == '*' && (byteAt(s, end+2) == '*' || chars.IsAlnum(byteAt(s, end+1))) {
		return 0, 0 // it is the part that some other mask left showing
	}
	return start, start + end
}

func lengthOf(s string, kind lexicon.Kind, ending doc.Ending) int {
	switch kind {
	case phone:
		return phoneLength(s)
	case mail, handle:
		return email(s)
	case id, bank:
		return numberLength(s)
	case birthdate:
		return dateLength(s)
	case lexicon.Location, lexicon.Device:
		return len(strings.TrimRight(s[:serialBytes.Skip(s, 0)], ".:"))
	case plate:
		province := run(clip(s, lexicon.HanSize), chars.IsHan)
		n := province + numberLength(s[province:])
		if rest, dotted := strings.CutPrefix(s[n:], "·"); dotted {
			return len(s) - len(rest) + numberLength(rest)
		}
		return n
	}
	if kind == name {
		s = clip(s, longestName+longestName/2)
	}
	s = s[:min(nextLabel(s), unmatched(s))]
	if stop := strings.IndexAny(s, "\t\n|;\"`<\\*；。！？"); stop >= 0 {
		s = s[:stop]
	}
	switch {
	case kind == name && chars.IsWide(firstRune(s)):
		return wideName(s)
	case kind == name:
		return latinName(s, ending)
	case strings.ContainsFunc(clip(s, 12), chars.IsWide):
		return wideAddress(s)
	}
	return latinAddress(s, ending)
}

// listGap returns the length of what starts s, if it may part two values of the kind.
func listGap(s string, kind lexicon.Kind) int {
	if strings.HasPrefix(s, "、") {
		return len("、")
	}
	gap := run(clip(s, 4), func(r rune) bool { return chars.OneOf(r, " ,;/，") })
	switch next := clip(s[gap:], 32); {
	case kind == name && strings.HasPrefix(next, "and "):
		return gap + len("and ")
	case strings.TrimSpace(s[:gap]) == "":
	case kind == name, kind == phone && strings.ContainsAny(next[:phoneLength(next)], "-+( "):
		return gap
	}
	return 0
}

// anyValue returns the length of the value, of no known kind, that starts s.
func anyValue(s string, ending doc.Ending) int {
	stops := [...]string{doc.Line: "\t|，；。", doc.Phrase: "\t|,;\"，；。", doc.Word: "\t|,;&\"，；。", doc.Query: "\t &#\"'<>)"}[ending]
	window := clip(s, longestValue)
	end := min(nextLabel(window), unmatched(window))
	if end == 0 || end == len(window) {
		end = len(s)
	}
	if stop := strings.IndexAny(s[:end], stops); stop >= 0 {
		return stop
	}
	if end == len(s) {
		return end
	}
	return len(strings.TrimRight(s[:end], " ,;，；。(（"))
}

// unmatched returns the index of the first bracket in s that closes none in s, or len(s).
func unmatched(s string) int {
	depth := 0
	for i, r := range s {
		switch r {
		case '(', '[', '{', '（', '【':
			depth++
		case ')', ']', '}', '）', '】':
			depth--
			if depth < 0 {
				return i
			}
		}
	}
	return len(s)
}

// startsPair reports whether s is a separator and then key=value.
func startsPair(s string) bool {
	return len(s) > 2 && (s[0] == ' ' || s[0] == '&') && byteAt(s, keyBytes.Skip(s, 1)) == '='
}

var separators = chars.NewSet(":=\xEF")

// nextLabel returns where the first label in s starts, or len(s).
func nextLabel(s string) int {
	for i := separators.Find(s, min(1, len(s))); i < len(s); i = separators.Find(s, i+1) {
		isTime := chars.IsDigit(s[i-1]) && chars.IsDigit(byteAt(s, i+1))
		if s[i] == 0xEF && !strings.HasPrefix(s[i:], "：") || s[i] == ':' && (isTime || strings.HasPrefix(s[i:], "://")) {
			continue
		}
		text := strings.TrimRight(s[:i], "*")
		if chars.IsWide(lastRune(text)) {
			return wideLabel(text)
		}
		if start := latinLabel(text, s[i] != '='); start < len(text) {
			return start
		}
	}
	return len(s)
}

func isLatin(r rune) bool {
	return chars.IsLetterOrDigit(r) && !chars.IsWide(r) || r == '_' || r == '-' || r == '.'
}

// latinLabel returns the start of the last word of text or, for a phrase, of the known words before it.
func latinLabel(text string, phrase bool) int {
	start := len(strings.TrimRightFunc(text, isLatin))
	for phrase && start < len(text) && byteAt(text, start-1) == ' ' {
		before := len(strings.TrimRightFunc(text[:start-1], isLatin))
		if before == 0 || !lexicon.LookUp(text[before:start-1]).Has(lexicon.KeyWord) {
			break
		}
		start = before
	}
	return start
}

// wideLabel returns the start of the Chinese label that ends text. If nothing parts it
// from the value before it, it is made of known words, or else of two characters.
func wideLabel(text string) int {
	const han = lexicon.HanSize
	if start := len(strings.TrimRightFunc(text, chars.IsWide)); start > 0 && !unicode.IsDigit(lastRune(text[:start])) {
		return start
	}
	start := len(text)
	for n := 5 * han; n >= 2*han; n -= han {
		if start >= n && lexicon.LookUp(text[start-n:start]).Has(lexicon.KeyWord) {
			start, n = start-n, 6*han
		}
	}
	if start == len(text) {
		return len(clip(text, max(0, start-2*han)))
	}
	return start
}

// phoneLength returns the length of the phone number that starts s, with its extension.
func phoneLength(s string) int {
	end, digits, group := 0, 0, 0
	international := strings.HasPrefix(s, "00") || strings.ContainsAny(clip(s, 4), "+＋")
	for i, r := range s {
		if unicode.IsDigit(r) {
			digits, group, end = digits+1, group+1, i+utf8.RuneLen(r)
			continue
		}
		// A number that is long enough goes on only if it comes in short groups and has room.
		r = chars.Fold(r)
		next := chars.Decimal.Skip(s, min(i+1, len(s))) - i - 1
		full := digits >= 10 && (r == '(' || r == ' ' && (!international || group > 6 || next < 2 || digits+next > 15))
		if full || i > end+len("）") || !chars.OneOf(r, " +-()._") {
			break
		}
		group = 0
	}
	for _, mark := range [...]string{"x", " x", " ext. ", " ext ", " ext.", "转"} {
		if extension, found := strings.CutPrefix(s[end:], mark); found && end > 0 && chars.IsDigit(byteAt(extension, 0)) {
			return end + len(mark) + run(extension, unicode.IsDigit)
		}
	}
	return end
}

var serialBytes = chars.NewSet(chars.Digits + "abcdefABCDEF.:-")

var emailBytes = chars.NewSet(chars.Lower + chars.Digits + "@.")

func email(s string) int {
	n := emailBytes.Skip(s, 0)
	n += run(s[n:], func(r rune) bool { return isLatin(r) || chars.OneOf(r, "@+%'’") })
	return len(strings.TrimRight(s[:n], ".-'’"))
}

// numberLength returns the length of the document or account number that starts s.
func numberLength(s string) int {
	isPart := func(r rune) bool { return unicode.IsDigit(r) || r < utf8.RuneSelf && isLatin(r) }
	end := run(s, isPart)
	grouped := end > 0 && end <= 8 && (hasDigit(s[:end]) || strings.ToUpper(s[:end]) == s[:end])
	for grouped && byteAt(s, end) == ' ' && s[end-1] != '.' {
		group := s[end+1:][:run(s[end+1:], isPart)]
		// Some of an IBAN's groups are all capitals.
		if group == "" || len(group) > 10 || chars.OneOf(rune(byteAt(s, end+1+len(group))), "/:=") || strings.ToUpper(group) != group ||
			!hasDigit(group) && len(group) > 4 || !hasDigit(group) && byteAt(s, end+1+len(group)) == ' ' && len(group) == 3 {
			break
		}
		end += 1 + len(group)
	}
	return len(strings.TrimRight(s[:end], ".-"))
}

// dateLength returns the length of the date that starts s: up to three numbers or months, with what joins them.
func dateLength(s string) int {
	const months = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC"
	end := 0
	for i, parts := 0, 0; parts < 3; parts++ {
		word := s[i:chars.Alnum.Skip(s, i)]
		if word == "" || !chars.IsDigit(word[0]) && (len(word) < 3 || !chars.IsUpper(word[0]) || !strings.Contains(months, word[:3])) {
			break
		}
		end = i + len(word)
		if chars.IsDigit(word[0]) && strings.Contains(word, "T") {
			return i + strings.IndexByte(word, 'T')
		} else if len(word) >= 8 && chars.IsDigit(word[0]) {
			break
		}
		end += run(clip(s[end:], lexicon.HanSize), func(r rune) bool { return chars.OneOf(r, "年月日号") })
		i = end + run(clip(s[end:], 2), func(r rune) bool { return chars.OneOf(r, " ,-/.") })
	}
	return end
}
