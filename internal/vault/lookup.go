package vault

import (
	"context"
	"encoding/binary"
	"errors"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/mcphook/mcphook/internal/mask/placeholder"
)

// An Entry is a value as the vault holds it.
type Entry struct {
	Value
	// Given says that the lookup's server gave the value.
	Given bool
	// OldKey says that it was sealed under a key other than the newest.
	OldKey bool

	key *key
}

// A Lookup reads what the placeholders in one request stand for. It is not safe for concurrent use.
type Lookup struct {
	vault   *Vault
	server  string
	entries map[placeholder.Number]*Entry
	notes   map[uint64][]byte
	stale   []Record // for Renew
}

// Look reads the entries with these numbers, for a server. Those that have expired, or whose key is gone, are left out.
func (v *Vault) Look(ctx context.Context, server string, numbers []placeholder.Number) (*Lookup, error) {
	l := &Lookup{vault: v, server: serverName(server), entries: make(map[placeholder.Number]*Entry, len(numbers)), notes: map[uint64][]byte{}}
	ids := make([]uint64, len(numbers))
	for i, n := range numbers {
		ids[i] = uint64(n)
	}
	return l, l.read(ctx, ids, func(r Record, contents []byte, age int) {
		if value, isValue := valueIn(contents); isValue {
			l.entries[placeholder.Number(r.ID)] = &Entry{value, slices.Contains(r.Servers, l.server), age > 0, v.keys[age]}
		}
	})
}

func (l *Lookup) read(ctx context.Context, ids []uint64, visit func(r Record, contents []byte, age int)) error {
	slices.Sort(ids)
	for some := range slices.Chunk(slices.Compact(ids), chunk) {
		records, err := l.vault.store.Get(ctx, some)
		if err != nil {
			return failure(err)
		}
		for _, r := range records {
			contents, age, err := open(l.vault.keys, r.ID, r.Box)
			if errors.Is(err, errOtherKey) {
				continue
			} else if err != nil {
				return failure(err)
			}
			if visit(r, contents, age); r.IsStale() {
				l.stale = append(l.stale, r)
			}
		}
	}
	return nil
}

// Entry returns what a number stands for, or nil.
func (l *Lookup) Entry(n placeholder.Number) *Entry { return l.entries[n] }

// Entries yields all that were found, in no order.
func (l *Lookup) Entries() iter.Seq[*Entry] { return maps.Values(l.entries) }

// Reveal returns text with each placeholder's value in its place, as show writes it, for a person to read.
// One that is miscopied or unknown stays, and bad gets its offset.
func (l *Lookup) Reveal(text string, show func(value string) string, bad func(offset int)) (_ string, revealed int) {
	var out strings.Builder
	done := 0
	for m := range placeholder.Find(text) {
		if e := l.Entry(m.Number); e != nil && (m.Bare || m.Kind == e.Kind) {
			out.WriteString(text[done:m.Start])
			out.WriteString(show(e.Text))
			done, revealed = m.End-len(m.Tail), revealed+1
		} else if m.Sure {
			bad(m.Start)
		}
	}
	out.WriteString(text[done:])
	return out.String(), revealed
}

// A Question is about the placeholder with a number. With no Fact, it asks for the spelling.
type Question struct {
	Number placeholder.Number
	Fact   string
}

func (l *Lookup) noteID(q Question) uint64 {
	about := spellingNote
	if q.Fact != "" {
		about = factNote + q.Fact
	}
	return l.entries[q.Number].key.noteID(l.server, q.Number, about)
}

// Ask reads the notes that Noted and Spelling will be asked for. Each number must have an Entry.
func (l *Lookup) Ask(ctx context.Context, questions []Question) error {
	ids := make([]uint64, len(questions))
	for i, q := range questions {
		ids[i] = l.noteID(q)
	}
	return l.read(ctx, ids, func(r Record, contents []byte, _ int) { l.notes[r.ID] = contents })
}

// Noted reports whether [Batch.Note] kept this fact for the server.
func (l *Lookup) Noted(n placeholder.Number, fact string) bool {
	return l.notes[l.noteID(Question{n, fact})] != nil
}

// Spelling returns the needless escapes with which the server's JSON wrote a value, or "".
func (l *Lookup) Spelling(n placeholder.Number) string {
	_, spelling := spellingIn(l.notes[l.noteID(Question{Number: n})])
	return spelling
}

func spellingIn(contents []byte) (value, spelling string) {
	if len(contents) < 3 || contents[0] != isSpelling {
		return "", ""
	}
	length, width := binary.Uvarint(contents[2:])
	both := string(contents[2+width:])
	return both[:length], both[length:]
}

// Renew starts the life of what was read again, as it has been used. It gives no server anything new.
func (l *Lookup) Renew(ctx context.Context) error {
	byServer := map[string][]Record{}
	for _, r := range l.stale {
		byServer[r.Servers[0]] = append(byServer[r.Servers[0]], r)
	}
	for server, records := range byServer {
		for some := range slices.Chunk(records, chunk) {
			if _, err := l.vault.store.Put(ctx, Change{Records: some, Server: server}); err != nil {
				return failure(err)
			}
		}
	}
	return nil
}
