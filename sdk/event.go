package sdk

import (
	"encoding/json"
	"net/http"

	"github.com/mcphook/mcphook/internal/mcp"
)

// event is what every event has, and holds the methods that they share.
type event struct {
	run      *run
	request  *mcp.Request // the one that hooks are told about
	exchange mcp.Exchange // for a message from the server
}

// ReceivedHeader returns the request's headers before any hook edited them. It is read-only. Decide who
// is calling by these: the calls in a batch share Header, so an edit for one call would show in the next.
func (e event) ReceivedHeader() http.Header { return e.run.message.Request.Header }

// RequestIsKept reports whether the event for the response is sure to get this request as the client sent it.
// It is false behind AgentRun, whose proxy may send back the request as hooks rewrote it.
func (e event) RequestIsKept() bool { return e.run.core.EveryMessage || e.run.message.isBare }

// Shadow reports whether the hooks are only being tried, so that their edits and refusals are not delivered.
func (e event) Shadow() bool { return e.run.core.Shadow }

// ID returns the request's JSON-RPC id, or nil. It is read-only.
func (e event) ID() json.RawMessage { return e.request.ID.Bytes() }

// Record returns the notes for the message's [Report], to add to. All its callbacks share them.
func (e event) Record() *Record {
	if e.run.report.Record == nil {
		e.run.report.Record = &Record{}
	}
	return e.run.report.Record
}

func (e event) meta(name string) json.RawMessage {
	value, err := e.request.Meta(&e.run.parser, name)
	if err != nil {
		e.run.failure = mcp.ErrTooLarge // or a client could hide a member from the hook among a great many
	}
	return value
}
