package guard

import (
	"bytes"
	"context"
	"errors"
	"io"
	"maps"
	"net/http"
	"strconv"
	"time"

	"github.com/mcphook/mcphook/internal/mcp"
	"github.com/mcphook/mcphook/internal/mcp/sse"
	"github.com/mcphook/mcphook/sdk"
)

// writeWait is how long a peer may take over one message.
const writeWait = time.Minute

func (x *exchange) respond(response sdk.Part) {
	maps.Copy(x.writer.Header(), response.Header)
	x.writer.Header().Set("Content-Length", strconv.Itoa(len(response.Body)))
	x.writer.WriteHeader(response.Status)
	_ = x.write(response.Body) // nothing more can be done for a client that has gone
}

// write delivers p now. It leaves no deadline running, since a stream may be silent for any time.
func (x *exchange) write(p []byte) error {
	x.writing.Lock()
	defer x.writing.Unlock()
	control := http.NewResponseController(x.writer)
	_ = control.SetWriteDeadline(time.Now().Add(writeWait))
	defer func() { _ = control.SetWriteDeadline(time.Time{}) }()
	_, err := x.writer.Write(p)
	return errors.Join(err, control.Flush())
}

// stream relays each event as it arrives. A standing one also carries the guard's own announcements.
func (x *exchange) stream(ctx context.Context, head sdk.Part, body io.Reader, standing bool) {
	// The handshake's stream belongs to the session that it starts.
	if session := head.Header.Get(sessionHeader); session != "" && x.channel.session == "" && x.calls != nil {
		x.channel.session = session
	}
	maps.Copy(x.writer.Header(), head.Header)
	x.writer.Header().Set("X-Accel-Buffering", "no")
	x.writer.WriteHeader(head.Status)
	if standing {
		// A write that fails here fails for the next event too.
		defer x.announce(ctx, func(notification []byte) { _ = x.write(sse.Event{Data: notification, HasData: true}.Append(nil)) })()
	}
	events := sse.NewReader(body)
	for next := []byte{}; x.write(next) == nil; {
		x.hold.Release()
		in := x.newDownload(ctx)
		if err := events.Next(in); errors.Is(err, io.EOF) {
			return
		} else if err != nil {
			panic(http.ErrAbortHandler) // the client sees the same break, and may resume
		}
		x.hold.Arrived()
		event, whole := in.event()
		if event.Type == "endpoint" {
			x.options.Log.Error(oldTransportText + ", which this server uses; wrap a stdio bridge instead")
			return
		}
		event = x.passEvent(ctx, event, whole)
		next = event.Append(make([]byte, 0, len(event.Data)+len(event.ID)+64))
	}
}

// event reads what was collected as an event. The data of one that is not whole is its outline.
func (in *intake) event() (_ sse.Event, whole bool) {
	text, whole := in.text()
	event, err := sse.ParseEvent(text, mcp.MaxNodes)
	if err != nil { // too many lines, which no outline has
		return (&intake{outline: outlineOf(text)}).event()
	}
	return event, whole
}

// passEvent returns the event as the client gets it. One whose data is withheld keeps its id.
func (x *exchange) passEvent(ctx context.Context, event sse.Event, whole bool) sse.Event {
	if event.HasID {
		x.ledger.noteEvent(x.channel, event.ID)
	}
	switch {
	case event.Comment != "" && whole:
		event.Comment, _ = x.maskText(ctx, "COMMENT", event.Comment)
	case len(bytes.TrimSpace(event.Data)) == 0:
		event.Comment, event.Data = "", nil
	case event.Type == "" || event.Type == "message":
		event.Data = x.fromServer(ctx, newParcel(event.Data, whole, mcp.ErrResponse), sdk.Part{}).Body
		event.HasData = event.Data != nil
	default: // clients ignore other types, and no rule says how to read them
		event.HasData = false
	}
	return event
}
