package vault

import (
	"cmp"
	"context"
	"encoding/binary"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mcphook/mcphook/internal/mask/placeholder"
	"github.com/mcphook/mcphook/internal/vault/memory"
)

// A Batch numbers the values of one reply. None of the numbers may be shown before Commit has settled them.
// It is not safe for concurrent use.
type Batch struct {
	vault  *Vault
	server string

	// These go by identity: a hash of a value with its server and spelling.
	numbers  map[uint64]placeholder.Number
	attempts map[uint64]byte

	pending  []pending
	contents []byte // those of pending
	scratch  []byte
}

type pending struct {
	id, identity uint64
	start, end   uint32 // in contents
}

// Begin starts on a reply of a server. It first catches up with what other processes have remembered or erased.
func (v *Vault) Begin(ctx context.Context, server string) (*Batch, error) {
	if err := v.catchUp(ctx); err != nil {
		return nil, v.outcome(err)
	}
	return &Batch{vault: v, server: serverName(server)}, nil
}

func serverName(server string) string { return strings.ReplaceAll(server, "\n", " ") }

// A Spelling says how a value stood in JSON text, which may have more escapes than it needs, as \u5f20 for 张.
type Spelling struct {
	InJSON  bool
	Escaped string // empty if it had none
}

// firstSpeltAttempt sets apart the numbers for odd spellings of values that are hardly ever escaped.
const firstSpeltAttempt = 128

// Add returns a value's number. That comes from a keyed hash, so processes agree on it without talking.
//
// A server's JSON gets back the spelling that it gave. If it gives a value in two spellings, only a second number
// can tell them apart, so the later one is treated as a collision.
func (b *Batch) Add(value Value, spelling Spelling) placeholder.Number {
	k := b.vault.keys[0]
	claims := spelling.Escaped != "" || spelling.InJSON && isOftenEscaped(value.Text)
	b.scratch = value.appendTo(append(b.scratch[:0], 0)) // the first byte is for the attempt
	size := len(b.scratch)
	b.scratch = append(append(b.scratch, 0), b.server...)
	if claims {
		b.scratch = append(append(b.scratch, 0), spelling.Escaped...)
	}
	identity := k.hash(binary.AppendUvarint(b.scratch, uint64(size)))
	if n := b.known(identity); n != 0 {
		return n
	}
	if b.scratch[0] = b.attempts[identity]; claims && !isOftenEscaped(value.Text) {
		b.scratch[0] += firstSpeltAttempt
	}
	n := placeholder.NumberFor(k.hash(b.scratch[:size]))
	b.add(identity, n, uint64(n), b.scratch[1:size])
	if claims {
		contents := binary.AppendUvarint([]byte{isSpelling, byte(value.Kind)}, uint64(len(value.Text)))
		b.add(identity, n, k.noteID(b.server, n, spellingNote), append(append(contents, value.Text...), spelling.Escaped...))
	}
	return n
}

// isOftenEscaped reports whether JSON writers differ on a text: Python escapes all but ASCII, PHP a slash, and Go < > and &.
func isOftenEscaped(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf || r < ' ' || strings.ContainsRune(`/<>&"\`, r) })
}

// Len returns how many values and notes the batch has had to store.
func (b *Batch) Len() int { return len(b.numbers) }

// Note keeps a fact about how the server showed a placeholder, as a keyed hash. [Lookup.Noted] asks for it.
func (b *Batch) Note(n placeholder.Number, fact string) {
	id := b.vault.keys[0].noteID(b.server, n, factNote+fact)
	if b.known(id) == 0 {
		b.add(id, n, id, []byte{isFact})
	}
}

const spellingNote, factNote = "s", "f"

// noteID is above the ids of placeholders and of the log.
func (k *key) noteID(server string, n placeholder.Number, about string) uint64 {
	text := binary.BigEndian.AppendUint64(make([]byte, 0, 128), uint64(n))
	return k.hash(append(append(append(text, server...), '\n'), about...))>>2 | 1<<62
}

func (b *Batch) known(identity uint64) placeholder.Number {
	if n := b.numbers[identity]; n != 0 {
		return n
	}
	return b.vault.recall(identity)
}

func (b *Batch) add(identity uint64, n placeholder.Number, id uint64, contents []byte) {
	if b.numbers == nil {
		b.numbers, b.attempts = map[uint64]placeholder.Number{}, map[uint64]byte{}
	}
	b.numbers[identity] = n
	b.pending = append(b.pending, pending{id, identity, uint32(len(b.contents)), uint32(len(b.contents) + len(contents))})
	b.contents = append(b.contents, contents...)
}

// chunk bounds a transaction, so that a large reply does not keep other processes waiting.
const chunk = 8192

// Commit stores the values, and remembers the marks. Unless the numbers are settled, one was another
// value's: mask the reply again with the same batch, and commit again.
func (b *Batch) Commit(ctx context.Context, marks []memory.Mark) (settled bool, _ error) {
	v, log := b.vault, b.vault.logEntries(marks)
	entries, logged := uint64(len(log)), Head{}
	if entries > 0 {
		logged.Epoch = v.epoch() // before the Put, since the vault may be cleared before that returns
	}
	// In order of id, a store touches each of its pages once.
	slices.SortFunc(b.pending, func(x, y pending) int { return cmp.Compare(x.id, y.id) })
	for settled = true; len(b.pending) > 0 || log != nil; log = nil {
		next := b.pending[:min(len(b.pending), chunk)]
		change := Change{Records: make([]Record, len(next)), Server: b.server, Log: log}
		for i, p := range next {
			change.Records[i] = Record{ID: p.id, Box: v.keys[0].seal(p.id, b.contents[p.start:p.end])}
		}
		receipt, err := v.store.Put(ctx, change)
		if err != nil {
			return false, v.outcome(err)
		}
		for _, i := range receipt.Taken {
			if identity := next[i].identity; b.numbers[identity] != 0 {
				delete(b.numbers, identity)
				b.attempts[identity]++
				settled = false
			}
		}
		b.pending, logged.Position = b.pending[len(next):], max(logged.Position, receipt.Logged)
	}
	if entries > 0 {
		v.remember(marks, entries, logged)
	}
	if len(b.numbers) > 0 {
		v.trustIn(b.numbers)
	}
	return settled, nil
}
