package judge

import (
	"github.com/mcphook/mcphook/internal/doc"
	"github.com/mcphook/mcphook/internal/recognise/detect"
	"github.com/mcphook/mcphook/internal/recognise/scorer"
)

// A list of records is a table too, in JSON, YAML, XML or a log. Its columns are the values that the
// same labels lead to.

// cells is what the first cells of one column are like, so that neither an amount that passes for a phone
// nor a brand that passes for a name stands out from the rest.
type cells struct {
	sample   [scorer.SampledCells]string
	size     int
	isRead   bool // asNames has had the sample
	asNames  scorer.Column
	isSummed bool // amounts has been worked out
	amounts  bool
	streak
}

func (c *cells) add(cell string) {
	if cell != "" && c.size < len(c.sample) {
		c.sample[c.size] = cell
		c.size++
	}
}

// names returns what the column is like as one of names.
func (j *Judge) names(c *cells) *scorer.Column {
	for i := 0; !c.isRead && c.size > 1 && i < c.size; i++ {
		// The masks in a column that has been masked already say nothing of the names among them.
		if !isMask(name, c.sample[i]) {
			c.asNames.Add(c.sample[i], j.asName)
		}
	}
	c.isRead = true
	return &c.asNames
}

// holdsAmounts reports whether the cells are numbers of several sizes, of which only a few pass for phones or cards.
func (j *Judge) holdsAmounts(c *cells) bool {
	if c.isSummed {
		return c.amounts
	}
	numbers, shaped, lengths := 0, 0, uint64(0)
	for _, cell := range c.sample[:c.size] {
		if isBareNumber(cell) {
			j.inCell = detect.Scan(j.inCell[:0], cell, detect.Phone|detect.Card)
			numbers, shaped, lengths = numbers+1, shaped+min(1, len(j.inCell)), lengths|1<<min(len(cell), 63)
		}
	}
	areNumbers, severalLengths := numbers >= 3 && 10*(numbers+1) >= 9*c.size, lengths&(lengths-1) != 0
	c.isSummed, c.amounts = true, areNumbers && severalLengths && 3*shaped <= numbers
	return c.amounts
}

// column returns the column that item n is in, or nil.
func (j *Judge) column(n int, at surroundings) *cells {
	item := &j.items[n]
	if at.cells != nil || item.Role != doc.Value || item.Ending != doc.Closed {
		return at.cells
	}
	if at.document != j.number || at.path != item.Path {
		at.document, at.path, at.column = j.number, item.Path, j.listColumn(n)
	}
	return at.column
}

func (j *Judge) listColumn(n int) *cells {
	const most = 1024 // more are the entries of a map
	path := j.items[n].Path
	if c := j.columns[path]; c != nil || len(j.columns) == most {
		return c
	}
	if j.columns == nil {
		j.columns = map[uint64]*cells{}
	}
	if len(j.columns) == len(j.spareColumns) {
		j.spareColumns = append(j.spareColumns, new(cells))
	}
	c := j.spareColumns[len(j.columns)]
	*c, j.columns[path] = cells{}, c
	for value := range j.batch.Sample(n) {
		c.add(value)
	}
	return c
}

// inAmounts reports whether item n is in a column of amounts.
func (j *Judge) inAmounts(n int) bool {
	c := j.column(n, j.contexts[n])
	return c != nil && j.holdsAmounts(c)
}

func (j *Judge) forgetColumns() {
	for _, c := range j.spareColumns[:len(j.columns)] {
		clear(c.sample[:c.size])
	}
	clear(j.columns)
}

// inCatalogue reports whether the document is a list of the names of things.
func (j *Judge) inCatalogue() bool {
	if c := &j.catalogue; !c.isKnown {
		c.isKnown, c.is = true, j.format != doc.JSON && j.Model != nil && j.Model.IsCatalogue(j.text)
	}
	return j.catalogue.is
}
