package judge

import (
	"strings"

	"github.com/mcphook/mcphook/internal/finding"
	"github.com/mcphook/mcphook/internal/recognise/lexicon"
	"github.com/mcphook/mcphook/internal/text/chars"
)

// A masked value is followed through its reply, but one mistake must not spread.

// IsCopy reports whether text[start:end], which equals a masked value of the kind, is surely the same thing.
// The kind is None for a value that a path or a key selected.
func (e Expert) IsCopy(of finding.Kind, text string, start, end int) bool {
	kind, value := lexicon.Kind(of), text[start:end]
	if kind == name && !strings.Contains(value, " ") {
		return e.isMention(text[max(0, start-longestName):start], value, clip(text[end:], longestName))
	}
	return isDistinctive(kind, value)
}

// afterGivenName holds the characters that may follow a Chinese given name in a sentence. Any other makes it part of a word.
const afterGivenName = afterName + "你您我他她也都还就会要想让给把被跟同问回去到有没不又再正刚今昨明那这好呀啊吗呢吧姐哥总老家负"

// isMention reports whether one word of someone's name stands for them, and is no part of a product, a company or a link.
func (e Expert) isMention(before, word, after string) bool {
	if chars.IsWide(firstRune(word)) {
		isGivenName := len(word) == 2*lexicon.HanSize && lexicon.Surname(word) == 0
		runsOn := chars.IsHan(firstRune(after)) && !chars.OneOf(firstRune(after), afterGivenName)
		return isDistinctive(name, word) && (!isGivenName || !runsOn)
	}
	if inFileName(before, after) {
		return len(word) > 2 && chars.IsUpper(word[0]) && chars.IsLower(word[1])
	}
	if isJoined(before, after) || e.startsThing(after) {
		return false
	}
	traits := lexicon.LookUp(word)
	if !traits.Has(lexicon.AmbiguousName) && (e.Model == nil || !e.Model.IsEveryday(word)) {
		return isDistinctive(name, word)
	}
	// Summer is a person in "did you order it, Summer?", and a season in a column or at the start of a sentence.
	previous := strings.TrimSuffix(strings.TrimSuffix(before, " "), ",")
	inSentence := len(previous) < len(before) && chars.IsLower(byteAt(previous, len(previous)-1)) && !endsInArticle(previous)
	opensSentence := chars.IsLower(byteAt(strings.TrimLeft(after, ", "), 0)) && !traits.Has(lexicon.AmbiguousName)
	return chars.IsUpper(word[0]) && !traits.Has(lexicon.Prose|lexicon.KeyWord|lexicon.Ordinary) && (inSentence || opensSentence)
}

func endsInArticle(text string) bool {
	switch text[strings.LastIndexByte(text, ' ')+1:] {
	case "the", "a", "an", "in", "this", "last", "next", "of", "on":
		return true
	}
	return false
}

// startsThing reports whether the words after a name make it that of a thing, as in Gump Shrimp Co.
func (e Expert) startsThing(after string) bool {
	next, spaced := strings.CutPrefix(after, " ")
	next = next[:chars.Letters.Skip(next, 0)]
	if !spaced || len(next) < 2 || !chars.IsUpper(next[0]) {
		return false
	}
	traits := lexicon.LookUp(next)
	return traits.Has(lexicon.Organisation) || e.Model != nil && !traits.Has(lexicon.Prose) && e.Model.IsNoName(next)
}

// inFileName reports whether a word is joined to a capitalised one, as in Nils_Brook_Contract.pdf.
func inFileName(before, after string) bool {
	previous, joined := strings.CutSuffix(before, "_")
	previous = previous[chars.Letters.SkipBack(previous, len(previous)):]
	return joined && chars.IsUpper(byteAt(previous, 0)) || byteAt(after, 0) == '_' && chars.IsUpper(byteAt(after, 1))
}

// isJoined reports whether the word between before and after is part of a link or an identifier.
func isJoined(before, after string) bool {
	n := len(before)
	return chars.OneOf(rune(byteAt(before, n-1)), "/_.-") && (chars.IsLower(byteAt(before, n-2)) || before[n-1] == '_') ||
		chars.OneOf(rune(byteAt(after, 0)), "/_.") && chars.IsLower(byteAt(after, 1))
}

func isDistinctive(kind lexicon.Kind, value string) bool {
	countingUp := chars.Digits + "0"
	value = chars.Trim(value)
	c := censusOf(value)
	switch {
	case kind == lexicon.Birthdate, c.has("*") && isMask(kind, value):
		return false
	case c.letters == 0 && kind == lexicon.None:
		return c.digits > 6 || c.digits == 6 && !strings.HasSuffix(value, "00") // a round one is as much an amount as a postal code
	case c.letters == 0:
		return c.digits > 6 && strings.Trim(value, value[:1]+"0") != "" && !strings.Contains(countingUp, value)
	case c.letters+c.digits+c.wide < 3:
		return false
	case kind != lexicon.None && c.upper+c.digits+c.wide+c.spaces == 0 && !c.has("@"):
		return false // a login or a default password, which is also in links and image names
	case kind == lexicon.Secret && c.digits == 0 && len(value) < 12:
		return false
	}
	return !lexicon.LookUp(value).Has(lexicon.Placeholder | lexicon.Prose | lexicon.Ordinary | lexicon.AmbiguousName | lexicon.Place | lexicon.KeyWord)
}
