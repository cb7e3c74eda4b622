package engine

import (
	"context"
	"iter"

	"github.com/mcphook/mcphook/internal/doc"
	"github.com/mcphook/mcphook/internal/finding"
	"github.com/mcphook/mcphook/internal/text/literals"
)

// A Memory carries masked values from one reply to the next. One call uses it, from one goroutine.
// It must copy any text that it keeps.
type Memory interface {
	// Masked is told of each value that a rule masks or drops, but not of copies or recalled values.
	Masked(*Masked)

	// Recall finds remembered values in each string, number and member name that a Repeated rule looks in.
	// neighbours yields the strings and numbers of the object or row that a value is in, itself included.
	// A find gets the mask of the first rule of its kind, and is passed over if there is none.
	// The masked stretches, which are in order, need only be tried at their starts, for something longer.
	// What it finds without asking for neighbours may depend on the text alone.
	Recall(text string, masked []literals.Stretch, neighbours iter.Seq[string], found func(start, end int, kind string))
}

// Masked is a value that a rule has masked.
type Masked struct {
	Value      string
	In         string // the text that it is a span of, at Start; empty for a whole string or number
	Start      int
	Kind       string // empty for a path or key rule
	Confidence finding.Confidence
	Record     int // the same for the values of one object, row, paragraph or log line of a call; 0 for none
	// Neighbours yields the strings and numbers of the JSON object or row that it is in, during the call of Masked.
	Neighbours iter.Seq[string]
}

type memoryKey struct{}

// WithMemory returns a context under which a rule set uses m. A rule set that one of its masks runs does not.
func WithMemory(ctx context.Context, m Memory) context.Context {
	return context.WithValue(ctx, memoryKey{}, m)
}

// takeMemory returns the context's memory, if it has one, and the context without it.
func takeMemory(ctx context.Context) (Memory, context.Context) {
	if m, has := ctx.Value(memoryKey{}).(Memory); has {
		return m, WithMemory(ctx, nil)
	}
	return nil, ctx
}

// remember follows a whole value that has been masked, in this reply and in later ones.
func (w *walker) remember(text string, s *selection) {
	if !s.isCopy() {
		w.follow(text, s)
		w.followClues(text, s)
		w.tell(text, "", 0, s)
	}
}

func (w *walker) tell(text, in string, start int, s *selection) {
	if w.memory != nil && !w.repeats.matching && !w.finders.gathering {
		m := &w.recalling.masked // field by field, since a literal is built aside and copied, which stalls the processor
		m.Value, m.In, m.Start, m.Kind, m.Confidence, m.Record = text, in, start, w.set.rules[s.rule].Kind, s.confidence, int(s.record)
		w.memory.Masked(m)
	}
}

// recalling is the call of Masked or Recall at hand. It is kept here, with its callbacks, so that one allocates nothing.
type recalling struct {
	masked Masked
	text   string
	base   int
	limit  ruleID
	rule   ruleID // the Repeated one
	found  func(start, end int, kind string)
}

// recall adds the spans of the remembered values in a text.
func (w *walker) recall(in searched, masked []stretch) {
	r := &w.recalling
	r.text, r.base, r.limit, r.rule = in.text, in.base, in.limit, in.finds.repeated
	w.memory.Recall(in.text, masked, r.masked.Neighbours, r.found)
}

func (w *walker) addRecalled(start, end int, kind string) {
	in := &w.recalling
	checkSpan(in.text, start, end)
	if source, has := w.set.byKind[kind]; has && source < in.limit && start < end {
		w.addSpan(in.base+start, in.base+end, in.rule, source)
	}
}

func (w *walker) yieldNeighbours(yield func(string) bool) {
	d := w.at.doc
	w.search.sightings++ // the text is not harmless everywhere
	at := d.taken - 1
	record := d.items[at].Record
	// Reading all of a huge record again for each of its values would take quadratic time.
	const reach = 256
	for n := max(0, at-reach); n < min(len(d.items), at+reach) && record != 0; n++ {
		item := &d.items[n]
		isScalar := item.Role <= doc.Cell && item.Quoting != doc.JSONLiteral && item.End-item.Start <= longText
		if item.Record == record && isScalar && !yield(d.batch.Value(item)) {
			return
		}
	}
}
