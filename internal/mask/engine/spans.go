package engine

import (
	"slices"
	"strings"

	"github.com/mcphook/mcphook/internal/finding"
	"github.com/mcphook/mcphook/internal/text/chars"
)

// A span is a stretch of text that a rule selects.
type span struct {
	start, end int32
	selection
}

// walkedAlready is the rule of a span of embedded JSON. It outranks every other.
const walkedAlready ruleID = -1

func (s *span) length() int { return int(s.end - s.start) }

func (s *span) outranks(other span) bool {
	switch {
	case s.source != other.source:
		return s.source < other.source
	case s.length() != other.length():
		return s.length() > other.length()
	}
	return other.partial && !s.partial
}

// addSpan returns the new span, which is valid until the next is added.
func (w *walker) addSpan(start, end int, rule, source ruleID) *span {
	s := &w.search
	if len(s.spans) == cap(s.spans) {
		s.spans = grown(s.spans, &w.limits)
	}
	s.spans = s.spans[:len(s.spans)+1]
	added := &s.spans[len(s.spans)-1]
	added.start, added.end, added.rule, added.source = int32(start), int32(end), rule, source
	added.label, added.record, added.confidence, added.partial = 0, 0, finding.Certain, false
	return added
}

// maskSpans turns the spans from position from on into edits of text, and removes them.
func (w *walker) maskSpans(text string, from int) {
	spans := w.search.spans[from:]
	sortSpans(spans)
	w.search.hasQuotings = w.at.doc.quotingsOf == text // once, as equal texts may take long to compare
	w.search.writer.Begin(text, &w.at.doc.quotings)
	for len(spans) > 0 {
		n, end, best := 1, spans[0].end, &spans[0]
		for ; n < len(spans) && spans[n].start < end; n++ {
			end = max(end, spans[n].end)
			if s := &spans[n]; s.outranks(*best) || best.isCopy() && !best.outranks(*s) {
				best = s
			}
		}
		if best.start == spans[0].start && best.end == end {
			w.maskSpan(text, best)
			if n > 1 && w.report.counting && best.rule != walkedAlready && w.set.keeps(best.source) {
				w.countKept(*best, spans[:n])
			}
		} else {
			w.maskOverlapping(text, spans[:n])
		}
		spans = spans[n:]
		w.limits.work(n * workPerValue)
		w.writeIfDue()
	}
	w.closeQuote(len(text))
	w.search.spans = w.search.spans[:from]
}

func (w *walker) maskSpan(text string, s *span) {
	start, end := int(s.start), int(s.end)
	w.closeQuote(start)
	if s.rule == walkedAlready {
		return
	}
	rule := &w.set.rules[s.source]
	if s.partial && !rule.Mask.Reversible {
		// Any other mask might show too much of a fragment.
		if !rule.Mask.Keep && strings.ContainsFunc(text[start:end], chars.IsLetterOrDigit) {
			w.fit(text, w.redact(text, start, end, s.selection))
		}
		return
	}
	var v Value
	v.Text, v.In, v.Start, v.End = text[start:end], text, start, end
	v.Whole = w.at.contained && len(v.Text) == len(text)
	// A finder's own Value mask sees the text around it, as Restore does, and so writes what fits.
	// A reversible one must be found again as it was written.
	fits := rule.Mask.Reversible || rule.Finder != nil && rule.Mask.Value != nil
	if rule.Mask.Value != nil && w.search.hasQuotings {
		v.Quoting = w.search.writer.Quoting(start, end).String()
	}
	if !w.mask(&v, &s.selection) {
		return
	}
	if !fits {
		w.fit(text, w.edits.last())
	}
	if s.partial || s.isCopy() {
		return
	}
	if w.isFollowed(s) {
		w.follow(v.Text, &s.selection)
	}
	w.followClues(v.Text, &s.selection)
	w.tell(v.Text, text, start, &s.selection)
}

