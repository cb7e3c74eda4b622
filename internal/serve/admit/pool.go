package admit

import (
	"context"
	"sync"
	"time"
)

// A Pool bounds the memory of messages whose size is not known until they have arrived, such as the events of
// a stream. Each takes room as it grows, so a slow sender holds only what it has sent.
//
// A full pool of half-read messages would wait for ever. So one message at a time may overdraw it, and finish.
type Pool struct {
	size int
	// patience is how long a message that overdraws the pool may take to arrive, since others wait for it.
	patience time.Duration

	mu        sync.Mutex
	held      int
	overdrawn bool
	released  chan struct{} // closed and replaced at each release
}

// NewPool returns a pool of size bytes. A message that overdraws it and has not arrived within patience is evicted.
func NewPool(size int, patience time.Duration) *Pool {
	return &Pool{size: size, patience: patience, released: make(chan struct{})}
}

// A Hold is one message's room in a pool.
type Hold struct {
	Pool *Pool
	// Evict must make the message's owner give up and call Release.
	Evict func()

	size, taken int
	overdraft   *time.Timer // set while this message is the one that overdraws
}

// Grow waits for room for n more bytes.
func (h *Hold) Grow(ctx context.Context, n int) error {
	if h.size += n; h.size <= head {
		return nil
	}
	for h.overdraft == nil {
		released := h.take(n)
		if released == nil {
			break
		}
		select {
		case <-released:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// take returns nil if it found room, and otherwise what to wait for.
func (h *Hold) take(n int) <-chan struct{} {
	p := h.Pool
	p.mu.Lock()
	defer p.mu.Unlock()
	room := p.size
	if h.size <= small { // so that it does not wait behind large ones
		room += p.size / 4
	}
	switch {
	case p.held+n <= room:
		p.held, h.taken = p.held+n, h.taken+n
	case p.overdrawn:
		return p.released
	default:
		p.overdrawn, h.overdraft = true, time.AfterFunc(p.patience, h.Evict)
	}
	return nil
}

// Arrived says that the message is whole. It keeps its room, and is no longer evicted however long it is worked on.
func (h *Hold) Arrived() {
	if h.overdraft != nil {
		h.overdraft.Stop()
	}
}

// Release gives the room back. The hold may then serve for another message.
func (h *Hold) Release() {
	if h.size = 0; h.taken == 0 && h.overdraft == nil {
		return
	}
	p := h.Pool
	p.mu.Lock()
	defer p.mu.Unlock()
	if h.overdraft != nil {
		h.overdraft.Stop()
		p.overdrawn, h.overdraft = false, nil
	}
	p.held, h.taken = p.held-h.taken, 0
	close(p.released)
	p.released = make(chan struct{})
}
