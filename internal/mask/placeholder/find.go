package placeholder

import (
	"iter"
	"strings"

	"github.com/mcphook/mcphook/internal/text/chars"
)

// A Match is text that is a placeholder, or may have been meant as one.
type Match struct {
	Start, End int
	Kind       Kind
	// Number is 0 if the digits are miscopied or cut short. Otherwise any digits after the twelfth, as in the mask
	// of "yusuf7301", are in Tail, which ends at End.
	Number Number
	Tail   string
	// Bare says that no kind stands before the digits.
	Bare bool
	// Sure says that the text can hardly be anything else. If not, as for "Tracking ID 540934230326", it is a
	// placeholder only if the vault has its Number.
	Sure bool
}

// Find yields the matches in text, in order. It forgives what models and Markdown do to a placeholder:
// another letter case, and \_, a hyphen, a space or nothing in place of the underscore.
func Find(text string) iter.Seq[Match] {
	return func(yield func(Match) bool) {
		for m, found := Next(text, 0); found && yield(m); {
			m, found = Next(text, m.End)
		}
	}
}

// Next returns the first match that starts at or after an offset.
func Next(text string, from int) (Match, bool) {
	for i := chars.Decimal.Find(text, from); i < len(text); {
		end := chars.Decimal.Skip(text, i)
		if m, found := matchAt(text, i, end); found && m.Start >= from {
			return m, true
		}
		i = chars.Decimal.Find(text, end)
	}
	return Match{}, false
}

// MayBeIn is false only if Find would find nothing in JSON, however deep the strings in it are nested.
func MayBeIn(json string) bool {
	for i := chars.Decimal.Find(json, 0); i < len(json); i = chars.Decimal.Find(json, i) {
		start := i
		i = chars.Decimal.Skip(json, i)
		before := strings.TrimRight(strings.TrimSuffix(json[:start], "_"), `\`)
		if _, named := kindEnding(before); named && len(before) < start {
			return true
		}
		// The digits of an escape, as in \u003e, may stand first.
		if i-start >= digits-1 && (json[start] >= '3' || i-start > digits) {
			return true
		}
	}
	return false
}

// Numbers lists those of the matches in text.
func Numbers(text string) (numbers []Number) {
	for m := range Find(text) {
		if m.Number != 0 {
			numbers = append(numbers, m.Number)
		}
	}
	return numbers
}

// matchAt looks at the run of digits text[start:end].
func matchAt(text string, start, end int) (m Match, found bool) {
	if end-start < digits-1 && !strings.HasSuffix(text[:start], "_") {
		return m, false
	}
	m = Match{Start: start, End: end, Bare: true}
	if end-start >= digits {
		m.Number, m.Tail = parse(text[start:start+digits]), text[start+digits:end]
	}
	before, joint := cutJoint(text[:start])
	if kind, named := kindEnding(before); named {
		m.Start, m.Kind, m.Bare = len(before)-len(kind.String()), kind, false
		m.Sure = isSure(text, m, joint, text[start:end])
	}
	if m.Number == 0 {
		m.Tail = ""
	}
	return m, m.Sure || m.Number != 0 && m.Tail == ""
}

// cutJoint takes off what may stand between the kind and the digits.
func cutJoint(text string) (before, joint string) {
	for _, joint := range [...]string{`\_`, "_", "-", " "} {
		if before, found := strings.CutSuffix(text, joint); found {
			return before, joint
		}
	}
	return text, ""
}

func kindEnding(text string) (Kind, bool) {
	if text == "" {
		return 0, false
	}
	last := text[len(text)-1] | 0x20
	for kind, name := range Kinds {
		if at := len(text) - len(name); at >= 0 && name[len(name)-1] == last && strings.EqualFold(text[at:], name) {
			return Kind(kind), true
		}
	}
	return 0, false
}

// everyday are the kinds that ordinary identifiers end with, as ORDER_ID_4711 and ZIP_94107 do.
var everyday = map[Kind]bool{Value: true, KindOf("id"): true, KindOf("ip"): true}

// isSure weighs how exactly a match is spelt against how much of a Number it has.
func isSure(text string, m Match, joint, run string) bool {
	var (
		exact      = strings.HasPrefix(text[m.Start:], prefixes[m.Kind][:len(m.Kind.String())]) && strings.HasSuffix(joint, "_")
		nearly     = len(run) >= digits-1 && len(run) <= digits+1
		startsWell = run[0] >= '3'
		alone      = m.Start == 0 || !continuesWord(text[m.Start-1], m.Kind)
	)
	switch {
	case exact && m.Number != 0:
		return true
	case exact && alone:
		return nearly || startsWell && digitsInWord(text[m.End-len(run):]) >= shortestCut(m.Kind)
	case exact:
		return nearly && startsWell
	case everyday[m.Kind], joint == "", joint == " " && m.Number == 0:
		return false
	case joint == " ": // "phone 447911123456" is prose
		return strings.HasPrefix(text[m.Start:], strings.TrimSuffix(prefixes[m.Kind], "_"))
	}
	return alone && nearly && startsWell
}

func continuesWord(c byte, kind Kind) bool {
	return chars.IsLetter(c) || c == '_' && everyday[kind]
}

// shortestCut is the fewest digits that count as a placeholder that was cut short.
func shortestCut(kind Kind) int {
	if everyday[kind] {
		return 6
	}
	return 3
}

// digitsInWord counts past a letter, since a 0 may have been copied as an O.
func digitsInWord(text string) (n int) {
	for i := range chars.Alnum.Skip(text[:min(len(text), digits+1)], 0) {
		if chars.IsDigit(text[i]) {
			n++
		}
	}
	return n
}
