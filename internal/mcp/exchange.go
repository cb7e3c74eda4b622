package mcp

import (
	"slices"

	"github.com/mcphook/mcphook/internal/json/jsontree"
)

// Exchange is a response with the request that it answers.
type Exchange struct {
	Request  *Request       // blank but for its method if the request is unknown
	Response *jsontree.Node // nil if the output has none, as in an error page
	// AppsAreData hands over the code of an MCP App too.
	AppsAreData bool
}

// IsForTools reports whether the request lists or calls tools.
func (r *Request) IsForTools() bool { return r.Method == CallTool || r.Method == ListTools }

// Pair matches the output's responses to requests. It returns at least one exchange, so that whatever
// lies outside the responses meets a hook too. expected is the method that the transport says was called, if any.
func (o *Output) Pair(requests []Request, expected string) ([]Exchange, error) {
	if len(o.responses) > MaxBatch {
		return nil, ErrTooLarge
	}
	exchanges := make([]Exchange, 0, max(len(o.responses), 1))
	for _, response := range o.responses {
		exchanges = append(exchanges, Exchange{Request: requestOf(response, requests, expected), Response: response})
	}
	for i := range requests {
		r := &requests[i]
		switch {
		case r.answered || expected != "" && !r.IsForTools():
		case r.ID != nil && o.stream != nil && o.stream.Resumable && !o.ErrorPage && !o.Partial:
			return nil, ErrNoResult // the client would fetch it with a GET, which no hook sees
		case len(o.responses) == 0:
			exchanges = append(exchanges, Exchange{Request: r})
		}
	}
	meetsToolHook := slices.ContainsFunc(exchanges, func(x Exchange) bool { return x.Request.IsForTools() })
	if len(exchanges) == 0 || expected != "" && !meetsToolHook {
		exchanges = append(exchanges, Exchange{Request: unknownRequest(nil, expected)})
	}
	return exchanges, nil
}

// requestOf marks the request with the response's id as answered. A lone request is taken to be the
// response's whatever its id, since that is how a client takes it.
func requestOf(response *jsontree.Node, requests []Request, expected string) *Request {
	r := findRequest(requests, response.Get("id"))
	if r != nil {
		r.answered = true
	}
	switch {
	case len(requests) == 1 && (expected == "" || requests[0].IsForTools()):
		return &requests[0]
	case r == nil || len(requests) == 1:
		return unknownRequest(response, expected)
	}
	return r
}

// unknownRequest stands in for a response's request. Any result but a list of tools is taken for a tool's.
func unknownRequest(response *jsontree.Node, expected string) *Request {
	if result := response.Get("result"); result != nil && result.Get("tools") == nil {
		return &Request{Method: CallTool}
	}
	return &Request{Method: expected}
}

// Result returns the response's result, opened, or nil if it has none that is an object.
func (x Exchange) Result(p *jsontree.Parser) (*jsontree.Node, error) {
	result := x.Response.Get("result")
	if result.Kind() != '{' {
		return nil, nil
	}
	return result, p.Open(result)
}
