package guard

import (
	"bufio"
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/mcphook/mcphook/internal/mcp"
	"github.com/mcphook/mcphook/sdk"
)

const (
	// answerWait is how long calls may still take once the client has closed its input, as a script does.
	answerWait = 30 * time.Second
	// exitWait is how long a server gets to end by itself. Clients wait two seconds or more for the guard.
	exitWait  = time.Second
	readBytes = 64 << 10
)

// Client is the guard's own standard streams.
type Client struct {
	In       io.Reader
	Out, Err io.Writer
}

// Process is a running server.
type Process interface {
	Streams() (in io.WriteCloser, out, log io.Reader)
	Exited() <-chan struct{}
	// Stop ends the server, and with it out and log, and returns its exit code.
	Stop() int
}

// Stdio relays between a client and a running server until either ends or ctx does. It ends the server's
// processes and returns its exit code. A read of client.In may still be waiting then.
func (g *Guard) Stdio(ctx context.Context, client Client, server Process) int {
	in, out, log := server.Streams()
	toServer, toClient := &lineWriter{out: in}, &lineWriter{out: client.Out}
	// No server sees this header. It keeps one run's calls apart from another's in the audit log.
	session := rand.Text()
	r := &relay{Guard: g, channel: &channel{session: session}, header: http.Header{sessionHeader: {session}}}
	r.tellServer = func(answer []byte) { g.later(func() { toServer.send(answer) }) }
	// What the server says while it is ending is still masked and delivered.
	work := context.WithoutCancel(ctx)

	// The last send is not waited for, since the client may have stopped reading.
	stopAnnouncing := r.announce(ctx, toClient.send)
	defer func() { go stopAnnouncing() }()

	clientEnded, outputEnded, logEnded := make(chan struct{}), make(chan struct{}), make(chan struct{})
	go func() {
		defer close(clientEnded)
		g.eachLine(client.In, func(line *intake) {
			p := line.parcel(mcp.ErrRequest)
			switch passage := r.fromClient(work, p); {
			case passage.toServer != nil:
				toServer.send(passage.toServer.Body)
			case passage.toClient != nil && !p.holdsOnly(func(e envelope) bool { return e.method != "" && e.id == "" }):
				toClient.send(passage.toClient.Body)
			}
		})
	}()
	go func() {
		defer close(outputEnded)
		g.eachLine(out, func(line *intake) {
			if part := r.fromServer(work, line.parcel(mcp.ErrResponse), sdk.Part{}); part.Body != nil {
				toClient.send(part.Body)
			}
		})
	}()
	go func() {
		defer close(logEnded)
		r.copyLog(work, client.Err, log)
	}()

	running, stop := context.WithCancel(ctx)
	defer stop()
	go func() { <-server.Exited(); stop() }()
	select {
	case <-running.Done():
	case <-outputEnded:
	case <-clientEnded:
	}
	_ = in.Close() // the server may have gone
	g.awaitAnswers(running, outputEnded)
	wait(running.Done(), exitWait)
	code := server.Stop()
	for _, ended := range []chan struct{}{outputEnded, logEnded} {
		select {
		case <-ended:
		case <-ctx.Done():
			wait(ended, exitWait) // the client may have stopped reading
		}
	}
	return code
}

func (g *Guard) awaitAnswers(ctx context.Context, outputEnded <-chan struct{}) {
	ctx, cancel := context.WithTimeout(ctx, answerWait)
	defer cancel()
	for ticks := time.Tick(20 * time.Millisecond); !g.ledger.isIdle(); {
		select {
		case <-ticks:
		case <-outputEnded:
			return
		case <-ctx.Done():
			return
		}
	}
}

func wait(done <-chan struct{}, limit time.Duration) {
	select {
	case <-done:
	case <-time.After(limit):
	}
}

// eachLine visits the lines of in that are not blank, each in memory of its own, until in ends or fails.
func (g *Guard) eachLine(in io.Reader, visit func(*intake)) {
	reader := bufio.NewReaderSize(in, readBytes)
	for line := g.newIntake(); ; {
		piece, err := reader.ReadSlice('\n')
		_, _ = line.Write(piece) // it never fails
		if errors.Is(err, bufio.ErrBufferFull) {
			continue
		}
		if !line.isBlank() {
			visit(line)
		}
		if line = g.newIntake(); err != nil {
			return
		}
	}
}

// A lineWriter sends messages from several goroutines.
type lineWriter struct {
	mu  sync.Mutex
	out io.Writer
}

// send ignores a peer that has gone, whose other stream is about to end too.
func (w *lineWriter) send(message []byte) {
	line := oneLine(message)
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(line) < readBytes { // one write is quicker than two, unless the copy is large
		_, _ = w.out.Write(append(slices.Clip(line), '\n'))
	} else if _, err := w.out.Write(line); err == nil {
		_, _ = w.out.Write([]byte("\n"))
	}
}

// oneLine turns the line breaks in a message, which in JSON are only space, into spaces. Some readers end a
// line at a lone carriage return, and would find a message there that no hook has seen.
func oneLine(message []byte) []byte {
	text := bytes.TrimRight(message, "\r\n")
	for _, lineBreak := range [][]byte{{'\r'}, {'\n'}} {
		if bytes.Contains(text, lineBreak) {
			text = bytes.ReplaceAll(text, lineBreak, []byte(" "))
		}
	}
	return text
}
