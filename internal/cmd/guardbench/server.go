package main

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"os"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcphook/mcphook/internal/fake/orderdesk"
)

func serve(ctx context.Context, transport string) error {
	if transport == "stdio" {
		server := orderdesk.NewServer()
		mcp.AddTool(server, &mcp.Tool{Name: "list_emails"}, listEmails)
		return server.Run(ctx, &mcp.StdioTransport{})
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "url=http://%s/mcp\n", listener.Addr())
	return http.Serve(listener, orderdesk.Handler())
}

const pageSize = 25_000

type page struct{ First int }

func listEmails(_ context.Context, _ *mcp.CallToolRequest, p page) (*mcp.CallToolResult, any, error) {
	var table strings.Builder
	table.WriteString("id,email\n")
	for id := p.First; id < p.First+pageSize; id++ {
		fmt.Fprintf(&table, "%d,%x.customer@example.com\n", id, id)
	}
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: table.String()}}}, nil, nil
}
