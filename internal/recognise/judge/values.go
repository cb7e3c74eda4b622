package judge

import (
	"strings"

	"github.com/mcphook/mcphook/internal/doc"
	"github.com/mcphook/mcphook/internal/recognise/lexicon"
	"github.com/mcphook/mcphook/internal/text/chars"
)

// value judges item n, a value or a cell.
func (j *Judge) value(n int, at surroundings) {
	item := &j.items[n]
	if (at.possible|1<<at.claim.Kind|1<<name)&j.query.Kinds == 0 {
		at.site = at.as(unclaimed)
	}
	if item.Setting != doc.Data && item.Role != doc.Cell && at.manner == inData {
		switch {
		case at.claim.Kind == lexicon.None, isConstant(at.site, j.text[item.Start:item.End], item), j.isNameVariable(at.site, item):
			at.site = at.as(unclaimed)
		case item.Setting == doc.Code:
			at.site = at.as(inCode)
		default:
			at.site = at.as(inSentence)
		}
	}
	if at.claim.Kind == address && j.isLocality(n) {
		at.site = at.as(unclaimed)
	}
	if at.claim.Kind == name && !at.claim.Firm && at.manner == inData {
		j.addRecord(at)
		at.ofPerson, j.contexts[n].ofPerson = at.isExpected, at.isExpected
	}
	if item.Ending == doc.Closed {
		j.closed(n, at)
	} else if !j.openEnded(n, item, at, at.label, true) && at.wanted {
		end := item.Start + anyValue(j.rest(item.Start, item.End), item.Ending)
		j.examine(item.Start, end)
		start, end := j.unpadded(item.Start, end)
		j.found(n, start, end, at.label, wantedLabel)
	}
}

// isConstant reports whether a value in code is a number of the program's own, as that of SO_COOKIE is.
func isConstant(at *site, value string, item *doc.Item) bool {
	if at.claim.Kind != secret || item.Setting != doc.Code {
		return false
	}
	isNumeral := item.Quoting == doc.Numeral
	isFlag := strings.HasPrefix(value, "0x") && chars.Hex.Skip(value, 2) <= len("0xffff") // nobody writes a PIN so
	isExplicit := at.claim.Firm && !at.claim.Loose
	isSmall := isNumeral && len(value) <= 4 && !isExplicit
	return isNumeral && value[0] == '-' || (isFlag || isSmall) && chars.IsUpper(byteAt(at.text, 0))
}

// isNameVariable is true of the value in name: user.name, in a program.
func (j *Judge) isNameVariable(at *site, item *doc.Item) bool {
	isBare := item.Setting == doc.Code && item.Ending != doc.Closed
	return isBare && at.claim.Kind == name && chars.IsLower(byteAt(j.text, item.Start))
}

// closed judges item n, whose end the syntax gives.
func (j *Judge) closed(n int, at surroundings) {
	item, v := &j.items[n], nothing
	switch {
	case !j.isWorthWeighing(item, at.site):
	case at.claim.Firm && isPlain(at.claim.Kind, j.batch.Value(item)):
		v = labelled(at.claim.Kind)
	default:
		bare := item.Quoting == doc.YAMLPlain || item.Quoting == doc.YAMLFlow
		v = j.weigh(&candidate{Claim: at.claim, value: j.batch.Value(item), bare: bare, inCode: item.Setting == doc.Code}, n, at)
	}
	j.contexts[n].isThing = v.kind == lexicon.None && v.reason != ""
	if !v.stands() && at.wanted {
		v = wantedLabel
	} else if !v.stands() && v.kind == lexicon.None {
		return
	}
	if j.format == doc.JSON {
		j.found(n, item.Start, item.End, at.label, v)
		return
	}
	start, end := j.unpadded(item.Start, item.End)
	// A value whose quote is never closed may be the first line of a shape, such as a private key.
	isCutOff := (item.Quoting == doc.Double || item.Quoting == doc.Single) && !chars.IsQuote(byteAt(j.text, item.End))
	if taken := j.found(n, start, end, at.label, v); taken && !isCutOff {
		j.taken = append(j.taken, stretch{start, end})
	} else if !v.stands() && v.kind == name && item.Role != doc.Cell && item.Setting == doc.Data {
		j.leadingNames(start, end, at, at.label)
	}
}

