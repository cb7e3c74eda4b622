package doc

import (
	"strings"

	"github.com/mcphook/mcphook/internal/text/chars"
)

// vCard and iCalendar say what a value is by its place in a line.

var (
	// cardProperties gives a label to each component of a property that is worth one.
	cardProperties = map[string][]string{
		"FN": {"full name"}, "N": {"family name", "given name", "middle name"}, "NICKNAME": {"given name"}, "SORT-STRING": {"family name"},
		"ADR": {"street address", "street address", "street address"}, "LABEL": {"street address"}, "GEO": {"home latitude", "home longitude"},
		"TEL": {"phone"}, "BDAY": {"birthday"}, "ATTENDEE": {""}, "ORGANIZER": {""},
		"X-ABRELATEDNAMES": {"full name"}, "X-SPOUSE": {"full name"}, "X-MS-SPOUSE": {"full name"}, "X-MANAGER": {"full name"}, "X-MS-MANAGER": {"full name"},
		"X-ASSISTANT": {"full name"}, "X-MS-ASSISTANT": {"full name"}, "X-MAIDENNAME": {"family name"},
		"X-PHONETIC-FIRST-NAME": {"given name"}, "X-PHONETIC-LAST-NAME": {"family name"},
	}
	cardParameters = map[string]string{"CN": "attendee name", "LABEL": "street address", "SORT-AS": "family name"}

	propertyBytes = chars.NewSet(chars.Upper + chars.Lower + chars.Digits + "-.")
	parameterEnds = chars.NewSet(";:")
)

// CardLabels returns the labels of the components of a vCard's property, or nil.
func CardLabels(property string) []string { return cardProperties[strings.ToUpper(property)] }

// card reads a line of a contact card or a calendar, such as item1.ADR;TYPE=HOME:;;1 Elm St;Leeds, with the lines that it is folded over.
func (r *Reader) card(i int) bool {
	if line := r.text[i:r.lineEnd]; len(line) > len("END:V") && line[0]|0x20 == 'b' && strings.EqualFold(line[:min(len(line), len("BEGIN:V"))], "BEGIN:V") {
		r.inCard = true
	} else if r.inCard && (strings.EqualFold(line, "END:VCARD") || line == "END:VCALENDAR") {
		r.inCard = false
	}
	if !r.inCard {
		return false
	}
	end := propertyBytes.Skip(r.text[:r.lineEnd], i)
	property := r.text[i:end]
	labels := CardLabels(property[strings.IndexByte(property, '.')+1:])
	if labels == nil || !parameterEnds[r.at(end)] {
		return false
	}
	for next := r.nextLine(r.lineEnd); next < r.limit && (r.text[next] == ' ' && r.indent == 0 || r.text[r.lineEnd-1] == '='); next = r.nextLine(r.lineEnd) {
		r.lineEnd = r.endOfLine(next)
	}
	for r.at(end) == ';' {
		end = r.cardParameter(end + 1)
	}
	for _, scheme := range [...]string{":tel:", ":geo:"} {
		if strings.HasPrefix(r.text[end:r.lineEnd], scheme) {
			end += len(scheme) - 1
		}
	}
	for n := 0; n < len(labels) && end < r.lineEnd; n++ {
		start := end + 1
		end = r.findUnescaped(start, r.lineEnd, ";")
		r.addLabelled(labels[n], start, end)
	}
	return true
}

// cardParameter reads one such as CN="Lee, Ann" at i, and returns its end.
func (r *Reader) cardParameter(i int) int {
	end := r.seek(i, r.lineEnd, parameterEnds)
	equals := r.find(i, end, "=")
	start, stop := equals+1, end
	if equals < end && r.at(start) == '"' {
		start, stop = start+1, r.find(start+1, r.lineEnd, `"`)
		end = r.seek(stop, r.lineEnd, parameterEnds)
	}
	r.addLabelled(cardParameters[r.text[i:equals]], start, stop)
	return end
}

func (r *Reader) addLabelled(label string, start, end int) {
	if label != "" && start < end {
		r.add(Item{Label: r.label(label), Start: start, End: end})
	}
}
