package scorer

import (
	"math/bits"
	"slices"

	"github.com/mcphook/mcphook/internal/recognise/lexicon"
)

// A Label is what the scorer keeps of a key or a heading. The zero Label is no label.
type Label struct {
	Term      lexicon.Term
	OfThing   bool // one of its words is a thing, as in town_from
	class     fact // the head's first section in the lexicon, which its synonyms and translations share
	head      fact // its word
	qualifier fact // the word before it, or 0
}

// ReadLabel returns the Label of a key.
func ReadLabel(text string) Label {
	var key lexicon.Key
	key.Split(text)
	return labelOf(&key, lexicon.Parse(text))
}

// IsBlank is true of a label with no letters, such as an ID that serves as a key.
func (l Label) IsBlank() bool { return l.head == 0 }

// Hash is the same for labels that are the same as neighbours.
func (l Label) Hash() uint64 { return uint64(l.class.and(l.head).and(l.qualifier)) + 1 }

func labelOf(key *lexicon.Key, term lexicon.Term) Label {
	l := Label{Term: term, class: classOf(term)}
	phrases := key.Phrases()
	l.OfThing = slices.ContainsFunc(phrases, lexicon.Phrase.IsThing)
	if len(phrases) > 0 {
		l.head = hashOf(key.Word(phrases[0]))
	}
	if len(phrases) > 1 {
		l.qualifier = hashOf(key.Word(phrases[len(phrases)-1]))
	}
	return l
}

// classOf also tells first_name from product_name, and email from mac_address.
func classOf(term lexicon.Term) fact {
	if term == (lexicon.Term{}) {
		return 0
	}
	return firstOf(term.Head()).and(fact(term.Kind())).and(flag(term.IsTitle())).and(flag(term.IsTentative()))
}

func firstOf(traits lexicon.Traits) fact { return fact(bits.TrailingZeros64(uint64(traits))) + 1 }

func flag(b bool) fact {
	if b {
		return 1
	}
	return 0
}

// Setting is the sort of text that a label and its value are in.
type Setting uint8

// The settings.
const (
	Data     Setting = iota // a document, a table or a form
	Code                    // a string in a program
	Sentence                // prose, where a label is more often talked about than followed by its value
)

// A Place is where a value stands.
type Place struct {
	Label       string
	Parent      Label // the nearest label above that says something, unlike "data"
	Grandparent Label
	Setting     Setting
	// Unlisted hides what the lexicon says of the label, so that training learns the words that it lacks by their letters.
	Unlisted bool
	Trainer  Trainer
}

// Inside returns the place of the members of a record that has the given label here.
func (p Place) Inside(label Label) Place {
	if label != (Label{}) && !label.Term.IsWrapper() {
		p.Parent, p.Grandparent = label, p.Parent
	}
	return p
}

// At returns the evidence that a place gives.
func At(p Place) Evidence {
	var key lexicon.Key
	key.Split(p.Label)
	var term lexicon.Term
	if !p.Unlisted {
		term = lexicon.Parse(p.Label)
	}
	e := Evidence{label: labelOf(&key, term), parent: p.Parent.class, setting: p.Setting, trainer: p.Trainer}
	e.add(itsLabel, 0, fact(p.Setting), 0)
	e.add(itsLabel, 1, fact(p.Setting), e.label.class)
	if p.Unlisted || slices.ContainsFunc(key.Phrases(), func(p lexicon.Phrase) bool { return p.Traits == 0 }) {
		e.addSpelling(key.Letters())
	}
	if !p.Unlisted {
		e.addPhrases(&key)
	}
	e.addAbove(1, p.Parent)
	e.add(labelsAbove, 10, p.Grandparent.class, e.label.class)
	if p.Grandparent.class != 0 {
		e.add(labelsAbove, 11, p.Grandparent.class, p.Parent.class)
		e.add(labelsAbove, 12, p.Grandparent.class.and(p.Parent.class), e.label.class)
	}
	return e
}

// addSpelling adds each five bytes of a label, and its ends, which is how an unlisted compound is known.
func (e *Evidence) addSpelling(letters []byte) {
	const size = 5
	for i := range len(letters) - size + 1 {
		e.add(itsLabel, 2, hashOf(letters[i:i+size]), 0)
	}
	for n := 2; n <= min(len(letters), size+1); n++ {
		e.add(itsLabel, 3, hashOf(letters[len(letters)-n:]), 0)
		if n > 2 && n < size {
			e.add(itsLabel, 4, hashOf(letters[:n]), 0)
		}
	}
}

func (e *Evidence) addPhrases(key *lexicon.Key) {
	l, qualifier := &e.label, firstOf(e.label.Term.Qualifier())
	e.add(itsLabel, 5, hashOf(key.Letters()), 0)
	e.add(itsLabel, 6, l.class, qualifier)
	e.add(itsLabel, 7, l.head, qualifier)
	for i, p := range key.Phrases() {
		word, isHead := hashOf(key.Word(p)), flag(i == 0)
		e.add(itsLabel, 8, word, isHead)
		if i > 0 {
			e.add(itsLabel, 9, word, l.class)
			e.add(itsLabel, 10, firstOf(p.Traits), l.class)
		}
		for traits := p.Traits; traits != 0; traits &= traits - 1 {
			e.add(itsLabel, 11, firstOf(traits), isHead)
		}
	}
}

// addAbove adds a label that says what the record is.
func (e *Evidence) addAbove(sort fact, above Label) {
	e.add(labelsAbove, sort, above.class, 0)
	e.add(labelsAbove, sort+1, above.class, e.label.class)
	if above.head != 0 {
		e.add(labelsAbove, sort+2, above.class, e.label.head)
		e.add(labelsAbove, sort+3, above.head, e.label.class)
	}
}

// Typed adds the value of a member such as "type": "passport".
func (e *Evidence) Typed(kind Label) { e.addAbove(20, kind) }

// MostSiblings is how many of a record's labels count.
const MostSiblings = 40

// Beside adds the labels of the value's record, among which its own may be.
func (e *Evidence) Beside(siblings []Label) {
	const byWord = 5
	var buffer [3 * MostSiblings]fact
	seen, count := buffer[:0], 0
	addOnce := func(sort, about fact) {
		if f := sort.and(about); !slices.Contains(seen, f) {
			seen = append(seen, f)
			e.add(labelsBeside, sort, about, e.label.class)
			if sort < byWord { // a company has a phone too
				e.add(labelsBeside, sort.and(e.parent), about, e.label.class)
			}
		}
	}
	for _, s := range siblings {
		if s == e.label {
			continue
		}
		// The email beside owner_name says little of the owner, and owner_email says much.
		switch {
		case s.qualifier == e.label.qualifier && s.qualifier != 0:
			addOnce(1, s.class)
		case s.qualifier == 0 || s.Term.IsOwn():
			addOnce(2+flag(e.label.Term.Qualifier() == 0), s.class)
		default:
			addOnce(4, s.class)
		}
		if e.label.class != 0 && s.Term.Kind() == lexicon.None { // otherwise its synonyms must count the same
			addOnce(byWord, s.head)
		}
		if count++; count == MostSiblings {
			break
		}
	}
	e.add(labelsBeside, 6, 0, e.label.class)
}
