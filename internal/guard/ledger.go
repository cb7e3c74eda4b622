package guard

import (
	"bytes"
	"cmp"
	"sync"
	"sync/atomic"

	"github.com/mcphook/mcphook/internal/mcp"
	"github.com/mcphook/mcphook/sdk"
)

// A channel is where the answers to some requests come back: the whole of stdio, or one POST and the GETs
// that resume it. A result is paired only within its channel, since clients choose their ids freely.
type channel struct {
	session string // "" if the transport has none
	// only is the id of a POST's one request, to which all else on the channel belongs.
	only mcp.ID
	// resumable is set, under the ledger's lock, once the server may send the channel's messages again.
	resumable bool
	// takesNotices says that a client of the older revisions reads notifications here that belong to no call.
	takesNotices atomic.Bool
}

// A call is a request of the client's, as it sent it. The server's own requests need no entry: their ids
// are never looked up among these, and the client's answers to them go to the server whatever they are.
//
// Its body is read and written under the ledger's lock, and is nil once the ledger has let it go.
type call struct {
	envelope
	channel *channel
}

type (
	callKey struct {
		channel *channel
		id      mcp.ID
	}
	// A name is an id, a progress token, a URI, a task's id or an event's, within a session.
	name struct{ session, text string }
)

func (n name) size() int { return len(n.session) + len(n.text) }

const (
	maxRemembered = 8192    // entries in each of the ledger's tables
	maxNameBytes  = 4 << 20 // in each table, of ids and the like
	// maxPastBytes is for the requests of all calls that nobody awaits. The latest is kept whatever its size.
	maxPastBytes  = 8 << 20
	maxRestored   = 32       // tokens for each session
	maxTokenBytes = 16 << 10 // beyond which a token is no value that a log line would repeat
)

// The ledger remembers calls. Those that a client awaits are bounded by refusing more. The other tables
// forget their oldest entries, and what is forgotten is then dropped or masked as any tool's data.
type ledger struct {
	maxCalls, maxBytes int
	sealer             sdk.Sealer

	mu           sync.Mutex
	awaited      map[callKey]*call
	awaitedBytes int
	bodies       *recent[*call, *call]   // the calls that are not awaited and still have theirs
	past         *recent[callKey, *call] // nobody waits for these, yet an answer may come
	unanswered   *recent[name, *call]    // by id
	progress     *recent[name, *call]    // nil for a token that two calls share
	tasks        *recent[name, *call]
	subscribed   *recent[name, *call] // by URI, as the client wrote it
	events       *recent[name, *channel]
	restored     *recent[string, []string] // tokens, by session
}

func newLedger(maxCalls, maxBytes int, sealer sdk.Sealer) *ledger {
	entries := maxRemembered + maxCalls
	l := &ledger{
		maxCalls: maxCalls, maxBytes: maxBytes, sealer: sealer, awaited: map[callKey]*call{},
		bodies:     newRecent[*call, *call](entries, maxPastBytes),
		past:       newRecent[callKey, *call](entries, maxNameBytes),
		unanswered: newRecent[name, *call](entries, maxNameBytes),
		progress:   newRecent[name, *call](entries, maxNameBytes),
		tasks:      newRecent[name, *call](entries, maxNameBytes),
		subscribed: newRecent[name, *call](entries, maxNameBytes),
		events:     newRecent[name, *channel](entries, maxNameBytes),
		restored:   newRecent[string, []string](entries, maxNameBytes),
	}
	l.bodies.evicted = func(c *call) { c.body = nil }
	return l
}

// open enters the requests in p: all of them or, with an error, none.
func (l *ledger) open(c *channel, p parcel) (opened []*call, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, e := range p.envelopes {
		if !e.isRequest() {
			continue
		}
		if cap(p.body) > len(e.body)+len(e.body)/8+64 { // it would keep more memory alive than is counted
			e.body = bytes.Clone(e.body)
		}
		request := &call{e, c}
		if err := l.enter(request); err != nil {
			for _, entered := range opened {
				l.forget(entered)
			}
			return nil, err
		}
		opened = append(opened, request)
	}
	return opened, nil
}

