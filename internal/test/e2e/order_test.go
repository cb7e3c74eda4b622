package e2e_test

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/mcphook/mcphook/internal/fake/orderdesk"
	"github.com/mcphook/mcphook/internal/testkit/expect"
	"github.com/mcphook/mcphook/internal/testkit/freeport"
	"github.com/mcphook/mcphook/maskers"
)

const (
	phone       = "13812345678"
	maskedOrder = `{"order_id":"ORDER-1001","customer_name":"张*","phone":"138****5678","email":"zh***@example.com",` +
		`"shipping_address":"浙江省杭州市****","status":"PAID","amount":259.8,"items":[` +
		`{"sku":"SKU-AX100","name":"人体工学鼠标","quantity":1,"price":129.9},` +
		`{"sku":"SKU-KB200","name":"机械键盘键帽","quantity":1,"price":129.9}],"audit_id":"%s"}`
)

var (
	personal  = []string{"张三", phone, "zhangsan", "文三路"}
	order1001 = arguments{"order_id": "ORDER-1001"}
)

// checkOrder fetches ORDER-1001 and returns its audit ID.
func checkOrder(t *testing.T, c *client) string {
	t.Helper()
	schema := c.tools().Get("0.outputSchema")
	result := c.call("get_order", order1001)
	id := result.Get("_meta.audit_id").Str
	expect.Equal(t, true, regexp.MustCompile(`^audit_[0-9a-f]{16}$`).MatchString(id))
	want := fmt.Sprintf(maskedOrder, id)
	expect.Equal(t, want, result.Get("content.0.text").Str)
	expect.Contains(t, c.received.String(), `"structuredContent":`+want)
	validate(t, schema, result.Get("structuredContent"))
	expect.Equal(t, "false", schema.Get("additionalProperties").Raw)
	expect.Lacks(t, c.received.String(), personal...)
	return id
}

func TestTheReferenceOrder(t *testing.T) {
	key := keygen(t)
	keys, err := maskers.ParseKeys(key)
	expect.OK(t, err)
	unkeyed, keyed := userhook(t, "rules: {mask: {use: builtin}}\naudit: {id: sha256}"), userhook(t, "", "MCPHOOK_KEY="+key)
	eachSetup(t, func(t *testing.T, s setup) {
		server := s.serve(t, orderdesk.NewServer())
		hooked := func() []byte {
			body := server.last().response.String()
			expect.Equal(t, s.framing == "JSON", gjson.Valid(body))
			if s.framing == "SSE" {
				body = regexp.MustCompile(`data: (\{.*)`).FindStringSubmatch(body)[1]
			}
			return []byte(body)
		}
		id := checkOrder(t, s.connect(t, server, unkeyed))
		sum := sha256.Sum256(hooked())
		expect.Equal(t, fmt.Sprintf("audit_%x", sum[:8]), id)
		expect.Contains(t, unkeyed.log(), id)

		keyedID := checkOrder(t, s.connect(t, server, keyed))
		expect.Equal(t, keys.AuditID(hooked()), keyedID)
		expect.Equal(t, false, keyedID == id)
	})
	expect.Lacks(t, keyed.log(), key)
	expect.Lacks(t, unkeyed.log()+keyed.log(), personal...)
}

// The other tests are in the mcp_remote mode.
func TestAPackagedServer(t *testing.T) {
	hook, address := userhook(t, ""), expect.Must(freeport.Reserve())
	stub := proxy(t, "http://"+address+"/mcp", "--hook", hook.url, "--", filepath.Join(binaries, "orderdesk"))
	for _, era := range []string{sessionEra, statelessEra} {
		t.Run(era, func(t *testing.T) { checkOrder(t, connect(t, stub.url, era)) })
	}
	expect.Lacks(t, stub.log(), personal...)
}

