package judge

import (
	"strings"

	"github.com/mcphook/mcphook/internal/doc"
	"github.com/mcphook/mcphook/internal/recognise/lexicon"
	"github.com/mcphook/mcphook/internal/text/chars"
)

// A label in a sentence has no separator after it, and is more often talked about than followed by
// its value. So it makes only a weak claim.

// links may stand between such a label and its value. A bare space is one too, but says less.
var links = [...]string{" is: ", " is ", " was ", " on ", " - ", " es ", " est ", " ist ", " é ", " è ", "是：", "是:", "为：", "为:", "是", "为", "叫", "于", "】"}

// linksBySecond files the links by their second bytes, which rules out most places at once.
var linksBySecond = func() (filed [256][]string) {
	for _, link := range links {
		filed[link[1]] = append(filed[link[1]], link)
	}
	return filed
}()

// sentences finds the values in "my name is Jane Roe", "CVV 314", 收货人张三 and 密码是Ab12cd34, within text[start:end].
func (j *Judge) sentences(start, end int) {
	text := j.text[start:end]
	if strings.HasSuffix(text, " password") {
		j.statedBefore(start, end)
	}
	for i := lexicon.NextLabelEnd(text, 0); i < len(text); i = lexicon.NextLabelEnd(text, i) {
		if strings.HasSuffix(text[:i], " password") {
			j.statedBefore(start, start+i)
		}
		after := clip(text[i:], longestValue)
		rest, linked := afterLink(after)
		at := start + i + len(after) - len(rest)
		// Most sentences are ruled out by what follows, which is cheaper to judge than the label.
		if (at > start+i || text[i-1] >= 0x80) && mayStartValue(rest, linked) {
			rest, _, _ = strings.Cut(clip(j.text[at:], longestValue), "\n")
			j.stated(labelEnding(text[:i]), at, rest, linked)
		}
	}
}

// statedBefore finds the value in "type Tr1cky-Otter as the password", whose label ends at end. It starts no earlier than floor.
func (j *Judge) statedBefore(floor, end int) {
	before := strings.TrimSuffix(j.text[max(floor, end-longestValue):end], " password")
	for _, link := range [...]string{" as the", " as your", " for the", " is the", " is your"} {
		if words, linked := strings.CutSuffix(before, link); linked {
			value := strings.Trim(words[strings.LastIndexAny(words, " \n")+1:], "\"'`")
			start := end - len(" password") - len(before) + strings.LastIndex(words, value)
			at := surroundings{site: j.alone(j.label("password")).as(inSentence), owner: noRecord}
			j.found(j.itemBefore(start), start, start+len(value), at.label, j.weigh(&candidate{Claim: at.claim, value: value}, -1, at))
		}
	}
}

// afterLink returns s without the link or the space that starts it.
func afterLink(s string) (rest string, linked bool) {
	for _, link := range linksBySecond[byteAt(s, 1)] {
		if len(s) > len(link) && s[2] == link[2] && strings.HasPrefix(s, link) {
			return strings.TrimPrefix(s[len(link):], " "), true
		}
	}
	return strings.TrimPrefix(s, " "), false
}

func mayStartValue(rest string, linked bool) bool {
	first := firstRune(rest)
	switch {
	case rest == "", first == ':', first == '：', first == '=':
		return false
	case chars.IsWide(first):
		return linked || lexicon.StartsName(rest) || chars.IsUpper(byteAt(rest, lexicon.HanSize)) // the last is a number plate
	}
	if !chars.IsAlnum(first) && first != '*' && !chars.IsQuote(first) {
		return false
	}
	rest = clip(rest, longestName)
	stop := figuresOrSpace.Find(rest, 0)
	return linked && !chars.IsLower(first) || stop < len(rest) && rest[stop] != ' '
}

var figuresOrSpace = chars.NewSet(chars.Digits + "* ")

// labelEnding returns the last few words of text.
func labelEnding(text string) string {
	text = text[max(0, len(text)-32):]
	start := len(text)
	for r, size := chars.Last(text); chars.IsLetterOrDigit(r) || chars.OneOf(r, " _-"); r, size = chars.Last(text[:start]) {
		start -= size
	}
	return text[start:]
}

// stated judges the value that starts rest, at offset at, by the words before it.
func (j *Judge) stated(words string, at int, rest string, linked bool) {
	term := lexicon.Parse(words)
	claim := lexicon.Scope{}.Claim(term)
	wide := chars.IsWide(firstRune(rest))
	switch claim.Kind {
	case lexicon.None, phone, mail: // the detectors know these by the same words
		return
	case name: // in English, a role is followed by anything
		if !wide && (!linked || term.Kind() != name) {
			return
		}
	case address:
		if !linked {
			return
		}
	}
	var start, end int
	switch {
	case chars.IsQuote(rest[0]):
		start, end = 1, 1+strings.IndexByte(rest[1:], rest[0])
	case claim.Kind == name && wide && maskLength(name, rest) == 0:
		end = nameInSentence(rest)
	default:
		start, end = extent(rest, claim, doc.Phrase)
	}
	if start < end {
		claim.Firm, claim.Loose = false, true
		site := j.alone(j.label(knownEnd(words))).as(inSentence)
		c := candidate{Claim: claim, value: rest[start:end], after: rest[end:], bare: !chars.IsQuote(rest[0])}
		j.found(j.itemBefore(at), at+start, at+end, site.label, j.weigh(&c, -1, surroundings{site: site, owner: noRecord}))
	}
}

// knownEnd returns the words that end a phrase and are its label.
func knownEnd(words string) string {
	if words = strings.TrimSpace(words); lexicon.Knows(words) {
		return words
	} else if chars.IsWide(lastRune(words)) {
		return words[max(0, len(words)-4*lexicon.HanSize):]
	}
	return words[latinLabel(words, true):]
}

// nameInSentence returns the length of the Chinese name that starts s, if it is clear where it ends.
func nameInSentence(s string) int {
	const han = lexicon.HanSize
	surname := lexicon.LikelySurname(s)
	if surname == 0 {
		return 0
	}
	words := clip(s, 7*han)
	words = words[:wideLength(words)]
	for end := surname + han; end <= min(len(words), surname+2*han); end += han {
		rest := words[end:]
		if rest == "" || strings.ContainsRune(afterName, firstRune(rest)) || len(rest) > han && lexicon.LookUp(clip(rest, 2*han)).Has(lexicon.KeyWord) {
			if strings.ContainsRune("省市州县区", lastRune(words[:end])) {
				return 0
			}
			return len(clip(words, end))
		}
	}
	return 0
}
