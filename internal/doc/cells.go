package doc

import (
	"regexp"
	"slices"
	"strings"

	"github.com/mcphook/mcphook/internal/text/chars"
)

// maxColumns is a spreadsheet's limit. It bounds the memory that a line of delimiters can take.
const maxColumns = 1 << 14

type cell struct {
	start, end  int
	column      int32
	left, right int32 // where it shows in its line, in a table lined up with spaces
	quoting     Quoting
}

// split puts the cells of the row at i in r.cells, and returns the row's end. A quoted cell may hold delimiters and line breaks.
func (r *Reader) split(i int, delimiter string) int {
	r.cells = r.cells[:0]
	end := r.endOfLine(i)
	if delimiter == aligned {
		r.splitAligned(i, end)
		return end
	}
	barred, quoting := delimiter == "|" || delimiter == "│", CSVBare
	if barred {
		if quoting = Barred; strings.HasPrefix(r.text[i:end], "||") && strings.HasSuffix(r.text[i:end], "||") { // a header in Jira
			delimiter = "||"
		}
		if lead := r.skipBlanks(i, end); strings.HasPrefix(r.text[lead:end], delimiter) {
			i = lead + len(delimiter)
		}
	} else if delimiter == "" {
		delimiter, quoting = "\n", Free
	}
	for hasQuotes := r.quotes.Find(i) < end; i <= end; i += len(delimiter) {
		if hasQuotes {
			if c, next, quoted := r.quotedCell(i, delimiter); quoted {
				if i = next; next > end {
					end = r.endOfLine(next)
				}
				r.keepCell(c.start, c.end, CSVQuoted)
				continue
			}
		}
		next := r.endOfCell(i, end, delimiter, barred)
		if start, stop := r.plainCell(i, next); next < end || !barred || start < stop {
			r.keepCell(start, stop, quoting)
		}
		i = next
	}
	return end
}

func (r *Reader) keepCell(start, end int, quoting Quoting) {
	if n := len(r.cells); n < maxColumns {
		r.cells = append(r.cells, cell{})
		c := &r.cells[n] // field by field, since a literal is built aside and copied, which stalls the processor
		c.start, c.end, c.column, c.quoting = start, end, int32(n), quoting
	}
}

// endOfCell returns where the cell with no quotes at i ends. Between bars, a backslash escapes one.
func (r *Reader) endOfCell(i, end int, delimiter string, barred bool) int {
	next := r.find(i, end, delimiter)
	for barred && next < end && r.at(next-1) == '\\' {
		next = r.find(next+1, end, delimiter)
	}
	return next
}

// quotedCell returns the inside of the quoted cell at i, and the offset of what ends it.
func (r *Reader) quotedCell(i int, delimiter string) (c cell, next int, ok bool) {
	for r.at(i) == ' ' && delimiter != "|" {
		i++
	}
	if r.at(i) != '"' {
		return c, 0, false
	}
	for next = i + 1; ; next++ {
		next = r.find(next, r.limit, `"`) + 1
		if next > r.limit {
			return c, 0, false
		}
		rest := r.text[next:r.limit]
		ends := rest == "" || strings.HasPrefix(rest, delimiter) || rest[0] == '\n' || rest[0] == '\r'
		if ends || rest[0] != '"' && r.text[next-2] != '\\' {
			c.start, c.end = r.trim(i+1, next-1)
			return c, next, ends
		}
	}
}

var decorations = chars.NewSet("[*`'\"")

var webLink = regexp.MustCompile(`^\[([^\[\]]+)\]\(https?://[^()=@ ]+\)$`)

