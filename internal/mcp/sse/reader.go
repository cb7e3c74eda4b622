package sse

import (
	"bufio"
	"bytes"
	"errors"
	"io"
)

// Event is an event of a live stream, or else a comment between events.
type Event struct {
	Type, ID, Retry, Comment string
	Data                     []byte

	HasID, HasData, IsComment bool
}

// ParseEvent reads what [Reader.Next] gave, of at most limit lines. It leaves out the lines that clients ignore.
func ParseEvent(text []byte, limit int) (Event, error) {
	stream, err := Parse(text, limit)
	event := Event{ID: stream.LastID, HasID: stream.Resumable, Retry: stream.Retry}
	for _, part := range stream.Parts {
		switch {
		case !part.Remark:
			event.Type, event.Data, event.HasData = part.Event, part.Text, true
		case text[0] == ':':
			event.Comment, event.IsComment = string(part.Text), true
		}
	}
	return event, err
}

// Append appends the event. No text can break out of its field.
func (e Event) Append(dst []byte) []byte {
	add := func(present bool, prefix string, text []byte) {
		if !present {
			return
		}
		for start, end := range lines(text) {
			dst = append(append(append(dst, prefix...), text[start:end]...), '\n')
		}
	}
	add(e.IsComment, ": ", []byte(e.Comment))
	add(e.Type != "", "event: ", []byte(e.Type))
	add(e.HasID, "id: ", []byte(e.ID))
	add(e.Retry != "", "retry: ", []byte(e.Retry))
	add(e.HasData, "data: ", e.Data)
	return append(dst, '\n')
}

// Reader cuts a live stream into events as they arrive, and holds none of them itself.
type Reader struct {
	in      *bufio.Reader
	started bool
	afterCR bool // so a line feed that comes next ends no line
}

// NewReader reads from in. The buffer is small, since a guard has one for each open stream.
func NewReader(in io.Reader) *Reader { return &Reader{in: bufio.NewReaderSize(in, 8<<10)} }

var lineFeed = []byte("\n")

// Next writes the text of the next event to out, and returns as soon as that is whole. A comment that comes first
// stands alone, since it may be there to keep the connection alive. As in [Parse], an event that the end of the
// stream cuts short counts. After the last event the error is [io.EOF].
func (r *Reader) Next(out io.Writer) error {
	r.skipMark()
	var first byte
	for empty, midLine := true, false; ; {
		piece, ended, err := r.piece()
		switch {
		case errors.Is(err, io.EOF) && !empty:
			return nil
		case err != nil:
			return err
		case empty && len(piece) == 0:
			continue
		case empty:
			first, empty = piece[0], false
		}
		blank := !midLine && len(piece) == 0
		if _, err := out.Write(piece); err != nil {
			return err
		}
		if midLine = !ended && !blank; !ended {
			continue
		}
		if blank || first == ':' {
			return nil
		}
		if _, err := out.Write(lineFeed); err != nil {
			return err
		}
	}
}

// skipMark passes over a byte order mark at the start of the stream, as clients do.
func (r *Reader) skipMark() {
	const mark = "\uFEFF"
	if r.started {
		return
	}
	r.started = true
	// An error comes again with the next read.
	if first, _ := r.in.Peek(1); bytes.Equal(first, []byte(mark[:1])) {
		if start, _ := r.in.Peek(len(mark)); string(start) == mark {
			_, _ = r.in.Discard(len(mark))
		}
	}
}

// piece returns as much of the current line as has arrived. It is valid until the next read.
func (r *Reader) piece() (piece []byte, ended bool, err error) {
	if _, err := r.in.Peek(1); err != nil {
		return nil, false, err
	}
	arrived, _ := r.in.Peek(r.in.Buffered())
	start := 0
	if r.afterCR && arrived[0] == '\n' {
		start = 1
	}
	end := find(arrived, start, '\n')
	end = find(arrived[:end], start, '\r')
	ended = end < len(arrived)
	r.afterCR = ended && arrived[end] == '\r'
	_, err = r.in.Discard(min(end+1, len(arrived)))
	return arrived[start:end], ended, err
}
