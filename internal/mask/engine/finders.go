package engine

import (
	"context"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/mcphook/mcphook/internal/finding"
	"github.com/mcphook/mcphook/internal/text/literals"
)

var errBadSpan = errors.New("a finder returned a span that is outside its text or splits a character")

// ErrBadBatch is the error of a batch finder whose answers cannot be matched with its texts.
var ErrBadBatch = errors.New("a batch finder did not return one list of spans for each text")

// finders runs the rules' own finders, as opposed to the built-in detectors.
type finders struct {
	// The search at hand. It is kept here, with one callback, so that a search allocates nothing.
	text  string
	base  int
	rule  ruleID
	found func(start, end int)

	site        *site // nil until a user's finder is called
	siteContext context.Context

	// A reply with a batch finder is walked once more beforehand, only to gather that finder's texts.
	gathering bool
	batches   map[ruleID]*batch
}

type batch struct {
	positions map[string]int
	texts     []string
	spans     [][][2]int // by position
}

// callFinder adds the spans that a rule's finder finds.
func (w *walker) callFinder(in searched, id ruleID) {
	f, rule := &w.finders, &w.set.rules[id]
	f.text, f.base, f.rule = in.text, in.base, id
	if rule.Batch != nil {
		if spans, answered := f.fromBatch(in.text, id); answered {
			for _, s := range spans {
				w.addFound(s[0], s[1])
			}
			return
		}
	}
	// A span that is dropped leaves a new text, which the batch finders must see too.
	switch {
	case f.gathering && !rule.Mask.Drop && !rule.Mask.Keep:
	case rule.MayWrap:
		check(w.callAtSite(in, rule))
	default:
		check(rule.Finder(w.limits.ctx, in.text, f.found))
	}
}

func (w *walker) addFound(start, end int) {
	f := &w.finders
	checkSpan(f.text, start, end)
	if start < end {
		w.addSpan(f.base+start, f.base+end, f.rule, f.rule)
	}
}

// checkSpan ends the call unless text[start:end] is made of whole characters.
func checkSpan(text string, start, end int) {
	if start < 0 || end < start || end > len(text) {
		check(errBadSpan)
	}
	if splitsRune(text, start) || splitsRune(text, end) {
		check(errBadSpan)
	}
}

func splitsRune(text string, i int) bool {
	for back := 1; back < utf8.UTFMax && back <= i && i < len(text) && !utf8.RuneStart(text[i-back+1]); back++ {
		if _, size := utf8.DecodeRuneInString(text[i-back:]); size > back {
			return true
		}
	}
	return false
}

func (f *finders) gather() { f.gathering, f.batches = true, map[ruleID]*batch{} }

// fromBatch returns what a batch finder said of text. While gathering it adds the text to the batch instead.
func (f *finders) fromBatch(text string, id ruleID) (spans [][2]int, answered bool) {
	b := f.batches[id]
	if b == nil {
		b = &batch{positions: map[string]int{}}
		f.batches[id] = b
	}
	position, known := b.positions[text]
	if !f.gathering {
		if !known {
			return nil, false
		}
		return b.spans[position], true
	}
	if !known && text != "" {
		text = strings.Clone(text)
		b.positions[text], b.texts = len(b.texts), append(b.texts, text)
	}
	return nil, true
}

// ask gives each batch finder its texts.
func (f *finders) ask(ctx context.Context, set *Set) {
	f.gathering = false
	for id := range set.rules {
		if b := f.batches[ruleID(id)]; b != nil && len(b.texts) > 0 {
			var err error
			b.spans, err = set.rules[id].Batch(ctx, b.texts)
			check(err)
			if len(b.spans) != len(b.texts) {
				check(ErrBadBatch)
			}
		}
	}
}

func (f *finders) reset() { f.text, f.batches, f.site, f.siteContext = "", nil, nil, nil }

// findKnown adds the spans of the known values of the rules before limit.
func (w *walker) findKnown(text string, base int, limit ruleID) {
	check(w.set.known.Scan(w.limits.ctx, literals.Text{Text: text}, func(start, end int, rule ruleID) bool {
		if rule < limit {
			w.addSpan(base+start, base+end, rule, rule)
		}
		return true
	}))
}

// findNumber returns the selection of a number by the first rule that finds all of it, if that comes before s.
func (w *walker) findNumber(number string, p *place, s selection) selection {
	from, sightings := len(w.search.spans), w.search.sightings
	for _, id := range p.finds.below(s.rule) {
		if w.set.rules[id].FindsNumbers {
			w.callFinder(searched{text: number}, id)
		}
	}
	if w.memory != nil && p.finds != nil && p.finds.repeated < s.rule {
		w.recall(searched{text: number, finds: p.finds, limit: s.rule}, nil)
	}
	isHarmless := len(w.search.spans) == from && w.search.sightings == sightings
	if isHarmless && s.rule == noRule && p.finds == w.set.finds {
		w.harmless.slot(number).set(number, nil, w.pass)
	}
	for _, found := range w.search.spans[from:] {
		if found.length() == len(number) && found.rule < s.rule {
			s.rule, s.source, s.confidence = found.rule, found.source, finding.Certain
		}
	}
	w.search.spans = w.search.spans[:from]
	return s
}
