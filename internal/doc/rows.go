package doc

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/mcphook/mcphook/internal/text/chars"
)

// Programs print rows in a few ways besides those of table.go.

var rowNumber = regexp.MustCompile(`^Row +\d+: *`)

// printedRows reads lines that each hold a list or a tuple, as a loop in Python prints them, and returns their end.
func (r *Reader) printedRows(i int) int {
	open, end := r.printedRow(i)
	if open < 0 || r.top() != nil {
		return i
	}
	if next, _ := r.printedRow(r.nextLine(end)); next < 0 {
		return i
	}
	r.enter(Tabular, i)
	r.mark(Table, "", i)
	for ; open >= 0 && !r.stopped; open, end = r.printedRow(i) {
		r.lineStart, r.floor, r.lineEnd, r.setting = open, open, end, Data
		r.mark(Row, "", open)
		r.push("", open, frame{closer: closerOf(r.text[open]), tuple: cells, literal: true})
		r.scan(r.element(open + 1))
		r.frames, i = r.frames[:r.base], r.nextLine(r.lineEnd)
	}
	return i
}

// printedRow returns where the bracket of such a line opens, or -1, and where the line ends.
func (r *Reader) printedRow(i int) (open, end int) {
	if strings.HasPrefix(r.text[i:r.limit], "Row ") {
		i += len(rowNumber.FindString(r.text[i:r.endOfLine(i)]))
	}
	if c := r.at(i); c == '(' || c == '[' {
		if end = r.endOfLine(i); r.text[end-1] == closerOf(c) && (strings.Contains(r.text[i:end], "', ") || strings.Contains(r.text[i:end], ", '")) {
			return i, end
		}
	}
	return -1, 0
}

var declaration = regexp.MustCompile(`^[ -]*([\w.]*)\[#?\d+([|\t]?)\]\{(.+)\}:$`)

// declaredRows reads a table of TOON, whose first line is such as users[2]{id,name}:, and returns its end.
func (r *Reader) declaredRows(i, end int) int {
	if !strings.HasSuffix(r.text[i:end], "}:") {
		return i
	}
	parts := declaration.FindStringSubmatch(r.text[i:end])
	if parts == nil {
		return i
	}
	outer, delimiter := r.cursor, cmp.Or(parts[2], ",")
	r.lineEnd, r.setting = end, Data
	r.limit = r.continuation(r.skipBlanks(i, end)-i, false)
	headings := strings.SplitN(parts[3], delimiter, maxColumns)
	r.enter(Tabular, i)
	r.mark(Table, parts[1], i)
	r.addHeadings(headings, end)
	r.rows(tableLayout{delimiter: delimiter, width: len(headings)}, r.nextLine(end))
	end, r.cursor = r.limit, outer
	return r.nextLine(end)
}

// addHeadings adds a header at i whose headings are written elsewhere.
func (r *Reader) addHeadings(headings []string, i int) {
	r.mark(Header, "", i)
	for n, heading := range headings {
		r.add(Item{Role: Cell, Label: r.label(heading), Column: int32(n), Start: i, End: i})
	}
}

var dashes = chars.NewSet("- ")

// findGaps notes where one space is enough to part the columns of the table whose first line is text[i:end]. That is at
// the gaps in a rule below, as SQL*Plus and PowerShell print one, or where the cells end in a row of pandas, which starts at 0.
func (r *Reader) findGaps(i, end int) {
	r.gaps = r.gaps[:0]
	next := r.nextLine(end)
	if r.at(i) == ' ' && r.at(next) == '0' && r.at(next+1) == ' ' {
		r.split(next, aligned)
		for _, c := range r.cells {
			r.gaps = append(r.gaps, c.right)
		}
	}
	rule := r.text[next:dashes.Skip(r.text[:r.limit], next)]
	for n := 2; n < len(rule)-1 && r.at(next+len(rule)) < ' '; n++ {
		if rule[n-2:n+2] == "-- -" {
			r.gaps = append(r.gaps, int32(n))
		}
	}
}

// atGap returns the first space of text[start:end] that is in a gap, or end. The text shows from column left on.
func (r *Reader) atGap(start, end int, left int32) int {
	for i := start; len(r.gaps) > 0 && i < end; i++ {
		space := r.find(i, end, " ")
		left += displayWidth(r.text[i:space])
		if _, isGap := slices.BinarySearch(r.gaps, left); isGap {
			return space
		}
		i, left = space, left+1
	}
	return end
}

// unifyBars turns the heavy, dotted and double bars of drawn tables into light ones, once a line has one.
func (r *Reader) unifyBars(line string) {
	const bars = "┃┆║"
	if !strings.HasPrefix(line, "\xE2") || !strings.ContainsAny(line, bars) {
		return
	}
	text := r.editable()
	for i, c := range r.text {
		if c > 0x2500 && strings.ContainsRune(bars, c) {
			copy(text[i:], "│")
		}
	}
}
