package e2e_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/mcphook/mcphook/internal/testkit/expect"
)

// No rule here finds these values in text, so only the echo of a restored value can hide them.
const tokenRules = `version: 1
rules:
  - tools: [get_contact]
    mask: [{path: $.*, with: token}]
  - tools: [send_sms]
    restore: [$.to, $.account, $.greeting]
`

const (
	account = "880012345"
	name    = "张三"
)

type contact struct {
	Phone   string `json:"phone"`
	Account int    `json:"account"`
	Name    string `json:"name"`
}

type sms struct {
	To       string `json:"to"`
	Account  int    `json:"account,omitempty"`
	Greeting string `json:"greeting,omitempty"`
	Text     string `json:"text,omitempty"`
}

const smsSchema = `{"type":"object","additionalProperties":false,"required":["to"],"properties":{
	"to":{"type":"string","pattern":"^\\d{11}$","x-mcp-header":"To"},
	"account":{"type":"integer","x-mcp-header":"Account"},
	"greeting":{"type":"string","x-mcp-header":"Greeting"},
	"text":{"type":"string"}}}`

func contacts() *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "contacts"}, nil)
	mcp.AddTool(server, &mcp.Tool{Name: "get_contact"}, func(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, contact, error) {
		return nil, contact{phone, 880012345, name}, nil
	})
	mcp.AddTool(server, &mcp.Tool{Name: "send_sms", InputSchema: json.RawMessage(smsSchema)}, func(_ context.Context, _ *mcp.CallToolRequest, m sms) (*mcp.CallToolResult, sms, error) {
		switch m.Text {
		case "tool error":
			return nil, m, errors.New("no route to " + m.To)
		case "protocol error":
			return nil, m, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: "no route to " + m.To, Data: fmt.Appendf(nil, `{"to":%s}`, m.To)}
		}
		return nil, m, nil
	})
	return server
}

func readTokens(c *client) (phone, account, name string) {
	c.t.Helper()
	got := c.call("get_contact", nil).Get("structuredContent")
	return got.Get("phone").Str, got.Get("account").Str, got.Get("name").Str
}

func TestTokensCrossInstances(t *testing.T) {
	key := "MCPHOOK_KEY=" + keygen(t)
	first, second := userhook(t, tokenRules, key), userhook(t, tokenRules, key)
	eachSetup(t, func(t *testing.T, s setup) {
		server := s.serve(t, contacts())
		reader, sender := s.connect(t, server, first), s.connect(t, server, second)
		phoneToken, accountToken, nameToken := readTokens(reader)
		tool := sender.tools().Get(`#(name=="send_sms")`)

		args := arguments{"to": phoneToken, "account": accountToken, "greeting": "Dear " + nameToken, "text": "Hello"}
		validate(t, tool.Get("inputSchema"), gjson.Parse(toJSON(t, args)))
		result := sender.call("send_sms", args)
		got := server.last()
		expect.Equal(t, `{"account":880012345,"greeting":"Dear 张三","text":"Hello","to":"13812345678"}`, got.request.Get("params.arguments").Raw)
		if s.era == statelessEra {
			expect.Equal(t, []string{phone, account, "=?base64?RGVhciDlvKDkuIk=?="},
				[]string{got.header.Get("Mcp-Param-To"), got.header.Get("Mcp-Param-Account"), got.header.Get("Mcp-Param-Greeting")})
		}
		args["audit_id"] = result.Get("_meta.audit_id").Str
		expect.Equal(t, toJSON(t, args), result.Get("structuredContent").Raw)
		validate(t, tool.Get("outputSchema"), result.Get("structuredContent"))

		expect.Equal(t, "no route to "+phoneToken, sender.call("send_sms", arguments{"to": phoneToken, "text": "tool error"}).Get("content.0.text").Str)
		_, err := sender.try("send_sms", arguments{"to": phoneToken, "text": "protocol error"})
		expect.Contains(t, fmt.Sprint(err), "no route to "+phoneToken)

		// The server's own validation quotes a value of the wrong kind.
		for _, wrong := range []arguments{{"to": nameToken}, {"to": accountToken}, {"to": phoneToken, "account": phoneToken}} {
			expect.Equal(t, true, sender.call("send_sms", wrong).Get("isError").Bool())
		}
		expect.Lacks(t, reader.received.String()+sender.received.String(), phone, account, "8.80012345", name)
	})
	expect.Lacks(t, first.log()+second.log(), phone, account, name, "tok1_")
}

func TestKeyRotation(t *testing.T) {
	oldKey, newKey, server := keygen(t), keygen(t), usual.serve(t, contacts())
	with := func(keys string) *client {
		c := usual.connect(t, server, userhook(t, tokenRules, "MCPHOOK_KEY="+keys))
		c.tools() // for the headers to mirror
		return c
	}
	before, during, after := with(oldKey), with(newKey+","+oldKey), with(newKey)
	oldToken, _, _ := readTokens(before)
	newToken, _, _ := readTokens(during)
	expect.Equal(t, false, oldToken == newToken)
	altered := newToken[:10] + map[bool]string{true: "b", false: "a"}[newToken[10] == 'a'] + newToken[11:]

	for name, c := range map[string]struct {
		client *client
		token  string
		opens  bool
	}{
		"old token during": {during, oldToken, true},
		"new token during": {during, newToken, true},
		"new token after":  {after, newToken, true},
		"old token after":  {after, oldToken, false},
		"new token before": {before, newToken, false},
		"altered token":    {during, altered, false},
	} {
		requests := server.count()
		result := c.client.call("send_sms", arguments{"to": c.token})
		t.Run(name, func(t *testing.T) {
			if c.opens {
				expect.Equal(t, phone, server.last().request.Get("params.arguments.to").Str)
				expect.Equal(t, c.token, result.Get("structuredContent.to").Str)
				return
			}
			expect.Equal(t, requests, server.count())
			expect.Equal(t, true, result.Get("isError").Bool())
			expect.Contains(t, result.Get("content.0.text").Str, "altered or unknown")
		})
	}
}
