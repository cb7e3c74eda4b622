package engine

import (
	"cmp"
	"slices"

	"github.com/mcphook/mcphook/internal/json/jsonscan"
)

// An edit replaces the bytes from start to end with editLog.text[from:to].
type edit struct {
	start, end int32
	from, to   int32
	rule       ruleID
	source     ruleID // whose mask it got: rule, or for a repeated value its original's
	note       int32  // one more than its index in recorder.notes, when explaining
	more       int32  // the further values that it stands for; -1 if it is a further piece of one
	route      routeID
	same       bool // the rule selected the value and left it as it was
	number     bool // the replacement is a JSON number
}

func (e edit) changes() bool { return !e.same }

func (e *edit) place(start, end int) { e.start, e.end = int32(start), int32(end) }

func (e *edit) covers(text string) bool { return int(e.end-e.start) == len(text) }

// growth is how much longer the edit makes a text.
func (e *edit) growth() int {
	if e.same {
		return 0
	}
	return int(e.to - e.from - (e.end - e.start))
}

// An editLog holds the edits that have not been written yet, in order. An edit's offsets count in the
// text that it was made in, and are moved outwards as the walk leaves each string around it.
//
// Edits are written in batches while the walk goes on, so that their memory does not grow with the
// reply. Code that may still revise edits puts that off with hold.
type editLog struct {
	pending []edit
	text    []byte // the replacements
	written int    // how many edits came before pending
	holds   int
	open    []quoted // the long strings that the walk is in, outermost first
	limits  *limits
}

// A logPosition counts the edits so far, and stays valid when edits are written.
type logPosition int

const batchSize = 2048

func (l *editLog) position() logPosition { return logPosition(l.written + len(l.pending)) }

// since returns the edits after m that are still pending. Under a hold, that is all of them.
func (l *editLog) since(m logPosition) []edit { return l.pending[max(0, int(m)-l.written):] }

func (l *editLog) last() *edit { return &l.pending[len(l.pending)-1] }

// undo takes back the edits after m, none of which may have been written.
func (l *editLog) undo(m logPosition) { l.pending = l.pending[:int(m)-l.written] }

func (l *editLog) hold() { l.holds++ }

func (l *editLog) release() { l.holds-- }

func (l *editLog) isDue() bool { return len(l.pending) >= batchSize && l.holds == 0 }

// add appends an edit that removes the bytes from start to end, until it is given a replacement.
func (l *editLog) add(start, end int, rule, source ruleID) *edit {
	if len(l.pending) == cap(l.pending) {
		l.pending = grown(l.pending, l.limits)
	}
	l.pending = l.pending[:len(l.pending)+1]
	// Field by field, since a literal is built aside and copied, which stalls the processor.
	e := l.last()
	*e = edit{}
	e.start, e.end, e.rule, e.source = int32(start), int32(end), rule, source
	return e
}

func (l *editLog) replacement(e *edit) string { return jsonscan.View(l.text[e.from:e.to]) }

func (l *editLog) replace(e *edit, text string) { l.adopt(e, append(l.text, text...)) }

// adopt makes e's replacement the bytes that were appended to l.text to give text.
func (l *editLog) adopt(e *edit, text []byte) {
	if len(text) > maxInput {
		check(errTooLarge)
	}
	e.from, e.to, l.text = int32(len(l.text)), int32(len(text)), text
}

// sort puts the edits after m in order.
func (l *editLog) sort(m logPosition) {
	slices.SortStableFunc(l.since(m), func(a, b edit) int { return cmp.Compare(a.start, b.start) })
}

// applied returns text as the edits after m leave it.
func (l *editLog) applied(text string, m logPosition) string {
	result := splicer{src: text}
	limits := *l.limits // a copy, since the result is not part of the output yet
	limits.arena = nil  // an arena would hold every such result until the call ends
	result.write(l.since(m), l.text, true, &limits)
	if result.out == nil {
		return text
	}
	return jsonscan.View(result.out)
}

// merge makes the edits after m, which change text, into one that replaces all of it.
func (l *editLog) merge(text string, m logPosition) *edit {
	masked, edits := l.applied(text, m), l.since(m)
	e := &edits[0]
	e.number = e.number && len(edits) == 1
	l.undo(m + 1)
	l.replace(e, masked)
	e.start, e.end, e.same = 0, int32(len(text)), false
	return e
}

// shift moves the edits after m by an offset.
func (l *editLog) shift(m logPosition, by int) {
	edits := l.since(m)
	for i := range edits {
		edits[i].place(int(edits[i].start)+by, int(edits[i].end)+by)
	}
}

// A quoted is a JSON string whose text is being edited.
type quoted struct {
	first   logPosition // of the edits of its text
	base    int         // where its body starts in what is around it
	escaped bool
	offsets jsonscan.Offsets
}

func newQuoted(first logPosition, base int, body, text string) quoted {
	return quoted{first: first, base: base, escaped: len(body) != len(text), offsets: jsonscan.NewOffsets(body, text)}
}

// enter lets the edits of a long string be written before its end. It is paired with leave.
func (l *editLog) enter(q quoted) { l.open = append(l.open, q) }

func (l *editLog) leave() {
	last := len(l.open) - 1
	l.requote(&l.open[last])
	l.open[last], l.open = quoted{}, l.open[:last]
}

// requote turns the edits of a string's text into edits of what is around the string.
func (l *editLog) requote(q *quoted) {
	edits := l.since(q.first)
	isPlain := len(edits) == len(l.pending) && len(edits) > 64 && !jsonscan.NeedsEscape(jsonscan.View(l.text)) // one look at them all is quicker
	for i := range edits {
		e := &edits[i]
		start, end := int(e.start), int(e.end)
		if q.escaped {
			start = q.offsets.Raw(start)
			end = q.offsets.Raw(end)
		}
		e.place(q.base+start, q.base+end)
		if e.number = false; !isPlain {
			l.escape(e)
		}
	}
}

// escape makes an edit's replacement fit inside a JSON string.
func (l *editLog) escape(e *edit) {
	if text := l.replacement(e); jsonscan.NeedsEscape(text) {
		l.adopt(e, jsonscan.AppendEscaped(l.text, text))
		l.limits.quote(int(e.to-e.from) - len(text))
	}
}
