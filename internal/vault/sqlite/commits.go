package sqlite

import (
	"os"
	"sync"
)

// A commitWatch tells whether anyone has committed, at a tenth of the cost of a query, which every reply would
// otherwise make. Each commit rewrites the header of the write-ahead log's index: see sqlite.org/walformat.html.
type commitWatch struct {
	index *os.File // nil if it cannot be read
	seen  [96]byte // both copies of the header
}

// Closing a file drops every lock that the process has on it, so none is closed while any store is open.
var watched struct {
	sync.Mutex
	files []*os.File
	open  int
}

// newCommitWatch must come before the database is opened.
func newCommitWatch() *commitWatch {
	watched.Lock()
	defer watched.Unlock()
	watched.open++
	return &commitWatch{}
}

// start takes the path of the database, once that is open.
func (w *commitWatch) start(path string) {
	watched.Lock()
	defer watched.Unlock()
	if index, err := os.Open(path + "-shm"); err == nil {
		w.index, watched.files = index, append(watched.files, index)
	}
}

// changed is true if there may have been a commit since it was last asked.
func (w *commitWatch) changed() bool {
	before := w.seen
	_, err := w.index.ReadAt(w.seen[:], 0)
	return err != nil || w.seen != before
}

// reset makes the next answer true.
func (w *commitWatch) reset() { clear(w.seen[:]) }

func (*commitWatch) close() {
	watched.Lock()
	defer watched.Unlock()
	if watched.open--; watched.open > 0 {
		return
	}
	for _, file := range watched.files {
		file.Close()
	}
	watched.files = nil
}
