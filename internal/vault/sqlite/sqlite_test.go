package sqlite

import (
	"database/sql"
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
