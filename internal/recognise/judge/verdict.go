package judge

import (
	"regexp"
	"strings"

	"github.com/mcphook/mcphook/internal/finding"
	"github.com/mcphook/mcphook/internal/recognise/lexicon"
	"github.com/mcphook/mcphook/internal/recognise/scorer"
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
	kind       lexicon.Kind
	confidence finding.Confidence
	reason     string
}

// labelled is the verdict on a value whose label leaves no doubt.
func labelled(kind lexicon.Kind) verdict { return verdict{kind, finding.Certain, "its label says so"} }

func (v verdict) stands() bool { return v.confidence > 0 }

var (
	nothing verdict // on a value that hardly looked personal, which is not worth explaining
	// likeItsColumn is nothing either, on a value that is part of a long run of things. Its start is no name.
	likeItsColumn = verdict{reason: "like the rest of its column"}
	wantedLabel   = verdict{confidence: finding.Certain, reason: "a rule names its label"}
	fullName      = verdict{name, 95, labelled(name).reason}

	unlike = [lexicon.Kinds]string{
		phone: "unlike a phone number", mail: "unlike an email address", address: "unlike an address", name: "unlike a name",
		id: "unlike an ID", bank: "unlike a card or an account", secret: "unlike a secret", birthdate: "unlike a date of birth",
		handle: "unlike an account", plate: "unlike a number plate", lexicon.Location: "not a person's", lexicon.Device: "not a person's",
	}
)

// emphasis matches the tags with which an editor or a search engine marks up a value, as in <em>Ann</em> Lee.
var emphasis = regexp.MustCompile(`</?(?:[biu]|em|strong|mark|span|font)\b[^<>]*>`)

// weigh returns the verdict on a candidate, which is item n if that is not negative.
func (j *Judge) weigh(c candidate, n int, at surroundings) verdict {
	c.value, c.label = chars.Trim(c.value), at.text
	if strings.IndexByte(c.value, '<') >= 0 {
		c.value = chars.Trim(emphasis.ReplaceAllString(c.value, ""))
	}
	if c.value == "" {
		return nothing
	}
	j.work += len(c.value)
	v := labelled(c.Kind)
	if c.Kind != lexicon.None && isMask(c.Kind, c.value) {
		return v // the check on arguments must see a mask wherever a value would be
	}
	if !c.Firm && maskLength(c.Kind, c.value) > 0 {
		return nothing // what is left beside a mask has been judged already
	}
	if at.isFullName && mayBeFullName(c.value) && !hasDigit(c.value) {
		c.Firm, v.confidence = true, fullName.confidence
	}
	if !c.Firm {
		if v = j.score(c.value, n, at); v == likeItsColumn {
			return v
		}
	}
	veto := ""
	if v.stands() {
		c.Part = c.Part || !c.Firm && v.kind == address
		c.Kind = v.kind
		if !isPlain(c.Kind, c.value) {
			veto = j.veto(c)
		}
		if veto == "" && n >= 0 && (!c.Firm || c.Kind == secret) && j.isTranslation(n) {
			veto = "among translations"
		} else if at.label == &unlabelled && at.claim.Kind == lexicon.None && j.inCatalogue() {
			return nothing
		}
	} else {
		veto = unlike[c.Kind]
	}
	switch {
	case v.stands() && veto == "":
		return v
	case at.claim.Kind == lexicon.None:
		return nothing
	}
	return verdict{kind: c.Kind, reason: veto}
}

