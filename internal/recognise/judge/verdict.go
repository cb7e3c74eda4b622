package judge

import (
	"regexp"
	"strings"

	"github.com/mcphook/mcphook/internal/finding"
	"github.com/mcphook/mcphook/internal/recognise/lexicon"
	"github.com/mcphook/mcphook/internal/text/chars"
)

// A candidate is a value that may be personal.
type candidate struct {
	lexicon.Claim
	label  string
	value  string
	after  string // the rest of its line, if the syntax does not say where the value ends
	bare   bool   // it has no quotes, and so could be an expression
	inCode bool
	word   lexicon.Traits // of the value as a whole
	census
}

// A verdict says that a value is of a kind or, with no confidence, why it is not.
type verdict struct {
	kind          lexicon.Kind
	confidence    finding.Confidence
	reason        string
	isPlainlyName bool // it starts with a common given name
}

// labelled is the verdict on a value whose label leaves no doubt.
func labelled(kind lexicon.Kind) verdict {
	return verdict{kind: kind, confidence: finding.Certain, reason: "its label says so"}
}

func (v verdict) stands() bool { return v.confidence > 0 }

var (
	nothing verdict // on a value that hardly looked personal, which is not worth explaining
	// likeItsColumn is nothing either, on a value that is part of a long run of things. Its start is no name.
	likeItsColumn = verdict{reason: "like the rest of its column"}
	wantedLabel   = verdict{confidence: finding.Certain, reason: "a rule names its label"}
	fullName      = verdict{kind: name, confidence: 95, reason: labelled(name).reason}

	unlike = [lexicon.Kinds]string{
		phone: "unlike a phone number", mail: "unlike an email address", address: "unlike an address", name: "unlike a name",
		id: "unlike an ID", bank: "unlike a card or an account", secret: "unlike a secret", birthdate: "unlike a date of birth",
		handle: "unlike an account", plate: "unlike a number plate", lexicon.Location: "not a person's", lexicon.Device: "not a person's",
	}
)

// emphasis matches the tags with which an editor or a search engine marks up a value, as in <em>Ann</em> Lee.
var emphasis = regexp.MustCompile(`</?(?:[biu]|em|strong|mark|span|font)\b[^<>]*>`)

// specialMarks has a byte of each tag and of each mask.
var specialMarks = chars.NewSet("<*_")

// weigh returns the verdict on a candidate, which it may change. It is item n if that is not negative.
func (j *Judge) weigh(c *candidate, n int, at surroundings) verdict {
	c.value, c.label = chars.Trim(c.value), at.text
	isMarked := specialMarks.Any(c.value)
	if isMarked && strings.Contains(c.value, "<") {
		c.value = chars.Trim(emphasis.ReplaceAllString(c.value, ""))
	}
	if c.value == "" {
		return nothing
	}
	j.work += len(c.value)
	v := labelled(c.Kind)
	if isMarked && c.Kind != lexicon.None && isMask(c.Kind, c.value) {
		return v // the check on arguments must see a mask wherever a value would be
	}
	if isMarked && !c.Firm && maskLength(c.Kind, c.value) > 0 {
		return nothing // what is left beside a mask has been judged already
	}
	if at.isFullName && mayBeFullName(c.value) && !hasDigit(c.value) {
		c.Firm, v.confidence = true, fullName.confidence
	}
	if c.Firm {
		return j.upheld(v, c, n, at)
	}
	return j.weighDoubtful(c, n, at)
}

// weighDoubtful is weigh for a candidate whose label leaves doubt.
func (j *Judge) weighDoubtful(c *candidate, n int, at surroundings) verdict {
	// Nearly all that follows a label in a program is an expression, which is quicker to tell than to score.
	if c.inCode && c.bare {
		if veto := j.veto(c); veto != "" {
			return spared(at, c.Kind, veto)
		}
	}
	v := j.score(c.value, n, at)
	switch {
	case v == likeItsColumn:
		return v
	case !v.stands():
		return spared(at, c.Kind, unlike[c.Kind])
	case at.label == &unlabelled && at.claim.Kind == lexicon.None && j.inCatalogue():
		return nothing
	case v.isPlainlyName: // whatever follows it
		c.after = ""
	}
	c.Kind, c.Part = v.kind, c.Part || v.kind == address
	return j.upheld(v, c, n, at)
}

// upheld returns v, unless the candidate plainly is something else.
func (j *Judge) upheld(v verdict, c *candidate, n int, at surroundings) verdict {
	if isFirmName := c.Kind == name && c.Firm && !c.inCode; !isPlain(c.Kind, c.value) && (!isFirmName || !isPlainName(c.value)) {
		if veto := j.veto(c); veto != "" {
			return spared(at, c.Kind, veto)
		}
	}
	if n >= 0 && (!c.Firm || c.Kind == secret) && j.isTranslation(n) {
		return spared(at, c.Kind, "among translations")
	}
	return v
}

// spared gives a reason only where the label would have led one to expect a mask.
func spared(at surroundings, kind lexicon.Kind, reason string) verdict {
	if at.claim.Kind == lexicon.None {
		return nothing
	}
	return verdict{kind: kind, reason: reason}
}

// veto returns the name of the one that spares a candidate, or "".
func (j *Judge) veto(c *candidate) string {
	j.candidate = *c // a copy, so that c stays on its caller's stack
	j.candidate.census = censusOf(c.value)
	if j.candidate.digits == 0 {
		j.candidate.word = lexicon.LookUp(c.value)
	}
	for _, v := range vetoesFor[c.Kind] {
		if v.applies(&j.candidate) {
			return v.name
		}
	}
	return ""
}

const longestName = 64 // bytes

// mayBeFullName is a quick test that nearly every value that is no name fails.
func mayBeFullName(value string) bool {
	if len(value) < len("A Bo") || len(value) > longestName {
		return false
	}
	if value[0] >= 0xE3 {
		return len(value) <= 4*lexicon.HanSize
	}
	if !chars.IsUpper(value[0]) && value[0] < 0xC3 || chars.IsDigit(value[len(value)-1]) {
		return false
	}
	space := strings.LastIndexByte(value, ' ')
	return space > 0 && !chars.IsLower(byteAt(value, space+1))
}
