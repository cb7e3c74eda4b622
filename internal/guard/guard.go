// Package guard stands between an MCP client and its server, and passes every message in both
// directions through an [sdk.Core].
//
// The core judges one message. The guard supplies what a message does not say about itself: which request a
// result answers, and which call a task or a progress report belongs to. [Guard.Stdio] and [Guard.HTTP]
// frame the messages, a relay routes them, and the ledger remembers the calls.
package guard

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"github.com/mcphook/mcphook/internal/mcp"
	"github.com/mcphook/mcphook/internal/serve/admit"
	"github.com/mcphook/mcphook/sdk"
)

// Options configures a [Guard]. A limit left at zero takes its default.
type Options struct {
	// Core judges and reports each message, and has the limits on their size. The guard sets EveryMessage.
	Core sdk.Core
	// Server is the name that rules and reports know the server by.
	Server string
	// ToolsMayChange says that [Guard.AnnounceTools] may be called, so that clients are asked to listen for it.
	ToolsMayChange bool
	// Log gets what the guard has to say, which never quotes a message. The default is [slog.Default].
	Log *slog.Logger
	// MaxCalls limits the requests that await an answer. The default is 1,024.
	MaxCalls int
}

const (
	defaultMaxCalls = 1024
	// maxReplies bounds the refusals on their way to a server that is slow to take them.
	maxReplies = 64
)

// What the guard refuses, beside what the core does.
var (
	errBusy      = &mcp.Fault{Reason: "too_many_calls", Text: "too many calls are in flight. Try again when one has finished"}
	errIDInUse   = &mcp.Fault{Reason: "ambiguous_request", Text: "the request's id is that of a call which has not been answered"}
	errUnmatched = &mcp.Fault{Reason: "unmatched_result", Text: "the server's result answers no request that the guard knows"}
	errStray     = &mcp.Fault{Reason: "not_a_message", Text: mcp.ErrResponse.Text}
	errWithheld  = &mcp.Fault{Reason: "withheld", Text: "the request cannot be shown to the client"}
	errUpstream  = &mcp.Fault{Reason: "upstream_error", Text: "the server cannot be reached"}
)

// Guard relays for one server. It is safe for concurrent use.
type Guard struct {
	options Options
	core    *sdk.Core
	ledger  *ledger
	// Masking with placeholders can take twenty times a message's size, so only a quarter of the core's
	// MaxBytesInFlight is worked on at once. The rest is for messages that are arriving or on their way out.
	work      *admit.Budget
	idler     idler
	toolsBell bell
	replies   chan struct{} // one for each that is on its way
}

// New returns a guard.
func New(options Options) (*Guard, error) {
	core, err := options.Core.Checked()
	if err != nil {
		return nil, err
	}
	if options.MaxCalls < 0 {
		return nil, errors.New("a limit cannot be negative")
	}
	core.EveryMessage = true
	options.Log = cmp.Or(options.Log, slog.Default())
	return &Guard{
		options: options, core: &core, work: admit.NewBudget(core.MaxBytesInFlight/4 + 1), replies: make(chan struct{}, maxReplies),
		ledger: newLedger(cmp.Or(options.MaxCalls, defaultMaxCalls), 2*max(core.MaxMessageBytes, core.MaxBytesInFlight), core.Sealer),
	}, nil
}

// LimitFor returns the default for the core's two limits on bytes in a process that has size bytes of memory,
// or 0 if the size is not known. A guard needs three times what the hook does for each byte: its messages are not in
// Base64, it gives placeholders, and it keeps requests until they are answered.
func LimitFor(size int) int {
	if size == 0 {
		return 0
	}
	return admit.Fit(size, 3*admit.MemoryPerPayload)
}

// Memory returns the bytes that a process should try to stay within, where its platform sets no limit.
func (g *Guard) Memory() int {
	return admit.BaseMemory + admit.MemoryPerPayload*max(g.core.MaxMessageBytes, g.core.MaxBytesInFlight)
}

// judge returns what becomes of m, once there is memory to work on it. A fault that the guard has found
// stops m unseen by hooks.
func (g *Guard) judge(ctx context.Context, m sdk.Message, fault error) sdk.Verdict {
	g.idler.stir()
	m.Server, m.Arrived, m.Fault = g.options.Server, time.Now(), fault
	m.Undeliverable = slices.Contains([]error{errOversized, errUpstream, errStray}, fault)
	share := admit.Share{Budget: g.work}
	defer share.Release()
	if share.Acquire(ctx, len(cmp.Or(m.Response, &m.Request).Body)) != nil {
		m.Fault = mcp.ErrCallerGone
	}
	return g.core.Handle(ctx, m)
}

// later runs a send to the server apart from the reading of its output, which the server may be waiting on.
func (g *Guard) later(send func()) {
	select {
	case g.replies <- struct{}{}:
		go func() { send(); <-g.replies }()
	default:
		g.options.Log.Warn("the server is not reading, so it was not told that its request was refused")
	}
}
