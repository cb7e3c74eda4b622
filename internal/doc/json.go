package doc

import (
	"slices"

	"github.com/mcphook/mcphook/internal/json/jsonscan"
	"github.com/mcphook/mcphook/internal/text/chars"
)

// JSONReader reads one JSON document at a time, validating as it goes, and keeps its buffers for the next.
//
// An object or array is a Group and ends with a Close. An array of arrays is a table too: a Table mark
// comes before the first row, a Row mark before each, and their elements are cells.
type JSONReader struct {
	batch    Batch
	start    int
	at       int // where the next item starts, or -1 after the last
	embedded bool
	open     []container // the first stands for the document
	ends     jsonscan.Ends
	maxDepth int
}

// A container is an open object or array.
type container struct {
	// What its children have in common.
	path          uint64
	record, depth int32
	role          Role
	inList        bool

	children int32 // so far
	start    int
	guess    **Label // where the guess at the next member's name is kept
	label    *Label  // the nearest one at or above it
	closer   byte
	hasRows  bool
}

func (in *container) isRow() bool { return in.role == Cell }

// Begin starts on the value at text[start]. JSON that is embedded in a text may hold Python's NaN, may
// be cut off, and goes on for as long as further objects or lists follow it, as in JSON Lines.
func (r *JSONReader) Begin(c *Catalog, text string, start int, embedded bool, maxDepth int) {
	b := &r.batch
	b.Text, b.End, b.Format, b.Catalog, b.json, b.sampler.ahead = text, start, JSON, c, r, nil
	r.start, r.at, r.embedded, r.ends, r.maxDepth = start, start, embedded, nil, maxDepth
	r.open = append(r.open[:0], container{start: -1, label: &c.root})
}

// Release lets go of the document.
func (r *JSONReader) Release() { r.batch.Text, r.ends, r.batch.sampler.ahead = "", nil, nil }

// Done reports whether the last batch has been read.
func (r *JSONReader) Done() bool { return r.at < 0 }

// Read returns the next batch, which is valid until the one after.
func (r *JSONReader) Read() *Batch {
	b := &r.batch
	b.Items, b.Start, b.sampler.linked = b.Items[:0], b.End, false
	for r.at >= 0 && !r.isFull() {
		r.children()
	}
	b.End = max(r.at, b.Items[len(b.Items)-1].End)
	b.disguised, b.unsearched = true, true
	return b
}

// isFull reports whether the batch should end here. A table is judged by its first rows and a column
// by its first values, so the batch ends well into a long container, or else before a table.
func (r *JSONReader) isFull() bool {
	const wellInto, roomForTable, most = 64, 8 * batchSize, 32 * batchSize
	n := len(r.batch.Items)
	if n < batchSize {
		return false
	}
	in := &r.open[len(r.open)-1]
	if in.isRow() {
		return n >= most
	}
	return in.children >= wellInto || n >= most || n >= roomForTable && in.children == 0
}

// add appends an item, which may hold what an earlier batch left in it.
func (r *JSONReader) add() *Item {
	n := len(r.batch.Items)
	if n == cap(r.batch.Items) {
		r.batch.Items = append(r.batch.Items, Item{})
	}
	r.batch.Items = r.batch.Items[:n+1]
	return &r.batch.Items[n]
}

// adopt makes item the next child, which has yet to be given its text. It goes field by field, since copying
// a whole item that has just been written stalls the processor.
func (in *container) adopt(item *Item, at int) {
	item.Label, item.Path, item.Record, item.Column, item.From = nil, in.path, in.record, in.children, int32(at)
	item.Depth, item.Role, item.Quoting, item.InList = in.depth, in.role, Free, in.inList
}

func (r *JSONReader) mark(role Role, in *container, start, end int) {
	item := r.add()
	in.adopt(item, start)
	item.Role, item.Start, item.End = role, start, end
}

// children reads on from r.at, through the strings and numbers of the innermost container.
func (r *JSONReader) children() {
	src, at, in := r.batch.Text, r.at, &r.open[len(r.open)-1]
	for range batchSize / 16 {
		item := r.add()
		in.adopt(item, at)
		if in.closer == '}' {
			label := *in.guess
			if label != nil && label.written.isAt(src, at) {
				at = jsonscan.Space(src, at+len(label.written.text))
			} else if label, at = r.name(at, in.guess); label == nil {
				item.Role, item.Start, item.End, r.at = Broken, at, at, -1
				return
			}
			item.Label, item.Path, in.guess = label, pathTo(item.Path, label.hash), &label.next
		} else if in.isRow() {
			item.Path = pathTo(item.Path, uint64(item.Column)+1)
		}
		in.children++
		var end int
		switch c := jsonscan.At(src, at); {
		case c == '"':
			var escaped bool
			end, escaped = jsonscan.String(src, at)
			if item.Start, item.End, item.Quoting = at+1, end-1, JSONString; escaped {
				item.Quoting = JSONEscaped
			}
		case c|0x20 == '{': // the bit makes [ a {
			r.enter(in, item, at)
			return
		default:
			end = r.unquoted(item, at)
		}
		if end < 0 {
			item.Start, item.End = remnant(src, at)
			item.Quoting = JSONCutOff
			r.fail(at)
			return
		}
		if jsonscan.At(src, end) != ',' || in.closer == 0 {
			r.after(end)
			return
		}
		at = jsonscan.Space(src, end+1)
	}
	r.at = at
}

