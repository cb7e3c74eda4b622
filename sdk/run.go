package sdk

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/maphash"
	"net/http"
	"runtime/debug"

	"github.com/mcphook/mcphook/internal/json/arena"
	"github.com/mcphook/mcphook/internal/json/jsonscan"
	"github.com/mcphook/mcphook/internal/json/jsontree"
	"github.com/mcphook/mcphook/internal/mcp"
)

// A run is the work on one message. Hooks can keep their events, so it holds no pooled memory.
type run struct {
	core     *Core
	message  Message
	response Part // as received; zero for a message from the client
	parser   jsontree.Parser
	output   *mcp.Output
	report   Report

	// What hooks edit, apart from the trees of the body.
	requestHeader, responseHeader http.Header
	status                        int

	current *mcp.Request // the one whose hooks are running
	answer  []byte       // a result that a hook gave in the tool's place
	failure error        // refuses the call even if the hook that met it carries on
	copy    mcp.Copy     // what the last rewriter knew about the result's two copies

	outputSchemas map[string]json.RawMessage // in shadow mode, as the hooks left them, by tool
}

func (c *Core) newRun(m Message) *run {
	r := &run{core: c, message: m, parser: jsontree.Parser{Depth: c.maxDepth(), Room: mcp.MaxNodes}}
	r.report.Server, r.requestHeader = m.Server, editable(m.Request.Header)
	if m.Response != nil {
		r.response = *m.Response
		r.status, r.responseHeader = r.response.statusForHooks(), editable(r.response.Header)
	}
	r.describe(m.Method, "")
	return r
}

// errAnswered stops the hooks once one of them has answered the call.
var errAnswered = errors.New("sdk: the call was answered")

func (r *run) decide(ctx context.Context) (Verdict, error) {
	if len(bytes.TrimSpace(r.message.sent().Body)) == 0 {
		return Verdict{Part: r.message.sent()}, nil
	}
	direction := r.toServer
	if r.message.Response != nil {
		direction = r.toClient
	}
	if arena.Of(ctx) != nil { // only this module's hooks run under an arena, and none edits in place
		return direction(ctx)
	}
	before := r.fingerprint()
	verdict, err := direction(ctx)
	// An edit made in place would look like no edit, and the original would be delivered.
	if err == nil && r.fingerprint() != before {
		err = fmt.Errorf("%w: it wrote to a read-only slice", mcp.ErrEdit)
	}
	return verdict, err
}

var seed = maphash.MakeSeed()

func (r *run) fingerprint() [2]uint64 {
	return [2]uint64{maphash.Bytes(seed, r.message.Request.Body), maphash.Bytes(seed, r.response.Body)}
}

func (r *run) toServer(ctx context.Context) (Verdict, error) {
	root, requests, err := mcp.ParseRequests(&r.parser, r.message.Request.Body, r.message.Method)
	if err != nil {
		return Verdict{}, err
	}
	for i := range requests {
		r.current = &requests[i]
		if err := r.before(ctx, r.current); err != nil {
			return Verdict{}, err
		}
	}
	r.current = nil
	verdict := Verdict{Part: r.message.Request, BodyChanged: root.Changed()}
	if verdict.BodyChanged {
		verdict.Body = root.Append(r.message.scratch[:0])
	}
	return verdict, verdict.takeHeader(r.requestHeader)
}

func (r *run) before(ctx context.Context, request *mcp.Request) error {
	r.describe(request.Method, request.Tool)
	e := event{run: r, request: request}
	switch request.Method {
	case mcp.CallTool:
		return e.preCallTool(ctx)
	case mcp.ListTools:
		return e.preListTools(ctx)
	}
	r.openURIs(request)
	return e.preMessage(ctx)
}

func (r *run) openURIs(request *mcp.Request) mcp.Unsealed {
	if r.core.Sealer == nil {
		return nil
	}
	unsealed := mcp.Unsealed{}
	for _, uri := range request.Resources() {
		if opened := r.core.Sealer.Open(uri.Text()); opened != uri.Text() {
			unsealed[opened] = uri.Text()
			uri.Set(jsonscan.AppendQuoted(nil, opened))
			mcp.MirrorName(r.requestHeader, opened)
		}
	}
	return unsealed
}

