package e2e_test

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/mcphook/mcphook/internal/testkit/expect"
	"github.com/mcphook/mcphook/internal/testkit/redistest"
)

const placeholderRules = `rules: [{tools: get_contact, mask: {path: $.*, with: placeholder}}]`

func health(t *testing.T, hook process) string {
	response, err := http.Get(strings.TrimSuffix(hook.url, "/hook") + "/healthz")
	expect.OK(t, err)
	defer response.Body.Close()
	return response.Status + " " + string(expect.Must(io.ReadAll(response.Body)))
}

func TestPlaceholdersCrossReplicasUntilRedisIsDown(t *testing.T) {
	url, stopRedis := redistest.Start(t)
	env := []string{"MCPHOOK_KEY=" + keygen(t), "MCPHOOK_VAULT=" + url}
	first, second := userhook(t, placeholderRules, env...), userhook(t, placeholderRules, env...)
	server := usual.serve(t, contacts())
	reader, sender := usual.connect(t, server, first), usual.connect(t, server, second)
	to, number, who := readTokens(reader)
	tool := sender.tools().Get(`#(name=="send_sms")`)

	args := arguments{"to": to, "account": number, "greeting": "Dear " + who}
	validate(t, tool.Get("inputSchema"), gjson.Parse(toJSON(t, args)))
	echoed := sender.call("send_sms", args).Get("structuredContent")
	expect.Equal(t, `{"account":880012345,"greeting":"Dear 张三","to":"13812345678"}`, server.last().request.Get("params.arguments").Raw)
	expect.Lacks(t, server.last().request.Raw, "VALUE_")
	expect.Equal(t, toJSON(t, args), echoed.Raw)
	validate(t, tool.Get("outputSchema"), echoed)
	expect.Contains(t, health(t, first), "200")

	stopRedis()
	expect.Contains(t, reader.call("get_contact", nil).Raw, "the vault cannot be used: its Redis server failed")
	calls := server.count()
	expect.Contains(t, reader.call("get_contact", nil).Raw+sender.call("send_sms", args).Raw, "its Redis server failed")
	expect.Equal(t, calls, server.count(), "no call runs once the vault is known to be down")
	expect.Contains(t, health(t, first), "503", "its Redis server failed")
	expect.Lacks(t, reader.received.String()+sender.received.String()+first.log()+second.log(), phone, account, name)
}
