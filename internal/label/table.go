package label

import (
	"strings"
	"unicode"

	"github.com/mcphook/mcphook/internal/vocab"
)

// tables finds the cells of delimited tables, by the header above them or the label beside them.
type tables struct {
	finder
	cells, ahead []span // of the row in hand, and of one looked ahead to
	columns      []column
}

type column struct {
	key
	kind vocab.Kind
}

func scanTables(f finder) []Field {
	t := tables{finder: f}
	title := ""
	first := len(t.text) - len(strings.TrimPrefix(t.text, "\ufeff"))
	for i := t.nextRow(first); i < len(t.text); {
		end := lineEnd(t.text, i)
		next := t.table(i, end, title)
		if next == i && title == "" {
			next = t.list(i, end)
		}
		title = t.text[i:end]
		i = t.nextRow(max(next, end))
	}
	return t.fields
}

// nextRow returns the start of the first line from i that is neither blank nor a rule such as |---|.
func (t *tables) nextRow(i int) int {
	n := run(t.text[i:], func(r rune) bool { return r <= ' ' || strings.ContainsRune("-+=|:,;", r) })
	if i+n == len(t.text) {
		return len(t.text)
	}
	return i + strings.LastIndexByte(t.text[i:i+n], '\n') + 1
}

// table reads the table whose first line is text[i:end], and returns its end, or i if there is none.
func (t *tables) table(i, end int, title string) int {
	delimiter := delimiterOf(t.text[i:end])
	if delimiter == 0 || t.nextRow(end) == len(t.text) {
		return i
	}
	scope := t.scope
	if title = strings.TrimSpace(clip(title, 40)); strings.Count(title, " ") <= 2 {
		if term := vocab.Parse(title); term != (vocab.Term{}) {
			scope = scope.Enter(term)
		}
	}
	t.cells, _ = split(t.cells, t.text[:end], i, delimiter)
	switch {
	case len(t.cells) < 2:
		return i
	case t.sideways(i, end, delimiter):
		return t.pairs(i, delimiter, scope)
	case t.header(scope):
		return t.rows(i, end, delimiter)
	}
	return i
}

// delimiterOf returns the delimiter that line would have as a table's first, or zero.
func delimiterOf(line string) byte {
	switch {
	case strings.HasPrefix(strings.TrimLeft(line, " \t"), "|"):
		return '|'
	case strings.Contains(strings.Trim(line, " \t"), "\t"):
		return '\t'
	}
	var best byte
	most := 0
	for _, delimiter := range [...]string{"|", ";", ","} {
		if n := strings.Count(line, delimiter); n > most {
			best, most = delimiter[0], n
		}
	}
	return best
}

// isHeading reports whether a cell could be a label rather than a value, a sentence or code.
func isHeading(cell string) bool {
	return len(cell) <= longestLabel && strings.Count(cell, " ") <= 4 && !strings.ContainsAny(cell, "@={}，。") &&
		!strings.Contains(cell, ": ") && (cell == "" || cell == "#" || strings.ContainsFunc(cell, unicode.IsLetter))
}

// header takes the cells in hand as a header, and reports whether any column is of interest.
func (t *tables) header(scope vocab.Scope) bool {
	headings := 0
	for _, cell := range t.cells {
		if isHeading(t.at(cell)) {
			headings++
		}
	}
	// A wide table may have a year or a question among its headings.
	if headings < len(t.cells) && (headings < 2 || 2*headings < len(t.cells)) {
		return false
	}
	var siblings vocab.Siblings
	t.columns = t.columns[:0]
	for _, cell := range t.cells {
		var k key
		if isHeading(t.at(cell)) {
			k = t.key(t.at(cell))
		}
		siblings.Add(k.term, "")
		t.columns = append(t.columns, column{key: k})
	}
	interesting := false
	for i := range t.columns {
		c := &t.columns[i]
		c.kind = scope.Kind(c.term, siblings)
		interesting = interesting || c.kind != vocab.None || c.wanted
	}
	return interesting
}

// rows reads the rows under the header at text[start:end], and returns their end, or start if there are none.
func (t *tables) rows(start, end int, delimiter byte) int {
	// A sentence has commas too, but with spaces after them.
	loose := (delimiter == ',' || delimiter == ';') && strings.Contains(t.text[start:end], string(delimiter)+" ")
	for done := start; ; done = end {
		i := t.nextRow(end)
		if i == len(t.text) {
			return done
		}
		gap := strings.Count(t.text[end:i], "\n") > 1 && done > start
		t.cells, end = split(t.cells, t.text, i, delimiter)
		if delimiter == '\t' && len(t.cells) != len(t.columns) {
			t.realign()
		}
		ragged := len(t.cells) != len(t.columns)
		cutOff := end == len(t.text) && done > start && !gap && !strings.Contains(t.text[i:], " ")
		if len(t.cells) < 2 && !cutOff || loose && ragged && done == start || gap && (ragged || t.knownWords()) || t.ruled(end) && gap {
			return done
		}
		for n, cell := range t.cells[:min(len(t.cells), len(t.columns))] {
			if c := t.columns[n]; c.kind != vocab.None || c.wanted {
				if vocab.Parse(clip(t.at(cell), longestLabel)) != c.term || c.kind == vocab.Secret && t.at(cell) != c.label || c.kind == vocab.None {
					t.add(c.key, c.kind, cell) // and not a header repeated
				}
			}
		}
	}
}

