package names

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mcphook/mcphook/internal/recognise/names/latin"
	"github.com/mcphook/mcphook/internal/recognise/names/model"
)

// IsCatalogue reports whether text starts as a list of towns, clubs or products does: with many capitals, few
// sentences, few given names and no mailbox. Some entries of any long list of those will look like people.
func (Model) IsCatalogue(text string) bool {
	const sampled, leastEntries = 4096, 30
	if text = text[:min(len(text), sampled)]; hasMailbox(text) {
		return false
	}
	small, capitals, given := 0, 0, 0
	for word := range latin.Words(embedded, text) {
		switch first, _ := utf8.DecodeRuneInString(text[word.Start:]); {
		case word.Sort == model.Code, word.Accessory:
		case !unicode.IsUpper(first):
			small++
		case word.Sort == model.Given, word.Sort == model.Pinyin, word.Given:
			given++
		default:
			capitals++
		}
	}
	return capitals >= leastEntries && capitals > small && 10*given < capitals
}

func hasMailbox(text string) bool {
	for before, after, found := strings.Cut(text, "@"); found; before, after, found = strings.Cut(after, "@") {
		if !strings.HasSuffix(before, " ") {
			return true
		}
	}
	return false
}
