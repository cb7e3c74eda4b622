package maskers

import (
	"context"
	"crypto/hkdf"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"sync"

	"github.com/mcphook/mcphook/internal/mask/token"
	"github.com/mcphook/mcphook/internal/text/secrets"
)

// Keys are the secrets behind tokens, hashes and keyed audit IDs. The newest makes them all;
// the others only open old tokens. Keys are safe for concurrent use, and printing them shows no secret.
type Keys struct {
	tokens, uris []token.Key
	hash, audit  digest
	derivers     []func(purpose string, size int) ([]byte, error)
}

// Anything shorter is more likely a typed password or a cut-off paste than a random key.
const shortestKey = 32

// NewKey returns a new random key for ParseKeys.
func NewKey() string {
	key := make([]byte, 32)
	_, _ = rand.Read(key) // it never fails
	return hex.EncodeToString(key)
}

// ParseKeys reads a comma-separated list of keys, newest first. A key is any random text of 32 characters or more.
func ParseKeys(list string) (*Keys, error) {
	var keys Keys
	for _, key := range secrets.Split(list) {
		if len(key) < shortestKey {
			return nil, fmt.Errorf("key %d is shorter than %d characters", len(keys.tokens)+1, shortestKey)
		}
		if err := keys.add([]byte(key)); err != nil {
			return nil, err
		}
	}
	if keys.tokens == nil {
		return nil, errors.New("there is no key")
	}
	return &keys, nil
}

func (k *Keys) add(secret []byte) error {
	material, err := hkdf.Key(sha256.New, secret, nil, "mcphook subkeys 1", token.KeySize+2*sha256.Size)
	if err != nil {
		return err
	}
	if k.tokens == nil {
		k.hash, k.audit = keyedDigest(material[token.KeySize:][:sha256.Size]), keyedDigest(material[token.KeySize+sha256.Size:])
	}
	tokenKey, err := token.NewKey(material[:token.KeySize])
	if err != nil {
		return err
	}
	k.tokens = append(k.tokens, tokenKey)
	k.derivers = append(k.derivers, func(purpose string, size int) ([]byte, error) {
		return hkdf.Key(sha256.New, secret, []byte("derived"), purpose, size)
	})
	return k.addURIKey(secret)
}

// Derive returns a secret of its own for a purpose, such as a vault's, from each key, newest first.
func (k *Keys) Derive(purpose string, size int) ([][]byte, error) {
	derived := make([][]byte, len(k.derivers))
	for i, derive := range k.derivers {
		var err error
		if derived[i], err = derive(purpose, size); err != nil {
			return nil, err
		}
	}
	return derived, nil
}

// String hides the keys from logs.
func (*Keys) String() string { return "maskers.Keys" }

// Hash returns a mask that gives a stable pseudonym: hash_ and 16 hex digits.
func (k *Keys) Hash() Mask {
	return ContextFunc(func(_ context.Context, value string) (string, error) {
		return "hash_" + k.hash([]byte(value)), nil
	})
}

// AuditID is the package's AuditID with HMAC-SHA256, so that it tells nothing about the body.
func (k *Keys) AuditID(body []byte) string { return "audit_" + k.audit(body) }

// AuditID returns AgentRun's reference ID for an unmasked body: audit_ and 16 hex digits of its SHA-256.
// Whoever knows the rest of a small body can find the masked digits by trying them all; prefer [Keys.AuditID].
func AuditID(body []byte) string {
	sum := sha256.Sum256(body)
	return "audit_" + hex.EncodeToString(sum[:8])
}

// A digest keeps its key inside a function, where no verb of fmt can reach it.
type digest func(data []byte) string

func keyedDigest(key []byte) digest {
	macs := sync.Pool{New: func() any { return hmac.New(sha256.New, key) }}
	return func(data []byte) string {
		mac := macs.Get().(hash.Hash)
		defer macs.Put(mac)
		mac.Reset()
		mac.Write(data)
		return hex.EncodeToString(mac.Sum(nil)[:8])
	}
}
