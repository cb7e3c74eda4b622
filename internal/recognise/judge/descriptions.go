package judge

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mcphook/mcphook/internal/recognise/lexicon"
	"github.com/mcphook/mcphook/internal/text/chars"
)

// These are the tests of the vetoes for words about a field: a message, a translation or its own name.

func isSentence(c *candidate) bool {
	if isTranslatedPrompt(c) || isInterfaceText(c) || isTooLongForName(c) {
		return true
	}
	if c.wide > 0 {
		return isWideSentence(c)
	}
	if c.spaces == 0 || c.Kind == address && c.digits > 0 && !lexicon.LookUp(c.value[:strings.IndexAny(c.value+" ", " ")]).Has(lexicon.Prose) {
		return false
	}
	prose := proseWords(c)
	if c.Kind == secret && !c.bare && prose == 1 {
		return isAboutSecret(c.value)
	}
	capitalised := 2*c.upper > c.spaces+1 // as in "Ann and Bob Lee" or "Isle of Man"
	return prose > 0 && (c.Kind == secret || !capitalised) || c.Kind == name && c.spaces > 9
}

// isTranslatedPrompt is true of words where a secret would be, if they have an accent or end as a sentence does.
func isTranslatedPrompt(c *candidate) bool {
	isWords := c.Kind == secret && c.digits == 0 && c.spaces > 0
	return isWords && (strings.ContainsFunc(c.value, isBeyondASCII) || c.upper == 1 && strings.HasSuffix(c.value, "."))
}

// isTooLongForName is true of five or more words in any script, most of them with no capital, under a doubtful label.
func isTooLongForName(c *candidate) bool {
	isLong := c.spaces > 3 && c.letters > 3*(c.spaces+1)
	return isLong && c.Kind == name && !c.Firm && 2*c.upper <= c.spaces
}

// isInterfaceText is true of words under a key as long as those of a translation file: form.login.password, change_my_password.
func isInterfaceText(c *candidate) bool {
	isWords := c.digits == 0 && ((c.spaces > 0 || c.has("-")) && c.upper > 0 || c.spaces == 0 && strings.ContainsFunc(c.value, isBeyondASCII))
	if !isWords || !chars.IsLower(byteAt(c.label, 0)) {
		return false
	}
	return strings.Count(c.label, ".") > 1 && (c.Kind != name || c.inCode) || c.Kind == secret && strings.Count(c.label, "_") > 1
}

func isWideSentence(c *candidate) bool {
	switch c.Kind {
	case secret, handle, id, bank:
		return c.wide > c.digits+c.letters-c.wide || strings.ContainsAny(c.value, "，。")
	case name:
		if !c.Firm && c.spaces == 0 && c.value[0] != 0xE3 && !strings.Contains(c.value, "·") && (c.wide > 6 || c.wide > 3 && c.upper > 0) {
			return true
		}
		return c.wide > 20 || c.wide > 4 && strings.ContainsAny(c.value, "。请的")
	}
	return c.digits == 0 && strings.ContainsAny(c.value, "。请的，") && !strings.ContainsAny(c.value, streetMarks) || chars.IsDigit(c.value[0]) && byteAt(c.value, 1) == ' ' && c.wide < 3
}

// proseWords counts the value's words that belong in a sentence or a command line.
func proseWords(c *candidate) int {
	prose := 0
	for word := range strings.FieldsSeq(clip(c.value, longestValue)) {
		// With a capital, such a word may be a name, as Will is.
		if isFlag := word[0] == '-' && chars.IsLetter(word[len(word)-1]); isFlag || (chars.IsLower(word[0]) || c.Kind == secret) && lexicon.LookUp(strings.TrimRight(word, ",.!?")).Has(lexicon.Prose) {
			prose++
		}
	}
	return prose
}

