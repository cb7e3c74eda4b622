package vault

import (
	"context"
	"errors"
	"time"
)

// Version is that of the stored format: the ids, the sealing and each store's layout.
const Version = 1

// Lifetime is how long a record lasts after its last use.
const Lifetime = 30 * 24 * time.Hour

// ErrFull is the error of a store that has reached its size.
var ErrFull = errors.New("it is full")

// A Record is something sealed, under a number. A store never sees what is inside.
type Record struct {
	ID  uint64 // below 1<<63
	Box []byte

	// Get and Each set these.
	Servers []string // those that gave it
	Expires time.Time
}

// IsStale reports whether a record was last used long enough ago to be worth a write that renews it.
func (r Record) IsStale() bool {
	return time.Until(r.Expires) < Lifetime-time.Hour && len(r.Servers) > 0
}

// A Change is what one reply adds.
type Change struct {
	// Records are added for Server. One that is there with the same box gains the server, and its life starts again.
	Records []Record
	Server  string // has no line break
	// Log is appended. Each entry gets the next position, and is stored under LogID(position) in place of what was there.
	Log [][]byte
}

// A Receipt says what became of a change.
type Receipt struct {
	Taken  []int  // the positions of the records that were left out
	Logged uint64 // the position that its last entry got in the log, if it had any
}

// A Head is where a store's log ends. The Epoch changes whenever something was erased.
type Head struct{ Epoch, Position uint64 }

// The log is a ring of records, with ids above every placeholder's.
const (
	LogStart = 2e12
	LogSize  = 1 << 14
)

// LogID returns the id of the log's entry at a position.
func LogID(position uint64) uint64 { return LogStart + position%LogSize }

// A Store keeps records for Lifetime, for any number of processes at once.
type Store interface {
	// Put returns once the change would outlive the process. It leaves out the records whose ids hold another box.
	Put(ctx context.Context, change Change) (Receipt, error)
	// Get returns those of the records that exist, in any order.
	Get(ctx context.Context, ids []uint64) ([]Record, error)
	// Each visits every record. visit must not call the store.
	Each(ctx context.Context, visit func(Record)) error
	Head(ctx context.Context) (Head, error)
	// Replace gives records new boxes, erases those whose Box is nil, and starts a new epoch.
	Replace(ctx context.Context, records []Record) error
	// Clear erases everything, and starts a new epoch.
	Clear(ctx context.Context) error
	// Check fails if the store is damaged or has no room.
	Check(ctx context.Context) error
	Close() error
}
