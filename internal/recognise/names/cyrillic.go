package names

import (
	"slices"
	"strings"
	"unicode"

	"github.com/mcphook/mcphook/internal/recognise/names/model"
)

// The model does not read Cyrillic, but a Russian name says what it is: Иван Петров, Петрова Анна Сергеевна.

var (
	// givenStems lack the last vowel, which changes with the case.
	givenStems = strings.Fields(`Александр Алексе Анатоли Андре Антон Артем Артём Борис Вадим Валери Васили Виктор Витали Владимир Владислав
		Вячеслав Геннади Георги Григори Денис Дмитри Евгени Егор Иван Игор Иль Кирилл Константин Леонид Максим Михаил Никит Никола Олег Павел
		Павл Петр Пётр Роман Руслан Серге Станислав Степан Тимур Федор Фёдор Юри Ярослав Алин Алл Анастаси Анн Валентин Вер Виктори Галин Дарь
		Екатерин Елен Елизавет Ирин Ксени Ларис Людмил Марин Мари Надежд Наталь Натали Нин Оксан Ольг Полин Светлан Софи Татьян Юли`)
	surnameEndings    = strings.Fields("ов ев ёв ин ын ск цк енко ук юк ян")
	patronymicEndings = strings.Fields("ович евич ьич овн евн ичн")
)

// capitalLead is the first byte of each capital.
const capitalLead = 0xD0

func sortInCyrillic(word string) model.Sort {
	switch {
	case isGivenInCyrillic(word):
		return model.Given
	case endsIn(word, surnameEndings), endsIn(word, patronymicEndings):
		return model.Surname
	}
	return model.Unlisted
}

// stem returns a word without the ending of its case.
func stem(word string) string {
	return strings.TrimRight(strings.TrimSuffix(word, "м"), "аеийоуыьюя")
}

func isGivenInCyrillic(word string) bool {
	return slices.ContainsFunc(givenStems, func(given string) bool {
		return strings.HasPrefix(word, given) && stem(word) == stem(given)
	})
}

func endsIn(word string, endings []string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(stem(word), ending) })
}

// appendCyrillic appends each given name that has a surname or a patronymic beside it.
func appendCyrillic(dst []Span, text string) []Span {
	var previous Span // the capitalised word before this one
	for at := 0; ; {
		i := strings.IndexByte(text[at:], capitalLead)
		if i < 0 {
			return dst
		}
		word := capitalisedAt(text, at+i)
		if at = max(at+i+1, word.End); word.End == word.Start {
			continue
		}
		if previous.End+1 == word.Start && text[previous.End] == ' ' && isPair(text[previous.Start:previous.End], text[word.Start:word.End]) {
			dst = append(dst, Span{Start: previous.Start, End: word.End}) // Merge joins the pairs of a longer name
		}
		previous = word
	}
}

func capitalisedAt(text string, i int) Span {
	const size = len("Я")
	if i+size > len(text) || text[i+1] < 0x90 || text[i+1] > 0xAF { // А to Я
		return Span{Start: i, End: i}
	}
	return Span{Start: i, End: len(text) - len(strings.TrimLeftFunc(text[i+size:], unicode.IsLower))}
}

func isPair(first, second string) bool {
	if endsIn(first, patronymicEndings) {
		return endsIn(second, surnameEndings)
	}
	if isGivenInCyrillic(first) && (endsIn(second, surnameEndings) || endsIn(second, patronymicEndings)) {
		return true
	}
	return endsIn(first, surnameEndings) && isGivenInCyrillic(second)
}
