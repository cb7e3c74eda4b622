package scorer

import (
	"math/bits"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mcphook/mcphook/internal/recognise/lexicon"
	"github.com/mcphook/mcphook/internal/recognise/names/model"
	"github.com/mcphook/mcphook/internal/text/chars"
)

// A NameReader says how much a value is like a person's name, by its words alone. It may be nil.
type NameReader func(value string) model.Reading

// Judge returns the verdict on a value. Its column may be nil.
func (e Evidence) Judge(value string, column *Column, asName NameReader) Verdict {
	f := formOf(value)
	e.addForm(&f)
	e.addWords(value, &f)
	reading, size := asName.of(value, &f), min(f.words, 3).and(f.script)
	score, first, last := grade(reading.Chance), fact(reading.First), fact(reading.Last)
	e.add(itsForm, 30, score, size)
	e.add(itsForm, 31, score, e.label.class)
	e.add(itsForm, 32, score, fact(e.setting))
	e.add(itsForm, 33, first, size)
	e.add(itsForm, 34, last, size)
	e.add(itsForm, 35, first.and(last), flag(f.words > 1))
	e.add(itsForm, 36, fact(min(reading.Everyday, 3)), size)
	e.add(itsForm, 37, first.and(flag(f.words > 1)), f.first)
	if column != nil && column.distinct > 1 {
		e.addColumn(column, score, size)
	}
	v := e.verdict()
	if f.first == capital {
		v.Look = lookOf(value, reading, f.words)
	}
	if column != nil && column.outweighs(v.Look) {
		v.Look = Unremarkable
	}
	return v
}

func lookOf(value string, r model.Reading, words fact) Look {
	switch {
	case r.First == model.NoWord, r.First > model.NameOrWord, lexicon.LookUp(value).Has(lexicon.Place):
		return Unremarkable
	case r.First == model.Given && r.Chance > 0.9 && words > 1 && r.Last < model.Place:
		return FullName
	case r.First == model.Given && r.Chance > 0.7:
		return GivenName
	case words == 1:
		return NameOrWord
	}
	return Unremarkable
}

// of gives the chance -1 if there is no model, or if it cannot read the value's letters.
func (read NameReader) of(value string, f *form) model.Reading {
	switch {
	case f.digits > 3, f.letters < 2, f.words > 6:
		return model.Reading{}
	case read == nil, f.script != latin && f.script != han && f.script != cyrillic:
		return model.Reading{Chance: -1}
	}
	return read(value)
}

func grade(score float64) (g fact) {
	for _, limit := range [...]float64{0, 0.02, 0.1, 0.25, 0.45, 0.65, 0.8, 0.9, 0.96} {
		g += flag(score >= limit)
	}
	return g
}

// The sorts of character, besides punctuation, which stands for itself.
const (
	digit fact = iota + utf8.RuneSelf
	small
	capital
	latin
	han
	kana
	hangul
	cyrillic
	otherScript
)

// longestRead is how many bytes of a value count.
const longestRead = 96

// form is a value without its words.
type form struct {
	outline                fact // its first runs of characters: "Aa Aa" for Jane Roe, and "9-9" for 555-0101
	first, last            fact // the sorts of its first and last characters
	script                 fact // of its last letter
	size, digits, capitals fact
	letters, words         fact
	runs                   fact // many in a short value make it random
	marks                  uint64
}

func formOf(value string) (f form) {
	const outlined = 7
	f.size, f.words = fact(len(value)), 1
	for i, r := range value[:min(len(value), longestRead)] {
		sort, script := sortOf(r)
		switch {
		case sort == digit:
			f.digits++
		case script != 0:
			f.letters, f.capitals = f.letters+1, f.capitals+flag(sort == capital)
			if f.script != kana { // which marks the Chinese characters beside it as Japanese
				f.script = script
			}
		case sort == ' ':
			f.words += flag(f.last != ' ')
		default:
			f.marks |= 1 << (sort % 61)
		}
		if i == 0 {
			f.first = sort
		}
		if sort != f.last {
			if f.runs++; f.runs <= outlined {
				f.outline = f.outline.and(sort)
			}
		}
		f.last = sort
	}
	return f
}

