package main

import (
	"context"
	"errors"
	"os"
	"slices"
	"time"

	"github.com/prometheus/procfs"
)

// rest is how long the guard is left alone before it counts as idle.
const rest = 5 * time.Second

// compare measures the direct route, and one through each of the guards.
func (c cli) compare(ctx context.Context, row string, guards []string, dir string) (direct *route, guarded []*route, err error) {
	direct = &route{overHTTP: row == "HTTP"}
	for _, userhook := range guards {
		r := &route{userhook: userhook, overHTTP: direct.overHTTP}
		if r.home, err = os.MkdirTemp(dir, row); err != nil {
			return nil, nil, err
		}
		guarded = append(guarded, r)
	}
	all := append([]*route{direct}, guarded...)
	defer func() {
		for _, r := range all {
			r.stop()
		}
	}()
	type step struct {
		routes []*route
		rounds int
		do     func(*route) error
	}
	steps := []step{
		{all, c.Rounds, func(r *route) error { return r.restart(ctx) }},
		{guarded, 1, func(r *route) error { return r.started.read(r.pid) }},
		{all, c.Rounds, func(r *route) error { return r.timeCalls(ctx, c.Calls) }},
		{guarded, 1, func(r *route) error { return r.busy.read(r.pid) }},
		{all[:1], 1, func(*route) error { time.Sleep(rest); return nil }},
		{guarded, 1, func(r *route) error { return r.idle.read(r.pid) }},
	}
	if row == "full" {
		steps = slices.Insert(steps, 0, step{guarded, 1, func(r *route) error { return r.fillMemory(ctx) }})
	}
	for _, s := range steps {
		for _, r := range slices.Repeat(s.routes, s.rounds) {
			if err := s.do(r); err != nil {
				return nil, nil, err
			}
		}
	}
	return direct, guarded, nil
}

// usage is what a process has taken so far.
type usage struct {
	cpu       float64 // seconds
	megabytes float64 // resident
	unshared  float64 // those of them that are not the program's file, which all guards share
}

func (u *usage) read(pid int) error {
	process, err := procfs.NewProc(pid)
	if err != nil {
		return err
	}
	stat, statErr := process.Stat()
	status, err := process.NewStatus()
	*u = usage{stat.CPUTime(), float64(status.VmRSS) / 1e6, float64(status.RssAnon) / 1e6}
	return errors.Join(statErr, err)
}

// median is in microseconds.
func median(times []time.Duration) float64 {
	slices.Sort(times)
	return float64(times[len(times)/2]) / float64(time.Microsecond)
}
