package sqlite

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/mcphook/mcphook/internal/vault"
)

const (
	putRecord = `insert into records values (?1, ?2, ?3, ?4) on conflict do update set expires = ?4,
		servers = case when expires <= ?5 then ?3 when instr(servers, ?3) then servers else servers || substr(?3, 2) end where box = ?2`
	putLogEntry = `replace into records values (?, ?, '', ?)`
	newEpoch    = `update state set epoch = abs(random() / 2)`
)

// Put is that of vault.Store.
func (s *Store) Put(_ context.Context, change vault.Change) (receipt vault.Receipt, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	put := func() (err error) { receipt, err = s.put(change); return err }
	err = s.explain(s.transact(put))
	if errors.Is(err, vault.ErrFull) && s.sweep(0, 1<<63-1) == nil {
		err = s.explain(s.transact(put))
	}
	s.failure = err
	return receipt, err
}

func (s *Store) put(change vault.Change) (receipt vault.Receipt, _ error) {
	if err := s.checkPlace(); err != nil {
		return receipt, err
	}
	now := s.now()
	// Boxed once, for all the rows.
	var server, expires, unixNow any = "\n" + change.Server + "\n", now.Add(vault.Lifetime).Unix(), now.Unix()
	for i, r := range change.Records {
		changed, err := s.exec(putRecord, int64(r.ID), r.Box, server, expires, unixNow)
		if err != nil {
			return receipt, err
		} else if changed == 0 {
			receipt.Taken = append(receipt.Taken, i)
		}
	}
	if change.Log == nil {
		return receipt, nil
	}
	head, err := s.head()
	for i := 0; i < len(change.Log) && err == nil; i++ {
		head.Position++
		_, err = s.exec(putLogEntry, int64(vault.LogID(head.Position)), change.Log[i], expires)
	}
	if err == nil {
		_, err = s.exec(`update state set position = ?`, int64(head.Position))
	}
	receipt.Logged = head.Position
	return receipt, err
}

// checkPlace notices a file that was deleted or replaced. What was written to it would be lost with the process.
func (s *Store) checkPlace() error {
	if info, err := os.Stat(s.path); err != nil || !os.SameFile(info, s.file) {
		return fmt.Errorf("%s was moved or deleted while in use; restart the server", s.path)
	}
	return nil
}

// Get is that of vault.Store.
func (s *Store) Get(_ context.Context, ids []uint64) ([]vault.Record, error) {
	list := make([]byte, 0, 16*len(ids))
	for _, id := range ids {
		list = append(strconv.AppendUint(list, id, 10), ',')
	}
	found := make([]vault.Record, 0, len(ids))
	err := s.records(func(r vault.Record) { found = append(found, r) },
		`select records.id, box, servers, expires from json_each(?2) cross join records on records.id = value where expires > ?1`,
		"["+strings.TrimSuffix(string(list), ",")+"]")
	return found, err
}

// Each is that of vault.Store.
func (s *Store) Each(_ context.Context, visit func(vault.Record)) error {
	return s.records(visit, `select id, box, servers, expires from records where expires > ?1`)
}

// records runs a query whose first parameter is the time.
func (s *Store) records(visit func(vault.Record), query string, arguments ...any) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	statement, err := s.statement(query)
	if err != nil {
		return s.explain(err)
	}
	rows, err := statement.Query(append([]any{s.now().Unix()}, arguments...)...)
	if err != nil {
		return s.explain(err)
	}
	defer rows.Close()
	var (
		r                 vault.Record
		id, expires       int64
		servers, previous string
	)
	for rows.Next() {
		if err := rows.Scan(&id, &r.Box, &servers, &expires); err != nil {
			return s.explain(err)
		}
		if servers != previous {
			r.Servers, previous = splitServers(servers), servers
		}
		r.ID, r.Expires = uint64(id), time.Unix(expires, 0)
		visit(r)
	}
	return s.explain(rows.Err())
}

func splitServers(column string) []string {
	if len(column) < 2 {
		return nil
	}
	return strings.Split(column[1:len(column)-1], "\n")
}

// Head is that of vault.Store.
func (s *Store) Head(context.Context) (vault.Head, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.commits.changed() {
		return s.lastHead, nil
	}
	var err error
	if s.lastHead, err = s.head(); err != nil {
		s.commits.reset()
	}
	return s.lastHead, s.explain(err)
}

func (s *Store) head() (vault.Head, error) {
	var epoch, position int64
	err := s.scan(`select epoch, position from state`, &epoch, &position)
	return vault.Head{Epoch: uint64(epoch), Position: uint64(position)}, err
}

// Replace is that of vault.Store.
func (s *Store) Replace(_ context.Context, records []vault.Record) error {
	return s.erase(func() (err error) {
		for i := 0; i < len(records) && err == nil; i++ {
			if r := records[i]; r.Box == nil {
				_, err = s.exec(`delete from records where id = ?`, int64(r.ID))
			} else {
				_, err = s.exec(`update records set box = ? where id = ?`, r.Box, int64(r.ID))
			}
		}
		return err
	})
}

// Clear is that of vault.Store.
func (s *Store) Clear(context.Context) error {
	return s.erase(func() error {
		_, err := s.exec(`delete from records`)
		if err == nil {
			_, err = s.exec(`update state set position = 0`)
		}
		return err
	}, `vacuum`)
}

// erase empties the write-ahead log afterwards, which still holds what was erased.
func (s *Store) erase(work func() error, afterwards ...string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	err := s.transact(func() error {
		if err := work(); err != nil {
			return err
		}
		_, err := s.exec(newEpoch)
		return err
	})
	for _, statement := range append(afterwards, `pragma wal_checkpoint(truncate)`) {
		if err == nil {
			_, err = s.conn.ExecContext(context.Background(), statement)
		}
	}
	return s.explain(err)
}

// Check is that of vault.Store. After a failed write it tries one of its own, so that health returns without a call.
func (s *Store) Check(context.Context) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.checkPlace(); err != nil {
		return err
	}
	if _, err := s.head(); err != nil || s.failure == nil {
		return s.explain(err)
	}
	var verdict string
	if err := s.scan(`pragma quick_check(1)`, &verdict); err != nil || verdict != "ok" {
		return s.failure
	}
	s.failure = s.explain(s.transact(func() error {
		_, err := s.exec(putLogEntry, 0, make([]byte, min(s.maxBytes/8, 1<<20)), 0)
		if err == nil {
			_, err = s.exec(`delete from records where id = 0`)
		}
		return err
	}))
	return s.failure
}
