package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcphook/mcphook/internal/vault/memory"
)

// A route is a client's way to a server of its own.
type route struct {
	userhook string // "" if it is direct
	home     string // for the key and the vault, and so that no rules file of the caller's applies
	overHTTP bool

	session *mcp.ClientSession
	pid     int // the guard's
	closers []func() error

	starts, calls       []time.Duration
	started, busy, idle usage
}

// restart times the way from starting the programs to a tool's first result.
func (r *route) restart(ctx context.Context) error {
	r.stop()
	began := time.Now()
	transport, front, err := r.transport()
	if err != nil {
		return err
	}
	if r.session, err = mcp.NewClient(&mcp.Implementation{Name: "guardbench"}, nil).Connect(ctx, transport, nil); err != nil {
		return err
	}
	r.pid, r.closers = front.Process.Pid, append(r.closers, r.session.Close)
	if _, err = r.session.ListTools(ctx, nil); err == nil {
		err = r.getOrder(ctx)
	}
	r.starts = append(r.starts, time.Since(began))
	return err
}

func (r *route) stop() {
	for _, end := range slices.Backward(r.closers) {
		_ = end()
	}
	r.closers = nil
}

// transport also returns the program that the client talks to.
func (r *route) transport() (_ mcp.Transport, front *exec.Cmd, _ error) {
	guard := []string{r.userhook, "guard", "--audit-log", filepath.Join(r.home, "audit.jsonl")}
	if !r.overHTTP {
		line := []string{os.Args[0], "--serve", "stdio"}
		if r.userhook != "" {
			line = slices.Concat(guard, []string{"--"}, line)
		}
		front = r.command(line...)
		return &mcp.CommandTransport{Command: front}, front, nil
	}
	front = r.command(os.Args[0], "--serve", "HTTP")
	url, err := r.listen(front)
	if err == nil && r.userhook != "" {
		front = r.command(append(guard, "--upstream", url, "--listen", "127.0.0.1:0")...)
		url, err = r.listen(front)
	}
	return &mcp.StreamableClientTransport{Endpoint: url}, front, err
}

func (r *route) command(line ...string) *exec.Cmd {
	cmd := exec.Command(line[0], line[1:]...)
	cmd.Env = []string{"XDG_CONFIG_HOME=" + r.home}
	return cmd
}

var announcedURL = regexp.MustCompile(`url=(\S+)`)

func (r *route) listen(cmd *exec.Cmd) (url string, err error) {
	log, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return "", err
	}
	r.closers = append(r.closers, cmd.Wait, cmd.Process.Kill)
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if found := announcedURL.FindStringSubmatch(lines.Text()); found != nil {
			go func() { _, _ = io.Copy(os.Stderr, log) }()
			return found[1], nil
		}
	}
	return "", fmt.Errorf("%s did not start", cmd.Path)
}

func (r *route) timeCalls(ctx context.Context, calls int) error {
	for range calls {
		began := time.Now()
		if err := r.getOrder(ctx); err != nil {
			return err
		}
		r.calls = append(r.calls, time.Since(began))
	}
	return nil
}

func (r *route) getOrder(ctx context.Context) error {
	text, err := r.call(ctx, "get_order", map[string]string{"order_id": "ORDER-1001"})
	if shown := strings.Contains(text, "13812345678"); err == nil && shown != (r.userhook == "") {
		return errors.New("the phone number must be shown by the direct route, and by no other")
	}
	return err
}

// fillMemory has the guard mask more values than it can remember. Later guards read them from the vault.
func (r *route) fillMemory(ctx context.Context) error {
	err := r.restart(ctx)
	for first := 0; first < memory.Capacity*5/4 && err == nil; first += pageSize {
		_, err = r.call(ctx, "list_emails", page{first})
	}
	r.starts = nil
	return err
}

func (r *route) call(ctx context.Context, tool string, arguments any) (string, error) {
	result, err := r.session.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil {
		return "", err
	}
	text, isText := result.Content[0].(*mcp.TextContent)
	if !isText || result.IsError {
		return "", fmt.Errorf("%s failed", tool)
	}
	return text.Text, nil
}
