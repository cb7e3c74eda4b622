// Package redis keeps a vault in Redis or Valkey, for replicas.
//
// A record is a hash at mcphook:{vault}:ID, with its box in the field "" and a field "s:NAME" for each server.
// Redis expires it. The hash mcphook:{vault}:state has the format's version and the log's head.
package redis

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"
	"time"

	"github.com/gomodule/redigo/redis"

	"github.com/mcphook/mcphook/internal/vault"
)

const (
	// patience bounds each step, so that a server that hangs refuses calls instead of holding them.
	patience = 5 * time.Second
	maxIdle  = 8
)

// Store is a vault.Store.
type Store struct{ pool *redis.Pool }

// Open takes a redis:// or rediss:// URL. It does not connect, so a replica can start while the server is down.
func Open(location string) (*Store, error) {
	// The error of a URL would quote its password.
	if parsed, err := url.Parse(location); err != nil || parsed.Host == "" || strings.Trim(parsed.Path, "/0123456789") != "" {
		return nil, errors.New("the Redis URL cannot be read; write redis://:PASSWORD@HOST:PORT/DB, with the password percent-encoded")
	}
	dial := func(ctx context.Context) (redis.Conn, error) {
		return redis.DialURLContext(ctx, location, redis.DialConnectTimeout(patience), redis.DialReadTimeout(patience), redis.DialWriteTimeout(patience))
	}
	return &Store{&redis.Pool{DialContext: dial, MaxIdle: maxIdle, MaxActive: 64, Wait: true, IdleTimeout: 4 * time.Minute}}, nil
}

// with runs work on a connection. It tries again on one that broke, as the idle ones have after the server's restart.
func (s *Store) with(ctx context.Context, work func(redis.Conn) error) error {
	for attempt := 0; ; attempt++ {
		conn, err := s.pool.GetContext(ctx)
		if err != nil {
			return explain(err)
		}
		err = work(conn)
		timeout, isNet := errors.AsType[net.Error](err)
		broke := conn.Err() != nil && (!isNet || !timeout.Timeout())
		if conn.Close(); !broke || attempt == maxIdle {
			return explain(err)
		}
	}
}

// Close closes the connections.
func (s *Store) Close() error { return s.pool.Close() }

func explain(err error) error {
	switch {
	case err == nil:
		return nil
	case strings.Contains(err.Error(), "OOM "):
		return fmt.Errorf("%w: Redis has reached its maxmemory", vault.ErrFull)
	}
	return fmt.Errorf("its Redis server failed: %w", err)
}
