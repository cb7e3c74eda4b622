package presidio

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/mcphook/mcphook/internal/testkit/expect"
	"github.com/mcphook/mcphook/internal/testkit/proptest"
	"github.com/mcphook/mcphook/maskers"
)

// These servers are fakes, for answers that the real one does not give. .ci/interop has the real one.
func serve(t *testing.T, handler http.HandlerFunc) *Analyzer {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return &Analyzer{URL: expect.Must(ParseURL(server.URL)), Timeout: time.Minute}
}

func answering(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func mask(t *testing.T, a *Analyzer, reply string) (string, error) {
	t.Helper()
	rules := maskers.MustCompile(maskers.Rule{Path: "$[*]", Find: maskers.BatchFunc(a.FindBatch), With: maskers.Replace("X")})
	masked, err := rules.Apply(t.Context(), []byte(reply))
	return string(masked), err
}

func TestAReplyIsOneRequest(t *testing.T) {
	questions := make(chan question, 10)
	a := serve(t, func(w http.ResponseWriter, r *http.Request) {
		var q question
		if err := json.NewDecoder(r.Body).Decode(&q); err != nil || r.URL.Path != "/analyze" {
			t.Errorf("%s: %v", r.URL, err)
		}
		questions <- q
		_, _ = io.WriteString(w, `[[{"start": 13, "end": 19, "score": 0.85}, {"start": 8, "end": 15}], []]`)
	})
	a.Language, a.Threshold = "de", new(0.4)
	got, err := mask(t, a, `["Grüße 👋 Jörg Müller!", "", "nichts", "Gr\u00fc\u00dfe 👋 Jörg Müller!"]`)
	if want := `["Grüße 👋 X!", "", "nichts", "Gr\u00fc\u00dfe 👋 X!"]`; got != want || err != nil {
		t.Fatalf("got %s, %v", got, err)
	}
	want := question{Texts: []string{"Grüße 👋 Jörg Müller!", "nichts"}, Language: "de", Threshold: new(0.4)}
	if diff := cmp.Diff(want, <-questions); diff != "" || len(questions) > 0 {
		t.Errorf("%d more requests; %s", len(questions), diff)
	}
}

func TestEveryFaultFailsTheReplyAndQuotesNothing(t *testing.T) {
	elsewhere := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("the redirect was followed") })
	for name, handler := range map[string]http.HandlerFunc{
		"an error":       answering(500, `{"error": "cannot read Alice"}`),
		"a page":         answering(200, `<p>Alice`),
		"nothing":        answering(200, ``),
		"null":           answering(200, `[null]`),
		"no lists":       answering(200, `[]`),
		"a flat list":    answering(200, `[{"start": 0, "end": 5}]`),
		"too many lists": answering(200, `[[], []]`),
		"no offsets":     answering(200, `[[{"entity_type": "Alice"}]]`),
		"past the end":   answering(200, `[[{"start": 0, "end": 6}]]`),
		"negative":       answering(200, `[[{"start": -1, "end": 2}]]`),
		"a hang-up":      func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		"a redirect":     http.RedirectHandler(elsewhere.URL.String(), http.StatusTemporaryRedirect).ServeHTTP,
	} {
		if got, err := mask(t, serve(t, handler), `["Alice"]`); err == nil || strings.Contains(got+err.Error(), "Alice") {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestASilentAnalyzerTimesOut(t *testing.T) {
	a := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		<-r.Context().Done()
	})
	a.Timeout = 20 * time.Millisecond
	if _, err := mask(t, a, `["Alice"]`); err == nil || !strings.Contains(err.Error(), "no answer in 20ms") {
		t.Errorf("got %v", err)
	}
}

func TestEntitiesAreCheckedUntilTheyAreKnown(t *testing.T) {
	var checks atomic.Int32
	a := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.String() == "/supportedentities?language=en" {
			checks.Add(1)
			_, _ = io.WriteString(w, `["PERSON", "EMAIL_ADDRESS"]`)
		} else {
			_, _ = io.WriteString(w, `[[]]`)
		}
	})
	a.Entities = []string{"PERSON", "EMAIL"}
	if _, err := mask(t, a, `["a"]`); err == nil || !strings.Contains(err.Error(), "no entity EMAIL;") {
		t.Errorf("got %v", err)
	}
	a.Entities = []string{"PERSON"}
	for range 3 {
		expect.Must(mask(t, a, `["a"]`))
	}
	if checks.Load() != 2 {
		t.Errorf("%d checks", checks.Load())
	}
}

func TestParseURL(t *testing.T) {
	for address, want := range map[string]string{
		"http://127.0.0.1:5002":             "http://127.0.0.1:5002",
		"http://localhost:5002/analyze/":    "http://localhost:5002",
		"http://[::1]:5002/":                "http://[::1]:5002",
		"https://pii.example/v1/analyze":    "https://pii.example/v1",
		"http://pii.example":                "use https",
		"http://127.0.0.1.example":          "use https",
		"https://me:hunter2@pii.example":    "no password",
		"https://pii.example/?code=hunter2": "no password",
		"localhost:5002":                    "write it as",
		"127.0.0.1:5002":                    "write it as",
		"ftp://127.0.0.1":                   "write it as",
	} {
		if u, err := ParseURL(address); err == nil && u.String() != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, %v", address, u, err)
		}
	}
}

func TestSpansCoverTheCharactersFound(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		characters := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "ü", "张", "👋", "\u0301", "\xff"}), 1, 12).Draw(t, "text")
		text, findings := strings.Join(characters, ""), []finding{}
		want, got := make([]int, len(text)), make([]int, len(text))
		for range rapid.IntRange(0, 4).Draw(t, "findings") {
			start := rapid.IntRange(0, len(characters)-1).Draw(t, "start")
			end := rapid.IntRange(start+1, len(characters)).Draw(t, "end")
			findings = append(findings, finding{start, end})
			for i := len(strings.Join(characters[:start], "")); i < len(strings.Join(characters[:end], "")); i++ {
				want[i] = 1
			}
		}
		for _, s := range expect.Must(spans(text, findings)) {
			for i := s.Start; i < s.End; i++ {
				got[i]++
			}
		}
		if !slices.Equal(got, want) {
			t.Fatalf("bytes are covered %v times, want %v", got, want)
		}
	})
}
