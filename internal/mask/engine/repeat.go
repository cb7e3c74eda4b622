package engine

import (
	"iter"
	"slices"
	"unsafe"

	"github.com/mcphook/mcphook/internal/finding"
	"github.com/mcphook/mcphook/internal/json/jsonscan"
	"github.com/mcphook/mcphook/internal/text/chars"
	"github.com/mcphook/mcphook/internal/text/literals"
)

// repeats finds further copies of masked values. A copy may come before its original, so the first
// pass only gathers the values and the text left in the clear. Most replies have no copy in that
// text and are done; the others are walked again with matching on.
type repeats struct {
	values   literals.Set
	short    []byte // the short texts, a line each, which one scan covers
	long     []clearText
	names    []source // whose parts are followed too
	clued    []source // and whose clues are
	matching bool

	recognised []recognised // in the first pass, in order

	// What recognised and long have slices of. A table has so many that making these anew would keep the collector busy.
	spans     []span
	stretches []stretch
}

// A source is a masked value with what yields its parts or clues, and the rule that they are followed under.
type source struct {
	value string
	parts func(value string) iter.Seq[string]
	rule  ruleID
}

// recognised is what recognition found in a long text, which a second pass need not look for again.
type recognised struct {
	text   string
	place  place
	spans  []span
	spared []Spared // if the call explains
}

func (r *repeats) keep(text string, p *place, spans []span, spared []Spared) {
	if size := len(spans) * int(unsafe.Sizeof(span{})); !r.matching && size <= len(text) {
		r.spans = append(roomFor(r.spans, len(spans)), spans...)
		r.recognised = append(r.recognised, recognised{text, *p, r.spans[len(r.spans)-len(spans):], slices.Clone(spared)})
	}
}

// recall returns what the first pass kept for this text, or nil.
func (r *repeats) recall(text string, p *place) *recognised {
	if !r.matching || len(r.recognised) == 0 || r.recognised[0].text != text {
		return nil
	}
	next := &r.recognised[0]
	r.recognised = r.recognised[1:]
	if next.place.finds != p.finds || next.place.choice != p.choice || next.place.key != p.key {
		return nil
	}
	return next
}

// A clearText is a text, and the stretches of it that are masked anyway, in order.
type clearText struct {
	text   string
	masked []stretch
}

type stretch = literals.Stretch

// Nothing shorter is distinctive enough to be masked on sight.
const shortestRepeat = 3

// Among more people than this, a given name or a surname alone points to no one.
const maxNamesInParts = 200

// follow has the copies of a masked value masked too. The text must last until the call ends.
func (w *walker) follow(text string, s *selection) {
	r := &w.repeats
	rule := &w.set.rules[s.rule]
	if !rule.hasCopies || r.matching || s.confidence < finding.Likely {
		return
	}
	text = chars.Trim(text)
	if len(text) >= shortestRepeat {
		r.values.Add(text, s.rule)
	}
	if rule.parts != nil && len(r.names) < maxNamesInParts {
		r.names = append(r.names, source{text, rule.parts, s.rule})
	}
}

// followClues has what a masked value gives away masked too, such as the name in a mailbox. The text must last until the call ends.
func (w *walker) followClues(text string, s *selection) {
	r, rule := &w.repeats, &w.set.rules[s.rule]
	if rule.clues != nil && !r.matching && len(r.clued) < maxNamesInParts {
		r.clued = append(r.clued, source{text, rule.clues, rule.cluesOf})
	}
}

// complete adds the names' parts and the clues to the values. Working those out is slow, and a list of records leaves
// little in the clear but codes and statuses. So where there is little, it passes over each source that shares no three
// bytes with that text, as none of its parts can be there, and it drops the values that cannot be there either.
func (r *repeats) complete() {
	const little = 64 << 10
	var seen trigrams
	isLittle := len(r.long) == 0 && len(r.short) <= little
	if isLittle {
		seen.add(jsonscan.View(r.short))
	}
	for _, sources := range [...][]source{r.names, r.clued} {
		for _, s := range sources {
			if isLittle && !seen.hasAny(s.value) {
				continue
			}
			for part := range s.parts(s.value) {
				r.values.Add(part, s.rule)
			}
		}
	}
	if isLittle {
		r.values.Keep(seen.hasEnds)
	}
}

