// Package trial tries a policy offline, through the same core as a real call.
package trial

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"unicode/utf8"

	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/mcphook/mcphook/internal/json/jsonscan"
	"github.com/mcphook/mcphook/internal/picture"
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
	Picture Form = "a PNG or JPEG image"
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

// ReadSample reads text in UTF-8, or UTF-16 with a byte order mark, or else a picture, and works out its form.
func ReadSample(r io.Reader) (Sample, error) {
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), maxSampleBytes+1))
	switch {
	case err != nil:
		return Sample{}, err
	case len(data) > maxSampleBytes:
		return Sample{}, fmt.Errorf("the sample is over %d MiB, more than a hook payload can carry", maxSampleBytes>>20)
	case picture.Is(data):
		return Sample{Picture, data}, nil
	case isCutOff(data):
		return Sample{}, errors.New("the sample is cut off in the middle of a message; capture all of it, or paste only the tool's data")
	case !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0:
		return Sample{}, errors.New("the sample is not UTF-8 text, so rules could not read it; save it as UTF-8")
	}
	form, err := formOf(data)
	return Sample{form, data}, err
}

var (
	httpHead    = regexp.MustCompile(`^\s*HTTP/[\d.]+ \d{3}(?s:.*)"jsonrpc"`)
	streamStart = regexp.MustCompile(`^\s*(?:event:|data:|id:|retry:|:)`)
	streamReply = regexp.MustCompile(`(?:^|[\r\n])data:.*"jsonrpc"`)
	streamData  = regexp.MustCompile(`(?:^|[\r\n])data:([^\r\n]*)`)
	eventEnd    = regexp.MustCompile(`\r\n\r\n|\n\n|\r\r`)
	jsonStart   = regexp.MustCompile("^\\s*(?:(?:```|//|/\\*|#).*\\n\\s*)*" + `(?:\[\s*)*\{\s*["'“/]`)
	envelope    = regexp.MustCompile(`"(?:jsonrpc|structuredContent)"\s*:|"event"\s*:\s*"(?:PRE|POST)_|"content"\s*:\s*\[\s*\{\s*"type"`)
	jsonLines   = regexp.MustCompile(`^\s*\{.*\}\s*\n\s*\{`)
)

func formOf(data []byte) (Form, error) {
	switch err := jsonscan.Validate(jsonscan.View(data), jsonscan.DefaultMaxDepth); {
	case errors.Is(err, jsonscan.ErrTooDeep):
		return "", fmt.Errorf("the sample is nested more than %d deep", jsonscan.DefaultMaxDepth)
	case httpHead.Match(data):
		return "", errors.New("the sample starts with HTTP headers; save only the body")
	case err == nil && gjson.ParseBytes(data).Type == gjson.Number:
		return Text, nil // as a tool would send it; detectors leave JSON numbers alone
	case err == nil:
		return formOfJSON(gjson.ParseBytes(data)), nil
	case streamStart.Match(data) && streamReply.Match(data):
		return Stream, nil
	case jsonStart.Match(data) && envelope.Match(data):
		// As text, its paths would start at the envelope, and a Base64 body would pass unread.
		return "", fmt.Errorf("the sample looks like a reply, result or hook payload, but is not valid JSON at line %d; save one message, with no fence, comment or trailing comma", faultLine(data))
	case jsonStart.Match(data) && !jsonLines.Match(data):
		return BrokenJSON, nil
	}
	return Text, nil
}

// isCutOff reports whether a reply, result or payload, or the last event of a stream of them, ends before its JSON does.
func isCutOff(data []byte) bool {
	message := bytes.TrimSpace(data)
	if streamStart.Match(message) {
		events := eventEnd.Split(string(message), -1)
		message = nil
		for _, line := range streamData.FindAllStringSubmatch(events[len(events)-1], -1) {
			message = append(message, line[1]...)
		}
	}
	if !bytes.ContainsAny(message, "{") || jsonscan.Validate(jsonscan.View(message), jsonscan.DefaultMaxDepth) == nil {
		return false
	}
	return errors.Is(json.NewDecoder(bytes.NewReader(message)).Decode(new(json.RawMessage)), io.ErrUnexpectedEOF) && envelope.Match(data)
}

func faultLine(data []byte) int {
	if fault, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(data, new(json.RawMessage))); ok {
		data = data[:max(0, fault.Offset-1)]
	}
	return 1 + bytes.Count(data, []byte("\n"))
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
