// Package arena lends the memory for one call's large documents, and takes it back for the next call. Fresh memory
// must be cleared, fetched into the processor's cache and collected, which is a tenth of a call under path rules.
//
// Only a door that runs none but this module's hooks may open an arena, since a user's hook may keep what it is given.
package arena

import (
	"context"
	"sync"
)

// mostKept covers a call with a 2 MB body. Larger calls are rare, and their memory would stay resident.
const mostKept = 5 << 20

// An Arena is for one goroutine. A nil one lends fresh memory.
type Arena struct {
	block *[]byte // nil until something is lent
	lent  int     // bytes asked for; what the block had no room for came from the heap
}

var blocks = sync.Pool{New: func() any { return new([]byte) }}

type key struct{}

// Open returns a new arena, and a context that carries it.
func Open(ctx context.Context) (*Arena, context.Context) {
	a := new(Arena)
	return a, context.WithValue(ctx, key{}, a)
}

// Of returns the arena that ctx carries, or nil.
func Of(ctx context.Context) *Arena {
	a, _ := ctx.Value(key{}).(*Arena)
	return a
}

// Lend returns an empty slice with room for size bytes. The room may hold an earlier call's data, so only append to it.
func (a *Arena) Lend(size int) []byte {
	if a != nil {
		if a.block == nil {
			a.block = blocks.Get().(*[]byte)
		}
		if a.lent += size; a.lent <= len(*a.block) {
			return (*a.block)[a.lent-size:][:0:size]
		}
	}
	return make([]byte, 0, size)
}

// Close takes back all that was lent, which must no longer be in use. A block that was too small grows for the next call.
func (a *Arena) Close() {
	if a.block == nil {
		return
	}
	if a.lent > len(*a.block) && a.lent <= mostKept {
		*a.block = make([]byte, min(a.lent+a.lent/4, mostKept))
	}
	blocks.Put(a.block)
	*a = Arena{}
}
