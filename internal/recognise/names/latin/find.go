// Package latin finds the names that are written in Latin letters.
//
// A run is a row of words that might be in a name, mostly because of their capitals. Each short
// stretch of a run is a candidate, scored by what the lists say of its words and by the words around it.
package latin

import "github.com/mcphook/mcphook/internal/recognise/names/model"

const (
	reach   = 3  // tokens of context on each side
	maxRun  = 10 // words
	maxName = 5  // words
	window  = 64 // tokens held at once
)

// Append appends the names in text to dst, in no particular order.
func Append(dst []model.Span, text string, lattice *model.Lattice) []model.Span {
	var tokens [window]token
	lexer, r := lexer{model: lattice.Model, text: text}, run{text: text}
	held, i := reach, reach
	for {
		for ends := 0; held < window && ends < reach; held++ {
			if !lexer.read(&tokens[held]) {
				ends++
			}
		}
		limit, done := held-maxRun-reach, tokens[held-reach].shape == edge
		if done {
			limit = held - reach
		}
		for i < limit {
			if t := &tokens[i]; t.shape < small || t.shape == small && !t.startsSmallName(&tokens[i-1], &tokens[i+1]) {
				i++
				continue
			}
			size := runLength(tokens[i:held])
			r.tokens = tokens[i-reach : i+size+reach]
			r.propose(lattice)
			dst, i = lattice.Choose(dst), i+size
		}
		if done {
			return dst
		}
		held, i = copy(tokens[:], tokens[i-reach:held]), reach
	}
}

// startsSmallName reports whether a word in small letters is worth scoring.
func (t *token) startsSmallName(before, after *token) bool {
	e := t.entry
	if !e.common() {
		return t.end-t.start > 2 && (e.given() >= 2 || e.surname() >= 4 || before.entry.class() == Title) || e.class() == PinyinSurname
	}
	if e.given() < 4 {
		return e.class() == PinyinSurname && t.casual
	}
	if e.frequency() == 7 { // john, but also will and may
		return after.entry.surname() >= 5 && !after.entry.functionWord() && after.entry.frequency() < 7
	}
	return t.casual || e.given() >= 6
}

// runLength returns how many of the tokens belong to the run that the first one starts.
func runLength(tokens []token) int {
	n := 1
	for n < maxRun && tokens[n].continues(&tokens[n-1], &tokens[n+1]) {
		n++
	}
	return n
}

// continues reports whether t belongs to the same run as the token before it.
func (t *token) continues(before, after *token) bool {
	switch e := t.entry; {
	case t.shape < small || t.joint == glued || t.joint == gap:
		return false
	case t.shape > small, t.joint == hyphen:
		return true
	case e.class() == Particle:
		return after.shape > small || after.entry.class() == Particle || before.shape == small
	case before.shape == small:
		return before.entry.class() >= Particle && before.entry.class() != Foreign && !e.common() ||
			before.entry.listedName() && !e.functionWord() && (!e.common() || e.surname() >= 3 || t.end-t.start == 1)
	default:
		return before.entry.given() >= 3 && !e.common() && e.surname() > 0
	}
}

// run is a run's tokens, with reach more on each side.
type run struct {
	text   string
	tokens []token
}

func (r *run) propose(lattice *model.Lattice) {
	end := len(r.tokens) - reach
	described := false
	for from := reach; from < end; from++ {
		if !r.tokens[from].bounds(true) {
			continue
		}
		plausible := false
		for to := from + 1; to <= min(end, from+maxName) && r.tokens[to-1].fits(); to++ {
			last := &r.tokens[to-1]
			plausible = plausible || last.carriesName(&r.tokens[to-2])
			if !plausible || !last.bounds(false) {
				continue
			}
			if !described {
				r.describe(lattice.Model)
				described = true
			}
			r.score(lattice, from, to)
		}
	}
}

// fits reports whether t can be anywhere in a name. He, An and Do are surnames as well as function words.
func (t *token) fits() bool {
	return !t.entry.functionWord() || t.shape == initial || t.entry.surname() >= 3 || t.joint == hyphen
}

// bounds reports whether a name can start, or else end, with t.
func (t *token) bounds(start bool) bool {
	if start {
		return t.entry.class() != Title || t.entry.given() >= 4
	}
	return t.shape != small || t.entry.class() != Particle
}

// carriesName reports whether t is reason enough to score a candidate.
func (t *token) carriesName(before *token) bool {
	e := t.entry
	switch {
	case t.shape == initial || e.functionWord():
		return false
	case e.listedName() || before.entry.class() == Title || before.entry.given() >= 4:
		return true
	case t.shape == capitals:
		return !e.common() && t.end-t.start > 4
	case t.shape == mixed:
		return t.end-t.start < 12
	}
	return !e.common()
}

// describe fills in what only scoring needs to know of the tokens.
func (r *run) describe(m model.Model) {
	for i := range r.tokens {
		t := &r.tokens[i]
		if t.shape < small || t.shape == initial {
			t.kind = 200 + uint8(t.shape) // above every kind of word
			continue
		}
		t.kind = t.entry.kind()
		if i >= reach && i < len(r.tokens)-reach {
			sum := 0
			EachTrigram(r.text[t.start:t.end], func(letters uint32) { sum += m.Trigram(letters) })
			t.spelling = uint8(min(max(sum/(2*model.CostScale)+5, 0), 10))
			if before := &r.tokens[i-1]; i > reach && m.Lookup(model.LatinWords, PhraseHash(before.hash, t.hash)) != 0 {
				before.inPhrase, t.inPhrase = true, true
			}
		}
	}
}
