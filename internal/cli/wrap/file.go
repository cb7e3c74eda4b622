package wrap

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/mcphook/mcphook/internal/cli/keyfile"
)

// Claude Code keeps its history in the same file as its servers, so this is generous.
const maxFileBytes = 128 << 20

// File is a client's configuration as it was read.
type File struct {
	Data []byte
	name string // as the user gave it
	path string // with symbolic links resolved, so that replacing the file keeps them
	info fs.FileInfo
}

// Read reads the configuration at path.
func Read(path string) (*File, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a file; name the client's configuration", path)
	case info.Size() > maxFileBytes:
		return nil, fmt.Errorf("%s is over %d MiB", path, maxFileBytes>>20)
	}
	f := &File{name: path, info: info}
	if f.path, err = filepath.EvalSymlinks(path); err != nil {
		return nil, err
	}
	f.Data, err = os.ReadFile(f.path)
	return f, err
}

// Replace backs the file up, and then gives it new contents in one step, with the same mode and owner.
func (f *File) Replace(data []byte) (backup string, err error) {
	if f.info.Mode().Perm()&0o200 == 0 {
		return "", errors.New("the file is read-only")
	}
	draft, err := writeNew(filepath.Dir(f.path), ".userhook-*", data)
	if err != nil {
		return "", err
	}
	defer os.Remove(draft)
	if err := errors.Join(copyOwner(draft, f.info), os.Chmod(draft, f.info.Mode().Perm())); err != nil {
		return "", err
	}
	if backup, err = f.backUp(); err != nil {
		return "", fmt.Errorf("making a backup: %w", err)
	}
	now, err := os.ReadFile(f.path)
	if err != nil {
		return "", err
	}
	if !bytes.Equal(now, f.Data) {
		return "", errors.New("another program has just changed the file; quit the client and try again")
	}
	return backup, os.Rename(draft, f.path)
}

// backUp does not write beside the file: a configuration often holds passwords, and a repository
// that ignores it would not ignore its copy.
func (f *File) backUp() (string, error) {
	folder, err := keyfile.Folder()
	if err != nil {
		return "", err
	}
	folder = filepath.Join(folder, "backups")
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return "", err
	}
	name := strings.TrimPrefix(filepath.Base(f.path), ".")
	return writeNew(folder, name+time.Now().Format(".20060102-150405.")+"*", f.Data)
}

// writeNew makes a file that only the user can read. The pattern is that of os.CreateTemp.
func writeNew(folder, pattern string, data []byte) (path string, err error) {
	file, err := os.CreateTemp(folder, pattern)
	if err != nil {
		return "", err
	}
	_, err = file.Write(data)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return "", errors.Join(err, os.Remove(file.Name()))
	}
	return file.Name(), nil
}
