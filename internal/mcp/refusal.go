package mcp

import (
	"slices"
	"strconv"
	"strings"

	"github.com/mcphook/mcphook/internal/json/jsonscan"
	"github.com/mcphook/mcphook/internal/mcp/sse"
)

const batchText = "Refused along with another call in the same batch. Send this call on its own."

// TextResult returns a tool result of one text block.
func TextResult(text string, isError bool) []byte {
	result := append(jsonscan.AppendQuoted([]byte(`{"content":[{"type":"text","text":`), text), "}]"...)
	if isError {
		result = append(result, `,"isError":true`...)
	}
	return append(result, `,"resultType":"complete"}`...)
}

// Refusal answers requests in the server's place.
type Refusal struct {
	Text   string
	Result []byte // if set, it is given in place of Text
	// Culprit is the id of the request that is meant, if known. The rest of its batch is told to try again.
	Culprit []byte
}

// Answer returns the responses to the requests in request or, if no id can be found there, to the messages in
// output. A message that names no method is taken to have defaultMethod. If neither has an id, matched is false
// and body is an error with a null id.
func (r Refusal) Answer(request, output []byte, defaultMethod string) (body []byte, matched bool) {
	waiting, batch := findWaiters(request, defaultMethod)
	if waiting == nil {
		waiting, batch = findWaiters(output, defaultMethod)
	}
	if waiting == nil {
		waiting = findWaitersInStream(output, defaultMethod)
		batch = len(waiting) > 1
	}
	if matched = waiting != nil; !matched {
		waiting, batch = []waiter{{id: "null"}}, false
	}
	for i, w := range waiting {
		if i > 0 {
			body = append(body, ',')
		}
		switch {
		case batch && r.Culprit != nil && w.id != string(r.Culprit):
			body = w.appendRefusal(body, batchText)
		case r.Result != nil:
			body = appendResponse(body, w.id, "result", r.Result)
		default:
			body = w.appendRefusal(body, r.Text)
		}
	}
	if batch {
		body = slices.Concat([]byte("["), body, []byte("]"))
	}
	return body, matched
}

// waiter is a request that awaits an answer.
type waiter struct {
	id, method string
	named      bool // the message itself has the method, so it is no response
}

func (w waiter) appendRefusal(dst []byte, text string) []byte {
	if w.method == CallTool {
		return appendResponse(dst, w.id, "result", TextResult(text, true))
	}
	rpcError := jsonscan.AppendQuoted([]byte(`{"code":`+strconv.Itoa(InternalError)+`,"message":`), text)
	return appendResponse(dst, w.id, "error", append(rpcError, '}'))
}

// findWaiters reads as far as it can, since body may be the very thing that is cut short, too deep or ambiguous.
func findWaiters(body []byte, defaultMethod string) (waiting []waiter, batch bool) {
	s := strings.TrimPrefix(jsonscan.View(body), bom)
	message := func(start int) {
		if jsonscan.At(s, start) != '{' || len(waiting) > MaxBatch {
			return
		}
		w := waiter{method: defaultMethod}
		jsonscan.Ends(nil).Children(s, start, 2*MaxDepth, func(c jsonscan.Child) {
			switch name, value := jsonscan.Unquote(c.Name), s[c.Start:c.End]; {
			case name == "id" && (value[0] == '"' || isNumber(value[0])):
				w.id = value
			case name == "method" && value[0] == '"':
				w.method, w.named = jsonscan.Unquote(value), true
			}
		})
		if w.id != "" {
			waiting = append(waiting, w)
		}
	}
	start := jsonscan.Space(s, 0)
	if jsonscan.At(s, start) != '[' {
		message(start)
		return waiting, false
	}
	jsonscan.Ends(nil).Children(s, start, 2*MaxDepth, func(c jsonscan.Child) { message(c.Start) })
	return waiting, true
}

func findWaitersInStream(body []byte, defaultMethod string) (waiting []waiter) {
	stream, _ := sse.Parse(body, MaxNodes)
	for _, part := range stream.Parts {
		if !part.Remark && len(waiting) <= MaxBatch {
			found, _ := findWaiters(part.Text, defaultMethod)
			waiting = append(waiting, slices.DeleteFunc(found, func(w waiter) bool { return w.named })...)
		}
	}
	return waiting
}
