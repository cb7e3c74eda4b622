package latin

import (
	"slices"
	"strings"

	"github.com/mcphook/mcphook/internal/recognise/names/model"
	"github.com/mcphook/mcphook/internal/text/chars"
)

// AppendLogins appends the names that are spelt within identifiers: yusuf_rossi_9620, nils.brook, NilsBrook.
// The digits that follow one are part of it.
func AppendLogins(dst []model.Span, m model.Model, text string) []model.Span {
	for i := chars.Letters.Find(text, 0); i < len(text); i = chars.Letters.Find(text, i) {
		start, middle := i, partEnd(text, i)
		i = middle
		second := middle
		if second < len(text) && chars.OneOf(rune(text[second]), "_.-") {
			second++
		}
		end := partEnd(text, second)
		if middle-start < 2 || end-second < 2 {
			continue
		}
		first := Entry(m.Lookup(model.LatinWords, HashOf(text[start:middle])))
		if first.asPart(max(first.given(), first.surname())) == 0 {
			continue
		}
		last, numbered := Entry(m.Lookup(model.LatinWords, HashOf(text[second:end]))), numberEnd(text, end)
		if spellsPerson(first, last, numbered-end) && !isCode(m, text[start:middle], text[second:end], last) {
			dst, i = append(dst, model.Span{Start: start, End: numbered}), numbered
		}
	}
	return dst
}

// partEnd returns the end of the word at i in an identifier, where a capital after a small letter starts the next.
func partEnd(text string, i int) int {
	start := i
	for i < len(text) && chars.IsLetter(text[i]) && (i == start || chars.IsLower(text[i]) || chars.IsUpper(text[i-1])) {
		i++
	}
	return i
}

// numberEnd returns the end of the number that closes an identifier at i, or i.
func numberEnd(text string, i int) int {
	start := i
	if i < len(text) && text[i] == '_' {
		start++
	}
	end := chars.Decimal.Skip(text, start)
	if end == start || end < len(text) && (chars.IsLetter(text[end]) || text[end] == '-') {
		return i
	}
	return end
}

func spellsPerson(first, last Entry, digits int) bool {
	given, surname := first.asPart(first.given()), last.asPart(last.surname())
	switch {
	case first.class() == PinyinSurname && last.class() == PinyinGiven:
		return true
	case first.given() == 7 && last.surname() == 7: // john.smith, whose words the dictionary has
		return true
	}
	return min(given, surname) > 0 && given+surname+uint8(min(digits/2, 2)) >= 5
}

// abbreviations are in the lists of names, and far more often in programs.
var abbreviations = strings.Fields("max min mac len val ver del dev sys dec eth ber conn proto para luma sem edu san los rio santa santo st")

var everydayNames = strings.Fields("mark will may bill april june august chase grant grace hope rose amber ruby")

// isCode reports whether two words that could be a name are rather a constant, a locale such as en_AU, or a place.
func isCode(m model.Model, first, second string, last Entry) bool {
	for _, word := range [...]string{first, second} {
		isAcronym := chars.IsUpper(word[1]) && len(word) < 5
		if isAcronym || slices.ContainsFunc(abbreviations, func(a string) bool { return strings.EqualFold(a, word) }) {
			return true
		}
	}
	if last.common() && slices.Contains(everydayNames, strings.ToLower(first)) {
		return true // mark_price
	}
	if len(second) == 2 && (len(first) == 2 || last.class() != PinyinSurname) {
		return true
	}
	return last.class() == Place || m.Lookup(model.LatinWords, PhraseHash(HashOf(first), HashOf(second))) != 0 && last.surname() < 6
}

// asPart says, from 0 to 3, how surely a word is a name of the sort in which it has this rank.
func (e Entry) asPart(rank uint8) uint8 {
	switch class := e.class(); {
	case class == PinyinSurname, class == PinyinGiven:
		return 2 + bit(rank >= 5)
	case rank == 0, e.functionWord(), class == Technical && rank < 5:
		return 0
	case !e.common() && rank >= 3, e.chieflyName():
		return 3
	case !e.common(), e.frequency() <= 2 && rank >= 2, rank >= 6 && e.frequency() <= 5:
		return 2
	}
	return bit(rank >= 4)
}

// NamesInMailbox returns the words of a mailbox that are someone's names. Beside a sure name, a word need only be no other.
func NamesInMailbox(m model.Model, mailbox string) []string {
	words := strings.FieldsFunc(mailbox, func(r rune) bool { return !chars.IsLetter(r) })
	if len(words) > 3 {
		return nil
	}
	sure := func(word string) bool {
		e := Entry(m.Lookup(model.LatinWords, HashOf(word)))
		return len(word) > 2 && e.asPart(max(e.given(), e.surname())) == 3 && (e.class() == Unclassed || e.class() >= PinyinSurname)
	}
	if !slices.ContainsFunc(words, sure) {
		return nil
	}
	return slices.DeleteFunc(words, func(word string) bool {
		e := Entry(m.Lookup(model.LatinWords, HashOf(word)))
		return !sure(word) && e.given() < 4 && (e.common() || e.class() != Unclassed)
	})
}
