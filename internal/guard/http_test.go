package guard_test

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/mcphook/mcphook/internal/guard"
	"github.com/mcphook/mcphook/internal/testkit/expect"
	"github.com/mcphook/mcphook/sdk"
)

type reply struct {
	status int
	header http.Header
	body   string
}

// start returns a response as soon as it has begun. Headers are given as "Name: value".
func start(t *testing.T, method, url, body string, headers ...string) *http.Response {
	t.Helper()
	r := expect.Must(http.NewRequestWithContext(t.Context(), method, url, strings.NewReader(body)))
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		if r.Header.Add(name, value); name == "Host" {
			r.Host = value
		}
	}
	response, err := http.DefaultTransport.RoundTrip(r)
	expect.OK(t, err)
	return response
}

func ask(t *testing.T, method, url, body string, headers ...string) reply {
	t.Helper()
	response := start(t, method, url, body, headers...)
	defer response.Body.Close()
	return reply{response.StatusCode, response.Header, string(expect.Must(io.ReadAll(response.Body)))}
}

func answering(status int, contentType, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		w.Header().Set("Mcp-Session-Id", "s")
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
		_ = http.NewResponseController(w).Flush()
	}
}

func streaming(body string) http.HandlerFunc {
	return answering(http.StatusOK, "text/event-stream", body)
}

func event(data string) string { return "data: " + data + "\n\n" }

const session = "Mcp-Session-Id: s"

func TestResponsesOfEveryKind(t *testing.T) {
	const json, stream = "application/json", "text/event-stream"
	huge := textResult("1", strings.Repeat(marker, 1000))
	for name, row := range map[string]struct {
		status            int
		contentType, body string
		wantStatus        int
		want              string
	}{
		"JSON":           {200, json, textResult("1", marker), 200, textResult("1", "by-a")},
		"another's id":   {200, json, textResult("2", marker), 200, "answers no request"},
		"not JSON":       {200, "text/html", marker, 200, "cannot be read"},
		"too large":      {200, json, huge, 200, "larger than"},
		"a login page":   {401, "text/html", "<p>" + marker, 401, "<p>by-a"},
		"a large page":   {500, "text/html", huge, 500, "larger than"},
		"an era's error": {400, json, `{"jsonrpc":"2.0","id":null,"error":{"code":-32022,"message":"MARKER"}}`, 400, `"code":-32022,"message":"by-a"`},
		"a large event":  {200, stream, event(huge), 200, "larger than"},
		"a stream": {
			200, stream, ": MARKER\r\nid: 1\r\nretry: 5\r\ndata:\r\n\r\nMARKER\nevent: other\ndata: MARKER\n\nid: 2\n" + event(textResult("2", marker)) +
				event(marker) + event(logLine(marker)) + event(textResult("1", marker)),
			200, ": by-a\n\nid: 1\nretry: 5\ndata: \n\nevent: other\n\nid: 2\n\n\n" + event(logLine("by-a")) + event(textResult("1", "by-a")),
		},
	} {
		url := newGuard(guard.Options{Core: sdk.Core{MaxMessageBytes: 2000}}, byTool).overHTTP(t, guard.HTTPOptions{}, answering(row.status, row.contentType, row.body))
		for range 2 { // the id is free again
			got := ask(t, http.MethodPost, url, call("1", "a"), session)
			expect.Equal(t, row.wantStatus, got.status, name)
			expect.Equal(t, "s", got.header.Get("Mcp-Session-Id"), name)
			expect.Contains(t, got.body, row.want)
			expect.Lacks(t, got.body, marker)
		}
	}
}

func TestABadPostNeverReachesTheServer(t *testing.T) {
	url := newGuard(guard.Options{Core: sdk.Core{MaxMessageBytes: 2000}}).overHTTP(t, guard.HTTPOptions{}, http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		t.Error("the server was asked")
	}))
	for _, body := range []string{"", "{", "\x1f\x8b"} {
		expect.Equal(t, http.StatusBadRequest, ask(t, http.MethodPost, url, body).status, body)
	}
	large := `{"method":"tools/call","params":{"name":"` + strings.Repeat("a", 100_000) + `"},"id":7}`
	expect.Contains(t, ask(t, http.MethodPost, url, large).body, `"id":7`, "larger than")
	expect.Equal(t, http.StatusUnsupportedMediaType, ask(t, http.MethodPost, url, call("1", "a"), "Content-Type: application/json; charset=utf-7").status)
	expect.Equal(t, http.StatusMethodNotAllowed, ask(t, http.MethodPut, url, call("1", "a")).status)
	expect.Equal(t, http.StatusNotFound, ask(t, http.MethodGet, url+"/../admin", "").status)
}

