// Package judge decides which values are personal data. It is the one stage that does, for every format.
//
// Certain evidence decides by itself: a label that leaves no doubt (package lexicon), or a shape (package
// detect). It yields only to a veto, which names what the value plainly is instead. Package scorer decides
// every other labelled value, and a [Model] finds the names in prose.
//
// items.go and columns.go work out each value's site, values.go and verdict.go judge it, and shapes.go
// searches the text that is left.
package judge

import (
	"context"
	"iter"
	"strings"

	"github.com/mcphook/mcphook/internal/doc"
	"github.com/mcphook/mcphook/internal/finding"
	"github.com/mcphook/mcphook/internal/recognise/detect"
	"github.com/mcphook/mcphook/internal/recognise/lexicon"
	"github.com/mcphook/mcphook/internal/recognise/names"
	"github.com/mcphook/mcphook/internal/recognise/names/model"
)

// The shapes that package names finds. Those of names need a [Model].
const (
	Street    detect.Kind = 1 << (15 - iota) // a street address
	ProseName                                // a name that the model is sure of, in prose only
	AnyName                                  // a likely name, anywhere

	Names    = ProseName | AnyName
	modelled = Street | Names
)

// Model is the functions of package names that need its 5 MB model. A program that makes no Model does not link that.
type Model interface {
	AppendNames(dst []names.Span, text string, s names.Setting) []names.Span
	Read(value string) model.Reading
	Parts(name string) iter.Seq[string]
	InMailbox(address string) iter.Seq[string]
	IsCatalogue(text string) bool
	IsEveryday(word string) bool
	IsNoName(word string) bool
	IsWellKnown(word string) bool
}

// Judge is a [finding.Recogniser]. It judges one document at a time, and keeps its buffers for the next.
type Judge struct {
	*vocabulary
	outer, inner *Judge // of the document that holds this one in a string, and of those that this one holds

	document
	call
	groups       []group           // the open ones, outermost first
	tables       []table           // the same
	columns      map[uint64]*cells // of the lists of records, by path
	spareColumns []*cells
	contexts     []surroundings // of the batch's items
	taken        []stretch      // the batch's values in which there is nothing more to find

	finding       finding.Finding
	candidate     candidate
	sighting      sighting
	spans, inCell []detect.Span
	words         []names.Span
}

// document is what lasts from one batch to the next.
type document struct {
	holder    int // the item of outer that holds it, or finding.Nowhere
	begun     bool
	number    int
	examined  int // the end of the last open-ended value
	proseEnd  int // the end of the last value that was searched as prose
	searched  int // the text before this has been searched for shapes
	catalogue struct{ isKnown, is bool }
	work      int // the bytes and items looked at, for the test of linear time
}

// call is the state of one call of Judge.
type call struct {
	ctx       context.Context
	err       error
	report    func(*finding.Finding)
	query     *finding.Query
	shapes    detect.Kind // of the query, without those that need a model if there is none
	batch     *doc.Batch
	text      string
	items     []doc.Item
	format    doc.Format
	amidProse bool // the words in hand are part of a document or a form, and not a value by themselves
	fragment  bool // and are no sentence: a heading, say, or the text of a link
}

type stretch struct{ start, end int }

// Inside returns the judge for the document that item n of the last batch holds.
func (j *Judge) Inside(n int) finding.Recogniser {
	if j.inner == nil {
		j.inner = &Judge{vocabulary: j.vocabulary, outer: j}
	}
	j.inner.document = document{holder: n}
	return j.inner
}

// held returns what the document around this one says of the string that holds it.
func (j *Judge) held() *surroundings {
	if j.holder == finding.Nowhere {
		return &j.nowhere
	}
	return &j.outer.contexts[j.holder]
}

// Judge reports the findings of a batch.
func (j *Judge) Judge(ctx context.Context, b *doc.Batch, q *finding.Query, report func(*finding.Finding)) error {
	j.ctx, j.err, j.report, j.query, j.shapes = ctx, nil, report, q, detect.Kind(q.Shapes)
	j.batch, j.text, j.items, j.format, j.taken = b, b.Text, b.Items, b.Format, j.taken[:0]
	if j.Model == nil {
		j.shapes &^= Names
	}
	if !j.begun {
		j.begin()
	}
	if b.Format == doc.Plain {
		j.format, j.amidProse = doc.Text, strings.Contains(j.text, " | ")
		j.searchGap(0, len(j.text))
		return j.err
	}
	j.judgeItems()
	if b.Format != doc.JSON { // whose strings are documents of their own
		j.amidProse = len(j.text) > longestName || strings.ContainsAny(j.text, "<|")
		j.searchStretch(b.Start, b.End)
	}
	j.alive()
	return j.err
}

// begin starts a document, in the scope of the string that holds it.
func (j *Judge) begin() {
	j.begun = true
	held := j.held()
	if j.format != doc.JSON && held.claim.Kind == lexicon.Name && !held.isThing && j.query.Labels {
		j.leadingNames(0, len(j.text), *held, &unlabelled)
	}
	if j.format == doc.Plain {
		return
	}
	root := group{owner: noRecord, scope: j.inside(held.site)}
	root.site = j.site(&unlabelled, root.scope)
	if j.format == doc.JSON { // JSON in a string is as if it were in the string's place
		root.site = held.site
	}
	j.groups, j.tables = append(j.groups[:0], root), j.tables[:0]
	j.forgetColumns()
	j.documents++
	j.number = j.documents
}

// Release lets go of the documents judged so far.
func (j *Judge) Release() {
	for ; j != nil; j = j.inner {
		j.call, j.candidate, j.sighting = call{}, candidate{}, sighting{}
		for _, t := range j.tables[:cap(j.tables)] {
			clear(t.cells[:cap(t.cells)])
			clear(t.samples[:cap(t.samples)])
		}
		j.forgetColumns()
	}
}

// alive reports whether the search should go on.
func (j *Judge) alive() bool {
	if j.err == nil {
		j.err = j.ctx.Err()
	}
	return j.err == nil
}

// found reports the verdict on text[start:end], which is or is in item n.
// It reports whether nothing in the value is of further interest.
func (j *Judge) found(n, start, end int, l *label, v verdict) (taken bool) {
	if !v.stands() && v.kind == lexicon.None || start >= end && j.format != doc.JSON {
		return false
	}
	f := &j.finding
	f.Start, f.End, f.Item, f.Record, f.Label = start, end, n, j.recordOf(n), l.reported
	f.Kind, f.Shape, f.Spared, f.Confidence, f.Reason = finding.Kind(v.kind), 0, !v.stands(), v.confidence, v.reason
	j.report(f)
	return v.stands() && j.query.Final.Has(finding.Kind(v.kind))
}

// recordOf returns the record of item n or, if that is negative, of the string that holds the document.
func (j *Judge) recordOf(n int) int32 {
	switch {
	case n >= 0:
		return j.items[n].Record
	case j.holder == finding.Nowhere:
		return 0
	}
	return j.outer.items[j.holder].Record
}

// itemBefore returns the position of the last item that starts at or before offset i, or -1.
func (j *Judge) itemBefore(i int) int {
	low, high := 0, len(j.items)
	for low < high {
		if middle := (low + high) / 2; j.items[middle].Start <= i {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low - 1
}
