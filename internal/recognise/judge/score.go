package judge

import (
	"strings"

	"github.com/mcphook/mcphook/internal/finding"
	"github.com/mcphook/mcphook/internal/recognise/lexicon"
	"github.com/mcphook/mcphook/internal/recognise/scorer"
)

// A doubtful value goes to the scorer with its record and its column.

// leastChance returns what the scorer must give a value for it to be masked.
func (j *Judge) leastChance(at *site, value string, scored scorer.Verdict, column *cells) float64 {
	isLongCode := len(value) > 7 && hasDigit(value)
	switch {
	case column != nil && column.isMostly(scored.Kind): // a column is masked whole, or its odd cells would show
		return leastChanceInColumn(scored)
	case at.manner == inSentence && isLongCode && at.scope.Claim(at.term).Firm:
		return 0.1 // only the setting keeps this label from being certain
	case at.claim.Kind == name:
		return j.leastChanceOfName(at, value, scored)
	case scored.Kind == lexicon.Location: // the label says what it is, and the scorer only whose
		return 0.35
	case at.claim.Kind == lexicon.None && scored.Kind != name: // nothing but the scorer speaks for it
		return 0.75
	case at.claim.Kind == lexicon.None && !mayBeFullName(value):
		return 0.55
	}
	return usualChance
}

const usualChance = 0.45

func leastChanceInColumn(scored scorer.Verdict) float64 {
	if scored.Kind == name && scored.Look == scorer.Unremarkable { // such as "Action:" among the speakers in minutes
		return 0.15
	}
	return 0.03
}

// leastChanceOfName is leastChance under a label such as "name" or "owner".
func (j *Judge) leastChanceOfName(at *site, value string, scored scorer.Verdict) float64 {
	switch {
	case scored.Look >= scorer.GivenName && at.mayNameAnyone():
		return 0.04 // made-up records hold far more things with people's names than real ones do
	case scored.Look == scorer.NameOrWord && at.manner == inData && at.term.IsPerson():
		return 0.08
	case at.isExpected && mayBeFullName(value) && strings.Count(value, " ") == 1:
		return 0.1 // an odd name among people is a leak, and worse than a firm that is masked
	case at.isExpected:
		return 0.25
	case j.asName == nil && !mayBeFullName(value): // with no model, one word could be anything
		return 0.7
	}
	return usualChance
}

// A streak is the scorer's last verdicts on a column. A long one of sure verdicts settles the column.
type streak struct {
	site      *site
	signature uint64
	last      verdict
	length    int
	scored    int                  // how many cells in all
	found     [lexicon.Kinds]int32 // of those, by kind
}

// isMostly reports whether three in four of the cells so far were of the kind.
func (s *streak) isMostly(kind lexicon.Kind) bool {
	return s.scored >= 2 && 4*int(s.found[kind]) >= 3*s.scored
}

// settled returns the verdict on a value if the cells before it leave no need to score it.
func (s *streak) settled(value string) (_ verdict, isSettled bool) {
	switch {
	case s.length < scorer.SampledCells:
		return nothing, false
	case s.last.stands():
		return s.last, true
	}
	return likeItsColumn, !mayBeFullName(value) // among things, a person may still turn up
}

func (s *streak) add(v verdict, chance float64) {
	const sure = 0.97
	if v.kind != s.last.kind || max(chance, 1-chance) < sure {
		s.length = 0
	}
	s.last, s.length, s.scored = v, s.length+1, s.scored+1
	s.found[v.kind]++
}

// score returns the scorer's verdict on a value.
func (j *Judge) score(value string, n int, at surroundings) verdict {
	if at.claim.Kind != secret && (len(value) > longestValue || strings.Count(value, "\n") > 3) {
		return nothing // a document, in which the values are looked for
	}
	signature := j.addRecord(at)
	var column *cells
	if n >= 0 && at.manner == inData {
		column = j.column(n, at)
	}
	if column == nil {
		return j.decide(at.site, value, at.withRecord.Judge(value, nil, j.asName), nil)
	}
	if !at.equals(column.site) || column.signature != signature {
		column.streak = streak{site: at.site, signature: signature}
	}
	if v, isSettled := column.settled(value); isSettled {
		return v
	}
	scored := at.withRecord.Judge(value, j.names(column), j.asName)
	v := j.decide(at.site, value, scored, column)
	column.streak.add(v, scored.Chance)
	return v
}

// decide turns the scorer's chance into a verdict.
func (j *Judge) decide(at *site, value string, scored scorer.Verdict, column *cells) verdict {
	if scored.Look == scorer.FullName && at.mayNameAnyone() { // as it would be found in a sentence there
		scored.Kind, scored.Chance, scored.Reason = name, max(scored.Chance, 0.6), "it reads as one"
	}
	isPossible := at.possible.Has(finding.Kind(scored.Kind)) || scored.Kind == name
	if !isPossible || scored.Chance < j.leastChance(at, value, scored, column) {
		return nothing
	}
	v := verdict{scored.Kind, finding.Confidence(min(99, 100*scored.Chance)), scored.Reason, scored.Look >= scorer.GivenName}
	if at.isExpected && scored.Chance > 0.5 { // the record and the value agree
		v.confidence = max(v.confidence, finding.Likely)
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
	least := 0.55
	if at.scope.place.Parent.Term.IsPerson() && at.term.SaysName() { // customer.name, unless the record says otherwise
		least = 0.25
	}
	at.isExpected = at.claim.Kind == name && at.withRecord.Prospects()[name] > least
	return signature
}
