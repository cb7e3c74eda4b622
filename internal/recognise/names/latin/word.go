package latin

import (
	"iter"

	"github.com/mcphook/mcphook/internal/recognise/names/model"
)

// Word is a word of a text, as the lists know it.
type Word struct {
	model.Span
	// Accessory is set for what goes with a name without being one: a title, a suffix, a particle or an initial.
	Accessory bool
	// Ambiguous is set for a word with another everyday meaning: Will, May, Paris, Dell.
	Ambiguous bool
	// Given and Surname are set for a word that is a common name of that sort.
	Given, Surname bool
	// Listed is set for a given name that is no commoner as a word.
	Listed bool
	Sort   model.Sort
}

// Words yields the words, numbers and identifiers of text.
func Words(m model.Model, text string) iter.Seq[Word] {
	return func(yield func(Word) bool) {
		lexer := lexer{model: m, text: text}
		var t token
		for lexer.read(&t) {
			class := t.entry.class()
			word := Word{
				Span:      model.Span{Start: t.start, End: t.end},
				Accessory: t.shape == initial || class == Title || class == Suffix || class == Particle,
				Ambiguous: t.shape < small || class != Unclassed && class < PinyinSurname || t.entry.common() && !t.entry.chieflyName(),
				Given:     t.entry.given() >= 4 && !t.entry.functionWord() && class != Calendar,
				Surname:   t.entry.surname() >= 4,
				Listed:    t.entry.asPart(t.entry.given()) >= 2 && (class == Unclassed || class >= PinyinSurname),
				Sort:      t.sort(),
			}
			if t.shape > mark && t.shape != foreign && !yield(word) {
				return
			}
		}
	}
}

// chieflyName reports whether a word that the dictionary has, such as john or smith, is still mostly a name.
func (e Entry) chieflyName() bool {
	return e.dictionary() == 3 && max(e.given(), e.surname()) >= 6 && e.frequency() <= 4
}

func (t *token) sort() model.Sort {
	e := t.entry
	isWord := e.common() && !e.chieflyName() || e.class() == Foreign
	switch class := e.class(); {
	case t.shape < small:
		return model.Code
	case class == PinyinSurname, class == PinyinGiven:
		return model.Pinyin
	case class == Place, class == Town && e.given() < 4:
		return model.Place
	case (isWord || class != Unclassed && class != Town) && (e.given() >= 4 || e.surname() >= 5):
		return model.NameOrWord
	case e.functionWord():
		return model.FunctionWord
	case class >= Organisation && class <= Technical:
		return model.WordOfThings
	case class == Foreign:
		return model.ForeignWord
	case isWord:
		return model.Word
	}
	return e.sortOfName()
}

func (e Entry) sortOfName() model.Sort {
	switch {
	case e.given() >= 4 && e.given() >= e.surname():
		return model.Given
	case e.surname() >= 4:
		return model.Surname
	case e.given() > 0:
		return model.RareGiven
	case e.surname() > 0:
		return model.RareSurname
	}
	return model.Unlisted
}
