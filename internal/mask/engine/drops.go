package engine

import (
	"slices"
	"sort"
	"strings"

	"github.com/mcphook/mcphook/internal/json/jsonscan"
)

// Dropping a span joins the text on its two sides, which may spell a value that no rule saw:
// without the x, 138x12345678 is a phone number. So the joined text is searched too, and masked in
// place of the original.

// maskFound is maskSpans for spans that may include dropped ones. search adds the spans of another text.
func (w *walker) maskFound(text string, from int, search func(joined string)) {
	var cuts cuts
	if w.set.dropsSpans {
		cuts = w.takeCuts(from)
	}
	if len(cuts) == 0 {
		w.maskSpans(text, from)
		return
	}
	joined := cuts.from(text)
	w.moveSpans(from, cuts)
	moved := len(w.search.spans)
	search(joined)
	// A pattern such as ^. would find something more to drop each time.
	w.search.spans = w.search.spans[:moved+len(slices.DeleteFunc(w.search.spans[moved:], w.isCut))]

	w.joining = joining{text: text, joined: joined, first: w.edits.position(), cuts: cuts}
	w.maskSpans(joined, from)
	w.restoreOffsets(true)
}

// joining is the masking of a joined text, while that goes on.
type joining struct {
	text, joined string
	first        logPosition // of the edits whose offsets are still those of the joined text
	cuts         cuts        // that have no edit yet
	removed      int32       // bytes, by the cuts before those
}

// A cut is a span that is dropped whole.
type cut struct {
	start, end int32
	before     int32 // how many bytes the cuts before it take out
	rule       ruleID
}

// seam is where the cut was, in the joined text.
func (c cut) seam() int32 { return c.start - c.before }

// cuts are in order, and do not overlap.
type cuts []cut

func (w *walker) isCut(s span) bool {
	return s.rule != walkedAlready && !s.isCopy() && w.set.drops(s.rule) && w.set.rules[s.rule].finds()
}

// takeCuts moves out of the spans those that are dropped and lose no byte to another.
func (w *walker) takeCuts(from int) (taken cuts) {
	spans := w.search.spans[from:]
	count := 0
	for _, s := range spans {
		if w.isCut(s) {
			count++
		}
	}
	if count == 0 {
		return nil
	}
	taken = make(cuts, 0, count)
	sortSpans(spans)
	open := make([]span, 0, 8) // the earlier spans that reach the one at hand
	left, removed := spans[:0], int32(0)
	for i, s := range spans {
		open = slices.DeleteFunc(open, func(other span) bool { return other.end <= s.start })
		w.limits.work(workPerValue + len(open))
		intact := w.isCut(s) && (len(taken) == 0 || taken[len(taken)-1].end <= s.start) && !slices.ContainsFunc(open, s.yieldsTo)
		for j := i + 1; intact && j < len(spans) && spans[j].start < s.end; j++ {
			intact = !s.yieldsTo(spans[j])
		}
		open = append(open, s)
		if !intact {
			left = append(left, s)
			continue
		}
		taken = append(taken, cut{s.start, s.end, removed, s.rule})
		removed += s.end - s.start
	}
	w.search.spans = w.search.spans[:from+len(left)]
	return taken
}

func (s span) yieldsTo(other span) bool { return other.outranks(s) }

func (c cuts) from(text string) string {
	joined, copied := make([]byte, 0, len(text)), int32(0)
	for _, cut := range c {
		joined, copied = append(joined, text[copied:cut.start]...), cut.end
	}
	return jsonscan.View(append(joined, text[copied:]...))
}

// inJoined returns the offset in the joined text of one in the original.
func (c cuts) inJoined(offset int32) int32 {
	n := sort.Search(len(c), func(i int) bool { return c[i].start >= offset })
	if n == 0 {
		return offset
	}
	return c[n-1].seam() + max(0, offset-c[n-1].end)
}

// moveSpans turns the spans of the original text into spans of the joined one.
func (w *walker) moveSpans(from int, cuts cuts) {
	left := w.search.spans[:from]
	for _, s := range w.search.spans[from:] {
		length := s.length()
		s.start, s.end = cuts.inJoined(s.start), cuts.inJoined(s.end)
		if s.length() < length {
			s.partial = true
		}
		if s.length() > 0 {
			left = append(left, s)
		}
	}
	w.search.spans = left
}

// restoreOffsets turns the edits of the joined text so far into edits of the original, and adds those
// of the cuts among them. The last time, it adds those of the remaining cuts too.
func (w *walker) restoreOffsets(last bool) {
	j := w.joining
	w.joining = joining{}
	// Copies, since a long run of cuts has the log written out.
	made, replacements := slices.Clone(w.edits.since(j.first)), make([]string, w.edits.position()-j.first)
	for i := range made {
		replacements[i] = strings.Clone(w.edits.replacement(&made[i]))
	}
	w.edits.undo(j.first)
	for i, e := range made {
		w.dropCuts(&j, e.start)
		start := e.start + j.removed
		// A cut inside a masked value goes with it, and leaves an empty edit to be counted.
		for len(j.cuts) > 0 && j.cuts[0].seam() < e.end {
			inside := w.dropCut(&j)
			inside.start, inside.end, inside.same = start, start, true
			if e.same {
				replacements[i], e.same = j.joined[e.start:e.end], false
			}
		}
		e.start, e.end = start, e.end+j.removed
		w.edits.replace(&e, replacements[i])
		*w.edits.add(0, 0, noRule, noRule) = e
	}
	if last {
		w.dropCuts(&j, int32(len(j.joined)))
		return
	}
	j.first = w.edits.position()
	w.joining = j
}

// dropCuts adds the edits of the cuts up to an offset of the joined text.
func (w *walker) dropCuts(j *joining, limit int32) {
	for len(j.cuts) > 0 && j.cuts[0].seam() <= limit {
		w.dropCut(j)
		// An explanation's notes last only until a write, and the edits that wait have some.
		if !w.report.explain {
			w.writeIfDue()
		}
	}
}

func (w *walker) dropCut(j *joining) *edit {
	w.limits.work(workPerValue)
	c := j.cuts[0]
	j.cuts, j.removed = j.cuts[1:], j.removed+c.end-c.start
	w.mask(spanOf(j.text, int(c.start), int(c.end)), &selection{rule: c.rule, source: c.rule})
	return w.edits.last()
}
