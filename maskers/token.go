package maskers

import (
	"cmp"
	"context"
	"slices"

	"github.com/mcphook/mcphook/internal/mask/echo"
	"github.com/mcphook/mcphook/internal/mask/token"
)

// ErrBadToken is the error of a Restore rule that meets an altered token, or one made under another key.
var ErrBadToken = token.ErrInvalid

var findToken = FinderFunc(func(_ context.Context, text string) (spans []Span, _ error) {
	for start, end := token.Next(text, 0); start < end; start, end = token.Next(text, end) {
		spans = append(spans, Span{start, end})
	}
	return spans, nil
})

// Opened is what a token holds.
type Opened struct {
	Text     string
	Spelling string // see [Keys.ExactToken]
	Number   bool
	OldKey   bool // it was made under a key other than the newest
}

// Open returns what a token holds, or ErrBadToken.
func (k *Keys) Open(sealed string) (Opened, error) {
	opened, err := token.Open(k.tokens, sealed)
	return Opened(opened), err
}

// Token returns a mask that gives a reversible token. A value has the same token wherever the
// newest key is the same. A value that is already a token stays as it is.
func (k *Keys) Token() Mask { return Reversible{ValueFunc: k.seal} }

// ExactToken is Token for files that will be saved again. Where a JSON file has needless escapes in a value, such as
// `\u5f20` for 张, the token holds that spelling too. It then differs from the value's usual token, and restores to the same value.
func (k *Keys) ExactToken() Mask { return Reversible{ValueFunc: k.sealExactly} }

func (k *Keys) seal(_ context.Context, v Value) (Value, error) {
	if _, err := k.Open(v.Text); err == nil {
		return v, nil
	}
	sealed, err := k.tokens[0].Seal(v.Text, v.Number)
	return Value{Text: sealed}, err
}

func (k *Keys) sealExactly(ctx context.Context, v Value) (Value, error) {
	if v.Spelling == "" {
		return k.seal(ctx, v)
	}
	sealed, err := k.tokens[0].SealQuoted(`"` + v.Spelling + `"`)
	return Value{Text: sealed}, err
}

// Spelling returns the spelling that a token from ExactToken holds, without quotes, or "" if it holds none.
func (k *Keys) Spelling(exact string) string {
	opened, _ := k.Open(exact)
	return opened.Spelling
}

// Restore returns a rule, for a tool's arguments, that turns the tokens under path back into their
// values. A string that is only the token of a number becomes that number. Use Echoes on the result.
func (k *Keys) Restore(path string) Rule {
	return Rule{Path: path, Find: findToken, With: ValueFunc(func(_ context.Context, v Value) (Value, error) {
		opened, err := k.Open(v.Text)
		return Value{Text: opened.Text, Number: opened.Number}, err
	})}
}

// Tokens lists the distinct valid tokens anywhere in a JSON value, however they are escaped.
func (k *Keys) Tokens(ctx context.Context, doc []byte) ([]string, error) {
	var tokens []string
	_, err := MustCompile(Rule{Find: findToken, With: Func(func(found string) string {
		if _, err := k.Open(found); err == nil {
			tokens = append(tokens, found)
		}
		return found
	})}).Apply(ctx, doc)
	slices.Sort(tokens)
	return slices.Compact(tokens), err
}

// Echoes returns rules that turn the values of these tokens back into the tokens, wherever a tool
// repeats them: also inside a word or number, in capitals, and as messages and URLs escape them. Join them before
// all other rules. Invalid tokens are ignored.
func (k *Keys) Echoes(tokens ...string) *RuleSet {
	known, tokenOf := []string{}, map[string]string{}
	add := func(t string, spellings ...string) {
		for _, spelling := range spellings {
			known, tokenOf[spelling] = append(known, spelling), t
		}
	}
	for _, t := range tokens {
		opened, err := k.Open(t)
		if err != nil {
			continue
		}
		for _, variant := range echo.Variants(opened.Text) {
			own, _ := k.tokens[0].Seal(variant, false) // if that fails, the variant is left out of the reply
			add(own, echo.Spellings(variant, false)...)
		}
		add(t, append(echo.Spellings(opened.Text, opened.Number), cmp.Or(opened.Spelling, opened.Text))...)
	}
	return MustCompile(Rule{known: known, With: Func(func(spelling string) string { return tokenOf[spelling] })})
}
