package main

import (
	"context"
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"time"
)

const (
	startTimeout = 120 * time.Second // Function Compute's own limit
	pollInterval = 25 * time.Millisecond
)

// startPackaged runs command and waits until upstream accepts connections or ctx ends. If the
// command exits or is too slow to start, then or later, it calls fail, which must end ctx.
// The returned function stops the command and its descendants.
func startPackaged(ctx context.Context, command []string, upstream string, fail func(error)) (stop func(), err error) {
	u, err := url.Parse(upstream)
	if err != nil {
		return nil, err
	}
	if u.Port() == "" || u.Port() == "0" {
		return nil, fmt.Errorf("--upstream must name the port for %s to listen on, as in http://127.0.0.1:8000/mcp", command[0])
	}
	if accepts(ctx, u.Host) {
		return nil, fmt.Errorf("%s is already in use: give --upstream a free port for %s", u.Host, command[0])
	}
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Env = append(os.Environ(), "PORT="+u.Port(), "FC_SERVER_PORT="+u.Port())
	cmd.Stdout, cmd.Stderr = os.Stderr, os.Stderr
	if err := startTree(cmd); err != nil {
		return nil, fmt.Errorf("starting the server: %w", err)
	}
	go func() {
		_ = cmd.Wait() // Any exit is a failure, and ProcessState describes it.
		fail(fmt.Errorf("the server (%s) exited: %s", command[0], cmd.ProcessState))
	}()
	tooSlow := time.AfterFunc(startTimeout, func() {
		fail(fmt.Errorf("the server (%s) did not listen on %s within %s", command[0], u.Host, startTimeout))
	})
	defer tooSlow.Stop()
	for ctx.Err() == nil && !accepts(ctx, u.Host) {
		time.Sleep(pollInterval)
	}
	return func() { stopTree(cmd.Process) }, nil
}

func accepts(ctx context.Context, address string) bool {
	dialer := net.Dialer{Timeout: time.Second}
	conn, err := dialer.DialContext(ctx, "tcp", address)
	if err == nil {
		conn.Close()
	}
	return err == nil
}
