// Command middleware is an MCP server on the official Go SDK that applies a rules file itself, with no proxy.
//
//	go run ./examples/middleware [rules.yaml]
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcphook/mcphook/sdk"
	"github.com/mcphook/mcphook/sdk/rules"
)

func main() {
	ctx, path := context.Background(), ""
	if len(os.Args) > 1 {
		path = os.Args[1]
	}
	r, err := rules.Load(ctx, path, rules.Options{})
	if err == nil {
		err = newServer(r).Run(ctx, &mcp.StdioTransport{})
	}
	if err != nil {
		log.Fatal(err)
	}
}

func newServer(r *rules.Rules) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "customers", Version: "1.0.0"}, nil)
	server.AddReceivingMiddleware(hooks(&sdk.Core{Hooks: []sdk.Hook{r.Hook()}}))
	server.AddTool(&mcp.Tool{Name: "get_customer", InputSchema: json.RawMessage(`{"type":"object"}`)}, getCustomer)
	return server
}

func getCustomer(_ context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	var arguments struct{ ID string }
	if err := json.Unmarshal(request.Params.Arguments, &arguments); err != nil || arguments.ID != "C-1" {
		return nil, fmt.Errorf("no customer %q; ask zhangsan@example.com", arguments.ID)
	}
	const customer = `{"account":9007199254740993,"phone":"13812345678"}`
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: customer}}, StructuredContent: json.RawMessage(customer)}, nil
}
