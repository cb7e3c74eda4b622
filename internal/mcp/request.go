package mcp

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/mcphook/mcphook/internal/json/jsontree"
)

var (
	oneLevel    = jsontree.Plan{}
	requestPlan = jsontree.Plan{
		"params": {"arguments": oneLevel, "ref": oneLevel, "notifications": {"resourceSubscriptions": oneLevel}},
		"result": oneLevel,
	}
)

// Request is one JSON-RPC message from the client. Its nodes are nil where it has no such member.
type Request struct {
	Method     string // empty in an answer to the server's own request
	Tool       string
	ID, Params *jsontree.Node

	result   *jsontree.Node // of an answer
	answered bool
}

// ParseRequests reads a client's message or batch, and refuses one that the server might read differently.
// A lone message that names no method is taken to have defaultMethod.
func ParseRequests(p *jsontree.Parser, body []byte, defaultMethod string) (root *jsontree.Node, requests []Request, err error) {
	root, err = p.Parse(bytes.TrimPrefix(body, []byte(bom)), requestPlan)
	if err != nil {
		return nil, nil, FaultOf(err, ErrRequest)
	}
	messages := messagesOf(root)
	if len(messages) > MaxBatch {
		return nil, nil, ErrTooLarge
	}
	requests = make([]Request, len(messages))
	for i, message := range messages {
		if err := requests[i].read(message); err != nil {
			return nil, nil, err
		}
	}
	if root.Kind() == '[' {
		return root, requests, checkIDs(requests)
	}
	if requests[0].Method == "" {
		requests[0].Method = defaultMethod
	}
	return root, requests, nil
}

func messagesOf(root *jsontree.Node) []*jsontree.Node {
	if root.Kind() == '[' {
		return root.Children()
	}
	return []*jsontree.Node{root}
}

func (r *Request) read(message *jsontree.Node) error {
	method := message.Get("method")
	r.Method, r.ID, r.Params, r.result = method.Text(), message.Get("id"), message.Get("params"), message.Get("result")
	switch {
	case Ambiguous(message, "method", "params", "id", "result"):
		return ErrAmbiguous
	case message.Kind() != '{', method != nil && r.Method == "":
		return ErrRequest
	case r.isAmbiguous():
		return ErrAmbiguous
	case r.Method == CallTool || r.Method == "":
		r.Tool = strings.Clone(r.Params.Get("name").Text()) // reports outlive the body
	}
	return nil
}

// isAmbiguous checks each member that hooks decide by.
func (r *Request) isAmbiguous() bool {
	return Ambiguous(r.Params, "name", "arguments", "_meta", "inputResponses", "uri", "ref", "notifications") ||
		Ambiguous(r.Params.Get("ref"), "name", "uri") ||
		Ambiguous(r.Params.Get("notifications"), "resourceSubscriptions") ||
		Ambiguous(r.result, "content") ||
		repeatsName(r.Arguments())
}

// Arguments returns those of a tool or prompt, opened, or nil.
func (r *Request) Arguments() *jsontree.Node { return r.Params.Get("arguments") }

// ArgumentBytes returns the arguments as they now stand, {} if there are none.
func (r *Request) ArgumentBytes() json.RawMessage {
	if IsAbsent(r.Arguments()) {
		return json.RawMessage("{}")
	}
	return r.Arguments().Bytes()
}

// Meta returns a member of _meta, or nil.
func (r *Request) Meta(p *jsontree.Parser, name string) (json.RawMessage, error) {
	meta := r.Params.Get("_meta")
	err := p.Open(meta)
	return meta.Get(name).Bytes(), err
}

// Prompt returns the name of the prompt that the request is about, or "".
func (r *Request) Prompt() string {
	switch r.Method {
	case "prompts/get":
		return r.Params.Get("name").Text()
	case Complete:
		return r.Params.Get("ref").Get("name").Text()
	}
	return ""
}

// Resources returns the URIs that the request is about.
func (r *Request) Resources() []*jsontree.Node {
	var uri *jsontree.Node
	switch r.Method {
	case "resources/read", "resources/subscribe", "resources/unsubscribe":
		uri = r.Params.Get("uri")
	case Complete:
		uri = r.Params.Get("ref").Get("uri")
	case "subscriptions/listen":
		return r.Params.Get("notifications").Get("resourceSubscriptions").Children()
	}
	if uri == nil {
		return nil
	}
	return []*jsontree.Node{uri}
}

// Answers returns the content of the client's answers to the server's questions. An answer is a message
// of its own before revision 2026-07-28, and from then on is one of a repeated call's inputResponses.
func (r *Request) Answers(p *jsontree.Parser) (*Pieces, error) {
	w := &walk{Pieces: Pieces{parser: p}}
	answers := r.Params.Get("inputResponses")
	w.open(answers)
	for _, answer := range append([]*jsontree.Node{r.result}, answers.Children()...) {
		w.open(answer)
		if Ambiguous(answer, "content") {
			return nil, ErrAmbiguous
		}
		content, isSampled := answer.Get("content"), answer.Get("role") != nil && answer.Get("action") == nil
		if content != nil && (!isSampled || !each(block)(w, content, answer)) {
			data(w, content, answer)
		}
	}
	return &w.Pieces, w.err
}

// Completion returns the text that a completion/complete request wants completed, and the arguments before it.
func (r *Request) Completion(p *jsontree.Parser) (*Pieces, error) {
	w := &walk{Pieces: Pieces{parser: p}}
	argument, filledIn := r.Params.Get("argument"), r.Params.Get("context")
	w.open(argument)
	w.open(filledIn)
	if Ambiguous(r.Params, "argument", "context") || Ambiguous(argument, "value") || Ambiguous(filledIn, "arguments") {
		return nil, ErrAmbiguous
	}
	text(w, argument.Get("value"), argument)
	if arguments := filledIn.Get("arguments"); arguments != nil {
		data(w, arguments, filledIn)
	}
	return &w.Pieces, w.err
}

// ResourcePieces returns the URIs that the request is about, as text.
func (r *Request) ResourcePieces(p *jsontree.Parser) *Pieces {
	w := &walk{Pieces: Pieces{parser: p}}
	for _, uri := range r.Resources() {
		text(w, uri, nil)
	}
	return &w.Pieces
}
