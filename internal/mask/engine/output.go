package engine

import (
	"slices"

	"github.com/mcphook/mcphook/internal/json/jsonscan"
)

// output is where the edits of one document go: to its masked form, and to that of a text block that mirrors it.
type output struct {
	main, mirror splicer
	quoted       quoted // the mirror's string
}

func (o *output) begin(position int, docs, masked [][]byte, mirrors []Mirror) {
	*o = output{main: newSplicer(position, docs, masked)}
	for _, m := range mirrors {
		if m.Data == position {
			o.mirror = newSplicer(m.Text, docs, masked)
			o.quoted = newQuoted(0, 1, o.mirror.src[1:len(o.mirror.src)-1], o.main.src)
		}
	}
}

func (o *output) finish(docs, masked [][]byte) {
	o.main.finish(docs, masked)
	if o.mirror.src != "" {
		o.mirror.finish(docs, masked)
	}
}

// writeIfDue is called only where no edit so far can be revised or come after a later one.
func (w *walker) writeIfDue() {
	if !w.edits.isDue() {
		return
	}
	if w.joining.text != "" {
		w.restoreOffsets(false)
	}
	w.writeEdits(false)
}

// writeEdits empties the log.
func (w *walker) writeEdits(last bool) {
	log, o := &w.edits, &w.output
	for i := range slices.Backward(log.open) {
		log.requote(&log.open[i])
	}
	w.report.count(log.pending, o.mirror.src != "")
	w.report.list(log.pending, &o.main)
	o.main.write(log.pending, log.text, last, &w.limits)
	if o.mirror.src != "" {
		log.requote(&o.quoted)
		w.report.list(log.pending, &o.mirror)
		o.mirror.write(log.pending, log.text, last, &w.limits)
	}
	w.report.notes = w.report.notes[:0]
	log.written, log.pending, log.text = log.written+len(log.pending), log.pending[:0], log.text[:0]
}

// A splicer copies a text with edits, which come in batches, in order and without overlap.
type splicer struct {
	position int // among the call's documents
	src      string
	out      []byte // nil until something changes
	spare    []byte // an earlier pass's result
	copied   int    // of src
	growth   int
}

func newSplicer(position int, docs, masked [][]byte) splicer {
	s := splicer{position: position, src: jsonscan.View(docs[position])}
	if earlier := masked[position]; len(earlier) > 0 && &earlier[0] != &docs[position][0] {
		s.spare = earlier[:0]
	}
	return s
}

func (s *splicer) write(edits []edit, replacements []byte, last bool, l *limits) {
	changed, before := s.out != nil, s.growth
	for i := range edits {
		s.growth += edits[i].growth()
		changed = changed || !edits[i].same
	}
	if !changed {
		return
	}
	l.grow(s.growth - before)
	s.reserve(edits, last, l)
	out, copied := s.out, s.copied
	for i := range edits {
		if e := &edits[i]; !e.same {
			out = append(append(out, s.src[copied:e.start]...), replacements[e.from:e.to]...)
			copied = int(e.end)
		}
	}
	if last {
		out = append(out, s.src[copied:]...)
	}
	s.out, s.copied = out, copied
}

// reserve makes room for the whole result. Before the last batch it expects the rest to grow as the start did.
func (s *splicer) reserve(edits []edit, last bool, l *limits) {
	if s.out == nil {
		s.out = s.spare
	}
	size := len(s.src) + s.growth
	if s.out != nil && cap(s.out) >= size {
		return
	}
	if !last {
		done := max(1, int(edits[len(edits)-1].end))
		rest, rate := float64(len(s.src)-done), float64(max(0, s.growth))/float64(done)
		size = min(max(size+int(rest*(rate+1.0/32)), cap(s.out)+cap(s.out)/4), size+l.growth)
	}
	s.out = append(l.arena.Lend(size), s.out...)
}

func (s *splicer) finish(docs, masked [][]byte) {
	masked[s.position] = s.out
	if s.out == nil {
		masked[s.position] = docs[s.position]
	}
}
