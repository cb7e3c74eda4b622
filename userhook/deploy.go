package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mcphook/mcphook/internal/cli/deploy"
	"github.com/mcphook/mcphook/internal/cli/deploy/bundle"
	"github.com/mcphook/mcphook/internal/cli/deploy/cloud"
	"github.com/mcphook/mcphook/internal/policy"
	"github.com/mcphook/mcphook/internal/policy/rulesfile"
)

type cloudFlags struct {
	Name    string        `required:"" placeholder:"NAME" help:"The AgentRun tool's name. The functions are NAME-hook and NAME-server."`
	Region  string        `placeholder:"ID" help:"The default is AGENTRUN_REGION, or cn-hangzhou."`
	EnvFile string        `placeholder:"FILE" help:"Read unset variables from this file. The default is .env, if there is one."`
	Wait    time.Duration `default:"5m" help:"How long to wait for each thing to be ready."`
}

func (c cloudFlags) connect(getenv func(string) string) (*deploy.Deployer, error) {
	account, err := cloud.LoadAccount(getenv, c.Region)
	if err != nil {
		return nil, err
	}
	return deploy.New(account, os.Stderr, c.Wait), nil
}

type deployCommand struct {
	cloudFlags

	MCPURL      string `name:"mcp-url" xor:"server" placeholder:"URL" help:"Use an MCP server that is already running (mcp_remote)."`
	MCPFunction string `name:"mcp-function" xor:"server" placeholder:"PROGRAM" help:"Run this MCP server as a function (mcp_remote)."`
	MCPCode     string `name:"mcp-code" xor:"server" placeholder:"PROGRAM" help:"Upload this MCP server into AgentRun (mcp_code)."`

	Credential string   `placeholder:"NAME" help:"Admit only callers who have this AgentRun credential's key. If there is no such credential, it is made from MCPHOOK_CLIENT_KEY."`
	MCPHeader  []string `name:"mcp-header" sep:"none" placeholder:"NAME=VALUE" help:"Send this header to the MCP server, as in 'Authorization=Bearer $${CRM_KEY}'. The value must name a variable; an empty one removes the header."`
	Affinity   *bool    `negatable:"" help:"Keep each session of --mcp-code on one instance. It starts on; a stateless server should turn it off."`

	shippedRules
	Hook       string   `xor:"hook" placeholder:"PROGRAM" help:"Deploy your own hook in place of userhook, on all four events."`
	Binary     string   `xor:"hook" type:"existingfile" placeholder:"FILE" help:"A static linux/amd64 userhook. The default is this one, or else one built from the source."`
	Env        []string `placeholder:"NAME" help:"Copy this variable to the hook. Those that the rules use are copied anyway."`
	ServerEnv  []string `placeholder:"NAME" help:"Copy this variable to the MCP server."`
	OpenServer bool     `help:"Leave --mcp-function open to anonymous callers, who bypass the hook."`

	CPU         float64       `name:"cpu" placeholder:"N" help:"The hook's vCPUs. A new hook is sized for the largest payload that it admits; an old one keeps its size."`
	Memory      int           `placeholder:"MB" help:"The hook's memory. Given only one of --cpu and --memory, the other follows as far as it must."`
	HookTimeout time.Duration `placeholder:"DURATION" help:"How long AgentRun waits for the hook. The default is 5s, or a longer one that the tool has."`

	Call   string   `placeholder:"TOOL" help:"Call this tool once through the deployment, and print the result."`
	Args   string   `placeholder:"JSON" help:"That call's arguments."`
	Absent []string `sep:"none" placeholder:"TEXT" help:"Fail if that call's result holds this text."`
	DryRun bool     `help:"Print the plan, with no credentials and no network."`
}

