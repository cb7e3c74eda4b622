package rulesfile

import (
	"bytes"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/mcphook/mcphook/internal/mask/placeholder"
	"github.com/mcphook/mcphook/internal/policy/restore"
	"github.com/mcphook/mcphook/internal/text/glob"
	"github.com/mcphook/mcphook/maskers"
)

//go:embed placeholders.yaml
var placeholdersYAML []byte

// Placeholders returns the built-in rules with placeholders, which are the guard's.
func Placeholders() Text { return Text{Name: "placeholders", Data: placeholdersYAML} }

// WithPlaceholders returns rules of the product's own with placeholders in place of their masks or tokens, and a user's as they are.
func (t Text) WithPlaceholders() Text {
	switch {
	case bytes.Equal(t.Data, builtinYAML) && t.Lists == nil:
		t.Name, t.Data = Placeholders().Name, placeholdersYAML
	case bytes.Equal(t.Data, reversibleYAML) && t.Lists == nil:
		t.Data = bytes.Replace(reversibleYAML, []byte("with: token"), []byte("with: placeholder"), 1)
	}
	return t
}

// MakesPlaceholders reports whether any entry does.
func (f *File) MakesPlaceholders() bool {
	return slices.ContainsFunc(f.Blocks, func(b *Block) bool { return slices.ContainsFunc(b.Mask, isPlaceholder) })
}

func isPlaceholder(e Entry) bool { return e.Placeholder }

// withLogins adds to the built-in entries the names in logins, IDs and file names. The next call needs those, so
// they are spared where a mask cannot go back. They come before the last entry, which follows copies.
func withLogins(builtin []Entry) []Entry {
	at := slices.IndexFunc(builtin, func(e Entry) bool { return e.word == "name_strict" })
	names := builtin[at]
	source := *names.Source
	source.Name = "builtin login"
	logins := Entry{Source: &source, Rule: maskers.Rule{Find: maskers.FindLogin, With: maskers.Hide}, word: "login"}
	return slices.Insert(slices.Clone(builtin), at+1, logins)
}

func (d *decoder) argumentMasks(n *node, b *Block) []Entry {
	entries := d.entries(n, b, false)
	if slices.ContainsFunc(entries, isPlaceholder) {
		d.fail(n, "a tool cannot use a placeholder; mask its arguments with hide or hash")
	}
	return entries
}

func (d *decoder) needVault(n *node, feature string) {
	if d.env.Vault == nil {
		d.fail(n, "%s needs a vault; set MCPHOOK_VAULT to a file or a redis:// URL, and MCPHOOK_KEY", feature)
	}
}

var placeholderKinds = func() map[string]placeholder.Kind {
	kinds := map[string]placeholder.Kind{}
	for _, name := range placeholder.Kinds {
		kinds[name] = placeholder.KindOf(name)
	}
	return kinds
}()

func (d *decoder) kinds(n *node) (kinds []placeholder.Kind) {
	for _, item := range items(n) {
		kinds = append(kinds, choose(d, item, "kind", placeholderKinds))
	}
	if kinds == nil {
		d.fail(n, "kinds names no kind; write kinds: [email], or leave it out for all")
	}
	d.needVault(n, "kinds")
	return kinds
}

// RestoreFlag is the source of the block that the flag --restore adds.
const RestoreFlag = "--restore"

// RestoreBlock returns the block that lets other servers' values of these kinds into every tool and prompt.
func RestoreBlock(kinds []string) (*Block, error) {
	place := restore.Place{Path: "$"}
	for _, name := range kinds {
		kind, known := placeholderKinds[strings.ToLower(strings.TrimSpace(name))]
		if !known {
			return nil, fmt.Errorf("%s: there is no kind %q; choose from %s", RestoreFlag, name, strings.Join(placeholder.Kinds, ", "))
		}
		place.Kinds = append(place.Kinds, kind)
	}
	all := Globs{glob.Compile("*")}
	return &Block{
		Source: &Source{File: RestoreFlag, Text: RestoreFlag + " " + strings.Join(kinds, ",")},
		Tools:  all, Prompts: all, Restore: []restore.Place{place},
	}, nil
}
