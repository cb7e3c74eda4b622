// Command userhook keeps personal data and secrets from an AI agent, as a guard before any MCP server or as a hook for AgentRun.
package main

import (
	"context"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/alecthomas/kong"

	"github.com/mcphook/mcphook/internal/serve/memory"
)

// version is set when a release is built.
var version string

const description = `Keeps personal data and secrets in MCP messages from an AI agent, as a guard before any MCP server or as a hook for AgentRun.

Secrets are never flags. MCPHOOK_TOKEN admits callers, and MCPHOOK_KEY makes placeholders and tokens; the guard keeps a key of its own.

Examples:

    echo '{"phone": "13812345678"}' | userhook mask
    userhook guard -- npx -y @modelcontextprotocol/server-filesystem ~/files
    userhook serve --rules rules.yaml`

type cli struct {
	Version kong.VersionFlag `help:"Print the version."`

	Guard  guardCommand  `cmd:"" group:"Any MCP server" help:"Stand between an MCP client and its server, and mask every message."`
	Wrap   wrapCommand   `cmd:"" group:"Any MCP server" help:"Put the guard into a client's configuration, or list the configurations."`
	Unwrap unwrapCommand `cmd:"" group:"Any MCP server" help:"Take the guard out of a client's configuration."`

	Serve   serveCommand   `cmd:"" group:"AgentRun" default:"withargs" help:"Serve the hook. This is the default command."`
	Deploy  deployCommand  `cmd:"" group:"AgentRun" help:"Create or update the hook and its AgentRun tool."`
	Destroy destroyCommand `cmd:"" group:"AgentRun" help:"Remove what deploy made."`
	Hooks   hooksCommand   `cmd:"" group:"AgentRun" help:"Print the hook configuration that the rules need."`
	Package packageCommand `cmd:"" group:"AgentRun" help:"Write a zip for Function Compute."`

	Mask       maskCommand       `cmd:"" group:"Rules" help:"Print a file, a screenshot or standard input masked."`
	Init       initCommand       `cmd:"" group:"Rules" help:"Print a starting rules file."`
	Test       testCommand       `cmd:"" group:"Rules" help:"Check a rules file and run its tests."`
	Playground playgroundCommand `cmd:"" group:"Rules" help:"Serve a local page for trying rules."`

	Report reportCommand `cmd:"" group:"Operations" help:"Say from audit logs which personal data each tool returned."`
	Reveal revealCommand `cmd:"" group:"Operations" help:"Turn placeholders and tokens back into their values."`
	Vault  vaultCommand  `cmd:"" group:"Operations" help:"Count or erase the values that placeholders stand for."`
	Keygen keygenCommand `cmd:"" group:"Operations" help:"Print a new key."`
}

func main() {
	memory.PutOffCollecting()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // so that a second signal ends the process at once
	parsed := parse(kong.Name("userhook"), kong.BindTo(ctx, (*context.Context)(nil)))
	parsed.FatalIfErrorf(parsed.Run())
}

// parse first tries the two commands whose start a caller waits for, since reading the tags of all takes
// milliseconds. Help, mistakes and the other commands go to the whole grammar.
func parse(options ...kong.Option) *kong.Context {
	var awaited struct {
		Guard guardCommand `cmd:""`
		Serve serveCommand `cmd:"" default:"withargs"`
	}
	if parsed, err := kong.Must(&awaited, append(options, kong.NoDefaultHelp())...).Parse(os.Args[1:]); err == nil {
		return parsed
	}
	return kong.Parse(&cli{}, append(options,
		kong.Description(description), kong.Vars{"version": "userhook " + buildVersion()}, kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
	)...)
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}