func (*deployCommand) Help() string {
	return `Puts the hook on Function Compute, creates the tool and tries it with an MCP client. Run it again to update, or to finish after a failure. A PROGRAM is a Go main package or a static linux/amd64 binary.

Without --credential, anyone who knows the account ID and the tool's name can call it.

It needs ALIBABA_CLOUD_UID, ALIBABA_CLOUD_ACCESS_KEY_ID and ALIBABA_CLOUD_ACCESS_KEY_SECRET. It has been tested against local fakes only, never on Alibaba Cloud.

Example:

    userhook deploy --name orders --credential agents \
      --mcp-code ./examples/orderdesk --no-affinity \
      --call get_order --args '{"order_id": "ORDER-1001"}'`
}

func (c *deployCommand) Run(ctx context.Context) error {
	if err := c.checkFlags(); err != nil {
		return err
	}
	getenv, err := deploy.Environment(c.EnvFile)
	if err != nil {
		return err
	}
	rules, shipped, err := c.load(ctx)
	if err != nil {
		return err
	}
	if err := cmp.Or(shipped.Check(), c.checkRules(rules.File)); err != nil {
		return err
	}
	spec, err := c.spec(rules, getenv)
	if err != nil {
		return err
	}
	if c.DryRun {
		fmt.Printf("In %s, deploy would:\n", cmp.Or(c.Region, cloud.Region(getenv)))
		for i, step := range spec.Plan() {
			fmt.Printf("%d. %s\n", i+1, step)
		}
		return nil
	}
	deployer, err := c.connect(getenv)
	if err != nil {
		return err
	}
	if err := c.build(ctx, &spec, shipped); err != nil {
		return err
	}
	result, err := deployer.Deploy(ctx, spec)
	if err != nil {
		return err
	}
	return printIndented(result)
}

