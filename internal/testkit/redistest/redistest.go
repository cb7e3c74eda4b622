// Package redistest starts a real Redis server on loopback.
package redistest

import (
	"net"
	"os/exec"
	"sync"
	"testing"

	"github.com/mcphook/mcphook/internal/testkit/expect"
	"github.com/mcphook/mcphook/internal/testkit/freeport"
)

// Start returns the URL of a new, empty server, and a function that kills it before the test's end does.
// It skips the test if redis-server is not installed.
func Start(t testing.TB, options ...string) (url string, stop func()) {
	t.Helper()
	return StartOn(t, expect.Must(freeport.Reserve()), options...)
}

// StartOn is Start at a given address, for a server that comes back.
func StartOn(t testing.TB, address string, options ...string) (url string, stop func()) {
	t.Helper()
	program, err := exec.LookPath("redis-server")
	if err != nil {
		t.Skip("redis-server is not installed")
	}
	host, port, _ := net.SplitHostPort(address)
	server := exec.Command(program, append([]string{"--bind", host, "--port", port, "--save", "", "--dir", t.TempDir()}, options...)...)
	expect.OK(t, server.Start())
	stop = sync.OnceFunc(func() {
		_ = server.Process.Kill()
		_ = server.Wait()
	})
	t.Cleanup(stop)
	expect.Eventually(t, "Redis listens", func() bool {
		conn, err := net.Dial("tcp", address)
		return err == nil && conn.Close() == nil
	})
	return "redis://" + address, stop
}
