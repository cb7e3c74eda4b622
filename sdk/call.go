package sdk

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"github.com/mcphook/mcphook/internal/json/jsonscan"
	"github.com/mcphook/mcphook/internal/mcp"
)

// Call is a request with no JSON-RPC around it, as a server's own code has it.
type Call struct {
	Server string
	Header http.Header     // nil if the transport has none
	Method string          // such as "tools/call"
	Params json.RawMessage // nil for none
}

// ToolCall returns the call of a tool. arguments is a JSON object, or nil for none.
func ToolCall(tool string, arguments json.RawMessage) Call {
	return Call{Method: mcp.CallTool, Params: mcp.NamedParams(tool, arguments)}
}

// Message returns the call as a message with no id. Give it a Response to have that judged as the call's answer.
func (call Call) Message() Message { return call.message("") }

func (call Call) message(id string) Message {
	body, err := mcp.NewRequest(id, call.Method, call.Params)
	return Message{Server: call.Server, Request: Part{Header: call.Header, Body: body}, Fault: err}
}

// RPCError is a JSON-RPC error.
type RPCError struct {
	Code    int64           `json:"code"`
	Message string          `json:"message"`
	Data    json.RawMessage `json:"data,omitempty"`
}

func (e *RPCError) Error() string { return e.Message }

// Call runs the hooks around serve, which gets the call as the hooks left it and returns its result as JSON.
// An error of serve's is masked too: an [*RPCError] whole, and any other as an internal error with its text.
//
// It returns what the client is to get: a result, or else an [*RPCError]. A refusal is one of these as well.
// For a tool's call it is a result with isError.
func (c *Core) Call(ctx context.Context, call Call, serve func(context.Context, Call) (json.RawMessage, error)) (json.RawMessage, error) {
	id := rand.Text() // it ties the call's two audit lines together
	m := call.message(id)
	m.isBare = true
	sent := c.Handle(ctx, m)
	if sent.Stopped {
		return replyOf(sent.Body)
	}
	if call.Header = sent.Header; sent.BodyChanged {
		call.Params = mcp.Member(sent.Body, "params")
	}
	member := "result"
	value, err := serve(ctx, call)
	if err != nil {
		member, value = "error", encodeError(err)
	}
	m.Response = &Part{}
	m.Response.Body, m.Fault = mcp.NewResponse(id, member, value)
	m.Undeliverable = m.Fault != nil
	return replyOf(c.Handle(ctx, m).Body)
}

// encodeError returns nil if the error's data is not JSON, which refuses the call.
func encodeError(err error) json.RawMessage {
	rpcError, is := errors.AsType[*RPCError](err)
	if !is {
		rpcError = &RPCError{Code: mcp.InternalError, Message: err.Error()}
	}
	encoded, _ := json.Marshal(rpcError)
	return encoded
}

func replyOf(response []byte) (json.RawMessage, error) {
	if result := mcp.Member(response, "result"); result != nil {
		return result, nil
	}
	rpcError := &RPCError{}
	if json.Unmarshal(mcp.Member(response, "error"), rpcError) != nil {
		rpcError = &RPCError{Code: mcp.InternalError, Message: mcp.ErrEdit.Text}
	}
	return nil, rpcError
}

// Text masks plain text that a server gave in answer to a call, such as a line of its log. If the call has
// no Method, the text may be about any call, and is masked as strictly as the hooks know how.
//
// It is reported under the name event, unless nothing became of it. With an error, none of the text may be shown.
func (c *Core) Text(ctx context.Context, about Call, event, text string) (string, error) {
	m := about.Message()
	m.Event, m.Response, m.isText = event, &Part{Body: []byte(text)}, true
	switch verdict := c.Handle(ctx, m); {
	case verdict.Stopped:
		return "", fmt.Errorf("sdk: the text was refused: %s %s", verdict.Report.Outcome, verdict.Report.Reason)
	case verdict.BodyChanged:
		return jsonscan.View(verdict.Body), nil
	}
	return text, nil
}
