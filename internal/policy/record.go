package policy

import (
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/mcphook/mcphook/internal/policy/rulesfile"
	"github.com/mcphook/mcphook/maskers"
	"github.com/mcphook/mcphook/sdk"
)

// Trace is what a policy did during trials.
type Trace struct {
	// Explain asks for Changes, Others, Spared and Unselected. The first three hold payload values and must never be logged.
	Explain    bool
	Changes    []Change
	Others     []Change // the values that no rule selected, which have no Source
	Spared     []maskers.Spared
	Unselected []maskers.Place
	Unmasked   error             // why a picture was withheld under media: mask
	Refuser    *rulesfile.Source // the rule that last refused a call

	used []*rulesfile.Source
}

// Used reports whether a rule, as the author wrote it, selected anything or acted.
func (t *Trace) Used(written *rulesfile.Source) bool { return slices.Contains(t.used, written) }

// Change is a selected value, with its rule and the piece of the message that it was in.
type Change struct {
	maskers.Change
	Source, Written *rulesfile.Source // as in rulesfile.Entry
	Piece, Masked   []byte
}

// notes is where the callbacks for one message say what they did.
type notes struct {
	record *sdk.Record
	trace  *Trace // nil outside trials
	// surveys asks where a result has values that no rule selects. That takes reading all of its text.
	surveys bool
}

// An event is any of the SDK's.
type event interface {
	ReceivedHeader() http.Header
	ID() json.RawMessage
	Record() *sdk.Record
}

// notes starts an event's record with who is calling.
func (p *Policy) notes(e event, server, subject string) notes {
	record, header := e.Record(), e.ReceivedHeader()
	record.CallID = p.callID(header, server, subject, string(e.ID()))
	for _, name := range p.File.AuditHeaders {
		if header[name] == nil {
			continue
		}
		if record.Headers == nil {
			record.Headers = map[string]string{}
		}
		record.Headers[name] = joined(header, name)
	}
	return notes{record: record, trace: p.trace}
}

func (n notes) hit(source, written *rulesfile.Source, count int) {
	n.record.Hits = append(n.record.Hits, sdk.Hit{Rule: source.String(), Name: source.Name, Count: count})
	if n.trace != nil && !n.trace.Used(written) {
		n.trace.used = append(n.trace.used, written)
	}
}

func (n notes) acted(b *rulesfile.Block) { n.hit(b.Source, b.Source, 1) }

// callID is a digest of what is the same before and after a call, so that any replica gives both lines
// the same one with no shared state. Arguments are left out, since the rules may rewrite them in between.
func (p *Policy) callID(header http.Header, parts ...string) string {
	input := append(make([]byte, 0, 256), "call"...)
	add := func(part string) {
		input = append(append(strconv.AppendInt(input, int64(len(part)), 10), ':'), part...)
	}
	for _, part := range parts {
		add(part)
	}
	for _, name := range p.callerHeaders {
		add(joined(header, name))
	}
	digest := maskers.AuditID // not the run's key, which no other replica has
	if p.keys != nil {
		digest = p.keys.AuditID
	}
	return "call_" + strings.TrimPrefix(digest(input), "audit_")
}

// callerHeaders lists the headers that tell one caller or call from another. Without a key, a secret could
// be guessed from the digest, so none goes into it.
func callerHeaders(file *rulesfile.File, keyed bool) []string {
	names := slices.Concat(file.AuditHeaders, []string{"Traceparent", "X-Request-Id", "Authorization", "X-Api-Key", "Cookie"})
	for _, b := range file.Blocks {
		for name := range b.Caller {
			names = append(names, name)
		}
	}
	names = append(slices.DeleteFunc(names, func(name string) bool { return !keyed && file.IsSecret(name) }), "Mcp-Session-Id")
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), file.Rewrites)
}

func isPerCall(header string) bool { return header == "Traceparent" || header == "X-Request-Id" }

// runKeys are for a process with no key. From an unkeyed digest, 10,000 guesses give back the digits that a mask hid.
var runKeys = sync.OnceValue(func() *maskers.Keys { return rulesfile.Offline().Keys })

func (p *Policy) auditID(body []byte) string {
	switch {
	case p.File.PlainAuditID:
		return maskers.AuditID(body)
	case p.keys == nil:
		return runKeys().AuditID(body)
	}
	return p.keys.AuditID(body)
}
