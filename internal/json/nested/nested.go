// Package nested finds spans in the strings of a JSON value, and in any JSON that those hold, so that they can be
// replaced without touching another byte. It makes one pass, so a large file costs little more than its copying.
package nested

import (
	"strings"

	"github.com/mcphook/mcphook/internal/json/jsonscan"
)

// A String is a JSON string that holds a span, or that holds JSON that does.
type String struct {
	Text   string  // unescaped
	Parent *String // the string whose text this one is in, or the document
	// Depth counts the JSON strings around Text, this one included. The document's is 0.
	Depth  int
	IsName bool
	Setting

	quoted  Span // in the parent's text
	offsets jsonscan.Offsets
	escaped bool
	mapped  int // the last offset that was asked for
}

// A Setting says how far the text around a string is JSON.
type Setting struct {
	// Loose says that the text is more than JSON, so something else may read it first, such as a shell.
	Loose bool
	// Partial says that the JSON is no whole value, but a few lines of one, or of something that looks like it.
	Partial bool
}

// A Span is the bytes from Start to End.
type Span struct{ Start, End int }

// A Place is a span of a string's text.
type Place struct {
	In *String
	Span
}

// IsWhole reports whether the place is all of its string.
func (p Place) IsWhole() bool { return p.In.Parent != nil && p.End-p.Start == len(p.In.Text) }

// A Site is where something was found.
type Site[T any] struct {
	Found T
	Place // in the innermost string
	// Raw is where it is in the document. Quoted is the same with the double quotes on each side, if it has them.
	Raw, Quoted Span

	deep *depths // nil in an outermost string, which keeps most sites small
}

type depths struct {
	outer   Place
	setting Setting
	top     Span
}

// Outer returns the same place in the outermost text that is not just whole JSON values, if there is one.
func (s *Site[T]) Outer() Place {
	if s.deep == nil {
		return s.Place
	}
	return s.deep.outer
}

// Setting returns that of the site's string in the text that Outer returns.
func (s *Site[T]) Setting() Setting {
	if s.deep == nil {
		return Setting{}
	}
	return s.deep.setting
}

// InTop returns the place in the outermost string.
func (s *Site[T]) InTop() Place {
	if s.deep == nil {
		return s.Place
	}
	top := s.In
	for top.Depth > 1 {
		top = top.Parent
	}
	return Place{top, s.deep.top}
}

// A Finder returns the first thing at or after an offset in a text.
type Finder[T any] func(text string, from int) (at Span, found T, exists bool)

const (
	// deepest bounds the work, since each level is unescaped anew. Text that is deeper is searched as it stands.
	deepest = 8
	// shortest is the length below which nothing is looked for.
	shortest = 5
)

// Sites visits what find finds in the strings, names and numbers of a valid JSON value, in order.
// The site is valid until visit returns.
func Sites[T any](doc string, find Finder[T], visit func(*Site[T])) {
	s := search[T]{find: find, visit: visit}
	s.inJSON(&String{Text: doc}, Span{0, len(doc)}, Setting{})
}

type search[T any] struct {
	find  Finder[T]
	visit func(*Site[T])
	site  Site[T]
}

// inJSON searches a stretch of a text that is made of JSON's tokens.
func (s *search[T]) inJSON(parent *String, stretch Span, setting Setting) {
	for text, from := parent.Text[:stretch.End], stretch.Start; from < len(text); {
		quote := strings.IndexByte(text[from:], '"')
		if quote < 0 {
			quote = len(text) - from
		}
		if quote >= shortest {
			between := text[:from+quote]
			for at, found, exists := s.find(between, from); exists; at, found, exists = s.find(between, at.End) {
				s.add(found, Place{parent, at})
			}
		}
		if from += quote; from == len(text) {
			return
		}
		end, escaped := jsonscan.String(text, from)
		if body := text[from+1 : end-1]; len(body) >= shortest && (escaped || s.holdsAny(body)) {
			child := &String{Text: body, Parent: parent, Depth: parent.Depth + 1, Setting: setting, quoted: Span{from, end}, escaped: escaped}
			if child.IsName = jsonscan.At(text, jsonscan.Space(text, end)) == ':'; escaped {
				child.Text = jsonscan.View(jsonscan.AppendUnescaped(make([]byte, 0, len(body)), body))
				child.offsets = jsonscan.NewOffsets(body, child.Text)
			}
			s.inText(child)
		}
		from = end
	}
}

func (s *search[T]) holdsAny(text string) bool {
	_, _, exists := s.find(text, 0)
	return exists
}

func (s *search[T]) inText(in *String) {
	if in.Depth < deepest && isTokens(in.Text) {
		s.inJSON(in, Span{0, len(in.Text)}, Setting{Partial: !isValues(in.Text)})
		return
	}
	islands, done := islands{text: in.Text}, 0
	for at, found, exists := s.find(in.Text, 0); exists; at, found, exists = s.find(in.Text, done) {
		if island, partial := islands.around(at, done); island.End > 0 && in.Depth < deepest {
			s.inJSON(in, island, Setting{Loose: true, Partial: partial})
			done = island.End
		} else {
			s.add(found, Place{in, at})
			done = at.End
		}
	}
}

// add maps offsets in ascending order, as jsonscan.Offsets needs.
func (s *search[T]) add(found T, at Place) {
	site := &s.site
	*site = Site[T]{Found: found, Place: at}
	deep := depths{outer: at}
	around, quoted := at.In, Span{at.Start - 1, at.End + 1}
	if at.IsWhole() {
		around, quoted = at.In.Parent, at.In.quoted
	}
	isQuoted := quoted.Start >= around.mapped && jsonscan.At(around.Text, quoted.Start) == '"' && jsonscan.At(around.Text, quoted.End-1) == '"'
	if isQuoted {
		site.Quoted.Start = around.raw(quoted.Start)
	}
	for at.In.Parent != nil {
		inner := at.In
		deep.top = at.Span
		if at = (Place{inner.Parent, Span{inner.inParent(at.Start), inner.inParent(at.End)}}); inner.Setting != (Setting{}) {
			deep.outer, deep.setting = at, inner.Setting
		}
	}
	if site.Raw = at.Span; isQuoted {
		site.Quoted.End = around.raw(quoted.End)
	}
	if site.In.Depth > 1 {
		site.deep = new(deep)
	}
	s.visit(site)
}

// inParent turns an offset in the text into one in the parent's.
func (s *String) inParent(offset int) int {
	if s.mapped = offset; s.escaped {
		offset = s.offsets.Raw(offset)
	}
	return s.quoted.Start + 1 + offset
}

// raw turns an offset in the text into one in the document.
func (s *String) raw(offset int) int {
	for ; s.Parent != nil; s = s.Parent {
		offset = s.inParent(offset)
	}
	return offset
}

// Escape returns text as it is written inside depth JSON strings.
func Escape(text string, depth int) string {
	for ; depth > 0 && jsonscan.NeedsEscape(text); depth-- {
		text = string(jsonscan.AppendEscaped(nil, text))
	}
	return text
}
