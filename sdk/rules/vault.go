package rules

import (
	"context"
	"crypto/rand"
	"errors"
	"sync"

	"github.com/mcphook/mcphook/internal/mask/placeholder"
	"github.com/mcphook/mcphook/internal/policy/placeholders"
	"github.com/mcphook/mcphook/internal/policy/rulesfile"
	"github.com/mcphook/mcphook/internal/vault"
	"github.com/mcphook/mcphook/internal/vault/memory"
)

// A Vault keeps what placeholders stand for. Package [github.com/mcphook/mcphook/sdk/vault] opens one, so a
// program that does not import it links no database. It is safe for concurrent use.
type Vault vault.Vault

func (v *Vault) inner() *vault.Vault { return (*vault.Vault)(v) }

// Reveal returns text with the value of each placeholder in its place, for showing an agent's answer to a person
// who may see them. One that is miscopied or unknown stays as it is. Escape the result as any other text for a page.
func (v *Vault) Reveal(ctx context.Context, text string) (string, error) {
	known, err := v.inner().Look(ctx, "", placeholder.Numbers(text))
	if err != nil {
		return "", err
	}
	revealed, _ := known.Reveal(text, func(value string) string { return value }, func(int) {})
	return revealed, nil
}

// Check fails if the vault is down, full or damaged.
func (v *Vault) Check(ctx context.Context) error { return v.inner().Check(ctx) }

// Close closes the file or the connections.
func (v *Vault) Close() error { return v.inner().Close() }

// String hides the keys from logs.
func (*Vault) String() string { return "rules.Vault" }

// Check fails if the rules have a vault that is down, full or damaged.
func (r *Rules) Check(ctx context.Context) error {
	if r.env.Vault == nil {
		return nil
	}
	return r.env.Vault.Check(ctx)
}

// prepareVault sets up what outlasts a reload.
func (r *Rules) prepareVault(options Options) error {
	r.env.Vault, r.env.Server = options.Vault.inner(), options.Server
	if options.Environment != nil {
		r.env.Secrets = sync.OnceValue(func() []string { return placeholders.SecretsIn(options.Environment) })
		go r.env.Secrets() // while the server starts
	}
	switch {
	case options.Vault == nil && (options.Placeholders || options.Restore != nil):
		return errors.New("placeholders need a vault; set MCPHOOK_VAULT to a file or a redis:// URL")
	case options.Vault == nil:
		r.env.Memory = memory.New([]byte(rand.Text()))
	case r.env.Keys == nil:
		return errors.New("rules with a vault need its keys too; set Keys, or MCPHOOK_KEY")
	case len(options.Restore) > 0:
		block, err := rulesfile.RestoreBlock(options.Restore)
		r.env.Extra = []*rulesfile.Block{block}
		return err
	}
	return nil
}