// veto returns the name of the one that spares a candidate, or "".
func (j *Judge) veto(c candidate) string {
	j.candidate = c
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

// leastChance returns what the scorer must give a value for it to be masked.
func (j *Judge) leastChance(at *site, value string, scored scorer.Verdict) float64 {
	isLongCode := len(value) > 7 && hasDigit(value)
	switch {
	case scored.IsPlainlyName && at.claim.Kind == name && at.manner == inData && !at.scope.place.Parent.Term.NamesThing():
		return 0.08 // made-up records hold far more things with people's names than real ones do
	case at.isExpected: // an odd name among people is a leak, and worse than a login that is masked
		return 0.25
	case at.manner == inSentence && isLongCode && at.scope.Claim(at.term).Firm:
		return 0.1 // only the setting keeps this label from being certain
	case at.claim.Kind == lexicon.None && scored.Kind != name: // nothing but the scorer speaks for it
		return 0.75
	case at.claim.Kind == lexicon.None && !mayBeFullName(value):
		return 0.55
	case j.asName == nil && at.claim.Kind == name && !mayBeFullName(value): // with no model, one word could be anything
		return 0.7
	}
	return 0.45
}

// A streak is the scorer's last verdicts on a column. A long one of sure verdicts settles the column.
type streak struct {
	site      *site
	signature uint64
	last      verdict
	length    int
}

// score returns the scorer's verdict on a value.
func (j *Judge) score(value string, n int, at surroundings) verdict {
	const settled, sure = scorer.SampledCells, 0.97
	if at.claim.Kind != secret && (len(value) > longestValue || strings.Count(value, "\n") > 3) {
		return nothing // a document, in which the values are looked for
	}
	signature := j.addRecord(at)
	var column *cells
	var asNames *scorer.Column
	if n >= 0 && at.manner == inData {
		column = j.column(n, at)
	}
	if column != nil {
		if column.site != at.site || column.signature != signature {
			column.streak = streak{site: at.site, signature: signature}
		}
		// Among things, a person may still turn up.
		if column.length >= settled && column.last.stands() {
			return column.last
		} else if column.length >= settled && !mayBeFullName(value) {
			return likeItsColumn
		}
		asNames = j.names(column)
	}
	scored, v := at.withRecord.Judge(value, asNames, j.asName), nothing
	if scored.Chance >= j.leastChance(at.site, value, scored) && (at.possible.Has(finding.Kind(scored.Kind)) || scored.Kind == name) {
		v = verdict{scored.Kind, finding.Confidence(min(99, 100*scored.Chance)), scored.Reason}
		if at.isExpected && scored.Chance > 0.5 { // the record and the value agree
			v.confidence = max(v.confidence, finding.Likely)
		}
	}
	if column != nil {
		if v.kind != column.last.kind || max(scored.Chance, 1-scored.Chance) < sure {
			column.length = 0
		}
		column.last = v
		column.length++
	}
	return v
}

// addRecord brings the site's evidence up to date for the record around a value, and returns that record's signature.
func (j *Judge) addRecord(at surroundings) uint64 {
	var g *group
	signature := uint64(1)
	if at.owner == inTable {
		signature += j.table().signature
	} else if at.owner != noRecord {
		g = j.compareMembers(&j.groups[at.owner])
		signature += g.signature
	}
	if at.scoring == nil {
		at.scoring = &scoring{evidence: at.placeEvidence()}
	} else if signature == at.signature {
		return signature
	}
	var buffer [scorer.MostSiblings]scorer.Label
	siblings := buffer[:0]
	at.signature, at.withRecord = signature, at.evidence
	if at.owner == inTable {
		siblings = j.table().headings
	} else if g != nil {
		for _, item := range j.batch.Members(g.record) {
			if len(siblings) == cap(siblings) {
				break
			} else if item.Label != nil {
				siblings = append(siblings, j.siblingLabel(item).scored)
			}
		}
		if g.kind != nil {
			at.withRecord.Typed(g.kind.scored)
		}
	}
	if at.manner != inSentence {
		at.withRecord.Beside(siblings)
	}
	at.isExpected = at.claim.Kind == name && at.withRecord.Prospects()[name] > 0.55
	return signature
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
	space := strings.LastIndexByte(value, ' ')
	if space <= 0 || chars.IsDigit(value[len(value)-1]) || chars.IsLower(byteAt(value, space+1)) {
		return false
	}
	return chars.IsUpper(value[0]) || value[0] >= 0xC3
}