const accessRules = `version: 1
rules:
  - deny: ["delete_*"]
  - server: orderdesk
    arguments: {order_id: ORDER-1001}
    headers: {set: {Authorization: "Bearer ${BACKEND}"}, remove: [Cookie]}
  - mask: [{use: builtin}]
`

func TestAllFourEvents(t *testing.T) {
	hook := userhook(t, accessRules, "BACKEND=backend-secret")
	eachSetup(t, func(t *testing.T, s setup) {
		desk := orderdesk.NewServer()
		desk.AddTool(&mcp.Tool{Name: "delete_order", InputSchema: arguments{"type": "object"}}, nil)
		server := s.serve(t, desk)
		c := s.connect(t, server, hook)
		credentials := func() string { return server.last().header.Get("Authorization") + server.last().header.Get("Cookie") }

		expect.Equal(t, `["get_order"]`, c.tools().Get("#.name").Raw)
		expect.Equal(t, "Bearer backend-secret", credentials())

		denied := c.call("delete_order", nil)
		expect.Equal(t, true, denied.Get("isError").Bool())
		expect.Contains(t, denied.Get("content.0.text").Str, "not available")
		expect.Equal(t, 1, server.count())

		expect.Equal(t, "138****5678", c.call("get_order", arguments{"order_id": "ORDER-2"}).Get("structuredContent.phone").Str)
		expect.Equal(t, "Bearer backend-secret", credentials())
		expect.Lacks(t, c.received.String()+hook.log(), "backend-secret", phone)
	})
}

func TestAFailedHookFailsTheRequest(t *testing.T) {
	hook := userhook(t, "")
	silent := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		<-r.Context().Done()
	})
	for _, failure := range []string{"timeout", "unreachable", "not 200"} {
		for event, wantRequests := range map[string]int{"PRE_LIST_TOOLS": 0, "POST_LIST_TOOLS": 1, "PRE_CALL_TOOL": 0, "POST_CALL_TOOL": 1} {
			t.Run(failure+"/"+event, func(t *testing.T) {
				url, token, timeout, reason, crash := hook.url, hookToken, 5000, "", func() {}
				switch failure {
				case "timeout":
					url, timeout, reason = silent, 50, "no answer within"
				case "unreachable":
					doomed := userhook(t, "")
					url, crash, reason = doomed.url, doomed.stop, "refused"
				default:
					token, reason = "wrong", "HTTP 401"
				}
				server := usual.serve(t, orderdesk.NewServer())
				stub := proxy(t, server.url, "--config", writeFile(t, fmt.Sprintf(`{"proxyEnabled": true, "mcpProxyConfiguration": {"hooks": [
					{"event": %q, "url": %q, "timeout": %d, "headers": {"X-Hook-Token": %q}}]}}`, event, url, timeout, token)))
				c := connect(t, stub.url, usual.era)
				crash()
				var err error
				if strings.Contains(event, "LIST") {
					_, err = c.ListTools(t.Context(), nil)
				} else {
					_, err = c.try("get_order", order1001)
				}
				expect.Equal(t, true, err != nil)
				expect.Equal(t, wantRequests, server.count())
				expect.Contains(t, c.received.String(), "502 Bad Gateway")
				expect.Contains(t, stub.log(), reason)
				expect.Lacks(t, c.received.String(), phone, "ORDER-1001")
			})
		}
	}
}

func TestTheProxyRefusesARebindingHost(t *testing.T) {
	server := usual.serve(t, orderdesk.NewServer())
	stub := proxy(t, server.url, "--hook", userhook(t, "").url)
	for host, refused := range map[string]bool{"rebound.test": true, "localhost.test:80": true, "localhost:80": false, "[::1]": false} {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, stub.url, nil)
		expect.OK(t, err)
		request.Host = host
		response, err := http.DefaultClient.Do(request)
		expect.OK(t, err)
		response.Body.Close()
		expect.Equal(t, refused, response.StatusCode == http.StatusForbidden)
	}
}
