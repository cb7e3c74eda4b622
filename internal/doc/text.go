package doc

import (
	"strings"
	"unsafe"

	"github.com/mcphook/mcphook/internal/text/chars"
)

// Reader reads one text at a time, and keeps its buffers for the next. A cheap test says whether a
// stretch is source code, YAML, a table or other text, and the reader for that format lists its items.
type Reader struct {
	// Work counts the bytes looked at, for the tests of linear time.
	Work int

	view            View
	text            string       // the view's, or else edited
	edited          []byte       // a copy in which some syntax is blanked out; nil until one is needed
	separators      chars.Seeker // finds the cells that may hold pairs
	quotes          chars.Seeker // and the rows that may have quoted ones
	root            frame        // stands for the text itself
	row             int32        // the record of the last row
	yield           func(*Batch) bool
	stopped         bool
	batch           Batch
	frames          []frame
	cells, headings []cell  // of the row in hand, and of the first row
	gaps            []int32 // the columns of a line at which one space parts the cells of an aligned table
	script          script
	cursor
}

// cursor is where the reader is. Reading inside a value saves it, and restores it afterwards.
type cursor struct {
	inForm             bool // it only looks like YAML, so a mask needs no quotes
	chat               chatKind
	limit              int // the end of the region or value being read
	lineStart, lineEnd int // of the line's content, after any indentation and list dash
	indent             int
	floor              int // no label starts before this
	base               int // frames below this belong to the text around the value
	nesting            int
	pairs              int // on this line
	dashed             bool
	setting            Setting
	inFlow, inTag      bool
	inQuotedCell       bool      // of a CSV file, where quotes are doubled
	inCard, inCell     bool      // a vCard, and a cell of an HTML table
	column             int32     // of that cell, or in a YAML row
	rowIndent          int       // of the dashes before the cells of a YAML row, or 0
	rowsAreValues      bool      // the table is in a YAML block, whose label covers each line
	rowKind            tupleKind // of the row that a bracket at rowDepth may be, after another
	rowDepth           int
	cdataEnd           int // of the last CDATA section, so that none is searched twice
}

const (
	maxDepth   = 32
	maxNesting = 3
)

// Read passes the batches of text to yield, in order, until it returns false. A batch is valid during that call.
func (r *Reader) Read(c *Catalog, raw string, yield func(*Batch) bool) {
	r.view.Reset(raw)
	text, b := r.view.Text, &r.batch
	b.Text, b.Catalog, b.view, b.Start, b.End, b.Format = text, c, &r.view, 0, len(text), Plain
	if isPlain(text) {
		yield(b)
		return
	}
	if strings.IndexByte(text, '\r') >= 0 && strings.IndexByte(text, '\n') < 0 {
		text = strings.ReplaceAll(text, "\r", "\n") // as Excel for Mac ends lines; the offsets stay the same
	}
	r.text, r.yield, r.stopped, b.Format = text, yield, false, Text
	r.separators.Reset(text, separators)
	r.quotes.Reset(text, `"`)
	r.root = frame{record: c.newRecord()}
	r.root.owner = r.root.record
	start := len(text) - len(strings.TrimPrefix(text, "\ufeff"))
	r.regions(start)
	r.flush(len(text))
	r.text, r.edited, r.yield, r.script = "", nil, nil, script{}
}

// Release lets go of the last text.
func (r *Reader) Release() {
	r.batch.Text, r.view.Text, r.separators, r.quotes = "", "", chars.Seeker{}, chars.Seeker{}
}

// editable returns the bytes of r.text, for a reader to blank out what would hide a format from
// another. Offsets stay the same, and batches still have the text as it was.
func (r *Reader) editable() []byte {
	if r.edited == nil {
		r.edited = []byte(r.text)
		r.text = unsafe.String(unsafe.SliceData(r.edited), len(r.edited))
	}
	return r.edited
}

// region reads text[start:end], a whole text, or a hunk or a fenced block in the given language.
func (r *Reader) region(start, end int, language string) {
	format := r.sniff(start, end, language)
	r.enter(format, start)
	r.cursor, r.frames = cursor{limit: end}, r.frames[:0]
	r.inForm = format == YAML && language == "" && r.isForm(r.text[start:end])
	if format != Source {
		r.chat = r.chatKindOf(r.text[start:end])
	}
	for i := start; i < end && !r.stopped; {
		if next := r.block(i, start, format); next > i {
			r.enter(format, next)
			i = next
		} else {
			i = r.line(i, format)
		}
	}
}

// blocks are the readers of formats that take whole lines. Each is tried at the start of every line
// that is not source code, so it must fail quickly. It returns the end of what it has read, or i.
var blocks = []func(r *Reader, i int) (end int){(*Reader).snapshot, (*Reader).stack, (*Reader).hl7, (*Reader).printedRows}

// block reads the block that starts at i, if there is one, and returns its end.
func (r *Reader) block(i, regionStart int, format Format) int {
	if end := r.copied(i); end > i { // these two are often among lines that look like code
		return end
	}
	if end := r.fixedForm(i); end > i {
		return end
	}
	for n := 0; n < len(blocks) && format != Source; n++ {
		if end := blocks[n](r, i); end > i {
			return end
		}
	}
	if format == Source || r.insideBrackets(i) {
		return i
	}
	line := r.text[i:r.endOfLine(i)]
	if end := r.declaredRows(i, i+len(line)); end > i || format != Text {
		return end
	}
	fence, language := "```", ""
	if rest, fenced := strings.CutPrefix(strings.TrimLeft(line, " "), fence); fenced && !strings.Contains(rest, fence) {
		language = strings.TrimSpace(rest)
	} else if i == regionStart && line == "---" { // front matter
		fence = "\n---"
	} else {
		return r.table(i, i+len(line), i == regionStart)
	}
	start, outer := r.nextLine(i+len(line)), r.cursor
	end := r.find(start, r.limit, fence)
	r.region(start, end, language)
	r.cursor, r.frames = outer, r.frames[:0]
	return r.nextLine(r.endOfLine(min(end+len(fence), r.limit)))
}

