package audit

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// A file is a log on disk, which other processes may be appending to as well. Each line is one write.
type file struct {
	path     string
	maxBytes int64 // 0 for no limit
	*os.File
}

func openFile(path string, maxBytes int64) (*file, error) {
	f := &file{path: path, maxBytes: maxBytes}
	return f, f.reopen()
}

// reopen starts on whatever is now at the path. If it fails, the old file stays in use.
func (f *file) reopen() error {
	opened, err := os.OpenFile(f.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	old := f.File
	if f.File = opened; old == nil {
		return nil
	}
	return old.Close()
}

// Previous returns where a bounded log's older lines are kept: audit.jsonl gives audit.1.jsonl.
func Previous(path string) string {
	extension := filepath.Ext(path)
	return strings.TrimSuffix(path, extension) + ".1" + extension
}

func (f *file) Write(line []byte) (int, error) {
	if f.maxBytes > 0 {
		if err := f.makeRoom(); err != nil {
			return 0, err
		}
	}
	return f.File.Write(line)
}

// makeRoom sets a full file aside, in place of the one before it, and starts a new one.
func (f *file) makeRoom() error {
	if size, err := f.Seek(0, io.SeekEnd); err == nil && size < f.maxBytes { // much quicker than Stat
		return nil
	}
	ours, err := f.Stat()
	if err != nil || ours.Size() < f.maxBytes {
		return err
	}
	// Another process may have set it aside already. Its new file must not then replace the full one.
	// Nor is a link moved, such as /dev/stderr.
	named, err := os.Lstat(f.path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err == nil && os.SameFile(ours, named) {
		// Windows renames no file that is open. While another process has it open there, it goes on growing.
		_ = f.Close()
		f.File = nil
		_ = os.Rename(f.path, Previous(f.path))
	}
	return f.reopen()
}

// endsInMidLine reports whether an earlier write was cut short, which would spoil the next line too.
func (f *file) endsInMidLine() bool {
	info, err := f.Stat()
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return false
	}
	log, err := os.Open(f.path)
	if err != nil {
		return false // the user may be allowed only to append
	}
	defer log.Close()
	var last [1]byte
	_, err = log.ReadAt(last[:], info.Size()-1)
	return err == nil && last[0] != '\n'
}
