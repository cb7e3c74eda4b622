// Package sqlite keeps a vault in a file that any number of one user's processes share.
package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"time"

	driver "modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"github.com/mcphook/mcphook/internal/vault"
)

// MaxBytes is the default bound on the file, which is enough for about ten million values.
const MaxBytes = 1 << 30

const (
	// pageSize is that of a new file. A small commit writes a whole page for each value, so it is half of
	// SQLite's default. Still smaller pages would slow large replies.
	pageSize      = 2048
	applicationID = 0x6d637076 // "mcpv"
	// patience is how long a call waits for other processes' writes.
	patience = 20 * time.Second
)

// servers holds each name between line breaks. The row in state is the log's head, and when expired records were last swept out.
const schema = `
create table records (id integer primary key, box blob not null, servers text not null, expires integer not null);
create table state (epoch integer not null, position integer not null, swept integer not null);
insert into state values (abs(random() / 2), 0, unixepoch());`

// Store is a vault.Store.
type Store struct {
	path string
	file fs.FileInfo // as it was opened
	now  func() time.Time

	db *sql.DB
	// All work goes through one connection, whose statements stay prepared.
	mu                       sync.Mutex
	conn                     *sql.Conn
	statements               map[string]*sql.Stmt
	maxBytes                 int64
	failure                  error // of the last write
	commits                  *commitWatch
	lastHead                 vault.Head
	stopSweeping, closeWatch func()
}

// Open opens the file, or makes it. Writes fail with vault.ErrFull once it has grown to maxBytes.
func Open(ctx context.Context, path string, maxBytes int64) (*Store, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	s := &Store{path: path, now: time.Now, statements: map[string]*sql.Stmt{}, maxBytes: maxBytes}
	if s.file, err = privateFile(path); err != nil {
		return nil, err
	}
	// With a write-ahead log and these settings, a commit outlives the process without waiting for the disk.
	settings := url.Values{"_pragma": {
		fmt.Sprintf("busy_timeout(%d)", patience.Milliseconds()), "synchronous(normal)", "secure_delete(on)",
		fmt.Sprintf("page_size(%d)", pageSize), "journal_size_limit(8388608)",
		"cache_size(-512)", // KiB; the system caches the file too, and a guard is mostly idle
	}}
	source := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: settings.Encode()}
	if s.db, err = sql.Open("sqlite", source.String()); err != nil {
		return nil, err
	}
	s.commits = newCommitWatch()
	s.closeWatch = sync.OnceFunc(s.commits.close)
	if s.conn, err = s.db.Conn(ctx); err == nil {
		err = s.prepare()
	}
	if err == nil {
		err = s.limitSize()
	}
	if err != nil {
		return nil, errors.Join(s.explain(err), s.Close())
	}
	// SQLite follows links, and keeps its side files beside the target.
	if target, err := filepath.EvalSymlinks(path); err == nil {
		s.commits.start(target)
	}
	s.stopSweeping = s.keepSwept()
	return s, nil
}

// privateFile makes the file if it is missing, since SQLite would let others read it. Its side files get the same mode.
func privateFile(path string) (fs.FileInfo, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	// An existing file is not opened: closing it would drop the locks that this process holds on it.
	if file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		file.Close()
	} else if !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, fmt.Errorf("%s is a folder; name a file in it", path)
	case runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0:
		return nil, fmt.Errorf(`%s is open to other users; run "chmod 600" on it`, path)
	}
	return info, nil
}

// prepare checks the file's format, and lays out an empty file.
func (s *Store) prepare() error {
	empty, err := s.checkFormat()
	if err != nil || !empty {
		return err
	}
	// Changing the journal does not wait for others, as every other statement does.
	for deadline := time.Now().Add(patience); ; time.Sleep(5 * time.Millisecond) {
		if _, err = s.conn.ExecContext(context.Background(), "pragma journal_mode = wal"); codeOf(err) != codes.SQLITE_BUSY || time.Now().After(deadline) {
			break
		}
	}
	if err != nil {
		return err
	}
	return s.transact(func() error {
		if empty, err := s.checkFormat(); err != nil || !empty {
			return err
		}
		_, err := s.conn.ExecContext(context.Background(), fmt.Sprintf("%s pragma application_id = %d; pragma user_version = %d", schema, applicationID, vault.Version))
		return err
	})
}

// limitSize bounds the file and its write-ahead log. SQLite counts both in pages, whose size is set when a file is made.
func (s *Store) limitSize() error {
	const logBytes = 4 << 20
	var page int64
	if err := s.scan("pragma page_size", &page); err != nil {
		return err
	}
	_, err := s.conn.ExecContext(context.Background(), fmt.Sprintf("pragma max_page_count = %d; pragma wal_autocheckpoint = %d", s.maxBytes/page, logBytes/page))
	return err
}

func (s *Store) checkFormat() (empty bool, _ error) {
	var application, version, tables int
	err := s.scan("select application_id, user_version, (select count(*) from sqlite_schema) from pragma_application_id, pragma_user_version", &application, &version, &tables)
	switch {
	case err != nil, application == 0 && tables == 0:
		return true, err
	case application != applicationID:
		return false, fmt.Errorf("%s is another program's database; name a new file", s.path)
	case version != vault.Version:
		return false, vault.NewerError(version)
	}
	return false, nil
}

func codeOf(err error) int {
	if e, ok := errors.AsType[*driver.Error](err); ok {
		return e.Code() & 0xff
	}
	return 0
}

// explain puts SQLite's errors in words that say what to do.
func (s *Store) explain(err error) error {
	switch codeOf(err) {
	case 0:
		return err
	case codes.SQLITE_FULL:
		return fmt.Errorf(`%w, or its disk is; free some space, or run "userhook vault clear"`, vault.ErrFull)
	case codes.SQLITE_CORRUPT, codes.SQLITE_NOTADB:
		return fmt.Errorf("%s is damaged, or is no vault; put back a copy, or delete it to give up its placeholders", s.path)
	case codes.SQLITE_BUSY:
		return fmt.Errorf("another process has kept %s locked for %v", s.path, patience)
	}
	return fmt.Errorf("%s: %w", s.path, err)
}

// Close closes the file.
func (s *Store) Close() error {
	if s.stopSweeping != nil {
		s.stopSweeping()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, statement := range s.statements {
		statement.Close()
	}
	if s.conn != nil {
		s.conn.Close()
	}
	defer s.closeWatch()
	return s.db.Close()
}
