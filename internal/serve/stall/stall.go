// Package stall keeps a pipe that nobody reads from holding up the program that writes to it.
package stall

import (
	"bytes"
	"errors"
	"io"
	"sync"
	"sync/atomic"
	"time"
)

// patience is how long a write may take. AgentRun's proxy gives up on a hook after five seconds.
const patience = 2 * time.Second

// Err is the error of a write that outlasted its caller's patience, and of each one after it until that ends.
var Err = errors.New("nothing reads it")

// A Watch runs the writes to one pipe. The zero value is ready for use.
type Watch struct {
	// Began, if set, is called when the pipe stalls. It may itself stall.
	Began func()
	stuck atomic.Int32
}

// Stalled reports whether a write is still waiting for the reader.
func (w *Watch) Stalled() bool { return w.stuck.Load() > 0 }

// Do runs write, which may go on after Do has returned Err.
func (w *Watch) Do(write func() error) error {
	if w.Stalled() {
		return Err
	}
	var err error
	written := make(chan struct{})
	go func() {
		defer close(written)
		err = write()
	}()
	timer := time.NewTimer(patience)
	defer timer.Stop()
	select {
	case <-written:
		return err
	case <-timer.C:
	}
	first := w.stuck.Add(1) == 1
	go func() {
		if first && w.Began != nil {
			w.Began()
		}
		<-written
		w.stuck.Add(-1)
	}()
	return Err
}

// Dropping returns a writer that drops what it is given while out is stalled. It is safe for concurrent use.
func Dropping(out io.Writer) io.Writer { return &dropping{out: out} }

type dropping struct {
	watch Watch
	mu    sync.Mutex
	out   io.Writer
}

func (d *dropping) Write(p []byte) (int, error) {
	text := bytes.Clone(p) // the write may outlast this call
	return len(p), d.watch.Do(func() error {
		d.mu.Lock()
		defer d.mu.Unlock()
		_, err := d.out.Write(text)
		return err
	})
}
