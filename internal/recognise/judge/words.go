package judge

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/mcphook/mcphook/internal/doc"
	"github.com/mcphook/mcphook/internal/recognise/lexicon"
	"github.com/mcphook/mcphook/internal/recognise/names"
	"github.com/mcphook/mcphook/internal/text/chars"
)

// These give the extents of the values that are made of words: names, addresses and passwords.

// afterName holds the characters that start the prose after a Chinese name.
const afterName = "的是在于已和与及将等请说先女来"

// wideName returns the length of the Chinese name that starts s.
func wideName(s string) int {
	const han = lexicon.HanSize
	words := s[:run(s, func(r rune) bool { return chars.IsWide(r) || r == '·' })]
	surname := lexicon.Surname(words)
	switch {
	case byteAt(s, len(words)) == ' ' && (len(words) == han || len(words) == 2*han && surname != han): // the surname is apart
		if given := run(s[len(words)+1:], chars.IsWide); given > 0 && given <= 2*han {
			return len(words) + 1 + given
		}
	case len(words) <= 4*han, strings.Contains(words, "·"), isOrganisation(&candidate{value: words, census: census{wide: len(words) / han}}):
	case surname > 0:
		// Prose follows with no space. A given name has two characters, unless the second starts the prose.
		if end := len(clip(words, surname+han)); chars.OneOf(firstRune(words[end:]), afterName) {
			return end
		}
		return len(clip(words, surname+2*han))
	case len(words) > 8*han, chars.OneOf(firstRune(words), "请不未没必要"):
		return 0
	}
	return len(words)
}

// latinName returns the length of the name that starts s: its capitalised words or, in lower-case text, up to three.
func latinName(s string, ending doc.Ending) int {
	capitals, most := !unicode.IsLower(firstRune(s)), 6
	switch {
	case !capitals && ending >= doc.Word:
		most = 1
	case !capitals:
		most = 3
	}
	end := 0
	for i, words := 0, 0; words < most; i, words = i+spaceLength(s[i:]), words+1 {
		word := s[i:][:run(s[i:], isNamePart)]
		bare := strings.TrimRight(word, ".'-")
		lower := unicode.IsLower(firstRune(word))
		if bare == "" || words > 0 && hasDigit(word) || lower && lexicon.LookUp(bare).Has(lexicon.Prose) {
			break
		}
		if !capitals || !lower {
			end = i + len(bare)
		} else if !lexicon.LookUp(word).Has(lexicon.Particle) {
			break
		}
		i += len(word)
		if words == 0 && ending == doc.Line && byteAt(s, i) == ',' {
			i++ // Smith, John
		}
		if !nameGoesOn(word, s[i:]) {
			break
		}
	}
	return end
}

// spaceLength returns the length of the space that starts s, or 0. Text from a web page or a spreadsheet often has no-break ones.
func spaceLength(s string) int {
	if r := firstRune(s); unicode.Is(unicode.Zs, r) {
		return len(string(r))
	}
	return 0
}

func isNamePart(r rune) bool { return isLatin(r) || unicode.IsMark(r) || chars.OneOf(r, "'’@/") }

// nameGoesOn reports whether rest may hold more of a name after word. A full stop ends it, unless it ends an initial or a title.
func nameGoesOn(word, rest string) bool {
	rest, spaced := rest[spaceLength(rest):], spaceLength(rest) > 0
	if bare, stopped := strings.CutSuffix(word, "."); spaced && stopped {
		return (len(bare) <= 2 || bare == "Mrs" || bare == "Prof") && !lexicon.LookUp(rest[:run(rest, unicode.IsLetter)]).Has(lexicon.Prose)
	}
	return spaced
}

// wideAddress returns the length of the Chinese address that starts s. It goes on
// after a space or a comma only with something that is plainly more of it.
func wideAddress(s string) int {
	for _, prose := range [...]string{"联系电话", "电话", "手机", "邮编", "请"} {
		if i := strings.Index(s, prose); i > 0 && hasDigit(s[:i]) {
			s = s[:i]
		}
	}
	isBreak := func(r rune) bool { return unicode.IsSpace(r) || chars.OneOf(r, ",，、") }
	end := 0
	for i := 0; i < len(s); i = end + run(s[end:], isBreak) {
		part := s[i:][:run(s[i:], func(r rune) bool { return !isBreak(r) })]
		if part == "" {
			break
		}
		door := len(part) < 7 && chars.IsAlnum(part[0]) && chars.IsDigit(part[len(part)-1])
		street := strings.ContainsAny(part, streetMarks) && hasDigit(part)
		if i > 0 && !door && !street && !chars.OneOf(lastRune(part), streetMarks+"省市区县镇乡道座层元") {
			break
		}
		end = i + len(part)
	}
	return len(strings.TrimRight(s[:end], "(（"))
}

