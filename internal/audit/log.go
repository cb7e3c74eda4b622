package audit

import (
	"errors"
	"io"
	"log/slog"
	"os"
	"sync"

	"github.com/mcphook/mcphook/internal/serve/stall"
)

// ErrBlocked is why lines are refused while an earlier one waits for its reader.
var ErrBlocked = errors.New("the audit log is blocked, because nothing reads it; calls are refused until something does")

// Log writes lines. It does not buffer, because Function Compute freezes an instance as soon as it has replied.
// It is safe for concurrent use.
type Log struct {
	failures *slog.Logger
	watch    *stall.Watch // nil if out has no reader to wait for

	mu   sync.Mutex
	out  io.Writer
	json encoder
	torn bool // the last line was written in part
}

// Open returns a log that appends to the file at path, and tells failures why a write failed.
// If maxBytes is above zero, a file that has reached that size moves to [Previous] and a new one begins.
func Open(path string, maxBytes int64, failures *slog.Logger) (*Log, error) {
	f, err := openFile(path, maxBytes)
	if err != nil {
		return nil, err
	}
	return &Log{failures: failures, out: f, watch: watchFor(f.File, failures), torn: f.endsInMidLine()}, nil
}

// To returns a log that writes to out, and tells failures why a write failed.
func To(out io.Writer, failures *slog.Logger) *Log {
	return &Log{failures: failures, out: out, watch: watchFor(out, failures)}
}

// watchFor returns nil for a file on disk, since watching a write costs a goroutine.
func watchFor(out io.Writer, failures *slog.Logger) *stall.Watch {
	if file, isFile := out.(*os.File); isFile {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return nil
		}
	}
	return &stall.Watch{Began: func() { failures.Error("cannot write the audit log", "error", ErrBlocked) }}
}

// Reopen starts on whatever file is now at the log's path. If it fails, the old one stays in use.
func (l *Log) Reopen() error { return l.withFile((*file).reopen) }

// Close closes a file that Open opened.
func (l *Log) Close() error { return l.withFile((*file).Close) }

func (l *Log) withFile(do func(*file) error) error {
	f, isOurs := l.out.(*file)
	if !isOurs || l.Blocked() {
		return nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	return do(f)
}

// Blocked reports whether a line is waiting for a reader that has stopped.
func (l *Log) Blocked() bool { return l.watch != nil && l.watch.Stalled() }

// Write adds a line. If that fails, what the line is about must not happen.
func (l *Log) Write(line *Line) error {
	if l.watch == nil {
		return l.write(line)
	}
	err := l.watch.Do(func() error { return l.write(line) })
	if errors.Is(err, stall.Err) {
		return ErrBlocked
	}
	return err
}

func (l *Log) write(line *Line) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.json.out = l.json.out[:0]; l.torn {
		l.json.raw("\n")
	}
	l.json.line(line)
	n, err := l.out.Write(l.json.out)
	if n > 0 {
		l.torn = err != nil
	}
	if err != nil {
		l.failures.Error("cannot write the audit log", "error", err)
	}
	return err
}
