package restore

import (
	"context"
	"slices"
	"unsafe"

	"github.com/mcphook/mcphook/internal/json/jsonscan"
	"github.com/mcphook/mcphook/internal/json/nested"
	"github.com/mcphook/mcphook/internal/mask/placeholder"
	"github.com/mcphook/mcphook/internal/mask/token"
	"github.com/mcphook/mcphook/maskers"
)

// A standIn is a token, or what may be a placeholder: see placeholder.Match. It is small, as a file may have a million.
type standIn struct {
	Number              placeholder.Number
	tail                int32 // the length of its Tail
	Kind                placeholder.Kind
	Bare, Sure, isToken bool
}

type site = nested.Site[standIn]

func tailOf(s *site) string { return s.In.Text[s.End-int(s.Found.tail) : s.End] }

func nextPlaceholder(text string, from int) (nested.Span, standIn, bool) {
	m, found := placeholder.Next(text, from)
	return nested.Span{Start: m.Start, End: m.End}, standIn{Number: m.Number, tail: int32(len(m.Tail)), Kind: m.Kind, Bare: m.Bare, Sure: m.Sure}, found
}

// anyStandIn returns a finder of both. It keeps the next token of the text in hand, so as not to look for it from each placeholder.
func anyStandIn() nested.Finder[standIn] {
	var (
		in   string
		next nested.Span
	)
	return func(text string, from int) (nested.Span, standIn, bool) {
		isSame := len(text) == len(in) && unsafe.StringData(text) == unsafe.StringData(in)
		if !isSame || from == 0 || from > next.Start {
			in = text
			next.Start, next.End = token.Next(text, from)
		}
		if at, found, exists := nextPlaceholder(text[:next.Start], from); exists {
			return at, found, true
		}
		return next, standIn{isToken: true}, next.Start < next.End
	}
}

// StandIns lists the valid tokens in JSON values, and the numbers of what may be placeholders.
func StandIns(keys *maskers.Keys, docs ...[]byte) (tokens []Token, numbers []placeholder.Number) {
	for _, doc := range docs {
		nested.Sites(jsonscan.View(doc), anyStandIn(), func(s *site) {
			if s.Found.Number != 0 {
				numbers = append(numbers, s.Found.Number)
			} else if sealed := s.In.Text[s.Start:s.End]; s.Found.isToken {
				if opened, err := keys.Open(sealed); err == nil {
					tokens = append(tokens, Token{sealed, opened.Text, opened.Number})
				}
			}
		})
	}
	return tokens, numbers
}

// HoldsStandIns reports whether a JSON value has anything that is spelt as a token or a placeholder.
func HoldsStandIns(doc []byte) (holds bool) {
	nested.Sites(jsonscan.View(doc), anyStandIn(), func(s *site) { holds = holds || s.Found.isToken || s.Found.Sure })
	return holds
}

// Sealed lists tokens as they are written, sorted and once each. It is never nil.
func Sealed(tokens []Token) []string {
	all := make([]string, len(tokens))
	for i, t := range tokens {
		all[i] = t.Sealed
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// Lookalikes reports whether a JSON value holds text that a Call would take for a placeholder. That is so of the
// doubtful numbers only if the vault has them.
func Lookalikes(doc []byte) (sure bool, doubtful []placeholder.Number) {
	if placeholder.MayBeIn(jsonscan.View(doc)) {
		nested.Sites(jsonscan.View(doc), nextPlaceholder, func(s *site) {
			if sure = sure || s.Found.Sure; !s.Found.Sure {
				doubtful = append(doubtful, s.Found.Number)
			}
		})
	}
	return sure, doubtful
}

func scanTokens(_ context.Context, text string, found func(start, end int)) error {
	for start, end := token.Next(text, 0); start < end; start, end = token.Next(text, end) {
		found(start, end)
	}
	return nil
}

func scanPlaceholders(_ context.Context, text string, found func(start, end int)) error {
	for m := range placeholder.Find(text) {
		if m.Sure {
			found(m.Start, m.End)
		}
	}
	return nil
}

func scanStandIns(_ context.Context, text string, found func(start, end int)) error {
	find := anyStandIn()
	for at, _, exists := find(text, 0); exists; at, _, exists = find(text, at.End) {
		found(at.Start, at.End)
	}
	return nil
}
