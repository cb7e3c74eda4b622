package rulesfile

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"

	"github.com/mcphook/mcphook/internal/vault"
	"github.com/mcphook/mcphook/internal/vault/memory"
	"github.com/mcphook/mcphook/maskers"
)

// Env is what a file may draw on from outside.
type Env struct {
	Keys   *maskers.Keys // may be nil
	Getenv func(variable string) string

	Vault *vault.Vault // may be nil
	// Memory follows masked values into later replies where there is no vault to do so. It may be nil.
	Memory *memory.Memory
	// Server stands, in the vault, for a server that its messages do not name.
	Server string
	// Secrets returns those that are followed from the start. It may be nil.
	Secrets func() []string
	// Extra blocks follow the file's own.
	Extra []*Block
}

// Offline returns an Env with a throwaway key and vault, in which each ${NAME} stands for itself.
func Offline() Env {
	keys, err := maskers.ParseKeys(maskers.NewKey())
	if err != nil {
		panic(err)
	}
	return Env{Keys: keys, Getenv: func(variable string) string { return "${" + variable + "}" }, Vault: VaultOver(vault.Temporary(), keys)}
}

// VaultOver returns the vault in a store that needs no opening.
func VaultOver(store vault.Store, keys *maskers.Keys) *vault.Vault {
	v, err := vault.New(store, keys)
	if err != nil {
		panic(err) // only sizes can be wrong, and they are fixed
	}
	return v
}

// Text is an unparsed rules file.
type Text struct {
	Name string
	Data []byte
	// Lists holds the word lists by the names that the file gives them. Parse reads each from beside the
	// file, once, so every parse of one Text sees the same words. If it is nil, words_file is an error.
	Lists map[string][]byte
	// Analyzers holds the URLs of the Presidio analyzers that Parse has come across, if it is not nil.
	Analyzers map[string]bool
	// Sealed keeps Parse to what is in Lists and Analyzers already, for rules that must not choose a file or a host.
	Sealed bool

	media Media // see WithMedia
}

var (
	//go:embed builtin.yaml
	builtinYAML []byte
	//go:embed reversible.yaml
	reversibleYAML []byte
)

// Builtin returns the built-in rules.
func Builtin() Text { return Text{Name: "builtin", Data: builtinYAML} }

// Reversible returns the built-in rules with tokens, which are restored in any tool's arguments.
func Reversible() Text { return Text{Name: "reversible", Data: reversibleYAML} }

// Choose returns the rules that the flags --rules and --reversible ask for.
func Choose(path string, reversible bool) (Text, error) {
	switch {
	case !reversible:
		return Read(path)
	case path != "":
		return Text{}, errors.New("--reversible takes the place of a rules file; in a file, write {use: builtin, with: placeholder}, or token, and a block with restore")
	}
	return Reversible(), nil
}

// Read reads the file at path, or gives the built-in rules if path is empty.
func Read(path string) (Text, error) {
	if path == "" {
		return Builtin(), nil
	}
	data, err := readUpTo(path, maxFileBytes+1)
	if err != nil {
		return Text{}, fmt.Errorf("reading the rules: %w", err)
	}
	return Text{Name: path, Data: data, Lists: map[string][]byte{}, Analyzers: map[string]bool{}}, nil
}

func readUpTo(path string, limit int64) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, limit))
}

// list returns a word list. One that cannot be read is noted as nil, so that Reread looks for it too.
func (t Text) list(name string) (data []byte, err error) {
	if t.Lists == nil {
		return nil, errors.New("these rules were not read from a file, so there is no folder to look in")
	}
	if data = t.Lists[name]; data != nil {
		return data, nil
	}
	if t.Sealed {
		return nil, errors.New("this list was not read at start-up; name it in the rules file, and start again")
	}
	path := filepath.FromSlash(name)
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(t.Name), path)
	}
	if data, err = readUpTo(path, maxListBytes+1); err != nil {
		data = nil
	}
	t.Lists[name] = data
	return data, err
}

// Reread reads the file again, with the word lists that parsing it has asked for.
func (t Text) Reread() (Text, error) {
	if t.Lists == nil {
		return t, nil
	}
	again, err := Read(t.Name)
	if err != nil {
		return t, err
	}
	for name := range t.Lists {
		_, _ = again.list(name) // Parse reports it, with the line
	}
	return again, nil
}

// Equal reports whether two readings found the same.
func (t Text) Equal(other Text) bool {
	return bytes.Equal(t.Data, other.Data) && maps.EqualFunc(t.Lists, other.Lists, bytes.Equal)
}

// Parse checks the text. Its error is an *Error.
func (t Text) Parse(env Env) (*File, error) {
	d := t.decode(env)
	if d.err != nil {
		d.blameSlip()
		return nil, d.err
	}
	if bytes.Equal(t.Data, builtinYAML) {
		nameBuiltins(d.file)
	}
	if t.media != "" {
		d.file.Blocks[len(d.file.Blocks)-1].Media = t.media
	}
	d.file.Blocks = append(d.file.Blocks, env.Extra...)
	return d.file, nil
}

func (t Text) decode(env Env) *decoder {
	d := &decoder{from: t, env: env, file: &File{Name: t.Name, Audit: AuditInData}, lists: map[string]maskers.Finder{}}
	if root := d.parse(t.Data); d.err == nil {
		d.root(root)
	}
	return d
}
