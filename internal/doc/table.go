package doc

import (
	"strings"

	"github.com/mcphook/mcphook/internal/text/chars"
)

// aligned stands for the delimiter of a table whose columns are lined up with spaces.
const aligned = "  "

// table reads the table whose first line is text[i:end], and returns its end, or i if there is none.
// A table of one column counts only at the top of a text.
func (r *Reader) table(i, end int, top bool) int {
	if r.inCard || r.chat != noChat && turnOf(r.text[i:end]).stamped {
		return i
	}
	t, found := r.tableAt(i, end, top)
	if !found {
		return i
	}
	r.enter(Tabular, i)
	r.frames, r.setting = r.frames[:0], Data
	r.mark(Table, r.titleBefore(i), i)
	return r.rows(t, i)
}

// innerTable reads the table at i, if one starts there within a value that ends at limit, and returns its end.
func (r *Reader) innerTable(i, limit int, rowsAreValues bool) int {
	if r.setting != Data || r.nesting == maxNesting {
		return i
	}
	outer, cells, headings, row, gaps := r.cursor, r.cells, r.headings, r.row, r.gaps
	r.cursor = cursor{limit: limit, base: len(r.frames), nesting: r.nesting + 1, indent: r.indent, rowsAreValues: rowsAreValues}
	r.cells, r.headings, r.gaps = cells[len(cells):], headings[len(headings):], nil // the value may be a cell itself
	if t, found := r.tableAt(i, r.endOfLine(i), false); found && !t.loose {
		r.push("", i, frame{})
		r.mark(Table, "", i)
		i = r.rows(t, i)
	}
	r.frames, r.cursor, r.cells, r.headings, r.row, r.gaps = r.frames[:r.base], outer, cells, headings, row, gaps
	return i
}

// tableAt returns the layout of the table whose first line is text[i:end], if there is one.
func (r *Reader) tableAt(i, end int, top bool) (t tableLayout, found bool) {
	if end == r.limit {
		return t, false
	}
	r.unifyBars(r.text[i:end])
	r.findGaps(i, end)
	if t = layoutOf(r.text[i:end]); t.delimiter == "" && len(r.gaps) > 0 {
		t.delimiter = aligned
	}
	r.Work += end - i
	if t.delimiter == "" && (!top || !r.isList(i)) || r.skipRule(i, end) == end {
		return t, false
	}
	end = r.split(i, t.delimiter)
	t.width = len(r.cells)
	if t.delimiter == aligned || t.delimiter == "\t" {
		r.headings = append(r.headings[:0], r.cells...)
	}
	needsTwo := t.delimiter != "" && t.delimiter != "|"
	return t, t.width < maxColumns && (t.width >= 2 || !needsTwo) && r.hasRows(t, end)
}

// A tableLayout is what a table's first line says about the others.
type tableLayout struct {
	delimiter string
	loose     bool // spaces follow the commas, as in a sentence
	width     int
}

var layoutMarks = chars.NewSet("|\t,;=:\"{ \xE2\xEF")

// layoutOf returns the layout that line would have as a table's first. The delimiter is empty if it would have none.
func layoutOf(line string) (t tableLayout) {
	line = chars.Trim(line)
	if line == "" || line[0] == '<' || line[0] == ':' || isSQL(line) {
		return t
	}
	if line[0] == '|' {
		return tableLayout{delimiter: "|"}
	}
	// The loop below would come to the same for a line of a log, or of Chinese prose, but more slowly.
	if before, _, isPair := strings.Cut(line, "="); isPair && !strings.Contains(before, `"`) || isChineseSentence(line) {
		return t
	}
	candidates := [...]string{"\t", "|", "│", ",", ";", "，", aligned}
	var counts [len(candidates)]int
	quoted := false
	for i := layoutMarks.Find(line, 0); i < len(line); i = layoutMarks.Find(line, i+1) {
		rest := line[i:]
		switch {
		case rest[0] == '"':
			quoted = !quoted
		case quoted, rest[0] == ' ' && rest[1] != ' ':
		case rest[0] == '=', rest[0] == '{', strings.HasPrefix(rest, ": "), strings.HasPrefix(rest, wideColon):
			return t
		default:
			for n, delimiter := range candidates {
				if rest[0] == delimiter[0] && strings.HasPrefix(rest, delimiter) && (delimiter != aligned || line[i-1] != ' ') {
					counts[n]++
				}
			}
		}
	}
	best := commonest(counts[:], candidates[:])
	return layoutWith(line, candidates[best], counts[best])
}

