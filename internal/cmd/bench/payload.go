package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"sync/atomic"

	"github.com/google/go-cmp/cmp"

	"github.com/mcphook/mcphook/internal/agentrun/wire"
	"github.com/mcphook/mcphook/internal/json/jsonscan"
	"github.com/mcphook/mcphook/internal/testkit/sample"
)

// A workload is a POST_CALL_TOOL event.
type workload struct {
	name, text    string
	body, payload []byte
	// comparable says that the conventional hook can mask it, so that the results must agree.
	comparable bool
	// isNew says that each call is in a session of its own, so that the hook remembers none of its values.
	isNew bool
}

const firstSession = "session-0"

var sessions atomic.Int64

// next returns the payload of the next call.
func (w workload) next() []byte {
	if !w.isNew {
		return w.payload
	}
	return bytes.Replace(w.payload, []byte(firstSession), fmt.Append(nil, "session-", sessions.Add(1)), 1)
}

func (w workload) withNewValues() workload {
	w.name, w.isNew = w.name+", new values", true
	return w
}

// newWorkload makes a result of one text block and, unless data is nil, structuredContent.
func newWorkload(name, text string, data []byte) workload {
	body := fmt.Appendf(nil, `{"jsonrpc":"2.0","id":2,"result":{"content":[{"type":"text","text":%s}]`, jsonscan.AppendQuoted(nil, text))
	if data != nil {
		body = fmt.Appendf(body, `,"structuredContent":%s`, data)
	}
	body = append(body, "}}"...)
	headers := map[string]string{"Content-Type": "application/json", "Mcp-Session-Id": firstSession}
	payload, _ := json.Marshal(wire.Payload{ // strings and bytes always encode
		Event: "POST_CALL_TOOL", Server: "orderdesk",
		Request:  wire.Message{Headers: headers, Body: []byte(`{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"list_orders","arguments":{}}}`)},
		Response: wire.Message{Headers: headers, Body: body, Status: http.StatusOK},
	})
	return workload{name: name, text: text, body: body, payload: payload}
}

// orders has a list of orders both as text and as structuredContent.
func orders(name string, bodySize int) workload {
	list := sample.Orders(bodySize * 6 / 13) // escaping makes the text about a sixth longer
	w := newWorkload(name, string(list), list)
	w.comparable = true
	return w
}

// texts has each kind of text.
func texts(bodySize int) (all []workload) {
	for n := range len(sample.Texts) + 1 {
		all = append(all, textAt(n, bodySize))
	}
	return all
}

// textAt returns one of the sample texts or, after them, orders whose text block is indented, as Python's servers send them.
func textAt(n, bodySize int) workload {
	if n < len(sample.Texts) {
		return newWorkload(sample.Texts[n].Name, sample.Texts[n].Of(bodySize), nil)
	}
	list := sample.Orders(bodySize * 10 / 28)
	var indented bytes.Buffer
	_ = json.Indent(&indented, list, "", "  ") // the list is valid
	return newWorkload("Indented orders", indented.String(), list)
}

// check makes sure that a hook did its work, so that speed is all that is compared.
func (w workload) check(reply []byte) error {
	var got wire.Payload
	if err := json.Unmarshal(reply, &got); err != nil {
		return err
	}
	if !bytes.Contains(got.Response.Body, []byte("ORDER-1001")) || bytes.Contains(got.Response.Body, []byte(sample.FirstEmail)) {
		return fmt.Errorf("%s was refused or left unmasked", w.name)
	}
	if !w.comparable {
		return nil
	}
	want, err := maskConventionally(w.body)
	if err == nil && !cmp.Equal(copies(want), copies(got.Response.Body)) {
		return errors.New("the hook's result differs from the conventional one")
	}
	return err
}

// copies returns a result's data in both its forms, without the audit IDs: userhook's is keyed.
func copies(body []byte) (both [2]map[string]any) {
	var reply struct {
		Result struct {
			Content           [1]struct{ Text string }
			StructuredContent map[string]any
		}
	}
	if json.Unmarshal(body, &reply) == nil && json.Unmarshal([]byte(reply.Result.Content[0].Text), &both[0]) == nil {
		both[1] = reply.Result.StructuredContent
	}
	delete(both[0], "audit_id")
	delete(both[1], "audit_id")
	return both
}
