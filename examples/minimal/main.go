// Command minimal is the hook in the README: it refuses other tenants' calls, masks every result, and keeps
// those masks from being saved.
package main

import (
	"context"
	"log"
	"net/http"
	"os"

	"github.com/mcphook/mcphook/maskers"
	"github.com/mcphook/mcphook/sdk"
)

func main() {
	pii := maskers.Builtin()
	noMasks := pii.RejectMasked(sdk.Deny("That would save a mask over real data."))
	handler, err := sdk.NewHandler(sdk.Options{Tokens: []string{os.Getenv("MCPHOOK_TOKEN")}}, sdk.Hook{
		PreCallTool: func(ctx context.Context, e *sdk.PreCallTool) error {
			if e.Argument("tenant") != "acme" {
				return sdk.Deny("You can only read acme's data.")
			}
			return e.RewriteArguments(ctx, noMasks)
		},
		PostCallTool: func(ctx context.Context, e *sdk.PostCallTool) error { return e.Rewrite(ctx, pii) },
	})
	if err == nil {
		err = http.ListenAndServe("127.0.0.1:9000", handler)
	}
	log.Fatal(err)
}
