package sdk

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"

	"github.com/mcphook/mcphook/internal/json/jsontree"
	"github.com/mcphook/mcphook/internal/mcp"
)

// PostCallTool is the response to a tools/call on its way to the client: a result, a JSON-RPC error
// or an HTTP error page.
type PostCallTool struct {
	Server string // the MCP server's name in AgentRun
	Region string
	Header http.Header // the request's
	Tool   string      // empty if the request is missing or unreadable

	Status         int         // edits reach the client
	ResponseHeader http.Header // edits reach the client

	event
}

func (e event) postCallTool(ctx context.Context) error {
	return e.asPostCallTool(func(call *PostCallTool) error {
		return runHooks(ctx, e.run, call, func(h *Hook) func(context.Context, *PostCallTool) error { return h.PostCallTool })
	})
}

// asPostCallTool gives use the event, and keeps its edits.
func (e event) asPostCallTool(use func(*PostCallTool) error) error {
	r := e.run
	call := &PostCallTool{
		Server: r.message.Server, Region: r.message.Region, Header: r.requestHeader, Tool: e.request.Tool,
		Status: r.status, ResponseHeader: r.responseHeader, event: e,
	}
	err := use(call)
	r.status, r.responseHeader = call.Status, orEmpty(call.ResponseHeader)
	return err
}

// Arguments returns the request's arguments, {} if there are none. It is read-only.
// The proxy may report them as the client sent them or as a hook rewrote them.
func (e *PostCallTool) Arguments() json.RawMessage { return e.request.ArgumentBytes() }

// Meta returns a member of the request's _meta, or nil. It is read-only.
func (e *PostCallTool) Meta(name string) json.RawMessage { return e.meta(name) }

// Body returns the whole response body as received, before gunzip and any edit. It is read-only.
func (e *PostCallTool) Body() []byte {
	if e.run.message.received != nil {
		return e.run.message.received
	}
	return e.run.response.Body
}

// Result returns the result as it now stands, or nil if there is none. It is read-only.
func (e *PostCallTool) Result() json.RawMessage { return e.exchange.Response.Get("result").Bytes() }

// RPCError returns the JSON-RPC error object as it now stands, or nil if there is none. It is read-only.
// A tool's own failure is not one: it is a result with isError.
func (e *PostCallTool) RPCError() json.RawMessage { return e.exchange.Response.Get("error").Bytes() }

// SetResult replaces the result, or the JSON-RPC error, with a tool result such as [TextResult]
// returns. It fails for an error page. Notifications in the same stream stay as they are.
func (e *PostCallTool) SetResult(result any) error {
	message := e.exchange.Response
	if message == nil {
		return errors.New("sdk: an error page has no result to replace")
	}
	raw, err := e.run.encodeResult(result)
	if err != nil {
		return err
	}
	message.Put("result", raw)
	message.Delete(func(n *jsontree.Node) bool { return n.Name() == "error" })
	return nil
}

// Rewrite passes everything in the response but the protocol's own members through r, in one call.
// If it fails, the call is refused whatever the callback returns. The pieces are:
//
//   - as strings: text blocks; a resource's text, URI and decoded text blob; a link's name, URI
//     and description; the messages of errors, notifications and input requests; SSE comments;
//     and an error page that is not JSON
//   - as they are: structuredContent, the data of errors and logs, and a JSON error page
//   - as an object: the remaining members of _meta, and of every other part of a message
//
// In a batch, what belongs to no one response, such as a notification, is passed with each of them.
// A URI that r changes is made valid again, and a default in a form is dropped. A task handle in place of
// the result is refused, since r would never see that result.
func (e *PostCallTool) Rewrite(ctx context.Context, r Rewriter) error {
	return e.rewriteOutput(ctx, r)
}

// AddField adds a last member to each copy of the result that is a JSON object: structuredContent,
// and each text block whose whole text is one. A copy that has the member already keeps its own.
//
// Clients check structuredContent against the tool's output schema, which must allow the member:
// see [Tool.AllowField].
func (e *PostCallTool) AddField(name string, value any) error {
	return e.addField(mcp.Field{Name: name}, value)
}

// Stamp is AddField for a tool that may return files, which an agent may then save. It adds to a text block
// only if that is a copy of structuredContent or, where there is none, if Rewrite has changed it.
func (e *PostCallTool) Stamp(name string, value any) error {
	return e.addField(mcp.Field{Name: name, SpareDocuments: true}, value)
}

func (e *PostCallTool) addField(field mcp.Field, value any) (err error) {
	if field.Value, err = e.run.encode(value); err != nil {
		return err
	}
	result, err := e.exchange.Result(&e.run.parser)
	if err != nil {
		return err
	}
	return field.AddTo(&e.run.parser, result, e.run.copy)
}

// AddMeta adds a member to the result's _meta, unless it has one of that name or there is no result.
// No schema applies there.
func (e *PostCallTool) AddMeta(name string, value any) error {
	raw, err := e.run.encode(value)
	if err != nil {
		return err
	}
	result, err := e.exchange.Result(&e.run.parser)
	if result == nil || err != nil {
		return err
	}
	meta, err := mcp.OpenObject(&e.run.parser, result, "_meta")
	if err == nil && meta.Get(name) == nil {
		meta.Put(name, raw)
	}
	return err
}
