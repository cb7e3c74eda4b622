package latin

import (
	"unicode"

	"github.com/mcphook/mcphook/internal/recognise/names/model"
)

// Class is a group of words that tell the same about a name in or beside them.
type Class uint8

// The classes. Those up to Adverb are function words.
const (
	Unclassed Class = iota
	Determiner
	Preposition
	Pronoun
	Conjunction
	Auxiliary
	Adverb
	Title
	Role
	Relative
	Greeting
	Farewell
	Deed    // what a person does: said, called
	Contact // what is done to a person: ask, thank
	Label   // name, assignee
	Chatter
	Calendar
	Nationality
	Organisation // a word in the name of one: Bank, Inc
	Landmark     // a word in the name of a place: Lake, Street
	Thing        // a word in the name of a product, work or event
	Brand
	Technical
	Place
	Particle // van, bin
	Suffix   // Jr, PhD
	Foreign  // a word of another language
	PinyinSurname
	PinyinGiven
	Town
	classes
)

// Entry is what the word lists say of a word.
type Entry uint16

// Listing is an Entry's parts. Ranks run from 0, for a word that is not listed, to 7 for the commonest.
type Listing struct {
	Given, Surname, Frequency uint8
	Common, Proper            bool // a dictionary has it in small letters; with a capital
	Class                     Class
}

// Entry packs l.
func (l Listing) Entry() Entry {
	return Entry(l.Given) | Entry(l.Surname)<<3 | Entry(l.Frequency)<<6 | Entry(bit(l.Common))<<9 | Entry(bit(l.Proper))<<10 | Entry(l.Class)<<11
}

func (e Entry) given() uint8      { return uint8(e & 7) }
func (e Entry) surname() uint8    { return uint8(e >> 3 & 7) }
func (e Entry) frequency() uint8  { return uint8(e >> 6 & 7) }
func (e Entry) dictionary() uint8 { return uint8(e >> 9 & 3) }
func (e Entry) common() bool      { return e>>9&1 != 0 }
func (e Entry) class() Class      { return Class(e >> 11) }
func (e Entry) functionWord() bool {
	return e.class() != Unclassed && e.class() <= Adverb
}

func (e Entry) listedName() bool {
	return e.given() > 0 || e.surname() > 0 || e.class() == PinyinGiven
}

// isOnlyForeign reports whether no other list has a foreign word.
func (e Entry) isOnlyForeign() bool { return e == Listing{Class: Foreign}.Entry() }

// kind is a summary of e, coarse enough that training sees every pair of kinds.
func (e Entry) kind() uint8 {
	if class := e.class(); class != Unclassed && class != Town && (class != Foreign || e.isOnlyForeign()) {
		return uint8(class)
	}
	use := e.dictionary()
	switch {
	case use == 1 && e.frequency() >= 5:
		use = 4
	case use == 0 && e.frequency() > 0:
		use = 5
	}
	level := [8]uint8{0, 1, 1, 1, 2, 2, 2, 2}
	return uint8(classes) + use*9 + level[e.given()]*3 + level[e.surname()]
}

func bit(b bool) uint8 {
	if b {
		return 1
	}
	return 0
}

// HashOf returns the hash under which a word is listed, whatever its case.
func HashOf(word string) (h model.Hash) {
	for _, r := range word {
		if r != '\'' && r != '’' {
			h = h.Add(unicode.ToLower(r))
		}
	}
	return h
}

// PhraseHash returns the hash under which two words are listed together.
func PhraseHash(first, second model.Hash) model.Hash {
	return model.Hash(model.Pair(first, second)).Add(' ')
}

// EachTrigram calls visit with each three bytes of a word in small letters, counting its two ends as bytes.
func EachTrigram(word string, visit func(letters uint32)) {
	letters := uint32('^')<<8 | uint32(word[0]|0x20)
	for i := 1; i < len(word); i++ {
		letters = letters<<8 | uint32(word[i]|0x20)
		visit(letters)
	}
	visit(letters<<8 | '$')
}
