package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// Counts are numbers by name, such as values by kind.
type Counts map[string]int64

// Total is the sum of the counts.
func (c Counts) Total() (total int64) {
	for _, n := range c {
		total += n
	}
	return total
}

// Names lists the names, largest count first.
func (c Counts) Names() []string {
	return slices.SortedFunc(maps.Keys(c), func(a, b string) int { return cmp.Or(cmp.Compare(c[b], c[a]), cmp.Compare(a, b)) })
}

// String lists the counts, as in "phone 1,200, email 3".
func (c Counts) String() string {
	names := c.Names()
	for i, name := range names {
		names[i] = name + " " + number(c[name])
	}
	return strings.Join(names, ", ")
}

// plus may change c, and never shares more.
func (c Counts) plus(more Counts) Counts {
	if c == nil {
		return maps.Clone(more)
	}
	for name, n := range more {
		c[name] += n
	}
	return c
}
