package guard

import (
	"slices"
	"strings"

	"github.com/mcphook/mcphook/internal/mask/placeholder"
	"github.com/mcphook/mcphook/internal/mask/token"
)

// This part of the ledger finds the call that a message belongs to when it is no answer, and the channel that a client resumes.

// cause returns the request that a message is really about, as in sdk.Message.Cause. e is a notification
// or request from the server, or a client's request about a task.
func (l *ledger) cause(c *channel, e *envelope) []byte {
	l.mu.Lock()
	defer l.mu.Unlock()
	var found *call
	switch {
	case e.task != "" || isAboutTasks(e.method):
		found, _ = l.tasks.get(name{c.session, e.task})
	case e.uri != "" && e.listen == "":
		if found, _ = l.subscribed.get(name{c.session, e.uri}); found == nil && l.sealer != nil {
			found, _ = l.subscribed.get(name{c.session, l.sealer.Seal(e.uri)})
		}
	case c.only != "":
		found = l.lookUp(callKey{c, c.only})
	case e.listen != "":
		found = l.lookUp(callKey{c, e.listen})
	case e.progress != "" && e.id == "":
		found, _ = l.progress.get(name{c.session, string(e.progress)})
	}
	if found != nil && found.body != nil {
		l.bodies.get(found) // a task that is still asked about counts as new
		return found.body
	}
	// A request with no method stands for any call. Hooks find in it the stand-ins whose values may be echoed.
	tokens, _ := l.restored.get(c.session)
	if tokens == nil {
		return []byte(`{}`)
	}
	return []byte(`{"params":{"restored":["` + strings.Join(tokens, `","`) + `"]}}`)
}

// standInsIn returns the last tokens and placeholders in a request.
func standInsIn(body string) (found []string) {
	for start, end := token.Next(body, 0); start < end; start, end = token.Next(body, end) {
		found = append(found, body[start:end])
	}
	found = found[max(0, len(found)-maxRestored):]
	numbers := placeholder.Numbers(body)
	for _, n := range numbers[max(0, len(numbers)-maxRestored):] {
		found = append(found, placeholder.Format(placeholder.Value, n)) // the vault knows its kind
	}
	return found
}

// noteRestored adds to the latest tokens and placeholders whose values the server was given.
func (l *ledger) noteRestored(session string, tokens []string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	known, _ := l.restored.get(session)
	for _, token := range tokens {
		if len(token) <= maxTokenBytes {
			known = append(slices.DeleteFunc(known, func(old string) bool { return old == token }), strings.Clone(token))
			known = slices.Delete(known, 0, max(len(known)-maxRestored, 0))
		}
	}
	size := len(session)
	for _, token := range known {
		size += len(token)
	}
	l.restored.put(session, known, size)
}

// noteEvent lets a client resume the channel from that event.
func (l *ledger) noteEvent(c *channel, event string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	key := name{c.session, event}
	c.resumable = true
	l.events.put(key, c, key.size()+len(c.only))
}

// resume returns the channel that an event was sent on, or nil.
func (l *ledger) resume(session, event string) *channel {
	l.mu.Lock()
	defer l.mu.Unlock()
	c, _ := l.events.get(name{session, event})
	return c
}
