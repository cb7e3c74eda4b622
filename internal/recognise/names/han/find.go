// Package han finds the names that are written in Chinese characters.
//
// Text is split into dictionary words at the least cost. A candidate is a stretch that would cost
// about as little, or less, if it were read as a name. It is scored by that saving, by its characters
// and by the words around it.
package han

import "github.com/mcphook/mcphook/internal/recognise/names/model"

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
			r.proposeAt(lattice, i)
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

func nextCharacter(text string, i int) int {
	for ; i < len(text); i++ {
		if text[i] < 0xE4 {
			continue
		}
		if _, described := firstCharacter(text[i:]); described {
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

// readings holds a reading for each length; a cost of 0 means none.
type readings [maxForeign + 1]reading

func (r *readings) offer(length int, f form, cost int32) {
	if r[length].cost == 0 || cost < r[length].cost {
		r[length] = reading{max(cost, 1), f}
	}
}

// proposeAt proposes the candidates that start at character i.
func (r *run) proposeAt(lattice *model.Lattice, i int) {
	var found readings
	longest := r.readNative(&found, i)
	if r.words[i][2] != 0 {
		longest = max(longest, r.readListed(&found, i))
	}
	if r.characters[i].Foreign != model.Never {
		longest = max(longest, r.readForeign(&found, i))
	}
	if r.dotBefore || r.dotAfter {
		longest = max(longest, r.readDotted(&found, i))
	}
	for length := 1; length <= longest; length++ {
		name, end := found[length], i+length
		// The saving up to the candidate's end is never less than the saving over the whole run.
		if name.cost == 0 || r.before[end]-r.before[i]-name.cost < leastSaving {
			continue
		}
		if !r.splitBack {
			r.splitFromBack()
		}
		if saving := r.after[0] - r.before[i] - r.after[end] - name.cost; saving >= leastSaving {
			r.score(lattice, i, end, name, saving)
		}
	}
}

// readNative offers the names at i that are made from a surname of one character. Like the other
// readers, it returns a length that none of its offers exceeds.
func (r *run) readNative(found *readings, i int) int {
	c := &r.characters[i]
	if i+1 == r.size {
		return 0
	}
	switch next := &r.characters[i+1]; rune(c.Simplified) {
	case '小', '老':
		found.offer(2, familiar, 2*nat+min(int32(next.Surname), int32(next.GivenEnd)+nat))
		return 2
	case '阿':
		found.offer(2, familiar, 3*nat+int32(next.GivenEnd))
		return 2
	}
	if c.Surname == model.Never {
		return 0
	}
	if after := &r.words[i+1]; after[1].tag() == Title || after[2].tag() == Title || after[3].tag() == Title {
		found.offer(1, titled, int32(c.Surname))
	}
	return r.readGiven(found, i, 1, native, int32(c.Surname))
}

// readGiven offers the names made of a surname at i, of the given length and cost, and one or two characters.
func (r *run) readGiven(found *readings, i, length int, f form, cost int32) int {
	given := r.characters[i+length : min(i+length+2, r.size)]
	if len(given) > 0 {
		found.offer(length+1, f, cost+nat+int32(given[0].GivenEnd))
	}
	if len(given) > 1 {
		second := int32(given[1].GivenEnd)
		if given[0] == given[1] { // 婷婷
			second = min(second, 4*nat)
		}
		found.offer(length+2, f, cost+nat/2+int32(given[0].GivenFirst)+second)
	}
	return length + len(given)
}

// readListed offers the names at i that the dictionary knows, or whose surname it does.
func (r *run) readListed(found *readings, i int) (longest int) {
	const (
		anyName     = 4 * nat // the cost of there being a name at all, which a word's cost includes
		rareSurname = 8 * nat
	)
	for length := 2; length <= MaxWord && r.words[i][length] != 0; length++ {
		switch word := r.words[i][length]; {
		case word.tag() == Person:
			found.offer(length, known, word.cost()-anyName)
			longest = max(longest, length)
		case word.tag() == Surname && length+2 <= maxForeign:
			found.offer(length, compound, rareSurname+2*nat)
			longest = max(longest, r.readGiven(found, i, length, compound, rareSurname))
		}
	}
	return longest
}

// readForeign offers the names at i that are spelled by sound.
func (r *run) readForeign(found *readings, i int) (length int) {
	cost := int32(2 * nat)
	for length < min(maxForeign, r.size-i) && r.characters[i+length].Foreign != model.Never {
		cost += int32(r.characters[i+length].Foreign)
		if length++; length > 1 {
			found.offer(length, foreign, cost)
		}
	}
	return length
}

// readDotted offers the names at i that touch a dot. The dot allows any character, and an initial.
func (r *run) readDotted(found *readings, i int) (length int) {
	const longest, unusual = 5, 7 * nat
	leads := r.dotBefore && i == 0
	if !leads && (!r.dotAfter || r.size-i > longest) {
		return 0
	}
	cost := int32(0)
	for length < min(longest, r.size-i) {
		cost += min(int32(r.characters[i+length].Foreign), unusual)
		if length++; leads || i+length == r.size {
			found.offer(length, dotted, cost)
		}
	}
	return length
}
