package guard

import (
	"bytes"
	"strings"

	"github.com/mcphook/mcphook/internal/json/jsontree"
	"github.com/mcphook/mcphook/internal/mcp"
)

const (
	relatedTask      = "io.modelcontextprotocol/related-task"
	subscriptionID   = "io.modelcontextprotocol/subscriptionId"
	methodSubscribe  = "resources/subscribe"
	methodCancelled  = "notifications/cancelled"
	methodInitialize = "initialize"
	methodListen     = "subscriptions/listen"
)

// An envelope is what the guard reads of a message in order to route it.
type envelope struct {
	body      []byte
	isRPC     bool
	method    string
	id        mcp.ID
	isAnswer  bool // it has a result or an error
	hasResult bool

	progress mcp.ID // the token that a request offers, or that a progress report quotes
	cancels  mcp.ID // the request that a cancellation is for
	listen   mcp.ID // the subscriptions/listen request that a notification is for
	uri      string // that is subscribed to, or was updated
	task     string // the task that it asks or tells about
}

func (e *envelope) isRequest() bool { return e.method != "" && e.id != "" }

var envelopePlan = jsontree.Plan{"params": {"_meta": {relatedTask: {}}}, "result": {"task": {}}}

func readParcel(body []byte) parcel {
	parser := jsontree.Parser{Depth: mcp.MaxDepth, Room: mcp.MaxNodes}
	root, err := parser.Parse(bytes.TrimPrefix(body, []byte("\uFEFF")), envelopePlan)
	if err != nil {
		return parcel{body: body, fault: err}
	}
	p, messages := parcel{body: body, isBatch: root.Kind() == '['}, []*jsontree.Node{root}
	if p.isBatch {
		messages = root.Children()
	}
	if len(messages) > mcp.MaxBatch {
		return parcel{body: body, envelopes: []envelope{}, fault: mcp.ErrTooLarge}
	}
	p.envelopes = make([]envelope, len(messages))
	for i, message := range messages {
		if !p.envelopes[i].read(message) {
			p.fault = mcp.ErrAmbiguous
		}
	}
	return p
}

// read reports whether the other side is sure to read the same.
func (e *envelope) read(message *jsontree.Node) (certain bool) {
	params, result := message.Get("params"), message.Get("result")
	meta := params.Get("_meta")
	*e = envelope{
		body: message.Bytes(), isRPC: message.Get("jsonrpc") != nil, method: strings.Clone(message.Get("method").Text()),
		isAnswer: result != nil || message.Get("error") != nil, hasResult: result != nil,
	}
	e.id, certain = mcp.IDOf(message.Get("id"))
	e.progress, _ = mcp.IDOf(meta.Get("progressToken"))
	e.listen, _ = mcp.IDOf(meta.Get(subscriptionID))
	task := meta.Get(relatedTask)
	switch {
	case e.method == methodSubscribe || e.method == "notifications/resources/updated":
		e.uri = strings.Clone(params.Get("uri").Text())
	case e.method == "notifications/progress":
		e.progress, _ = mcp.IDOf(params.Get("progressToken"))
	case e.method == methodCancelled:
		e.cancels, _ = mcp.IDOf(params.Get("requestId"))
	case isAboutTasks(e.method):
		task = params
	case result.Get("resultType").Text() == "task":
		task = result
	case e.hasResult:
		task = result.Get("task")
	}
	e.task = strings.Clone(task.Get("taskId").Text())
	return certain && !mcp.Ambiguous(message, "id", "method") && !mcp.Ambiguous(meta, "progressToken") &&
		(e.isAnswer && e.method == "" || !mcp.Ambiguous(task, "taskId"))
}

func isAboutTasks(method string) bool {
	return strings.HasPrefix(method, "tasks/") || strings.HasPrefix(method, "notifications/tasks")
}