// enter starts a stretch of another format at i.
func (r *Reader) enter(format Format, i int) {
	if format != r.batch.Format {
		r.flush(i)
		r.batch.Format = format
	}
}

func (r *Reader) flush(end int) {
	r.batch.End = max(end, r.batch.Start)
	if r.batch.End > r.batch.Start || len(r.batch.Items) > 0 {
		r.stopped = r.stopped || !r.yield(&r.batch)
	}
	r.batch.Items, r.batch.Start, r.batch.sampler.linked = r.batch.Items[:0], r.batch.End, false
}

func (r *Reader) add(item Item) {
	added := r.newItem(item.Role, item.Start)
	*added = item
	r.locate(added)
}

// newItem appends an item for the caller to fill in and locate. The commonest items are made in place like this,
// since copying one that has just been written stalls the processor.
func (r *Reader) newItem(role Role, start int) *Item {
	if n := len(r.batch.Items); n >= 8*batchSize || n >= batchSize && r.startsRecord(role, &r.batch.Items[n-1]) {
		r.flush(start)
	}
	r.batch.Items = append(r.batch.Items, Item{})
	item := &r.batch.Items[len(r.batch.Items)-1]
	item.Role, item.Start = role, start
	return item
}

// locate gives an item what follows from where the reader is.
func (r *Reader) locate(item *Item) {
	if r.inForm && item.Quoting == YAMLPlain {
		item.Quoting = Free
	}
	item.Depth, item.Setting = int32(len(r.frames)), max(item.Setting, r.setting)
	in := r.innermost()
	item.Path, item.Record = in.path, in.owner
	switch {
	case item.Role == Cell:
		item.Path, item.Record = pathTo(in.path, uint64(item.Column)+1), r.row
	case item.Role == Row, item.Role == Header:
		r.row = r.batch.Catalog.newRecord()
		item.Record = r.row
	case item.Role == Break:
		in.record = r.batch.Catalog.newRecord()
		item.Record = in.record
	case item.Label != nil:
		item.Path, item.Record = pathTo(in.path, item.Label.hash), in.record
	}
}

// label returns the label with this text, or nil if that is empty.
func (r *Reader) label(text string) *Label {
	if text == "" {
		return nil
	}
	return r.batch.Catalog.Label(text)
}

func (r *Reader) startsRecord(role Role, previous *Item) bool {
	switch role {
	case Break, Table:
		return true
	case Row:
		return previous.Role != Table
	}
	return role == Group && len(r.frames)+2 <= int(previous.Depth)
}

// mark adds an item that has no text.
func (r *Reader) mark(role Role, label string, i int) {
	if role == Table {
		r.script.target = ""
	}
	item := r.newItem(role, i)
	item.Label, item.End = r.label(label), i
	r.locate(item)
}

// at returns the byte at i, or 0 outside the text being read.
func (r *Reader) at(i int) byte {
	if uint(i) < uint(r.limit) {
		return r.text[i]
	}
	return 0
}

// find returns where s first occurs in text[i:end], or end.
func (r *Reader) find(i, end int, s string) int {
	i = min(i, end)
	var n int
	if len(s) == 1 { // Index would only come to this
		n = strings.IndexByte(r.text[i:end], s[0])
	} else {
		n = strings.Index(r.text[i:end], s)
	}
	if n < 0 {
		n = end - i
	}
	r.Work += n
	return i + n
}

// seek returns where a member of set first occurs in text[i:end], or end.
func (r *Reader) seek(i, end int, set *chars.Set) int {
	found := set.Find(r.text[:end], min(i, end))
	r.Work += max(0, found-i)
	return found
}

// endOfLine returns the end of the line that i is in, before any carriage return.
func (r *Reader) endOfLine(i int) int {
	end := r.find(i, r.limit, "\n")
	if end > i && r.text[end-1] == '\r' {
		end--
	}
	return end
}

// nextLine returns the start of the line after the one that ends at end.
func (r *Reader) nextLine(end int) int {
	if r.at(end) == '\r' {
		end++
	}
	return min(end+1, r.limit)
}

// skipBlanks returns the first offset from i, up to end, that holds no space or tab.
func (r *Reader) skipBlanks(i, end int) int {
	for i < end && (r.text[i] == ' ' || r.text[i] == '\t') {
		i++
	}
	if i < end && r.text[i] >= 0xC2 {
		return end - len(strings.TrimLeftFunc(r.text[i:end], chars.IsBlank))
	}
	return i
}

// trim returns start and end without the white space at the edges of the text between them.
func (r *Reader) trim(start, end int) (int, int) {
	text := r.text
	for start < end && text[start] == ' ' {
		start++
	}
	for start < end && text[end-1] == ' ' {
		end--
	}
	s := text[start:end]
	if len(chars.Trim(s)) == len(s) {
		return start, end
	}
	trimmed := strings.TrimSpace(s)
	start += strings.Index(s, trimmed)
	return start, start + len(trimmed)
}
