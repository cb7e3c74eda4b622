package guard

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/mcphook/mcphook/internal/json/jsonscan"
	"github.com/mcphook/mcphook/internal/mcp"
	"github.com/mcphook/mcphook/internal/serve/admit"
	"github.com/mcphook/mcphook/sdk"
)

// A relay decides where the messages of one channel go, whatever frames them.
type relay struct {
	*Guard
	channel *channel
	// header is that of the request on which messages are now delivered, so rules go by who receives them.
	header http.Header
	// tellServer sends the server an answer in the client's place.
	tellServer func(answer []byte)
	// lost says that the client resumed a channel that the ledger does not know, and waits for its results.
	lost bool
}

// A passage is what becomes of a client's parcel. At most one of its parts is set.
type passage struct {
	toServer, toClient *sdk.Part
	calls              []*call // that the server is now to answer
}

func (r *relay) fromClient(ctx context.Context, p parcel) passage {
	var calls []*call
	if p.fault == nil {
		calls, p.fault = r.ledger.open(r.channel, p)
	}
	verdict := r.judge(ctx, sdk.Message{Request: sdk.Part{Header: r.header, Body: p.body}}, p.fault)
	if !verdict.Stopped {
		r.notePassed(p, verdict)
		return passage{toServer: &verdict.Part, calls: calls}
	}
	r.ledger.withdraw(calls...)
	if p.holdsOnly(func(e envelope) bool { return e.isAnswer && e.method == "" && e.id != "" }) {
		r.tellServer(verdict.Body) // it is the server that waits
		return passage{}
	}
	refusal := verdict.OverHTTP() // stdio sends only its body
	return passage{toClient: &refusal}
}

func (p parcel) holdsOnly(kind func(envelope) bool) bool {
	return len(p.envelopes) > 0 && !slices.ContainsFunc(p.envelopes, func(e envelope) bool { return !kind(e) })
}

func (r *relay) notePassed(p parcel, verdict sdk.Verdict) {
	for _, e := range p.envelopes {
		if cancelled := r.ledger.cancelled(r.channel, &e); cancelled != nil {
			r.ledger.abandon(cancelled)
		}
	}
	if record := verdict.Report.Record; record != nil && record.Restored > 0 {
		r.ledger.noteRestored(r.channel.session, standInsIn(jsonscan.View(p.body)))
	}
}

// fromServer returns what the client gets for a server's parcel, which came with response's header and
// status. Each message of a batch stands alone. The body is nil if nothing is left.
func (r *relay) fromServer(ctx context.Context, p parcel, response sdk.Part) sdk.Part {
	switch {
	case !slices.ContainsFunc(p.envelopes, func(e envelope) bool { return e.isRPC || e.isAnswer && e.id != "" && p.fault != nil }):
		response.Body = p.body
		r.judge(ctx, sdk.Message{Response: &response}, errStray) // only to report it: not even shadow mode passes it on
		return sdk.Part{}
	case !p.isBatch:
		response.Body = p.body
		return r.message(ctx, &p.envelopes[0], response, p.fault)
	}
	var passed [][]byte
	untouched := true
	for i := range p.envelopes {
		e := &p.envelopes[i]
		part := r.message(ctx, e, sdk.Part{Body: e.body}, p.fault)
		if untouched = untouched && bytes.Equal(part.Body, e.body); part.Body != nil {
			passed = append(passed, part.Body)
		}
	}
	switch {
	case untouched:
		response.Body = p.body
	case passed != nil:
		response.Body = slices.Concat([]byte("["), bytes.Join(passed, []byte(",")), []byte("]"))
	}
	return response
}

func (r *relay) message(ctx context.Context, e *envelope, response sdk.Part, fault error) sdk.Part {
	m := sdk.Message{Request: sdk.Part{Header: r.header}, Response: &response}
	if errors.Is(fault, mcp.ErrAmbiguous) { // which speaks of a request
		fault = mcp.ErrResponse
	}
	if e.isAnswer || e.method == "" {
		return r.answer(ctx, e, m, fault)
	}
	m.Cause = r.ledger.cause(r.channel, e)
	// A server cancels its own requests, which have ids of their own, and the client's subscriptions.
	if listen := r.ledger.cancelled(r.channel, e); listen != nil && listen.method == methodListen {
		r.ledger.withdraw(listen)
	}
	verdict := r.judge(ctx, m, fault)
	if !verdict.Stopped {
		return verdict.Part
	}
	if e.isRequest() {
		r.tellServer(r.core.Refuse(sdk.Message{Request: sdk.Part{Body: e.body}}, cmp.Or[error](fault, errWithheld)).Body)
	}
	return sdk.Part{}
}

func (r *relay) answer(ctx context.Context, e *envelope, m sdk.Message, fault error) sdk.Part {
	answered := r.ledger.settle(r.channel, e)
	switch {
	case answered != nil:
		if m.Request.Body = answered.body; isAboutTasks(answered.method) {
			m.Cause = r.ledger.cause(r.channel, answered)
		}
	case e.id == "" && !e.hasResult: // the server could not read a request
		m.Cause = r.ledger.cause(r.channel, e)
	default:
		fault = cmp.Or[error](fault, errUnmatched)
	}
	verdict := r.judge(ctx, m, fault)
	// A client might take even the refusal of an unmatched result for the answer to another call.
	if verdict.Stopped && answered == nil && (!r.lost || e.id == "") {
		return sdk.Part{}
	}
	part := verdict.OverHTTP()
	if r.options.ToolsMayChange && answered != nil && answered.method == methodInitialize {
		var hasTools bool
		part.Body, hasTools = offerAnnouncements(part.Body)
		r.channel.takesNotices.Store(hasTools && r.channel.only == "")
	}
	return part
}

// maskText masks what a server says outside its messages, and reports it as event. If it is not ok, none of it may pass.
func (r *relay) maskText(ctx context.Context, event, text string) (masked string, ok bool) {
	share := admit.Share{Budget: r.work}
	defer share.Release()
	if share.Acquire(ctx, len(text)) != nil {
		return "", false
	}
	about := sdk.Call{Server: r.options.Server, Header: r.header}
	cause := r.ledger.cause(r.channel, &envelope{})
	about.Method, about.Params = mcp.MethodOf(cause), mcp.Member(cause, "params")
	masked, err := r.core.Text(ctx, about, event, text)
	return masked, err == nil
}
