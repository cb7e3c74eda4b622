package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"net/http"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"syscall"
	"time"

	"github.com/mcphook/mcphook/internal/guard"
	"github.com/mcphook/mcphook/internal/guard/process"
	"github.com/mcphook/mcphook/internal/serve/listen"
	"github.com/mcphook/mcphook/internal/serve/memory"
	"github.com/mcphook/mcphook/internal/serve/stall"
	"github.com/mcphook/mcphook/internal/vault"
	"github.com/mcphook/mcphook/sdk"
	"github.com/mcphook/mcphook/sdk/service"
)

type guardCommand struct {
	Command []string `arg:"" optional:"" passthrough:"partial" help:"The stdio server's command line, after --."`
	rulesFlags
	placeholderFlags
	Server   string `env:"MCPHOOK_SERVER" placeholder:"NAME" help:"The server's name, for rules, the vault and the audit log."`
	Shadow   bool   `env:"MCPHOOK_SHADOW" help:"Change and block nothing; only record what would have happened."`
	AuditLog string `env:"MCPHOOK_AUDIT_LOG" placeholder:"FILE" help:"Append the audit log here; - is standard error. The default is a file beside the key or, with --upstream, standard output. SIGHUP reopens it."`

	MaxPayloadBytes  int    `env:"MCPHOOK_MAX_PAYLOAD_BYTES" placeholder:"N" help:"Refuse larger messages (default 32 MiB, or less if memory is short)."`
	MaxBytesInFlight int    `env:"MCPHOOK_MAX_BYTES_IN_FLIGHT" placeholder:"N" help:"Make messages wait beyond this many bytes at once (default 32 MiB, or less if memory is short)."`
	MaxAuditBytes    *int64 `env:"MCPHOOK_MAX_AUDIT_BYTES" placeholder:"N" help:"Start a new audit file at this size and keep only the one before; 0 for no limit (default 32 MiB, and none with --upstream)."`
	MaxCalls         int    `env:"MCPHOOK_MAX_CALLS" placeholder:"N" help:"Refuse calls beyond this many in flight (default 1024)."`
	MaxDepth         int    `env:"MCPHOOK_MAX_DEPTH" placeholder:"N" help:"Refuse JSON that is nested deeper (default 256)."`

	Upstream       string   `group:"Streamable HTTP" env:"MCPHOOK_UPSTREAM" placeholder:"URL" help:"The server's URL, in place of a command."`
	Listen         string   `group:"Streamable HTTP" env:"MCPHOOK_LISTEN" placeholder:"ADDR" help:"Address to serve on (default 127.0.0.1:8080)."`
	AllowOrigin    []string `group:"Streamable HTTP" env:"MCPHOOK_ALLOW_ORIGIN" placeholder:"ORIGIN" help:"Let these web pages call, and on loopback accept their hosts as Host."`
	AllowAnonymous bool     `group:"Streamable HTTP" env:"MCPHOOK_ALLOW_ANONYMOUS" help:"Serve off loopback without MCPHOOK_TOKEN."`
	TLSCert        string   `group:"Streamable HTTP" env:"MCPHOOK_TLS_CERT" name:"tls-cert" and:"tls" placeholder:"FILE" help:"Serve HTTPS with this PEM certificate chain."`
	TLSKey         string   `group:"Streamable HTTP" env:"MCPHOOK_TLS_KEY" name:"tls-key" and:"tls" placeholder:"FILE" help:"The certificate's PEM private key."`
}

func (*guardCommand) Help() string {
	return `With no rules file, personal data and secrets become placeholders such as EMAIL_483920175512, and the server gets the real values back. Its standard error is masked too. A rules file is reloaded when it changes. The key is MCPHOOK_KEY, or else one that the guard makes and keeps.

Examples:

    userhook guard -- npx -y @modelcontextprotocol/server-filesystem ~/files
    userhook guard --upstream http://127.0.0.1:8000/mcp --listen 127.0.0.1:8080`
}

