package vault

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"hash"
	"sync"

	"github.com/dchest/siphash"

	"github.com/mcphook/mcphook/internal/vault/memory"
)

// What a vault derives from each of the user's keys.
const (
	keyPurpose = "mcphook vault 1"
	keySize    = nameSize + 32 + 32 + 16 + memory.KeySize
)

const nameSize, nonceSize = 4, 12

var (
	errOtherKey = errors.New("a record was sealed under a key that is not held")
	errDamaged  = errors.New("it is damaged: a record does not open")
)

// A key seals records and numbers them. A box is the key's name, a nonce and AES-256-GCM with the record's id as
// associated data. The nonce is an HMAC of the id and the contents, so equal contents give equal boxes, and a
// store can tell a collision from a repeat without a key.
type key struct {
	name   []byte
	cipher cipher.AEAD
	macs   sync.Pool
	hash   func(data []byte) uint64
	memory *memory.Memory // of the values that were masked under this key
}

func newKey(material []byte) (*key, error) {
	next := bytes.NewBuffer(material).Next
	k := &key{name: next(nameSize)}
	block, err := aes.NewCipher(next(32))
	if err != nil {
		return nil, err
	}
	macKey, k0, k1 := next(32), binary.LittleEndian.Uint64(next(8)), binary.LittleEndian.Uint64(next(8))
	k.macs.New = func() any { return hmac.New(sha256.New, macKey) }
	k.hash = func(data []byte) uint64 { return siphash.Hash(k0, k1, data) }
	k.memory = memory.New(next(memory.KeySize))
	k.cipher, err = cipher.NewGCM(block)
	return k, err
}

func (k *key) seal(id uint64, contents []byte) []byte {
	// The id waits at the box's end, past where the ciphertext will stop.
	size := nameSize + nonceSize + len(contents) + k.cipher.Overhead()
	room := make([]byte, size+8)
	associated := binary.BigEndian.AppendUint64(room[size:size], id)
	mac := k.macs.Get().(hash.Hash)
	defer k.macs.Put(mac)
	mac.Reset()
	mac.Write(associated)
	mac.Write(contents)
	box := mac.Sum(append(room[:0:size], k.name...))[:nameSize+nonceSize]
	return k.cipher.Seal(box, box[nameSize:], contents, associated)
}

// open returns a box's contents, and the position of its key.
func open(keys []*key, id uint64, box []byte) (contents []byte, age int, err error) {
	if len(box) < nameSize+nonceSize {
		return nil, 0, errDamaged
	}
	for age, k := range keys {
		if !bytes.HasPrefix(box, k.name) {
			continue
		}
		contents, err := k.cipher.Open(nil, box[nameSize:][:nonceSize], box[nameSize+nonceSize:], binary.BigEndian.AppendUint64(nil, id))
		if err != nil {
			return nil, 0, errDamaged
		}
		return contents, age, nil
	}
	return nil, 0, errOtherKey
}
