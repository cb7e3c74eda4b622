package sdk

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/mcphook/mcphook/internal/json/jsonscan"
	"github.com/mcphook/mcphook/internal/mcp"
)

// Core runs hooks on MCP traffic, whatever carries it. [Core.Handle] takes a JSON-RPC message, [Core.Call] a
// call that a server has already decoded, and [Core.Text] plain text. [Handler] is its door for AgentRun.
// It is safe for concurrent use.
type Core struct {
	Hooks []Hook

	// Shadow is for trying hooks on live traffic before enforcing them. Hooks run and Observe learns what would
	// have happened, but nothing is masked or refused. The one edit that is kept is that to a listed tool's
	// output schema, which clients cache: a strict one would make them reject every masked result later.
	Shadow bool
	// Observe, if set, gets the report of each message before its verdict is given.
	// If it fails or panics, the message is refused.
	Observe func(context.Context, Report) error

	// MaxMessageBytes limits a message. The default is 32 MiB.
	MaxMessageBytes int
	// MaxBytesInFlight is for the door, which should let no more than this in at once. The default is 48 MiB.
	MaxBytesInFlight int
	// MaxDepth limits the nesting of JSON, here and in rule sets. The default is 256 and the most is 10,000.
	MaxDepth int

	// EveryMessage says that all messages in both directions pass through this core, as they do in a proxy
	// of your own. A server's notifications and requests may then come alone, calls may run as tasks (see
	// [Message.Cause]), and Rewrite covers the descriptions and examples of listed tools.
	EveryMessage bool
	// Sealer, if set, stands in for masking in the URIs of resources.
	Sealer Sealer
}

const (
	defaultMaxMessageBytes  = 32 << 20
	defaultMaxBytesInFlight = 48 << 20
)

// Checked returns the core with the default for each limit that is zero, or an error for one that is out of range.
// A door calls it once, to learn how much it may read.
func (c Core) Checked() (Core, error) {
	switch {
	case min(c.MaxMessageBytes, c.MaxBytesInFlight, c.MaxDepth) < 0:
		return c, errors.New("sdk: a limit cannot be negative")
	case c.MaxDepth > mcp.MaxDepth:
		return c, errors.New("sdk: MaxDepth cannot be above 10,000")
	}
	c.MaxMessageBytes, c.MaxDepth = c.maxMessageBytes(), c.maxDepth()
	c.MaxBytesInFlight = cmp.Or(c.MaxBytesInFlight, defaultMaxBytesInFlight)
	return c, nil
}

func (c *Core) maxMessageBytes() int {
	return min(cmp.Or(c.MaxMessageBytes, defaultMaxMessageBytes), mcp.MaxBytes)
}

func (c *Core) maxDepth() int { return cmp.Or(c.MaxDepth, jsonscan.DefaultMaxDepth) }

// A Sealer hides a resource's URI in a way that lets the client still use it. The core seals the whole of
// any such URI that a [Rewriter] changes, and opens the URIs in a client's request before hooks see it.
// It seals those again wherever the answer repeats them.
type Sealer interface {
	// Seal returns a valid URI, the same each time. It returns a sealed URI as it is.
	Seal(uri string) string
	// Open returns the URI that was sealed, and any other as it is.
	Open(uri string) string
}

// Message is one MCP message, or one batch, with what its door knows about it.
type Message struct {
	Server, Region string
	// Request is what the client sent. For a message from the server, it is the request that the
	// message answers; its Body is empty if there is none or it is unknown.
	Request Part
	// Response is what the server sent: JSON-RPC, a whole SSE stream or an HTTP error page, which may be
	// any text. It is nil for a message on its way to the server.
	Response *Part
	// Cause is an earlier request that the server's message is really about: the call whose progress it
	// reports, or the one that started the task whose result it holds. Hooks get it in place of Request.
	Cause []byte
	// Method is the method that the transport says was called, if it says. A message that names none, or
	// a lone response to any other, is then taken for that method's.
	Method string

	// Fault is why the door already knows that the message cannot pass. No hook sees it, and its body may be cut short.
	Fault error
	// Undeliverable says that the door has nothing to pass on, so that Fault stops the message in shadow mode too.
	Undeliverable bool
	// Event, if set, names the message in its report. Arrived, if set, is when the report's Duration began.
	Event   string
	Arrived time.Time

	isBare   bool                        // from Core.Call
	isText   bool                        // Response is plain text
	received []byte                      // the response's body before gunzip, if that was needed
	scratch  []byte                      // memory for the verdict's body
	wireSize func(Verdict) (in, out int) // for a door whose bytes are not the message's own
}

// sent returns the part that is on its way.
func (m *Message) sent() Part {
	if m.Response != nil {
		return *m.Response
	}
	return m.Request
}

// Part is a request or a response. Hooks never write to its Header or Body.
type Part struct {
	Header http.Header // nil if the transport has none
	Body   []byte
	Status int // of an HTTP response; 0 if the transport has none
}

// Verdict is what became of a message.
type Verdict struct {
	// Part is always whole. It is the message to pass on or, if Stopped, the answer to give in its place.
	// A door that speaks HTTP sends what [Verdict.OverHTTP] returns.
	Part
	HeaderChanged, BodyChanged bool
	// Stopped says that the message must go no further. Body then answers each request in it, or each that it answered.
	Stopped bool
	// Unaddressed says that there was no such request, so Body is an error with a null id.
	Unaddressed bool
	Report      Report
}

// Handle runs the hooks on m and reports it. It does not fail: whatever goes wrong, the verdict stops the message.
func (c *Core) Handle(ctx context.Context, m Message) Verdict {
	if m.Arrived.IsZero() {
		m.Arrived = time.Now()
	}
	r := c.newRun(m)
	verdict := r.judge(ctx)
	report, enforced := verdict.Report, !c.Shadow || m.Undeliverable
	if !enforced {
		verdict = r.shadow(ctx)
	}
	report.Event = cmp.Or(m.Event, report.Event)
	report.BytesIn, report.BytesOut = len(m.sent().Body), len(verdict.Body)
	if m.wireSize != nil {
		report.BytesIn, report.BytesOut = m.wireSize(verdict)
	}
	report.Duration = time.Since(m.Arrived)
	verdict.Report = report
	// Text that passes is not reported, or the audit log would have a line for each line of a server's log.
	unremarkable := m.isText && report.Outcome == Passed
	if !unremarkable && !c.observe(ctx, report) && enforced {
		return c.Refuse(m, mcp.ErrObserve)
	}
	return verdict
}

// observe reports whether the report was taken.
func (c *Core) observe(ctx context.Context, report Report) bool {
	if c.Observe == nil || recovering(func() error { return c.Observe(ctx, report) }) == nil {
		return true
	}
	logUnobserved(ctx, report.Event)
	return false
}

// Refuse returns the answer that stops m, as if a hook had returned err. It runs no hook and reports nothing.
func (c *Core) Refuse(m Message, err error) Verdict { return c.newRun(m).stop(err) }
