package deploy

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/mcphook/mcphook/internal/fake/cloudtest"
	"github.com/mcphook/mcphook/internal/testkit/expect"
)

const (
	clientKey = "the-key-that-clients-send"
	openTool  = "OPEN TO ANYONE"
)

// paste configures an MCP client from the printed result, with key for the placeholder, and returns its view of an order.
func paste(t *testing.T, result *Result, key string) (string, error) {
	t.Helper()
	printed := strings.ReplaceAll(string(expect.Must(json.Marshal(result))), "REPLACE_WITH_MCPHOOK_CLIENT_KEY", key)
	server := gjson.Get(printed, "client.mcpServers.orders")
	expect.Equal(t, "http", server.Get("type").Str)
	transport := http.DefaultTransport
	for name, value := range server.Get("headers").Map() {
		transport = withHeader{transport, name, value.Str}
	}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "agent"}, nil).Connect(t.Context(),
		&mcp.StreamableClientTransport{Endpoint: server.Get("url").Str, HTTPClient: &http.Client{Transport: transport}}, nil)
	if err != nil {
		return "", err
	}
	defer session.Close()
	order, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "get_order", Arguments: map[string]string{"order_id": "ORDER-1001"}})
	return string(expect.Must(json.Marshal(order))), err
}

func TestAToolIsOpenUntilItHasACredential(t *testing.T) {
	f := setUp(t, CodePackage)
	f.SetQuirks(cloudtest.Quirks{RefuseSignedCalls: true}) // Deploy must call as clients do.
	result := f.deploy()
	expect.Contains(t, f.progress.String(), openTool, "--credential")
	expect.Equal(t, true, result.Open)
	expect.Contains(t, expect.Must(paste(t, result, "")), `"phone":"***"`)

	// The second run has neither the flag nor the key, as on another machine.
	for _, given := range [][2]string{{"agents", clientKey}, {}} {
		f.spec.Credential, f.spec.ClientKey = given[0], given[1]
		result = f.deploy()
		expect.Equal(t, "agents false", fmt.Sprint(result.Credential, " ", result.Open))
		expect.Lacks(t, fmt.Sprint(result, f.progress.String(), f.spec.Plan()), clientKey, openTool, "warning")
		expect.Contains(t, expect.Must(paste(t, result, clientKey)), `"phone":"***"`)
		for _, key := range []string{"", "a-strangers-guess"} {
			_, err := paste(t, result, key)
			expect.Contains(t, fmt.Sprint(err), "Unauthorized")
		}
	}
	expect.OK(t, f.destroy())
	expect.Contains(t, f.progress.String(), "leaving the credential agents")
}

func TestACredentialThatKeepsNobodyOut(t *testing.T) {
	f := setUp(t, CodePackage)
	f.SetQuirks(cloudtest.Quirks{IgnoreCredentials: true})
	f.spec.Credential, f.spec.ClientKey = "agents", clientKey
	f.deployFails("a call with no key got in, although the tool was given the credential agents", openTool)
	f.spec.Credential = ""
	expect.Equal(t, true, f.deploy().Open)
	expect.Contains(t, f.progress.String(), openTool)
}

func TestACredentialFromTheConsole(t *testing.T) {
	f := setUp(t, CodePackage)
	f.EditCredential("agents", func(c *cloudtest.Credential) { c.CredentialSecret = clientKey })
	f.spec.Credential = "agents"
	result := f.deploy()
	expect.Equal(t, map[string]string{"Authorization": keyPlaceholder}, result.Client.Servers["orders"].Headers)
	expect.Contains(t, expect.Must(paste(t, result, clientKey)), "ORDER-1001")
	expect.Lacks(t, strings.Join(f.Actions(), " "), "CreateCredential")

	f.SetQuirks(cloudtest.Quirks{MaskSecrets: true, RefuseSignedCalls: true})
	f.spec.ClientKey = clientKey
	f.deploy()
	f.spec.ClientKey, f.patience = "not-the-right-key", 5*time.Second
	f.deployFails("ERR_UNAUTHORIZED", ClientKeyVariable+" is not the credential's key")
}

func TestACredentialsPrefixGoesBeforeTheKey(t *testing.T) {
	f := setUp(t, CodePackage)
	f.SetQuirks(cloudtest.Quirks{RefuseSignedCalls: true})
	f.spec.Credential = "agents"
	for _, c := range [][2]string{{"Bearer", "Bearer "}, {"Bearer ", "Bearer "}, {"sk-", "sk-"}} {
		prefix, want := c[0], c[1]
		f.EditCredential("agents", func(c *cloudtest.Credential) { c.CredentialSecret, c.CredentialPublicConfig.Prefix = clientKey, prefix })
		result := f.deploy()
		expect.Equal(t, map[string]string{"Authorization": want + keyPlaceholder}, result.Client.Servers["orders"].Headers)
		expect.Contains(t, expect.Must(paste(t, result, clientKey)), "ORDER-1001")
	}
}

func TestWithNoKeyToSendDeploySignsAndSaysSo(t *testing.T) {
	for name, prepare := range map[string]func(*fixture){
		"a JWT": func(f *fixture) {
			f.EditCredential("agents", func(c *cloudtest.Credential) { c.CredentialAuthType = "jwt" })
		},
		"a hidden key":      func(f *fixture) { f.SetQuirks(cloudtest.Quirks{MaskSecrets: true}) },
		"signed calls only": func(f *fixture) { f.spec.Credential = ""; f.SetQuirks(cloudtest.Quirks{SignedCallsOnly: true}) },
		"no right to read it": func(f *fixture) {
			f.deploy()
			f.spec.Credential = ""
			f.Inject("GetCredential", cloudtest.Fault{Status: 403, Code: "AccessDenied"})
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := setUp(t, CodePackage)
			f.EditCredential("agents", func(c *cloudtest.Credential) { c.CredentialSecret = clientKey })
			f.spec.Credential = "agents"
			prepare(f)
			expect.Equal(t, false, f.deploy().Open)
			expect.Contains(t, f.progress.String(), "warning: the tool was tried with a signed call", "a call with no key is refused")
		})
	}
}

func TestAnUnfitCredentialStopsDeployBeforeAnyChange(t *testing.T) {
	f := setUp(t, CodePackage)
	f.EditCredential("off", func(c *cloudtest.Credential) { c.Enabled = false })
	f.EditCredential("outbound", func(c *cloudtest.Credential) { c.CredentialSourceType = "external_tool" })
	f.EditCredential("agents", func(c *cloudtest.Credential) { c.CredentialSecret = clientKey })
	for _, c := range []struct{ name, key, want string }{
		{"new", "", "set MCPHOOK_CLIENT_KEY to a key from `userhook keygen`"},
		{"new", "short", "fewer than 16 characters"},
		{"off", "", "cannot check callers"},
		{"outbound", "", "cannot check callers"},
		{"agents", "some-other-long-key", "is not the key of the credential agents"},
	} {
		f.spec.Credential, f.spec.ClientKey = c.name, c.key
		f.deployFails(c.want)
		f.changedNothing()
	}
}

func TestCreatingACredentialRidesOutALostReply(t *testing.T) {
	f := setUp(t, CodePackage)
	f.spec.Credential, f.spec.ClientKey = "agents", clientKey
	f.Inject("CreateCredential", cloudtest.Fault{Status: 503, Message: "could not store " + clientKey, Late: true})
	expect.Equal(t, false, f.deploy().Open)
	expect.Contains(t, f.progress.String(), "could not store [secret]")
}