// fit puts the replacement of a span of text in the syntax of its place.
func (w *walker) fit(text string, e *edit) {
	s, start, end, replacement := &w.search, int(e.start), int(e.end), w.edits.replacement(e)
	if !s.hasQuotings { // no rule has needed it read
		if !s.writer.MayBreak(start, end, replacement) {
			return
		}
		s.judge, s.surveyor, s.hasQuotings = nil, nil, true
		w.readText(text, true)
	}
	if fitted, changed := s.writer.Fit(w.edits.text, start, end, replacement); changed {
		w.edits.adopt(e, fitted)
	}
}

// countKept notes what a span that a keep has won would have been masked as, by the spans that overlap it.
func (w *walker) countKept(kept span, overlapping []span) {
	masking := noRule
	for _, s := range overlapping {
		if s.source > kept.source && !w.set.keeps(s.source) {
			masking = min(masking, s.source)
		}
	}
	w.report.letThrough(kept.selection, masking)
}

// closeQuote ends the quote that fit has opened, if it is due by limit.
func (w *walker) closeQuote(limit int) {
	if quote, at := w.search.writer.Close(limit); quote != "" {
		w.edits.replace(w.edits.add(at, at, noRule, noRule), quote)
	}
}

// maskOverlapping gives each byte to the first rule that selects it.
func (w *walker) maskOverlapping(text string, spans []span) {
	edges := w.search.edges[:0]
	for _, s := range spans {
		edges = append(edges, s.start, s.end)
	}
	slices.Sort(edges)
	edges = slices.Compact(edges)
	w.search.edges = edges
	owners := w.owners(spans, edges)
	// Each run of stretches with one owner is a piece of that span.
	pieceAt := func(from int) (piece span, to int) {
		for to = from + 1; to < len(owners) && owners[to] == owners[from]; {
			to++
		}
		piece = spans[owners[from]-1]
		piece.partial = piece.partial || piece.start != edges[from] || piece.end != edges[to]
		piece.start, piece.end = edges[from], edges[to]
		return piece, to
	}
	for from, previous := 0, noRule; from < len(owners); {
		s, to := pieceAt(from)
		// Overlapping finds of one rule, such as two readings of an address, are one value with one mask.
		isRest := s.partial && s.source == previous
		if s.partial && to < len(owners) {
			next, _ := pieceAt(to)
			isRest = isRest || next.source == s.source && !next.partial
		}
		if isRest && s.source != walkedAlready && w.set.rules[s.source].Mask.losesData() {
			w.closeQuote(int(s.start))
			w.edits.add(int(s.start), int(s.end), noRule, s.source)
		} else {
			w.maskSpan(text, &s)
		}
		from, previous = to, s.source
	}
}

// owners returns, for the stretch after each edge but the last, one more than the index of the span that gets it.
func (w *walker) owners(spans []span, edges []int32) []int32 {
	w.search.owners = zeroed(w.search.owners, len(edges)-1)
	for _, copies := range [...]bool{false, true} {
		for i, s := range spans {
			if s.isCopy() != copies {
				continue
			}
			from, _ := slices.BinarySearch(edges, s.start)
			to, _ := slices.BinarySearch(edges, s.end)
			stretches := w.search.owners[from:to]
			w.limits.work(workPerValue + len(stretches))
			if copies && stretches[0] != 0 && w.absorbs(spans[stretches[0]-1], s) {
				continue
			}
			for j, owner := range stretches {
				if owner == 0 || s.outranks(spans[owner-1]) {
					stretches[j] = int32(i + 1)
				}
			}
		}
	}
	return w.search.owners
}

// absorbs reports whether a copy is only part of a larger masked value, as a name is of an email address.
func (w *walker) absorbs(outer, copied span) bool {
	return outer.rule != walkedAlready && !w.set.keeps(outer.source) && outer.end >= copied.end && outer.length() > copied.length()
}