func (l *ledger) enter(c *call) error {
	_, inUse := l.unanswered.get(c.name(c.id))
	switch {
	case inUse || l.awaited[c.key()] != nil:
		return errIDInUse
	case len(l.awaited) >= l.maxCalls || l.awaitedBytes+len(c.body) > l.maxBytes:
		return errBusy
	}
	l.awaited[c.key()] = c
	l.awaitedBytes += len(c.body)
	if c.channel.session == "" {
		return nil
	}
	l.unanswered.put(c.name(c.id), c, c.size())
	if c.progress != "" {
		owner := c
		if _, shared := l.progress.get(c.name(c.progress)); shared {
			owner = nil
		}
		l.progress.put(c.name(c.progress), owner, c.size())
	}
	return nil
}

// size is what a table's entry for the call keeps alive, apart from its body.
func (c *call) size() int {
	return len(c.channel.session) + len(c.method) + len(c.id) + len(c.progress) + len(c.listen) + len(c.uri) + len(c.task)
}

// keep holds on to the body of a call that is no longer awaited, until newer ones need the room.
func (l *ledger) keep(c *call) { l.bodies.put(c, c, min(len(c.body), maxPastBytes)) }

func (c *call) key() callKey { return callKey{c.channel, c.id} }

func (c *call) name(text mcp.ID) name { return name{c.channel.session, string(text)} }

// stopWaiting reports whether the call was awaited.
func (l *ledger) stopWaiting(c *call) bool {
	if l.awaited[c.key()] != c {
		return false
	}
	delete(l.awaited, c.key())
	l.awaitedBytes -= len(c.body)
	return true
}

func (l *ledger) forget(c *call) {
	l.stopWaiting(c)
	l.past.remove(c.key())
	removeOwn(l.unanswered, c.name(c.id), c)
	removeOwn(l.progress, c.name(c.progress), c)
}

func removeOwn(table *recent[name, *call], key name, c *call) {
	if owner, _ := table.get(key); owner == c {
		table.remove(key)
	}
}

// withdraw takes out calls that the server will not answer.
func (l *ledger) withdraw(calls ...*call) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, c := range calls {
		l.forget(c)
	}
}

// abandon frees the places of calls that nobody waits for. Their ids stay in use, or a late answer
// would be masked by the rules of the next call to take one.
func (l *ledger) abandon(calls ...*call) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, c := range calls {
		if l.stopWaiting(c) {
			l.keep(c)
			l.past.put(c.key(), c, c.size())
		}
	}
}

// cancelled returns the call of c's session that e cancels, or nil.
func (l *ledger) cancelled(c *channel, e *envelope) *call {
	if e.cancels == "" {
		return nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	inSession, _ := l.unanswered.get(name{c.session, string(e.cancels)})
	return cmp.Or(l.awaited[callKey{c, e.cancels}], inSession)
}

func (l *ledger) lookUp(key callKey) *call {
	if found := l.awaited[key]; found != nil {
		return found
	}
	found, _ := l.past.get(key)
	return found
}

// settle returns the request that an answer is for, and notes the task that the call has become.
// It returns nil if there is none, or if the ledger has let its body go.
func (l *ledger) settle(c *channel, answer *envelope) *envelope {
	l.mu.Lock()
	defer l.mu.Unlock()
	answered := l.lookUp(callKey{c, answer.id})
	if answered == nil {
		return nil
	}
	owner, _ := l.progress.get(answered.name(answered.progress))
	l.forget(answered)
	l.bodies.remove(answered)
	if answered.body == nil {
		return nil
	}
	if c.resumable {
		l.keep(answered)
		l.past.put(answered.key(), answered, answered.size())
	}
	if answered.method == methodSubscribe && answer.hasResult {
		l.keep(answered)
		l.subscribed.put(name{c.session, answered.uri}, answered, answered.size())
	}
	if answer.task != "" && !isAboutTasks(answered.method) {
		l.keep(answered)
		l.tasks.put(name{c.session, answer.task}, answered, answered.size()+len(answer.task))
		if owner == answered { // a task goes on reporting progress
			l.progress.put(answered.name(answered.progress), answered, answered.size())
		}
	}
	request := answered.envelope
	return &request
}

// subscriptions returns the subscriptions/listen requests that are open on a channel.
func (l *ledger) subscriptions(on *channel) (requests [][]byte) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, c := range l.awaited {
		if c.channel == on && c.method == methodListen {
			requests = append(requests, c.body)
		}
	}
	return requests
}

// isIdle reports whether no call awaits an answer, apart from subscriptions, which get none.
func (l *ledger) isIdle() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, c := range l.awaited {
		if c.method != methodListen {
			return false
		}
	}
	return true
}
