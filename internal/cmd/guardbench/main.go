// Command guardbench measures a call's round trip with the official Go client and server, direct and
// through the guard, and the guard's memory. It runs on Linux, from the root of the repository.
package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/alecthomas/kong"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/prometheus/procfs"

	"github.com/mcphook/mcphook/internal/fake/orderdesk"
)

type cli struct {
	Rounds int    `default:"20" help:"Rounds, in which the routes take turns."`
	Calls  int    `default:"200" help:"Calls in a round."`
	Serve  string `hidden:""`
}

// rest is how long the guard is left alone before it counts as idle.
const rest = 5 * time.Second

func main() {
	var c cli
	parsed := kong.Parse(&c, kong.Name("guardbench"))
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	switch c.Serve {
	case "stdio":
		parsed.FatalIfErrorf(orderdesk.NewServer().Run(ctx, &mcp.StdioTransport{}))
	case "HTTP":
		parsed.FatalIfErrorf(serveHTTP())
	default:
		parsed.FatalIfErrorf(c.run(ctx))
	}
}

func serveHTTP() error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "url=http://%s/mcp\n", listener.Addr())
	return http.Serve(listener, orderdesk.Handler())
}

func (c cli) run(ctx context.Context) error {
	dir, err := os.MkdirTemp("", "guardbench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if out, err := exec.Command("go", "build", "-o", dir, "./userhook").CombinedOutput(); err != nil {
		return fmt.Errorf("building userhook from the repository's root: %w\n%s", err, out)
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "Transport\tDirect µs\tGuarded µs\tRatio\tGuard's CPU µs\tMB at start\tBusy\tIdle again")
	for _, transport := range []string{"stdio", "HTTP"} {
		b := bench{dir: dir}
		row, err := c.compare(ctx, &b, transport)
		if b.close(); err != nil {
			return fmt.Errorf("%s: %w", transport, err)
		}
		fmt.Fprintln(table, row)
	}
	return table.Flush()
}

func (c cli) compare(ctx context.Context, b *bench, transport string) (row string, err error) {
	direct, guarded, guard, err := b.routes(ctx, transport)
	if err != nil {
		return "", err
	}
	started, err := guard.Stat()
	if err != nil {
		return "", err
	}
	for range c.Rounds {
		if err := errors.Join(direct.call(ctx, c.Calls), guarded.call(ctx, c.Calls)); err != nil {
			return "", err
		}
	}
	busy, busyErr := guard.Stat()
	time.Sleep(rest)
	idle, idleErr := guard.Stat()
	megabytes := func(s procfs.ProcStat) float64 { return float64(s.ResidentMemory()) / 1e6 }
	cpu := (busy.CPUTime() - started.CPUTime()) * 1e6 / float64(len(guarded.times))
	return fmt.Sprintf("%s\t%.0f\t%.0f\t%.2f\t%.0f\t%.1f\t%.1f\t%.1f", transport, direct.median(), guarded.median(), guarded.median()/direct.median(),
		cpu, megabytes(started), megabytes(busy), megabytes(idle)), errors.Join(busyErr, idleErr)
}

// A route is a client's way to the server.
type route struct {
	session *mcp.ClientSession
	phone   string // as the result must show it
	times   []time.Duration
}

func (r *route) call(ctx context.Context, calls int) error {
	for range calls {
		start := time.Now()
		result, err := r.session.CallTool(ctx, &mcp.CallToolParams{Name: "get_order", Arguments: map[string]string{"order_id": "ORDER-1001"}})
		if r.times = append(r.times, time.Since(start)); err != nil {
			return err
		}
		if text, ok := result.Content[0].(*mcp.TextContent); !ok || !strings.Contains(text.Text, r.phone) {
			return fmt.Errorf("the result lacks %s", r.phone)
		}
	}
	return nil
}

// median is in microseconds.
func (r *route) median() float64 {
	slices.Sort(r.times)
	return float64(r.times[len(r.times)/2]) / float64(time.Microsecond)
}

// A bench starts programs, and ends them when it is closed.
type bench struct {
	dir     string
	closers []func() error
}

func (b *bench) close() {
	for _, end := range slices.Backward(b.closers) {
		_ = end()
	}
}

func (b *bench) routes(ctx context.Context, transport string) (direct, guarded *route, guard procfs.Proc, err error) {
	server := b.command(os.Args[0], "--serve", transport)
	front := b.command(filepath.Join(b.dir, "userhook"), "guard", "--audit-log", filepath.Join(b.dir, "audit.jsonl"))
	var ways [2]mcp.Transport
	if transport == "stdio" {
		front.Args = slices.Concat(front.Args, []string{"--"}, server.Args)
		ways = [2]mcp.Transport{&mcp.CommandTransport{Command: server}, &mcp.CommandTransport{Command: front}}
	} else {
		for i, cmd := range []*exec.Cmd{server, front} {
			url, err := b.listen(cmd)
			if err != nil {
				return nil, nil, guard, err
			}
			ways[i] = &mcp.StreamableClientTransport{Endpoint: url}
			front.Args = append(front.Args, "--upstream", url, "--listen", "127.0.0.1:0")
		}
	}
	direct, guarded = &route{phone: "13812345678"}, &route{phone: "PHONE_"}
	for i, r := range []*route{direct, guarded} {
		if r.session, err = mcp.NewClient(&mcp.Implementation{Name: "guardbench"}, nil).Connect(ctx, ways[i], nil); err != nil {
			return nil, nil, guard, err
		}
		b.closers = append(b.closers, r.session.Close)
		if _, err := r.session.ListTools(ctx, nil); err != nil {
			return nil, nil, guard, err
		}
	}
	guard, err = procfs.NewProc(front.Process.Pid)
	return direct, guarded, guard, err
}

func (b *bench) command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Env = []string{"XDG_CONFIG_HOME=" + b.dir} // for the key and the vault, and so that no rules file of the caller's applies
	return cmd
}

var announcedURL = regexp.MustCompile(`url=(\S+)`)

func (b *bench) listen(cmd *exec.Cmd) (url string, err error) {
	log, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return "", err
	}
	b.closers = append(b.closers, cmd.Wait, cmd.Process.Kill)
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if found := announcedURL.FindStringSubmatch(lines.Text()); found != nil {
			go func() { _, _ = io.Copy(os.Stderr, log) }()
			return found[1], nil
		}
	}
	return "", fmt.Errorf("%s did not start", cmd.Path)
}
