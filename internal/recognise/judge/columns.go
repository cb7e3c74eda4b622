package judge

import (
	"math"
	"slices"
	"strings"

	"github.com/mcphook/mcphook/internal/doc"
	"github.com/mcphook/mcphook/internal/recognise/lexicon"
	"github.com/mcphook/mcphook/internal/recognise/scorer"
	"github.com/mcphook/mcphook/internal/text/chars"
)

// A table is judged once, by its header and a sample of its rows. After that its cells are judged under their headings.
type table struct {
	depth     int32 // of its mark
	columns   []column
	scope     *scope
	headings  []scorer.Label
	signature uint64  // of those
	samples   []cells // by column
	body      int     // where the rows after the header start

	// A cell may be labelled by another in its row: by the one to its left if the table is
	// sideways, or by the one in the naming column ("key") if it is in the holding column ("value").
	sideways        bool
	naming, holding int32
	named           *label
	namedAt         int32

	cells []sampled
	rows  [][]sampled
}

type column struct {
	*site
	others []*site // of a column that is declared with several, such as a name and a title
	cells  *cells
}

type sampled struct {
	text   string
	column int
	end    int
}

const (
	sampledRows = 64
	headerRows  = 3 // a title or two may stand above the header
)

// table returns the innermost open table.
func (j *Judge) table() *table { return &j.tables[len(j.tables)-1] }

// openTable adds an empty table, after closing those that it is not within.
func (j *Judge) openTable(depth int32) *table {
	for len(j.tables) > 0 && j.table().depth >= depth {
		j.tables = j.tables[:len(j.tables)-1]
	}
	j.tables = slices.Grow(j.tables, 1)[:len(j.tables)+1]
	t := j.table()
	old := *t
	*t = table{depth: depth, naming: -1, holding: -1, named: &unlabelled, scope: j.groups[len(j.groups)-1].scope}
	t.columns, t.headings, t.samples, t.cells, t.rows = old.columns[:0], old.headings[:0], old.samples[:0], old.cells, old.rows
	return t
}

// startTable judges the columns of the table that item n starts.
func (j *Judge) startTable(n int) {
	mark := &j.items[n]
	if mark.Role == doc.Table || len(j.tables) == 0 {
		j.openTable(mark.Depth)
	}
	header := j.sample(n)
	rows, declared := j.table().rows, j.declaredColumns()
	sideways := declared == nil && j.isSideways(rows)
	if header < 0 && !sideways && declared == nil {
		header = j.findHeader(rows)
	}
	if mark.Role == doc.Resumed && (header < 0 || 2*j.known(rows[header]) <= len(rows[header])) {
		return
	}
	t, scope := j.openTable(j.table().depth), j.scopeOfRows(mark)
	t.scope, t.sideways = scope, sideways
	if sideways {
		for _, row := range rows {
			t.addHeading(j.label(row[0].text))
		}
		return
	}
	for _, c := range declared {
		t.columns = append(t.columns, column{site: j.site(c.label, scope), others: c.others})
	}
	for _, row := range rows {
		for len(t.columns) <= row[len(row)-1].column {
			t.columns = append(t.columns, column{site: j.site(&unlabelled, scope)})
		}
	}
	if header >= 0 {
		j.readHeader(rows[header])
	}
	t.compareHeadings()
	j.sampleColumns(rows[header+1:])
	if header < 0 && declared == nil && j.isOfPeople(rows) {
		j.nameColumns()
		t.compareHeadings()
	}
}

// scopeOfRows returns the scope of the rows of the table that starts with mark.
func (j *Judge) scopeOfRows(mark *doc.Item) *scope {
	scope := j.groups[len(j.groups)-1].scope
	if title := j.label(mark.Label.String()); title.term != (lexicon.Term{}) {
		scope = j.inside(j.site(title, scope))
	}
	if scope.place.Parent.Term.NamesThing() { // the rows of a sheet or a team are not sheets or teams
		return j.root
	}
	return scope
}

// sample gathers the first rows of the table that item n starts. It returns 0 if the syntax marks the first as the header, or -1.
func (j *Judge) sample(n int) (header int) {
	t, first := j.table(), 0
	t.cells, t.rows, header = t.cells[:0], t.rows[:0], -1
	endRow := func() {
		if len(t.cells) > first {
			t.rows, first = append(t.rows, t.cells[first:]), len(t.cells)
		}
	}
	inner := int32(math.MaxInt32) // the depth of a table within a cell, while that lasts
	for i := n + 1; i < len(j.items) && len(t.rows) < sampledRows; i++ {
		item := &j.items[i]
		if item.Depth >= inner {
			continue
		}
		switch inner = math.MaxInt32; item.Role {
		case doc.Table, doc.Resumed:
			if inner = item.Depth; inner <= t.depth {
				i = len(j.items)
			}
		case doc.Header:
			header = 0
		case doc.Row:
			endRow()
		case doc.Cell:
			follows := len(t.cells) == first || int(item.Column) > t.cells[len(t.cells)-1].column
			if item.Label != nil && item.Start == item.End {
				t.cells = append(t.cells, sampled{item.Label.Text, int(item.Column), item.End})
			} else if follows && item.Column >= 0 && item.Start < item.End && item.Quoting != doc.JSONLiteral {
				t.cells = append(t.cells, sampled{j.batch.Value(item), int(item.Column), item.End})
			}
		}
	}
	endRow()
	if header < 0 && startsWithTitle(t.rows) {
		t.rows = slices.Delete(t.rows, 0, 1)
	}
	return min(header, len(t.rows)-1)
}

