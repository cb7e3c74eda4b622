// Command bench prints the tables of docs/performance.md. It runs on Linux, from the root of the repository.
package main

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/alecthomas/kong"
)

type cli struct {
	Rounds       int           `default:"10" help:"Rounds for each server and size."`
	Round        time.Duration `default:"500ms" help:"Length of a round."`
	Callers      []int         `default:"1,8" help:"Numbers of calls in flight at once."`
	Tables       []string      `default:"calls,texts,memory,engine" enum:"calls,texts,memory,engine" help:"Tables to print."`
	Presidio     string        `placeholder:"PYTHON" help:"A Python with presidio-analyzer and en_core_web_lg, to time that on the same texts."`
	Against      string        `placeholder:"USERHOOK" help:"Another userhook, such as the last release, to time in the same rounds."`
	Profile      string        `placeholder:"FILE" help:"Print nothing, and write a CPU profile of the same work, such as userhook/default.pgo."`
	Conventional bool          `hidden:""`
}

func main() {
	var c cli
	parsed := kong.Parse(&c, kong.Name("bench"))
	if c.Conventional {
		parsed.FatalIfErrorf(serveConventional())
	}
	if c.Profile != "" {
		parsed.FatalIfErrorf(writeProfile(c.Profile))
		return
	}
	parsed.FatalIfErrorf(c.run())
}

func serveConventional() error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "url=http://%s/hook\n", listener.Addr())
	return http.Serve(listener, http.HandlerFunc(conventional))
}

// commands start the hooks that are measured.
type commands struct {
	conventional, builtin []string
	other                 *commands // of the userhook to compare with, or nil
}

func (c commands) withRules(file string) []string {
	return slices.Concat(c.builtin, []string{"--rules", "internal/cmd/bench/" + file})
}

func (c cli) run() error {
	dir, err := os.MkdirTemp("", "bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	build := exec.Command("go", "build", "-o", dir, "./userhook")
	build.Env = append(os.Environ(), "CGO_ENABLED=0") // as a release is built; with cgo, threads' stacks count against the cap
	if out, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("building userhook from the repository's root: %w\n%s", err, out)
	}
	hooks := commands{
		conventional: []string{os.Args[0], "--conventional"},
		builtin:      []string{filepath.Join(dir, "userhook"), "--listen", "127.0.0.1:0", "--audit-log", filepath.Join(dir, "audit.jsonl")},
	}
	if c.Against != "" {
		hooks.other = &commands{builtin: []string{c.Against, "--listen", "127.0.0.1:0", "--audit-log", filepath.Join(dir, "other.jsonl")}}
	}
	tables := map[string]func(commands) error{"calls": c.calls, "texts": c.texts, "memory": memory, "engine": c.engine}
	for _, name := range c.Tables {
		if err := tables[name](hooks); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

// header starts a Markdown table.
func header(columns ...string) {
	fmt.Println()
	row(columns...)
	fmt.Println("|" + strings.Repeat("---|", len(columns)))
}

func row(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }

func milliseconds(d time.Duration) string { return fmt.Sprintf("%.2f", d.Seconds()*1000) }

func times(ratio float64) string { return fmt.Sprintf("%.1f×", ratio) }

func megabytes(bytes float64) string { return fmt.Sprintf("%.0f", bytes/1e6) }
