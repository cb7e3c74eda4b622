// Package process runs a program so that it ends, with all that it has started, when its parent does.
package process

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"sync/atomic"
	"time"
)

// drainWait is how long an ended tree's output may be silent. A process that left the tree could hold it open.
const drainWait = 200 * time.Millisecond

// Tree is a running program and its descendants.
type Tree struct {
	cmd     *exec.Cmd
	in      *os.File
	group   group
	outputs [2]*output
	exited  chan struct{}
}

// Start starts cmd as a client would have, with pipes for its standard streams.
func Start(cmd *exec.Cmd) (*Tree, error) {
	if errors.Is(cmd.Err, exec.ErrDot) { // Go alone refuses a program on a relative entry of PATH
		cmd.Err = nil
	}
	// Unlike the pipes that exec makes, these can still be read once the program has been waited for.
	stdin, in, inErr := os.Pipe()
	out, stdout, outErr := os.Pipe()
	log, stderr, logErr := os.Pipe()
	defer closeAll(stdin, stdout, stderr)
	t := &Tree{in: in, outputs: [2]*output{{file: out}, {file: log}}, exited: make(chan struct{})}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, stdout, stderr
	err := errors.Join(inErr, outErr, logErr)
	if err == nil {
		t.cmd, t.group, err = startGroup(cmd)
	}
	if err != nil {
		closeAll(in, out, log)
		return nil, err
	}
	go func() {
		_ = t.cmd.Wait() // Stop gives the outcome
		close(t.exited)
	}()
	return t, nil
}

func closeAll(files ...*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}

// Streams returns the program's standard input, output and error.
func (t *Tree) Streams() (in io.WriteCloser, out, log io.Reader) {
	return t.in, t.outputs[0], t.outputs[1]
}

// Exited is closed when the program itself has ended.
func (t *Tree) Exited() <-chan struct{} { return t.exited }

// Stop ends what is left of the tree, and returns the program's exit code: as in a shell, 128 more than the
// signal if one ended it. Its streams end once what was written to them has been read.
func (t *Tree) Stop() int {
	t.group.stop()
	_ = t.cmd.Process.Kill() // in case it has left the group
	<-t.exited
	for _, o := range t.outputs {
		o.draining.Store(true)
		o.limitWait()
	}
	return exitCode(t.cmd.ProcessState)
}

type output struct {
	file     *os.File
	draining atomic.Bool
}

// limitWait does nothing on Windows, where no process can leave the tree.
func (o *output) limitWait() { _ = o.file.SetReadDeadline(time.Now().Add(drainWait)) }

func (o *output) Read(p []byte) (int, error) {
	if o.draining.Load() {
		o.limitWait()
	}
	n, err := o.file.Read(p)
	if err != nil {
		_ = o.file.Close()
	}
	return n, err
}
