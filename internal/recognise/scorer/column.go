package scorer

import (
	"math/bits"
	"slices"

	"github.com/mcphook/mcphook/internal/recognise/names/model"
)

// SampledCells is how many cells a Column needs at most.
const SampledCells = 16

// A Column is what the first values under one label are like, so that a town that is also a surname
// does not stand out from the other towns.
type Column struct {
	distinct int
	chances  float64 // of being names, added up
	listed   int     // how many start with a common given name or end in a common surname
	everyday int     // how many have a place, or a word that is no name
	wordless int     // how many have no word that the model can read
	seen     [SampledCells]fact
}

// Add takes in a cell.
func (c *Column) Add(cell string, asName NameReader) {
	if cell == "" || c.distinct == SampledCells {
		return
	}
	// A category that passes for a name is no more of one for coming again and again.
	hash := hashOf(cell[:min(len(cell), longestRead)])
	if slices.Contains(c.seen[:c.distinct], hash) {
		return
	}
	f := formOf(cell)
	r := asName.of(cell, &f)
	c.seen[c.distinct] = hash
	c.distinct++
	c.chances += r.Chance
	c.listed += int(flag(r.First == model.Given || r.Last == model.Surname || r.First == model.Pinyin))
	c.wordless += int(flag(r.First == model.NoWord))
	c.everyday += int(flag(r.Everyday > 0 || r.First == model.Place || r.Last == model.Place))
}

// Likeness is how much the cells read as names, from 0 to 1. It is 0 for one or two, which could be anything.
func (c *Column) Likeness() float64 {
	if c.distinct < 3 {
		return 0
	}
	return max(c.chances, float64(c.listed-c.everyday)) / float64(c.distinct)
}

// CouldBeNames reports whether the cells are words, of which few are known as anything but names.
func (c *Column) CouldBeNames() bool {
	return c.distinct >= 3 && 4*(c.everyday+c.wordless) <= c.distinct
}

// outweighs reports whether the column is one of things, whatever one cell looks like. It takes more
// cells to outweigh a full name, since the lines of a signature or an address label read as a column too.
func (c *Column) outweighs(look Look) bool {
	least := 3
	if look == FullName {
		least = 8
	}
	return c.distinct >= least && c.Likeness() < 0.4
}

// addColumn adds the column of a value that has this score as a name, and this size.
func (e *Evidence) addColumn(c *Column, score, size fact) {
	fifths := func(count int) fact { return fact(5 * count / c.distinct) }
	length, mean := fact(bits.Len(uint(c.distinct))), grade(c.chances/float64(c.distinct))
	e.add(itsColumn, 0, mean, length)
	e.add(itsColumn, 1, mean, e.label.class)
	e.add(itsColumn, 2, mean, size)
	e.add(itsColumn, 3, mean, score)
	e.add(itsColumn, 4, fifths(c.listed), length.and(size))
	e.add(itsColumn, 5, fifths(c.everyday), length.and(size))
	e.add(itsColumn, 6, fifths(c.listed).and(fifths(c.everyday)), length)
}