// plainCell returns text[start:end] without padding, Markdown's emphasis or link, single quotes, or the quote that opens a cut-off cell.
func (r *Reader) plainCell(start, end int) (int, int) {
	if start, end = r.trim(start, end); start == end || !decorations[r.text[start]] {
		return start, end
	}
	if r.text[start] == '[' {
		if link := webLink.FindStringSubmatch(r.text[start:end]); link != nil {
			return r.trim(start+1, start+1+len(link[1]))
		}
	}
	if s := r.text[start:end]; len(s) > 1 {
		for _, mark := range [...]string{"**", "`", "'"} {
			if n := len(mark); len(s) > 2*n && strings.HasPrefix(s, mark) && strings.HasSuffix(s, mark) && s[n] != '*' {
				start, end = r.trim(start+n, end-n)
			}
		}
		if s[0] == '"' && end == r.limit {
			start++
		}
	}
	return start, end
}

// splitAligned parts text[i:end] at each run of spaces.
func (r *Reader) splitAligned(i, end int) {
	shown, stop := int32(0), i
	for len(r.cells) < maxColumns {
		start := r.skipBlanks(i, end)
		if start == end {
			return
		}
		c := cell{column: int32(len(r.cells)), left: shown + displayWidth(r.text[i:start])}
		if stop <= start {
			stop = r.find(start, end, aligned)
		}
		c.start, c.end = r.trim(start, r.atGap(start, stop, c.left))
		c.end = max(c.end, start+1)
		c.right = c.left + displayWidth(r.text[start:c.end])
		r.cells, i, shown = append(r.cells, c), c.end, c.right
	}
}

func displayWidth(s string) (width int32) {
	for _, r := range s {
		width++
		if chars.IsWide(r) {
			width++
		}
	}
	return width
}

// placeUnderHeadings gives each cell of a row with gaps the column of the first heading that does not end before it.
func (r *Reader) placeUnderHeadings() {
	column := 0
	for n := range r.cells {
		c := &r.cells[n]
		for column+1 < len(r.headings) && r.headings[column].right <= c.left && r.headings[column+1].left < c.right+2 {
			column++
		}
		c.column = int32(column)
		if c.right <= r.headings[0].left {
			c.column = -1 // an index, as pandas prints
		}
	}
}

// realign undoes the extra tabs that line columns up, if the row in hand then has a cell for each heading.
func (r *Reader) realign(width int) {
	isEmpty := func(c cell) bool { return c.start == c.end }
	if len(r.cells) == width || len(r.headings) > 4*len(r.cells) {
		return
	}
	filled := 0
	for _, c := range r.cells {
		if !isEmpty(c) {
			filled++
		}
	}
	for _, heading := range r.headings {
		if !isEmpty(heading) {
			filled--
		}
	}
	if filled != 0 {
		return
	}
	r.cells = slices.DeleteFunc(r.cells, isEmpty)
	n := 0
	for _, heading := range r.headings {
		if !isEmpty(heading) {
			r.cells[n].column = heading.column
			n++
		}
	}
	for len(r.cells) < width {
		r.cells = append(r.cells, cell{})
	}
}

// addCells adds the cells in hand, and the pairs inside them.
func (r *Reader) addCells() {
	for i := range r.cells {
		if c := &r.cells[i]; c.start < c.end {
			r.addCell(c)
		}
	}
}

// addCell is add for a cell, of which a table may have millions.
func (r *Reader) addCell(c *cell) {
	item := r.newItem(Cell, c.start)
	item.End, item.Column, item.Quoting = c.end, c.column, c.quoting
	item.Depth, item.Path, item.Record = int32(len(r.frames)), pathTo(r.innermost().path, uint64(c.column)+1), r.row
	if c.quoting == CSVQuoted || r.separators.Find(c.start) < c.end && !isTime(r.text[c.start:c.end]) {
		r.inQuotedCell = c.quoting == CSVQuoted
		r.inside(c.start, c.end, Data)
		r.inQuotedCell = false
	}
}

var timeBytes = chars.NewSet(chars.Digits + "-:.+TZ ")

// isTime is true of a cell such as 2025-03-01T09:30:00Z, whose colons part no pairs.
func isTime(cell string) bool { return timeBytes.All(cell) && isPlain(cell) }
