package trial

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/mcphook/mcphook/internal/agentrun"
	"github.com/mcphook/mcphook/internal/json/jsonscan"
	"github.com/mcphook/mcphook/internal/policy"
	"github.com/mcphook/mcphook/internal/policy/rulesfile"
	"github.com/mcphook/mcphook/sdk"
)

// Masked is what a policy made of a sample.
type Masked struct {
	// Input and Output are in the sample's form. For a hook payload they are its decoded response body.
	Input, Output []byte
	Blocks        []*rulesfile.Block // those that are sure to apply to the call
	policy.Trace
}

// Mask gives a sample to the policy as the answer to a call. A hook payload says itself whose answer it is.
func Mask(ctx context.Context, p *policy.Policy, call Call, sample Sample, explain bool) (Masked, error) {
	masked := Masked{Input: sample.Data, Trace: policy.Trace{Explain: explain}}
	about := call.forCore(p)
	m := about.Message()
	m.Method, m.Response = about.Method, &sdk.Part{Body: sample.Data}
	var err error
	if sample.Form == Payload {
		if m, err = unpack(sample.Data); err != nil {
			return Masked{}, fmt.Errorf("reading the hook payload: %w", err)
		}
		masked.Input = m.Response.Body
	}
	masked.Blocks = p.BlocksFor(m.Server, toolOf(m), m.Request.Header)
	if sample.Form == Picture {
		p = p.MaskingPictures()
	}
	hook := p.Trial(&masked.Trace).Hook()
	hook.PreCallTool, hook.PreMessage = nil, nil
	switch sample.Form {
	case Data:
		masked.Output, err = maskResult(ctx, hook, about, `{"content":[],"structuredContent":`, sample.Data, "}")
	case Result:
		masked.Output, err = maskResult(ctx, hook, about, "", sample.Data, "")
	case Picture:
		masked.Output, err = maskPicture(ctx, hook, about, sample.Data)
		err = cmp.Or(err, masked.Unmasked)
	case Text, BrokenJSON:
		err = try(ctx, hook, func(core *sdk.Core) {
			text, _ := core.Text(ctx, about, "", string(sample.Data))
			masked.Output = []byte(text)
		})
	default:
		err = try(ctx, hook, func(core *sdk.Core) { masked.Output = core.Handle(ctx, m).Body })
	}
	if err != nil {
		return Masked{}, fmt.Errorf("read as %s, the sample is refused: %w", sample.Form, err)
	}
	return masked, nil
}

// maskResult masks a sample that makes a result when it stands between prefix and suffix. The space around it stays.
func maskResult(ctx context.Context, hook sdk.Hook, call sdk.Call, prefix string, sample []byte, suffix string) ([]byte, error) {
	value := bytes.TrimSpace(sample)
	before, after, _ := bytes.Cut(sample, value)
	_, result, err := tryCall(ctx, hook, call, slices.Concat([]byte(prefix), value, []byte(suffix)))
	if err != nil {
		return nil, err
	}
	return slices.Concat(before, result[len(prefix):len(result)-len(suffix)], after), nil
}

// Call returns the call that a hook payload answers, without its arguments. For other samples it returns given.
func (s Sample) Call(given Call) Call {
	if s.Form != Payload {
		return given
	}
	m, _ := unpack(s.Data) // Mask reports a fault
	call := Call{Server: m.Server, Tool: toolOf(m), Caller: map[string]string{}}
	for name, values := range m.Request.Header {
		call.Caller[name] = strings.Join(values, ", ")
	}
	return call
}

func toolOf(m sdk.Message) string {
	if jsonscan.Validate(jsonscan.View(m.Request.Body), jsonscan.DefaultMaxDepth) != nil {
		return ""
	}
	return gjson.GetBytes(m.Request.Body, "params.name").Str
}

// unpack returns the message in a hook payload.
func unpack(payload []byte) (sdk.Message, error) {
	env, fault := agentrun.Parse(payload)
	if fault != nil {
		return sdk.Message{}, fault
	}
	request, _ := plainBody(env.Request) // as for the handler, an unreadable request counts as missing
	response, err := plainBody(env.Response)
	if err == nil && (len(response) == 0 || !env.Event.After) {
		err = errors.New("it has no response body; capture a POST_CALL_TOOL event")
	}
	return sdk.Message{
		Server: env.Server, Method: env.Event.Method, Request: sdk.Part{Header: env.Request.Header(), Body: request},
		Response: &sdk.Part{Header: env.Response.Header(), Body: response, Status: env.Response.Status()},
	}, err
}

func plainBody(side agentrun.Side) ([]byte, error) {
	body, err := side.Body(nil)
	if err != nil || !agentrun.IsGzip(body) {
		return body, err
	}
	size, err := agentrun.UnzippedSize(body, maxSampleBytes/3*4)
	if err != nil {
		return nil, err
	}
	return agentrun.Unzip(body, size)
}
