package sdk

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"

	"github.com/mcphook/mcphook/internal/json/jsonscan"
	"github.com/mcphook/mcphook/internal/json/jsontree"
	"github.com/mcphook/mcphook/internal/mcp"
)

// PreMessage is a client's message on its way to the server, of any method but tools/list and tools/call.
type PreMessage struct {
	Server string
	Region string
	Header http.Header // the request's; edits reach the server
	Method string      // empty for an answer to the server's own request

	Resources []string // the URIs that it reads, watches or completes
	Prompt    string   // the prompt that it gets or completes

	event
}

func (e event) preMessage(ctx context.Context) error {
	r := e.run
	message := &PreMessage{
		Server: r.message.Server, Region: r.message.Region, Header: r.requestHeader,
		Method: e.request.Method, Resources: e.resources(), Prompt: e.request.Prompt(), event: e,
	}
	err := runHooks(ctx, r, message, func(h *Hook) func(context.Context, *PreMessage) error { return h.PreMessage })
	r.requestHeader = orEmpty(message.Header)
	return err
}

func (e event) resources() (uris []string) {
	for _, uri := range e.request.Resources() {
		uris = append(uris, uri.Text())
	}
	return uris
}

// Arguments returns a prompt's arguments as they now stand, {} if there are none. It is read-only.
func (e *PreMessage) Arguments() json.RawMessage { return e.request.ArgumentBytes() }

// RewriteArguments is [PreCallTool.RewriteArguments] for a prompt. For a completion the pieces are
// the text to complete, as a string, and the arguments that are already filled in, as an object.
func (e *PreMessage) RewriteArguments(ctx context.Context, r Rewriter) error {
	if e.Method != mcp.Complete {
		return e.rewriteArguments(ctx, r)
	}
	pieces, err := e.request.Completion(&e.run.parser)
	if err != nil {
		return e.run.fail(mcp.FaultOf(err, mcp.ErrRequest))
	}
	return e.run.rewrite(ctx, r, pieces.Docs, pieces.Replace)
}

// RewriteResources passes each of Resources through r, as a string. Resources and the Mcp-Name header follow.
func (e *PreMessage) RewriteResources(ctx context.Context, r Rewriter) error {
	pieces := e.request.ResourcePieces(&e.run.parser)
	err := e.run.rewrite(ctx, r, pieces.Docs, pieces.Replace)
	if uris := e.resources(); !slices.Equal(uris, e.Resources) && len(uris) > 0 {
		mcp.MirrorName(e.Header, uris[0])
		e.Resources = uris
	}
	return err
}

// RewriteAnswers is [PreCallTool.RewriteAnswers], and also covers a message that is itself an answer.
func (e *PreMessage) RewriteAnswers(ctx context.Context, r Rewriter) error {
	return e.rewriteAnswers(ctx, r)
}

// PostMessage is a server's message on its way to the client, unless it belongs to a tools/list or tools/call:
// a response, a notification, a request of the server's own, or an error page.
type PostMessage struct {
	Server string
	Region string
	Header http.Header // the request's
	// Method is that of the client's request. It is empty if the message belongs to none that is known, and
	// then it may hold any tool's data. So a hook with no PostMessage gets it as a PostCallTool with no Tool.
	Method string

	Resources []string // as in PreMessage
	Prompt    string

	event
}

func (e event) postMessage(ctx context.Context) error {
	r := e.run
	message := &PostMessage{
		Server: r.message.Server, Region: r.message.Region, Header: r.requestHeader,
		Method: e.request.Method, Resources: e.resources(), Prompt: e.request.Prompt(), event: e,
	}
	return runHooks(ctx, r, message, func(h *Hook) func(context.Context, *PostMessage) error {
		if h.PostMessage != nil || h.PostCallTool == nil || message.Method != "" {
			return h.PostMessage
		}
		// It may be a tool's error, and this hook masks only what tools return.
		return func(ctx context.Context, _ *PostMessage) error {
			return e.asPostCallTool(func(call *PostCallTool) error { return h.PostCallTool(ctx, call) })
		}
	})
}

// Params returns those of the client's request, or nil. It is read-only.
func (e *PostMessage) Params() json.RawMessage { return e.request.Params.Bytes() }

// Rewrite is [PostCallTool.Rewrite] for this message. Members and methods that it does not know count as data.
func (e *PostMessage) Rewrite(ctx context.Context, r Rewriter) error { return e.rewriteOutput(ctx, r) }

// IncludeApps makes Rewrite cover the code of an MCP App too, which is a ui:// resource of the type
// text/html;profile=mcp-app. Otherwise it passes as it is, since a mask in a program breaks it.
func (e *PostMessage) IncludeApps() { e.exchange.AppsAreData = true }

// AddInstructions adds a paragraph to the instructions that the server gives the model when a client connects,
// in the result of initialize or server/discover. It does nothing in any other message. Call it after Rewrite.
func (e *PostMessage) AddInstructions(paragraph string) {
	result := e.exchange.Response.Get("result")
	if !mcp.IsHandshake(e.Method) || result.Kind() != '{' {
		return
	}
	if own := result.Get("instructions").Text(); own != "" {
		paragraph = own + "\n\n" + paragraph
	}
	result.Put("instructions", jsonscan.AppendQuoted(nil, paragraph))
}

// CachePrivately marks the result as meant for this caller alone. Call it when the result depends on who asks.
func (e *PostMessage) CachePrivately() {
	if result := e.exchange.Response.Get("result"); result.Get("cacheScope") != nil {
		result.Put("cacheScope", []byte(`"private"`))
	}
}

// HideResources takes resources and templates out of a list, by URI. That does not stop them from being read.
func (e *PostMessage) HideResources(hidden func(uri string) bool) error {
	if err := e.hide("resources", "uri", hidden); err != nil {
		return err
	}
	return e.hide("resourceTemplates", "uriTemplate", hidden)
}

// HidePrompts takes prompts out of a list. That does not stop them from being got.
func (e *PostMessage) HidePrompts(hidden func(name string) bool) error {
	return e.hide("prompts", "name", hidden)
}

func (e *PostMessage) hide(listName, member string, hidden func(string) bool) error {
	if err := e.run.openList(e.exchange.Response, listName, member); err != nil {
		return e.run.fail(err)
	}
	e.exchange.Response.Get("result").Get(listName).Delete(func(item *jsontree.Node) bool { return hidden(item.Get(member).Text()) })
	return nil
}

// openList opens a result's list and its items, and refuses one in which a client might read another item's key than a hook does.
func (r *run) openList(response *jsontree.Node, listName, key string) error {
	result := response.Get("result")
	list := result.Get(listName)
	if mcp.Ambiguous(response, "result") || mcp.Ambiguous(result, listName) || !mcp.IsAbsent(list) && list.Kind() != '[' {
		return mcp.ErrResponse
	}
	if err := r.parser.Open(list); err != nil {
		return mcp.FaultOf(err, mcp.ErrResponse)
	}
	for _, item := range list.Children() {
		if err := r.parser.Open(item); err != nil {
			return mcp.FaultOf(err, mcp.ErrResponse)
		}
		if item.Kind() != '{' || mcp.Ambiguous(item, key) {
			return mcp.ErrResponse
		}
	}
	return nil
}
