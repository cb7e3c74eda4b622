package judge

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/mcphook/mcphook/internal/recognise/lexicon"
	"github.com/mcphook/mcphook/internal/text/chars"
)

var localBytes = chars.NewSet(chars.Upper + chars.Lower + chars.Digits + "._+-")

// mailboxes finds the names before the email addresses in text[start:end]: Jane Roe <jane@example.com>, also with [mailto:…] or (…).
func (j *Judge) mailboxes(start, end int) {
	for at := start; ; at++ {
		n := strings.IndexByte(j.text[at:end], '@')
		if n < 0 {
			return
		}
		at += n
		floor := max(start, at-2*longestName)
		before := j.text[floor:at]
		local := before[localBytes.SkipBack(before, len(before)):]
		before = strings.TrimRight(strings.TrimSuffix(before[:len(before)-len(local)], "mailto:"), " \r\n")
		if name, escaped := strings.CutSuffix(before, "&lt;"); escaped {
			j.mailbox(floor, name, local)
		} else if last := byteAt(before, len(before)-1); last == '<' || (last == '[' || last == '(') && byteAt(before, len(before)-2) == ' ' {
			j.mailbox(floor, before[:len(before)-1], local)
		}
	}
}

// beforeSender matches what leaves no doubt that a display name follows: a header, or the time of a quoted message.
var beforeSender = regexp.MustCompile(`(?:\b(?:From|To|Cc|CC|Bcc|Author|Sender)\*?:\*?|>[,;]|:\d\d(?: [AP]M)?,) ([\pL .'-]+|\pL+, \pL[\pL .]+)$`)

// mailbox finds the name that ends before, which is at offset floor. The address after it starts with local.
func (j *Judge) mailbox(floor int, before, local string) {
	if local == "" {
		return
	}
	before = strings.TrimRight(before, " *")
	start, end := displayName(before, local)
	value := before[start:end]
	value, _, relayed := strings.Cut(value, " via ") // and so the address is a site's
	if value == "" {
		return
	}
	c, spelt := candidate{Claim: lexicon.Claim{Kind: name}, value: value}, relayed || spells(local, value)
	isRole := !relayed && lexicon.LookUp(local).Has(lexicon.Ordinary|lexicon.KeyWord)
	if isRole || !spelt && !strings.Contains(value, " ") && !chars.IsWide(firstRune(value)) { // one word is as often a service's name
		return
	}
	first, _, _ := strings.Cut(value, " ")
	c.Firm = spelt && j.Model != nil && j.Model.IsWellKnown(first)
	at := surroundings{site: j.alone(j.label("sender")), owner: noRecord}
	j.found(j.itemBefore(floor+len(before)), floor+start, floor+start+len(value), j.label("name"), j.weigh(&c, -1, at))
}

// spells reports whether an address's local part holds a word of a name.
func spells(local, name string) bool {
	local = strings.ToLower(local)
	for word := range strings.FieldsFuncSeq(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) }) {
		if len(word) > 2 && strings.Contains(local, word) {
			return true
		}
	}
	return false
}

// displayName returns where the name is that ends text, without its quotes.
func displayName(text, local string) (start, end int) {
	start, end = nameStart(text), len(text)
	if quote := lastRune(text); quote == '"' || quote == '\'' || quote == '”' {
		inner := strings.TrimSuffix(text, string(quote))
		start, end = strings.LastIndex(inner, string(quote))+len(string(quote)), len(strings.TrimSuffix(inner, `\`))
		if start < len(string(quote)) {
			return 0, 0
		}
	} else if mark := strings.LastIndexAny(text, ":>"); mark >= 0 && !mayBeFullName(text[start:]) || strings.HasSuffix(text[:start], ", ") {
		if sender := beforeSender.FindStringSubmatch(text[max(0, mark-len("*Author*")):]); sender != nil {
			start = end - len(sender[1])
		}
	}
	if start == end && len(local) > 2 && strings.HasSuffix(text, " "+local) { // bob <bob@example.com>
		start = end - len(local)
	}
	return min(start, end), end
}

// nameStart returns the start of the Chinese word or the capitalised words that end text.
func nameStart(text string) int {
	start := len(strings.TrimRightFunc(text, chars.IsWide))
	if start < len(text) {
		return start
	}
	for end := start; end > 0; end = start - 1 {
		word := strings.TrimLeft(text[len(strings.TrimRightFunc(text[:end], isNamePart)):end], chars.Digits) // a time may run into it
		traits, isSurname := lexicon.LookUp(word), start == len(text)                                        // which may be Street or Driver
		isOther := len(word) > 3 && traits.Has(lexicon.KeyWord|lexicon.Prose|lexicon.Ordinary) || word == "AM" || word == "PM"
		if !unicode.IsUpper(firstRune(word)) && !traits.Has(lexicon.Particle) || !isSurname && isOther {
			break
		}
		start = end - len(word)
		if byteAt(text, start-1) != ' ' {
			break
		}
	}
	return start
}