func sortOf(r rune) (sort, script fact) {
	switch r = chars.Fold(r); {
	case chars.IsDigit(r):
		return digit, 0
	case chars.IsLower(r):
		return small, latin
	case chars.IsUpper(r):
		return capital, latin
	case r < utf8.RuneSelf:
		return fact(r), 0
	case chars.IsHan(r):
		return han, han
	case !unicode.IsLetter(r):
		return 0x7F, 0
	}
	script = scriptOf(r)
	if unicode.IsUpper(r) {
		return capital, script
	} else if unicode.IsLower(r) {
		return small, script
	}
	return script, script
}

func scriptOf(letter rune) fact {
	switch {
	case unicode.Is(unicode.Latin, letter):
		return latin
	case unicode.Is(unicode.Cyrillic, letter):
		return cyrillic
	case unicode.Is(unicode.Hangul, letter):
		return hangul
	case letter >= 'ぁ' && letter <= 'ヿ', letter >= 'ｦ' && letter <= 'ﾝ':
		return kana
	}
	return otherScript
}

// about rounds a count to its two leading bits.
func about(n fact) fact {
	shift := max(0, bits.Len64(uint64(n))-2)
	return n >> shift << shift
}

func (e *Evidence) addForm(f *form) {
	words := min(f.words, 6)
	mix := flag(f.digits > 0) | flag(f.capitals > 0)<<1 | flag(f.letters > f.capitals)<<2 | flag(f.marks != 0)<<3
	coarse := mix.and(min(words, 3)).and(f.script)
	e.add(itsForm, 1, f.outline, f.script)
	e.add(itsForm, 2, f.first, f.last.and(words))
	e.add(itsForm, 3, mix, about(f.size))
	e.add(itsForm, 4, min(f.digits, 20), about(f.letters))
	e.add(itsForm, 5, min(f.digits, 20), e.label.class)
	e.add(itsForm, 6, coarse, e.label.class)
	e.add(itsForm, 7, coarse, fact(e.setting))
	e.add(itsForm, 8, f.script, words.and(min(f.capitals, 7)))
	e.add(itsForm, 9, f.script, min(f.letters, 12))
	e.add(itsForm, 10, 8*f.runs/(min(f.size, longestRead)+1), about(f.size).and(mix))
	for marks := f.marks; marks != 0; marks &= marks - 1 {
		e.add(itsForm, 11, fact(bits.TrailingZeros64(marks)), flag(words > 1))
	}
}

// addWords adds what the lexicon says of the value and of its first and last words, and how those are spelt.
func (e *Evidence) addWords(value string, f *form) {
	if f.letters == 0 {
		e.add(itsForm, 12, hashOf(value[:min(len(value), 2)]), min(f.digits, 20))
		return
	}
	value = value[:min(len(value), longestRead)]
	first, _, _ := strings.Cut(value, " ")
	last := value[strings.LastIndexByte(value, ' ')+1:]
	e.addTraits(13, value)
	if f.words > 1 {
		e.addTraits(14, first)
		e.addTraits(15, last)
		e.add(itsForm, 16, hashOf(first), 0)
		e.add(itsForm, 17, hashOf(last), 0)
	}
	if f.script != latin {
		// Иванов and 김민준 are known by their ends, as no model reads them.
		const end = 2 * lexicon.HanSize
		e.add(itsForm, 18, hashOf(value[:min(len(value), lexicon.HanSize)]), 0)
		e.add(itsForm, 19, hashOf(first[max(0, len(first)-4):]), 0)
		e.add(itsForm, 19, hashOf(last[max(0, len(last)-lexicon.HanSize):]), 1)
		e.add(itsForm, 19, hashOf(last[max(0, len(last)-end):]), 2)
		e.add(itsForm, 20, fact(lexicon.Surname(value)), min(f.letters, 5))
	}
}

func (e *Evidence) addTraits(sort fact, word string) {
	traits := lexicon.LookUp(word)
	if traits.Has(lexicon.KeyWord) {
		e.add(itsForm, sort, 0, 0)
	}
	for traits &^= lexicon.KeyWord; traits != 0; traits &= traits - 1 {
		e.add(itsForm, sort, firstOf(traits), 0)
	}
}
