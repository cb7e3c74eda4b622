package sdk

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"

	"github.com/mcphook/mcphook/internal/json/jsontree"
)

// PostListTools is the response to a tools/list on its way to the client.
type PostListTools struct {
	Server string // the MCP server's name in AgentRun
	Region string
	Header http.Header // the request's

	Status         int         // edits reach the client
	ResponseHeader http.Header // edits reach the client
	// Tools is one page of the list, to filter, add to and edit. If the server answered with an
	// error it is empty, and edits are ignored. Hiding a tool does not stop calls to it.
	Tools []Tool

	event
	private bool
}

// CachePrivately marks the list as meant for this caller alone. Call it when the list depends on who asks.
func (e *PostListTools) CachePrivately() { e.private = true }

// Rewrite is [PostCallTool.Rewrite] for what comes with a list or in its place: errors, notifications, _meta
// and error pages. It leaves the tools' definitions alone, unless [Core.EveryMessage] is set.
func (e *PostListTools) Rewrite(ctx context.Context, r Rewriter) error {
	if !e.run.core.EveryMessage {
		return e.rewriteOutput(ctx, r)
	}
	// Tools would otherwise bring back the definitions as they were.
	if err := e.saveTools(); err != nil {
		return e.run.fail(err)
	}
	unmasked := e.Tools
	if err := e.rewriteOutput(ctx, r); err != nil {
		return err
	}
	if err := e.loadTools(); err != nil || !e.run.core.Shadow {
		return e.run.fail(err)
	}
	// Output schemas are delivered in shadow mode too, and a real result would not fit a masked enum.
	for i := range min(len(e.Tools), len(unmasked)) {
		e.Tools[i].OutputSchema = unmasked[i].OutputSchema
	}
	return nil
}

func (e event) postListTools(ctx context.Context) error {
	r := e.run
	list := &PostListTools{
		Server: r.message.Server, Region: r.message.Region, Header: r.requestHeader,
		Status: r.status, ResponseHeader: r.responseHeader, event: e,
	}
	if err := list.loadTools(); err != nil {
		return err
	}
	err := runHooks(ctx, r, list, func(h *Hook) func(context.Context, *PostListTools) error { return h.PostListTools })
	r.status, r.responseHeader = list.Status, orEmpty(list.ResponseHeader)
	if err != nil {
		return err
	}
	if r.core.Shadow {
		list.noteOutputSchemas()
	}
	if list.private && list.result().Kind() == '{' {
		list.result().Put("cacheScope", []byte(`"private"`))
	}
	return list.saveTools()
}

// noteOutputSchemas keeps the output schemas of the server's own tools, for a list that is otherwise left as it was.
func (e *PostListTools) noteOutputSchemas() {
	e.run.outputSchemas = map[string]json.RawMessage{}
	for _, tool := range e.Tools {
		if tool.received.Get("outputSchema") != nil {
			e.run.outputSchemas[tool.received.Get("name").Text()] = tool.OutputSchema
		}
	}
}

func (e *PostListTools) result() *jsontree.Node { return e.exchange.Response.Get("result") }

func (e *PostListTools) loadTools() error {
	if err := e.run.openList(e.exchange.Response, "tools", "name"); err != nil {
		return err
	}
	listed := e.result().Get("tools").Children()
	e.Tools = make([]Tool, len(listed))
	for i, n := range listed {
		e.Tools[i] = toolOf(n)
		e.Tools[i].maxDepth = e.run.parser.Depth
	}
	return nil
}

func (e *PostListTools) saveTools() error {
	listed := e.result().Get("tools").Children()
	if e.result().Kind() != '{' || slices.EqualFunc(e.Tools, listed, func(t Tool, n *jsontree.Node) bool { return t.received == n && t.untouched() }) {
		return nil
	}
	return e.run.writeTools(e.result(), e.Tools)
}
