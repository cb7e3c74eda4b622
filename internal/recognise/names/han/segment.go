package han

import (
	"github.com/mcphook/mcphook/internal/recognise/names/model"
	"github.com/mcphook/mcphook/internal/text/chars"
)

// Tag is a word's part of speech, or a group of words that tell the same about a name beside them.
// Values from Tags on are the trainer's to give out.
type Tag = uint8

// The tags that finding itself needs.
const (
	Person  Tag = iota + 1 // a known name, which takes no part in splitting text into words
	Surname                // of two or more characters
	Title                  // follows a surname: 先生, 经理
	Tags
)

// Entry is what the dictionary says of two or more characters.
type Entry uint16

// MaxWord is the most characters in a word of the dictionary.
const MaxWord = 7

// NewEntry packs a word's cost and tag, and whether longer words start with it.
// What is only the start of a word has the tag 0.
func NewEntry(cost model.Cost, tag Tag, prefix bool) Entry {
	e := Entry(cost) | Entry(tag)<<8
	if prefix {
		e |= 1 << 15
	}
	return e
}

func (e Entry) cost() int32  { return int32(e & 0xFF) }
func (e Entry) tag() Tag     { return Tag(e >> 8 & 0x7F) }
func (e Entry) prefix() bool { return e>>15 != 0 }
func (e Entry) isWord() bool { return e.tag() > Person }

// characterSize is the length in UTF-8 of every character that the model describes.
const characterSize = 3

// characterAt returns the character at text[i], and whether the model describes it.
func characterAt(text string, i int) (_ rune, described bool) {
	if i < 0 || i >= len(text)-2 {
		return 0, false
	}
	bytes := rune(text[i]) | rune(text[i+1])<<8 | rune(text[i+2])<<16
	r := bytes&0x0F<<12 | bytes>>2&0xFC0 | bytes>>16&0x3F
	return r, bytes&0xC0C0F0 == 0x8080E0 && uint32(r-model.FirstCharacter) < model.Characters
}

// A run is a row of characters, with the cheapest ways to split it into words.
type run struct {
	text        string
	start, size int // in bytes, and in characters
	characters  [model.MaxUnits]model.Character
	words       [model.MaxUnits][MaxWord + 1]Entry // by start and length

	// For each boundary: the least cost of all before it and the length of the last word there, and the same after it.
	before, after [model.MaxUnits + 1]int32
	last, first   [model.MaxUnits + 1]uint8
	splitBack     bool // after and first are set

	dotBefore, dotAfter bool // see [IsDot]

	// The cheapest reading of each length at one character. Only those with a bit in lengths count.
	readings [maxForeign + 1]reading
	lengths  uint
}

// read takes as many characters from start as the run can hold, and splits them from the front.
func (r *run) read(m model.Model, start int) {
	n := 0
	for text := r.text; n < model.MaxUnits; n++ {
		c, described := characterAt(text, start+n*characterSize)
		if !described {
			break
		}
		m.Describe(c, &r.characters[n])
		r.before[n+1] = 1 << 30
	}
	r.start, r.size, r.splitBack = start, n, false
	before, _ := chars.Last(r.text[:start])
	after, _ := chars.First(r.text[r.offset(n):])
	r.dotBefore, r.dotAfter = IsDot(before), IsDot(after)
	characters := r.characters[:n]
	for i := range characters {
		c, words := &characters[i], &r.words[i]
		*words = [MaxWord + 1]Entry{1: NewEntry(c.Word, c.Tag, true)}
		r.reach(i, 1, words[1])
		hash := model.Hash(0).Add(rune(c.Simplified))
		for length := 2; length <= MaxWord && i+length <= n; length++ {
			hash = hash.Add(rune(characters[i+length-1].Simplified))
			word := Entry(m.Lookup(model.HanWords, hash))
			if words[length] = word; word.isWord() {
				r.reach(i, length, word)
			}
			if !word.prefix() {
				break
			}
		}
	}
}

func (r *run) reach(i, length int, word Entry) {
	if cost := r.before[i] + word.cost(); cost < r.before[i+length] {
		r.before[i+length], r.last[i+length] = cost, uint8(length)
	}
}

// splitFromBack is put off until a candidate needs it, which most runs never have.
func (r *run) splitFromBack() {
	r.after[r.size], r.splitBack = 0, true
	for i := r.size - 1; i >= 0; i-- {
		r.after[i], r.first[i] = r.after[i+1]+r.words[i][1].cost(), 1
		for length := 2; length <= MaxWord && r.words[i][length] != 0; length++ {
			if word := r.words[i][length]; word.isWord() && word.cost()+r.after[i+length] < r.after[i] {
				r.after[i], r.first[i] = word.cost()+r.after[i+length], uint8(length)
			}
		}
	}
}

func (r *run) offset(i int) int { return r.start + i*characterSize }