func (r *run) toClient(ctx context.Context) (Verdict, error) {
	exchanges, err := r.readExchanges()
	if err != nil {
		return Verdict{}, err
	}
	for _, x := range exchanges {
		if err := r.after(ctx, x); err != nil {
			return Verdict{}, err
		}
	}
	r.current = nil
	verdict := Verdict{Part: r.response, BodyChanged: r.output.Changed()}
	if err := verdict.takeStatus(r.status); err != nil {
		return Verdict{}, err
	}
	if verdict.BodyChanged {
		if verdict.Body, err = r.output.Render(r.message.scratch); err != nil {
			return Verdict{}, mcp.ErrCharset
		}
	}
	return verdict, verdict.takeHeader(r.responseHeader)
}

func (r *run) readExchanges() ([]mcp.Exchange, error) {
	// An unreadable request counts as missing. But a client could make its request ambiguous or
	// huge on purpose, to escape one tool's rules.
	_, requests, err := mcp.ParseRequests(&r.parser, r.message.Request.Body, r.message.Method)
	if err != nil && !errors.Is(err, mcp.ErrRequest) {
		return nil, err
	}
	if len(requests) == 1 {
		r.describe(requests[0].Method, requests[0].Tool)
	}
	framing := r.response.framing()
	framing.Partial, framing.PlainText = r.core.EveryMessage, r.message.isText
	r.output, err = mcp.ParseOutput(&r.parser, r.response.Body, framing)
	if err != nil {
		return nil, err
	}
	return r.output.Pair(requests, r.message.Method)
}

func (r *run) after(ctx context.Context, x mcp.Exchange) error {
	r.current = x.Request
	e := event{run: r, request: x.Request, exchange: x}
	if r.message.Cause != nil {
		_, causes, err := mcp.ParseRequests(&r.parser, r.message.Cause, "")
		if err != nil || len(causes) != 1 {
			return mcp.ErrRequest
		}
		e.request = &causes[0]
	}
	r.describe(x.Request.Method, e.request.Tool)
	if unprompted := r.output.Unprompted(); x.Response == nil && unprompted != nil && r.core.EveryMessage {
		r.report.Event, r.report.Method = "NOTIFICATION", unprompted.Get("method").Text()
	}
	switch e.request.Method {
	case mcp.CallTool:
		return e.postCallTool(ctx)
	case mcp.ListTools:
		return e.postListTools(ctx)
	}
	unsealed := r.openURIs(e.request)
	if err := e.postMessage(ctx); err != nil || len(unsealed) == 0 {
		return err
	}
	return e.rewriteOutput(ctx, unsealed)
}

// toolEvents names a request and its response in a report, for the methods that have callbacks of their own.
var toolEvents = map[string]struct{ request, response string }{
	mcp.ListTools: {"PRE_LIST_TOOLS", "POST_LIST_TOOLS"},
	mcp.CallTool:  {"PRE_CALL_TOOL", "POST_CALL_TOOL"},
}

// describe puts in the report what the message is. In a batch, a tool's call or list stands for the rest.
func (r *run) describe(method, tool string) {
	fromServer := r.message.Response != nil
	if names, forTools := toolEvents[method]; forTools {
		r.report.Event, r.report.Method = names.request, ""
		if fromServer {
			r.report.Event = names.response
		}
		if method == mcp.CallTool {
			r.report.Tool = tool
		}
		return
	}
	if r.message.Method == "" && r.report.Tool == "" {
		r.report.Event, r.report.Method, r.report.Tool = "REQUEST", method, tool
		if fromServer {
			r.report.Event = "RESPONSE"
		}
	}
}

// runHooks passes event to the callback that pick finds in each hook.
func runHooks[E any](ctx context.Context, r *run, event *E, pick func(*Hook) func(context.Context, *E) error) error {
	for i := range r.core.Hooks {
		callback := pick(&r.core.Hooks[i])
		if callback == nil {
			continue
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := callback(ctx, event); err != nil {
			return err
		}
		if r.failure != nil {
			return r.failure
		}
		if r.answer != nil {
			return errAnswered
		}
	}
	return ctx.Err()
}

// recovering turns a panic into an error.
func recovering(f func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("%w: panic: %v\n%s", mcp.ErrPanic, value, debug.Stack())
		}
	}()
	return f()
}
