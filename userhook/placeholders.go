package main

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcphook/mcphook/internal/cli/keyfile"
	"github.com/mcphook/mcphook/internal/policy/rulesfile"
	"github.com/mcphook/mcphook/internal/text/secrets"
	"github.com/mcphook/mcphook/internal/vault"
	"github.com/mcphook/mcphook/maskers"
	"github.com/mcphook/mcphook/sdk/rules"
	opener "github.com/mcphook/mcphook/sdk/vault"
)

// placeholderFlags are those of the commands that handle real calls.
type placeholderFlags struct {
	vaultFlag
	Restore []string `env:"MCPHOOK_RESTORE" placeholder:"KIND" help:"Let other servers' placeholders of these kinds, such as email,name, into any tool as their real values."`
}

// forService opens a vault only if one is named.
func (f placeholderFlags) forService(ctx context.Context) (options rules.Options, _ error) {
	env, err := realEnv()
	if err != nil {
		return options, err
	}
	options = rules.Options{Keys: env.Keys, Restore: f.Restore}
	location, err := f.named()
	if err == nil && location != "" {
		options.Vault, err = opener.Open(ctx, location, env.Keys)
	}
	return options, err
}

// ruleOptions gives the guard its key and its vault, which it always has.
func (c *guardCommand) ruleOptions(ctx context.Context) (options rules.Options, _ error) {
	keys, lasting, err := guardKeys()
	if err != nil {
		return options, err
	}
	options = rules.Options{Keys: keys, Placeholders: true, Restore: c.Restore, Server: c.identity()}
	if options.Environment = keysAsVariables(); c.Upstream == "" {
		options.Environment = append(options.Environment, serverEnvironment()...)
	}
	location, err := c.named()
	switch {
	case err != nil:
	case c.Shadow:
		options.Vault = (*rules.Vault)(rulesfile.VaultOver(vault.Discarding(), keys))
	case location != "" && !lasting:
		err = errors.New("a vault needs a key that lasts, and none can be kept here; set MCPHOOK_KEY")
	case location != "":
		options.Vault, err = opener.Open(ctx, location, keys)
	default:
		options.Vault, err = keptVault(ctx, keys, lasting)
	}
	return options, err
}

// guardKeys returns those of MCPHOOK_KEY, or else the kept ones. Where there is nowhere to keep a key, as in
// a read-only container, it makes one for this run.
func guardKeys() (_ *maskers.Keys, lasting bool, _ error) {
	if env, err := realEnv(); err != nil || env.Keys != nil {
		return env.Keys, true, err
	}
	keys, err := keyfile.LoadOrCreate()
	if err == nil || exists(keyfile.Path()) {
		return keys, true, err
	}
	slog.Warn("cannot keep a key, so placeholders, tokens and sealed URIs last only for this run; set MCPHOOK_KEY", "error", err)
	keys, err = maskers.ParseKeys(maskers.NewKey())
	return keys, false, err
}

// keptVault opens the file beside the key. Where there is nowhere to make one, it makes a vault for this run.
func keptVault(ctx context.Context, keys *maskers.Keys, keyLasts bool) (v *rules.Vault, _ error) {
	if keyLasts {
		path, err := keyfile.VaultPath()
		if err == nil {
			v, err = opener.Open(ctx, path, keys)
		}
		if err == nil || exists(keyfile.VaultPath()) {
			return v, err
		}
		slog.Warn("cannot keep a vault, so placeholders last only for this run; set MCPHOOK_VAULT", "error", err)
	}
	return (*rules.Vault)(rulesfile.VaultOver(vault.Temporary(), keys)), nil
}

func exists(path string, err error) bool {
	if err == nil {
		_, err = os.Lstat(path)
	}
	return err == nil
}

// identity stands for a server with no --server, the same in every run. It holds no argument, as one may be a password.
func (c *guardCommand) identity() string {
	name, whole := "", strings.Join(c.Command, "\x00")+c.Upstream
	if upstream, err := url.Parse(c.Upstream); c.Upstream == "" {
		name = filepath.Base(c.Command[0])
	} else if err == nil {
		name = upstream.Host
	}
	digest := sha256.Sum256([]byte(whole))
	return fmt.Sprintf("%s#%x", name, digest[:4])
}

// keysAsVariables lets the guard mask its own keys, which a server that reads files could show.
func keysAsVariables() (variables []string) {
	list := os.Getenv("MCPHOOK_KEY")
	if path, err := keyfile.Path(); list == "" && err == nil {
		kept, _ := os.ReadFile(path) // guardKeys has reported any fault
		list = strings.ReplaceAll(strings.TrimPrefix(string(kept), "\ufeff"), "\n", ",")
	}
	for i, key := range secrets.Split(list) {
		variables = append(variables, fmt.Sprintf("GUARD_%d_SECRET=%s", i, key))
	}
	return variables
}

func serverEnvironment() []string {
	return slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(strings.ToUpper(variable), "MCPHOOK_") })
}
