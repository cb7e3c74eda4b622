// These tests run separately built binaries, so the race detector would only slow down the fake cloud.

//go:build !race

package main

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/mcphook/mcphook/internal/cli/deploy/bundle"
	"github.com/mcphook/mcphook/internal/fake/cloudtest"
	"github.com/mcphook/mcphook/internal/fake/gateway"
	"github.com/mcphook/mcphook/internal/fake/orderdesk"
	"github.com/mcphook/mcphook/internal/testkit/expect"
	"github.com/mcphook/mcphook/internal/testkit/redistest"
)

// A terminal runs real commands in an empty folder, with the fake cloud's variables and none of the user's.
type terminal struct {
	t     *testing.T
	cloud *cloudtest.Cloud
	dir   string
	bin   string
	env   map[string]string
	stdin string
	// said is everything that the commands have printed.
	said string
}

func newTerminal(t *testing.T, bin string) *terminal {
	t.Helper()
	cloud := cloudtest.New(t)
	env := cloud.Env()
	env["USERHOOK"], env["GOPROXY"] = filepath.Join(bin, "userhook"), "off"
	for _, name := range []string{"PATH", "HOME", "TMPDIR", "GOCACHE", "GOMODCACHE", "GOPATH", "XDG_CACHE_HOME"} {
		env[name] = os.Getenv(name)
	}
	return &terminal{t: t, cloud: cloud, dir: t.TempDir(), bin: bin, env: env}
}

func (term *terminal) try(program string, args ...string) (stdout, stderr string, err error) {
	if program == "userhook" {
		program = term.env["USERHOOK"]
	}
	var out, errOut strings.Builder
	cmd := exec.CommandContext(term.t.Context(), program, args...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = term.dir, strings.NewReader(term.stdin), &out, &errOut
	for name, value := range term.env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	err = cmd.Run()
	term.said += out.String() + errOut.String()
	return out.String(), errOut.String(), err
}

func (term *terminal) run(program string, args ...string) string {
	term.t.Helper()
	stdout, stderr, err := term.try(program, args...)
	if err != nil {
		term.t.Fatalf("%s %q: %v\n%s", program, args, err, stderr)
	}
	return stdout
}

func (term *terminal) fails(want string, args ...string) {
	term.t.Helper()
	stdout, stderr, err := term.try("userhook", args...)
	expect.Contains(term.t, fmt.Sprint(err), "exit status")
	expect.Equal(term.t, "", stdout)
	expect.Contains(term.t, stderr, want)
}

func (term *terminal) write(name, text string) {
	term.t.Helper()
	expect.OK(term.t, os.WriteFile(filepath.Join(term.dir, name), []byte(text), 0o600))
}

func (term *terminal) hookVariables(name string) (env map[string]string) {
	term.cloud.EditFunction(name+"-hook", func(f *cloudtest.Function) { env = maps.Clone(f.EnvironmentVariables) })
	return env
}

func (term *terminal) neverSaid(secrets ...string) {
	term.t.Helper()
	expect.Lacks(term.t, term.said, append(secrets, cloudtest.KeyID, cloudtest.KeySecret, cloudtest.KeyToken)...)
}

const smsRules = `version: 1
rules:
  - headers: {set: {X-Sms: "${SMS_TOKEN}"}}
    server: sms
    tools: [get_order]
  - mask: [{path: $.phone, with: token}]
`

func TestCloudCommands(t *testing.T) {
	cloudtest.New(t) // skips where the binaries cannot run
	bin := t.TempDir()
	for name, source := range map[string]string{"userhook": ".", "orderdesk": "../examples/orderdesk", "ownhook": "testdata/ownhook"} {
		binary, err := bundle.Binary(t.Context(), source)
		expect.OK(t, err)
		expect.OK(t, os.WriteFile(filepath.Join(bin, name), binary, 0o755))
	}
	for name, test := range map[string]func(*terminal){
		"mcp_remote":    func(term *terminal) { testExample(term, "remote", "--mcp-function") },
		"mcp_code":      func(term *terminal) { testExample(term, "code", "--mcp-code") },
		"existing URL":  testExistingServer,
		"own hook":      testOwnHook,
		"reversible":    testReversible,
		"a vault":       testVault,
		"word lists":    testWordListsAndCallers,
		"dry run":       testDryRun,
		"bad arguments": testBadDeployArguments,
		"package":       testPackage,
		"hooks":         testHooks,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(newTerminal(t, bin))
		})
	}
}

