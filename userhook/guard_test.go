package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcphook/mcphook/internal/testkit/expect"
)

const guardRules = `version: 1
rules:
  - server: crm
    headers: {set: {Authorization: "Bearer ${CRM_TOKEN}"}}
  - {resources: "crm://payroll/*", prompts: appraise, deny: true}
  - tools: lookup
    mask: {path: $.codename, with: token}
  - tools: page
    restore: $.codename
  - mask: {use: builtin}
    reject_masked: true
`

type agentName struct {
	Codename string `json:"codename"`
}

func crmServer() *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "crm"}, &mcp.ServerOptions{Instructions: "Ask admin@example.com."})
	for _, uri := range []string{"crm://people/lisi@example.com", "crm://payroll/2026"} {
		server.AddResource(&mcp.Resource{URI: uri, Name: "record"}, func(context.Context, *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
			return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{URI: uri, Text: "phone: 13812345678"}}}, nil
		})
	}
	server.AddPrompt(&mcp.Prompt{Name: "appraise"}, func(context.Context, *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
		return &mcp.GetPromptResult{}, nil
	})
	mcp.AddTool(server, &mcp.Tool{Name: "lookup"}, func(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, agentName, error) {
		return nil, agentName{"heron-blue"}, nil
	})
	// Its log line goes out on the session's GET stream, where nothing ties it to the call.
	mcp.AddTool(server, &mcp.Tool{Name: "page"}, func(_ context.Context, r *mcp.CallToolRequest, to agentName) (*mcp.CallToolResult, bool, error) {
		err := r.Session.Log(context.Background(), &mcp.LoggingMessageParams{Level: "info", Data: "paging " + to.Codename}) //nolint:staticcheck // deprecated, but servers use it
		return nil, to.Codename == "heron-blue", err
	})
	return server
}

type withToken string

func (token withToken) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+string(token))
	return http.DefaultTransport.RoundTrip(r)
}

func startGuard(t *testing.T, args ...string) (url string, output *expect.Buffer) {
	output = &expect.Buffer{}
	cmd := exec.Command("userhook", append([]string{"guard", "--listen", "127.0.0.1:0"}, args...)...)
	home := t.TempDir()
	cmd.Env = []string{"HOME=" + home, "AppData=" + home, "MCPHOOK_TOKEN=for-the-guard", "CRM_TOKEN=for-the-server"}
	cmd.Stdout, cmd.Stderr = output, output
	expect.OK(t, cmd.Start())
	t.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	listening := regexp.MustCompile(`url=(\S+)\s`)
	expect.Eventually(t, "the guard listens", func() bool { return listening.MatchString(output.String()) })
	return listening.FindStringSubmatch(output.String())[1], output
}

func TestGuardCarriesOutARulesFileOverHTTP(t *testing.T) {
	server := crmServer()
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, nil)
	upstream := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		expect.Equal(t, "Bearer for-the-server", r.Header.Get("Authorization"), r.Method)
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(upstream.Close)
	rules := filepath.Join(t.TempDir(), "rules.yaml")
	expect.OK(t, os.WriteFile(rules, []byte(guardRules), 0o600))
	url, output := startGuard(t, "--upstream", upstream.URL, "--server", "crm", "--rules", rules)

	ctx, logged := t.Context(), &expect.Buffer{}
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, &mcp.ClientOptions{
		LoggingMessageHandler: func(_ context.Context, r *mcp.LoggingMessageRequest) { //nolint:staticcheck // deprecated, but servers use it
			_ = json.NewEncoder(logged).Encode(r.Params.Data)
		},
	})
	transport := &mcp.StreamableClientTransport{Endpoint: url, HTTPClient: &http.Client{Transport: withToken("for-the-guard")}}
	session := expect.Must(client.Connect(ctx, transport, &mcp.ClientSessionOptions{ProtocolVersion: "2025-11-25"}))
	defer session.Close()
	expect.Equal(t, "Ask ad***@example.com.", session.InitializeResult().Instructions)

	resources := expect.Must(session.ListResources(ctx, nil)).Resources
	expect.Equal(t, 1, len(resources))
	expect.Lacks(t, resources[0].URI, "lisi")
	expect.Equal(t, "phone: 138****5678", expect.Must(session.ReadResource(ctx, &mcp.ReadResourceParams{URI: resources[0].URI})).Contents[0].Text)
	_, unread := session.ReadResource(ctx, &mcp.ReadResourceParams{URI: "crm://payroll/2026"})
	_, ungot := session.GetPrompt(ctx, &mcp.GetPromptParams{Name: "appraise"})
	for _, err := range []error{unread, ungot} {
		expect.Contains(t, fmt.Sprint(err), "not available")
	}

	expect.OK(t, session.SetLoggingLevel(ctx, &mcp.SetLoggingLevelParams{Level: "info"})) //nolint:staticcheck // deprecated, but servers use it
	found := expect.Must(session.CallTool(ctx, &mcp.CallToolParams{Name: "lookup"})).StructuredContent.(map[string]any)["codename"].(string)
	expect.Equal(t, true, expect.Must(session.CallTool(ctx, &mcp.CallToolParams{Name: "page", Arguments: agentName{found}})).StructuredContent)
	expect.Eventually(t, "the log line arrives", func() bool { return logged.String() != "" })
	expect.Equal(t, `"paging `+found+"\"\n", logged.String())

	expect.OK(t, os.WriteFile(rules, []byte(guardRules+"  - deny: lookup\n"), 0o600))
	expect.Eventually(t, "the rules are reloaded", func() bool { return expect.Must(session.CallTool(ctx, &mcp.CallToolParams{Name: "lookup"})).IsError })
	expect.Lacks(t, output.String(), "heron-blue", "13812345678", "lisi", "for-the-")
}

func TestTheGuardExplainsPlaceholdersAndRestoresThemInURIs(t *testing.T) {
	for _, era := range []string{"2025-11-25", "2026-07-28"} {
		server := crmServer()
		server.AddResourceTemplate(&mcp.ResourceTemplate{URITemplate: "crm://by-phone/{phone}", Name: "caller"},
			func(_ context.Context, r *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
				return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{{Text: fmt.Sprint(r.Params.URI == "crm://by-phone/13812345678")}}}, nil
			})
		upstream := httptest.NewServer(mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{Stateless: true}))
		t.Cleanup(upstream.Close)
		url, _ := startGuard(t, "--upstream", upstream.URL)
		transport := &mcp.StreamableClientTransport{Endpoint: url, HTTPClient: &http.Client{Transport: withToken("for-the-guard")}}
		session := expect.Must(mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: era}))
		expect.Equal(t, era, session.InitializeResult().ProtocolVersion)
		expect.Contains(t, session.InitializeResult().Instructions, "Ask EMAIL_", ".\n\nPersonal data", "copied exactly")

		read := func(uri string) string {
			return expect.Must(session.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: uri})).Contents[0].Text
		}
		expect.Equal(t, "true", read("crm://by-phone/"+read("crm://payroll/2026")[len("phone: "):]))
		expect.OK(t, session.Close())
	}
}
