package vault_test

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcphook/mcphook/internal/mask/placeholder"
	"github.com/mcphook/mcphook/internal/testkit/expect"
	"github.com/mcphook/mcphook/internal/testkit/redistest"
	"github.com/mcphook/mcphook/internal/vault"
	"github.com/mcphook/mcphook/internal/vault/redis"
	"github.com/mcphook/mcphook/internal/vault/sqlite"
	"github.com/mcphook/mcphook/maskers"
)

// A site connects to one store, as a new process would.
type site func() vault.Store

func eachStore(t *testing.T, test func(*testing.T, site)) {
	t.Run("temporary", func(t *testing.T) {
		store := vault.Temporary()
		test(t, func() vault.Store { return store })
	})
	t.Run("sqlite", func(t *testing.T) { test(t, fileSite(filepath.Join(t.TempDir(), "a b?#%", "vault.db"))) })
	t.Run("redis", func(t *testing.T) {
		url, _ := redistest.Start(t)
		test(t, redisSite(url))
	})
}

func fileSite(path string) site {
	return func() vault.Store { return expect.Must(sqlite.Open(context.Background(), path, sqlite.MaxBytes)) }
}

func redisSite(url string) site { return func() vault.Store { return expect.Must(redis.Open(url)) } }

// open takes a letter for each key.
func (s site) open(t testing.TB, keys string) *vault.Vault {
	var list []string
	for _, letter := range keys {
		list = append(list, strings.Repeat(string(letter), 32))
	}
	v := expect.Must(vault.New(s(), expect.Must(maskers.ParseKeys(strings.Join(list, ",")))))
	t.Cleanup(func() { v.Close() })
	return v
}

func secret(text string) vault.Value { return vault.Value{Kind: placeholder.Secret, Text: text} }

// give masks values as a reply would, and remembers them.
func give(ctx context.Context, v *vault.Vault, server string, spelling vault.Spelling, values ...vault.Value) (numbers []placeholder.Number, _ error) {
	batch, err := v.Begin(ctx, server)
	for settled := false; err == nil && !settled; {
		lesson := v.Memories()[0].Lesson(0)
		numbers = nil
		for i, value := range values {
			numbers = append(numbers, batch.Add(value, spelling))
			lesson.Learn(value.Kind, value.Text, i, slices.Values([]string{}))
		}
		settled, err = batch.Commit(ctx, lesson.Marks())
	}
	return numbers, err
}

func giveOne(t testing.TB, v *vault.Vault, server string, value vault.Value) placeholder.Number {
	t.Helper()
	numbers, err := give(t.Context(), v, server, vault.Spelling{}, value)
	expect.OK(t, err)
	return numbers[0]
}

// look describes an entry in a few words.
func look(t testing.TB, v *vault.Vault, server string, n placeholder.Number) string {
	t.Helper()
	l, err := v.Look(t.Context(), server, []placeholder.Number{n})
	expect.OK(t, err)
	e := l.Entry(n)
	switch {
	case e == nil:
		return "unknown"
	case !e.Given:
		return e.Text + ", another server's"
	case e.OldKey:
		return e.Text + ", old key"
	}
	return e.Text
}

func remembers(t testing.TB, v *vault.Vault, text string) (found bool) {
	t.Helper()
	_, err := v.Begin(t.Context(), "")
	expect.OK(t, err)
	for _, m := range v.Memories() {
		m.Recall(0, text, nil, func(int, int, placeholder.Kind) { found = true })
	}
	return found
}
