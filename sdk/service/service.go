// Package service serves hooks as userhook does: with its routes, audit log, metrics, reloading and shutdown.
//
//	s, err := service.New(service.Options{Rules: r}, myHook)
//	err = s.Run(ctx)
//
// The routes are POST /hook, GET /healthz and GET /metrics.
package service

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"os"
	"slices"

	"github.com/labstack/echo/v4"

	"github.com/mcphook/mcphook/internal/audit"
	"github.com/mcphook/mcphook/internal/json/arena"
	"github.com/mcphook/mcphook/internal/serve/auth"
	"github.com/mcphook/mcphook/internal/serve/loopback"
	"github.com/mcphook/mcphook/internal/serve/memory"
	"github.com/mcphook/mcphook/internal/text/secrets"
	"github.com/mcphook/mcphook/sdk"
	"github.com/mcphook/mcphook/sdk/rules"
)

// Options configures a [Service]. The zero value serves on loopback, and writes the audit log to standard output.
type Options struct {
	// Options are the handler's. Tokens default to those in MCPHOOK_TOKEN; with none, only this machine may
	// call, unless AllowAnonymous is set. The limits on bytes default to what the container or function has
	// memory for. Observe, if set, runs after the audit line is written.
	sdk.Options
	// Rules, if set, run after the hooks, and are reloaded when their file changes.
	Rules *rules.Rules

	// AuditLog is a file to append the audit log to. SIGHUP reopens it.
	AuditLog string
	// MaxAuditBytes, if above zero, bounds that file. A full audit.jsonl becomes audit.1.jsonl, in place of the last.
	MaxAuditBytes int64
	// AuditWriter gets the audit log if AuditLog is empty. The default is standard output.
	AuditWriter io.Writer
	// Log gets everything else, and never a payload value. The default is [slog.Default].
	Log *slog.Logger

	// NoMetrics saves counting calls, for a program that only uses Core and serves no routes.
	NoMetrics bool
	// Health, if set, is asked by /healthz, which fails with the text of its error.
	Health func(context.Context) error
	// Reloaded, if set, is called each time that new rules have taken effect.
	Reloaded func()

	// Listen is the address for Run. The default is 127.0.0.1:9000, or on Function Compute its port on all interfaces.
	Listen string
	// TLSCert and TLSKey are PEM files. With them, Run serves HTTPS.
	TLSCert, TLSKey string
}

// Service is an [http.Handler]. Most programs only call Run.
type Service struct {
	options Options
	core    sdk.Core
	routes  http.Handler
	audit   *audit.Log
	metrics *metrics

	hasUserCode bool // which may keep what it is given
}

// New returns a service that runs hooks in order, and then the rules.
func New(options Options, hooks ...sdk.Hook) (_ *Service, err error) {
	if options.Tokens == nil {
		options.Tokens = secrets.Split(os.Getenv("MCPHOOK_TOKEN"))
	}
	options.Log = cmp.Or(options.Log, slog.Default())
	s := &Service{options: options, hasUserCode: len(hooks) > 0 || options.Observe != nil}
	if options.Rules != nil {
		hooks = append(slices.Clip(hooks), options.Rules.Hook())
	}
	forHandler := fitLimits(options.Options, memory.Size(os.Getenv))
	forHandler.AllowAnonymous, forHandler.Observe = true, s.Observe // ServeHTTP keeps strangers out if there is no token
	s.core = forHandler.Core(hooks...)
	handler, err := sdk.NewHandler(forHandler, hooks...)
	if err != nil {
		return nil, err
	}
	tokens, err := auth.New(options.Tokens)
	if err != nil {
		return nil, err
	}
	if s.audit, err = openAuditLog(options); err != nil {
		return nil, fmt.Errorf("--audit-log: %w", err)
	}
	s.metrics, s.routes = newMetrics(handler.BytesInFlight), s.newRoutes(handler, tokens)
	s.announceRules()
	if options.Shadow {
		options.Log.Warn("SHADOW MODE: NOTHING IS MASKED OR BLOCKED; the audit log records what would have happened")
	}
	return s, nil
}

func openAuditLog(options Options) (*audit.Log, error) {
	if options.AuditLog != "" {
		return audit.Open(options.AuditLog, options.MaxAuditBytes, options.Log)
	}
	return audit.To(cmp.Or[io.Writer](options.AuditWriter, os.Stdout), options.Log), nil
}

func (s *Service) announceRules() {
	if s.options.Rules == nil {
		return
	}
	s.metrics.declareRules(s.options.Rules.Hits())
	for _, warning := range s.options.Rules.Warnings() {
		s.options.Log.Warn(warning)
	}
}

// Core returns a core for a door of your own, with the service's hooks, rules, limits, audit log and metrics.
func (s *Service) Core() sdk.Core { return s.core }

// Hooks returns the hooks and the rules, in order.
func (s *Service) Hooks() []sdk.Hook { return slices.Clone(s.core.Hooks) }

func (s *Service) admitsStrangers() bool {
	return s.options.AllowAnonymous || len(s.options.Tokens) > 0
}

// ServeHTTP serves the routes.
func (s *Service) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !s.admitsStrangers() && !loopback.IsHost(r.RemoteAddr) {
		http.Error(w, "this hook has no token, so it serves only its own machine", http.StatusForbidden)
		return
	}
	s.routes.ServeHTTP(w, r)
}

func (s *Service) newRoutes(hook http.Handler, tokens auth.Tokens) *echo.Echo {
	e := echo.New()
	e.POST("/hook", func(c echo.Context) error {
		request := c.Request()
		if !s.hasUserCode {
			memory, ctx := arena.Open(request.Context())
			defer memory.Close()
			request = request.WithContext(ctx)
		}
		hook.ServeHTTP(c.Response(), request)
		if c.Response().Status == http.StatusUnauthorized {
			s.metrics.unauthorized.Inc()
		}
		return nil
	})
	e.GET("/healthz", func(c echo.Context) error {
		if err := s.health(c.Request().Context()); err != nil {
			return c.String(http.StatusServiceUnavailable, err.Error()+"\n")
		}
		return c.String(http.StatusOK, "ok\n")
	})
	e.GET("/metrics", func(c echo.Context) error {
		if !tokens.Accept(c.Request().Header) {
			c.Response().Header().Set("WWW-Authenticate", "Bearer")
			return echo.ErrUnauthorized
		}
		s.metrics.handler.ServeHTTP(c.Response(), c.Request())
		return nil
	})
	return e
}

func (s *Service) health(ctx context.Context) error {
	if s.audit.Blocked() {
		return audit.ErrBlocked
	}
	if r := s.options.Rules; r != nil {
		if err := r.Check(ctx); err != nil {
			return err
		}
	}
	if s.options.Health != nil {
		return s.options.Health(ctx)
	}
	return nil
}

// Observe writes a report to the audit log and counts it. The routes and the service's Core call it themselves.
func (s *Service) Observe(ctx context.Context, r sdk.Report) error {
	line := audit.LineOf(r, s.options.Shadow)
	err := s.audit.Write(&line)
	if err == nil && r.Reason != "" {
		s.options.Log.Warn("refused a call", "event", r.Event, "reason", r.Reason, "audit_id", line.AuditID, "shadow", s.options.Shadow)
	}
	if err == nil && s.options.Observe != nil {
		err = s.options.Observe(ctx, r)
	}
	if err != nil {
		r.Outcome = sdk.Failed
	}
	if !s.options.NoMetrics {
		s.metrics.count(r, &line.Record)
	}
	return err
}

// Close closes the audit log's file. Run does so itself.
func (s *Service) Close() error { return s.audit.Close() }
