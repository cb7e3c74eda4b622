package placeholders

import (
	"context"
	"strings"
	"unicode/utf8"

	"github.com/mcphook/mcphook/internal/mask/echo"
	"github.com/mcphook/mcphook/internal/mask/placeholder"
	"github.com/mcphook/mcphook/internal/text/chars"
	"github.com/mcphook/mcphook/internal/text/wordlist"
	"github.com/mcphook/mcphook/internal/vault"
	"github.com/mcphook/mcphook/maskers"
)

// echoes are the restored values that a message may repeat.
type echoes struct {
	list   *wordlist.List
	values map[string]vault.Value      // by each spelling, in lower case
	kinds  map[string]placeholder.Kind // of the pieces that were found
}

// Echoes is the rule for a tool's repeating of a value that a placeholder was turned back into: as a whole word, in
// any letter case, and as messages and URLs escape it. It finds what [Reply.ExpectEchoes] was given.
var Echoes = maskers.Rule{
	Find: maskers.AlsoInNumbers(findEchoes),
	With: maskers.Reversible{ValueFunc: func(ctx context.Context, v maskers.Value) (maskers.Value, error) {
		r := replyOf(ctx)
		if r == nil {
			return v, errNoReply
		}
		return r.mask(r.echoes.kinds[v.Text], v)
	}},
}

// ExpectEchoes reports whether a masked message may still show the value of one of these placeholders.
// If so, mask it again with Echoes.
func (r *Reply) ExpectEchoes(ctx context.Context, numbers []placeholder.Number, masked [][]byte) (bool, error) {
	if numbers == nil || r.Vault == nil {
		return false, nil
	}
	known, err := r.Vault.Look(ctx, r.server, numbers)
	if err != nil {
		return false, err
	}
	var spellings []string
	filter, values := echo.NewFilter(masked), map[string]vault.Value{}
	for e := range known.Entries() {
		if isTooShort(e.Text) || !filter.MayRepeat(e.Text, e.Number) {
			continue
		}
		forms := echo.Spellings(e.Text, e.Number)
		if strings.Contains(e.Text, "\n") {
			forms = append(forms, echo.Variants(e.Text)...)
		}
		for _, form := range forms {
			spellings, values[strings.ToLower(form)] = append(spellings, form), e.Value
		}
	}
	if spellings != nil {
		r.echoes = echoes{wordlist.New(spellings), values, map[string]placeholder.Kind{}}
	}
	return spellings != nil, nil
}

// isTooShort is true of the O of O'Neill, and of a flat's number.
func isTooShort(value string) bool {
	return len(value) < 2 || len(value) < 4 && chars.Decimal.All(value)
}

func findEchoes(ctx context.Context, text string, found func(start, end int)) error {
	r := replyOf(ctx)
	if r == nil || r.echoes.list == nil {
		return nil
	}
	return r.echoes.list.Scan(ctx, text, func(start, end int) {
		echoed := text[start:end]
		value := r.echoes.values[strings.ToLower(echoed)]
		if isOtherWord(value.Text, echoed) {
			return
		}
		placeholder.Pieces(value.Kind, echoed, func(from, to int) {
			r.echoes.kinds[strings.Clone(echoed[from:to])] = value.Kind
			found(start+from, start+to)
		})
	})
}

// isOtherWord is true of "will" for the name Will.
func isOtherWord(value, found string) bool {
	isShortWord := chars.Letters.All(value) && utf8.RuneCountInString(value) < 6
	return isShortWord && found != value && found == strings.ToLower(value)
}
