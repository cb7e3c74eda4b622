package doc

import (
	"slices"
	"strings"

	"github.com/mcphook/mcphook/internal/text/dict"
)

// give labels the texts in node n, but not its buttons. An inner label, which comes later, is added to an outer one.
func (s *snapshot) give(n int, label string, setting Setting) {
	const mostLabels = 4
	inside := s.within(n)
	for i := range inside {
		t := &inside[i]
		t.placed = true
		if role := s.nodes[t.node].role; label != "" && !actionRoles.Get(role) && len(t.labels) < mostLabels {
			t.labels = append(t.labels, guess{label, setting})
		}
	}
}

func (s *snapshot) labelByRole() {
	var term string
	var open []int // the nodes around this one
	field := -1    // the last field that is in no other
	for n, at := range s.nodes {
		for len(open) > 0 && s.ends[open[len(open)-1]] <= n {
			open = open[:len(open)-1]
		}
		if open = append(open, n); len(open) > 4*maxDepth {
			continue // each level would go through the texts inside it again
		}
		switch {
		case at.role == "term":
			term = s.caption(n)
			s.give(n, "", Data)
		case at.role == "definition":
			s.give(n, term, Data)
		case tableRoles.Get(at.role):
			s.labelTable(n)
		case !fieldRoles.Get(at.role) || at.name.isEmpty():
		case field >= 0 && n < s.ends[field] && s.first[n] < s.first[n+1]:
			s.texts[s.first[n]].part = s.caption(n)
		default:
			field = n
			s.give(n, s.caption(n), Data)
		}
	}
}

// children returns the nodes below n that have one of these roles, without looking inside them.
func (s *snapshot) children(n int, roles *dict.Dict[bool]) (found []int) {
	for c := n + 1; c < s.ends[n]; c++ {
		if roles.Get(s.nodes[c].role) {
			found, c = append(found, c), s.ends[c]-1
		}
	}
	return found
}

// labelTable labels each cell by its column's header, or by the header before it in its row. In a table
// that marks no header, those are only guesses.
func (s *snapshot) labelTable(table int) {
	var headers []string
	setting := Mention
	for number, row := range s.children(table, rowRoles) {
		cells := s.children(row, cellRoles)
		isMarked := !slices.ContainsFunc(cells, s.isDataCell) && slices.ContainsFunc(cells, s.isColumnHeader)
		if inside := s.within(row); len(inside) > 0 && headers != nil && len(cells) > 2 {
			inside[0].opens = true
		}
		if isMarked {
			setting = Data
		} else {
			s.labelRow(cells, headers, setting)
		}
		if isMarked || number == 0 && !slices.ContainsFunc(cells, s.isUnlikeHeader) {
			headers = headers[:0]
			for _, cell := range cells {
				headers = append(headers, s.caption(cell))
				s.give(cell, "", Data)
			}
		}
	}
}

func (s *snapshot) isColumnHeader(n int) bool { return s.nodes[n].role == "columnheader" }

func (s *snapshot) isHeader(n int) bool { return strings.HasSuffix(s.nodes[n].role, "header") }

func (s *snapshot) isDataCell(n int) bool { return !s.isHeader(n) && s.caption(n) != "" }

func (s *snapshot) isUnlikeHeader(n int) bool {
	return s.isHeader(n) || s.caption(n) != "" && !isWords(s.caption(n))
}

func (s *snapshot) labelRow(cells []int, headers []string, setting Setting) {
	for column, cell := range cells {
		if column < len(headers) {
			s.give(cell, headers[column], setting)
		}
		// A header that spans two columns puts those after it out of step.
		for c := max(column-(len(cells)-len(headers)), 0); c < min(column, len(headers)); c++ {
			s.give(cell, headers[c], Mention)
		}
		switch {
		case s.isHeader(cell):
			s.give(cell, "", Data)
		case column == 0:
		case s.isHeader(cells[column-1]):
			s.give(cell, s.caption(cells[column-1]), Data)
		case setting == Mention && column%2 == 1 && len(s.within(cell)) <= 2:
			s.give(cell, s.caption(cells[column-1]), Mention)
		}
	}
}
