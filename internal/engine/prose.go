package engine

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/mcphook/mcphook/internal/detect"
	"github.com/mcphook/mcphook/internal/jsonscan"
	"github.com/mcphook/mcphook/internal/label"
)

// prose masks a text that no rule masks whole. JSON in it (all of it, lines, fenced or cut off) is
// walked as if it were inline; these stretches are islands, and labels and finders get the rest.
// It reports whether the text was all one JSON value.
func (w *walker) prose(text string, p *place) (inline bool) {
	first, spans, from := len(w.edits), len(w.spans), 0
	if start := jsonscan.Space(text, 0); opensJSON(jsonscan.At(text, start)) && (opensIsland(text, start) || w.isJSON(text)) {
		if from, inline = w.island(text, start, p); inline && jsonscan.Space(text, from) == len(text) {
			if !p.inner && w.doc == w.outermost {
				w.noteTwin(text, w.edits[first:])
			}
			return true
		}
		w.shield(text, start, from, spans)
		w.dropped = false
	}
	if w.set.readsLabels {
		w.findLabels(text, p)
	}
	w.islands(text, from, spans, p)
	if p.finds != nil {
		w.find(text, 0, p.finds, p.rule, w.unlikely(text, p))
	}
	hasIslandEdits := len(w.edits) > first
	w.maskSpans(text, spans)
	if hasIslandEdits {
		slices.SortStableFunc(w.edits[first:], func(a, b edit) int { return cmp.Compare(a.start, b.start) })
	}
	return false
}

// unlikely spares a bare number under a name such as order_id, unless a rule asks for that very place.
func (w *walker) unlikely(text string, p *place) detect.Kind {
	if p.key.unlikely == 0 || p.finds != w.set.finds || strings.ContainsFunc(text, func(r rune) bool { return r != '.' && r != '-' && !unicode.IsDigit(r) }) {
		return 0
	}
	return p.key.unlikely
}

// islands walks the JSON in text[from:]. An island inside a labelled value comes under that label's rule.
func (w *walker) islands(text string, from, spans int, p *place) {
	start := nextIsland(text, from)
	if start < 0 {
		return
	}
	sortSpans(w.spans[spans:])
	labelled := w.spans[spans:]
	var around []span
	for ; start >= 0 && w.err == nil; start = nextIsland(text, from) {
		for ; len(labelled) > 0 && labelled[0].start <= start; labelled = labelled[1:] {
			if labelled[0].start >= from {
				around = append(around, labelled[0])
			}
		}
		around = slices.DeleteFunc(around, func(s span) bool { return s.end <= start })
		within := *p
		for _, s := range around {
			within.rule = min(within.rule, s.rule)
		}
		from, _ = w.island(text, start, &within)
		w.shield(text, start, from, spans)
		w.dropped = false
	}
}

// island walks the JSON at text[start:] for as long as it is valid, and returns how far that was.
func (w *walker) island(text string, start int, p *place) (end int, whole bool) {
	if w.depth == 0 {
		w.err = jsonscan.ErrTooDeep
		return len(text), false
	}
	outer, root := w.doc, w.root
	w.doc = &document{src: text, start: start}
	if !p.inner {
		w.root = w.doc
	}
	within, first := *p, len(w.edits)
	w.depth--
	end = w.value(start, &within)
	w.depth++
	w.doc, w.root, whole = outer, root, end >= 0
	switch {
	case end == jsonscan.TooDeep:
		w.err, end = jsonscan.ErrTooDeep, len(text)
	case !whole:
		end, w.stuck = max(w.stuck, start+1), 0
		for len(w.edits) > first && w.edits[len(w.edits)-1].start >= end {
			w.edits = w.edits[:len(w.edits)-1]
		}
		if len(w.edits) > first {
			end = max(end, w.edits[len(w.edits)-1].end)
		}
	}
	return end, whole
}

// shield keeps labels and finders off an island. A run of islands, as in JSON Lines, takes one span.
func (w *walker) shield(text string, start, end, spans int) {
	if last := len(w.spans) - 1; last >= spans && w.spans[last].rule == islandRule && jsonscan.Space(text, w.spans[last].end) == start {
		w.spans[last].end = end
	} else if end > start+1 {
		w.spans = append(w.spans, span{start: start, end: end, rule: islandRule, mask: islandRule})
	}
}

func (w *walker) findLabels(text string, p *place) {
	var wanted func(string) bool
	if w.set.keyRules != nil {
		wanted = w.wantedFunc
	}
	w.fields = label.Scan(w.fields[:0], text, p.scope.Enter(p.key.term), wanted)
	for _, field := range w.fields {
		rule := w.set.fieldRules[field.Kind]
		if wanted != nil {
			k := w.key(field.Label)
			rule = min(rule, k.rule)
			if k.finds != nil {
				w.find(text[field.Start:field.End], field.Start, (*findList)(nil).withAll(k.finds, w.set), p.rule, 0)
			}
		}
		if rule < p.rule {
			w.spans = append(w.spans, span{start: field.Start, end: field.End, rule: rule, mask: rule, label: field.Label})
		}
	}
}

func opensJSON(c byte) bool { return c == '{' || c == '[' || c == '"' }

// isJSON reports whether text is one JSON value. One too deep to check ends the walk, since paths could not be applied to it.
func (w *walker) isJSON(text string) bool {
	start := jsonscan.Space(text, 0)
	end := jsonscan.Skip(text, start, w.depth)
	if end == jsonscan.TooDeep {
		w.err = jsonscan.ErrTooDeep
	}
	return end >= 0 && jsonscan.Space(text, end) == len(text)
}

// holdsJSON reports whether text is a JSON container or string, or JSON Lines.
func (w *walker) holdsJSON(text string) bool {
	i := jsonscan.Space(text, 0)
	if !opensJSON(jsonscan.At(text, i)) {
		return false
	}
	if !opensIsland(text, i) {
		return w.isJSON(text)
	}
	for i >= 0 && opensIsland(text, i) {
		i = jsonscan.Space(text, jsonscan.Skip(text, i, w.depth))
	}
	return i == len(text)
}

// opensIsland asks for a quote after the opening brackets, so that "[13812345678]" in prose stays text.
func opensIsland(text string, i int) bool {
	const maxBrackets = 4
	for n := 0; n < maxBrackets && (jsonscan.At(text, i) == '[' || jsonscan.At(text, i) == '{'); n++ {
		if i = jsonscan.Space(text, i+1); jsonscan.At(text, i) == '"' {
			return true
		}
	}
	return false
}

// nextIsland returns where the next JSON container, or quoted JSON object, starts; or -1.
func nextIsland(text string, from int) int {
	for {
		quote := strings.IndexByte(text[from:], '"')
		if quote < 0 {
			return -1
		}
		quote += from
		start := quote
		for i := quote - 1; i >= from && strings.IndexByte("[{ \n\r\t", text[i]) >= 0; i-- {
			if text[i] > ' ' && (start != quote && text[i] == '{' || !opensIsland(text, i)) {
				break
			} else if text[i] > ' ' {
				start = i
			}
		}
		if start < quote {
			return start
		}
		if rest := strings.TrimPrefix(text[quote+1:], "["); strings.HasPrefix(rest, `{\"`) {
			return quote
		}
		from = quote + 1
	}
}
