package guard

import (
	"context"
	"sync"

	"github.com/mcphook/mcphook/internal/json/jsontree"
	"github.com/mcphook/mcphook/internal/mcp"
)

// New rules may hide other tools or need other schemas. The server knows nothing of that, so the guard tells
// the clients itself. One that kept an old, strict schema would reject every result that is now masked.

const toolsChanged = "notifications/tools/list_changed"

// A bell wakes all who wait for it, each time that it rings.
type bell struct {
	mu   sync.Mutex
	rung chan struct{}
}

// next returns a channel that the next ring closes.
func (b *bell) next() <-chan struct{} {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.rung == nil {
		b.rung = make(chan struct{})
	}
	return b.rung
}

func (b *bell) ring() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.rung != nil {
		close(b.rung)
		b.rung = nil
	}
}

// AnnounceTools tells each client that is listening to list the tools again. It does not wait for them.
func (g *Guard) AnnounceTools() { g.toolsBell.ring() }

// announce passes each announcement to send, until stop is called. stop waits for a send that has begun.
func (r *relay) announce(ctx context.Context, send func(notification []byte)) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	rung := r.toolsBell.next()
	var announcing sync.WaitGroup
	announcing.Go(func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-rung:
			}
			rung = r.toolsBell.next()
			for _, notification := range r.announcements() {
				send(notification)
			}
		}
	})
	return func() { cancel(); announcing.Wait() }
}

// announcements has one for a client of the older revisions, or one for each subscription that asked for it.
func (r *relay) announcements() (notifications [][]byte) {
	var params [][]byte
	if r.channel.takesNotices.Load() {
		params = append(params, nil)
	}
	for _, listen := range r.ledger.subscriptions(r.channel) {
		wanted := mcp.Member(mcp.Member(listen, "params"), "notifications")
		if string(mcp.Member(wanted, "toolsListChanged")) == "true" {
			params = append(params, []byte(`{"_meta":{"`+subscriptionID+`":`+string(mcp.Member(listen, "id"))+`}}`))
		}
	}
	for _, p := range params {
		notification, _ := mcp.NewRequest("", toolsChanged, p) // the id came from valid JSON
		notifications = append(notifications, notification)
	}
	return notifications
}

// offerAnnouncements returns the answer to initialize with tools.listChanged among its capabilities, if it has
// tools. Clients listen for changes only if the server says that it announces them.
func offerAnnouncements(answer []byte) (_ []byte, hasTools bool) {
	parser := jsontree.Parser{Depth: mcp.MaxDepth, Room: mcp.MaxNodes}
	root, err := parser.Parse(answer, jsontree.Plan{"result": {"capabilities": {"tools": {}}}})
	tools := root.Get("result").Get("capabilities").Get("tools")
	if err != nil || tools.Kind() != '{' {
		return answer, false
	}
	tools.Put("listChanged", []byte("true"))
	return root.Bytes(), true
}
