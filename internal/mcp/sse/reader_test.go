package sse_test

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/mcphook/mcphook/internal/mcp/sse"
	"github.com/mcphook/mcphook/internal/testkit/expect"
)

func next(reader *sse.Reader) (sse.Event, error) {
	var text bytes.Buffer
	if err := reader.Next(&text); err != nil {
		return sse.Event{}, err
	}
	return sse.ParseEvent(text.Bytes(), 1<<20)
}

// relayed reads a stream event by event, and writes it again.
func relayed(t *testing.T, in io.Reader) (stream string, data []string) {
	for reader := sse.NewReader(in); ; {
		event, err := next(reader)
		if errors.Is(err, io.EOF) {
			return stream, data
		}
		expect.OK(t, err)
		if stream += string(event.Append(nil)); event.HasData {
			data = append(data, string(event.Data))
		}
	}
}

func TestReaderKeepsWhatClientsRead(t *testing.T) {
	long := strings.Repeat("x", 100_000)
	for in, want := range map[string]string{
		"\uFEFFid: 1\r\nretry: 50\r\ndata:\r\n\r\n":      "id: 1\nretry: 50\ndata: \n\n",
		":alive\n\nevent:message\ndata:a\ndata:  b\r\r":  ": alive\n\nevent: message\ndata: a\ndata:  b\n\n",
		"odd: a\nretry: soon\n\nid\n: inside\n\ndata: a": "\nid: \n\ndata: a\n\n",
		"odd: " + long + "\ndata: " + long + "\n\n":      "data: " + long + "\n\n",
	} {
		got, _ := relayed(t, strings.NewReader(in))
		expect.Equal(t, want, got)
	}
}

func TestReaderWaitsForNothingPastAnEvent(t *testing.T) {
	broken := errors.New("broken")
	reader := sse.NewReader(io.MultiReader(strings.NewReader(": alive\nid: 1\r\rid: 2\n"), iotest.ErrReader(broken)))
	expect.Equal(t, sse.Event{Comment: "alive", IsComment: true}, expect.Must(next(reader)))
	expect.Equal(t, sse.Event{ID: "1", HasID: true}, expect.Must(next(reader)))
	_, err := next(reader)
	expect.Equal(t, true, errors.Is(err, broken))
}

func FuzzReader(f *testing.F) {
	f.Add("event: message\r\ndata: a\r\ndata\r\n\r\n:c\nodd\nretry: x\ndata:b")
	f.Add("\uFEFFdata: a\r\rid\rdata:  b\r\n\ndata: ")
	f.Fuzz(func(t *testing.T, body string) {
		want := clientData(strings.TrimPrefix(body, "\uFEFF"))
		for _, in := range []io.Reader{strings.NewReader(body), iotest.OneByteReader(strings.NewReader(body))} {
			stream, data := relayed(t, in)
			expect.Equal(t, want, data)
			expect.Equal(t, want, clientData(stream))
		}
	})
}