func testExample(term *terminal, mode, serverFlag string) {
	script, _ := filepath.Abs("../examples/mcp_" + mode + "/deploy.sh")
	name := "orderdesk-" + mode
	deploy := func(flags ...string) gjson.Result {
		// The reader's own .env, in the example's folder, must stay out of this.
		out := gjson.Parse(term.run(script, append(flags, "--env-file", os.DevNull)...))
		for _, order := range []gjson.Result{out.Get("call.structuredContent"), gjson.Parse(out.Get("call.content.0.text").Str)} {
			expect.Equal(term.t, `["ORDER-1001","张*","138****5678","zh***@example.com","浙江省杭州市****"]`,
				order.Get("[order_id,customer_name,phone,email,shipping_address]").Raw)
		}
		return out
	}

	first := deploy()
	resources, secrets := term.cloud.Resources(), term.hookVariables(name)
	term.cloud.Actions()

	const key = "the-key-that-clients-send"
	term.env["MCPHOOK_CLIENT_KEY"] = key
	second := deploy(serverFlag, filepath.Join(term.bin, "orderdesk"), "--credential", "orderdesk")
	expect.Equal(term.t, "true false", first.Get("open").Raw+" "+second.Get("open").Raw)
	expect.Equal(term.t, `{"type":"http","url":`+first.Get("url").Raw+`,"headers":{"X-API-Key":"REPLACE_WITH_MCPHOOK_CLIENT_KEY"}}`,
		second.Get("client.mcpServers."+name+"|@ugly").Raw)
	const lasting = "[tool_id,url,hook,server,call._meta.audit_id]" // the audit ID depends on the key
	expect.Equal(term.t, first.Get(lasting).Raw, second.Get(lasting).Raw)
	expect.Equal(term.t, secrets, term.hookVariables(name))
	expect.Equal(term.t, true, slices.Contains(term.cloud.Actions(), "UpdateTool"))

	if mode == "code" {
		term.cloud.EditTool(name, func(tool *cloudtest.Tool) { expect.Equal(term.t, "NONE", tool.MCPConfig.SessionAffinity) })
		deploy(serverFlag, filepath.Join(term.bin, "orderdesk"), "--affinity")
		term.cloud.EditTool(name, func(tool *cloudtest.Tool) { expect.Equal(term.t, "MCP_STREAMABLE", tool.MCPConfig.SessionAffinity) })
	}

	for _, term.stdin = range []string{"", "n\n"} {
		term.fails("nothing was deleted", "destroy", "--name", name)
	}
	expect.Equal(term.t, resources, term.cloud.Resources())
	term.stdin = "Yes\r\n"
	term.run("userhook", "destroy", "--name", name)
	expect.Equal(term.t, []string(nil), term.cloud.Resources())
	term.run("userhook", "destroy", "--name", name)
	term.neverSaid(secrets["MCPHOOK_TOKEN"], secrets["MCPHOOK_KEY"], key, "13812345678", "warning")
}

var callOrder = []string{"--call", "get_order", "--args", `{"order_id":"ORDER-1001"}`}

func testExistingServer(term *terminal) {
	var sms atomic.Value
	mcp := orderdesk.Handler()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer crm,secret" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		if value := r.Header.Get("X-Sms"); value != "" {
			sms.Store(value)
		}
		mcp.ServeHTTP(w, r)
	}))
	defer server.Close()
	term.write("rules.yaml", smsRules)
	args := append([]string{
		"deploy", "--name", "sms", "--mcp-url", server.URL + "/mcp", "--rules", "rules.yaml", "--mcp-header", "Authorization=Bearer ${CRM_KEY}",
	}, callOrder...)
	term.fails("set CRM_KEY, SMS_TOKEN", args...)

	term.write(".env", fmt.Sprintf("CRM_KEY=crm,secret\nSMS_TOKEN=sms-secret\nALIBABA_CLOUD_ACCESS_KEY_SECRET=%s\n", cloudtest.KeySecret))
	delete(term.env, "ALIBABA_CLOUD_ACCESS_KEY_SECRET")
	term.env["MCPHOOK_TOKEN"] = "a-developers-token"
	term.run("userhook", args...)
	expect.Equal(term.t, "sms-secret", sms.Load())
	expect.Contains(term.t, term.said, "bypass the hook", "OPEN TO ANYONE")
	expect.Equal(term.t, false, term.hookVariables("sms")["MCPHOOK_TOKEN"] == "a-developers-token")
	term.neverSaid("sms-secret", "crm,secret", "13812345678")
	term.run("userhook", "destroy", "--name", "sms", "--yes")
	expect.Equal(term.t, []string(nil), term.cloud.Resources())
}

