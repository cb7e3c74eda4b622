package main

import (
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcphook/mcphook/internal/testkit/expect"
	"github.com/mcphook/mcphook/sdk/rules"
)

// connect returns a client of the server under these rules, and everything that passes between them.
func connect(t *testing.T, rulesText string) (*mcp.ClientSession, *expect.Buffer) {
	near, far := mcp.NewInMemoryTransports()
	r := expect.Must(rules.Parse(t.Context(), "rules.yaml", []byte(rulesText), rules.Options{}))
	expect.Must(newServer(r).Connect(t.Context(), far, nil))
	wire := &expect.Buffer{}
	session := expect.Must(mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.LoggingTransport{Transport: near, Writer: wire}, nil))
	t.Cleanup(func() { _ = session.Close() })
	return session, wire
}

func getting(id string) *mcp.CallToolParams {
	return &mcp.CallToolParams{Name: "get_customer", Arguments: map[string]string{"id": id}}
}

func TestResultsAndErrorsAreMasked(t *testing.T) {
	session, wire := connect(t, "rules: [{mask: {use: builtin}}]")
	expect.Equal(t, 1, len(expect.Must(session.ListTools(t.Context(), nil)).Tools))
	expect.Equal(t, false, expect.Must(session.CallTool(t.Context(), getting("C-1"))).IsError)
	_, err := session.CallTool(t.Context(), getting("C-2"))
	expect.Contains(t, err.Error(), "ask zh***@example.com")
	expect.Contains(t, wire.String(), `"structuredContent":{"account":9007199254740993,"phone":"138****5678"`)
	expect.Lacks(t, wire.String(), "13812345678", "zhangsan")
}

func TestTheToolGetsRewrittenArguments(t *testing.T) {
	session, _ := connect(t, "rules: [{tools: get_customer, arguments: {id: C-1}}]")
	expect.Equal(t, false, expect.Must(session.CallTool(t.Context(), getting("C-2"))).IsError)
}

func TestADeniedToolIsHiddenAndRefused(t *testing.T) {
	session, wire := connect(t, "rules: [{deny: get_customer}]")
	expect.Equal(t, 0, len(expect.Must(session.ListTools(t.Context(), nil)).Tools))
	expect.Equal(t, true, expect.Must(session.CallTool(t.Context(), getting("C-1"))).IsError)
	expect.Lacks(t, wire.String(), "account")
}
