package admit_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/mcphook/mcphook/internal/serve/admit"
	"github.com/mcphook/mcphook/internal/testkit/expect"
)

func TestOneMessageOverdrawsAFullPoolUntilItIsEvicted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const size = 1 << 20
		pool, began := admit.NewPool(size, time.Minute), time.Now()
		evicted := make(chan struct{})
		fits, small := &admit.Hold{Pool: pool}, &admit.Hold{Pool: pool}
		overdraws, waits := &admit.Hold{Pool: pool, Evict: func() { close(evicted) }}, &admit.Hold{Pool: pool}
		waits.Evict = func() { t.Error("a message that had arrived was evicted") }
		expect.OK(t, fits.Grow(t.Context(), size))
		expect.OK(t, overdraws.Grow(t.Context(), size))
		expect.OK(t, small.Grow(t.Context(), 100<<10))

		brief, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		expect.Equal(t, true, errors.Is(waits.Grow(brief, size), context.DeadlineExceeded))
		go func() { <-evicted; overdraws.Release() }()
		expect.OK(t, waits.Grow(t.Context(), size))
		expect.Equal(t, time.Minute, time.Since(began))

		waits.Arrived()
		time.Sleep(time.Hour)
		waits.Release()
	})
}
