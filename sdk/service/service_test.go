package service_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcphook/mcphook/internal/agentrun/wire"
	"github.com/mcphook/mcphook/internal/testkit/expect"
	"github.com/mcphook/mcphook/sdk"
	"github.com/mcphook/mcphook/sdk/rules"
	"github.com/mcphook/mcphook/sdk/service"
)

const token = "the-hook-token"

type running struct {
	*service.Service
	t   *testing.T
	url string
	log *expect.Buffer
}

func twoRules(t *testing.T) *rules.Rules {
	t.Helper()
	return expect.Must(rules.Parse(t.Context(), "r.yaml", []byte(`rules:
  - deny: delete_*
  - mask:
    - {path: $.phone, with: phone}
    - {path: $.never, with: redact}
`), rules.Options{}))
}

func serve(t *testing.T, options service.Options, hooks ...sdk.Hook) running {
	t.Helper()
	log := &expect.Buffer{}
	options.Tokens, options.Log = []string{token}, slog.New(slog.NewTextHandler(log, nil))
	s, err := service.New(options, hooks...)
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(s)
	t.Cleanup(server.Close)
	return running{s, t, server.URL, log}
}

func (r running) request(method, path, token string, body []byte) (status int, reply string) {
	request, err := http.NewRequestWithContext(r.t.Context(), method, r.url+path, bytes.NewReader(body))
	if err != nil {
		r.t.Error(err)
		return 0, ""
	}
	request.Header.Set("X-Hook-Token", token)
	request.Header.Set("X-Fc-Access-Key-Secret", "MARKER-platform")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		r.t.Error(err)
		return 0, ""
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	if err != nil {
		r.t.Error(err)
	}
	return response.StatusCode, string(data)
}

func newEvent(name, request, response string) wire.Payload {
	headers := map[string]string{"Content-Type": "application/json", "X-Fc-Security-Token": "MARKER-header"}
	return wire.Payload{
		Event: name, Server: "orderdesk",
		Request:  wire.Message{Headers: headers, Body: []byte(request)},
		Response: wire.Message{Headers: headers, Body: []byte(response), Status: http.StatusOK},
	}
}

func callOf(tool string) string {
	return `{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"` + tool + `","arguments":{"q":"MARKER-argument"}}}`
}

func resultOf(data string) string {
	return `{"jsonrpc":"2.0","id":2,"result":{"content":[],"structuredContent":` + data + `}}`
}

// send returns the response body that the hook replied with, which is empty for "leave it".
func (r running) send(e wire.Payload) string {
	payload, _ := json.Marshal(e)
	status, text := r.request(http.MethodPost, "/hook", token, payload)
	var reply wire.Payload
	if err := json.Unmarshal([]byte(text), &reply); err != nil || status != http.StatusOK {
		r.t.Errorf("status %d, reply %q", status, text)
	}
	return string(reply.Response.Body)
}

func (r running) mask(data string) string {
	return r.send(newEvent("POST_CALL_TOOL", callOf("get_order"), resultOf(data)))
}

func (r running) wantMetrics(lines ...string) {
	r.t.Helper()
	_, metrics := r.request(http.MethodGet, "/metrics", token, nil)
	for _, line := range lines {
		if !strings.Contains(metrics, "\n"+line+"\n") {
			r.t.Errorf("no %s in:\n%s", line, metrics)
		}
	}
}

