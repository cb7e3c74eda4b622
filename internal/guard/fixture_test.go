package guard_test

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mcphook/mcphook/internal/guard"
	"github.com/mcphook/mcphook/internal/testkit/expect"
	"github.com/mcphook/mcphook/sdk"
)

const marker = "MARKER"

// replacing is a rewriter that puts its text in the marker's place, and fails on the word POISON.
type replacing string

func (r replacing) Rewrite(_ context.Context, docs [][]byte) ([][]byte, error) {
	for i, doc := range docs {
		if bytes.Contains(doc, []byte("POISON")) {
			return nil, io.ErrUnexpectedEOF
		}
		docs[i] = bytes.ReplaceAll(doc, []byte(marker), []byte(r))
	}
	return docs, nil
}

func masking(with func(tool string) replacing) sdk.Hook {
	return sdk.Hook{
		PostCallTool:  func(ctx context.Context, e *sdk.PostCallTool) error { return e.Rewrite(ctx, with(e.Tool)) },
		PostListTools: func(ctx context.Context, e *sdk.PostListTools) error { return e.Rewrite(ctx, with("list")) },
		PostMessage: func(ctx context.Context, e *sdk.PostMessage) error {
			if e.Method == "" {
				return e.Rewrite(ctx, with("any"))
			}
			return e.Rewrite(ctx, with("other"))
		},
	}
}

var (
	stars = masking(func(string) replacing { return "***" })
	// byTool masks with the name of the tool whose rules applied.
	byTool = masking(func(tool string) replacing { return replacing("by-" + tool) })
)

// A watched guard keeps what it logs and reports.
type watched struct {
	*guard.Guard
	log, reports expect.Buffer
}

func newGuard(options guard.Options, hooks ...sdk.Hook) *watched {
	w := &watched{}
	options.Core.Hooks, options.Log = hooks, slog.New(slog.NewTextHandler(&w.log, nil))
	if options.Core.Observe == nil {
		options.Core.Observe = func(_ context.Context, r sdk.Report) error {
			_, err := io.WriteString(&w.reports, strings.Join(strings.Fields(r.Event+" "+r.Tool+" "+string(r.Outcome)+" "+r.Reason), " ")+"\n")
			return err
		}
	}
	w.Guard = expect.Must(guard.New(options))
	return w
}

// An end is one side's pair of streams.
type end struct {
	io.ReadCloser
	io.WriteCloser
}

func (e end) close() { _, _ = e.ReadCloser.Close(), e.WriteCloser.Close() }

func connection() (near, far end) {
	nearIn, farOut := io.Pipe()
	farIn, nearOut := io.Pipe()
	return end{nearIn, nearOut}, end{farIn, farOut}
}

// piped is a server that runs in the test's own process.
type piped struct {
	guards, own end
	logOut      *io.PipeReader
	log         *io.PipeWriter
	exited      chan struct{}
	exit        func()
}

func (p *piped) Streams() (io.WriteCloser, io.Reader, io.Reader) {
	return p.guards.WriteCloser, p.guards.ReadCloser, p.logOut
}

func (p *piped) Exited() <-chan struct{} { return p.exited }

func (p *piped) Stop() int {
	p.own.close()
	_ = p.log.Close()
	return 0
}

// overStdio runs the guard until the test ends, and returns the client's end and the server.
func (w *watched) overStdio(t *testing.T) (end, *piped) {
	client, guards := connection()
	server := &piped{exited: make(chan struct{})}
	server.exit = sync.OnceFunc(func() { close(server.exited) })
	server.guards, server.own = connection()
	server.logOut, server.log = io.Pipe()
	var running sync.WaitGroup
	running.Go(func() {
		defer guards.close()
		w.Stdio(t.Context(), guard.Client{In: guards.ReadCloser, Out: guards.WriteCloser, Err: &w.log}, server)
	})
	t.Cleanup(func() { server.exit(); client.close(); running.Wait() })
	return client, server
}

// overHTTP runs the guard and its upstream until the test ends, and returns the guard's URL.
func (w *watched) overHTTP(t *testing.T, options guard.HTTPOptions, upstream http.Handler) string {
	options.Upstream, options.Loopback = serve(t, upstream)+"/api/mcp", true
	return serve(t, expect.Must(w.HTTP(t.Context(), options))) + guard.Path
}

func serve(t *testing.T, handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.Cleanup(func() { server.CloseClientConnections(); server.Close() })
	return server.URL
}

// A peer is a client or a server that the test plays line by line.
type peer struct {
	t     *testing.T
	out   io.Writer
	lines chan string
}

func newPeer(t *testing.T, in io.Reader, out io.Writer) *peer {
	p := &peer{t, out, make(chan string, 100)}
	go func() {
		defer close(p.lines)
		for lines := bufio.NewReader(in); ; {
			line, err := lines.ReadString('\n')
			if err != nil {
				return
			}
			p.lines <- strings.TrimSuffix(line, "\n")
		}
	}()
	return p
}

func (w *watched) peers(t *testing.T) (client, server *peer) {
	near, far := w.overStdio(t)
	return newPeer(t, near.ReadCloser, near.WriteCloser), newPeer(t, far.own.ReadCloser, far.own.WriteCloser)
}

func (p *peer) send(lines ...string) {
	p.t.Helper()
	_, err := io.WriteString(p.out, strings.Join(lines, "\n")+"\n")
	expect.OK(p.t, err)
}

func (p *peer) next() string {
	p.t.Helper()
	return receive(p.t, p.lines)
}

func (p *peer) gets(lines ...string) {
	p.t.Helper()
	for _, want := range lines {
		expect.Equal(p.t, want, p.next())
	}
}

// passes sends lines, and checks that they reach the other side as they are.
func (p *peer) passes(to *peer, lines ...string) {
	p.t.Helper()
	p.send(lines...)
	to.gets(lines...)
}

func receive[T any](t *testing.T, from <-chan T) T {
	t.Helper()
	select {
	case value := <-from:
		return value
	case <-time.After(30 * time.Second):
		t.Fatal("nothing came")
		panic("unreachable")
	}
}

func request(id, method, params string) string {
	return `{"jsonrpc":"2.0","id":` + id + `,"method":"` + method + `","params":` + params + `}`
}

func notification(name, params string) string {
	return `{"jsonrpc":"2.0","method":"notifications/` + name + `","params":` + params + `}`
}

func result(id, value string) string {
	return `{"jsonrpc":"2.0","id":` + id + `,"result":` + value + `}`
}

func call(id, tool string) string { return request(id, "tools/call", `{"name":"`+tool+`"}`) }

func textResult(id, text string) string {
	return result(id, `{"content":[{"type":"text","text":"`+text+`"}]}`)
}

func logLine(text string) string {
	return notification("message", `{"level":"info","data":"`+text+`"}`)
}
