// Package sse reads Server-Sent Events. [Parse] finds the text in a captured stream, for [Append] to
// replace with every other byte in place. A [Reader] cuts a live stream into events, for the same parser.
package sse

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
)

// ErrTooMany reports a stream with more parts than the caller allows.
var ErrTooMany = errors.New("stream has too many parts")

// Part is the data of one event, or a remark: a comment or a line that clients ignore.
type Part struct {
	Text   []byte // for data, its lines joined by "\n"
	Remark bool
	Event  string // the type of the event that the data belongs to, if it names one
	lines  []line
}

// line holds offsets in the stream. end is before the line break.
type line struct{ start, value, end int }

// Stream is a parsed stream.
type Stream struct {
	Parts         []Part
	Resumable     bool // an event has an id, with which a client can ask for the rest
	LastID, Retry string
}

// Parse reads a stream of at most limit parts. An event that the end of the stream cuts short
// counts, since some clients deliver it.
func Parse(body []byte, limit int) (Stream, error) {
	var stream Stream
	var event Part
	dispatch := func() {
		if event.lines != nil {
			event.Text = join(body, event.lines)
			stream.Parts = append(stream.Parts, event)
		}
		event = Part{}
	}
	for start, end := range lines(body) {
		name, value := cutField(body[start:end])
		switch {
		case start == end:
			dispatch()
		case name == "data":
			event.lines = append(event.lines, line{start, end - len(value), end})
		case name == "event":
			event.Event = string(value)
		case name == "id":
			stream.Resumable, stream.LastID = true, string(value)
		case isRetry(name, value):
			stream.Retry = string(value)
		default:
			if len(name) > 0 {
				value = body[start:end]
			}
			remark := Part{Text: slices.Clip(value), Remark: true, lines: []line{{start, end - len(value), end}}}
			stream.Parts = append(stream.Parts, remark)
		}
		if len(stream.Parts) > limit || len(event.lines) > limit {
			return Stream{}, ErrTooMany
		}
	}
	dispatch()
	return stream, nil
}

// cutField splits a line. A comment has no name.
func cutField(line []byte) (name string, value []byte) {
	before, value, _ := bytes.Cut(line, []byte(":"))
	return string(before), bytes.TrimPrefix(value, []byte(" "))
}

func isRetry(name string, value []byte) bool {
	return name == "retry" && len(bytes.Trim(value, "0123456789")) == 0
}

// lines yields where each line starts and ends. A line ends at CRLF, LF or CR.
func lines(text []byte) func(yield func(start, end int) bool) {
	return func(yield func(start, end int) bool) {
		// Remembering both positions keeps the search linear when one kind of break is absent.
		cr, lf := -1, -1
		for start := 0; ; {
			if cr < start {
				cr = find(text, start, '\r')
			}
			if lf < start {
				lf = find(text, start, '\n')
			}
			end := min(cr, lf)
			if !yield(start, end) || end == len(text) {
				return
			}
			if start = end + 1; end == cr && lf == start && lf < len(text) {
				start++
			}
		}
	}
}

func find(text []byte, from int, c byte) int {
	if i := bytes.IndexByte(text[from:], c); i >= 0 {
		return from + i
	}
	return len(text)
}

func join(body []byte, data []line) []byte {
	text := body[data[0].value:data[0].end:data[0].end]
	for _, l := range data[1:] {
		text = append(append(text, '\n'), body[l.value:l.end]...)
	}
	return text
}

// Edit gives a part new text.
type Edit struct {
	Part *Part
	Text []byte
}

type patch struct {
	line
	prefix string // for lines that cannot keep their own
	text   []byte
}

// Append appends body with the edits made. No text can break out of its part: a remark becomes
// comments, and data stays data, with empty lines at its end if it has fewer lines than before.
func Append(dst, body []byte, edits []Edit) []byte {
	var patches []patch
	for _, edit := range edits {
		patches = edit.spread(patches)
	}
	slices.SortFunc(patches, func(a, b patch) int { return cmp.Compare(a.start, b.start) })
	done := 0
	for _, p := range patches {
		dst = p.append(append(dst, body[done:p.start]...), body[p.start:p.value])
		done = p.end
	}
	return append(dst, body[done:]...)
}

// spread deals the new text out to the part's lines. The last takes all that remains.
func (e Edit) spread(patches []patch) []patch {
	prefix := "data: "
	if e.Part.Remark {
		prefix = ": "
	}
	first := len(patches)
	for _, l := range e.Part.lines {
		patches = append(patches, patch{line: l, prefix: prefix})
	}
	rest := patches[first:]
	for start, end := range lines(e.Text) {
		if len(rest) == 1 {
			rest[0].text = e.Text[start:]
			break
		}
		rest[0].text, rest = e.Text[start:end], rest[1:]
	}
	return patches
}

func (p patch) append(dst, oldPrefix []byte) []byte {
	keepsPrefix := bytes.HasSuffix(oldPrefix, []byte(" ")) ||
		bytes.HasSuffix(oldPrefix, []byte(":")) && !bytes.HasPrefix(p.text, []byte(" "))
	for start, end := range lines(p.text) {
		switch {
		case start > 0:
			dst = append(append(dst, '\n'), p.prefix...)
		case keepsPrefix:
			dst = append(dst, oldPrefix...)
		default:
			dst = append(dst, p.prefix...)
		}
		dst = append(dst, p.text[start:end]...)
	}
	return dst
}