func TestAnAuditIDLeadsToItsLine(t *testing.T) {
	var audit expect.Buffer
	s := serve(t, service.Options{Rules: twoRules(t), AuditWriter: &audit})
	reply := s.mask(`{"phone":["13812345678",13912345678]}`)

	// Stored logs must stay readable, so these names are fixed.
	var line map[string]any
	if err := json.Unmarshal([]byte(audit.String()), &line); err != nil {
		t.Fatal(err)
	}
	if id, _ := line["audit_id"].(string); len(id) != len("audit_")+16 || !strings.Contains(reply, id) {
		t.Errorf("the line has ID %q, and the reply is %s", id, reply)
	}
	for _, varying := range []string{"audit_id", "time", "bytes_in", "bytes_out", "duration_ms", "call_id"} {
		if line[varying] == nil || line[varying] == 0.0 {
			t.Errorf("no %s in %s", varying, &audit)
		}
		delete(line, varying)
	}
	want := map[string]any{"event": "POST_CALL_TOOL", "server": "orderdesk", "tool": "get_order", "outcome": "changed", "hits": map[string]any{"r.yaml:4": 2.0},
		"found": []any{map[string]any{"kind": "other", "path": "$.phone[*]", "count": 2.0}}}
	if diff := cmp.Diff(want, line); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestMetrics(t *testing.T) {
	s := serve(t, service.Options{Rules: twoRules(t), AuditWriter: io.Discard})
	s.mask(`{"phone":"13812345678"}`)
	s.send(newEvent("PRE_CALL_TOOL", callOf("delete_order"), ""))
	for path, want := range map[string]int{"/healthz": http.StatusOK, "/metrics": http.StatusUnauthorized} {
		if status, _ := s.request(http.MethodGet, path, "wrong", nil); status != want {
			t.Errorf("%s without the token gave %d", path, status)
		}
	}
	s.request(http.MethodPost, "/hook", "wrong", nil)
	s.wantMetrics(
		`mcphook_calls_total{event="POST_CALL_TOOL",outcome="changed"} 1`,
		`mcphook_calls_total{event="PRE_CALL_TOOL",outcome="denied"} 1`,
		`mcphook_call_duration_seconds_count{event="POST_CALL_TOOL"} 1`,
		`mcphook_rule_hits_total{rule="r.yaml:2"} 1`, `mcphook_rule_hits_total{rule="r.yaml:4"} 1`, `mcphook_rule_hits_total{rule="r.yaml:5"} 0`,
		`mcphook_unauthorized_total 1`, `mcphook_bytes_in_flight 0`,
	)
}

// failingOnce writes half of the first line, as a full disk does.
type failingOnce struct {
	expect.Buffer
	failed bool
}

func (f *failingOnce) Write(p []byte) (int, error) {
	if f.failed {
		return f.Buffer.Write(p)
	}
	f.failed = true
	n, _ := f.Buffer.Write(p[:len(p)/2])
	return n, errors.New("disk full")
}

func TestACallThatCannotBeLoggedIsRefused(t *testing.T) {
	var audit failingOnce
	s := serve(t, service.Options{Rules: twoRules(t), AuditWriter: &audit})
	if reply := s.mask(`{"status":"PAID"}`); !strings.Contains(reply, `"isError":true`) || strings.Contains(reply, "PAID") {
		t.Errorf("got %s", reply)
	}
	if reply := s.mask(`{"status":"PAID"}`); !strings.Contains(reply, "PAID") {
		t.Errorf("once the log works again, got %s", reply)
	}
	if lines := strings.Split(audit.String(), "\n"); len(lines) != 3 || !json.Valid([]byte(lines[1])) {
		t.Errorf("the torn line spoiled the next: %q", lines)
	}
	s.wantMetrics(`mcphook_calls_total{event="POST_CALL_TOOL",outcome="failed"} 1`)
}

func TestShadowChangesNothingAndRecordsAll(t *testing.T) {
	var audit expect.Buffer
	s := serve(t, service.Options{Options: sdk.Options{Shadow: true}, Rules: twoRules(t), AuditWriter: &audit})
	replies := s.mask(`{"phone":"13812345678"}`) + s.send(newEvent("PRE_CALL_TOOL", callOf("delete_order"), "")) + s.mask(`{`)
	if replies != "" {
		t.Errorf("got %s", replies)
	}
	for _, want := range []string{`"outcome":"changed","shadow":true`, `"hits":{"r.yaml:4":1}`, `"outcome":"denied","shadow":true`, `"outcome":"failed"`} {
		if !strings.Contains(audit.String(), want) {
			t.Errorf("no %s in %s", want, &audit)
		}
	}
}

func TestNoPayloadValueIsLoggedCountedOrQuoted(t *testing.T) {
	var audit expect.Buffer
	s := serve(t, service.Options{
		Options: sdk.Options{MaxPayloadBytes: 4096, MaxDepth: 8}, Rules: expect.Must(rules.Load(t.Context(), "", rules.Options{})), AuditWriter: &audit,
	})
	s.mask(`{"password":"MARKER-value","MARKER-name":1}`)
	var errorTexts string
	for _, e := range []wire.Payload{
		newEvent("POST_CALL_TOOL", callOf("get_order"), `{"jsonrpc":"2.0","id":2,"result":{"MARKER-cut`),
		newEvent("POST_CALL_TOOL", callOf("get_order"), resultOf(strings.Repeat(`["MARKER-deep",`, 9)+"1"+strings.Repeat("]", 9))),
		newEvent("POST_CALL_TOOL", callOf("get_order"), resultOf(`"`+strings.Repeat("MARKER-large", 500)+`"`)),
		newEvent("POST_CALL_TOOL", callOf("get_order"), "event: message\ndata: MARKER-stream\n\n"),
		newEvent("PRE_CALL_TOOL", `{"method":"tools/call","method":"MARKER-method"}`, ""),
		newEvent("PRE_CALL_TOOL", "MARKER-request", ""),
	} {
		refusal := s.send(e)
		if errorTexts += refusal; refusal == "" {
			t.Errorf("%s was not refused", e.Response.Body)
		}
	}
	for _, payload := range []string{`{"event":"MARKER-event"}`, `MARKER-envelope`, `{"event":"POST_CALL_TOOL","response":{"body":"MARKER-base64"}}`} {
		_, reply := s.request(http.MethodPost, "/hook", token, []byte(payload))
		errorTexts += reply
	}
	_, unauthorized := s.request(http.MethodPost, "/hook?MARKER-query", "MARKER-token", nil)
	_, notFound := s.request(http.MethodGet, "/MARKER-path", token, nil)
	s.mask(`1`)
	s.send(newEvent("PRE_CALL_TOOL", callOf(strings.Repeat("MARKER-tool", 20)), ""))
	_, metrics := s.request(http.MethodGet, "/metrics", token, nil)
	for name, text := range map[string]string{"audit log": audit.String(), "log": s.log.String(), "metrics": metrics, "errors": errorTexts + unauthorized + notFound} {
		if text == "" || strings.Contains(text, "MARKER") {
			t.Errorf("the %s: %q", name, text)
		}
	}
}

func TestMemoryThatIsUsedAgainShowsNothingOfAnotherCall(t *testing.T) {
	s := serve(t, service.Options{Rules: twoRules(t), AuditWriter: io.Discard})
	var callers sync.WaitGroup
	for _, letter := range "abcd" {
		callers.Go(func() {
			for n := range 40 {
				note := strings.Repeat(string(letter), n*n*n%5000)
				want := `{"note":"` + note + `","phone":"138****5678",`
				if got := s.mask(`{"note":"` + note + `","phone":"13812345678"}`); !strings.Contains(got, want) || !json.Valid([]byte(got)) {
					t.Errorf("got %s, want it to hold %s", got, want)
				}
			}
		})
	}
	callers.Wait()
}

func TestAHookMayKeepWhatItIsGiven(t *testing.T) {
	var kept [][]byte
	keeps := sdk.Hook{PostCallTool: func(_ context.Context, e *sdk.PostCallTool) error {
		kept = append(kept, e.Body())
		return nil
	}}
	s := serve(t, service.Options{Rules: twoRules(t), AuditWriter: io.Discard}, keeps)
	for n := range 10 {
		s.mask(`{"n":` + strconv.Itoa(n) + `}`)
	}
	for n, body := range kept {
		expect.Equal(t, resultOf(`{"n":`+strconv.Itoa(n)+`}`), string(body))
	}
}