// realign drops the empty headings and cells that come of lining columns up with extra tabs,
// if the row in hand then matches the header.
func (t *tables) realign() {
	headings, values := 0, 0
	for _, cell := range t.cells {
		if cell.start < cell.end {
			values++
		}
	}
	for _, c := range t.columns[:min(len(t.columns), 4*values)] {
		if c.label != "" {
			headings++
		}
	}
	if headings != values || len(t.columns) > 4*values {
		return
	}
	t.ahead = t.ahead[:0]
	cells := t.cells
	for _, c := range t.columns {
		for c.label != "" && cells[0].start == cells[0].end {
			cells = cells[1:]
		}
		var cell span
		if c.label != "" {
			cell, cells = cells[0], cells[1:]
		}
		t.ahead = append(t.ahead, cell)
	}
	t.cells, t.ahead = t.ahead, t.cells
}

// knownWords reports whether most cells in hand are labels that the vocabulary knows.
func (t *tables) knownWords() bool {
	known := 0
	for _, cell := range t.cells {
		if text := t.at(cell); isHeading(text) && vocab.Parse(text) != (vocab.Term{}) {
			known++
		}
	}
	return 2*known > len(t.cells)
}

// ruled reports whether a Markdown rule follows the line that ends at end, making it a header.
func (t *tables) ruled(end int) bool {
	next := strings.TrimLeft(clip(t.text[end:], 16), "\r\n |:")
	return strings.HasPrefix(next, "---")
}

// sideways reports whether the table whose first row is in hand has its labels beside its values.
func (t *tables) sideways(i, end int, delimiter byte) bool {
	width := len(t.cells)
	if width != 2 && (width != 4 || delimiter != '|') || delimiter != '|' && strings.Contains(t.text[i:end], string(delimiter)+" ") {
		return false
	}
	if !isHeading(t.at(t.cells[1])) && t.isLabel(t.cells[0]) {
		return true
	}
	second := vocab.Parse(t.at(t.cells[1]))
	if (vocab.Scope{}).Kind(second, vocab.Siblings{}) != vocab.None && t.isLabel(t.cells[0]) {
		return false
	}
	// Under "Field | Description" the labels are only being talked about.
	if second.Explains() {
		return false
	}
	for range 8 {
		if i = t.nextRow(end); i == len(t.text) {
			break
		}
		end = lineEnd(t.text, i)
		if t.ahead, _ = split(t.ahead, t.text[:end], i, delimiter); len(t.ahead) != width {
			break
		}
		if t.isLabel(t.ahead[0]) {
			return true
		}
	}
	return false
}

// isLabel reports whether a cell is a label of interest.
func (t *tables) isLabel(cell span) bool {
	text := t.at(cell)
	if !isHeading(text) {
		return false
	}
	k := t.key(text)
	r := record{scope: t.scope}
	return k.wanted || r.likely(k) != vocab.None && (!k.term.Tentative() || vocab.Known(text))
}

// pairs reads the rows of labels and values from i, and returns their end.
func (t *tables) pairs(i int, delimiter byte, scope vocab.Scope) int {
	r, width := record{scope: scope}, len(t.cells)
	done := i
	for first := true; i < len(t.text); first, i = false, t.nextRow(done) {
		var end int
		if t.cells, end = split(t.cells, t.text, i, delimiter); len(t.cells) != width || !first && t.ruled(end) && strings.Contains(t.text[done:i], "\n\n") {
			break
		}
		for n := 0; n < width; n += 2 {
			label, value := t.at(t.cells[n]), t.at(t.cells[n+1])
			if isHeading(label) && (!first || !vocab.Known(value)) {
				k := t.key(strings.TrimRight(strings.TrimSuffix(label, wideColon), ":"))
				r.siblings.Add(k.term, value)
				t.put(&r, k, t.cells[n+1])
			}
		}
		done = end
	}
	t.finish(&r)
	return done
}

// list reads a table of one column, whose header is text[i:end], and returns its end, or i.
func (t *tables) list(i, end int) int {
	header := strings.Trim(t.text[i:end], `"| `)
	if !isHeading(header) || strings.Count(header, " ") > 1 || strings.ContainsAny(header, "#:：") {
		return i
	}
	k := t.key(header)
	kind := t.scope.Kind(k.term, vocab.Siblings{})
	if !k.wanted && (kind == vocab.None || k.term.Tentative()) {
		return i
	}
	for done := i; ; done = end {
		if i = t.nextRow(end); i == len(t.text) {
			return done
		}
		if t.cells, end = split(t.cells, t.text, i, '|'); len(t.cells) != 1 {
			return done
		}
		// One word above a paragraph is a heading, so each line must be a value and nothing more.
		cell := t.cells[0]
		if !k.wanted && bound(t.at(cell), kind, style{}).end < cell.end-cell.start && !strings.Contains(t.at(cell), "*") {
			return done
		}
		t.add(k, kind, cell)
	}
}
