package service

import (
	"context"
	"os"
	"os/signal"
	"runtime"
	"sync"
	"syscall"
	"time"

	"github.com/mcphook/mcphook/internal/serve/listen"
	"github.com/mcphook/mcphook/internal/serve/memory"
)

const (
	reloadInterval = 500 * time.Millisecond
	// The live heap is tiny, so the collector would run every few calls. Memory that is allocated and
	// never touched spaces it out without becoming resident, and unlike GOGC it adds no more under load.
	ballastBytes = 16 << 20
)

// Run serves until ctx ends or the process gets SIGINT or SIGTERM, and then lets the calls in flight finish.
// It is meant to be the whole of a program: it handles signals and, unless GOMEMLIMIT is set, sets Go's memory limit.
func (s *Service) Run(ctx context.Context) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // so that a second signal ends the process at once
	defer stop()
	defer s.Close()
	// With SIGPIPE ignored, a closed standard output refuses calls instead of ending the process.
	signal.Ignore(syscall.SIGPIPE)
	hangups := notifyOfHangups()
	defer signal.Stop(hangups)

	address, err := listen.Address(s.options.Listen, os.Getenv, s.admitsStrangers())
	if err != nil {
		return err
	}
	listener, url, err := listen.Open(address, s.options.TLSCert, s.options.TLSKey)
	if err != nil {
		return err
	}
	memory.StayWithin(memory.Size(os.Getenv))
	defer runtime.KeepAlive(make([]byte, ballastBytes))
	name := "none"
	if r := s.options.Rules; r != nil {
		name = r.Name()
	}
	s.options.Log.Info("userhook is listening", "url", url+"/hook", "rules", name)
	go s.watch(ctx, reloadInterval, hangups)
	return listen.Serve(ctx, listener, s)
}

// Watch reloads the rules when their file changes and, after reopening the audit log, on each SIGHUP.
// It returns when ctx ends. Run does this itself.
func (s *Service) Watch(ctx context.Context) {
	hangups := notifyOfHangups()
	defer signal.Stop(hangups)
	s.watch(ctx, reloadInterval, hangups)
}

func notifyOfHangups() chan os.Signal {
	hangups := make(chan os.Signal, 1)
	signal.Notify(hangups, syscall.SIGHUP)
	return hangups
}

func (s *Service) watch(ctx context.Context, interval time.Duration, hangups <-chan os.Signal) {
	var polling sync.WaitGroup
	defer polling.Wait()
	r := s.options.Rules
	if r != nil {
		polling.Go(func() { r.Watch(ctx, interval, s.reloaded) })
	}
	for {
		select {
		case <-ctx.Done():
			return
		case <-hangups:
		}
		if err := s.audit.Reopen(); err != nil {
			s.options.Log.Error("cannot reopen the audit log", "error", err)
		}
		if r != nil {
			s.reloaded(r.Reload(ctx))
		}
	}
}

func (s *Service) reloaded(err error) {
	if err != nil {
		s.metrics.reloads.WithLabelValues("failed").Inc()
		s.options.Log.Error("keeping the old rules", "error", err)
		return
	}
	s.announceRules()
	s.metrics.reloads.WithLabelValues("ok").Inc()
	s.options.Log.Info("reloaded the rules", "rules", s.options.Rules.Name(), "events", s.options.Rules.Events())
	if s.options.Reloaded != nil {
		s.options.Reloaded()
	}
}
