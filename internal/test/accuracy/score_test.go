package accuracy

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"reflect"
	"strings"
	"testing"

	"github.com/mcphook/mcphook/internal/agentrun/wire"
	"github.com/mcphook/mcphook/internal/policy"
	"github.com/mcphook/mcphook/internal/policy/rulesfile"
	"github.com/mcphook/mcphook/internal/testkit/expect"
	"github.com/mcphook/mcphook/sdk"
)

// The scoring reads replies with encoding/json alone, so that it shares no mistake with the engine.

type testCase struct {
	Name, Event, Body   string
	Vanish, Stay, Types []string
	Mask                json.RawMessage
	MayRefuse           bool              `json:"may_refuse"`
	RequestBody         string            `json:"request_body"`
	RequestHeaders      map[string]string `json:"request_headers"`
	ResponseHeaders     map[string]string `json:"response_headers"`
	Status              int               `json:"status_code"`
}

func newHook(t *testing.T, mask json.RawMessage) http.Handler {
	t.Helper()
	text := rulesfile.Builtin()
	if mask != nil {
		text.Data = fmt.Appendf(nil, `{"rules": [{"mask": %s}]}`, mask)
	}
	// The sets score what rules do to data, so an image must arrive unharmed instead of being withheld.
	p, err := policy.Load(expect.Must(text.WithMedia("keep")), rulesfile.Env{})
	if err != nil {
		t.Fatal(err)
	}
	hook, err := sdk.NewHandler(sdk.Options{AllowAnonymous: true}, p.Trial(nil).Hook())
	if err != nil {
		t.Fatal(err)
	}
	return hook
}

// deliver returns the body that the client would get.
func deliver(t *testing.T, hook http.Handler, c testCase) string {
	t.Helper()
	const call = `{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"get_order","arguments":{}}}`
	payload, _ := json.Marshal(wire.Payload{
		Event:    cmp.Or(c.Event, "POST_CALL_TOOL"),
		Request:  wire.Message{Headers: c.RequestHeaders, Body: []byte(cmp.Or(c.RequestBody, call))},
		Response: wire.Message{Headers: c.ResponseHeaders, Body: []byte(c.Body), Status: cmp.Or(c.Status, http.StatusOK)},
	})
	recorder := httptest.NewRecorder()
	hook.ServeHTTP(recorder, httptest.NewRequest(http.MethodPost, "/hook", bytes.NewReader(payload)))
	var reply wire.Payload
	if err := json.Unmarshal(recorder.Body.Bytes(), &reply); err != nil {
		t.Fatalf("%s: status %d: %v", c.Name, recorder.Code, err)
	}
	return cmp.Or(string(reply.Response.Body), c.Body)
}

func parse(text string) (value any) {
	decoder := json.NewDecoder(strings.NewReader(text))
	if decoder.UseNumber(); !json.Valid([]byte(text)) || decoder.Decode(&value) != nil {
		return nil
	}
	return value
}

// messages returns the JSON-RPC messages of a plain or SSE body.
func messages(body string) (all []any) {
	if batch, ok := parse(body).([]any); ok {
		return batch
	} else if whole := parse(body); whole != nil {
		return []any{whole}
	}
	for event := range strings.SplitSeq(strings.ReplaceAll(body, "\r\n", "\n"), "\n\n") {
		var data string
		for line := range strings.Lines(event) {
			if rest, ok := strings.CutPrefix(line, "data:"); ok {
				data += rest
			}
		}
		all = append(all, parse(data))
	}
	return all
}

// readable writes all that a reader could get out of a value by undoing JSON, percent and Base64 encoding.
func readable(out *strings.Builder, name string, value any) {
	switch value := value.(type) {
	case map[string]any:
		for name, member := range value {
			out.WriteString(name + "\x00")
			readable(out, name, member)
		}
	case []any:
		for _, element := range value {
			readable(out, "", element)
		}
	case string:
		unescaped, _ := url.PathUnescape(value)
		out.WriteString(value + "\x00" + unescaped + "\x00")
		if decoded, err := base64.StdEncoding.DecodeString(value); err == nil && name == "blob" {
			out.Write(decoded)
		}
		readable(out, "", parse(value))
	}
}

// outline keeps what masking must leave alone: each reply's id and kind, and which text blocks are JSON.
func outline(body string) (parts []any) {
	for _, m := range messages(body) {
		m, _ := m.(map[string]any)
		result, _ := m["result"].(map[string]any)
		blocks, _ := result["content"].([]any)
		parts = append(parts, m["id"], m["error"] != nil, result["isError"])
		for _, block := range blocks {
			block, _ := block.(map[string]any)
			text, _ := block["text"].(string)
			parts = append(parts, strings.ContainsAny(text, "{[") && parse(text) != nil)
		}
	}
	return parts
}

type share struct{ failed, of int }

func (s *share) add(failed bool) {
	if s.of++; failed {
		s.failed++
	}
}

func (s share) percent() float64 { return 100 * float64(s.failed) / float64(max(1, s.of)) }

type score struct {
	leaked, changed share
	unsettled       share // replies that change when masked again
	leakedByType    map[string]share
}

func (s *score) judge(t *testing.T, hook http.Handler, c testCase) {
	t.Helper()
	body := deliver(t, hook, c)
	var seen strings.Builder
	seen.WriteString(body)
	readable(&seen, "", messages(body))
	for i, value := range c.Vanish {
		leaked := strings.Contains(seen.String(), value)
		if s.leaked.add(leaked); leaked {
			t.Logf("%s leaks %q", c.Name, value)
		}
		if c.Types != nil {
			byType := s.leakedByType[c.Types[i]]
			byType.add(leaked)
			s.leakedByType[c.Types[i]] = byType
		}
	}
	for _, text := range c.Stay {
		changed := !strings.Contains(seen.String(), text)
		if s.changed.add(changed); changed {
			t.Logf("%s loses %q", c.Name, text)
		}
	}
	if c.MayRefuse {
		return
	}
	if !reflect.DeepEqual(outline(body), outline(c.Body)) {
		t.Errorf("%s is broken: %s", c.Name, body)
	}
	c.Body = body
	again := deliver(t, hook, c)
	if s.unsettled.add(again != body); again != body {
		t.Logf("%s changes when it is masked again:\n%s\n%s", c.Name, body, again)
	}
}
