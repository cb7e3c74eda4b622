package engine

import (
	"github.com/mcphook/mcphook/internal/doc"
	"github.com/mcphook/mcphook/internal/doc/write"
	"github.com/mcphook/mcphook/internal/finding"
	"github.com/mcphook/mcphook/internal/json/query"
)

// A document is JSON being walked: a caller's, or one found in a string. It hands the walk one item
// at a time, and has each batch of them judged before the first is taken.
type document struct {
	src     string
	queried query.Document // the value that the walk is in, for filters and looks ahead
	reader  doc.JSONReader
	batch   *doc.Batch
	items   []doc.Item // of the batch
	taken   int        // how many of them

	judged, surveyed findings

	// The quotings in the last string that was read as text.
	quotings   write.Quotings
	quotingsOf string

	inner *document // for the JSON in its strings
}

// findings holds what a recogniser has found in the batch at hand.
type findings struct {
	judge finding.Recogniser // nil if none is needed
	all   []finding.Finding
	next  int
	add   func(*finding.Finding) // made once, so that judging allocates nothing
}

func (f *findings) begin(outer *findings, holder int) {
	f.judge, f.all, f.next = nil, f.all[:0], 0
	if outer.judge != nil {
		f.judge = outer.judge.Inside(holder)
	}
	if f.add == nil {
		f.add = f.keep
	}
}

// keep copies what there is to know of a whole value. It goes field by field, since copying all of what has just been written stalls the processor.
func (f *findings) keep(found *finding.Finding) {
	f.all = append(f.all, finding.Finding{})
	kept := &f.all[len(f.all)-1]
	kept.Item, kept.Label, kept.Kind, kept.Confidence, kept.Spared, kept.Reason = found.Item, found.Label, found.Kind, found.Confidence, found.Spared, found.Reason
}

// has reports whether the next finding is about item n.
func (f *findings) has(n int) bool { return f.next < len(f.all) && f.all[f.next].Item == n }

func (f *findings) take() *finding.Finding {
	f.next++
	return &f.all[f.next-1]
}

// open starts on the JSON at text[start:], which an item of outer holds.
func (w *walker) open(outer *document, holder int, text string, start int) *document {
	if outer.inner == nil {
		outer.inner = new(document)
	}
	d := outer.inner
	d.src, d.items, d.taken = text, nil, 0
	d.reader.Begin(&w.catalog, text, start, outer != &w.outermost, w.limits.maxDepth)
	d.judged.begin(&outer.judged, holder)
	d.surveyed.begin(&outer.surveyed, holder)
	return d
}

// next returns the next value, bracket or fault. It is valid until the one after is taken.
func (w *walker) next(d *document) *doc.Item {
	for {
		if d.taken == len(d.items) {
			w.readBatch(d)
		}
		d.taken++
		if item := &d.items[d.taken-1]; item.Role <= doc.Broken {
			return item
		}
	}
}

func (d *document) isRead() bool { return d.taken == len(d.items) && d.reader.Done() }

func (w *walker) readBatch(d *document) {
	d.batch = d.reader.Read()
	d.items, d.taken = d.batch.Items, 0
	w.limits.work(len(d.items) * workPerValue)
	w.judge(&d.judged, d.batch, &w.set.wholeValues)
	w.judge(&d.surveyed, d.batch, &everyLabel)
}

func (w *walker) judge(f *findings, b *doc.Batch, q *finding.Query) {
	if f.judge != nil {
		f.all, f.next = f.all[:0], 0
		check(f.judge.Judge(w.limits.ctx, b, q, f.add))
	}
}

// release lets go of the caller's text, in d and the documents within it.
func (d *document) release() {
	for ; d != nil; d = d.inner {
		d.src, d.quotingsOf, d.queried = "", "", query.Document{}
		d.reader.Release()
	}
}
