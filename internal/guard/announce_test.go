package guard_test

import (
	"net/http"
	"testing"

	"github.com/mcphook/mcphook/internal/guard"
	"github.com/mcphook/mcphook/internal/testkit/expect"
)

func TestNewRulesAreAnnouncedInBothEras(t *testing.T) {
	g := newGuard(guard.Options{ToolsMayChange: true})
	client, server := g.peers(t)
	listen := func(id, flag string) string {
		return request(id, "subscriptions/listen", `{"notifications":{"`+flag+`":true}}`)
	}
	client.passes(server, listen(`"a"`, "toolsListChanged"), listen("2", "promptsListChanged"))
	g.AnnounceTools()
	client.gets(notification("tools/list_changed", `{"_meta":{"io.modelcontextprotocol/subscriptionId":"a"}}`))

	client.passes(server, notification("cancelled", `{"requestId":"a"}`), request("3", "initialize", "{}"))
	server.send(result("3", `{"capabilities":{"tools":{}}}`))
	client.gets(result("3", `{"capabilities":{"tools":{"listChanged":true}}}`))
	g.AnnounceTools()
	client.gets(`{"jsonrpc":"2.0","method":"notifications/tools/list_changed"}`)
	server.passes(client, logLine("nothing else came"))
}

func TestNewRulesAreAnnouncedOnStandingStreams(t *testing.T) {
	g := newGuard(guard.Options{ToolsMayChange: true})
	url := g.overHTTP(t, guard.HTTPOptions{}, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		streaming("")(w, r)
		<-r.Context().Done()
	}))
	for method, body := range map[string]string{
		http.MethodGet: "", http.MethodPost: request("1", "subscriptions/listen", `{"notifications":{"toolsListChanged":true}}`),
	} {
		response := start(t, method, url, body, session)
		g.AnnounceTools()
		expect.Contains(t, newPeer(t, response.Body, nil).next(), `data: {"jsonrpc":"2.0","method":"notifications/tools/list_changed"`)
		expect.OK(t, response.Body.Close())
	}
}
