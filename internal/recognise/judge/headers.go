package judge

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/mcphook/mcphook/internal/doc"
	"github.com/mcphook/mcphook/internal/recognise/lexicon"
	"github.com/mcphook/mcphook/internal/text/chars"
)

// A table's labels are in a row near its top, down its first column, or in a list beside it.

// declaredColumns returns the columns that a sibling lists for the rows in the innermost group, as in
// {"columns": ["id", "phone"], "rows": […]}, or nil.
func (j *Judge) declaredColumns() []column {
	last := len(j.groups) - 1
	if last == 0 || !j.groups[last].term.Is(lexicon.HoldsRows) {
		return nil
	}
	around := &j.groups[last-1]
	if around.declared != nil {
		return around.declared.columns
	}
	around.declared = new(declared)
	for n, member := range j.batch.Members(around.record) {
		if member.Role == doc.Group && member.Label != nil && j.labelOf(member).term.Is(lexicon.NamesColumns) {
			around.declared.columns = j.listedColumns(j.batch.Inside(member, n))
			break
		}
	}
	return around.declared.columns
}

// declared is the columns that a record lists, if any.
type declared struct{ columns []column }

// listedColumns reads a list of columns, each a name or a record that has one.
func (j *Judge) listedColumns(list doc.Record) (columns []column) {
	for n, element := range j.batch.Elements(list) {
		c := column{site: j.nowhere.site}
		switch {
		case element.Role == doc.Group && element.Label == nil:
			c = j.describedColumn(j.batch.Inside(element, n))
		case element.Label == nil, j.labelOf(element).term.NamesPair():
			c.site = j.alone(j.label(j.shortValue(element)))
		default:
			continue // a further member of a YAML record
		}
		columns = append(columns, c)
	}
	return columns
}

// describedColumn reads a record such as {"name": "phone", "type": "text"}.
func (j *Judge) describedColumn(record doc.Record) column {
	var named naming
	c := column{site: j.nowhere.site}
	for _, member := range j.batch.Members(record) {
		if member.Label != nil && j.labelOf(member).term.NamesPair() {
			at := j.alone(j.label(j.shortValue(member)))
			if named.add(at); c.label == &unlabelled {
				c.site = at
			}
		}
	}
	if named.best != nil {
		c.site, c.others = named.best, named.others
	}
	return c
}

// propertyOf returns the site of item n if it is the value of a jCard's property, as in ["fn", {}, "text", "…"], or nil.
func (j *Judge) propertyOf(n int, g *group) *site {
	first := g.record.First
	if n > 2 && j.items[n-1].Role == doc.Row { // the marks of a list in a list
		n -= 2
	}
	if first < 0 || n < first+4 || j.items[n-2].Role != doc.Close || j.items[n-1].Role != doc.Value || byteAt(j.text, j.items[first+1].Start) != '{' {
		return nil
	}
	if labels := doc.CardLabels(j.shortValue(&j.items[first])); labels != nil {
		return j.alone(j.label(labels[0]))
	}
	return nil
}

// startsWithTitle reports whether the first row is one cell, above wider rows.
func startsWithTitle(rows [][]sampled) bool {
	if len(rows) < 3 || len(rows[0]) > 1 {
		return false
	}
	return len(rows[1]) > 1 && len(rows[2]) > 1 && !slices.ContainsFunc(rows[1], func(c sampled) bool { return !isHeading(c.text) })
}

// findHeader returns which of the first rows has the most known headings, or -1 if none could be a header.
func (j *Judge) findHeader(rows [][]sampled) int {
	header, most := -1, 0
	for i, row := range rows[:min(len(rows), headerRows)] {
		headings := 0
		for _, c := range row {
			if isHeading(c.text) || period.MatchString(c.text) {
				headings++
			} else if strings.Contains(c.text, "@") {
				return header
			}
		}
		// A wide table may have a number or a question among its headings.
		if known := j.known(row); known > most && 3*headings >= 2*len(row) && (i == 0 || known > 1 && 2*known > len(row)) {
			header, most = i, known
		}
	}
	return header
}

// period matches a year, a month or a day, which head the columns of a report.
var period = regexp.MustCompile(`^(?:19|20)\d\d(?:[-/]\d\d?){0,2}$`)

// isHeading reports whether a cell could be a label rather than a value, a sentence or code.
func isHeading(cell string) bool {
	if len(cell) > 96 || strings.Count(cell, " ") > 4 || strings.HasPrefix(cell, "--") { // the last is a flag in a manual
		return false
	}
	return strings.ContainsFunc(cell, unicode.IsLetter) &&
		!strings.ContainsAny(strings.TrimRight(cell, ":："), `@={}:"\，。：`) && maskLength(lexicon.None, cell) == 0 && strings.Count(cell, "(") == strings.Count(cell, ")")
}

// known counts the cells of a row that are labels with a meaning.
func (j *Judge) known(row []sampled) (n int) {
	for _, c := range row {
		if j.isLabel(c.text) {
			n++
		}
	}
	return n
}

// isLabel is true of Home Phone, and false of John Street.
func (j *Judge) isLabel(cell string) bool {
	if !isHeading(cell) {
		return false
	}
	l := j.label(cell)
	if l.wanted || l.term == (lexicon.Term{}) || censusOf(cell).digits > 2 { // "by EMP-123" is a value
		return l.wanted
	}
	first, _, several := strings.Cut(cell, " ")
	return (!several || lexicon.LookUp(first).Has(lexicon.KeyWord) || lexicon.LookUp(cell).Has(lexicon.KeyWord))
}

// isSideways reports whether the table has its labels down its first column, each beside its value.
func (j *Judge) isSideways(rows [][]sampled) bool {
	if len(rows) == 0 || rows[0][0].column != 0 || len(rows[0]) != 2 && (len(rows[0]) != 4 || !isHeading(rows[0][2].text)) {
		return false
	}
	// Under "Field | Description" the labels are only being talked about, and "Name | Phone" is a header.
	if second := rows[0][1].text; j.isLabel(second) && (len(rows[0]) > 2 || j.label(second).wanted || !j.label(second).term.HoldsPair()) {
		return false
	}
	// "Name | JSON | Type | Doc" is a header too, unlike "Name | Ann Lee | Phone | 555-0101".
	namesData := func(c sampled) bool { l := j.label(c.text); return l.wanted || l.term.Kind() != lexicon.None }
	if first := rows[0]; len(first) == 4 && chars.Letters.All(first[1].text) && !namesData(first[0]) && !namesData(first[2]) {
		return false
	}
	return j.startWithLabels(rows)
}

// startWithLabels reports whether enough rows start with a label, and one of those claims a value.
func (j *Judge) startWithLabels(rows [][]sampled) bool {
	labels, claims := 0, 0
	for i, row := range rows {
		if l := j.label(row[0].text); row[0].column == 0 && j.isLabel(row[0].text) {
			labels++
			if l.wanted || j.alone(l).rank > 0 && (i > 0 || l.term.Kind() != lexicon.None || len(rows) > 1) {
				claims++
			}
		}
	}
	return claims > 0 && (labels > 1 || len(rows) == 1 || !isHeading(rows[0][1].text)) && 4*labels >= len(rows)
}
