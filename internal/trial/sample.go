// Package trial tries a policy offline, through the same handler and wire format as a real call.
package trial

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"unicode/utf8"

	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/mcphook/mcphook/internal/jsonscan"
)

// Form is what a sample turned out to be.
type Form string

// The forms that people have at hand.
const (
	Data    Form = "tool data"
	Result  Form = "a tool result"
	Reply   Form = "a JSON-RPC reply"
	Stream  Form = "an SSE capture"
	Payload Form = "a hook payload"
	Text    Form = "plain text"
	// BrokenJSON is masked as Text, where paths reach only as far as the JSON is valid.
	BrokenJSON Form = "plain text, since it is not valid JSON"
)

// Sample is tool output in one of the forms.
type Sample struct {
	Form Form
	Data []byte
}

// Base64 makes this much the handler's default limit of 32 MiB.
const maxSampleBytes = 24 << 20

// ReadSample reads text in UTF-8, or UTF-16 with a byte order mark, and works out its form.
func ReadSample(r io.Reader) (Sample, error) {
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), maxSampleBytes+1))
	switch {
	case err != nil:
		return Sample{}, err
	case len(data) > maxSampleBytes:
		return Sample{}, fmt.Errorf("the sample is over %d MiB, more than a hook payload can carry", maxSampleBytes>>20)
	case !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0:
		return Sample{}, errors.New("the sample is not UTF-8 text, so rules could not read it; save it as UTF-8")
	}
	form, err := formOf(data)
	return Sample{form, data}, err
}

var (
	streamStart = regexp.MustCompile(`^\s*(?:event:|data:|id:|retry:|:)`)
	streamReply = regexp.MustCompile(`(?m)^data:.*"jsonrpc"`)
	streamData  = regexp.MustCompile(`(?m)^data:(.*)`)
	jsonStart   = regexp.MustCompile(`^\s*(?:\[\s*)*\{\s*["'“/]`)
	jsonLines   = regexp.MustCompile(`^\s*\{.*\}\s*\n\s*\{`)
)

func formOf(data []byte) (Form, error) {
	switch err := jsonscan.Validate(jsonscan.View(data), jsonscan.DefaultMaxDepth); {
	case errors.Is(err, jsonscan.ErrTooDeep):
		return "", fmt.Errorf("the sample is nested more than %d deep", jsonscan.DefaultMaxDepth)
	case err == nil:
		return formOfJSON(gjson.ParseBytes(data)), nil
	case streamStart.Match(data) && streamReply.Match(data):
		return Stream, nil
	case jsonStart.Match(data) && !jsonLines.Match(data):
		return BrokenJSON, nil
	}
	return Text, nil
}

func formOfJSON(doc gjson.Result) Form {
	block := doc.Get("content.0.type").Str
	switch {
	case doc.Get("jsonrpc").Exists() || doc.IsArray() && doc.Get("0.jsonrpc").Exists():
		return Reply
	case hookEvent.MatchString(doc.Get("event").Str) && (doc.Get("request").Exists() || doc.Get("response").Exists()):
		return Payload
	case doc.Get("structuredContent").Exists() || doc.Get("content").IsArray() && contentType.MatchString(block):
		return Result
	}
	return Data
}

var (
	hookEvent   = regexp.MustCompile(`^(?:PRE|POST)_(?:CALL_TOOL|LIST_TOOLS)$`)
	contentType = regexp.MustCompile(`^(?:text|image|audio|resource|resource_link)$`)
)
