package service_test

import (
	"context"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/mcphook/mcphook/internal/serve/memory"
	"github.com/mcphook/mcphook/internal/testkit/expect"
	"github.com/mcphook/mcphook/maskers"
	"github.com/mcphook/mcphook/sdk"
	"github.com/mcphook/mcphook/sdk/hooktest"
	"github.com/mcphook/mcphook/sdk/rules"
	"github.com/mcphook/mcphook/sdk/service"
)

const namedRules = `rules:
  - {name: sms, tools: get_order, restore: $.to, headers: {remove: Cookie}}
  - mask: [{name: staff, key: badge, with: redact}, {use: builtin}]
audit: {headers: X-User}
`

func TestALineSaysWhoSawWhat(t *testing.T) {
	keys := expect.Must(maskers.ParseKeys(maskers.NewKey()))
	request := strings.Replace(callOf("get_order"), `"q"`, `"to":"`+expect.Must(keys.Token().Mask(t.Context(), "MARKER-restored"))+`","q"`, 1)
	// Each line comes from a replica of its own.
	line := func(event, request string, headers ...string) gjson.Result {
		var audit expect.Buffer
		s := serve(t, service.Options{Rules: expect.Must(rules.Parse(t.Context(), "r.yaml", []byte(namedRules), rules.Options{Keys: keys})), AuditWriter: &audit})
		e := newEvent(event, request, resultOf(`{"users":{"li@example.com":{"phones":["13812345678","13912345678"],"badge":"MARKER-badge"}}}`))
		for i := 0; i < len(headers); i += 2 {
			e.Request.Headers[headers[i]] = headers[i+1]
		}
		s.send(e)
		expect.Lacks(t, audit.String(), "MARKER", "example.com")
		if event == "POST_CALL_TOOL" {
			s.wantMetrics(`mcphook_found_total{kind="phone"} 2`, `mcphook_named_rule_hits_total{name="staff"} 1`, `mcphook_named_rule_hits_total{name="sms"} 0`)
		}
		return gjson.Parse(audit.String())
	}
	before := line("PRE_CALL_TOOL", request, "X-User", "ana", "Cookie", "MARKER-cookie", "Authorization", "MARKER-a")
	after := line("POST_CALL_TOOL", callOf("get_order"), "X-User", "ana", "Authorization", "MARKER-a") // as rewritten
	expect.Equal(t, `[{"X-User":"ana"},{"r.yaml:2":"sms"},1]`, before.Get("[headers,rules,restored]").Raw)
	expect.Equal(t, `{"kind":"phone","path":"$.users.*.phones[*]","count":2}`, after.Get(`found.#(kind=="phone")`).Raw)
	expect.Equal(t, `{"builtin:20":"builtin email","builtin:9":"builtin phone","r.yaml:3":"staff"}`, after.Get("rules").Raw)

	id := before.Get("call_id").Str
	expect.Contains(t, id, "call_")
	expect.Equal(t, id, after.Get("call_id").Str)
	for _, other := range [][]string{{"X-User", "ben", "Authorization", "MARKER-a"}, {"X-User", "ana", "Authorization", "MARKER-b"}} {
		expect.Lacks(t, line("PRE_CALL_TOOL", request, other...).Raw, id)
	}
}

func TestABlockedLogRefusesCallsAndFailsTheHealthCheck(t *testing.T) {
	reader, writer := io.Pipe()
	s := serve(t, service.Options{Rules: twoRules(t), AuditWriter: writer})
	health := func() int { status, _ := s.request(http.MethodGet, "/healthz", "", nil); return status }
	for range 2 {
		expect.Contains(t, s.mask(`{"status":"PAID"}`), `"isError":true`)
	}
	expect.Equal(t, http.StatusServiceUnavailable, health())
	expect.Eventually(t, "the log said why", func() bool { return strings.Contains(s.log.String(), "nothing reads it") })

	go func() { _, _ = io.Copy(io.Discard, reader) }()
	defer writer.Close()
	expect.Eventually(t, "it was healthy again", func() bool { return health() == http.StatusOK })
	expect.Contains(t, s.mask(`{"status":"PAID"}`), "PAID")
}

func TestCallsAreRefusedWhenBothLogsShareABlockedPipe(t *testing.T) {
	reader, writer := io.Pipe()
	defer slog.SetDefault(slog.Default())
	defer reader.Close()
	slog.SetDefault(slog.New(slog.NewTextHandler(writer, nil)))
	s := expect.Must(service.New(service.Options{Options: sdk.Options{AllowAnonymous: true}, AuditWriter: writer}))
	got := expect.Must((&hooktest.Proxy{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.URL.Path = "/hook"
		s.ServeHTTP(w, r)
	})}).CallTool(t.Context(), hooktest.Call{Tool: "get", Data: "{}"}))
	expect.Contains(t, got.Text, "could not be recorded")
}

func TestRulesMaskWhatAHookAdds(t *testing.T) {
	var audit expect.Buffer
	s := serve(t, service.Options{Rules: twoRules(t), AuditWriter: &audit}, sdk.Hook{PostCallTool: func(_ context.Context, e *sdk.PostCallTool) error {
		e.Record().Hits = append(e.Record().Hits, sdk.Hit{Rule: "mine", Count: 1})
		return e.AddField("phone", "13812345678")
	}})
	expect.Contains(t, s.mask(`{}`), "138****5678")
	expect.Contains(t, audit.String(), `"hits":{"mine":1,"r.yaml:4":1}`)
}

func TestWithNoTokenOnlyThisMachineIsServed(t *testing.T) {
	t.Setenv("MCPHOOK_TOKEN", "")
	s := expect.Must(service.New(service.Options{}))
	for address, want := range map[string]int{"127.0.0.1:1": http.StatusOK, "[::1]:1": http.StatusOK, "192.0.2.1:1": http.StatusForbidden} {
		w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, "/healthz", nil)
		r.RemoteAddr = address
		s.ServeHTTP(w, r)
		expect.Equal(t, want, w.Code, address)
	}
}

func TestLimitsFollowTheMemory(t *testing.T) {
	for megabytes, want := range map[string]int{"128": 4 << 20, "256": 16 << 20, "512": 32 << 20, "8192": 32 << 20} {
		got := service.FitLimits(sdk.Options{}, memory.Size(func(string) string { return megabytes }))
		expect.Equal(t, [2]int{want, want}, [2]int{got.MaxPayloadBytes, got.MaxBytesInFlight}, megabytes)
	}
	got := service.FitLimits(sdk.Options{MaxPayloadBytes: 1, MaxBytesInFlight: 2}, 512<<20)
	expect.Equal(t, [2]int{1, 2}, [2]int{got.MaxPayloadBytes, got.MaxBytesInFlight})
}
