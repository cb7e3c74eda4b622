package judge

import (
	"strings"

	"github.com/mcphook/mcphook/internal/doc"
	"github.com/mcphook/mcphook/internal/finding"
	"github.com/mcphook/mcphook/internal/recognise/detect"
	"github.com/mcphook/mcphook/internal/recognise/lexicon"
	"github.com/mcphook/mcphook/internal/text/chars"
)

// Nearly all the values of a column or a log's key are written in the plainest way that their kind has.
// No veto spares such a value, and its end needs no search, so it costs one look at its bytes.

// isPlain reports whether a value of the kind is one that no veto spares.
func isPlain(kind lexicon.Kind, value string) bool {
	switch kind {
	case phone:
		return len(value) >= 7 && chars.Decimal.All(value) || isDialled(value)
	case mail:
		return emailBytes.All(value) && strings.IndexByte(value, '@') > 0
	case address:
		return isNumberedChinese(value) || isNumberedStreet(value)
	}
	return false
}

// isDialled is true of +1 415-555-0101: a plus sign, and then seven or more digits with spaces and dashes among them.
func isDialled(value string) bool {
	if byteAt(value, 0) != '+' {
		return false
	}
	digits := 0
	for _, c := range []byte(value[1:]) {
		if chars.IsDigit(c) {
			digits++
		} else if c != ' ' && c != '-' {
			return false
		}
	}
	return digits >= 7 && chars.IsDigit(value[len(value)-1])
}

var wordsAndSpaces = chars.NewSet(chars.Upper + chars.Lower + " ")

// isNumberedStreet is true of 12 Maple Street: two to six digits, and then only words.
func isNumberedStreet(value string) bool {
	digits := chars.Decimal.Skip(value, 0)
	if digits < 2 || digits > 6 || byteAt(value, digits) != ' ' {
		return false
	}
	return wordsAndSpaces.All(value[digits:]) && chars.IsLetter(value[len(value)-1]) && !strings.Contains(value, " IP")
}

// isPlainName is true of two or three Chinese characters that are no word. Under a firm label in data, no veto spares them.
func isPlainName(value string) bool {
	isShort := len(value) == 2*lexicon.HanSize || len(value) == 3*lexicon.HanSize
	return isShort && isChinese(value) && lexicon.LookUp(value) == 0
}

// atSight returns the verdict on a closed value, if that depends on nothing but its site and a look at its bytes.
func (j *Judge) atSight(at *site, item *doc.Item) (_ verdict, isSure bool) {
	switch value := j.batch.Value(item); {
	case j.query.Kinds == 0:
		return nothing, !at.wanted
	case at.possible == 0:
		return nothing, !at.wanted && !mayBeFullName(value)
	case !j.query.Kinds.Has(finding.Kind(at.claim.Kind)):
	case at.claim.Firm && isPlain(at.claim.Kind, value):
		return labelled(at.claim.Kind), true
	case at.isFullName && at.claim.Kind == name && item.Setting == doc.Data && isPlainName(value):
		return fullName, true
	}
	return nothing, false
}

// settle judges item n if it can at sight, as it can most, and notes its surroundings. That is several times quicker than [Judge.judge].
func (j *Judge) settle(n int, at *site, owner int, column *cells) bool {
	item := &j.items[n]
	v, isSure := j.atSight(at, item)
	if !isSure {
		return false
	}
	context := &j.contexts[n]
	context.site, context.owner, context.cells, context.isThing, context.ofPerson = at, owner, column, false, false
	isTaken := v.stands() && j.found(n, item.Start, item.End, at.label, v)
	if j.format != doc.JSON && (isTaken || j.isInertCell(item)) {
		j.taken = append(j.taken, stretch{item.Start, item.End})
	}
	return true
}

// isInert reports whether a search of text would find nothing, whatever the query, unless that has [AnyName].
func isInert(text string) bool {
	return detect.IsInert(text) && (!smallLetters.Any(text) || !capitals.Any(text)) // with both, it may be a name
}

var smallLetters, capitals = chars.NewSet(chars.Lower), chars.NewSet(chars.Upper)

var cellEnds = chars.NewSet(", \t\r\n")

// isInertCell reports whether a cell is inert, and ends where no shape goes on.
func (j *Judge) isInertCell(item *doc.Item) bool {
	ends := false
	switch item.Quoting {
	case doc.CSVBare, doc.Barred:
		ends = j.format == doc.Tabular && cellEnds[byteAt(j.text, item.End)]
	case doc.Markup:
		ends = byteAt(j.text, item.Start-1) == '>' && strings.HasPrefix(j.text[item.End:], "</")
	}
	return ends && j.shapes&AnyName == 0 && isInert(j.text[item.Start:item.End])
}

// isNumberedChinese is true of 文三路 90 号: Chinese first, and then only that, spaces and two or more digits.
func isNumberedChinese(value string) bool {
	i, digits := chars.HanLength(value), 0
	for i > 0 && i < len(value) {
		if chars.IsDigit(value[i]) {
			digits++
		} else if value[i] != ' ' {
			return false
		}
		i += 1 + chars.HanLength(value[i+1:])
	}
	return digits >= 2
}

// quickExtent is extent, with a shortcut for the plain values of a log.
func quickExtent(s string, claim lexicon.Claim, ending doc.Ending) (start, end int) {
	if ending == doc.Word {
		if end = plainLength(claim.Kind, s); end > 0 {
			return 0, end
		}
	}
	return extent(s, claim, ending)
}

// plainLength returns the length of the value that starts s, if it is one plain word and the next pair of a log follows it; or else 0.
func plainLength(kind lexicon.Kind, s string) (n int) {
	switch kind {
	case phone:
		n = chars.Decimal.Skip(s, 0)
	case mail:
		n = emailBytes.Skip(s, 0)
	case name:
		n = chars.HanLength(clip(s, 4*lexicon.HanSize))
	}
	if n == 0 || n > longestName || s[n-1] == '.' || byteAt(s, n) != ' ' {
		return 0
	}
	if key := s[n+1:]; !chars.IsLetter(byteAt(key, 0)) || !startsPair(clip(s[n:], longestName/2)) {
		return 0
	}
	return n
}
