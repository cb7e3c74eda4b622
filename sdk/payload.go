package sdk

import (
	"context"
	"errors"
	"time"

	"github.com/mcphook/mcphook/internal/agentrun"
	"github.com/mcphook/mcphook/internal/json/arena"
	"github.com/mcphook/mcphook/internal/mcp"
	"github.com/mcphook/mcphook/internal/serve/admit"
)

// A payload is one of AgentRun's events on its way to the core and back.
type payload struct {
	handler      *Handler
	upload, work admit.Share
	unzipped     int
	message      Message
	arrived      time.Time
	head         *[]byte // memory for the start of the reply
}

func (p *payload) release() {
	p.upload.Release()
	p.work.Release()
	p.handler.unzipped.Add(int64(-p.unzipped))
	p.unzipped = 0
}

// answer returns the reply to raw, which may use raw's memory. readErr is why raw is not all there.
func (p *payload) answer(ctx context.Context, raw []byte, readErr error) agentrun.Encoded {
	env, fault := agentrun.Parse(raw)
	tooLarge := errors.Is(readErr, admit.ErrTooLarge)
	switch {
	case tooLarge && env.Event.Name != "":
		fault = nil // the start of the request may be enough to refuse it by its id
	case tooLarge:
		fault = mcp.ErrTooLarge
	case ctx.Err() != nil && errors.Is(readErr, ctx.Err()):
		fault = mcp.ErrCallerGone
	case readErr != nil:
		fault = agentrun.ErrUpload
	}
	if fault != nil {
		return p.reject(ctx, env, len(raw), fault)
	}
	p.message.Fault = p.open(ctx, env, raw, tooLarge)
	p.message.wireSize = func(v Verdict) (in, out int) { return len(raw), p.replyTo(v).Size() }
	return p.replyTo(p.handler.core.Handle(ctx, p.message))
}

// reject answers a payload that holds no message for the core.
func (p *payload) reject(ctx context.Context, env agentrun.Envelope, size int, fault *mcp.Fault) agentrun.Encoded {
	reply := agentrun.Rejection(fault)
	if p.handler.core.Shadow {
		reply = agentrun.Reply{}
	}
	encoded := reply.Encode(p.head)
	p.handler.core.observe(ctx, Report{
		Event: env.Event.Name, Server: env.Server, Outcome: Malformed, Reason: fault.Reason,
		BytesIn: size, BytesOut: encoded.Size(), Duration: time.Since(p.arrived),
	})
	return encoded
}

// open fills in the message, as far as it can be read. After the tool has run, an unreadable request counts as missing.
func (p *payload) open(ctx context.Context, env agentrun.Envelope, raw []byte, tooLarge bool) (err error) {
	m := &p.message
	*m = Message{
		Server: env.Server, Region: env.Region, Method: env.Event.Method, Event: env.Event.Name, Arrived: p.arrived,
		Request: Part{Header: env.Request.Header()}, scratch: raw,
	}
	if env.Event.After {
		m.Response = &Part{Header: env.Response.Header(), Status: env.Response.Status()}
	}
	request, err := env.Request.Body(nil) // not from the arena, since what is read from a request may outlive the call
	switch {
	case tooLarge:
		m.Request.Body = request
		return mcp.ErrTooLarge
	case err == nil:
		m.Request.Body = request
	case !env.Event.After:
		return mcp.ErrRequest
	}
	if env.Event.After {
		if m.received, err = env.Response.Body(arena.Of(ctx)); err != nil {
			return mcp.ErrResponse
		}
		m.Response.Body = m.received
	}
	return p.unzip(ctx, len(raw))
}

// unzip waits for room to work on the bodies, and undoes gzip. A request that is broken stays as it is, and so unreadable.
func (p *payload) unzip(ctx context.Context, payloadSize int) error {
	var sizes [2]int
	parts, total := [2]*Part{&p.message.Request, p.message.Response}, 0
	for i, part := range parts {
		if part == nil || !agentrun.IsGzip(part.Body) {
			parts[i] = nil
			continue
		}
		size, err := agentrun.UnzippedSize(part.Body, p.handler.core.MaxMessageBytes-total)
		switch {
		case err == nil:
			sizes[i], total = size, total+size
		case errors.Is(err, mcp.ErrTooLarge) || part == p.message.Response:
			return mcp.FaultOf(err, mcp.ErrResponse)
		default:
			parts[i] = nil
		}
	}
	// The payload is Base64, so the same body costs the same share whether or not it came zipped.
	if err := p.work.Acquire(ctx, max(payloadSize, total/3*4)); err != nil {
		return mcp.ErrCallerGone
	}
	p.unzipped = total
	p.handler.unzipped.Add(int64(total))
	for i, part := range parts {
		if part != nil {
			plain, err := agentrun.Unzip(part.Body, sizes[i])
			if err != nil {
				return mcp.ErrResponse
			}
			part.Body = plain
		}
	}
	return nil
}

// replyTo tells the proxy only what changed.
func (p *payload) replyTo(v Verdict) agentrun.Encoded {
	v.Part = v.OverHTTP()
	var reply agentrun.Reply
	switch response := p.message.Response; {
	case v.Stopped || response != nil && v.Status != response.Status:
		reply.SetStatus(v.Status)
	case response == nil:
		reply = agentrun.ToRequest()
	}
	if v.HeaderChanged {
		reply.SetHeader(v.Header)
	}
	if v.BodyChanged {
		reply.SetBody(v.Body)
	}
	return reply.Encode(p.head)
}
