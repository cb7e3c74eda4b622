package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"golang.org/x/term"

	"github.com/mcphook/mcphook/internal/policy"
	"github.com/mcphook/mcphook/internal/policy/rulesfile"
	"github.com/mcphook/mcphook/internal/policy/trial"
	"github.com/mcphook/mcphook/internal/vault"
)

type maskCommand struct {
	rulesFlags
	Tool    string            `placeholder:"NAME" help:"The tool that gave the sample, for blocks with tools."`
	Server  string            `placeholder:"NAME" help:"The server that gave it, if the file names several."`
	Caller  map[string]string `placeholder:"HEADER=VALUE" help:"A request header, for blocks with caller."`
	Explain bool              `help:"List each change, each value spared and each rule that matched nothing, on standard error."`
	File    string            `arg:"" optional:"" help:"The sample. The default is standard input."`
}

func (*maskCommand) Help() string {
	return `The sample may be tool data, a tool result, a JSON-RPC reply, an SSE capture or plain text, and is printed in the same form with no audit ID. For a whole hook payload, its response body is printed. A PNG or JPEG image is printed with boxes over what the rules select, which needs tesseract.

Example:

    echo '{"phone": "13812345678"}' | userhook mask --explain
    userhook mask shot.png > masked.png`
}

func (c *maskCommand) Run(ctx context.Context) error {
	p, err := c.policy()
	if err != nil {
		return err
	}
	sample, err := readSample(ctx, c.File)
	if err != nil {
		return err
	}
	if sample.Form == trial.Picture && term.IsTerminal(int(os.Stdout.Fd())) {
		return errors.New("the result is an image; send it to a file, as in: userhook mask shot.png > masked.png")
	}
	masked, err := trial.Mask(ctx, p, trial.Call{Server: c.Server, Tool: c.Tool, Caller: c.Caller}, sample, c.Explain)
	if err != nil {
		return err
	}
	if _, err := os.Stdout.Write(masked.Output); err != nil {
		return err
	}
	if sample.Form != trial.Payload {
		c.noteScopes(p.File)
	}
	if c.Explain {
		explain(ctx, os.Stderr, paletteFor(os.Stderr), p.File, sample, masked)
	}
	return nil
}

// noteScopes says where a missing flag makes the result differ from a real call's.
func (c *maskCommand) noteScopes(file *rulesfile.File) {
	var byTool, byCaller, byServer bool
	for _, b := range file.Blocks {
		if b.Mask != nil {
			byTool, byCaller, byServer = byTool || b.Tools != nil, byCaller || b.Caller != nil, byServer || b.Servers != nil
		}
	}
	if byTool && c.Tool == "" {
		note("blocks with tools were left out; name the tool with --tool")
	}
	if byCaller && c.Caller == nil {
		note("blocks with caller were left out; give the header with --caller")
	}
	if byServer && c.Server == "" && file.OnlyServer() == "" {
		note("every server's masks were applied; name the server with --server")
	}
}

func note(message string) { fmt.Fprintln(os.Stderr, "userhook: note:", message) }

// policy uses the real key, so that tokens are the real ones, but does without the variables that are not set.
// Its vault is a throwaway one.
func (c *maskCommand) policy() (*policy.Policy, error) {
	env, err := realEnv()
	if err != nil {
		return nil, err
	}
	offline := rulesfile.Offline()
	env.Getenv = func(name string) string { return cmp.Or(os.Getenv(name), offline.Getenv(name)) }
	env.Vault = rulesfile.VaultOver(vault.Temporary(), cmp.Or(env.Keys, offline.Keys))
	text, err := c.text()
	if err != nil {
		return nil, err
	}
	if c.Reversible && os.Getenv(vaultVariable) != "" {
		text = text.WithPlaceholders()
	}
	return policy.Load(text, env)
}

func readSample(ctx context.Context, path string) (trial.Sample, error) {
	file, name := os.Stdin, "standard input"
	if path != "" && path != "-" {
		var err error
		if file, err = os.Open(path); err != nil {
			return trial.Sample{}, err
		}
		defer file.Close()
		name = path
	}
	// A read from a terminal cannot be cancelled.
	defer context.AfterFunc(ctx, func() { os.Exit(1) })()
	sample, err := trial.ReadSample(file)
	if err == nil && len(bytes.TrimSpace(sample.Data)) == 0 {
		err = errors.New("the sample is empty")
	}
	if err != nil {
		return sample, fmt.Errorf("%s: %w", name, err)
	}
	if sample.Form == trial.BrokenJSON {
		note(fmt.Sprintf("%s was read as %s", name, sample.Form))
	}
	return sample, nil
}
