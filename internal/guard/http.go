package guard

import (
	"context"
	"errors"
	"io"
	"mime"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/mcphook/mcphook/internal/mcp"
	"github.com/mcphook/mcphook/internal/serve/admit"
	"github.com/mcphook/mcphook/sdk"
)

const (
	sessionHeader = "Mcp-Session-Id"
	versionHeader = "Mcp-Protocol-Version"
	resumeHeader  = "Last-Event-Id"

	// uploadGrace is how long a client may stall in the middle of a request. One that is busy with a large result does.
	uploadGrace = 15 * time.Second

	oldTransportText = "the guard speaks only Streamable HTTP, not the older HTTP+SSE transport"
)

// An exchange is one of a client's HTTP requests, on its way through the guard.
type exchange struct {
	relay
	door    *door
	writer  http.ResponseWriter
	request *http.Request
	body    []byte     // as the client sent it
	calls   []*call    // in body
	hold    admit.Hold // for the server's message that is being relayed
	writing sync.Mutex
}

func (d *door) serveMCP(w http.ResponseWriter, r *http.Request) {
	x := &exchange{door: d, writer: w, request: r}
	x.relay = relay{Guard: d.guard, channel: &channel{session: r.Header.Get(sessionHeader)}, header: r.Header, tellServer: x.postAnswer}
	switch r.Method {
	case http.MethodPost:
		x.post(r.Context())
	case http.MethodGet:
		x.get(r.Context())
	case http.MethodDelete:
		x.forwardBare(r.Context())
	default:
		w.Header().Set("Allow", "GET, POST, DELETE")
		http.Error(w, "send MCP messages with POST", http.StatusMethodNotAllowed)
	}
}

func (x *exchange) post(ctx context.Context) {
	// A server that honoured another charset would read something else than the hooks did.
	if _, parameters, _ := mime.ParseMediaType(x.header.Get("Content-Type")); parameters["charset"] != "" && !strings.EqualFold(parameters["charset"], "utf-8") {
		http.Error(x.writer, "send MCP messages in UTF-8", http.StatusUnsupportedMediaType)
		return
	}
	share := admit.Share{Budget: x.door.uploads}
	defer share.Release()
	p, passage, err := x.admit(ctx, &share)
	switch {
	case err != nil:
		http.Error(x.writer, "the request's body did not arrive", http.StatusBadRequest)
	case passage.toClient != nil:
		x.respond(*passage.toClient)
	case passage.toServer == nil:
		x.respond(sdk.Part{Status: http.StatusAccepted})
	default:
		x.body, x.calls = p.body, passage.calls
		if len(x.calls) == len(p.envelopes) {
			share.Release() // the ledger counts these, for as long as they take
		}
		defer x.ledger.abandon(x.calls...)
		x.forward(ctx, *passage.toServer, p.holdsOnly(func(e envelope) bool { return e.method == methodListen }))
	}
}

// admit reads the request and has it judged, once there is memory to do so.
func (x *exchange) admit(ctx context.Context, share *admit.Share) (parcel, passage, error) {
	peer := &admit.Pace{Body: x.request.Body, Writer: x.writer, Grace: uploadGrace}
	body, err := share.Read(ctx, nil, peer, int(x.request.ContentLength), x.core.MaxMessageBytes)
	in := &intake{chunks: [][]byte{body}}
	if errors.Is(err, admit.ErrTooLarge) {
		in = &intake{outline: outlineOf(body)}
		share.Release()
		_, err = io.Copy(in, io.LimitReader(peer, mcp.MaxBytes))
	}
	if err != nil {
		return parcel{}, passage{}, err
	}
	p := in.parcel(mcp.ErrRequest)
	if len(p.envelopes) == 1 && p.envelopes[0].isRequest() {
		x.channel.only = p.envelopes[0].id
	}
	return p, x.fromClient(ctx, p), nil
}

func (x *exchange) get(ctx context.Context) {
	event := x.header.Get(resumeHeader)
	switch resumed := x.ledger.resume(x.channel.session, event); {
	case event != "" && resumed != nil:
		x.channel = resumed
	case event != "":
		x.lost = true
	case x.channel.session == "" && x.header.Get(versionHeader) == "":
		// This is how the older transport starts. To a client of the newer one, 405 means "no standing stream".
		x.writer.Header().Set("Allow", http.MethodPost)
		http.Error(x.writer, oldTransportText, http.StatusMethodNotAllowed)
		return
	}
	x.channel.takesNotices.Store(x.options.ToolsMayChange && x.channel.only == "")
	x.forwardBare(ctx)
}