// note keeps a text of the first pass for anyCopy.
func (r *repeats) note(t clearText) {
	const shortText = 256
	switch {
	case len(t.text) < shortestRepeat, len(t.masked) == 1 && t.masked[0] == stretch{End: int32(len(t.text))}:
	case len(t.text) > shortText || len(t.masked) > 0:
		r.long, r.stretches = append(roomFor(r.long, 1), t), r.stretches[:len(r.stretches)+len(t.masked)]
	default:
		r.short = append(append(roomFor(r.short, len(t.text)+1), t.text...), '\n')
	}
}

// anyCopy reports whether the noted texts hold a masked value.
func (w *walker) anyCopy() (found bool) {
	r := &w.repeats
	if len(r.short)+len(r.long) == 0 || r.values.Len()+len(r.names)+len(r.clued) == 0 {
		return false
	}
	if r.complete(); r.values.Len() == 0 {
		return false
	}
	check(r.values.Index(w.limits.ctx))
	stop := func(int, int, ruleID) bool { found = true; return false }
	w.copies(clearText{text: jsonscan.View(r.short)}, stop)
	for i := 0; i < len(r.long) && !found; i++ {
		w.copies(r.long[i], stop)
	}
	return found
}

// copies visits the copies in a text until visit returns false. One that starts a masked stretch
// counts only if it runs past its end; without that, each value of a table would be its own copy.
func (w *walker) copies(t clearText, visit func(start, end int, source ruleID) bool) {
	w.limits.work(len(t.text))
	check(w.repeats.values.Scan(w.limits.ctx, literals.Text{Text: t.text, WholeWords: true, Skipped: t.masked}, func(start, end int, source ruleID) bool {
		// Asked of a copy and not of each value, since copies are far fewer.
		return !w.set.expert.IsCopy(w.set.rules[source].followedAs(), t.text, start, end) || visit(start, end, source)
	}))
}

func (r *repeats) reset() {
	r.values.Reset()
	clear(r.long)
	r.recognised, r.spans, r.stretches = nil, r.spans[:0], r.stretches[:0]
	clear(r.names)
	clear(r.clued)
	r.short, r.long, r.names, r.clued, r.matching = r.short[:0], r.long[:0], r.names[:0], r.clued[:0], false
}

// findRepeated adds the copies of values that were masked in earlier replies, and in this one. For those, the first pass only notes the text.
func (w *walker) findRepeated(in searched, rules []ruleID, from int) {
	t := clearText{text: in.text}
	if len(w.search.spans) > from {
		t.masked = w.maskedAnyway(w.search.spans[from:])
	}
	if w.memory != nil {
		w.recall(in, t.masked)
	}
	if !w.repeats.matching {
		w.repeats.note(t)
		return
	}
	w.copies(t, func(start, end int, source ruleID) bool {
		if i := slices.IndexFunc(rules, func(id ruleID) bool { return id > source && w.set.rules[id].Repeated }); i >= 0 {
			w.addSpan(in.base+start, in.base+end, rules[i], source)
		}
		return true
	})
}

// maskedAnyway returns the stretches in which no copy need be looked for: embedded JSON, and masked values that are themselves followed.
// They are just past the end of repeats.stretches, and so last only until the next call, unless they are noted.
func (w *walker) maskedAnyway(spans []span) []stretch {
	sortSpans(spans)
	r := &w.repeats
	r.stretches = roomFor(r.stretches, len(spans))
	masked := r.stretches[len(r.stretches):]
	for i := range spans {
		s := &spans[i]
		if s.rule != walkedAlready && (!w.isFollowed(s) || !w.set.rules[s.rule].hasCopies) {
			continue
		}
		if last := len(masked) - 1; last >= 0 && s.start < masked[last].End {
			masked[last].End = max(masked[last].End, s.end)
		} else {
			masked = append(masked, stretch{Start: s.start, End: s.end})
		}
	}
	return masked
}

// isFollowed reports whether a span is one whose copies are looked for. A detector finds its copies by itself.
func (w *walker) isFollowed(s *span) bool {
	return s.confidence >= finding.Likely && (s.label != 0 || w.set.rules[s.rule].Followed)
}
