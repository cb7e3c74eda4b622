package mcp

import (
	"bytes"
	"slices"
	"strings"

	"github.com/mcphook/mcphook/internal/json/jsonscan"
	"github.com/mcphook/mcphook/internal/json/jsontree"
	"github.com/mcphook/mcphook/internal/mcp/sse"
)

var responsePlan = jsontree.Plan{
	"result": {"content": {"resource": oneLevel}},
	"error":  oneLevel,
	"params": oneLevel,
}

// Framing is what the transport says about a server's output.
type Framing struct {
	ContentType, ContentEncoding string
	// ErrorPage allows any JSON or text in place of JSON-RPC.
	ErrorPage bool
	// Partial allows notifications and requests with no response among them.
	Partial bool
	// PlainText says that the output is text, whatever it looks like.
	PlainText bool
}

// Output is what a server sent, in any framing: JSON, an SSE stream or an error page.
type Output struct {
	Framing
	parser     *jsontree.Parser
	body       []byte // in UTF-8
	spelling   spelling
	unreadable error // why rules could not read the text, though its structure is clear
	stream     *sse.Stream
	docs       []document // one for each part of a stream, or else just one

	responses []*jsontree.Node // messages with a result or an error
	others    []*jsontree.Node // notifications, and requests from the server
}

type document struct {
	root *jsontree.Node // nil for a blank part of a stream
	kind documentKind
}

type documentKind int

const (
	rpcDocument  documentKind = iota
	jsonDocument              // JSON that is not JSON-RPC
	textDocument              // not JSON; root is the text as a JSON string
)

func newTextDocument(text []byte) document {
	return document{jsontree.New(jsonscan.AppendQuoted(nil, jsonscan.View(text))), textDocument}
}

// ParseOutput tells the framing from the body, since a proxy may reduce a stream and keep its Content-Type.
func ParseOutput(p *jsontree.Parser, body []byte, framing Framing) (*Output, error) {
	o := &Output{Framing: framing, parser: p}
	// Clients read MCP as UTF-8 whatever is declared, so rules must too wherever that is possible.
	o.body, o.spelling, o.unreadable = decodeText(body, "")
	if o.ErrorPage || o.unreadable != nil {
		o.body, o.spelling, o.unreadable = decodeText(body, o.ContentType)
	}
	if o.PlainText {
		return o, o.readAsText()
	}
	root, err := p.Parse(o.body, responsePlan)
	switch {
	case err == nil:
		o.add(root, o.ErrorPage)
	case !pastLimit(err):
		err = o.parseStream()
	}
	switch {
	case pastLimit(err):
		return nil, FaultOf(err, nil)
	case err == nil && (len(o.responses) > 0 || o.Partial && len(o.others) > 0):
		return o, nil
	case o.ErrorPage && root != nil:
		return o, nil
	case o.ErrorPage:
		return o, o.readAsText()
	case err == nil && (root != nil || o.isEventStream()):
		return nil, ErrNoResult
	}
	return nil, ErrResponse
}

func (o *Output) readAsText() error {
	compressed := o.unreadable != nil && o.ContentEncoding != "" && !strings.EqualFold(o.ContentEncoding, "identity")
	if compressed || !isText(o.body) {
		return ErrResponse
	}
	o.stream, o.responses, o.others, o.docs = nil, nil, nil, []document{newTextDocument(o.body)}
	return nil
}

func (o *Output) parseStream() error {
	stream, err := sse.Parse(o.body, o.parser.Room)
	if err != nil {
		return err
	}
	o.stream = &stream
	for _, part := range stream.Parts {
		if len(bytes.TrimSpace(part.Text)) == 0 {
			o.docs = append(o.docs, document{})
			continue
		}
		if !part.Remark {
			root, err := o.parser.Parse(part.Text, responsePlan)
			if err == nil {
				o.add(root, false)
				continue
			}
			if pastLimit(err) || part.Event == "" || part.Event == "message" {
				return err
			}
		}
		o.docs = append(o.docs, newTextDocument(part.Text))
	}
	return nil
}

// isEventStream tells a stream from other text, which parses as a stream of remarks.
func (o *Output) isEventStream() bool {
	return o.stream.Resumable || slices.ContainsFunc(o.stream.Parts, func(part sse.Part) bool { return !part.Remark })
}

// add sorts a document's messages. An error page needs "jsonrpc" to count as JSON-RPC, since many have an "error".
func (o *Output) add(root *jsontree.Node, errorPage bool) {
	messages := messagesOf(root)
	isRPC := slices.ContainsFunc(messages, func(m *jsontree.Node) bool {
		return m.Get("jsonrpc") != nil || !errorPage && (isResponse(m) || m.Get("method") != nil)
	})
	if !isRPC {
		o.docs = append(o.docs, document{root, jsonDocument})
		return
	}
	o.docs = append(o.docs, document{root, rpcDocument})
	for _, m := range messages {
		if isResponse(m) {
			o.responses = append(o.responses, m)
		} else {
			o.others = append(o.others, m)
		}
	}
}

func isResponse(message *jsontree.Node) bool {
	return message.Get("result") != nil || message.Get("error") != nil
}

// Unprompted returns the first notification or request from the server, or nil.
func (o *Output) Unprompted() *jsontree.Node {
	if len(o.others) == 0 {
		return nil
	}
	return o.others[0]
}

// Changed reports whether anything in the output was edited.
func (o *Output) Changed() bool {
	return slices.ContainsFunc(o.docs, func(d document) bool { return d.root.Changed() })
}

// Render returns the output as it now stands, built in buf's memory.
func (o *Output) Render(buf []byte) ([]byte, error) {
	if o.spelling.charset != nil {
		return o.spelling.encode(nil, o.append(buf[:0]))
	}
	return o.append(append(buf[:0], o.spelling.mark...)), nil
}

func (o *Output) append(dst []byte) []byte {
	if o.stream == nil {
		return o.docs[0].append(dst)
	}
	var edits []sse.Edit
	for i, doc := range o.docs {
		if part := &o.stream.Parts[i]; doc.root.Changed() {
			edits = append(edits, sse.Edit{Part: part, Text: doc.append(make([]byte, 0, len(part.Text)+len(part.Text)/16+128))})
		}
	}
	return sse.Append(dst, o.body, edits)
}

func (d document) append(dst []byte) []byte {
	if d.kind == textDocument {
		return append(dst, d.root.Text()...)
	}
	return d.root.Append(dst)
}
