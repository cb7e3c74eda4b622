package sdk_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"slices"

	"github.com/mcphook/mcphook/maskers"
	"github.com/mcphook/mcphook/sdk"
	"github.com/mcphook/mcphook/sdk/hooktest"
)

var pii = maskers.MustCompile(
	maskers.Rule{Path: "$..phone", With: maskers.Phone},
	maskers.Rule{Find: maskers.FindEmail, With: maskers.Email},
)

var hook = sdk.Hook{
	PostListTools: func(_ context.Context, e *sdk.PostListTools) error {
		e.Tools = slices.DeleteFunc(e.Tools, func(t sdk.Tool) bool { return t.Name == "delete_order" })
		return nil
	},
	PreCallTool: func(_ context.Context, e *sdk.PreCallTool) error {
		if e.Tool == "delete_order" {
			return sdk.Deny("Orders are read-only.")
		}
		e.Header.Del("Cookie")
		return e.SetArgument("tenant", "acme")
	},
	PostCallTool: func(ctx context.Context, e *sdk.PostCallTool) error {
		return e.Rewrite(ctx, pii)
	},
}

func Example() {
	got, err := hooktest.New(hook).CallTool(context.Background(),
		hooktest.Call{Tool: "get_order", Arguments: `{"id":7}`, Data: `{"phone":"13812345678"}`})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(got.Upstream.Arguments, got.Text)
	// Output: {"id":7,"tenant":"acme"} {"phone":"138****5678"}
}

func ExampleNewHandler() {
	token := "a long random secret"
	handler, err := sdk.NewHandler(sdk.Options{Tokens: []string{token}}, hook)
	if err != nil {
		log.Fatal(err)
	}
	mux := http.NewServeMux()
	mux.Handle("/hook", handler)

	proxy := hooktest.Proxy{Handler: mux, Token: token}
	got, err := proxy.CallTool(context.Background(), hooktest.Call{Tool: "delete_order"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(got.Text, got.Upstream == nil)
	// Output: Orders are read-only. true
}

func ExampleCore_Call() {
	ctx := context.Background()
	core := &sdk.Core{Hooks: []sdk.Hook{hook}}
	getOrder := func(context.Context, sdk.Call) (json.RawMessage, error) {
		return sdk.TextResult("Write to zhangsan@example.com"), nil
	}
	result, err := core.Call(ctx, sdk.ToolCall("get_order", []byte(`{"id":7}`)), getOrder)
	fmt.Println(string(result), err)
	// Output: {"content":[{"type":"text","text":"Write to zh***@example.com"}],"resultType":"complete"} <nil>
}

func ExampleCore_Text() {
	ctx, core := context.Background(), &sdk.Core{Hooks: []sdk.Hook{hook}}
	masked, err := core.Text(ctx, sdk.Call{}, "LOG", "sent to zhangsan@example.com")
	fmt.Println(masked, err)
	// Output: sent to zh***@example.com <nil>
}
