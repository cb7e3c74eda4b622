package hooktest_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcphook/mcphook/sdk"
	"github.com/mcphook/mcphook/sdk/hooktest"
)

var hook = sdk.Hook{
	PreListTools: func(_ context.Context, e *sdk.PreListTools) error {
		if e.Header.Get("X-Role") == "guest" {
			return sdk.Deny("Log in first.")
		}
		return nil
	},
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
	PostCallTool: func(_ context.Context, e *sdk.PostCallTool) error { return e.AddField("server", e.Server) },
}

func Example() {
	proxy := hooktest.New(hook)
	proxy.Server = "orderdesk"
	got, err := proxy.CallTool(context.Background(), hooktest.Call{Tool: "get_order", Arguments: `{"id":7}`, Data: `{"total":10.50}`})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("server got", got.Upstream.Arguments)
	fmt.Println("client got", got.Text, "and", got.Structured)
	// Output:
	// server got {"id":7,"tenant":"acme"}
	// client got {"total":10.50,"server":"orderdesk"} and {"total":10.50,"server":"orderdesk"}
}

func TestDeniedCallNeverReachesTheServer(t *testing.T) {
	got, err := hooktest.New(hook).CallTool(t.Context(), hooktest.Call{Tool: "delete_order"})
	if err != nil || !got.IsError || got.Text != "Orders are read-only." || got.Upstream != nil {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestHeadersAndPlainText(t *testing.T) {
	header := http.Header{"cookie": {"a=b"}, "X-Trace": {"7"}}
	got, err := hooktest.New(hook).CallTool(t.Context(), hooktest.Call{Tool: "echo", Header: header, Data: "hello"})
	if err != nil || got.Text != "hello" || got.Structured != "" {
		t.Fatalf("got %+v, %v", got, err)
	}
	if sent := got.Upstream.Header; sent.Get("Cookie") != "" || sent.Get("X-Trace") != "7" {
		t.Errorf("the server got %v", sent)
	}
}

func TestListTools(t *testing.T) {
	kept := sdk.Tool{Name: "get_order", Description: "Gets.", InputSchema: json.RawMessage(`{"type": "object"}`), OutputSchema: json.RawMessage(`{}`)}
	list := hooktest.List{Tools: []sdk.Tool{{Name: "delete_order"}, kept}}
	got, err := hooktest.New(hook).ListTools(t.Context(), list)
	if diff := cmp.Diff([]sdk.Tool{kept}, got.Tools, cmp.AllowUnexported(sdk.Tool{})); err != nil || diff != "" {
		t.Error(err, diff)
	}
	list.Header = http.Header{"X-Role": {"guest"}}
	if got, err = hooktest.New(hook).ListTools(t.Context(), list); err != nil || got.Error != "Log in first." || got.Upstream != nil {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestOwnHandler(t *testing.T) {
	handler, err := sdk.NewHandler(sdk.Options{Tokens: []string{"secret"}})
	if err != nil {
		t.Fatal(err)
	}
	call := hooktest.Call{Tool: "echo", Result: `{"content":[],"isError":true}`}
	if got, err := (&hooktest.Proxy{Handler: handler, Token: "secret"}).CallTool(t.Context(), call); err != nil || got.Result != call.Result {
		t.Errorf("got %+v, %v", got, err)
	}
	if _, err := (&hooktest.Proxy{Handler: handler}).CallTool(t.Context(), call); err == nil || !strings.Contains(err.Error(), "502") {
		t.Errorf("without the token: %v", err)
	}
}

func TestInputThatIsNotJSON(t *testing.T) {
	if _, err := hooktest.New().CallTool(t.Context(), hooktest.Call{Tool: "a", Arguments: "{id: 1}"}); err == nil {
		t.Error("arguments were accepted")
	}
	if _, err := hooktest.New().ListTools(t.Context(), hooktest.List{Tools: []sdk.Tool{{Name: "a", InputSchema: []byte("{")}}}); err == nil {
		t.Error("a schema was accepted")
	}
}
