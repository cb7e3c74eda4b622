package sqlite

import (
	"context"
	"database/sql"
)

// Statements run without the caller's context: each is short, and the driver would start a goroutine to watch it.

func (s *Store) statement(query string) (*sql.Stmt, error) {
	if prepared := s.statements[query]; prepared != nil {
		return prepared, nil
	}
	prepared, err := s.conn.PrepareContext(context.Background(), query)
	if err == nil {
		s.statements[query] = prepared
	}
	return prepared, err
}

// exec returns how many rows the statement changed.
func (s *Store) exec(query string, arguments ...any) (int64, error) {
	statement, err := s.statement(query)
	if err != nil {
		return 0, err
	}
	result, err := statement.Exec(arguments...)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

// scan reads the one row of a query.
func (s *Store) scan(query string, columns ...any) error {
	statement, err := s.statement(query)
	if err != nil {
		return err
	}
	return statement.QueryRow().Scan(columns...)
}

// transact takes the write lock first, since SQLite does not wait for it once a transaction has read.
func (s *Store) transact(work func() error) error {
	if _, err := s.exec("begin immediate"); err != nil {
		return err
	}
	err := work()
	if err == nil {
		_, err = s.exec("commit")
	}
	if err != nil {
		_, _ = s.exec("rollback") // some errors have rolled back already
	}
	return err
}
