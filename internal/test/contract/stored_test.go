package contract

import (
	"bytes"
	"encoding/json"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/mcphook/mcphook/internal/policy/rulesfile"
	"github.com/mcphook/mcphook/internal/testkit/expect"
	"github.com/mcphook/mcphook/sdk"
	"github.com/mcphook/mcphook/sdk/rules"
	"github.com/mcphook/mcphook/sdk/service"
)

// The folder holds a key and a rules file, with the replies and audit lines that the release f7f0565 gave.
// Equal replies mean equal tokens, pseudonyms and audit IDs, and that its tokens are still restored.
func TestWhatTheFirstReleaseStoredStillHolds(t *testing.T) {
	t.Chdir("testdata/f7f0565")
	for name, c := range map[string]struct {
		file, text string
		variables  map[string]string
	}{
		"keyed":   {"rules.yaml", read(t, "rules.yaml"), map[string]string{"MCPHOOK_KEY": read(t, "key"), "SMS_TOKEN": "sample"}},
		"builtin": {"builtin", string(rulesfile.Builtin().Data) + "audit: {id: sha256}", nil},
	} {
		var audit bytes.Buffer
		loaded := expect.Must(rules.Parse(t.Context(), c.file, []byte(c.text), rules.Options{Getenv: func(name string) string { return c.variables[name] }}))
		s := expect.Must(service.New(service.Options{
			Options: sdk.Options{AllowAnonymous: true, Tokens: []string{}}, Rules: loaded, AuditWriter: &audit, Log: slog.New(slog.DiscardHandler),
		}))
		lines := strings.Split(read(t, name+".audit.jsonl"), "\n")
		for i, text := range strings.Split(strings.TrimSpace(read(t, name+".calls.jsonl")), "\n") {
			audit.Reset()
			w := httptest.NewRecorder()
			s.ServeHTTP(w, httptest.NewRequest(http.MethodPost, "/hook", strings.NewReader(gjson.Get(text, "payload").Raw)))
			var want, got struct{ Request, Response side }
			expect.OK(t, json.Unmarshal([]byte(gjson.Get(text, "reply").Raw), &want))
			expect.OK(t, json.Unmarshal(w.Body.Bytes(), &got))
			expect.Equal(t, want, got, name)
			for member, old := range gjson.Parse(lines[i]).Map() {
				now := gjson.Get(audit.String(), member)
				if expect.Equal(t, old.Type, now.Type, member); !slices.Contains([]string{"time", "duration_ms", "bytes_in"}, member) {
					expect.Equal(t, old.Value(), now.Value(), member)
				}
			}
		}
	}
}

type side struct {
	Headers map[string]string
	Body    []byte
	Status  int `json:"status_code"`
}
