package latin

import "github.com/mcphook/mcphook/internal/recognise/names/model"

// pack joins small values into one.
func pack(a, b, c, d uint8) uint64 { return uint64(a) | uint64(b)<<8 | uint64(c)<<16 | uint64(d)<<24 }

// look is how a neighbour appears: its kind and shape, and for a mark, which one.
func (t *token) look() model.Feature {
	if t.shape == mark {
		return model.Feature(t.hash)
	}
	return model.Pair(t.kind, t.shape)
}

// ending returns the last n bytes of a word, in small letters.
func (r *run) ending(t *token, n int) (letters uint64) {
	for i := max(t.start, t.end-n); i < t.end && t.shape >= small; i++ {
		letters = letters<<8 | uint64(r.text[i]|0x20)
	}
	return letters
}

// headline counts, up to 3, the everyday words around a candidate that have capitals, which then say little.
func headline(before, after []token) (n uint8) {
	for i := range reach {
		n += bit(before[i].shape > small && before[i].entry.common() && !before[i].opens)
		n += bit(after[i].shape > small && after[i].entry.common() && !after[i].opens)
	}
	return min(n, 3)
}

// languageAround returns 0 amid English words, 2 amid another language's, and 1 if there are none of either.
func languageAround(first *token, after []token) uint8 {
	sum := first.abroad
	for i := range reach {
		sum += after[i].language()
	}
	return uint8(min(max(sum, -1), 1) + 1)
}

// score proposes the tokens from up to to. A change here, even of order, needs the model trained again.
func (r *run) score(lattice *model.Lattice, from, to int) {
	var (
		first, last        = &r.tokens[from], &r.tokens[to-1]
		prev, prev2, prev3 = &r.tokens[from-1], &r.tokens[from-2], &r.tokens[from-3]
		next, next2, next3 = &r.tokens[to], &r.tokens[to+1], &r.tokens[to+2]
		f, l               = first.entry, last.entry

		words, alone = uint8(to - from), bit(to-from == 1)
		form         = alone | bit(first.shape == small)<<1
		runEnd       = len(r.tokens) - reach
		inRun        = uint8(min(from-reach, 2)*3 + min(runEnd-to, 2)) // the words of the run on each side
		joints       = uint8(first.joint)<<2 | uint8(next.joint)
		style        = headline(r.tokens[from-reach:], r.tokens[to:]) | bit(first.casual)<<2
		language     = languageAround(first, r.tokens[to:])
		named        = bit(f.given() >= 3) | bit(l.surname() >= 3)<<1 | bit(f.common())<<2 | bit(l.common())<<3

		shapes, middle, runHead, runTail model.Feature
	)
	for i := from; i < to; i++ {
		shapes = model.Pair(shapes, uint8(r.tokens[i].shape)<<1|bit(i > from && r.tokens[i].joint == hyphen))
	}
	second, penultimate := model.Feature(0), model.Feature(0)
	if words > 2 {
		second, penultimate, middle = r.tokens[from+1].look(), r.tokens[to-2].look(), model.Feature(r.tokens[from+1].hash)
	}
	if from > reach {
		runHead = r.tokens[reach].look()
	}
	if to < runEnd {
		runTail = r.tokens[runEnd-1].look()
	}
	features := [...]model.Feature{
		// The candidate as a whole.
		shapes,
		model.Pair(shapes, style),
		model.Pair(model.Pair(first.kind, last.kind), words),
		model.Feature(pack(f.given(), l.surname(), form, 0)),
		model.Feature(pack(f.surname(), l.given(), form, 0)),
		model.Feature(pack(named, form, inRun, 0)),
		model.Feature(pack(named, form, style, bit(first.opens))),
		model.Pair(first.hash, last.hash),
		model.Feature(pack(bit(first.inPhrase), bit(last.inPhrase), alone, 0)),
		model.Pair(bit(first.inPhrase || last.inPhrase), named),
		model.Pair(bit(first.inPhrase || last.inPhrase), form),
		model.Feature(pack(language, form, uint8(first.shape), 0)),
		model.Feature(pack(language, alone, first.kind, bit(f.class() == Foreign))),
		model.Feature(pack(language, alone, last.kind, bit(l.class() == Foreign))),
		// Its first word.
		model.Feature(first.hash),
		model.Pair(f, alone),
		model.Pair(first.look(), alone),
		model.Feature(pack(f.given(), f.dictionary(), form, 0)),
		model.Feature(pack(f.given(), f.frequency(), f.dictionary(), alone)),
		model.Feature(pack(f.given(), uint8(f.class()), alone, 0)),
		model.Feature(pack(first.spelling, f.dictionary(), bit(f.listedName()), alone)),
		model.Feature(pack(uint8(min(first.end-first.start, 10)), uint8(first.shape), bit(f.listedName()), alone)),
		model.Pair(r.ending(first, 2), alone),
		// Its last word.
		model.Feature(last.hash),
		model.Pair(l, alone),
		model.Pair(last.look(), alone),
		model.Feature(pack(l.surname(), l.dictionary(), form, 0)),
		model.Feature(pack(l.surname(), l.frequency(), l.dictionary(), alone)),
		model.Feature(pack(l.surname(), uint8(l.class()), alone, 0)),
		model.Feature(pack(last.spelling, l.dictionary(), bit(l.listedName()), alone)),
		model.Feature(r.ending(last, 3)),
		// Those between.
		second, penultimate, middle,
		// What comes before.
		model.Feature(prev.hash),
		model.Pair(prev.hash, form),
		model.Pair(prev.look(), pack(uint8(first.joint), form, bit(from > reach), 0)),
		model.Pair(prev.look(), first.kind),
		model.Pair(prev.hash, prev2.hash),
		model.Pair(prev.look(), prev2.look()),
		model.Pair(prev.hash, prev2.look()),
		model.Pair(prev2.hash, prev.shape),
		model.Pair(prev3.look(), model.Pair(prev2.shape, prev.shape)),
		runHead,
		// What comes after.
		model.Feature(next.hash),
		model.Pair(next.hash, form),
		model.Pair(next.look(), pack(uint8(next.joint), form, bit(to < runEnd), 0)),
		model.Pair(next.look(), last.kind),
		model.Pair(r.ending(next, 2), next.shape),
		model.Pair(next.hash, next2.hash),
		model.Pair(next.look(), next2.look()),
		model.Pair(next.hash, next2.look()),
		model.Pair(next2.hash, next.shape),
		model.Pair(next3.look(), model.Pair(next2.shape, next.shape)),
		runTail,
		// Both sides.
		model.Pair(prev.hash, next.hash),
		model.Pair(model.Pair(prev.look(), next.look()), alone),
		model.Pair(pack(uint8(prev.shape), uint8(next.shape), joints, form), named),
	}
	lattice.Propose(&model.Candidate{
		Span: model.Span{Start: first.start, End: last.end},
		From: uint8(from - reach), To: uint8(to - reach), Short: words == 1, Listed: words > 1 && isListed(first, last) || words == 1 && first.isWellKnown(),
	}, model.Latin, features[:])
}
