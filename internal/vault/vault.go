// Package vault keeps what placeholders stand for, and shares the memory of masked values between processes.
// It links no database: those are the packages below it.
package vault

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcphook/mcphook/internal/mask/placeholder"
)

// A Vault is a store and the keys to it. It is safe for concurrent use.
type Vault struct {
	store Store
	keys  []*key // newest first

	failing atomic.Bool // the last write, or reading of the log, failed

	syncing sync.Mutex
	head    Head // as far as the log has been read

	mu sync.Mutex
	// stored holds what this process has committed lately, so that a call with known values writes nothing.
	stored map[uint64]placeholder.Number
	since  time.Time
}

const (
	maxStored = 1 << 16
	// trust is how long a commit is relied on. After that a value is stored again, which renews its life.
	trust = time.Minute
)

// Keys are a user's, as maskers.Keys are.
type Keys interface {
	// Derive returns a secret from each key, newest first.
	Derive(purpose string, size int) ([][]byte, error)
}

// New returns the vault in a store, which it will close.
func New(store Store, keys Keys) (*Vault, error) {
	material, err := keys.Derive(keyPurpose, keySize)
	if err != nil {
		return nil, err
	}
	v := &Vault{store: store}
	for _, secret := range material {
		k, err := newKey(secret)
		if err != nil {
			return nil, err
		}
		v.keys = append(v.keys, k)
	}
	return v, nil
}

// Error says why the vault cannot be used. It holds no payload value, so the agent may read it.
type Error struct{ cause error }

func (e *Error) Error() string { return "the vault cannot be used: " + e.cause.Error() }

func (e *Error) Unwrap() error { return e.cause }

func failure(err error) error {
	if err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	return &Error{err}
}

// Check fails if the vault is down, full or damaged.
func (v *Vault) Check(ctx context.Context) error { return failure(v.store.Check(ctx)) }

// Recheck is Check if the vault has failed lately, and otherwise costs nothing. It is for before a call, which
// should not run if its result would be refused.
func (v *Vault) Recheck(ctx context.Context) error {
	if !v.failing.Load() {
		return nil
	}
	return v.outcome(v.store.Check(ctx))
}

func (v *Vault) outcome(err error) error {
	v.failing.Store(err != nil)
	return failure(err)
}

// Close closes the store.
func (v *Vault) Close() error { return v.store.Close() }

// String hides the keys from logs.
func (*Vault) String() string { return "vault" }

// A Value is what one placeholder stands for.
type Value struct {
	Kind   placeholder.Kind
	Text   string
	Number bool // it was a JSON number
}

// The first byte of a record's contents says what it is. The second is a kind.
const (
	isText     = 't'
	isNumber   = 'n'
	isSpelling = 's' // then the length of the value, the value, and how a server's JSON writes it
	isFact     = 'f'
)

func (v Value) appendTo(contents []byte) []byte {
	sort := byte(isText)
	if v.Number {
		sort = isNumber
	}
	return append(append(contents, sort, byte(v.Kind)), v.Text...)
}

func valueIn(contents []byte) (Value, bool) {
	if len(contents) < 2 || int(contents[1]) >= len(placeholder.Kinds) {
		return Value{}, false
	}
	v := Value{Kind: placeholder.Kind(contents[1]), Text: string(contents[2:]), Number: contents[0] == isNumber}
	return v, contents[0] == isText || v.Number
}

// recall returns the number under which something was stored lately, or 0.
func (v *Vault) recall(identity uint64) placeholder.Number {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.stored[identity]
}

// trustIn notes what a batch has committed.
func (v *Vault) trustIn(committed map[uint64]placeholder.Number) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if len(committed) > maxStored {
		return
	}
	if v.stored == nil || len(v.stored)+len(committed) > maxStored {
		v.stored, v.since = map[uint64]placeholder.Number{}, time.Now()
	}
	maps.Copy(v.stored, committed)
}

// doubt forgets what was committed, if that was long ago or something has been erased since.
func (v *Vault) doubt(erased bool) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if erased || time.Since(v.since) > trust {
		v.stored = nil
	}
}

// NewerError is the error of a store that a later release has written.
func NewerError(version int) error {
	return fmt.Errorf("it has format %d, and this program reads format %d; upgrade userhook", version, Version)
}
