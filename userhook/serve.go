package main

import (
	"context"

	"github.com/mcphook/mcphook/sdk"
	"github.com/mcphook/mcphook/sdk/service"
)

type serveCommand struct {
	Listen string `env:"MCPHOOK_LISTEN" placeholder:"ADDR" help:"Address to serve on. The default is 127.0.0.1:9000, or on Function Compute its port on all interfaces."`
	rulesFlags
	placeholderFlags
	AllowAnonymous bool   `env:"MCPHOOK_ALLOW_ANONYMOUS" help:"Serve off loopback without MCPHOOK_TOKEN."`
	Shadow         bool   `env:"MCPHOOK_SHADOW" help:"Change and block nothing; only record what would have happened."`
	AuditLog       string `env:"MCPHOOK_AUDIT_LOG" placeholder:"FILE" help:"Append the audit log here, not to standard output. SIGHUP reopens it."`
	TLSCert        string `env:"MCPHOOK_TLS_CERT" name:"tls-cert" and:"tls" placeholder:"FILE" help:"Serve HTTPS with this PEM certificate chain."`
	TLSKey         string `env:"MCPHOOK_TLS_KEY" name:"tls-key" and:"tls" placeholder:"FILE" help:"The certificate's PEM private key."`

	MaxPayloadBytes  int `env:"MCPHOOK_MAX_PAYLOAD_BYTES" placeholder:"N" help:"Refuse larger payloads (default 32 MiB, or less if memory is short)."`
	MaxBytesInFlight int `env:"MCPHOOK_MAX_BYTES_IN_FLIGHT" placeholder:"N" help:"Make calls wait beyond this many payload bytes at once (default 32 MiB, or less if memory is short)."`
	MaxDepth         int `env:"MCPHOOK_MAX_DEPTH" placeholder:"N" help:"Refuse JSON that is nested deeper (default 256)."`
}

func (*serveCommand) Help() string {
	return `Serves POST /hook, GET /healthz and GET /metrics. A rules file is reloaded when it changes.

Example:

    MCPHOOK_TOKEN=secret userhook serve --listen :9000 --rules rules.yaml`
}

func (c *serveCommand) Run(ctx context.Context) error {
	logToStderr()
	ruleOptions, err := c.forService(ctx)
	if err != nil {
		return err
	}
	if ruleOptions.Vault != nil {
		defer ruleOptions.Vault.Close()
	}
	rules, err := c.live(ctx, ruleOptions)
	if err != nil {
		return err
	}
	s, err := service.New(service.Options{
		Options: sdk.Options{
			AllowAnonymous: c.AllowAnonymous, Shadow: c.Shadow,
			MaxPayloadBytes: c.MaxPayloadBytes, MaxBytesInFlight: c.MaxBytesInFlight, MaxDepth: c.MaxDepth,
		},
		Rules: rules, AuditLog: c.AuditLog, Listen: c.Listen, TLSCert: c.TLSCert, TLSKey: c.TLSKey,
	})
	if err != nil {
		return err
	}
	return s.Run(ctx)
}
