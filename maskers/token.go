package maskers

import (
	"context"
	"slices"

	"github.com/mcphook/mcphook/internal/engine"
	"github.com/mcphook/mcphook/internal/token"
)

// ErrBadToken is the error of a Restore rule that meets an altered token, or one made under another key.
var ErrBadToken = token.ErrInvalid

var findToken = FindRegexp(token.Pattern)

// Token returns a mask that gives a reversible token. A value has the same token wherever the
// newest key is the same. A value that is already a token stays as it is.
func (k *Keys) Token() Mask {
	return native{Call: func(_ context.Context, v engine.Value) (engine.Value, error) {
		if _, _, err := token.Open(k.tokens, v.Text); err == nil {
			return v, nil
		}
		sealed, err := k.tokens[0].Seal(v.Text, v.Number)
		return engine.Value{Text: sealed}, err
	}}
}

// Restore returns a rule, for a tool's arguments, that turns the tokens under path back into their
// values. A string that is only the token of a number becomes that number. Use Echoes on the result.
func (k *Keys) Restore(path string) Rule {
	return Rule{Path: path, Find: findToken, With: native{Call: func(_ context.Context, v engine.Value) (engine.Value, error) {
		text, number, err := token.Open(k.tokens, v.Text)
		return engine.Value{Text: text, Number: number}, err
	}}}
}

// Tokens lists the distinct valid tokens anywhere in a JSON value, however they are escaped.
func (k *Keys) Tokens(ctx context.Context, doc []byte) ([]string, error) {
	var tokens []string
	_, err := MustCompile(Rule{Find: findToken, With: Func(func(found string) string {
		if _, _, err := token.Open(k.tokens, found); err == nil {
			tokens = append(tokens, found)
		}
		return found
	})}).Apply(ctx, doc)
	slices.Sort(tokens)
	return slices.Compact(tokens), err
}

// Echoes returns rules that turn the values of these tokens back into the tokens, wherever a tool
// repeats them, even inside a word or number. Join them before all other rules. Invalid tokens are ignored.
func (k *Keys) Echoes(tokens ...string) *RuleSet {
	values, byValue := []string{}, map[string]string{}
	for _, t := range tokens {
		if value, _, err := token.Open(k.tokens, t); err == nil {
			values, byValue[value] = append(values, value), t
		}
	}
	return MustCompile(Rule{known: values, With: Func(func(value string) string { return byValue[value] })})
}