func testOwnHook(term *terminal) {
	term.env["TENANT"] = "acme"
	out := term.run("userhook", append([]string{
		"deploy", "--name", "own", "--mcp-code", filepath.Join(term.bin, "orderdesk"), "--hook", filepath.Join(term.bin, "ownhook"), "--env", "TENANT",
		"--cpu", "1", "--memory", "2048", "--hook-timeout", "9s",
	}, callOrder...)...)
	expect.Equal(term.t, `["138****5678","acme"]`, gjson.Get(out, "[call.structuredContent.phone,call._meta.tenant]").Raw)
	term.cloud.EditTool("own", func(tool *cloudtest.Tool) {
		expect.Equal(term.t, 4, len(tool.MCPConfig.MCPProxyConfiguration.Hooks))
		expect.Equal(term.t, 9000, tool.MCPConfig.MCPProxyConfiguration.Hooks[0].Timeout)
	})
	term.cloud.EditFunction("own-hook", func(f *cloudtest.Function) { expect.Equal(term.t, "1 2048", fmt.Sprint(f.CPU, f.MemorySize)) })
}

func testVault(term *terminal) {
	term.write("rules.yaml", "rules: [{mask: {use: builtin, with: placeholder}}]")
	args := append([]string{"deploy", "--name", "v", "--rules", "rules.yaml", "--mcp-code", filepath.Join(term.bin, "orderdesk")}, callOrder...)
	term.env["MCPHOOK_VAULT"] = "vault.db"
	term.fails("set MCPHOOK_VAULT to a redis://", args...)
	term.env["MCPHOOK_VAULT"], _ = redistest.Start(term.t)
	shown := gjson.Get(term.run("userhook", args...), "call.structuredContent.phone").Str
	expect.Contains(term.t, shown, "PHONE_")
	term.neverSaid(term.env["MCPHOOK_VAULT"])
	term.env["MCPHOOK_KEY"] = term.hookVariables("v")["MCPHOOK_KEY"]
	expect.Equal(term.t, "13812345678\n", term.run("userhook", "reveal", shown))
}

func testReversible(term *terminal) {
	args := append([]string{"deploy", "--name", "r", "--mcp-code", filepath.Join(term.bin, "orderdesk")}, callOrder...)
	phone := func(flags ...string) string {
		return gjson.Get(term.run("userhook", append(args, flags...)...), "call.structuredContent.phone").Str
	}
	token := phone("--reversible")
	expect.Equal(term.t, "138****5678", phone(), "the flag does not outlive its run")
	term.env["MCPHOOK_KEY"] = term.hookVariables("r")["MCPHOOK_KEY"]
	expect.Equal(term.t, "13812345678\n", term.run("userhook", "reveal", token))
}

func testWordListsAndCallers(term *terminal) {
	const rules = `rules:
  - {caller: {X-Role-Key: "${DPO_KEY}"}, mask: {path: $, with: keep}}
  - mask: {find: {words_file: %q}, with: {replace: "[CITY]"}}
`
	expect.OK(term.t, os.MkdirAll(filepath.Join(term.dir, "team", "lists"), 0o700))
	term.write("team/lists/cities.txt", "杭州市\r\n")
	term.write("team/crm.yaml", fmt.Sprintf(rules, "lists/cities.txt"))
	args := append([]string{"deploy", "--name", "w", "--mcp-code", filepath.Join(term.bin, "orderdesk"), "--rules", "team/crm.yaml"}, callOrder...)
	term.fails("set DPO_KEY", args...)
	term.env["DPO_KEY"] = "the-officers-key"
	expect.Contains(term.t, gjson.Get(term.run("userhook", args...), "call.structuredContent.shipping_address").Str, "浙江省[CITY]")
	expect.Equal(term.t, "the-officers-key", term.hookVariables("w")["DPO_KEY"])
	term.neverSaid("the-officers-key")

	term.write("outside.txt", "杭州市")
	term.cloud.Actions()
	for _, list := range []string{"../outside.txt", filepath.Join(term.dir, "outside.txt")} {
		term.write("team/crm.yaml", fmt.Sprintf(rules, list))
		term.fails("in the rules file's folder or below it", args...)
		term.fails("in the rules file's folder or below it", "package", "--rules", "team/crm.yaml", "--out", "hook.zip")
	}
	expect.Equal(term.t, []string(nil), term.cloud.Actions())
}

func testDryRun(term *terminal) {
	maps.DeleteFunc(term.env, func(name, _ string) bool { return strings.HasPrefix(name, "ALIBABA_") })
	term.write("rules.yaml", smsRules)
	args := []string{"deploy", "--name", "sms", "--mcp-function", ".", "--rules", "rules.yaml", "--region", "cn-beijing"}
	plan := term.run("userhook", append(args, "--dry-run", "--credential", "agents", "--mcp-header", "X-Key=${UNSET}", "--cpu", "2")...)
	expect.Contains(term.t, plan, "the credential agents", "send the header X-Key", "2 vCPU and 2048 MB", "fail if that gets in")
	expect.Contains(term.t, plan, "cn-beijing", "sms-hook", "pass on SMS_TOKEN", "sms-server, closed", "POST_LIST_TOOLS, PRE_CALL_TOOL, POST_CALL_TOOL")
	term.fails("set ALIBABA_CLOUD_UID", "deploy", "--name", "sms", "--mcp-function", ".")
	expect.Equal(term.t, []string(nil), term.cloud.Actions())
}

