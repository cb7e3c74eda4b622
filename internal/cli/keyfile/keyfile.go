// Package keyfile keeps the key that the guard uses when MCPHOOK_KEY is not set.
package keyfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/mcphook/mcphook/maskers"
)

// Folder returns where userhook keeps this user's files. It may not exist yet.
func Folder() (string, error) {
	config, err := os.UserConfigDir()
	if err != nil {
		return "", err
	}
	return filepath.Join(config, "mcphook"), nil
}

// Path returns where the key is kept.
func Path() (string, error) {
	folder, err := Folder()
	if err != nil {
		return "", err
	}
	return filepath.Join(folder, "key"), nil
}

// VaultPath returns where the guard keeps its vault, unless it is told otherwise.
func VaultPath() (string, error) {
	folder, err := Folder()
	if err != nil {
		return "", err
	}
	return filepath.Join(folder, "vault.db"), nil
}

// Load reads the kept keys, which are listed newest first, one a line or separated by commas.
// If there is no file, the error is fs.ErrNotExist.
func Load() (*maskers.Keys, error) {
	path, err := Path()
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	// Windows has no such bits. There the file inherits the access list of the user's profile.
	if runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
		return nil, fmt.Errorf(`%s is open to other users; run "chmod 600" on it`, path)
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	keys, err := maskers.ParseKeys(strings.ReplaceAll(strings.TrimPrefix(string(text), "\ufeff"), "\n", ","))
	if err != nil {
		return nil, fmt.Errorf("%s: %w; restore the file, or delete it to give up its placeholders and tokens", path, err)
	}
	return keys, nil
}

// LoadOrCreate is Load, but first makes a key if there is no file. Processes that start together get the same key.
func LoadOrCreate() (*maskers.Keys, error) {
	keys, err := Load()
	if !errors.Is(err, fs.ErrNotExist) {
		return keys, err
	}
	if err := create(); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, fmt.Errorf("making a key: %w", err)
	}
	return Load()
}

// create links a finished file into place. Nobody can read half a key, and unlike a rename, a link
// cannot replace a key that another process has begun to use.
func create() error {
	path, err := Path()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), ".key-*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.WriteString(maskers.NewKey() + "\n")
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Link(draft.Name(), path)
}
