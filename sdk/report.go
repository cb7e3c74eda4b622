package sdk

import (
	"context"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/mcphook/mcphook/internal/mcp"
)

// Outcome says what became of a payload.
type Outcome string

// The outcomes.
const (
	Passed    Outcome = "passed"    // nothing was changed
	Changed   Outcome = "changed"   // a body, a header or the status was edited
	Answered  Outcome = "answered"  // a hook answered the call itself
	Denied    Outcome = "denied"    // a hook returned Deny
	Failed    Outcome = "failed"    // the call was refused for another reason
	Malformed Outcome = "malformed" // not a hook payload, so the proxy got an HTTP error
)

// Report describes one payload. Apart from Err it holds no argument, result or header.
type Report struct {
	// Event is one of AgentRun's four, such as "POST_CALL_TOOL", or empty for a payload that names none.
	// From a Core it may also be REQUEST, RESPONSE or NOTIFICATION, with the message's Method.
	Event  string
	Server string
	// Tool is the name that the client asked for, so it can be any text. In a batch it is that of
	// the last call that hooks ran for.
	Tool    string
	Outcome Outcome
	// Reason is set for Failed and Malformed, to one of: bad_envelope, unknown_event, bad_upload,
	// too_large, too_deep, too_costly, bad_request, ambiguous_request, bad_response, bad_charset,
	// no_result, task_result, bad_edit, hook_error, hook_panic, caller_gone.
	Reason string
	// Err is the hook's error or panic, if there was one. Its text may quote the payload.
	Err      error
	BytesIn  int           // of the payload, as far as it was kept
	BytesOut int           // of the reply
	Duration time.Duration // from the request's arrival until the reply was ready, waiting included

	Method string  // as the sender named it, so it can be any text; empty for the four events
	Record *Record // nil unless a hook noted something
}

// Record is what hooks note about a message for the audit log, where its members have the names in their tags.
// It must hold no value from the payload.
type Record struct {
	AuditID string `json:"audit_id,omitempty"` // as the client was given it
	CallID  string `json:"call_id,omitempty"`  // the same before and after one call
	// Reason is why a hook denied the call, as a word from a fixed set.
	Reason string `json:"reason,omitempty"`
	// Headers say who called. Never put a credential here.
	Headers  map[string]string `json:"headers,omitempty"`
	Hits     []Hit             `json:"-"`                  // added up by rule in the log
	Found    []Finding         `json:"found,omitempty"`    // in the result or, before the call, in the arguments
	Restored int               `json:"restored,omitempty"` // values that were put back
	OldKey   int               `json:"old_key,omitempty"`  // those of them that took a key other than the newest
	Withheld int               `json:"withheld,omitempty"` // images, audio and files that could not be read

	// Kept are the values in the result that would have been masked, had a rule not let them through.
	Kept []Finding `json:"kept,omitempty"`
	// Unselected are the other places in the result, which have no Kind. A survey in shadow mode needs them.
	Unselected []Finding `json:"unselected,omitempty"`
}

// Hit counts the values that a rule selected, or the times that it acted.
type Hit struct {
	Rule  string // FILE:LINE for a rules file. It labels a metric, so take it from a fixed set
	Name  string // the rule's own name, if it has one
	Count int
}

// Finding counts the values of one kind in one place.
type Finding struct {
	Kind  string `json:"kind,omitempty"`  // such as "phone"; it labels a metric too
	Path  string `json:"path,omitempty"`  // with wildcards for indexes and for names that are data
	Label string `json:"label,omitempty"` // the column or label, for values in text
	Count int    `json:"count"`
}

func logFailure(ctx context.Context, r Report) error {
	if r.Reason != "" {
		slog.WarnContext(ctx, "hook call failed", "event", r.Event, "outcome", r.Outcome, "reason", r.Reason)
	}
	return nil
}

var loggingUnobserved atomic.Bool

// logUnobserved does not wait for the log, which may be blocked for the same reason as Observe was.
// While one line is waiting, further ones are dropped.
func logUnobserved(ctx context.Context, event string) {
	if loggingUnobserved.CompareAndSwap(false, true) {
		go func() {
			defer loggingUnobserved.Store(false)
			_ = logFailure(ctx, Report{Event: event, Outcome: Failed, Reason: mcp.ErrObserve.Reason})
		}()
	}
}
