package guard_test

import (
	"context"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mcphook/mcphook/internal/guard"
	"github.com/mcphook/mcphook/internal/testkit/expect"
	"github.com/mcphook/mcphook/sdk"
)

func TestLargeResultsTakeTurnsAndAllArrive(t *testing.T) {
	large := textResult("1", strings.Repeat("x", 1<<20)+marker)
	for _, upstream := range []http.Handler{answering(http.StatusOK, "application/json", large), streaming(event(large))} {
		var working atomic.Int32
		alone := after(func() {
			expect.Equal(t, int32(1), working.Add(1))
			time.Sleep(time.Millisecond)
			working.Add(-1)
		})
		url := newGuard(guard.Options{Core: sdk.Core{MaxBytesInFlight: 3 << 20}}, alone, stars).overHTTP(t, guard.HTTPOptions{}, upstream)
		var calls sync.WaitGroup
		for range 8 {
			calls.Go(func() {
				expect.Equal(t, true, strings.Contains(ask(t, http.MethodPost, url, call("1", "a")).body, strings.Replace(large, marker, "***", 1)))
			})
		}
		calls.Wait()
	}
}

func after(do func()) sdk.Hook {
	return sdk.Hook{PostCallTool: func(context.Context, *sdk.PostCallTool) error { do(); return nil }}
}

func TestAResultThatStallsHoldsUpNoOther(t *testing.T) {
	large, stalled := textResult("1", strings.Repeat("x", 1<<20)), make(chan struct{})
	url := newGuard(guard.Options{Core: sdk.Core{MaxBytesInFlight: 3 << 20}}).overHTTP(t, guard.HTTPOptions{}, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.Contains(string(expect.Must(io.ReadAll(r.Body))), "slow") {
			streaming(event(large))(w, r)
			return
		}
		streaming("data: "+large)(w, r)
		close(stalled)
		<-r.Context().Done()
	}))
	defer start(t, http.MethodPost, url, call("1", "slow")).Body.Close()
	receive(t, stalled)
	expect.Equal(t, len(event(large)), len(ask(t, http.MethodPost, url, call("1", "quick")).body))
}

func TestOldCancelledCallsLoseTheirRequestsAndKeepTheirIDs(t *testing.T) {
	client, server := newGuard(guard.Options{}, byTool).peers(t)
	for i := range 10 {
		id := strconv.Itoa(i)
		large := request(id, "tools/call", `{"name":"a","arguments":{"text":"`+strings.Repeat("x", 1<<20)+`"}}`)
		client.passes(server, large, notification("cancelled", `{"requestId":`+id+`}`))
	}
	client.send(call("0", "lenient"))
	expect.Contains(t, client.next(), "has not been answered")
	server.send(textResult("0", marker), textResult("9", marker))
	client.gets(textResult("9", "by-a"))
}

func TestLimitsFollowTheMemory(t *testing.T) {
	for size, want := range map[int]int{0: 0, 128 << 20: 4 << 20, 320 << 20: 8 << 20, 512 << 20: 16 << 20, 1 << 30: 32 << 20} {
		expect.Equal(t, want, guard.LimitFor(size))
	}
}
