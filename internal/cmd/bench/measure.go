package main

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/segmentio/asm/base64"
	"golang.org/x/sync/errgroup"
)

// A tally adds up one server's rounds on one workload.
type tally struct {
	cpu       time.Duration
	latencies []time.Duration
}

// A schedule says how long each server is driven, and with how many calls in flight.
type schedule struct {
	rounds  int
	round   time.Duration
	callers int
}

func (t *tally) round(s *server, w workload, plan schedule) error {
	before, err := s.cpu()
	if err != nil {
		return err
	}
	latencies, end := make([][]time.Duration, plan.callers), time.Now().Add(plan.round)
	var callers errgroup.Group
	for i := range latencies {
		callers.Go(func() (err error) {
			for began := time.Now(); err == nil && began.Before(end); began = time.Now() {
				err = s.call(w.next(), io.Discard)
				latencies[i] = append(latencies[i], time.Since(began))
			}
			return err
		})
	}
	if err := callers.Wait(); err != nil {
		return err
	}
	t.latencies = append(t.latencies, slices.Concat(latencies...)...)
	after, err := s.cpu()
	t.cpu += after - before
	return err
}

func (t *tally) perCall() time.Duration { return t.cpu / time.Duration(len(t.latencies)) }

func percentile(durations []time.Duration, p int) time.Duration {
	slices.Sort(durations)
	return durations[(len(durations)-1)*p/100]
}

// A trial is one workload on one server.
type trial struct {
	server *server
	workload
	tally
}

// interleave runs the trials in turns, so that a change in the machine's speed falls on them all.
func interleave(trials []*trial, plan schedule) error {
	for _, t := range trials {
		var reply bytes.Buffer
		if err := t.server.call(t.payload, &reply); err != nil {
			return err
		}
		if err := t.check(reply.Bytes()); err != nil {
			return fmt.Errorf("%s: %w", t.server.name, err)
		}
	}
	for range plan.rounds {
		for _, t := range trials {
			if err := t.round(t.server, t.workload, plan); err != nil {
				return err
			}
		}
	}
	return nil
}

// speed is in bytes of body for each second of CPU time.
func (t *trial) speed() float64 { return float64(len(t.body)) / t.perCall().Seconds() }

// floor is what any hook must do to a body: decode it, hash it and encode it.
func floor(body []byte) (time.Duration, error) {
	encoded, decoded := []byte(base64.StdEncoding.EncodeToString(body)), make([]byte, len(body)+2)
	times := make([]time.Duration, 101)
	for i := range times {
		began := time.Now()
		n, err := base64.StdEncoding.Decode(decoded, encoded)
		if err != nil {
			return 0, err
		}
		sha256.Sum256(decoded[:n])
		base64.StdEncoding.Encode(encoded, decoded[:n])
		times[i] = time.Since(began)
	}
	return percentile(times, 50), nil
}

// coldStart is the median time from starting the process to its first reply.
func coldStart(command []string, w workload) (time.Duration, error) {
	times := make([]time.Duration, 21)
	for i := range times {
		began := time.Now()
		s, err := start("userhook", command...)
		if err != nil {
			return 0, err
		}
		err = s.call(w.payload, io.Discard)
		times[i] = time.Since(began)
		if s.stop(); err != nil {
			return 0, err
		}
	}
	return percentile(times, 50), nil
}
