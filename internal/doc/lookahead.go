package doc

import "github.com/mcphook/mcphook/internal/json/jsonscan"

// isWhole reports whether the batch in hand is all of the document.
func (r *JSONReader) isWhole() bool { return r.Done() && r.batch.Start == r.start }

// isOpen reports whether a record goes on in a later batch.
func (r *JSONReader) isOpen(record Record) bool {
	return r.at >= 0 && int(record.Depth) < len(r.open) && r.open[record.Depth].start == record.Start
}

// readAhead yields the members of a record from the document's bytes.
func (r *JSONReader) readAhead(record Record, yield func(int, *Item) bool) {
	if record.Depth == 0 {
		return
	}
	if r.ends == nil {
		r.ends = jsonscan.Ends{}
	}
	var item Item
	src, more := r.batch.Text, true
	r.ends.Children(src, record.Start, r.maxDepth, func(c jsonscan.Child) {
		if !more {
			return
		}
		item = Item{Role: Group, Start: c.Start, End: c.Start + 1, Depth: record.Depth}
		if c.Name != "" {
			item.Label = r.batch.Catalog.Label(jsonscan.Unquote(c.Name))
		}
		switch first := src[c.Start]; {
		case first == '"': // as if it had escapes, so that its Value is not taken on the batch's word
			item.Role, item.Start, item.End, item.Quoting = Value, c.Start+1, c.End-1, JSONEscaped
		case first|0x20 != '{':
			item.Role = Value
			r.unquoted(&item, c.Start)
		}
		more = yield(-1, &item)
	})
}

// Lone returns a batch that holds text as the one string of a document.
func Lone(c *Catalog, text string) *Batch {
	return &Batch{Text: text, Items: []Item{{End: len(text), Quoting: JSONString}}, End: len(text), Format: JSON, Catalog: c, disguised: true}
}
