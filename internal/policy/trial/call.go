package trial

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strings"

	"github.com/mcphook/mcphook/internal/json/jsonscan"
	"github.com/mcphook/mcphook/internal/mcp"
	"github.com/mcphook/mcphook/internal/policy"
	"github.com/mcphook/mcphook/sdk"
)

// Call says who asks for what. With a Resource or a Prompt, it is tried as through the guard.
type Call struct {
	Server, Tool     string
	Resource, Prompt string
	Caller           map[string]string
	Arguments        json.RawMessage // an object; nil for none
}

// unnamed stands for a tool that was not given. An empty name would mean that the request was lost.
const unnamed = "(unnamed)"

// forCore returns the call as the core takes it.
func (c Call) forCore(p *policy.Policy) sdk.Call {
	call := sdk.ToolCall(cmp.Or(c.Tool, unnamed), c.Arguments)
	switch {
	case c.Resource != "":
		call.Method, call.Params = "resources/read", []byte(`{"uri":`+quoted(c.Resource)+`}`)
	case c.Prompt != "":
		call.Method, call.Params = "prompts/get", mcp.NamedParams(c.Prompt, c.Arguments)
	}
	// A real request always has a header. With none, blocks with caller could not be ruled out.
	call.Server, call.Header = cmp.Or(c.Server, p.File.OnlyServer()), http.Header{"Content-Type": {"application/json"}}
	for name, value := range c.Caller {
		call.Header.Set(name, value)
	}
	return call
}

func quoted(text string) string { return string(jsonscan.AppendQuoted(nil, text)) }

// Refusal is the error for a message that the rules stop.
type Refusal struct {
	Denied bool // by a rule, and not for a fault in the message
	Text   string
}

func (r *Refusal) Error() string { return r.Text }

// try gives use a core with the hook. It returns a *Refusal if the core stopped a message.
func try(ctx context.Context, hook sdk.Hook, use func(*sdk.Core)) (err error) {
	use(&sdk.Core{Hooks: []sdk.Hook{hook}, MaxMessageBytes: mcp.MaxBytes, Observe: func(_ context.Context, report sdk.Report) error {
		switch {
		case report.Err != nil:
			err = &Refusal{report.Outcome == sdk.Denied, report.Err.Error()}
		case report.Outcome == sdk.Failed:
			err = &Refusal{Text: strings.ReplaceAll(report.Reason, "_", " ")}
		}
		return nil
	}})
	return cmp.Or(ctx.Err(), err)
}

// tryCall passes a call through the hook to a server that answers with result. It returns the arguments that
// the server got, and the result that the client got.
func tryCall(ctx context.Context, hook sdk.Hook, call sdk.Call, result []byte) (arguments, delivered json.RawMessage, err error) {
	err = try(ctx, hook, func(core *sdk.Core) {
		delivered, _ = core.Call(ctx, call, func(_ context.Context, sent sdk.Call) (json.RawMessage, error) {
			arguments = mcp.Member(sent.Params, "arguments")
			return result, nil
		})
	})
	return arguments, delivered, err
}

// Sent is what a policy made of a call on its way to the server.
type Sent struct {
	Arguments json.RawMessage // as the tool gets them
	Refusal   *Refusal        // nil if it gets them
	policy.Trace
}

// Send tries a call's request.
func Send(ctx context.Context, p *policy.Policy, call Call, explain bool) (Sent, error) {
	sent := Sent{Trace: policy.Trace{Explain: explain}}
	hook := p.Trial(&sent.Trace).Hook()
	hook.PostCallTool, hook.PostMessage = nil, nil
	arguments, _, err := tryCall(ctx, hook, call.forCore(p), []byte("{}"))
	if sent.Arguments = arguments; errors.As(err, &sent.Refusal) {
		return sent, nil
	}
	return sent, err
}