func TestAResumedResultKeepsItsToolsRules(t *testing.T) {
	url := newGuard(guard.Options{MaxCalls: 1}, byTool).overHTTP(t, guard.HTTPOptions{}, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet {
			streaming(event(textResult("1", marker)))(w, r)
		} else {
			streaming("id: "+r.Header.Get("X-Event")+"\ndata:\n\n")(w, r)
		}
	}))
	resume := func(from string) string { return ask(t, http.MethodGet, url, "", session, "Last-Event-ID: "+from).body }

	ask(t, http.MethodPost, url, call("1", "a"), session, "X-Event: first")
	expect.Contains(t, ask(t, http.MethodPost, url, call("1", "b"), session).body, "has not been answered")
	ask(t, http.MethodPost, url, call("1", "c"), "Mcp-Session-Id: another", "X-Event: first")
	expect.Equal(t, event(textResult("1", "by-a")), resume("first"))

	ask(t, http.MethodPost, url, call("1", "b"), session, "X-Event: second")
	expect.Equal(t, event(textResult("1", "by-a")), resume("first"), "a replay, after the id was used again")
	expect.Equal(t, event(textResult("1", "by-b")), resume("second"))
	expect.Contains(t, resume("forgotten"), `"id":1,"error"`, "answers no request")
	expect.Lacks(t, ask(t, http.MethodGet, url, "", session).body, "data:")
}

func TestCancellingFreesAPlaceThoughTheStreamStaysOpen(t *testing.T) {
	url := newGuard(guard.Options{MaxCalls: 1}).overHTTP(t, guard.HTTPOptions{}, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body := string(expect.Must(io.ReadAll(r.Body)))
		if streaming("")(w, r); strings.Contains(body, "slow") {
			<-r.Context().Done()
		}
	}))
	defer start(t, http.MethodPost, url, call("1", "slow"), session).Body.Close()
	expect.Contains(t, ask(t, http.MethodPost, url, call("2", "a"), session).body, "too many calls")
	ask(t, http.MethodPost, url, notification("cancelled", `{"requestId":1}`), session)
	expect.Equal(t, "", ask(t, http.MethodPost, url, call("2", "a"), session).body)
}

func TestHeaderRulesReachEveryRequest(t *testing.T) {
	swap := func(header http.Header) error { header.Set("X-Key", "upstream"); return nil }
	hook := sdk.Hook{
		PreCallTool: func(_ context.Context, e *sdk.PreCallTool) error { return swap(e.Header) },
		PreMessage:  func(_ context.Context, e *sdk.PreMessage) error { return swap(e.Header) },
	}
	seen := make(chan string, 10)
	url := newGuard(guard.Options{}, hook, stars).overHTTP(t, guard.HTTPOptions{}, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body := string(expect.Must(io.ReadAll(r.Body)))
		seen <- strings.Join([]string{r.Method, r.URL.String(), r.Header.Get("X-Key"), r.Header.Get("Mcp-Session-Id"), r.Header.Get("Mcp-Param-A"), body}, " ")
		if strings.Contains(body, "tools/call") {
			streaming(event(request("5", "elicitation/create", `{"message":"POISON"}`)))(w, r)
		}
	}))
	for _, method := range []string{http.MethodGet, http.MethodDelete} {
		ask(t, method, url+"?debug=1", "unread", session, "X-Key: client")
		expect.Equal(t, method+" /api/mcp upstream s  ", receive(t, seen))
	}
	ask(t, http.MethodPost, url, call("1", "a"), session, "Mcp-Param-A: b")
	expect.Equal(t, "POST /api/mcp upstream s b "+call("1", "a"), receive(t, seen))
	expect.Contains(t, receive(t, seen), `POST /api/mcp upstream s  {"jsonrpc":"2.0","id":5,"error"`)
}

