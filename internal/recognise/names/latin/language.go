package latin

import (
	"strings"

	"github.com/mcphook/mcphook/internal/recognise/names/model"
	"github.com/mcphook/mcphook/internal/text/chars"
)

// The model has read only English, in which a capitalised word that no dictionary has is mostly a name.
// In German or Latvian it is mostly a word.

// IsAmidEnglish reports whether the words around a name are English. A list of towns or clubs has no such words.
func IsAmidEnglish(m model.Model, text string, name model.Span) bool {
	const reach = 80 // bytes
	before, after := text[max(0, name.Start-reach):name.Start], text[name.End:min(len(text), name.End+reach)]
	line, _, _ := strings.Cut(after, "\n")
	english, other := countWords(m, before[strings.LastIndexByte(before, '\n')+1:], line)
	if english+other == 0 { // such as a signature
		english, other = countWords(m, before, after)
	}
	if english+other == 0 {
		return countCapitals(before)+countCapitals(after) < 8 && hasListedName(m, text[name.Start:name.End])
	}
	return english > other || english > 0 && other < 2
}

// hasListedName reports whether a word of a name, written as names are, is in the lists.
func hasListedName(m model.Model, name string) bool {
	lexer := lexer{model: m, text: name}
	for t := (token{}); lexer.read(&t); {
		isListed := t.entry.given() >= 2 || t.entry.surname() >= 3 || t.entry.class() == PinyinGiven
		if isListed && t.shape != capitals {
			return true
		}
	}
	return false
}

func countCapitals(text string) (n int) {
	for i := range len(text) {
		if chars.IsUpper(text[i]) && (i == 0 || !chars.IsUpper(text[i-1])) {
			n++
		}
	}
	return n
}

// foreignWords are common in other languages, and would pass for English or for nothing.
var foreignWords = func() map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq("die das und ist mit zu ich wir les est une que por para los em um che il het een dan yang och og") {
		set[word] = true
	}
	return set
}()

// countWords counts the words that are plainly English, and those that plainly are not.
func countWords(m model.Model, texts ...string) (english, other int) {
	for _, text := range texts {
		lexer := lexer{model: m, text: text}
		for t := (token{}); lexer.read(&t); {
			switch class := t.entry.class(); {
			case t.shape == foreign && chars.StartsHan(text[t.start]): // the model knows Chinese text too
				english++
			case t.shape == foreign, t.shape == small && t.end-t.start <= 4 && foreignWords[text[t.start:t.end]]:
				other += 2
			case t.shape >= small && class != Unclassed && class <= Calendar, t.shape == capitalised && t.entry.common() && t.entry.frequency() >= 6 && !t.entry.listedName():
				english++
			case t.shape != small, t.end-t.start < 3, class == Particle, class == Technical:
			case t.entry.common() && (t.entry.frequency() >= 4 || t.end-t.start > 4):
				english++
			case chars.Letters.All(text[t.start:t.end]):
				other++
			default:
				other += 2
			}
		}
	}
	return english, other
}

// IsListed reports whether a name is one in any language: a listed given name and a surname that is no English word, or a well-known one.
func IsListed(m model.Model, name string) bool {
	var first, last token
	lexer := lexer{model: m, text: name}
	lexer.read(&first)
	for t := (token{}); lexer.read(&t); {
		last = t
	}
	return isListed(&first, &last) || last.shape >= capitalised && first.entry.asPart(first.entry.given()) == 3 && first.entry.given() >= 4 && !last.entry.common()
}

func isListed(first, last *token) bool {
	if first.shape != capitalised || last.shape != capitalised || first.inPhrase {
		return false
	}
	if first.entry.class() == PinyinSurname && last.entry.class() >= PinyinSurname {
		return true
	}
	if first.entry.given() == 7 && first.entry.dictionary() == 3 && last.entry.surname() >= 2 && last.entry.frequency() <= 3 { // John Doe
		return first.entry.class() == Unclassed
	}
	given, surname := first.entry.asPart(first.entry.given()), last.entry.asPart(last.entry.surname())
	return min(given, surname) > 0 && given+surname >= 4 && first.end-first.start > 2
}

// isWellKnown reports whether t is a common given name and little else.
func (t *token) isWellKnown() bool {
	e := t.entry
	return t.shape == capitalised && e.given() >= 5 && e.class() == Unclassed && (!e.common() || e.chieflyName())
}
