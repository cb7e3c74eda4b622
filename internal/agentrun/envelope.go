// Package agentrun reads the payloads that AgentRun's proxy posts to a hook, and writes the replies.
// It holds that protocol's quirks, such as that an empty member of a reply means "leave it".
package agentrun

import (
	"bytes"
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/segmentio/asm/base64"

	"github.com/mcphook/mcphook/internal/json/arena"
	"github.com/mcphook/mcphook/internal/json/jsonscan"
	"github.com/mcphook/mcphook/internal/mcp"
)

// The faults of a payload, as against those of the message in it.
var (
	ErrEnvelope     = &mcp.Fault{Reason: "bad_envelope", Text: "the body is not a hook payload"}
	ErrUnknownEvent = &mcp.Fault{Reason: "unknown_event", Text: "the event is unknown"}
	ErrUpload       = &mcp.Fault{Reason: "bad_upload", Text: "the payload was cut short or sent too slowly"}
)

// Event is one of the four moments at which the proxy calls a hook.
type Event struct {
	Name, Method string
	After        bool // the server has answered
}

// Events are in the order in which they happen.
var Events = []Event{
	{"PRE_LIST_TOOLS", mcp.ListTools, false},
	{"POST_LIST_TOOLS", mcp.ListTools, true},
	{"PRE_CALL_TOOL", mcp.CallTool, false},
	{"POST_CALL_TOOL", mcp.CallTool, true},
}

// Envelope is a payload's members. Until they are decoded, its sides are views of the payload.
type Envelope struct {
	Event             Event // zero if it is unknown
	Server, Region    string
	Request, Response Side
}

// Side is the request or the response.
type Side struct {
	headers string // a valid JSON object of strings and nulls, or empty
	body    []byte // the inside of a JSON string that has not been validated
	status  int
}

// Status returns the response's HTTP status, which the proxy may leave out.
func (s Side) Status() int { return cmp.Or(s.status, http.StatusOK) }

// Body returns a copy of the body with Base64 undone, in memory from an arena that may be nil. With an error, it is as much as could be read.
func (s Side) Body(memory *arena.Arena) ([]byte, error) {
	size := base64.StdEncoding.DecodedLen(len(s.body))
	out := memory.Lend(size)[:size]
	n, err := base64.StdEncoding.Decode(out, s.body)
	if err != nil && bytes.IndexByte(s.body, '\\') >= 0 {
		quoted := `"` + string(s.body) + `"`
		if end, _ := jsonscan.String(quoted, 0); end == len(quoted) {
			n, err = base64.StdEncoding.Decode(out, jsonscan.AppendUnescaped(nil, jsonscan.View(s.body)))
		}
	}
	return out[:n:n], err
}

// Parse returns, with an error, the members that came before the fault.
func Parse(payload []byte) (Envelope, *mcp.Fault) {
	payload = bytes.TrimPrefix(payload, []byte("\uFEFF"))
	p := envelopeParser{payload: payload, s: jsonscan.View(payload)}
	var env Envelope
	p.i = jsonscan.Space(p.s, 0)
	p.object([]string{"event", "toolname", "region", "request", "response"}, func(name string) {
		switch name {
		case "event":
			event := p.text()
			if i := slices.IndexFunc(Events, func(e Event) bool { return e.Name == event }); i >= 0 {
				env.Event = Events[i]
			}
		case "toolname":
			env.Server = strings.Clone(p.text())
		case "region":
			env.Region = strings.Clone(p.text())
		case "request":
			p.side(&env.Request)
		case "response":
			p.side(&env.Response)
		}
	})
	switch {
	case p.i < 0 || jsonscan.Space(p.s, p.i) != len(p.s):
		return env, ErrEnvelope
	case env.Event.Name == "":
		return env, ErrUnknownEvent
	}
	return env, nil
}

// envelopeParser reads the value at i and moves past it. After a fault, i is negative.
type envelopeParser struct {
	payload []byte
	s       string
	i       int
}

func (p *envelopeParser) expect(c byte) bool {
	if jsonscan.At(p.s, p.i) != c {
		p.i = jsonscan.Invalid
	}
	return p.i >= 0
}

// object calls read for each of names that is present and not null, and skips other members.
// Names match in any case and only once, since a body that went unnoticed would be delivered unmasked.
func (p *envelopeParser) object(names []string, read func(name string)) {
	if !p.expect('{') {
		return
	}
	p.i = jsonscan.Space(p.s, p.i+1)
	for seen, more := 0, jsonscan.At(p.s, p.i) != '}'; more; {
		nameEnd, value := jsonscan.Name(p.s, p.i)
		if value < 0 {
			p.i = value
			return
		}
		name := jsonscan.Unquote(p.s[p.i:nameEnd])
		known := slices.IndexFunc(names, func(n string) bool { return strings.EqualFold(n, name) })
		switch p.i = value; {
		case known < 0 || jsonscan.At(p.s, value) == 'n':
			p.skip()
		case seen&(1<<known) != 0:
			p.i = jsonscan.Invalid
		default:
			seen |= 1 << known
			read(names[known])
		}
		p.i = jsonscan.Space(p.s, p.i)
		if more = jsonscan.At(p.s, p.i) == ','; more {
			p.i = jsonscan.Space(p.s, p.i+1)
		}
	}
	if p.expect('}') {
		p.i++
	}
}

func (p *envelopeParser) skip() string {
	start := p.i
	if p.i = jsonscan.Skip(p.s, start, jsonscan.DefaultMaxDepth); p.i < 0 {
		return ""
	}
	return p.s[start:p.i]
}

func (p *envelopeParser) text() string {
	if p.expect('"') {
		if quoted := p.skip(); quoted != "" {
			return jsonscan.Unquote(quoted)
		}
	}
	return ""
}

func (p *envelopeParser) side(side *Side) {
	p.object([]string{"headers", "body", "status_code"}, func(name string) {
		switch name {
		case "headers":
			side.headers = p.headers()
		case "body":
			side.body = p.body()
		case "status_code":
			var err error
			if side.status, err = strconv.Atoi(p.skip()); err != nil {
				p.i = jsonscan.Invalid
			}
		}
	})
}

func (p *envelopeParser) headers() string {
	if !p.expect('{') {
		return ""
	}
	start, count, valid := p.i, 0, true
	p.i = jsonscan.Ends(nil).Children(p.s, start, 1, func(c jsonscan.Child) {
		count++
		valid = valid && (p.s[c.Start] == '"' || p.s[c.Start] == 'n')
	})
	if p.i < 0 || !valid || count > maxHeaders {
		p.i = jsonscan.Invalid
		return ""
	}
	return p.s[start:p.i]
}

// body only finds the closing quote, and leaves what is inside for the Base64 decoder to validate.
func (p *envelopeParser) body() []byte {
	if !p.expect('"') {
		return nil
	}
	start := p.i + 1
	n := strings.IndexByte(p.s[start:], '"')
	switch {
	case n < 0:
		p.i = jsonscan.Invalid
		return p.payload[start:]
	case p.s[start+n-1] != '\\':
		p.i = start + n + 1
	case p.skip() == "":
		return nil
	}
	return p.payload[start : p.i-1]
}
