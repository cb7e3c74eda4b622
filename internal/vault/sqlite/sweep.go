package sqlite

import (
	"context"
	"errors"
	"time"

	"github.com/mcphook/mcphook/internal/mask/placeholder"
)

// keepSwept sweeps soon after the start, once the first calls are answered, and then every hour.
func (s *Store) keepSwept() (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		for wait := 10 * time.Second; ; wait = time.Hour {
			select {
			case <-ctx.Done():
				return
			case <-time.After(wait):
				_ = s.sweepIfDue(ctx) // calls and the health check report a store that fails
			}
		}
	}()
	return func() { cancel(); <-stopped }
}

// sweepIfDue erases expired records, unless some process has done so in the last day. It works in slices, so that
// calls can go on meanwhile.
func (s *Store) sweepIfDue(ctx context.Context) error {
	locked := func(work func() error) error {
		s.mu.Lock()
		defer s.mu.Unlock()
		return s.explain(work())
	}
	var swept int64
	err := locked(func() error { return s.scan(`select swept from state`, &swept) })
	if err != nil || s.now().Sub(time.Unix(swept, 0)) < 24*time.Hour {
		return err
	}
	const slices = 64
	for _, ids := range [][2]int64{{0, placeholder.Limit}, {placeholder.Limit, 1<<63 - 1}} {
		step := (ids[1]-ids[0])/slices + 1
		for i := int64(0); i < slices && err == nil; i++ {
			from := ids[0] + i*step
			err = errors.Join(ctx.Err(), locked(func() error { return s.sweep(from, from+min(step, ids[1]-from)) }))
		}
	}
	if err != nil {
		return err
	}
	return locked(func() error { _, err := s.exec(`update state set swept = ?`, s.now().Unix()); return err })
}

func (s *Store) sweep(first, last int64) error {
	_, err := s.exec(`delete from records where id between ? and ? and expires <= ?`, first, last, s.now().Unix())
	return err
}
