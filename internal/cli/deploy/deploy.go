package deploy

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcphook/mcphook/internal/cli/deploy/cloud"
)

// Result describes a working deployment. It holds no secret.
type Result struct {
	Tool   string `json:"tool"`
	ToolID string `json:"tool_id"`
	// URL is the address to give to MCP clients.
	URL        string       `json:"url"`
	Client     ClientConfig `json:"client"`
	Credential string       `json:"credential,omitzero"`
	// Open is true if a caller with no key got in.
	Open   bool                `json:"open"`
	Hook   string              `json:"hook"`
	Server string              `json:"server,omitzero"`
	Tools  []string            `json:"tools"`
	Call   *mcp.CallToolResult `json:"call,omitzero"`
}

// Deploy makes the cloud match spec and verifies the outcome. It may be run again after any failure.
func (d *Deployer) Deploy(ctx context.Context, spec Spec) (*Result, error) {
	if err := spec.Check(); err != nil {
		return nil, err
	}
	d.concealValues(spec.Hook.Env)
	d.concealValues(spec.Server.Env)
	d.concealHeaders(spec.ServerHeaders)
	d.cloud.Conceal(spec.ClientKey)
	r := &run{Deployer: d, spec: spec, result: Result{Tool: spec.Name, URL: d.cloud.ToolURL(spec.Name)}}
	for _, step := range []struct {
		name string
		do   func(context.Context) error
	}{
		{d.lookUpStep(spec.Name), r.lookUp},
		{"deploy the function " + hookName(spec.Name), r.putHook},
		{"set up the MCP server", r.putServer},
		{"deploy the tool " + spec.Name, r.putTool},
		{"verify through " + r.result.URL, r.verify},
	} {
		if err := d.step(ctx, step.name, step.do); err != nil {
			return nil, err
		}
	}
	r.result.Client = r.clientConfig()
	return &r.result, nil
}

// run carries what one step of Deploy learns to the next.
type run struct {
	*Deployer
	spec Spec
	// stored is the tool as last read before this run changes it, or zero.
	stored    cloud.Tool
	hookToken string
	// The MCP server is code, or else is at serverURL. It has a serverToken if it is our function.
	code                   cloud.Object
	serverURL, serverToken string
	// Clients send key in keyHeader, after keyPrefix. Each is empty if it is not known.
	keyHeader, keyPrefix, key string
	newCredential             *cloud.Credential
	hasAffinity               bool
	result                    Result
}

// lookUp finds a name that is taken, or a credential that will not do, before anything has been changed.
func (r *run) lookUp(ctx context.Context) error {
	tool, err := r.ownTool(ctx, r.spec.Name)
	if err != nil {
		return err
	}
	if tool != nil {
		r.stored = tool.Tool
	}
	if err := r.lookUpCredential(ctx); err != nil {
		return err
	}
	if _, err := r.ownFunction(ctx, hookName(r.spec.Name)); err != nil {
		return err
	}
	name := serverName(r.spec.Name)
	if r.spec.Mode == OwnFunction {
		_, err := r.ownFunction(ctx, name)
		return err
	}
	unused, err := r.cloud.GetFunction(ctx, name)
	if unused != nil && isOurs(unused.Description) {
		r.warn("the function %s from an earlier deploy is no longer used, and stays until destroy", name)
	}
	return err
}

func megabytes(zip []byte) float64 { return float64(len(zip)) / 1e6 }
