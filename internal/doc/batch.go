package doc

import (
	"iter"

	"github.com/mcphook/mcphook/internal/json/jsonscan"
	"github.com/mcphook/mcphook/internal/text/chars"
)

// Batch is the items that start in Text[Start:End]. A long document comes in several, so that memory
// does not grow with it. A batch ends between two records where it can.
type Batch struct {
	Text       string // the whole document; for text, as its [View] shows it
	Items      []Item
	Start, End int
	Format     Format
	Catalog    *Catalog

	sampler    sampler
	disguised  bool        // some of the JSON's strings may need a view, though they have no escapes
	unsearched bool        // and that is only because no one has looked yet
	view       *View       // of a text
	json       *JSONReader // or else the reader of the JSON
}

const batchSize = 1024

// Raw returns the stretch of the document that Text[start:end] shows.
func (b *Batch) Raw(start, end int) (int, int) {
	if b.view == nil {
		return start, end
	}
	return b.view.Raw(start, end)
}

// Value returns the text of an item as a person would see it, without escapes or invisible characters.
func (b *Batch) Value(item *Item) string {
	if b.disguised || item.Quoting == JSONEscaped {
		return b.undisguised(item)
	}
	return b.Text[item.Start:item.End]
}

func (b *Batch) undisguised(item *Item) string {
	if b.unsearched {
		var leads chars.Seeker
		leads.Reset(b.Text[:b.End], "&%\xC2\xE2\xEF") // the other disguises need an escape
		b.disguised, b.unsearched = leads.Find(b.Start) < b.End, false
	}
	text := b.Text[item.Start:item.End]
	if item.Quoting == JSONEscaped {
		text = jsonscan.View(jsonscan.AppendUnescaped(nil, text))
	}
	if disguiseLeads.Find(text, 0) == len(text) {
		return text
	}
	var view View
	view.Reset(text)
	return view.Text
}

// A Record says where the members of one object, block or log line are.
type Record struct {
	First int   // the position in the batch of its first item, or -1 if it started in an earlier one
	Depth int32 // of its members
	Start int   // the offset of its bracket, if it is JSON
}

// Inside returns the record that the Group at position n opens. n is -1 for an item that [Batch.Members] gave.
func (b *Batch) Inside(group *Item, n int) Record {
	if n >= 0 {
		n++
	}
	return Record{First: n, Depth: group.Depth + 1, Start: group.Start}
}

// Members yields the values and groups of a record, and their positions in the batch. In JSON it yields
// all of them, and where the batch does not hold the whole record, their positions are -1.
func (b *Batch) Members(r Record) iter.Seq2[int, *Item] { return b.children(r, true) }

// Elements is Members for a list, which goes on past the breaks between its records.
func (b *Batch) Elements(list Record) iter.Seq2[int, *Item] { return b.children(list, false) }

func (b *Batch) children(r Record, toBreak bool) iter.Seq2[int, *Item] {
	return func(yield func(int, *Item) bool) {
		if b.json != nil && (r.First < 0 || b.json.isOpen(r)) {
			b.json.readAhead(r, yield)
			return
		}
		for n := max(0, r.First); n < len(b.Items) && b.Items[n].Depth >= r.Depth; n++ {
			switch item := &b.Items[n]; {
			case item.Depth > r.Depth:
			case item.Role == Break && toBreak:
				return
			case item.Role <= Nested && !yield(n, item):
				return
			}
		}
	}
}
