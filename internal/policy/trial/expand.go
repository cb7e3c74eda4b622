package trial

import (
	"context"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/mcphook/mcphook/internal/json/jsonscan"
	"github.com/mcphook/mcphook/internal/mask/placeholder"
	"github.com/mcphook/mcphook/internal/policy/placeholders"
	"github.com/mcphook/mcphook/internal/policy/rulesfile"
	"github.com/mcphook/mcphook/maskers"
)

// The key changes from run to run, so a test writes ${token:VALUE}, ${hash:VALUE} or ${placeholder:KIND:VALUE} for
// what that value becomes.
var expansion = regexp.MustCompile(`\$\{(token|number_token|hash|placeholder):([^}"]*)\}`)

func expandTest(ctx context.Context, test *rulesfile.Test, env rulesfile.Env) (err error) {
	for _, doc := range []*json.RawMessage{&test.Args, &test.Result, &test.Want, &test.WantArgs} {
		if *doc == nil {
			continue
		}
		*doc = expansion.ReplaceAllFunc(*doc, func(match []byte) []byte {
			parts := expansion.FindStringSubmatch(string(match))
			text, failure := expand(ctx, env, parts[1], parts[2])
			if failure != nil {
				err = &rulesfile.Error{File: test.Source.File, Line: test.Source.Line, Message: failure.Error()}
				return match
			}
			return text
		})
	}
	return err
}

// expand takes and returns the inside of a JSON string.
func expand(ctx context.Context, env rulesfile.Env, form, value string) ([]byte, error) {
	mask, doc := env.Keys.Token(), `"`+value+`"`
	switch form {
	case "placeholder":
		kind, text, _ := strings.Cut(jsonscan.Unquote(doc), ":")
		if !slices.Contains(placeholder.Kinds, kind) {
			return nil, errors.New("write ${placeholder:KIND:VALUE}, where KIND is one of " + strings.Join(placeholder.Kinds, ", "))
		}
		// It is another server's, so that a test can show which tools take it.
		shown, err := placeholders.Give(ctx, env.Vault, "\x00", placeholder.KindOf(kind), text)
		return jsonscan.AppendEscaped(nil, shown), err
	case "hash":
		mask = env.Keys.Hash()
	case "number_token":
		doc = value
	}
	masked, err := maskers.MustCompile(maskers.Rule{Path: "$", With: mask}).Apply(ctx, []byte(doc))
	if err != nil || masked[0] != '"' {
		return nil, errors.New("number_token takes a number; write ${token:VALUE} for text")
	}
	return masked[1 : len(masked)-1], nil
}