func (c *deployCommand) checkFlags() error {
	switch {
	case c.MCPURL+c.MCPFunction+c.MCPCode == "": // kong's usage line would show all three as required
		return errors.New("name the MCP server with --mcp-url, --mcp-function or --mcp-code")
	case c.Call == "" && (c.Args != "" || c.Absent != nil):
		return errors.New("--args and --absent need --call")
	case c.OpenServer && c.MCPFunction == "":
		return errors.New("--open-server needs --mcp-function")
	case c.ServerEnv != nil && c.MCPURL != "":
		return errors.New("--server-env cannot reach a server that is given by --mcp-url")
	case c.Affinity != nil && c.MCPCode == "":
		return errors.New("--affinity and --no-affinity need --mcp-code")
	case strings.Contains(strings.Join(slices.Concat(c.Env, c.ServerEnv), ""), "="):
		return errors.New("--env and --server-env take a name only; put the value in the environment or in .env")
	}
	for _, program := range []string{c.Hook, c.MCPFunction, c.MCPCode} {
		// Anything else may be an import path, which only a build can check.
		if strings.HasPrefix(program, ".") || filepath.IsAbs(program) {
			if _, err := os.Stat(program); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkRules finds rules that pass their tests and yet would not work in this deployment.
func (c *deployCommand) checkRules(file *rulesfile.File) error {
	applies := false
	for _, block := range file.Blocks {
		if block.Servers != nil && !block.Servers.Match(c.Name) {
			fmt.Fprintf(os.Stderr, "warning: %s: this block will not apply, because its server does not match --name %s\n", block.Source, c.Name)
			continue
		}
		applies = true
		if block.Media == rulesfile.MaskMedia && c.Hook == "" {
			return errors.New("masking images needs tesseract, which the hook's function lacks; withhold or keep them")
		}
		editsAuthorization := block.SetHeaders.Get("Authorization") != "" || slices.Contains(block.RemoveHeaders, "Authorization")
		if editsAuthorization && c.MCPFunction != "" && !c.OpenServer {
			return fmt.Errorf("%s: Authorization carries the token that lets AgentRun into the MCP function; "+
				"use another header, or --open-server if the server checks callers itself", block.Source)
		}
	}
	if !applies {
		return fmt.Errorf("no rule would apply: a block's server is the tool's name, and none matches --name %s", c.Name)
	}
	return nil
}

// spec lacks only the zips.
func (c *deployCommand) spec(rules *policy.Policy, getenv func(string) string) (deploy.Spec, error) {
	var unset []string
	need := func(name string) string {
		value := getenv(name)
		if value == "" {
			unset = append(unset, name)
		}
		return value
	}
	values := func(names []string) map[string]string {
		env := map[string]string{}
		for _, name := range names {
			env[name] = need(name)
		}
		return env
	}
	// In a dry run, a header whose variable is unset must not look like one to remove.
	headers, err := deploy.ParseHeaders(c.MCPHeader, func(name string) string { return cmp.Or(need(name), "unset") })
	if err != nil {
		return deploy.Spec{}, fmt.Errorf("--mcp-header: %w", err)
	}
	spec := deploy.Spec{
		Name: c.Name, Events: rules.Events(), ServerURL: c.MCPURL, OpenServer: c.OpenServer, ServerHeaders: headers, Affinity: c.Affinity,
		Credential: c.Credential, ClientKey: strings.TrimSpace(getenv(deploy.ClientKeyVariable)),
		HookSize: deploy.Size{CPU: c.CPU, MemoryMB: c.Memory}, HookTimeout: c.HookTimeout,
		Hook:   deploy.Program{Env: values(slices.Concat(rules.File.Variables, c.Env))},
		Server: deploy.Program{Env: values(c.ServerEnv)},
	}
	if unset != nil && !c.DryRun {
		return spec, fmt.Errorf("set %s in the environment or in a .env file, for deploy to pass on", strings.Join(unset, ", "))
	}
	if err := passVault(spec.Hook.Env, rules.File, getenv(vaultVariable)); err != nil && !c.DryRun {
		return spec, err
	}
	switch {
	case c.MCPFunction != "":
		spec.Mode = deploy.OwnFunction
	case c.MCPCode != "":
		spec.Mode = deploy.CodePackage
	}
	if c.Hook != "" {
		spec.Events = []string{"PRE_LIST_TOOLS", "POST_LIST_TOOLS", "PRE_CALL_TOOL", "POST_CALL_TOOL"}
	}
	if c.Call != "" {
		audited := c.Hook == "" && rules.File.Audit != rulesfile.AuditNone
		spec.Call = &deploy.Call{Tool: c.Call, Arguments: []byte(cmp.Or(c.Args, "{}")), Absent: c.Absent, Audited: audited}
	}
	return spec, spec.Check()
}

// passVault gives the hook a vault that its instances can share. A file would go with the instance that wrote it,
// and its placeholders could not be restored.
func passVault(env map[string]string, file *rulesfile.File, location string) error {
	switch location = strings.TrimSpace(location); {
	case strings.HasPrefix(location, "redis://"), strings.HasPrefix(location, "rediss://"):
		env[vaultVariable] = location
	case file.MakesPlaceholders() || env[vaultVariable] != "":
		return errors.New("the hook's instances must share their vault; set " + vaultVariable + " to a redis:// or rediss:// URL that they can reach")
	}
	return nil
}

// build makes both zips before the cloud is touched, so that a compile error changes nothing.
func (c *deployCommand) build(ctx context.Context, spec *deploy.Spec, rules bundle.Rules) error {
	fmt.Fprintln(os.Stderr, "Build and pack the code")
	binary, err := linuxUserhook(ctx, cmp.Or(c.Hook, c.Binary))
	if err != nil {
		return err
	}
	if spec.Hook.Zip, err = bundle.Zip(binary, rules); err != nil || spec.Mode == deploy.ExistingURL {
		return err
	}
	if binary, err = bundle.Binary(ctx, cmp.Or(c.MCPFunction, c.MCPCode)); err != nil {
		return err
	}
	spec.Server.Zip, err = bundle.Zip(binary, bundle.Rules{})
	return err
}
