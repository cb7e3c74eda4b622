// Package reveal turns placeholders and tokens back into their values, for someone who holds the key.
package reveal

import (
	"context"
	"errors"
	"io/fs"
	"strings"

	"github.com/mcphook/mcphook/internal/mask/placeholder"
	"github.com/mcphook/mcphook/internal/mask/token"
	"github.com/mcphook/mcphook/internal/text/visible"
	"github.com/mcphook/mcphook/internal/vault"
	"github.com/mcphook/mcphook/maskers"
)

// Revealer opens the tokens of one list of keys, and the placeholders of one vault.
type Revealer struct {
	keys *maskers.Keys
	raw  bool

	open  func() (*vault.Vault, error)
	vault *vault.Vault // nil until a text has a placeholder
}

// New returns a Revealer. Unless raw is set, it spells out the control characters in values.
// It calls open when it first needs the vault.
func New(keys *maskers.Keys, raw bool, open func() (*vault.Vault, error)) *Revealer {
	return &Revealer{keys: keys, raw: raw, open: open}
}

// Close closes the vault, if it was opened.
func (r *Revealer) Close() error {
	if r.vault == nil {
		return nil
	}
	return r.vault.Close()
}

// Result is a text with its tokens turned back.
type Result struct {
	Text     string
	Restored int
	BadLines []int // the line of each one that is altered or unknown; it is left as it was
}

// Text reveals each placeholder and token in text, and keeps every other byte.
func (r *Revealer) Text(ctx context.Context, text string) (Result, error) {
	var (
		result Result
		out    strings.Builder
	)
	known, err := r.look(ctx, text)
	if err != nil {
		return result, err
	}
	line := 1
	writeBetweenTokens := func(part string) {
		counted := 0
		revealed, restored := known.Reveal(part, r.show, func(offset int) {
			line, counted = line+strings.Count(part[counted:offset], "\n"), offset
			result.BadLines = append(result.BadLines, line)
		})
		line += strings.Count(part[counted:], "\n")
		result.Restored += restored
		out.WriteString(revealed)
	}
	for {
		start, end := token.Next(text, 0)
		if start == end {
			break
		}
		before, found := text[:start], text[start:end]
		writeBetweenTokens(before)
		opened, err := r.keys.Open(found)
		value := r.show(opened.Text)
		switch {
		case err == nil:
			result.Restored++
		case errors.Is(err, maskers.ErrBadToken):
			// Pass only the prefix, since a whole token may begin where a cut-off one stops.
			prefix := found[:strings.IndexByte(found, '_')+1]
			if found != prefix { // the prefix alone is how people, and the hook's refusals, speak of tokens
				result.BadLines = append(result.BadLines, line)
			}
			found, value = prefix, prefix
		default:
			return Result{}, err
		}
		out.WriteString(value)
		text = text[len(before)+len(found):]
	}
	writeBetweenTokens(text)
	result.Text = out.String()
	return result, nil
}

// look needs no vault for a text that has no placeholder, and takes a missing one to be empty.
func (r *Revealer) look(ctx context.Context, text string) (_ *vault.Lookup, err error) {
	numbers := placeholder.Numbers(text)
	if numbers != nil && r.vault == nil {
		if r.vault, err = r.open(); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	if r.vault == nil {
		return new(vault.Lookup), nil
	}
	return r.vault.Look(ctx, "", numbers)
}

func (r *Revealer) show(value string) string {
	if r.raw {
		return value
	}
	return visible.Text(value)
}
