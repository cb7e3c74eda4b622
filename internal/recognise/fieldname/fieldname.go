// Package fieldname decides whether a member name or a label may be written in a log.
//
// Nothing in its shape tells the login rking from the field sku. So a name is data unless it is
// spelt wholly from a fixed vocabulary, from which people's names have been left out.
package fieldname

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

const (
	longestName = 64 // bytes
	// More than this would be a sentence, which may say something of a person in everyday words.
	mostWords, longestWord = 6, 24 // 8 Chinese characters
)

var (
	// One number may follow a word, as in address2 or line1_text. An ID has more digits, or several runs of them.
	shape = regexp.MustCompile(`^[$@_]{0,2}\pL[\pL_ .()（）-]*(?:\d{1,2}[\pL_ -]*)?$`)
	word  = regexp.MustCompile(`\p{Lu}?\p{Ll}+|\p{Lu}+|[\p{Lo}\p{Lm}\p{Lt}]+`)
	// The capitals of HTMLPage are two words.
	afterCapitals = regexp.MustCompile(`(\p{Lu})(\p{Lu}\p{Ll}{2})`)
)

// Public reports whether a name, in an object that the member called parent holds, belongs to
// the data's structure and not to the data.
func Public(parent, name string) bool {
	if len(name) > longestName || !shape.MatchString(name) {
		return false
	}
	words := split(name)
	if IsKeyedByData(parent) {
		return isFieldWord(words[len(words)-1]) && allKnown(words)
	}
	return allKnown(words)
}

func allKnown(words []string) bool {
	if len(words) == 1 && len(words[0]) == 1 {
		return true // x or q; beside a word, a letter is an initial
	}
	return len(words) <= mostWords && !slices.ContainsFunc(words, func(w string) bool { return len(w) > longestWord || !isKnown(w) })
}

// IsKeyedByData is true of users and owners_by_login, under which even an everyday word, such as admin, is a login.
func IsKeyedByData(parent string) bool {
	if len(parent) > longestName {
		return true
	}
	words := split(parent)
	if words == nil {
		return false
	}
	// created_by holds one person's fields.
	last := len(words) - 1
	return listsPeople(words[last]) || slices.Contains(words[:last], "by") || slices.Contains(words[:last], "per")
}

func split(name string) []string {
	words := word.FindAllString(afterCapitals.ReplaceAllString(name, "$1 $2"), -1)
	for i, w := range words {
		words[i] = strings.ToLower(w)
	}
	return words
}

// isKnown also takes words that are run together: in Chinese any, and otherwise two of which the last is a field word, as in orderid.
func isKnown(text string) bool {
	if isWord(text) {
		return true
	}
	for i, r := range text {
		if i == 0 || !isWord(text[:i]) {
			continue
		}
		if rest := text[i:]; isFieldWord(rest) || unicode.Is(unicode.Han, r) && isKnown(rest) {
			return true
		}
	}
	return false
}
