package vault

import (
	"context"
	"errors"
	"slices"

	"github.com/mcphook/mcphook/internal/vault/memory"
)

// Memory is shared through a log of marks in the store. Each process holds the newest part of it, and reads
// what is new before it masks a reply.

// marksPerEntry bounds the log's size, along with LogSize.
const marksPerEntry = 256

// Memories returns the memory of the values that were masked under each key, newest first.
func (v *Vault) Memories() []*memory.Memory {
	all := make([]*memory.Memory, len(v.keys))
	for i, k := range v.keys {
		all[i] = k.memory
	}
	return all
}

// An entry is sealed before it has a position, so all are sealed under the first id.
func (v *Vault) logEntries(marks []memory.Mark) (boxes [][]byte) {
	for some := range slices.Chunk(marks, marksPerEntry) {
		boxes = append(boxes, v.keys[0].seal(LogStart, memory.Encode(some)))
	}
	return boxes
}

// remember adds marks that this process has just logged, as that many entries ending at last. If they directly
// follow what it has read, it need not read them back. Otherwise catchUp reads them, with those that came between.
func (v *Vault) remember(marks []memory.Mark, entries uint64, last Head) {
	v.syncing.Lock()
	defer v.syncing.Unlock()
	if v.keys[0].memory.Add(marks); last == (Head{v.head.Epoch, v.head.Position + entries}) {
		v.head = last
	}
}

// epoch returns that of the log which this process has read.
func (v *Vault) epoch() uint64 {
	v.syncing.Lock()
	defer v.syncing.Unlock()
	return v.head.Epoch
}

func isLogEntry(id uint64) bool { return id >= LogStart && id < LogStart+LogSize }

// Prepare reads the log, which the first reply would otherwise wait for. That reply reports any fault.
func (v *Vault) Prepare(ctx context.Context) { _ = v.catchUp(ctx) }

func (v *Vault) catchUp(ctx context.Context) error {
	// Asked before the lock, so that calls at once do not queue for a distant store.
	head, err := v.store.Head(ctx)
	if err != nil {
		return err
	}
	v.syncing.Lock()
	defer v.syncing.Unlock()
	if head.Epoch != v.head.Epoch || head.Position < v.head.Position { // or another call has got further meanwhile
		if head, err = v.store.Head(ctx); err != nil {
			return err
		}
	}
	// A log that has shrunk is in a store that was put back from a backup.
	erased := head.Epoch != v.head.Epoch || head.Position < v.head.Position
	if v.doubt(erased); erased {
		v.head = Head{Epoch: head.Epoch}
		for _, k := range v.keys {
			k.memory.Reset()
		}
	}
	entries, err := v.readLog(ctx, v.head.Position, head.Position)
	if err != nil {
		return err
	}
	for _, e := range slices.Backward(entries) {
		e.memory.Add(memory.Decode(e.marks))
	}
	v.head = head
	return nil
}

type logEntry struct {
	memory *memory.Memory
	marks  []byte
}

// readLog returns the entries after one position and up to another, newest first, as far as a memory can hold them.
func (v *Vault) readLog(ctx context.Context, after, last uint64) (entries []logEntry, _ error) {
	const page = 256
	after = max(after, last-min(last, LogSize))
	for room := memory.Capacity; last > after && room > 0; {
		var ids []uint64
		for ; last > after && len(ids) < page; last-- {
			ids = append(ids, LogID(last))
		}
		records, err := v.store.Get(ctx, ids)
		if err != nil {
			return nil, err
		}
		for _, r := range records {
			contents, age, err := open(v.keys, LogStart, r.Box)
			if errors.Is(err, errOtherKey) {
				continue
			} else if err != nil {
				return nil, err
			}
			entries, room = append(entries, logEntry{v.keys[age].memory, contents}), room-len(contents)/memory.MarkSize
		}
	}
	return entries, nil
}
