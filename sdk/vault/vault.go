// Package vault opens the store behind placeholders such as EMAIL_483920175512: an SQLite file, or Redis or
// Valkey for replicas.
//
//	v, err := vault.Open(ctx, "vault.db", keys)
//	r, err := rules.Load(ctx, "", rules.Options{Keys: keys, Vault: v, Placeholders: true})
//	handler, err := sdk.NewHandler(options, r.Hook())
package vault

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/mcphook/mcphook/internal/vault"
	"github.com/mcphook/mcphook/internal/vault/redis"
	"github.com/mcphook/mcphook/internal/vault/sqlite"
	"github.com/mcphook/mcphook/maskers"
	"github.com/mcphook/mcphook/sdk/rules"
)

// Open opens the vault at a redis:// or rediss:// URL, or in a file, which it makes if need be.
// Values are encrypted under the newest of the keys, and read under any.
func Open(ctx context.Context, location string, keys *maskers.Keys) (*rules.Vault, error) {
	if keys == nil {
		return nil, errors.New(`a vault needs a key; set MCPHOOK_KEY to the output of "userhook keygen"`)
	}
	store, err := openStore(ctx, location)
	if err != nil {
		return nil, fmt.Errorf("the vault cannot be opened: %w", err)
	}
	v, err := vault.New(store, keys)
	return (*rules.Vault)(v), err
}

func openStore(ctx context.Context, location string) (vault.Store, error) {
	scheme, _, isURL := strings.Cut(location, "://")
	switch {
	case location == "":
		return nil, errors.New("no file or URL is named")
	case !isURL:
		return sqlite.Open(ctx, location, sqlite.MaxBytes)
	case scheme == "redis", scheme == "rediss":
		return redis.Open(location)
	}
	return nil, errors.New("a URL must start with redis:// or rediss://, for Valkey too; give a file by its path")
}