// isAboutSecret tells a short message from a passphrase, either of which may have one word such as "the".
func isAboutSecret(value string) bool {
	first, _, _ := strings.Cut(value, " ")
	return len(first) > 1 && lexicon.LookUp(first).Has(lexicon.Prose) || chars.OneOf(lastRune(value), ".?:") || strings.Contains(value, " -") ||
		slices.ContainsFunc(strings.Fields(value), func(word string) bool { return saysKind(word, secret) || lexicon.LookUp(word).Has(lexicon.Placeholder) })
}

func isBeyondASCII(r rune) bool { return r >= utf8.RuneSelf }

// isFieldName is true of what a form or a translation shows for a field, and of the variable that holds it.
func isFieldName(c *candidate) bool {
	isOneWord := c.upper+c.spaces+c.wide == 0 && !c.has("_.") && c.value[0] != '@' && c.value[0] < utf8.RuneSelf
	switch {
	case c.Kind == name && !c.Firm && isRole(c):
		return true
	case c.digits > 0 && c.Kind != address, c.digits > 1, len(c.value) > longestName, isOneWord && !c.inCode, c.Kind == secret && isChosen(c):
		return false
	case c.bare && (c.spaces > 0 || !c.inCode && c.upper == 1) && strings.HasSuffix(c.label, "_PASSWORD"): // a setting, which no form shows
		return false
	}
	return spellsLabel(c)
}

// isRole is true of Usuario and 总经理, and false of 王经理.
func isRole(c *candidate) bool {
	if c.word.Has(lexicon.KeyWord) {
		return !c.word.Has(lexicon.AmbiguousName)
	}
	return c.wide > 0 && lexicon.Surname(c.value) == 0 && lexicon.Parse(c.value).IsPerson()
}

// spellsLabel reports whether the value's words are those of a label for its kind.
func spellsLabel(c *candidate) bool {
	switch {
	case c.Kind == secret && c.upper == c.letters && (c.has("_") || strings.HasSuffix(c.value, "TOKEN")), c.inCode && repeatsLabel(c):
		return true
	case c.wide > 0:
		return c.word.Has(lexicon.KeyWord) || c.wide > 3 && lexicon.Parse(c.value).Kind() == c.Kind
	case c.Kind == address && c.word.Has(lexicon.KeyWord), c.spaces == 0 && saysKind(c.value, c.Kind),
		c.Kind == secret && !c.bare && c.spaces > 0 && c.upper > 0 && lexicon.Knows(c.value):
		return true
	}
	return mentionsKind(c)
}

// mentionsKind reports whether the value has several words, of which one says its kind, as in New password.
func mentionsKind(c *candidate) bool {
	for word := range strings.FieldsSeq(c.value) {
		// A passphrase may hold a word such as secret, and is seldom capitalised.
		if c.spaces > 0 && (c.upper > 0 || strings.Contains(word, "assword")) && saysKind(word, c.Kind) {
			return true
		}
	}
	return false
}

// repeatsLabel is true of a constant that spells its own name, as CREATE_ACCESS_KEY = "AccessKey.Create" does.
func repeatsLabel(c *candidate) bool {
	if !c.has("._-") {
		return false
	}
	label := strings.ToLower(strings.ReplaceAll(c.label, "_", ""))
	for word := range strings.FieldsFuncSeq(strings.ToLower(c.value), func(r rune) bool { return chars.OneOf(r, "._-") }) {
		if !strings.Contains(label, word) {
			return false
		}
	}
	return true
}

// isChosen reports whether a value made of words for a secret is one that a person chose as their password.
func isChosen(c *candidate) bool {
	first := c.value[:chars.Letters.Skip(c.value, 0)]
	if i := strings.IndexFunc(c.value[1:], unicode.IsUpper); i > 0 && i < len(first) {
		first = first[:i+1]
	}
	return c.has("!#%&*+") || c.upper < c.letters && lexicon.LookUp(first).Has(lexicon.Boast)
}

// saysKind reports whether word is one for the kind of data, and not also part of such data, as Street and Nick are.
func saysKind(word string, kind lexicon.Kind) bool {
	term := lexicon.Parse(word)
	return (term.Kind() == kind || kind == name && term.SaysName()) && !lexicon.LookUp(word).Has(lexicon.AmbiguousName)
}
