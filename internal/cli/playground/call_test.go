package playground

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/mcphook/mcphook/internal/agentrun/wire"
	"github.com/mcphook/mcphook/internal/policy/rulesfile"
	"github.com/mcphook/mcphook/internal/testkit/expect"
)

const callRules = `rules:
  - deny: "delete_*"
  - {server: crm, mask: {key: a, with: redact}}
  - {server: hr, mask: {key: b, with: redact}}
  - {caller: {X-Role: guest}, mask: {key: c, with: token}}
  - tools: search
    deny_arguments: {path: $.q, find: {words: drop}}
    message: Only queries.
    mask_arguments: {use: builtin}
    restore: $.to
    arguments: {tenant: "${header:X-Tenant}"}
`

func TestCallChoosesTheBlocks(t *testing.T) {
	server := serve(t, Example())
	guest := map[string]string{"X-Role": "guest"}
	const data = `{"a":"1","b":"2","c":"3"}`
	payload := expect.Must(json.Marshal(wire.Payload{
		Event: "POST_CALL_TOOL", Server: "hr",
		Request:  wire.Message{Body: []byte(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"get"}}`)},
		Response: wire.Message{Body: []byte(`{"jsonrpc":"2.0","id":1,"result":{"content":[],"structuredContent":` + data + `}}`), Status: http.StatusOK},
	}))
	for _, test := range []struct {
		draft
		server string
		want   []string
	}{
		{draft{Sample: data}, "crm", []string{"$.a"}},
		{draft{Sample: data, Server: "hr", Headers: guest}, "hr", []string{"$.b", "$.c"}},
		{draft{Sample: data, Server: "(any other)"}, "(any other)", nil},
		{draft{Sample: string(payload), Server: "crm", Tool: "delete_order", Headers: guest}, "hr", []string{"$.b", "$.c"}}, // with no headers, the caller may be a guest
	} {
		test.Rules = callRules
		v := previewOf(t, server, test.draft)
		var got []string
		for _, s := range v.Result.Segments {
			if s.Kind == changed {
				got = append(got, s.Path)
			}
		}
		expect.Equal(t, test.want, got)
		expect.Equal(t, test.server, v.Call.Server)
		expect.Equal(t, []string{"X-Role", "X-Tenant"}, v.Call.Headers)
	}
}

func TestRefusalsNameTheirLine(t *testing.T) {
	server := serve(t, Example())
	for _, test := range []struct {
		draft
		want note
	}{
		{draft{Tool: "delete_order"}, note{2, "not available"}},
		{draft{Tool: "search", Arguments: `{"q": "drop it"}`}, note{7, "Only queries."}},
		{draft{Tool: "search", Arguments: `{"to": "tok1_abcdefgh9"}`}, note{0, "altered or unknown"}},
	} {
		test.Rules, test.Sample = callRules, "hello"
		got := previewOf(t, server, test.draft)
		expect.Equal(t, nil, got.Result)
		expect.Equal(t, test.want.Line, got.Refusal.Line)
		expect.Contains(t, got.Refusal.Text, test.want.Text)
	}
}

func TestArgumentsAsTheToolGetsThem(t *testing.T) {
	server := serve(t, Example())
	d := draft{Rules: callRules, Sample: `{"c": "Mei Lin"}`, Headers: map[string]string{"X-Role": "guest", "X-Tenant": "acme"}}
	token := valueOf(t, server, d, "Mei Lin").Text
	d.Tool, d.Sample, d.Arguments = "search", "Sent to Mei Lin", `{"q":"who is li@example.com","to":"`+token+`"}`
	expect.Equal(t, &arguments{
		`{"q":"who is l***@example.com","to":"Mei Lin","tenant":"acme"}`,
		[]note{{9, "masks $.q"}, {6, "restores any placeholders or tokens under its paths"}, {6, "sets tenant"}},
	}, previewOf(t, server, d).Arguments)
	echo := valueOf(t, server, d, "Mei Lin")
	expect.Equal(t, token, echo.Text)
	expect.Contains(t, echo.Rule.Text, "restored value")
}

func TestOnlyTheListsNamedAtTheStartAreRead(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	rulesFor := func(list string) string { return "rules: {mask: {find: {words_file: '" + list + "'}, with: redact}}" }
	for name, text := range map[string]string{"rules.yaml": rulesFor("named.txt"), "named.txt": "Apollo", "other.txt": "Gemini"} {
		expect.OK(t, os.WriteFile(name, []byte(text), 0o600))
	}
	server := serve(t, Start{Rules: expect.Must(rulesfile.Read("rules.yaml"))})
	expect.Equal(t, "***", valueOf(t, server, draft{Rules: rulesFor("named.txt"), Sample: "Apollo, Gemini"}, "Apollo").Text)
	for _, list := range []string{"other.txt", filepath.Join(dir, "other.txt"), "missing.txt"} {
		expect.Contains(t, previewOf(t, server, draft{Rules: rulesFor(list)}).Error.Text, "not read at start-up")
	}
}

func TestAPlaceholderGoesBack(t *testing.T) {
	server := serve(t, Example())
	d := draft{Rules: "rules: {mask: {use: builtin, with: placeholder}}", Sample: `{"email": "li@example.com"}`}
	placeholder := valueOf(t, server, d, "li@example.com").Text
	expect.Contains(t, placeholder, "EMAIL_")
	d.Sample, d.Arguments = "Sent.", `{"to":"`+placeholder+`"}`
	expect.Equal(t, `{"to":"li@example.com"}`, previewOf(t, server, d).Arguments.Text)
}
