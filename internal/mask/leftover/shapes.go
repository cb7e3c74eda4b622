package leftover

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/mcphook/mcphook/internal/mask/formula"
	"github.com/mcphook/mcphook/internal/mask/token"
	"github.com/mcphook/mcphook/internal/text/chars"
	"github.com/mcphook/mcphook/internal/text/kindword"
)

// A Sort of mask is what a refusal calls it.
type Sort string

// The sorts.
const (
	Hidden      Sort = "a hidden value"
	Partial     Sort = "a partly masked value"
	Initial     Sort = "a masked name"
	Pseudonym   Sort = "a pseudonym"
	Replacement Sort = "a masked value"
	Token       Sort = "a token"
)

// A Shape is one way to find masks.
type Shape struct {
	Sort   Sort
	Search Search
	Vague  bool   // it could also be a pattern, as R* could
	sign   string // what each of its masks holds, or "" if there is no such text
}

// MayBeIn is false only if Search finds nothing in text, nor in any part of it.
func (s *Shape) MayBeIn(text string) bool {
	if s.Sort == Token {
		return token.MayBeTraced(text)
	}
	return strings.Contains(text, s.sign)
}

// A Mask is one rule's mask, and the kind of data that the rule selects.
type Mask struct {
	Kind  string
	Apply func(value string) string
}

// MaskOf takes a mask that may fail, and then gives nothing.
func MaskOf(ctx context.Context, kind string, mask func(context.Context, string) (string, error)) Mask {
	return Mask{kind, func(value string) string {
		masked, _ := mask(ctx, value)
		return masked
	}}
}

// Shapes returns the ways to find what these masks leave. The distinctive masks count whatever the rules are, since the agent may
// have read them through another server. The others are learnt by trying each mask, which tells more than its name would: masks can be chained.
func Shapes(masks []Mask) []Shape {
	kinds, learnt := slices.Clone(kindword.Kinds), []Shape{}
	seen := map[string]bool{}
	learn := func(name string, s Shape) {
		if !seen[name] {
			seen[name], learnt = true, append(learnt, s)
		}
	}
	for _, mask := range masks {
		if mask.Kind != "" && !slices.Contains(kinds, mask.Kind) {
			kinds = append(kinds, mask.Kind)
		}
		long, short := mask.Apply("Abcdefghijklmnopqrstuvwxyz"), mask.Apply("z")
		switch text := strings.TrimSpace(short); {
		case text == "" || kindword.Length(text) > 0:
		case long == short && isDistinctive(text):
			learn(text, Shape{Sort: Replacement, Search: escapable(text), sign: text[:strings.IndexAny(text+"&", escaped)]})
		case long == short || text == "***":
			learn(text, Shape{Replacement, whole(text), true, text})
		}
		switch {
		case short == "z*":
			learn("any initial", Shape{Initial, initials(chars.IsLetterOrDigit), true, "*"})
		case long == "A*":
			learn("initial", Shape{Initial, initials(formula.IsInitial), true, "*"})
		case long != short && strings.Contains(long, "****"):
			learn("cut", Shape{Partial, cuts, true, "*"})
		}
	}
	return append([]Shape{
		{Sort: Token, Search: token.Traces},
		{Sort: Hidden, Search: words(kinds), sign: "HIDDEN"},
		{Sort: Partial, Search: partials, sign: "*"},
		{Sort: Pseudonym, Search: hashes, sign: "hash_"},
	}, learnt...)
}

// isDistinctive is true of a replacement such as [PROJECT], and false of "hidden" or "N/A".
func isDistinctive(text string) bool {
	return len(text) > 4 && strings.Trim(text, chars.Lower+"* ") != ""
}

const escaped = `<>&"'|\`

// escapable finds a text also as it is escaped in markup, in a table or inside quotes.
func escapable(text string) Search {
	var pattern strings.Builder
	for _, r := range text {
		if literal := regexp.QuoteMeta(string(r)); strings.ContainsRune(escaped, r) {
			fmt.Fprintf(&pattern, `(?:&#?\w+;|\\?%s{1,2})`, literal)
		} else {
			pattern.WriteString(literal)
		}
	}
	re := regexp.MustCompile(pattern.String())
	return func(text string, found func(start, end int)) {
		if at := re.FindStringIndex(text); at != nil {
			found(at[0], at[1])
		}
	}
}
