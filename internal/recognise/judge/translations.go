package judge

import (
	"slices"
	"strings"
	"unicode"

	"github.com/mcphook/mcphook/internal/doc"
)

// isTranslation reports whether item n is among the words of an interface, as in "password: Kata laluan".
// No record of data has a dozen different fields in a row without a number, a code or an address among them.
func (j *Judge) isTranslation(n int) bool {
	var labels [12]*doc.Label
	count, phrases := 0, 0
	for _, step := range [...]int{-1, 1} {
		for i := n + max(step, 0); 0 <= i && i < len(j.items) && count < len(labels) && (i-n)*step < 4*len(labels); i += step {
			item := &j.items[i]
			if item.Role > doc.Cell || item.Start == item.End {
				continue
			}
			value := clip(j.text[item.Start:item.End], longestName)
			if item.Label == nil || !isWording(value) {
				break
			}
			if !slices.Contains(labels[:count], item.Label) {
				labels[count], count = item.Label, count+1
				if strings.Contains(value, " ") || strings.ContainsFunc(value, isBeyondASCII) {
					phrases++
				}
			}
		}
	}
	return count == len(labels) && 2*phrases >= count
}

// isWording is true of text that is written to be read: it starts as a sentence does, and has no number or mailbox.
func isWording(value string) bool {
	first := firstRune(value)
	isSentence := !unicode.IsLower(first) || strings.Contains(value, " ") || isBeyondASCII(first)
	return isSentence && strings.ContainsFunc(value, unicode.IsLetter) && !strings.Contains(value, "@") && !hasDigit(value)
}