// latinAddress returns the length of the address that starts s. It ends where prose starts.
func latinAddress(s string, ending doc.Ending) int {
	end := 0
	for i := 0; i < len(s); i = end + run(s[end:], chars.IsBlank) {
		word := s[i:][:run(s[i:], func(r rune) bool { return !chars.IsBlank(r) })]
		last := byteAt(s, end-1)
		// In a form, only punctuation can come before prose.
		prose := lexicon.LookUp(strings.TrimRight(word, ",.!?")).Has(lexicon.Prose) &&
			(last == '.' || chars.IsLower(word[0]) && (i == 0 || ending != doc.Line || last == ','))
		previous, stopped := strings.CutSuffix(s[strings.LastIndexByte(s[:end], ' ')+1:end], ".")
		newSentence := stopped && len(previous) > 4 && chars.IsUpper(word[0]) // a shorter word is an abbreviation
		if prose || newSentence || strings.Contains(word, "@") || last == '!' || last == '?' {
			break
		}
		end = i + len(word)
	}
	words := strings.TrimRight(s[:end], ",.!?-(' ")
	if !hasDigit(words) && (words == strings.ToLower(words) || ending != doc.Line && end < len(s)) {
		return 0
	}
	return len(words)
}

// isLocality reports whether item n is a later line of an address that has only a town or a country.
func (j *Judge) isLocality(n int) bool {
	item := &j.items[n]
	if item.Label != nil || item.Ending != doc.Line || n == 0 || j.items[n-1].Role != doc.Value {
		return false
	}
	line := j.text[item.Start:item.End]
	if hasDigit(line) || strings.Count(line, " ") > 3 || strings.ContainsFunc(line, chars.IsWide) || dwelling.MatchString(line) {
		return false
	}
	return len(names.AppendAddresses(nil, "1 "+line)) == 0 && len(names.AppendAddresses(nil, line+" 1")) == 0 // with a number, it would be a street
}

var dwelling = regexp.MustCompile(`(?i)\b(?:house|cottage|building|farm|lodge|tower|hall|manor|mansions?|flat|villa|c/o)\b`)

// secretLength returns the length of the password or token that starts s.
func secretLength(s string, ending doc.Ending) int {
	if strings.HasPrefix(s, "{{") || strings.HasPrefix(s, "${{") || strings.HasPrefix(s, "<") && strings.Contains(clip(s, longestName), ">") {
		return len(clip(s, max(strings.IndexByte(clip(s, longestName), '>')+1, 4))) // enough to be known as a placeholder
	}
	if strings.HasPrefix(s, "<input ") {
		return 0
	}
	if inside, _, closed := strings.Cut(clip(s, longestValue), "}"); closed && s[0] == '{' && strings.Contains(inside, ";") { // as ODBC quotes one
		return len(inside) + len("}")
	}
	end := tokenLength(s, ending)
	first := s[:end]
	switch {
	case strings.Contains(strings.TrimRight(first, "="), "="): // a cookie, and the ones after it
		for strings.HasPrefix(s[end:], "; ") && byteAt(s, end+2+run(clip(s[end+2:], longestName), isLatin)) == '=' {
			end += 2 + tokenLength(s[end+2:], ending)
		}
	case byteAt(s, end) != ' ':
	case lexicon.LookUp(first).Has(lexicon.Prose):
		return 0
	case ending != doc.Query && ending != doc.Word && run(first, unicode.IsLetter) == len(first) && !lexicon.LookUp(first).Has(lexicon.Placeholder):
		// A passphrase, or else a message, takes the words after it.
		words := clip(s[end:], longestValue)
		words = words[:nextLabel(words)]
		end += len(strings.TrimRight(words[:run(words, func(r rune) bool { return ' ' <= r && r <= '~' && !chars.OneOf(r, `#(|"<\=?`) })], " -.,"))
	}
	return end
}

// tokenLength returns the length of the run of characters that starts s, without the punctuation that closes it.
func tokenLength(s string, ending doc.Ending) int {
	wide, end := chars.IsWide(firstRune(s)), len(s)
	for i, r := range s {
		if !chars.IsAlnum(r) && (chars.IsWide(r) && !wide || endsToken(r, s[i:], ending)) {
			end = i
			break
		}
	}
	if ending == doc.Line && end == len(s) && !strings.HasSuffix(s, ",") && !strings.HasSuffix(s, ";") {
		return end
	}
	text := strings.TrimRight(s[:end], ",;.")
	if closer := unmatched(text); strings.Trim(text[closer:], ")]}") == "" {
		return closer
	}
	return len(text)
}

// endsToken reports whether r, which starts s, is the text's own rather than part of a secret.
func endsToken(r rune, s string, ending doc.Ending) bool {
	next := byteAt(s, 1)
	switch r {
	case '，', '；', '。', '、', '（', '）', '”':
		return true
	case ')':
		return ending == doc.Query && next == ']' // a Markdown badge
	case '\\':
		return next == 'n' || chars.IsQuote(next)
	case '<':
		return next == '/' || strings.HasPrefix(s, "<br")
	case '"', '\'', '`':
		return !chars.IsAlnum(next)
	case '&', ';', ',':
		return r == '&' && ending == doc.Query || byteAt(s, 1+run(clip(s[1:], 32), isLatin)) == '='
	}
	return unicode.IsSpace(r) && r != '\u00a0'
}