func (j *Judge) readHeader(row []sampled) {
	t := j.table()
	for _, c := range row {
		if isHeading(c.text) {
			t.columns[c.column].site = j.site(j.label(c.text), t.scope)
		}
	}
	t.body = row[len(row)-1].end
}

// compareHeadings gathers what the headings say about each other.
func (t *table) compareHeadings() {
	for _, c := range t.columns {
		t.addHeading(c.label)
	}
	t.naming = int32(slices.IndexFunc(t.columns, func(c column) bool { return c.term.NamesPair() }))
	if t.naming >= 0 {
		t.holding = int32(slices.IndexFunc(t.columns, func(c column) bool { return c.term.HoldsPair() }))
	}
}

func (t *table) addHeading(l *label) {
	if l != &unlabelled {
		t.headings, t.signature = append(t.headings, l.scored), sign(t.signature, l)
	}
}

// sampleColumns gives each column its cells from the sampled rows.
func (j *Judge) sampleColumns(rows [][]sampled) {
	t := j.table()
	if t.naming >= 0 && listsFields(rows) {
		t.columns[t.naming].site = t.columns[t.naming].as(unclaimed)
	}
	t.samples = slices.Grow(t.samples[:0], len(t.columns))[:len(t.columns)]
	clear(t.samples)
	for i := range t.columns {
		t.columns[i].cells = &t.samples[i]
	}
	for _, row := range rows {
		for _, c := range row {
			t.samples[c.column].add(c.text)
		}
	}
}

// listsFields reports whether half of the rows have a data type in them, as in an API's manual. Their names are then those of fields.
func listsFields(rows [][]sampled) bool {
	typed := 0
	for _, row := range rows {
		if slices.ContainsFunc(row, func(c sampled) bool {
			return lexicon.LookUp(strings.TrimRight(c.text, chars.Digits)).Has(lexicon.DataType)
		}) {
			typed++
		}
	}
	return typed > 0 && 2*typed >= len(rows)
}

// cell judges item n, which is in group g, by its column.
func (j *Judge) cell(n int, g *group) {
	item := &j.items[n]
	for len(j.tables) > 1 && j.table().depth > item.Depth {
		j.tables = j.tables[:len(j.tables)-1]
	}
	if len(j.tables) == 0 {
		j.openTable(item.Depth)
	}
	t := j.table()
	if j.settledCell(n, t, g) {
		return
	}
	c := j.columnOf(item, t)
	// A header may come again, and a password may well be "password".
	if item.End <= t.body || j.text[item.Start:item.End] == c.text && c.claim.Kind != lexicon.Secret {
		c = j.noColumn(t) // what was taken for a header may be a row
		if j.label(j.shortValue(item)).term != (lexicon.Term{}) {
			c.site = c.as(unclaimed)
		}
	}
	at, inList := surroundings{site: c.site, owner: inTable, cells: c.cells}, g.site
	// In "phones": [["555-0101"]], the list's label speaks for the cells.
	if c.rank == 0 && !c.wanted && (g.claim.Firm || g.rank > 0 && c.label == &unlabelled && t.body == 0) {
		at.site, at.owner = g.site, g.owner
	}
	j.judge(n, at)
	for _, other := range c.others {
		j.judgeAlso(n, other)
	}
	if inList.wanted && inList != at.site {
		j.judgeAlso(n, inList.as(unclaimed))
	}
}

// settledCell judges item n if its heading alone speaks for it, and that can be done at sight.
func (j *Judge) settledCell(n int, t *table, g *group) bool {
	item := &j.items[n]
	if uint(item.Column) >= uint(len(t.columns)) || t.holding >= 0 || item.Role != doc.Cell || item.End <= t.body {
		return false
	}
	c := &t.columns[item.Column]
	if c.others != nil || g.wanted || !c.claim.Firm && g.rank > 0 || j.text[item.Start:item.End] == c.text {
		return false
	}
	return j.settle(n, c.site, inTable, c.cells)
}

func (j *Judge) noColumn(t *table) column { return column{site: j.site(&unlabelled, t.scope)} }

// columnOf returns the column of a cell. A cell that labels another has none.
func (j *Judge) columnOf(item *doc.Item, t *table) column {
	switch {
	case t.sideways && item.Column%2 == 0, t.holding >= 0 && item.Column == t.naming:
		t.named, t.namedAt = &unlabelled, item.Column
		if text := j.shortValue(item); isHeading(text) {
			t.named = j.label(text)
		}
		if t.sideways || t.named.term.Kind() != lexicon.None {
			return column{site: j.noColumn(t).as(unclaimed)}
		}
	case t.sideways && item.Column == t.namedAt+1, item.Column == t.holding && t.named != &unlabelled:
		paired := column{site: j.site(t.named, t.scope)}
		if !t.sideways && t.columns[t.holding].wanted {
			paired.others = []*site{t.columns[t.holding].site}
		}
		return paired
	}
	if item.Column < 0 || int(item.Column) >= len(t.columns) {
		return j.noColumn(t)
	}
	return t.columns[item.Column]
}