// forwardBare relays a request that has no body. Hooks see it as a message whose method is HTTP's, so that
// header rules reach it.
func (x *exchange) forwardBare(ctx context.Context) {
	verdict := x.judge(ctx, sdk.Call{Header: x.header, Method: x.request.Method}.Message(), nil)
	if verdict.Stopped {
		x.respond(verdict.OverHTTP())
		return
	}
	x.forward(ctx, sdk.Part{Header: verdict.Header}, x.request.Method == http.MethodGet)
}

// forward sends a request upstream and relays the response. A standing one is ended when the guard shuts down.
func (x *exchange) forward(ctx context.Context, request sdk.Part, standing bool) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if standing {
		defer context.AfterFunc(x.door.open, cancel)()
	}
	_ = http.NewResponseController(x.writer).SetWriteDeadline(time.Time{}) // a call may take any time
	response, err := x.door.send(ctx, x.request.Method, x.door.upstream, request)
	if err != nil {
		x.failUpstream(ctx, err)
		return
	}
	defer response.Body.Close()
	x.hold = admit.Hold{Pool: x.door.downloads, Evict: cancel}
	defer x.hold.Release()
	head := sdk.Part{Header: endToEnd(response.Header), Status: response.StatusCode}
	mediaType, _, _ := mime.ParseMediaType(head.Header.Get("Content-Type"))
	if head.Status == http.StatusOK && mediaType == "text/event-stream" {
		x.stream(ctx, head, response.Body, standing)
		return
	}
	in := x.newDownload(ctx)
	if _, err := io.CopyBuffer(in, response.Body, make([]byte, 8<<10)); err != nil {
		x.failUpstream(ctx, err)
		return
	}
	x.hold.Arrived()
	answer := x.whole(ctx, head, in)
	x.ledger.withdraw(x.calls...) // only a stream can be resumed
	x.respond(answer)
}

// newDownload returns an intake for the server's next message, which is read no faster than there is room for it.
func (x *exchange) newDownload(ctx context.Context) *intake {
	in := x.newIntake()
	in.room = func(bytes int) error { return x.hold.Grow(ctx, bytes) }
	return in
}

// whole returns what the client gets for a response that is not a stream.
func (x *exchange) whole(ctx context.Context, response sdk.Part, in *intake) sdk.Part {
	if in.isBlank() {
		return response
	}
	p := in.parcel(mcp.ErrResponse)
	succeeded := response.Status < http.StatusMultipleChoices
	if succeeded && p.holdsOnly(func(e envelope) bool { return e.isRPC }) {
		if answer := x.fromServer(ctx, p, response); answer.Body != nil {
			return answer
		}
		p.fault = errUnmatched
	}
	response.Body = p.body
	m := sdk.Message{Request: sdk.Part{Header: x.header, Body: x.body}, Response: &response}
	if len(x.calls) != 1 {
		m.Cause = x.ledger.cause(x.channel, &envelope{})
	} else if isAboutTasks(x.calls[0].method) {
		m.Cause = x.ledger.cause(x.channel, &x.calls[0].envelope)
	}
	switch {
	case in.outline != nil:
	case !succeeded:
		p.fault = nil // an error page may be any text
	case x.calls == nil:
		response.Body = nil // clients read no body here, such as "Accepted"
		return response
	case p.fault == nil:
		p.fault = mcp.ErrResponse
	}
	return x.judge(ctx, m, p.fault).OverHTTP()
}

func (x *exchange) failUpstream(ctx context.Context, err error) {
	if ctx.Err() != nil {
		panic(http.ErrAbortHandler) // the client has gone, or is to come back after the shutdown
	}
	x.ledger.withdraw(x.calls...)
	x.options.Log.Warn("cannot reach the server", "error", describe(err))
	m := sdk.Message{Request: sdk.Part{Header: x.header, Body: x.body}, Response: &sdk.Part{Status: http.StatusBadGateway}}
	x.respond(x.judge(ctx, m, errUpstream).OverHTTP())
}

// postAnswer answers a server's request in the client's place, with the client's headers.
func (x *exchange) postAnswer(answer []byte) {
	header := x.header.Clone()
	for name := range header {
		if name == resumeHeader || strings.HasPrefix(name, "Mcp-") && name != sessionHeader && name != versionHeader {
			delete(header, name)
		}
	}
	header.Set("Content-Type", "application/json")
	header.Set("Accept", "application/json, text/event-stream")
	x.later(func() {
		ctx, cancel := context.WithTimeout(x.door.open, writeWait)
		defer cancel()
		verdict := x.judge(ctx, sdk.Message{Request: sdk.Part{Header: header, Body: answer}}, nil)
		if verdict.Stopped {
			return
		}
		response, err := x.door.send(ctx, http.MethodPost, x.door.upstream, verdict.Part)
		if err != nil {
			x.options.Log.Warn("cannot tell the server that its request was refused", "error", describe(err))
			return
		}
		_ = response.Body.Close()
	})
}