func testBadDeployArguments(term *terminal) {
	term.write("failing.yaml", smsRules+"tests: [{tool: t, result: {mobile: '13812345678'}, absent: ['13812345678']}]\n")
	term.write("other.yaml", "version: 1\nrules: [{server: b, mask: [{use: builtin}]}]")
	term.write("auth.yaml", "version: 1\nrules: [{headers: {remove: [authorization]}}]")
	for want, args := range map[string]string{
		"no rule would apply":    "--mcp-code . --rules other.yaml",
		"Authorization carries":  "--mcp-function . --rules auth.yaml",
		"name the MCP server":    "",
		"can't be used together": "--mcp-code . --mcp-function .",
		"needs tesseract":        "--mcp-code . --media mask",
		"need --call":            "--mcp-code . --absent x",
		"a JSON object":          "--mcp-code . --call t --args [1]",
		"needs --mcp-function":   "--mcp-code . --open-server",
		"take a name only":       "--mcp-code . --env TOKEN=hunter2",
		"need --mcp-code":        "--mcp-function . --no-affinity",
		"come from a variable":   "--mcp-function . --mcp-header X-Key=hunter2",
		"no such file":           "--mcp-code ./missing",
		"not a Linux executable": "--mcp-code . --hook failing.yaml",
		"this test fails":        "--mcp-code . --rules failing.yaml",
	} {
		term.fails(want, append([]string{"deploy", "--name", "a"}, strings.Fields(args)...)...)
	}
	term.fails("this test fails", "package", "--rules", "failing.yaml", "--out", "hook.zip")
	term.neverSaid("hunter2")
	expect.Equal(term.t, []string(nil), term.cloud.Actions())
}

func testPackage(term *terminal) {
	term.env["PATH"] = "" // a static userhook needs no Go
	term.write("rules.yaml", smsRules)
	term.run("userhook", "package", "--rules", "rules.yaml", "--out", "a.zip")
	expect.Contains(term.t, term.said, "MCPHOOK_TOKEN, MCPHOOK_KEY, SMS_TOKEN")
	term.write("copy.yaml", smsRules)
	term.run("userhook", "package", "--rules", "copy.yaml", "--out", "b.zip", "--binary", term.env["USERHOOK"])
	a, _ := os.ReadFile(filepath.Join(term.dir, "a.zip"))
	b, _ := os.ReadFile(filepath.Join(term.dir, "b.zip"))
	expect.Equal(term.t, true, bytes.Equal(a, b))
	archive, err := zip.NewReader(bytes.NewReader(a), int64(len(a)))
	expect.OK(term.t, err)
	rules, _ := fs.ReadFile(archive, "rules.yaml")
	expect.Equal(term.t, smsRules, string(rules))
}

func testHooks(term *terminal) {
	term.env["MCPHOOK_TOKEN"] = "the-real-token"
	for rules, want := range map[string][]string{
		smsRules: {"POST_LIST_TOOLS", "PRE_CALL_TOOL", "POST_CALL_TOOL"},
		"version: 1\naudit: {in: none}\nrules: [{tools: [t], arguments: {a: 1}}]": {"PRE_CALL_TOOL"},
	} {
		term.write("rules.yaml", rules)
		hooks, err := gateway.ParseConfig([]byte(term.run("userhook", "hooks", "--url", "https://hook.test", "--rules", "rules.yaml")))
		expect.OK(term.t, err)
		var events []string
		for _, hook := range hooks {
			events = append(events, hook.Event)
			expect.Equal(term.t, "https://hook.test/hook 5s REPLACE_WITH_MCPHOOK_TOKEN", fmt.Sprintf("%s %s %s", hook.URL, hook.Timeout, hook.Headers["X-Hook-Token"]))
		}
		expect.Equal(term.t, want, events)
	}
	term.fails("starts with https://", "hooks", "--url", "hook.test/hook")
	term.fails("must not hold", "hooks", "--url", "https://hook.test/hook?token=the-real-token")
	term.neverSaid("the-real-token")
}

func TestWithoutGoPackageSaysHowToSupplyABinary(t *testing.T) {
	self, _ := os.Executable()
	if _, err := bundle.Binary(t.Context(), self); err == nil {
		t.Skip("this binary is static, so nothing needs building")
	}
	t.Setenv("PATH", "")
	_, err := linuxUserhook(t.Context(), "")
	expect.Contains(t, fmt.Sprint(err), "CGO_ENABLED=0 GOOS=linux GOARCH=amd64 go build")
}
