package admit

import (
	"cmp"
	"io"
	"net/http"
	"time"
)

const (
	// grace is the longest that a peer may stall. It outlasts a few lost packets, and leaves the
	// calls queued behind it time to finish within the proxy's default timeout of five seconds.
	grace = 2 * time.Second
	// perByte is the time that each byte earns back, which sets a minimum rate of 256 KiB a second.
	perByte = time.Second / (256 << 10)
)

// Pace reads a request's body and writes its reply, and cuts off a peer that is too slow.
// Only time spent waiting for the peer counts against it.
//
// A ResponseWriter without deadlines is not paced.
type Pace struct {
	Body   io.Reader
	Writer http.ResponseWriter
	// Grace, if set, is how long the peer may stall, where no proxy is about to give up.
	Grace  time.Duration
	behind time.Duration
}

func (p *Pace) Read(b []byte) (int, error) {
	control := http.NewResponseController(p.Writer)
	start := time.Now()
	_ = control.SetReadDeadline(start.Add(cmp.Or(p.Grace, grace) - p.behind))
	n, err := p.Body.Read(b)
	p.account(start, n)
	// A deadline left running would cancel the request. One that has passed stays, or the server
	// would wait for the rest of the body.
	if err == nil || err == io.EOF {
		_ = control.SetReadDeadline(time.Time{})
	}
	return n, err
}

// Header is that of the reply.
func (p *Pace) Header() http.Header { return p.Writer.Header() }

// WriteHeader sends the reply's status.
func (p *Pace) WriteHeader(status int) { p.Writer.WriteHeader(status) }

// Write leaves its deadline running, to cover what the server has yet to flush.
func (p *Pace) Write(b []byte) (int, error) {
	start := time.Now()
	_ = http.NewResponseController(p.Writer).SetWriteDeadline(start.Add(cmp.Or(p.Grace, grace) - p.behind + time.Duration(len(b))*perByte))
	n, err := p.Writer.Write(b)
	p.account(start, n)
	return n, err
}

// account gives no credit for being ahead, so that a fast start does not buy a long stall.
func (p *Pace) account(start time.Time, n int) {
	p.behind = max(p.behind+time.Since(start)-time.Duration(n)*perByte, 0)
}