// name reads the name at offset i when the guess was wrong, and corrects the guess. It returns where the value starts.
func (r *JSONReader) name(i int, guess **Label) (label *Label, value int) {
	src := r.batch.Text
	nameEnd, value := jsonscan.Name(src, i)
	if value < 0 {
		return nil, i
	}
	label = r.batch.Catalog.Label(jsonscan.Unquote(src[i:nameEnd]))
	if written := src[i:value]; len(written) <= longestShared {
		if label.written.text != written {
			label.written = newPrefix(written)
		}
		*guess = label
	}
	return label, value
}

// unquoted fills in the number or word at offset at. It returns its end, or a fault.
func (r *JSONReader) unquoted(item *Item, at int) int {
	src := r.batch.Text
	end, quoting := jsonscan.Number(src, at), JSONNumber
	if end < 0 {
		end, quoting = jsonscan.Literal(src, at), JSONLiteral
	}
	if end < 0 && r.embedded {
		end = jsonscan.NonFinite(src, at)
	}
	item.Start, item.End, item.Quoting = at, end, quoting
	return end
}

// remnant returns the digits at src[i], or the text of the string there as far as its line goes.
func remnant(src string, i int) (start, end int) {
	if jsonscan.At(src, i) != '"' {
		return i, chars.Decimal.Skip(src, i)
	}
	for end = i + 1; end < len(src) && !chars.OneOf(rune(src[end]), "\"\n\r"); end++ {
		if src[end] == '\\' && chars.OneOf(rune(jsonscan.At(src, end+1)), `"\`) {
			end++
		}
	}
	return i + 1, end
}

// enter opens the container whose bracket is at offset at. item, the last one, is for it.
func (r *JSONReader) enter(in *container, item *Item, at int) {
	src := r.batch.Text
	closer := src[at] + 2 // in ASCII, both closing brackets are two after their opening ones
	item.Role, item.Start, item.End = Group, at, at+1
	if in.isRow() {
		item.Role = Nested
	}
	label := in.label
	if item.Label != nil {
		label = item.Label
	}
	r.open = slices.Grow(r.open, 1)[:len(r.open)+1]
	in, inner := &r.open[len(r.open)-2], &r.open[len(r.open)-1]
	inner.start, inner.guess, inner.label, inner.closer, inner.hasRows = at, &label.first, label, closer, false
	inner.role, inner.children, inner.path, inner.record = Value, 0, item.Path, item.Record
	inner.depth, inner.inList = item.Depth+1, item.InList || closer == ']'
	if closer == '}' {
		inner.record = r.batch.Catalog.newRecord()
	} else if in.closer == ']' && !in.isRow() {
		inner.role, inner.record = Cell, r.batch.Catalog.newRecord()
		r.markRow(in, *item)
	}
	if r.at = jsonscan.Space(src, at+1); jsonscan.At(src, r.at) == closer {
		r.after(r.at)
	}
}

// markRow puts the marks of a row before its group, which is the last item.
func (r *JSONReader) markRow(list *container, row Item) {
	r.batch.Items = r.batch.Items[:len(r.batch.Items)-1]
	if !list.hasRows {
		r.mark(Table, list, row.Start, row.Start)
	}
	r.mark(Row, list, row.Start, row.Start)
	r.batch.Items, list.hasRows = append(r.batch.Items, row), true
}

// after reads from the end of a value to the start of the next, closing the containers that end between.
func (r *JSONReader) after(i int) {
	src := r.batch.Text
	for last := len(r.open) - 1; last > 0; last-- {
		c := jsonscan.At(src, i)
		if c <= ' ' {
			i = jsonscan.Space(src, i)
			c = jsonscan.At(src, i)
		}
		if c == ',' {
			r.at = jsonscan.Space(src, i+1)
			return
		}
		if c != r.open[last].closer {
			r.fail(i)
			return
		}
		i++
		r.open = r.open[:last]
		r.mark(Close, &r.open[last-1], i-1, i)
	}
	if r.at = jsonscan.Space(src, i); !r.embedded || !OpensJSON(src, r.at) {
		r.at = -1
	}
}

func (r *JSONReader) fail(at int) {
	r.mark(Broken, &r.open[len(r.open)-1], at, at)
	r.at = -1
}
