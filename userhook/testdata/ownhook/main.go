// Command ownhook is a hook built on the SDK, for the test of deploy --hook.
package main

import (
	"context"
	"log"
	"net/http"
	"os"
	"strings"

	"github.com/mcphook/mcphook/maskers"
	"github.com/mcphook/mcphook/sdk"
)

func main() {
	rules := maskers.MustCompile(maskers.Rule{Path: "$..phone", With: maskers.Phone})
	handler, err := sdk.NewHandler(sdk.Options{Tokens: strings.Split(os.Getenv("MCPHOOK_TOKEN"), ",")}, sdk.Hook{
		PostCallTool: func(ctx context.Context, e *sdk.PostCallTool) error {
			if err := e.Rewrite(ctx, rules); err != nil {
				return err
			}
			return e.AddMeta("tenant", os.Getenv("TENANT"))
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	log.Fatal(http.ListenAndServe("127.0.0.1:"+os.Getenv("FC_CUSTOM_LISTEN_PORT"), handler))
}