// isChineseSentence reports whether line ends as one does, and has no delimiter but the comma that sentences have.
func isChineseSentence(line string) bool {
	return strings.HasSuffix(line, "。") && !otherDelimiters.Any(line)
}

var otherDelimiters = chars.NewSet("\t|,;\xE2")

// layoutWith returns the layout of a line that has count of a delimiter, or none if it reads as a sentence or code.
func layoutWith(line, delimiter string, count int) (t tableLayout) {
	t.delimiter = delimiter
	t.loose = (t.delimiter == "," || t.delimiter == ";") && 3*strings.Count(line, t.delimiter+" ") >= max(1, count) || t.delimiter == "，"
	if count == 0 || t.loose && strings.Contains(line, "](") || (t.loose || t.delimiter == aligned) && isSentence(line, count+1) || count == 1 && strings.HasSuffix(line, t.delimiter) || isCode(line) {
		return tableLayout{}
	}
	return t
}

// commonest returns the index of the delimiter with the highest count. Runs of spaces win only if there is no other.
func commonest(counts []int, candidates []string) int {
	best := 0
	for n, count := range counts {
		if count > counts[best] && (candidates[n] != aligned || counts[best] == 0) {
			best = n
		}
	}
	return best
}

// isSentence reports whether a line of so many cells is prose that happens to have their delimiter.
func isSentence(line string, cells int) bool {
	if endsSentence(line) {
		return true
	}
	words := 0
	for range strings.FieldsSeq(line) {
		words++
	}
	return words > 3*cells
}

func endsSentence(line string) bool {
	if strings.HasSuffix(line, ".") {
		return !strings.HasSuffix(line, "No.")
	}
	return strings.HasSuffix(line, "。") || strings.HasSuffix(line, ",")
}

// isList reports whether the lines from i are short enough to be a table of one column.
func (r *Reader) isList(i int) bool {
	const sampled, longest = 8, 64
	n := 0
	for ; n < sampled && i < r.limit; n++ {
		end := r.endOfLine(i)
		if line := r.text[i:end]; len(line) > longest || n < 2 && line == "" || strings.ContainsAny(line, ":=#<{`：。") || strings.Contains(line, aligned) ||
			n < 2 && layoutOf(line).delimiter != "" || line != "" && isSQL(line) || isSpoken(line) {
			return false
		}
		i = r.nextLine(end)
	}
	return n > 1
}

// isSpoken reports whether a line ends as one of a letter does, unlike Lee Jr. or Acme Inc.
func isSpoken(line string) bool {
	return strings.Contains(line, " ") && (chars.OneOf(rune(lastByte(line)), ",!?") || lastByte(line) == '.' && endsInSmallWord(line))
}

// hasRows reports whether one of the two rows after the line that ends at end fits the layout.
func (r *Reader) hasRows(t tableLayout, end int) bool {
	if t.delimiter == "" || r.isRuled(end) {
		return true
	}
	for range 2 {
		i := r.rowAfter(r.nextLine(end))
		if i == r.limit || t.loose && hasBlankLine(r.text[end:i]) {
			break
		}
		end = r.split(i, t.delimiter)
		if n := len(r.cells); r.fits(t, i, end) || t.delimiter == aligned && n >= 2 && n-t.width <= 1 && t.width-n <= 2 || t.mayLack(n) {
			return true
		} else if n < 2 {
			break
		}
	}
	return false
}

// mayLack reports whether a row of so many cells may be one of a wide table, without its last empty cells or with a further one.
func (t tableLayout) mayLack(cells int) bool {
	return !t.loose && t.delimiter != aligned && cells > 4 && 2*cells > t.width && cells <= t.width+1
}

// fits reports whether the cells in hand, those of text[i:end], are as many as the table has.
func (r *Reader) fits(t tableLayout, i, end int) bool {
	if t.delimiter == "\t" {
		r.realign(t.width)
	}
	return len(r.cells) == t.width && (!t.loose || !isSentence(r.text[i:end], 2*t.width))
}

