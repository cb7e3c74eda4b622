package judge

import (
	"strings"
	"unicode"

	"github.com/mcphook/mcphook/internal/recognise/lexicon"
	"github.com/mcphook/mcphook/internal/text/chars"
)

// mailboxes finds the names beside email addresses in text[start:end], as in the comment that credits an author.
func (j *Judge) mailboxes(start, end int) {
	for i := start; ; i++ {
		n := strings.Index(j.text[i:end], " <")
		if n < 0 {
			return
		}
		i += n + 1
		j.mailbox(start, i)
	}
}

// mailbox finds the name in Jane Roe <jane@example.com>, whose bracket is at i. It starts no earlier than floor.
func (j *Judge) mailbox(floor, i int) {
	inside, _, _ := strings.Cut(clip(j.text[i+1:], longestName), ">")
	inside = inside[:email(inside)]
	local, _, found := strings.Cut(inside, "@")
	if !found || byteAt(j.text, i+1+len(inside)) != '>' || lexicon.LookUp(local).Has(lexicon.Ordinary|lexicon.KeyWord) {
		return
	}
	floor = max(floor, i-longestName)
	before := strings.TrimSuffix(j.text[floor:i], " ")
	start, end := nameStart(before), len(before)
	if inner, quoted := strings.CutSuffix(before, `"`); quoted {
		start, end = strings.LastIndexByte(inner, '"')+1, len(strings.TrimSuffix(inner, `\`))
	}
	// One word is as often a service's name, unless the address has it too.
	if n := len(before) - len(local); start == end && len(local) > 2 && strings.HasSuffix(before, " "+local) { // bob <bob@example.com>
		start = n
	}
	value := before[min(start, end):end]
	inAddress := value != "" && strings.Contains(strings.ToLower(local), strings.ToLower(value))
	if inAddress || strings.Contains(value, " ") || chars.IsWide(firstRune(value)) {
		at := surroundings{site: j.alone(j.label("sender")), owner: noRecord}
		j.found(j.itemBefore(i), floor+start, floor+end, j.label("name"), j.weigh(candidate{Claim: lexicon.Claim{Kind: name}, value: value}, -1, at))
	}
}

// nameStart returns the start of the Chinese word or the capitalised words that end text.
func nameStart(text string) int {
	start := len(strings.TrimRightFunc(text, chars.IsWide))
	if start < len(text) {
		return start
	}
	for end := start; end > 0; end = start - 1 {
		word := text[len(strings.TrimRightFunc(text[:end], isNamePart)):end]
		traits, isSurname := lexicon.LookUp(word), start == len(text) // which may be Street or Driver
		if !unicode.IsUpper(firstRune(word)) && !traits.Has(lexicon.Particle) || !isSurname && len(word) > 3 && traits.Has(lexicon.KeyWord|lexicon.Prose|lexicon.Ordinary) {
			break
		}
		start = end - len(word)
		if byteAt(text, start-1) != ' ' {
			break
		}
	}
	return start
}
