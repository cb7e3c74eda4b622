// Package placeholders masks one reply with the help of earlier ones: it gives placeholders and commits them to the
// vault, follows the values that were masked before, and catches a tool's echoes of what was restored.
package placeholders

import (
	"context"
	"errors"

	"github.com/mcphook/mcphook/internal/mask/placeholder"
	"github.com/mcphook/mcphook/internal/policy/restore"
	"github.com/mcphook/mcphook/internal/text/chars"
	"github.com/mcphook/mcphook/internal/text/cost"
	"github.com/mcphook/mcphook/internal/vault"
	"github.com/mcphook/mcphook/maskers"
)

// Instructions tell the model what it is shown. They hold nothing that could be taken for a placeholder.
const Instructions = "Personal data and secrets in this server's results are replaced by placeholders: a kind and 12 digits, " +
	"as in EMAIL_<12 digits>, always the same for the same value, with one for each word of a name. " +
	"Use a placeholder wherever you would use the real value, copied exactly and quoted or escaped as that value would be, " +
	"with any punctuation between placeholders kept; the real value is put back before the tool runs. " +
	"Never invent, shorten or alter one."

var errNoReply = errors.New("a placeholder was asked for outside a reply, where no vault would keep it")

// maxValues bounds a reply's memory, and keeps one reply from filling the vault. No model could read so many.
const maxValues = 1 << 20

const errTooMany = cost.Error("the reply holds over a million different personal values; ask for less at a time")

// Mask gives placeholders. It works only under a Reply's context.
var Mask maskers.Mask = maskers.Reversible{
	Split: func(v maskers.Value, piece func(start, end int)) {
		placeholder.Pieces(placeholder.KindOf(v.Kind), v.Text, piece)
	},
	ValueFunc: func(ctx context.Context, v maskers.Value) (maskers.Value, error) {
		return replyOf(ctx).mask(placeholder.KindOf(v.Kind), v)
	},
}

func (r *Reply) mask(kind placeholder.Kind, v maskers.Value) (maskers.Value, error) {
	switch {
	case r != nil && r.down != nil:
		return v, r.down
	case r == nil || r.batch == nil:
		return v, errNoReply
	case r.batch.Len() >= maxValues:
		return v, errTooMany
	}
	return maskers.Value{Text: r.placeholder(kind, v)}, nil
}

func (r *Reply) placeholder(kind placeholder.Kind, v maskers.Value) string {
	var spelling vault.Spelling
	if !v.Number && (v.Embedded || restore.LooksLikeJSON(v.In, v.Start)) {
		spelling = vault.Spelling{InJSON: true, Escaped: restore.SpellingOf(v.Text, v.FileSpelling, v.Embedded)}
	}
	n := r.batch.Add(vault.Value{Kind: kind, Text: v.Text, Number: v.Number}, spelling)
	if kind == placeholder.Secret && placeholder.HoldsSyntax(v.Text) {
		if r.holdsSyntax == nil {
			r.holdsSyntax = map[placeholder.Number]bool{}
		}
		r.holdsSyntax[n], r.needsFacts = true, true
	}
	if v.End < len(v.In) && chars.IsDigit(v.In[v.End]) {
		r.needsFacts = true
	}
	return placeholder.Format(kind, n)
}

// Give returns a value as a server's reply would show it, and commits it.
func Give(ctx context.Context, v *vault.Vault, server string, kind placeholder.Kind, value string) (string, error) {
	r, err := (&Source{Vault: v}).Begin(ctx, server, 0)
	if err != nil {
		return "", err
	}
	shown, err := r.Run(ctx, func(context.Context) ([][]byte, error) {
		var text []byte
		done := 0
		placeholder.Pieces(kind, value, func(start, end int) {
			text, done = append(append(text, value[done:start]...), r.placeholder(kind, maskers.Value{Text: value[start:end]})...), end
		})
		r.needsFacts = false // it stands in no line
		return [][]byte{append(text, value[done:]...)}, nil
	})
	if err != nil {
		return "", err
	}
	return string(shown[0]), nil
}
