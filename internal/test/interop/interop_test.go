// Package interop_test puts the guard between the official Go client and npm's reference servers.
// .ci/interop installs those and runs it.
package interop_test

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcphook/mcphook/internal/testkit/expect"
)

const email, masked = "zhangsan@example.com", "EMAIL_"

func connect(t *testing.T, server string, options *mcp.ClientOptions, args ...string) *mcp.ClientSession {
	installed := os.Getenv("INTEROP_DIR")
	if installed == "" {
		t.Skip("run .ci/interop")
	}
	script := filepath.Join(installed, "node_modules/@modelcontextprotocol/server-"+server, "dist/index.js")
	cmd := exec.Command(filepath.Join(installed, "bin/userhook"), append([]string{"guard", "--", "node", script}, args...)...)
	home := t.TempDir()
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home, "MEMORY_FILE_PATH=" + filepath.Join(home, "memory.jsonl"), "MCPHOOK_TOKEN=for-the-guard"}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "interop", Version: "1.0.0"}, options).Connect(t.Context(), &mcp.CommandTransport{Command: cmd}, nil)
	expect.OK(t, err)
	t.Cleanup(func() { _ = session.Close() })
	expect.Equal(t, true, len(expect.Must(session.ListTools(t.Context(), nil)).Tools) > 0)
	return session
}

func asJSON[T any](value T, err error) string {
	return string(expect.Must(json.Marshal(expect.Must(value, err))))
}

func call(t *testing.T, session *mcp.ClientSession, tool, arguments string) string {
	return asJSON(session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)}))
}

func expectMasked(t *testing.T, text string) {
	t.Helper()
	expect.Contains(t, text, masked)
	expect.Lacks(t, text, email)
}

func TestFilesystem(t *testing.T) {
	dir := expect.Must(filepath.EvalSymlinks(t.TempDir()))
	note := filepath.Join(dir, "note.txt")
	expect.OK(t, os.WriteFile(note, []byte("Write to "+email), 0o600))
	expectMasked(t, call(t, connect(t, "filesystem", nil, dir), "read_text_file", `{"path":`+asJSON(note, nil)+`}`))
}

func TestMemory(t *testing.T) {
	session := connect(t, "memory", nil)
	expectMasked(t, call(t, session, "create_entities", `{"entities":[{"name":"order-7","entityType":"order","observations":["placed by `+email+`"]}]}`))
	expectMasked(t, call(t, session, "read_graph", `{}`))
}

func TestEverything(t *testing.T) {
	asked := make(chan string, 1)
	session := connect(t, "everything", &mcp.ClientOptions{
		CreateMessageHandler: func(_ context.Context, r *mcp.CreateMessageRequest) (*mcp.CreateMessageResult, error) { //nolint:staticcheck // deprecated, but servers use it
			asked <- asJSON(r.Params, nil)
			return &mcp.CreateMessageResult{Role: "assistant", Model: "none", Content: &mcp.TextContent{Text: "sampled"}}, nil //nolint:staticcheck // deprecated, but servers use it
		},
	})
	expectMasked(t, call(t, session, "echo", `{"message":"`+email+`"}`))
	expectMasked(t, asJSON(session.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: "args-prompt", Arguments: map[string]string{"city": email}})))

	environment := call(t, session, "get-env", `{}`)
	expect.Contains(t, environment, "MEMORY_FILE_PATH")
	expect.Lacks(t, environment, "MCPHOOK_")

	expect.Contains(t, call(t, session, "trigger-sampling-request", `{"prompt":"`+email+`"}`), "sampled")
	if !t.Failed() {
		expectMasked(t, <-asked)
	}
	for resource, err := range session.Resources(t.Context(), nil) {
		expect.OK(t, err)
		expect.Equal(t, resource.URI, expect.Must(session.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: resource.URI})).Contents[0].URI)
	}
}
