// Package han finds the names that are written in Chinese characters.
//
// Text is split into dictionary words at the least cost. A candidate is a stretch that would cost
// about as little, or less, if it were read as a name. It is scored by that saving, by its characters
// and by the words around it.
package han

import (
	"math/bits"

	"github.com/mcphook/mcphook/internal/recognise/names/model"
	"github.com/mcphook/mcphook/internal/text/chars"
)

// form is a way to make a name.
type form uint8

const (
	native   form = iota // 王建国
	compound             // 欧阳娜娜, 田中一郎
	foreign              // 玛格丽特
	familiar             // 小王, 阿强
	titled               // the 王 of 王先生
	known                // listed in the dictionary
	dotted               // either side of the dot in 科菲·安南
)

const (
	nat         = model.CostScale // the unit of cost: a factor of e in probability
	leastSaving = -2 * nat        // a candidate may cost a little more as a name than as words
	maxForeign  = 8               // characters
	// A run too long to hold is read in pieces. They overlap, so that each name has context in one of them.
	lead, tail = 4, maxForeign + 4
)

// Append appends the names in text to dst, in no particular order. They may overlap.
func Append(dst []model.Span, text string, lattice *model.Lattice) []model.Span {
	at := nextCharacter(text, 0)
	if at == len(text) {
		return dst
	}
	r := run{text: text}
	for from := 0; at < len(text); {
		r.read(lattice.Model, at)
		to, cut := r.size, r.size == model.MaxUnits
		if cut {
			to -= tail
		}
		for i := from; i < to; i++ {
			if r.readAt(i); r.lengths != 0 {
				r.proposeAt(lattice, i)
			}
		}
		dst = lattice.Choose(dst)
		if cut {
			at, from = r.offset(to-lead), lead
		} else {
			at, from = nextCharacter(text, r.offset(to)), 0
		}
	}
	return dst
}

var leads = chars.NewSet(chars.HanLeads)

func nextCharacter(text string, i int) int {
	for i = leads.Find(text, i); i < len(text); i = leads.Find(text, i+1) {
		if _, described := characterAt(text, i); described {
			break
		}
	}
	return i
}

// reading is the cheapest way found to read some characters as a name.
type reading struct {
	cost int32
	form form
}

// offer notes a reading of the characters from i on, unless it costs too much more than their words do.
// The saving up to a candidate's end is never less than the saving over the whole run.
func (r *run) offer(i, length int, f form, cost int32) {
	if r.before[i+length]-r.before[i]-max(cost, 1) >= leastSaving && (r.lengths>>length&1 == 0 || cost < r.readings[length].cost) {
		r.readings[length], r.lengths = reading{max(cost, 1), f}, r.lengths|1<<length
	}
}

// readAt finds the readings that start at character i.
func (r *run) readAt(i int) {
	r.lengths = 0
	if i+1 < r.size {
		r.readNative(i)
	}
	if r.words[i][2] != 0 {
		r.readListed(i)
	}
	if r.characters[i].Foreign != model.Never {
		r.readForeign(i)
	}
	if r.dotBefore || r.dotAfter {
		r.readDotted(i)
	}
}

// proposeAt proposes those readings.
func (r *run) proposeAt(lattice *model.Lattice, i int) {
	if !r.splitBack {
		r.splitFromBack()
	}
	for lengths := r.lengths; lengths != 0; lengths &= lengths - 1 {
		length := bits.TrailingZeros(lengths)
		name, end := r.readings[length], i+length
		if saving := r.after[0] - r.before[i] - r.after[end] - name.cost; saving >= leastSaving {
			r.score(lattice, i, end, name, saving)
		}
	}
}

// readNative offers the names at i, which is not the last character, that are made from a surname of one character.
func (r *run) readNative(i int) {
	switch c, next := &r.characters[i], &r.characters[i+1]; {
	case c.Simplified == '小', c.Simplified == '老':
		r.offer(i, 2, familiar, 2*nat+min(int32(next.Surname), int32(next.GivenEnd)+nat))
	case c.Simplified == '阿':
		r.offer(i, 2, familiar, 3*nat+int32(next.GivenEnd))
	case c.Surname != model.Never:
		if after := &r.words[i+1]; after[1].tag() == Title || after[2].tag() == Title || after[3].tag() == Title {
			r.offer(i, 1, titled, int32(c.Surname))
		}
		r.readGiven(i, 1, native, int32(c.Surname))
	}
}

// readGiven offers the names made of a surname at i, of the given length and cost, and one or two characters.
func (r *run) readGiven(i, length int, f form, cost int32) {
	given := r.characters[i+length : min(i+length+2, r.size)]
	if len(given) > 0 {
		r.offer(i, length+1, f, cost+nat+int32(given[0].GivenEnd))
	}
	if len(given) > 1 {
		second := int32(given[1].GivenEnd)
		if given[0] == given[1] { // 婷婷
			second = min(second, 4*nat)
		}
		r.offer(i, length+2, f, cost+nat/2+int32(given[0].GivenFirst)+second)
	}
}

// readListed offers the names at i that the dictionary knows, or whose surname it does.
func (r *run) readListed(i int) {
	const (
		anyName     = 4 * nat // the cost of there being a name at all, which a word's cost includes
		rareSurname = 8 * nat
	)
	for length := 2; length <= MaxWord && r.words[i][length] != 0; length++ {
		switch word := r.words[i][length]; {
		case word.tag() == Person:
			r.offer(i, length, known, word.cost()-anyName)
		case word.tag() == Surname && length+2 <= maxForeign:
			r.offer(i, length, compound, rareSurname+2*nat)
			r.readGiven(i, length, compound, rareSurname)
		}
	}
}

// readForeign offers the names at i that are spelled by sound.
func (r *run) readForeign(i int) {
	cost := int32(2 * nat)
	for length := 0; length < min(maxForeign, r.size-i) && r.characters[i+length].Foreign != model.Never; {
		cost += int32(r.characters[i+length].Foreign)
		if length++; length > 1 {
			r.offer(i, length, foreign, cost)
		}
	}
}

// readDotted offers the names at i that touch a dot. The dot allows any character, and an initial.
func (r *run) readDotted(i int) {
	const longest, unusual = 5, 7 * nat
	leads := r.dotBefore && i == 0
	if !leads && (!r.dotAfter || r.size-i > longest) {
		return
	}
	for length, cost := 0, int32(0); length < min(longest, r.size-i); {
		cost += min(int32(r.characters[i+length].Foreign), unusual)
		if length++; leads || i+length == r.size {
			r.offer(i, length, dotted, cost)
		}
	}
}