func TestWhoMayCall(t *testing.T) {
	options := guard.HTTPOptions{Tokens: []string{"secret"}, Origins: []string{"https://app.example.com"}}
	url := newGuard(guard.Options{}).overHTTP(t, options, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Saw", r.Header.Get("Authorization")+r.Header.Get("X-Hook-Token"))
		w.WriteHeader(http.StatusAccepted)
	}))
	const token = "X-Hook-Token: secret"
	for headers, want := range map[string]int{
		token:                                       202,
		"Authorization: Bearer secret":              202,
		token + "|Origin: http://localhost:6274":    202,
		token + "|Origin: https://app.example.com":  202,
		token + "|Host: app.example.com":            202,
		"Authorization: Bearer wrong":               401,
		token + "|Origin: https://evil.example.com": 403,
		token + "|Origin: null":                     403,
		token + "|Host: evil.example.com":           403,
	} {
		got := ask(t, http.MethodPost, url, notification("initialized", "{}"), strings.Split(headers, "|")...)
		expect.Equal(t, want, got.status, headers)
		expect.Equal(t, "", got.header.Get("X-Saw"), headers)
	}
	got := ask(t, http.MethodPost, url, notification("initialized", "{}"), token, "Authorization: Bearer users")
	expect.Equal(t, "Bearer users", got.header.Get("X-Saw"))
	expect.Equal(t, http.StatusAccepted, ask(t, http.MethodOptions, url, "").status, "a preflight carries no token")
}

func TestRedirectsAreNeverShownToTheClient(t *testing.T) {
	elsewhere := serve(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the guard left its server") }))
	for target, want := range map[string]string{"/api/mcp/": textResult("1", "***"), elsewhere: "cannot be reached"} {
		mux := http.NewServeMux()
		mux.Handle("/api/mcp", http.RedirectHandler(target, http.StatusTemporaryRedirect))
		mux.Handle("/api/mcp/", answering(http.StatusOK, "application/json", textResult("1", marker)))
		got := ask(t, http.MethodPost, newGuard(guard.Options{}, stars).overHTTP(t, guard.HTTPOptions{}, mux), call("1", "a"))
		expect.Contains(t, got.body, want)
		expect.Equal(t, "", got.header.Get("Location"))
	}
}

func TestAServerThatHangsUp(t *testing.T) {
	g := newGuard(guard.Options{})
	upstream := serve(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	url := serve(t, expect.Must(g.HTTP(t.Context(), guard.HTTPOptions{Upstream: upstream + "/mcp?key=" + marker})))
	got := ask(t, http.MethodPost, url+guard.Path, call("1", "a"))
	expect.Equal(t, http.StatusBadGateway, got.status)
	expect.Contains(t, got.body, `"id":1`, "cannot be reached")
	expect.Contains(t, g.log.String(), "cannot reach the server")
	expect.Lacks(t, g.log.String()+got.body, marker)
}

func TestTheOldTransportIsRefused(t *testing.T) {
	g := newGuard(guard.Options{})
	url := g.overHTTP(t, guard.HTTPOptions{}, streaming("event: endpoint\ndata: /messages\n\n"))
	got := ask(t, http.MethodGet, url, "")
	expect.Equal(t, http.StatusMethodNotAllowed, got.status)
	expect.Contains(t, got.body, "only Streamable HTTP")
	expect.Equal(t, "", ask(t, http.MethodGet, url, "", session).body)
	expect.Contains(t, g.log.String(), "only Streamable HTTP")
}

func TestShuttingDownEndsStandingStreams(t *testing.T) {
	upstream := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		streaming("")(w, r)
		<-r.Context().Done()
	}))
	open, shutDown := context.WithCancel(t.Context())
	front := httptest.NewServer(expect.Must(newGuard(guard.Options{}).HTTP(open, guard.HTTPOptions{Upstream: upstream})))
	defer front.Close()
	response := start(t, http.MethodGet, front.URL, "", session)
	defer response.Body.Close()
	expect.Equal(t, "no", response.Header.Get("X-Accel-Buffering"))
	shutDown()
	_, err := io.ReadAll(response.Body)
	expect.Equal(t, true, err != nil)
}
