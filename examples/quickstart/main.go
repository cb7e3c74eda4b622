// Command quickstart fetches an order twice with a real MCP client: straight from the server, and
// through the proxy and userhook with the built-in rules.
//
// It is to run, not to copy: it starts the servers with internal packages. For a hook of your own,
// start from examples/minimal or examples/customhook.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/tidwall/gjson"

	"github.com/mcphook/mcphook/internal/fake/demo"
	"github.com/mcphook/mcphook/internal/fake/orderdesk"
	"github.com/mcphook/mcphook/sdk/rules"
)

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	var servers demo.Servers
	defer servers.Close()
	direct := servers.Serve(orderdesk.Handler())
	// With its plain digest as the audit ID, the result is exactly AgentRun's sample.
	builtin, err := rules.Parse(ctx, "quickstart", []byte("{rules: {mask: {use: builtin}}, audit: {id: sha256}}"), rules.Options{})
	if err != nil {
		return err
	}
	guarded, err := servers.Guard(direct, "orderdesk", builtin)
	if err != nil {
		return err
	}
	if err := show(ctx, "Before: client -> orderdesk", direct); err != nil {
		return err
	}
	return show(ctx, "After: client -> proxy -> orderdesk -> userhook", guarded)
}

func show(ctx context.Context, title, url string) error {
	order, err := demo.Call(ctx, url, "get_order", map[string]string{"order_id": "ORDER-1001"})
	if err != nil {
		return err
	}
	fmt.Println(title)
	for name, value := range gjson.Parse(order).ForEach {
		fmt.Printf("  %-17s %s\n", name.Str, value)
	}
	fmt.Println()
	return nil
}
