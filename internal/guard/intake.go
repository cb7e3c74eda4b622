package guard

import (
	"bytes"

	"github.com/mcphook/mcphook/internal/mcp"
)

var errOversized = &mcp.Fault{Reason: mcp.ErrTooLarge.Reason, Text: "the message is larger than the guard's limit. Ask for less at a time"}

// An intake collects one message. Past its limit it keeps only an outline, by which to refuse the message.
type intake struct {
	limit int
	room  func(bytes int) error // if set, it waits until the message may grow by so much

	chunks  [][]byte // one slice would be copied many times as it grew, and end up to half empty
	size    int
	outline *outline // set once the limit is passed
}

const chunkBytes = 64 << 10

func (g *Guard) newIntake() *intake { return &intake{limit: g.core.MaxMessageBytes} }

func (in *intake) Write(p []byte) (int, error) {
	if in.outline == nil && in.size+len(p) > in.limit {
		in.outline, in.chunks = outlineOf(in.chunks...), nil
	}
	if in.outline != nil {
		in.outline.add(p)
		return len(p), nil
	}
	if in.room != nil {
		if err := in.room(len(p)); err != nil {
			return 0, err
		}
	}
	in.size += len(p)
	switch last := len(in.chunks) - 1; {
	case last < 0:
		in.chunks = append(in.chunks, bytes.Clone(p))
	case len(in.chunks[last])+len(p) > chunkBytes:
		in.chunks = append(in.chunks, append(make([]byte, 0, chunkBytes), p...))
	default:
		in.chunks[last] = append(in.chunks[last], p...)
	}
	return len(p), nil
}

// text returns the message, or the outline of one that was too large.
func (in *intake) text() (_ []byte, whole bool) {
	if in.outline != nil {
		return in.outline.text(), false
	}
	if len(in.chunks) != 1 {
		in.chunks = [][]byte{bytes.Join(in.chunks, nil)}
	}
	return in.chunks[0], true
}

func (in *intake) isBlank() bool {
	text, whole := in.text()
	return whole && len(bytes.TrimSpace(text)) == 0
}

// A parcel is a message or a batch, with the envelope of each message in it.
type parcel struct {
	body      []byte
	envelopes []envelope
	isBatch   bool
	// fault says why it cannot pass. The envelopes are then as many as could be made out.
	fault error
}

// parcel reads what was collected. unreadable is the fault of a message that is not JSON.
func (in *intake) parcel(unreadable *mcp.Fault) parcel {
	text, whole := in.text()
	return newParcel(text, whole, unreadable)
}

func newParcel(text []byte, whole bool, unreadable *mcp.Fault) parcel {
	p := readParcel(text)
	switch {
	case !whole:
		p.fault = errOversized
	case p.fault != nil && p.envelopes == nil:
		fault := mcp.FaultOf(p.fault, unreadable)
		p = readParcel(outlineOf(text).text())
		p.body, p.fault = text, fault
	}
	return p
}
