package han

import (
	"unicode/utf8"

	"github.com/mcphook/mcphook/internal/recognise/names/model"
	"github.com/mcphook/mcphook/internal/text/chars"
)

// A neighbour is the word or mark beside a candidate.
type neighbour struct {
	word   model.Feature
	near   model.Feature // its character that touches the candidate
	look   model.Feature // its tag and length, or which mark it is
	rarity int           // of a character that stands alone, which may be the rest of an unknown word
	beyond model.Feature // the next word out, or the two characters past a mark
}

func (r *run) hash(from, to int) (h model.Hash) {
	for _, c := range r.characters[from:to] {
		h = h.Add(rune(c.Simplified))
	}
	return h
}

// These fill in a neighbour where it stands, since returning one would stall the processor.

func (r *run) wordNeighbour(n *neighbour, from, length, near int) {
	word := r.words[from][length]
	n.word, n.near = model.Feature(r.hash(from, from+length)), model.Feature(r.characters[near].Simplified)
	if n.look = model.Pair(word.tag(), min(length, 2)); length == 1 {
		if n.rarity = int(word.cost() / (2 * nat)); r.characters[near].Foreign < 6*nat {
			n.rarity += 32
		}
	}
}

func (r *run) left(n *neighbour, i int) {
	if i == 0 {
		r.outside(n, r.start, -1)
		return
	}
	from := i - int(r.last[i])
	if r.wordNeighbour(n, from, i-from, i-1); from > 0 {
		n.beyond = model.Feature(r.hash(from-int(r.last[from]), from))
	}
}

func (r *run) right(n *neighbour, i int) {
	if i == r.size {
		r.outside(n, r.offset(i), 1)
		return
	}
	to := i + int(r.first[i])
	if r.wordNeighbour(n, i, to-i, i); to < r.size {
		n.beyond = model.Feature(r.hash(to, to+int(r.first[to])))
	}
}

// outside describes what lies past the run's edge at the byte at, going forwards (1) or back (-1).
func (r *run) outside(n *neighbour, at, direction int) {
	step := func() (mark rune) {
		var size int
		if direction > 0 {
			mark, size = chars.First(r.text[at:])
		} else {
			mark, size = chars.Last(r.text[:at])
		}
		at += direction * size
		return plain(mark)
	}
	mark := step()
	past := step()
	if mark == ' ' && !chars.IsHan(past) {
		mark, past = past, step()
	}
	if past == ' ' {
		past = step()
	}
	n.word, n.beyond = model.Feature(mark)<<16, model.Feature(past)
	if chars.IsHan(past) {
		n.beyond = model.Pair(n.beyond, int(step()))
	}
	n.near, n.look = n.word, n.word
}

// plain maps marks that mean the same to one.
func plain(r rune) rune {
	if r > 0xFF00 && r < 0xFF5F && r != '．' {
		r -= 0xFF00 - ' '
	}
	switch r {
	case utf8.RuneError, '\n', '\r':
		return '\n'
	case '\t', '\u3000', '\u00A0':
		return ' '
	case '。', '!', '?', ';':
		return '.'
	case '“', '”', '「', '」', '\'':
		return '"'
	}
	switch {
	case IsDot(r):
		return '·'
	case chars.IsDigit(r):
		return '0'
	case r < utf8.RuneSelf && uint8(r|0x20-'a') < 26:
		return 'a'
	}
	return r
}

// score proposes the characters from up to to. A change here, even of order, needs the model trained again.
func (r *run) score(lattice *model.Lattice, from, to int, name reading, saving int32) {
	var (
		first, last = &r.characters[from], &r.characters[to-1]
		second      = &r.characters[min(from+1, to-1)]
		left, right neighbour
		length      = min(to-from, 5)
		kind        = model.Pair(name.form, length)
		gain        = int(min(saving-leastSaving, 24*nat) / nat)
		whole       = r.words[from][min(to-from, MaxWord)]
		head        = r.words[from][min(to-from, 2)] // its first two characters as a word, and its last two
		end         = r.words[max(from, to-2)][min(to-from, 2)]
		// Whether the cheapest split into words has boundaries where the candidate does.
		aligned = [2]bool{r.before[from]+r.after[from] == r.after[0], r.before[to]+r.after[to] == r.after[0]}
		spelled = name.form == foreign || name.form == dotted || name.form == known && first.Foreign != model.Never && last.Foreign != model.Never
		origin  = bit(spelled)
	)
	r.left(&left, from)
	r.right(&right, to)
	features := [...]model.Feature{
		// The candidate as a whole.
		model.Pair(kind, gain),
		model.Pair(kind, (gain+1)/3),
		model.Pair(origin, gain/2),
		model.Pair(kind, int(name.cost/(2*nat))),
		model.Pair(kind, model.Pair(whole.tag(), int(whole.cost()/(3*nat)))),
		model.Pair(kind, model.Pair(head.tag(), int(head.cost()/(3*nat)))),
		model.Pair(kind, model.Pair(end.tag(), int(end.cost()/(3*nat)))),
		model.Pair(kind, bit(aligned[0])<<1|bit(aligned[1])),
		model.Feature(r.hash(from, to)),
		// Its characters.
		model.Pair(first.Simplified, origin),
		model.Pair(last.Simplified, origin),
		model.Pair(model.Pair(second.Simplified, origin), length),
		model.Pair(kind, model.Pair(first.Surname/nat, first.Word/(2*nat))),
		model.Pair(kind, model.Pair(second.GivenFirst/nat, second.Word/(2*nat))),
		model.Pair(kind, model.Pair(last.GivenEnd/nat, last.Word/(2*nat))),
		model.Pair(kind, last.Tag),
		// What comes before.
		left.word,
		left.near,
		left.look,
		model.Pair(left.look, kind),
		model.Pair(left.look, origin),
		model.Pair(left.rarity, origin),
		model.Pair(left.word, left.beyond),
		model.Pair(left.beyond, 1),
		// What comes after.
		right.word,
		right.near,
		right.look,
		model.Pair(right.look, kind),
		model.Pair(right.look, origin),
		model.Pair(right.rarity, kind),
		model.Pair(right.word, right.beyond),
		model.Pair(right.beyond, 1),
		// Both sides.
		model.Pair(left.look, right.look),
	}
	lattice.Propose(&model.Candidate{
		Span: model.Span{Start: r.offset(from), End: r.offset(to)},
		From: uint8(from), To: uint8(to), Short: to-from < 3,
	}, model.Han, features[:])
}

func bit(b bool) uint8 {
	if b {
		return 1
	}
	return 0
}
