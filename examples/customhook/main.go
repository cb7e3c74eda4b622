// Command customhook is a hook written with the SDK and mounted in echo. It keeps delete_order from
// agents, and gives orderdesk a credential that they never hold.
//
//	MCPHOOK_TOKEN=secret ORDERDESK_TOKEN=backend go run ./examples/customhook
package main

import (
	"context"
	"errors"
	"flag"
	"log"
	"net/http"
	"os"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/mcphook/mcphook/sdk"
)

const forbiddenTool = "delete_order"

func newHook(credential string) sdk.Hook {
	swapCredential := func(server string, header http.Header) {
		if server == "orderdesk" { // one hook may serve several servers
			header.Set("Authorization", "Bearer "+credential)
		}
	}
	return sdk.Hook{
		PreListTools: func(_ context.Context, e *sdk.PreListTools) error {
			swapCredential(e.Server, e.Header)
			return nil
		},
		PostListTools: func(_ context.Context, e *sdk.PostListTools) error {
			e.Tools = slices.DeleteFunc(e.Tools, func(tool sdk.Tool) bool { return tool.Name == forbiddenTool })
			return nil
		},
		PreCallTool: func(_ context.Context, e *sdk.PreCallTool) error {
			if e.Tool == forbiddenTool { // hiding a tool does not stop calls to it
				return sdk.Deny("Orders are read-only.")
			}
			swapCredential(e.Server, e.Header)
			return nil
		},
	}
}

func newServer(tokens, credential string) (*echo.Echo, error) {
	if tokens == "" || credential == "" {
		return nil, errors.New("set MCPHOOK_TOKEN and ORDERDESK_TOKEN")
	}
	handler, err := sdk.NewHandler(sdk.Options{Tokens: strings.Split(tokens, ",")}, newHook(credential))
	if err != nil {
		return nil, err
	}
	server := echo.New()
	server.HideBanner = true
	server.POST("/hook", echo.WrapHandler(handler))
	return server, nil
}

func main() {
	address := "127.0.0.1:9000"
	if port := os.Getenv("FC_CUSTOM_LISTEN_PORT"); port != "" {
		address = ":" + port // on Function Compute, as with userhook deploy --hook
	}
	listen := flag.String("listen", address, "address to serve on")
	flag.Parse()
	server, err := newServer(os.Getenv("MCPHOOK_TOKEN"), os.Getenv("ORDERDESK_TOKEN"))
	if err != nil {
		log.Fatal(err)
	}
	log.Fatal(server.Start(*listen))
}
