package sqlite

import (
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/mcphook/mcphook/internal/testkit/expect"
	"github.com/mcphook/mcphook/internal/vault"
)

const day = 24 * time.Hour

func TestARecordLastsThirtyDaysFromItsLastUse(t *testing.T) {
	s := expect.Must(Open(t.Context(), filepath.Join(t.TempDir(), "vault.db"), MaxBytes))
	defer s.Close()
	at := func(days time.Duration) { s.now = func() time.Time { return time.Now().Add(days * day) } }
	put := func(server string, ids ...uint64) {
		for _, id := range ids {
			expect.Must(s.Put(t.Context(), vault.Change{Server: server, Records: []vault.Record{{ID: id, Box: []byte("box")}}}))
		}
	}
	const note = 1<<63 - 1
	held := func() (all []string) {
		for _, r := range expect.Must(s.Get(t.Context(), []uint64{1, 2, 3, note})) {
			all = append(all, fmt.Sprint(r.ID, r.Servers))
		}
		return all
	}
	put("crm", 1, 2, 3, note)
	at(29)
	put("mail", 2)
	at(31)
	put("mail", 3)
	expect.Equal(t, []string{"2 [crm mail]", "3 [mail]"}, held())

	expect.OK(t, s.sweepIfDue(t.Context()))
	at(0)
	expect.Equal(t, []string{"2 [crm mail]", "3 [mail]"}, held(), "the others are erased, not just hidden")
}

func TestFilesThatAreNoVaultAreLeftAlone(t *testing.T) {
	database := func(statements string) func(string) {
		return func(path string) {
			db := expect.Must(sql.Open("sqlite", path))
			defer db.Close()
			expect.Must(db.Exec(statements))
		}
	}
	cases := map[string]func(path string){
		"is damaged, or is no vault": func(path string) { expect.OK(t, os.WriteFile(path, []byte(strings.Repeat("notes\n", 200)), 0o600)) },
		"another program's database": database("create table users (name)"),
		"upgrade userhook":           database(fmt.Sprintf("pragma application_id = %d; pragma user_version = 2", applicationID)),
	}
	if runtime.GOOS != "windows" {
		cases["chmod 600"] = func(path string) { expect.OK(t, os.Chmod(path, 0o644)) }
	}
	for want, write := range cases {
		path := filepath.Join(t.TempDir(), "vault.db")
		expect.OK(t, os.WriteFile(path, nil, 0o600))
		write(path)
		before := expect.Must(os.ReadFile(path))
		_, err := Open(t.Context(), path, MaxBytes)
		expect.Contains(t, fmt.Sprint(err), want)
		expect.Equal(t, before, expect.Must(os.ReadFile(path)))
	}
}

// A file keeps the page size that it was made with, and older ones have 4096.
func TestTheLimitOnSizeHoldsForAnyPageSize(t *testing.T) {
	const limit = 256 << 10
	for _, size := range []int64{pageSize, 4096} {
		path := filepath.Join(t.TempDir(), "vault.db")
		expect.OK(t, expect.Must(Open(t.Context(), path, limit)).Close())
		db := expect.Must(sql.Open("sqlite", path))
		expect.Must(db.Exec(fmt.Sprintf("pragma journal_mode = delete; pragma page_size = %d; vacuum; pragma journal_mode = wal", size)))
		expect.OK(t, db.Close())

		s := expect.Must(Open(t.Context(), path, limit))
		var err error
		for id := uint64(1); err == nil; id++ {
			_, err = s.Put(t.Context(), vault.Change{Records: []vault.Record{{ID: id, Box: make([]byte, 8<<10)}}})
		}
		expect.Equal(t, true, errors.Is(err, vault.ErrFull))
		expect.OK(t, s.Close())
		if reached := expect.Must(os.Stat(path)).Size(); reached > limit || reached < limit*3/4 {
			t.Errorf("with pages of %d bytes, the file is full at %d and not at %d", size, reached, limit)
		}
	}
}