func (c *guardCommand) Run(ctx context.Context) error {
	if len(c.Command) > 0 && c.Command[0] == "--" {
		c.Command = c.Command[1:]
	}
	isStdio := len(c.Command) > 0
	if isStdio == (c.Upstream != "") {
		return errors.New("give the server as a command after --, or as --upstream URL, and not both")
	}
	// Some clients never read standard error, and its pipe then fills.
	stderr := stall.Dropping(os.Stderr)
	slog.SetDefault(slog.New(slog.NewTextHandler(stderr, nil)))
	// Writing to a closed stream must not end the guard before its server. Unlike Ignore, this is not inherited.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ruleOptions, err := c.ruleOptions(ctx)
	if err != nil {
		return err
	}
	defer ruleOptions.Vault.Close()
	go (*vault.Vault)(ruleOptions.Vault).Prepare(ctx) // while the server starts
	rules, err := c.live(ctx, ruleOptions)
	if err != nil {
		return err
	}
	var g *guard.Guard
	size := memory.Size(os.Getenv)
	limit := guard.LimitFor(size)
	options := service.Options{
		Options: sdk.Options{
			Shadow: c.Shadow, AllowAnonymous: c.AllowAnonymous,
			MaxPayloadBytes: cmp.Or(c.MaxPayloadBytes, limit), MaxBytesInFlight: cmp.Or(c.MaxBytesInFlight, limit), MaxDepth: c.MaxDepth,
		},
		Rules: rules, Reloaded: func() { g.AnnounceTools() }, NoMetrics: isStdio,
	}
	if err := c.chooseAuditLog(&options); err != nil {
		return err
	}
	s, err := service.New(options)
	if err != nil {
		return err
	}
	defer s.Close()
	core := s.Core()
	core.Sealer = ruleOptions.Keys.Sealer()
	if g, err = guard.New(guard.Options{Core: core, Server: c.Server, ToolsMayChange: c.Rules != "", MaxCalls: c.MaxCalls}); err != nil {
		return err
	}
	memory.StayWithin(cmp.Or(size, g.Memory()))
	go s.Watch(ctx)
	if isStdio {
		return c.relayStdio(ctx, g, stderr)
	}
	return c.relayHTTP(ctx, g, s)
}

func (c *guardCommand) relayStdio(ctx context.Context, g *guard.Guard, stderr io.Writer) error {
	cmd := exec.Command(c.Command[0], c.Command[1:]...)
	cmd.Env = serverEnvironment()
	// Messages are masked one after another, so more threads would only cost memory and wake-ups. At the start
	// they are needed: the wait for the server's exit would hold the only one for up to 20 ms, until Go notices.
	if os.Getenv("GOMAXPROCS") == "" {
		time.AfterFunc(250*time.Millisecond, func() { runtime.GOMAXPROCS(1) })
	}
	server, err := process.Start(cmd)
	if err != nil {
		return startError{c.Command[0], err}
	}
	in, done := process.OwnInput()
	code := g.Stdio(ctx, guard.Client{In: in, Out: os.Stdout, Err: stderr}, server)
	if done(); code != 0 {
		os.Exit(code) // an error would add a line of the guard's to what the server said
	}
	return nil
}

// A startError has the exit code that a shell would give.
type startError struct {
	program string
	cause   error
}

func (e startError) isMissing() bool {
	return errors.Is(e.cause, exec.ErrNotFound) || errors.Is(e.cause, fs.ErrNotExist)
}

func (e startError) Error() string {
	if e.isMissing() {
		return fmt.Sprintf("cannot find the server's program %q; give its full path, since a client may have its own PATH", e.program)
	}
	return fmt.Sprintf("cannot start the server's program %q: %v", e.program, cmp.Or(errors.Unwrap(e.cause), e.cause))
}

func (e startError) ExitCode() int {
	if e.isMissing() {
		return 127
	}
	return 126
}

func (c *guardCommand) relayHTTP(ctx context.Context, g *guard.Guard, s *service.Service) error {
	address, err := listen.Address(cmp.Or(c.Listen, "127.0.0.1:8080"), os.Getenv, c.AllowAnonymous || hookTokens() != nil)
	if err != nil {
		return err
	}
	relay, err := g.HTTP(ctx, guard.HTTPOptions{Upstream: c.Upstream, Tokens: hookTokens(), Origins: c.AllowOrigin, Loopback: address.IP.IsLoopback()})
	if err != nil {
		return err
	}
	routes := http.NewServeMux()
	routes.Handle("/", relay)
	routes.Handle("GET /healthz", s)
	routes.Handle("GET /metrics", s)
	listener, url, err := listen.Open(address, c.TLSCert, c.TLSKey)
	if err != nil {
		return err
	}
	slog.Info("the guard is listening", "url", url+guard.Path)
	return listen.Serve(ctx, listener, routes)
}
