package playground

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/mcphook/mcphook/internal/policy/rulesfile"
	"github.com/mcphook/mcphook/internal/testkit/expect"
)

func serve(t testing.TB, start Start) *httptest.Server {
	t.Helper()
	handler, err := New(start)
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server
}

type response struct {
	status int
	header http.Header
	body   []byte
}

func send(t testing.TB, method, url string, body []byte, header map[string]string) response {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, url, bytes.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	for name, value := range header {
		request.Header.Set(name, value)
	}
	request.Host = header["Host"]
	reply, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer reply.Body.Close()
	if body, err = io.ReadAll(reply.Body); err != nil {
		t.Fatal(err)
	}
	return response{reply.StatusCode, reply.Header, body}
}

func post[Answer any](t testing.TB, url string, request any) (answer Answer) {
	t.Helper()
	body, err := json.Marshal(request)
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(send(t, http.MethodPost, url, body, nil).body, &answer); err != nil {
		t.Fatal(err)
	}
	return answer
}

func TestOnlyItsOwnHostAndOriginAreServed(t *testing.T) {
	server := serve(t, Example())
	for _, test := range []struct {
		host, origin string
		want         int
	}{
		{"", "", 200},
		{"", server.URL, 200},
		{"localhost:8080", "http://localhost:8080", 200},
		{"[::1]:8080", "", 200},
		{"other.example", "", 403},
		{"other.example:9001", "http://other.example:9001", 403},
		{"localhost.other.example", "", 403},
		{"127.0.0.1.other.example", "", 403},
		{"", "http://other.example", 403},
		{"localhost:8080", "http://localhost:3000", 403},
		{"", "null", 403},
	} {
		for path, method := range map[string]string{"/": "GET", "/main.js": "GET", "/start": "GET", "/preview": "POST"} {
			got := send(t, method, server.URL+path, []byte("{}"), map[string]string{"Host": test.host, "Origin": test.origin})
			if got.status != test.want {
				t.Errorf("%s with Host %q and Origin %q: status %d, want %d", path, test.host, test.origin, got.status, test.want)
			}
			if policy := got.header.Get("Content-Security-Policy"); !strings.HasPrefix(policy, "default-src 'none';") || strings.Contains(policy, "unsafe") {
				t.Errorf("%s: Content-Security-Policy is %q", path, policy)
			}
		}
	}
}

func TestBadRequests(t *testing.T) {
	server := serve(t, Example())
	large := `{"rules":"` + strings.Repeat("x", maxDraftBytes+1) + `"}`
	for _, path := range []string{"/preview", "/menu", "/rule"} {
		for body, want := range map[string]int{large: 413, "rules=x": 400, `{"rules":1}`: 400, "": 400} {
			if got := send(t, http.MethodPost, server.URL+path, []byte(body), nil); got.status != want {
				t.Errorf("%s with %.20q: status %d, want %d", path, body, got.status, want)
			}
		}
	}
}

func TestStartTakesRulesAsPeopleSaveThem(t *testing.T) {
	const rules = "rules: 规则 # not valid yet\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(rules)
	if err != nil {
		t.Fatal(err)
	}
	for _, saved := range []string{rules, "\ufeff" + rules, utf16} {
		var got opening
		server := serve(t, Start{rulesfile.Text{Name: "conf/my.yaml", Data: []byte(saved)}, []byte("<b>")})
		if err := json.Unmarshal(send(t, http.MethodGet, server.URL+"/start", nil, nil).body, &got); err != nil {
			t.Fatal(err)
		}
		expect.Equal(t, []string{"my.yaml", rules, "<b>"}, []string{got.Name, got.Rules, got.Sample})
	}
	for want, start := range map[string]Start{"not UTF-8": {Rules: rulesfile.Text{Data: []byte("\xb9\xe6")}}, "over 4 MiB": {Sample: make([]byte, maxDraftBytes+1)}} {
		if _, err := New(start); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestWhatStartsIsNotTooLargeForThePage(t *testing.T) {
	const rules = "rules: {deny: '*'}" // a refused call spares the test the masking
	d := draft{Rules: rules, Tool: "get", Sample: strings.Repeat("\"<\n\t", maxDraftBytes/4)[len(rules):]}
	server := serve(t, Start{rulesfile.Text{Data: []byte(rules)}, []byte(d.Sample)})
	expect.Equal(t, 1, previewOf(t, server, d).Refusal.Line)
}
