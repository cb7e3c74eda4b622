package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"text/tabwriter"
	"unicode/utf8"

	"github.com/mcphook/mcphook/internal/cli/keyfile"
	"github.com/mcphook/mcphook/internal/text/visible"
	"github.com/mcphook/mcphook/internal/vault"
	"github.com/mcphook/mcphook/maskers"
	opener "github.com/mcphook/mcphook/sdk/vault"
)

const vaultVariable = "MCPHOOK_VAULT"

// vaultFlag says where placeholders live.
type vaultFlag struct {
	Vault string `placeholder:"FILE" help:"The vault's file, in place of MCPHOOK_VAULT, which can also be a redis:// or rediss:// URL. The guard's own is beside its key."`
}

// named returns the location that the user gave, if any.
func (f vaultFlag) named() (string, error) {
	if f.Vault == "" {
		return strings.TrimSpace(os.Getenv(vaultVariable)), nil
	}
	if isURL(f.Vault) && strings.Contains(f.Vault, "@") {
		return "", errors.New("other users can read a command line, so give a URL with a password as MCPHOOK_VAULT, not as --vault")
	}
	return f.Vault, nil
}

func isURL(location string) bool { return strings.Contains(location, "://") }

// existing opens the named vault, or else the guard's. It makes no file: if there is none, the error is fs.ErrNotExist.
func (f vaultFlag) existing(ctx context.Context, keys *maskers.Keys) (*vault.Vault, error) {
	location, err := f.named()
	if err == nil && location == "" {
		location, err = keyfile.VaultPath()
	}
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(location); !isURL(location) && errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no vault at %s: %w", location, fs.ErrNotExist)
	}
	v, err := opener.Open(ctx, location, keys)
	return (*vault.Vault)(v), err
}

type vaultCommand struct {
	vaultFlag
	Status vaultStatusCommand `cmd:"" help:"Count the values by kind and by server."`
	Forget vaultForgetCommand `cmd:"" help:"Erase the values that standard input lists, one a line."`
	Clear  vaultClearCommand  `cmd:"" help:"Erase everything. No placeholder that an agent holds will work again until its value is read anew."`
}

func (*vaultCommand) Help() string {
	return `The key is MCPHOOK_KEY, or else the one that the guard keeps. Running guards notice at their next call.

Examples:

    userhook vault status
    printf '%s\n' "Ann O'Neill" ann@example.com | userhook vault forget`
}

func (c *vaultCommand) open(ctx context.Context) (*vault.Vault, error) {
	keys, _, err := keptKeys()
	if err != nil {
		return nil, err
	}
	return c.existing(ctx, keys)
}

type vaultStatusCommand struct{}

func (vaultStatusCommand) Run(ctx context.Context, parent *vaultCommand) error {
	v, err := parent.open(ctx)
	if err != nil {
		return err
	}
	defer v.Close()
	status, err := v.Status(ctx)
	if err != nil {
		return err
	}
	out := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintf(out, "values\t%d\n", status.Values)
	fmt.Fprintf(out, "under an old key\t%d\nunder a key that is not held\t%d\n", status.OldKey, status.OtherKey)
	writeCounts(out, "KIND", status.ByKind)
	writeCounts(out, "SERVER", status.ByServer)
	if err := out.Flush(); err != nil || status.Damaged == 0 {
		return err
	}
	return fmt.Errorf(`%d records are damaged; put back a copy of the vault, or run "userhook vault clear"`, status.Damaged)
}

func writeCounts(out io.Writer, heading string, counts map[string]int) {
	if len(counts) > 0 {
		fmt.Fprintf(out, "\n%s\tVALUES\n", heading)
	}
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		shown := visible.Text(name)
		if name == "" {
			shown = "(unnamed)"
		}
		fmt.Fprintf(out, "%s\t%d\n", shown, counts[name])
	}
}

type vaultForgetCommand struct{}

func (vaultForgetCommand) Run(ctx context.Context, parent *vaultCommand) error {
	v, err := parent.open(ctx)
	if err != nil {
		return err
	}
	defer v.Close()
	// A read from a terminal cannot be cancelled.
	defer context.AfterFunc(ctx, func() { os.Exit(1) })()
	text, err := readStandardInput()
	if err != nil {
		return err
	}
	if !utf8.ValidString(text) || strings.Contains(text, "\x00") {
		return errors.New("standard input is not UTF-8, so nothing was erased; save the list as UTF-8")
	}
	var values []string
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		if line = strings.TrimSpace(line); line != "" {
			values = append(values, line)
		}
	}
	if values == nil {
		return errors.New("standard input lists no value; give one a line")
	}
	erased, err := v.Forget(ctx, values)
	if err == nil {
		note(fmt.Sprintf("erased %d from the vault; a name counts once for each of its words", erased))
	}
	return err
}

type vaultClearCommand struct{}

// Any key will do, so a vault can be cleared after its own is lost.
func (vaultClearCommand) Run(ctx context.Context, parent *vaultCommand) error {
	keys, err := maskers.ParseKeys(maskers.NewKey())
	if err != nil {
		return err
	}
	v, err := parent.existing(ctx, keys)
	if err != nil {
		return err
	}
	defer v.Close()
	return v.Clear(ctx)
}
