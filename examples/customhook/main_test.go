package main

import (
	"net/http"
	"testing"

	"github.com/mcphook/mcphook/sdk"
	"github.com/mcphook/mcphook/sdk/hooktest"
)

func TestDeleteOrderIsDenied(t *testing.T) {
	got, err := hooktest.New(newHook("backend")).CallTool(t.Context(), hooktest.Call{Tool: "delete_order"})
	if err != nil || !got.IsError || got.Text != "Orders are read-only." || got.Upstream != nil {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestDeleteOrderIsHidden(t *testing.T) {
	list := hooktest.List{Tools: []sdk.Tool{{Name: "delete_order"}, {Name: "get_order"}}}
	got, err := hooktest.New(newHook("backend")).ListTools(t.Context(), list)
	if err != nil || len(got.Tools) != 1 || got.Tools[0].Name != "get_order" {
		t.Errorf("got %+v, %v", got, err)
	}
}

// This one goes through echo and the token check too.
func TestOnlyOrderdeskGetsTheCredential(t *testing.T) {
	handler, err := newServer("secret", "backend")
	if err != nil {
		t.Fatal(err)
	}
	header := http.Header{"Authorization": {"Bearer agent"}}
	for server, want := range map[string]string{"orderdesk": "Bearer backend", "other": "Bearer agent"} {
		proxy := hooktest.Proxy{Handler: handler, Token: "secret", Server: server}
		call, err := proxy.CallTool(t.Context(), hooktest.Call{Tool: "get_order", Header: header})
		if err != nil || call.Upstream.Header.Get("Authorization") != want {
			t.Errorf("calling %s: got %+v, %v", server, call.Upstream, err)
		}
		list, err := proxy.ListTools(t.Context(), hooktest.List{Header: header})
		if err != nil || list.Upstream.Header.Get("Authorization") != want {
			t.Errorf("listing %s: got %+v, %v", server, list.Upstream, err)
		}
	}
}
