package judge

import (
	"slices"
	"strings"

	"github.com/mcphook/mcphook/internal/text/chars"
)

// A table with no header, such as the rows of an INSERT, has only its title and its cells to say what it holds.

// isOfPeople reports whether the innermost table, which has these rows, lists people.
func (j *Judge) isOfPeople(rows [][]sampled) bool {
	t := j.table()
	readsAsNames := func(c column) bool { return j.names(c.cells).Likeness() >= 0.7 }
	return t.scope.place.Parent.Term.IsPerson() || listsEmails(rows) || slices.ContainsFunc(t.columns, readsAsNames)
}

// listsEmails reports whether most rows have a cell that is an email address.
func listsEmails(rows [][]sampled) bool {
	isEmail := func(c sampled) bool {
		return strings.IndexByte(c.text, '@') > 0 && email(chars.Trim(c.text)) == len(chars.Trim(c.text))
	}
	people := 0
	for _, row := range rows {
		if slices.ContainsFunc(row, isEmail) {
			people++
		}
	}
	return 2*people > len(rows)
}

// nameColumns gives a table of people the headings that its cells suggest, so that the scorer sees those.
func (j *Judge) nameColumns() {
	t := j.table()
	person := j.inside(j.alone(j.label("person")))
	holdsNames := func(i int) bool { return 0 <= i && i < len(t.columns) && j.names(t.columns[i].cells).Likeness() >= 0.5 }
	for i, c := range t.columns {
		heading := "column"
		switch {
		case holdsNames(i): // so that a Florence among them is no town
			heading = "full name"
		case j.names(c.cells).CouldBeNames() && (holdsNames(i-1) || holdsNames(i+1)):
			heading = "full name"
		case i > 0 && isDigest(c.cells.sample[0]): // the first would be an ID
			heading = "password hash"
		}
		t.columns[i].site = j.site(j.label(heading), person)
	}
}

// isDigest is true of what MD5, SHA-1 and SHA-256 give.
func isDigest(cell string) bool {
	return (len(cell) == 32 || len(cell) == 40 || len(cell) == 64) && chars.Hex.All(cell)
}
