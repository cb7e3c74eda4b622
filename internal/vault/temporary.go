package vault

import (
	"bytes"
	"context"
	"slices"
	"sync"
	"time"
)

// Temporary returns a store in this process's memory, for trials and for a guard that can keep no file.
func Temporary() Store { return &temporary{records: map[uint64]Record{}} }

// Discarding returns a store that keeps no value, for shadow mode, in which no placeholder is shown.
func Discarding() Store { return discarding{Temporary()} }

type discarding struct{ Store }

func (discarding) Put(context.Context, Change) (Receipt, error) { return Receipt{}, nil }

const maxTemporaryBytes = 256 << 20

type temporary struct {
	mu      sync.Mutex
	records map[uint64]Record
	size    int
	head    Head
}

func sizeOf(r Record) int { return len(r.Box) + 128 }

func (t *temporary) Put(_ context.Context, change Change) (receipt Receipt, _ error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if err := t.makeRoom(); err != nil {
		return receipt, err
	}
	for i, r := range change.Records {
		old, exists := t.live(r.ID)
		if exists && !bytes.Equal(old.Box, r.Box) {
			receipt.Taken = append(receipt.Taken, i)
			continue
		}
		if r.Servers = old.Servers; !slices.Contains(r.Servers, change.Server) {
			r.Servers = append(slices.Clip(r.Servers), change.Server)
		}
		t.set(r)
	}
	for _, box := range change.Log {
		t.head.Position++
		t.set(Record{ID: LogID(t.head.Position), Box: box})
		receipt.Logged = t.head.Position
	}
	return receipt, nil
}

func (t *temporary) live(id uint64) (Record, bool) {
	if r := t.records[id]; time.Now().Before(r.Expires) {
		return r, true
	}
	return Record{}, false
}

func (t *temporary) set(r Record) {
	t.remove(r.ID)
	r.Expires = time.Now().Add(Lifetime)
	t.records[r.ID], t.size = r, t.size+sizeOf(r)
}

func (t *temporary) remove(id uint64) {
	if r, exists := t.records[id]; exists {
		t.size -= sizeOf(r)
		delete(t.records, id)
	}
}

func (t *temporary) makeRoom() error {
	if t.size < maxTemporaryBytes {
		return nil
	}
	for id := range t.records {
		if _, lives := t.live(id); !lives {
			t.remove(id)
		}
	}
	if t.size >= maxTemporaryBytes {
		return ErrFull
	}
	return nil
}

func (t *temporary) Get(_ context.Context, ids []uint64) (found []Record, _ error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, id := range ids {
		if r, lives := t.live(id); lives {
			found = append(found, r)
		}
	}
	return found, nil
}

func (t *temporary) Each(_ context.Context, visit func(Record)) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	for id := range t.records {
		if r, lives := t.live(id); lives {
			visit(r)
		}
	}
	return nil
}

func (t *temporary) Head(context.Context) (Head, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.head, nil
}

func (t *temporary) Replace(_ context.Context, records []Record) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, r := range records {
		if old, lives := t.live(r.ID); lives && r.Box != nil {
			t.set(Record{ID: r.ID, Box: r.Box, Servers: old.Servers})
		} else {
			t.remove(r.ID)
		}
	}
	t.head.Epoch++
	return nil
}

func (t *temporary) Clear(context.Context) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.records, t.size, t.head = map[uint64]Record{}, 0, Head{Epoch: t.head.Epoch + 1}
	return nil
}

func (t *temporary) Check(context.Context) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.makeRoom()
}

func (*temporary) Close() error { return nil }