// rows adds the rows from i, and returns their end.
func (r *Reader) rows(t tableLayout, i int) int {
	const longestPreamble = 32
	done, widest := i, 0
	for n := 0; i < r.limit && !r.stopped && !strings.HasPrefix(r.text[i:], "```"); n, i = n+1, r.rowAfter(r.nextLine(done)) {
		end := r.split(i, t.delimiter)
		first, gap := n == 0, hasBlankLine(r.text[done:i])
		if !first && (!r.fits(t, i, end) && (gap || !r.isRagged(t, i, end)) || gap && (t.delimiter == "" || r.isRuled(end))) {
			break
		}
		if n < longestPreamble && r.outgrows(&widest) && !first && t.delimiter != aligned {
			t.width = len(r.cells)
			r.mark(Table, "", i)
		} else if gap {
			r.mark(Resumed, "", i)
		}
		r.addRow(t, i, end, first && r.isRuled(end))
		done = end
	}
	return r.nextLine(done)
}

// isRagged reports whether text[i:end], whose cells are in hand, is a row though they are too few or too many.
func (r *Reader) isRagged(t tableLayout, i, end int) bool {
	line := r.text[i:end]
	return t.delimiter != "，" && (t.mayLack(len(r.cells)) || len(r.cells) > 1 && !isSentence(line, len(r.cells)) || end == r.limit && !strings.Contains(line, " "))
}

// outgrows reports whether the cells in hand are words, and far more than any row above has filled, as
// a header is below the lines that start a bank's export. It brings widest up to date.
func (r *Reader) outgrows(widest *int) bool {
	filled, words := 0, true
	for _, c := range r.cells {
		if c.start < c.end {
			filled, words = filled+1, words && !chars.IsDigit(r.text[c.start])
		}
	}
	above := *widest
	*widest = max(above, filled)
	return words && filled >= max(4, 2*above)
}

// addRow adds the row text[i:end], whose cells are in hand.
func (r *Reader) addRow(t tableLayout, i, end int, isHeader bool) {
	role := Row
	if isHeader {
		role = Header
	}
	r.mark(role, "", i)
	if r.rowsAreValues {
		from, to := r.trim(i, end)
		r.add(Item{Start: from, End: to})
	}
	if t.delimiter == aligned && len(r.cells) != t.width {
		r.placeUnderHeadings()
	}
	r.addCells()
}

var ruleBytes = chars.NewSet(" \t\r\n-+=|:,;")

// rowAfter returns the start of the first line from i that is neither blank nor a rule such as |---|.
func (r *Reader) rowAfter(i int) int {
	end := r.skipRule(i, r.limit)
	if end == r.limit {
		return end
	}
	return i + strings.LastIndexByte(r.text[i:end], '\n') + 1
}

// skipRule returns the end of the run, from i up to limit, of what rules are drawn with.
func (r *Reader) skipRule(i, limit int) int {
	end := ruleBytes.Skip(r.text[:limit], i)
	for end < limit && r.text[end] == 0xE2 && r.at(end+1)&^1 == 0x94 { // box drawing
		end = ruleBytes.Skip(r.text[:limit], end+len("─"))
	}
	r.Work += end - i
	return min(end, limit)
}

// isRuled reports whether a rule follows the line that ends at end, which makes that line a header.
func (r *Reader) isRuled(end int) bool {
	next := strings.TrimLeft(r.text[end:min(end+24, r.limit)], "\r\n |:+├")
	return strings.HasPrefix(next, "--") || strings.HasPrefix(next, "──") || strings.HasPrefix(next, "┡")
}

func hasBlankLine(s string) bool {
	return len(s) > 1 && (strings.Contains(s, "\n\n") || strings.Contains(s, "\n\r\n"))
}

// titleBefore returns the line above the table at i, if it is as short as a title.
func (r *Reader) titleBefore(i int) string {
	const longest = 48
	above := strings.TrimRight(r.text[max(0, i-longest):i], " \r\n:：")
	start := strings.LastIndexByte(above, '\n') + 1
	if start == 0 && i > longest || strings.Count(above[start:], " ") > 2 {
		return ""
	}
	return above[start:]
}
