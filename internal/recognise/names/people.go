package names

import (
	"iter"
	"strings"

	"github.com/mcphook/mcphook/internal/recognise/names/han"
	"github.com/mcphook/mcphook/internal/recognise/names/latin"
	"github.com/mcphook/mcphook/internal/recognise/names/model"
	"github.com/mcphook/mcphook/internal/text/chars"
)

// Model has all that needs the 5 MB model as methods, for a caller that must work without linking it.
type Model struct{}

// AppendNames is [AppendNames].
func (Model) AppendNames(dst []Span, text string, s Setting) []Span { return AppendNames(dst, text, s) }

// Read is [Read].
func (Model) Read(value string) model.Reading { return Read(value) }

// familiarSurnames are those that start no other word after 老 or 小, as 程 does in 小程序.
const familiarSurnames = "王李张刘陈杨赵吴孙徐朱郭郑梁谢宋唐韩冯邓曹彭董袁潘蒋蔡杜魏吕沈姚卢崔谭廖贾邹孟秦邱"

// Parts yields what a person of this name may be called: a given name, a surname that is no everyday word, or 老冯.
func (Model) Parts(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, part := range append(latinParts(name), hanParts(name)...) {
			if part != name && !yield(part) {
				return
			}
		}
	}
}

func latinParts(name string) (parts []string) {
	for word := range latin.Words(embedded, name) {
		if part := name[word.Start:word.End]; !word.Accessory && len(part) > 2 && (!word.Ambiguous || word.Start == 0 && word.Given) {
			parts = append(parts, part)
		}
	}
	return parts
}

func hanParts(name string) (parts []string) {
	surname, given := han.Split(embedded, name)
	words := []string{surname, given}
	if strings.ContainsFunc(name, han.IsDot) {
		words = strings.FieldsFunc(name, han.IsDot)
	} else if len(surname) == len("冯") && strings.Contains(familiarSurnames, surname) {
		parts = append(parts, "老"+surname, "小"+surname)
	}
	for _, word := range words {
		if !han.IsEveryday(embedded, word) {
			parts = append(parts, word)
		}
	}
	return parts
}

// InMailbox yields the names that an email address spells, as prose writes them: Kofi and Mensah for kofi.mensah@example.com.
func (Model) InMailbox(address string) iter.Seq[string] {
	return func(yield func(string) bool) {
		mailbox, _, _ := strings.Cut(address, "@")
		for _, word := range latin.NamesInMailbox(embedded, mailbox) {
			if len(word) > 2 && !yield(strings.ToUpper(word[:1])+strings.ToLower(word[1:])) {
				return
			}
		}
	}
}

func (Model) word(text string) latin.Word {
	for word := range latin.Words(embedded, text) {
		return word
	}
	return latin.Word{}
}

// IsEveryday reports whether a word has another everyday meaning, as Summer and Paris have.
func (m Model) IsEveryday(word string) bool { return chars.Letters.All(word) && m.word(word).Ambiguous }

// IsNoName reports whether a word is an everyday one and hardly ever a name.
func (m Model) IsNoName(word string) bool {
	w := m.word(word)
	return w.Ambiguous && !w.Accessory && !w.Given && !w.Surname
}

// IsWellKnown reports whether a word is a listed name and little else.
func (m Model) IsWellKnown(word string) bool {
	w := m.word(word)
	return (w.Given || w.Listed || w.Surname) && !w.Ambiguous
}