// isWorthWeighing is false of most values: those whose site has no prospects, unless they could be a full name.
func (j *Judge) isWorthWeighing(item *doc.Item, at *site) bool {
	const longestEscapedName = 6 * longestName
	switch {
	case item.Quoting == doc.JSONLiteral, at.manner == unclaimed:
		return false
	case at.claim.Kind != lexicon.None:
		return true
	case at.label == &unlabelled && item.Role == doc.Value && item.Quoting == doc.Free: // words in brackets, such as a link's
		return false
	case item.End-item.Start > longestEscapedName:
		return false
	}
	return at.possible != 0 || j.Model != nil && !at.scored.OfThing && mayBeFullName(j.batch.Value(item))
}

// leadingNames finds the names that start a value which is none as a whole, and reports them under l.
func (j *Judge) leadingNames(start, end int, at surroundings, l *label) {
	item := doc.Item{Start: start, End: end, Ending: doc.Line}
	j.openEnded(j.itemBefore(start), &item, surroundings{site: at.site, owner: noRecord, leaning: leaning{ofPerson: at.ofPerson}}, l, false)
}

// leadsValue reports whether a part of a value is worth weighing as a name. Where no person is
// expected, one word is not: most titles start with a capital, as "Österr. Bundesliga" does.
func leadsValue(at surroundings, part string, isWhole bool) bool {
	return !isWhole && (at.claim.Firm || at.ofPerson || mayBeFullName(part))
}

// unpadded returns start and end without the spaces at the edges of the text between them.
func (j *Judge) unpadded(start, end int) (int, int) {
	for start < end && j.text[start] == ' ' {
		start++
	}
	return start, start + len(trimRight(j.text[start:end]))
}

// examine notes that text[start:end] has been read as an open-ended value.
func (j *Judge) examine(start, end int) {
	j.examined, j.work = max(j.examined, end), j.work+end-start
}

// rest returns text[start:end], or only its start if an earlier value has been read over it.
// Otherwise each label of "token=token=token=…" would read the whole line again.
func (j *Judge) rest(start, end int) string {
	if start < j.examined {
		return clip(j.text[start:end], longestValue)
	}
	return j.text[start:end]
}

// openEnded finds and judges the value that starts an item, and any that are listed after it. It reports whether one stood.
func (j *Judge) openEnded(n int, item *doc.Item, at surroundings, l *label, reportsSpared bool) (stood bool) {
	claim := at.claim
	claim.Loose = claim.Loose || item.Ending == doc.Phrase
	claim.Firm = claim.Firm && (item.Setting != doc.Code || claim.Kind == phone) // with no quotes, it is mostly a variable
	for i := item.Start; claim.Kind != lexicon.None && i < item.End; {
		rest := j.rest(i, item.End)
		start, end := quickExtent(rest, claim, item.Ending)
		j.examine(i, i+end)
		if start >= end || !reportsSpared && !leadsValue(at, rest[start:end], end == item.End-item.Start) {
			break
		}
		v := j.weigh(&candidate{Claim: claim, value: rest[start:end], after: rest[end:], bare: true, inCode: item.Setting == doc.Code}, -1, at)
		taken := (v.stands() || reportsSpared && !l.wanted) && j.found(n, i+start, i+end, l, v)
		// A shape may reach further than the label's kind would, unless the next pair follows at once.
		if taken && start == 0 && startsPair(rest[end:]) {
			j.taken = append(j.taken, stretch{i, i + end})
			return true
		}
		gap := listGap(rest[end:], claim.Kind)
		stood = stood || v.stands()
		if gap == 0 || !v.stands() {
			break
		}
		i += end + gap
		if claim.Kind == name { // a comma may as well start a title or a company
			at.site, claim.Firm = at.as(inSentence), false
		}
	}
	return stood
}
