// Command guardbench measures a call's round trip with the official Go client and server, direct and
// through the guard, and the guard's start-up and memory. It runs on Linux, from the root of the repository.
package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"text/tabwriter"

	"github.com/alecthomas/kong"
)

type cli struct {
	Rounds  int      `default:"20" help:"Rounds, in which the routes take turns."`
	Calls   int      `default:"200" help:"Calls in a round."`
	Rows    []string `default:"stdio,full,HTTP" enum:"stdio,full,HTTP" help:"Rows to print. In full, a stdio guard's memory of masked values is full."`
	Against []string `placeholder:"USERHOOK" help:"Other userhooks, such as the last release, to time in the same rounds."`
	Serve   string   `hidden:""`
}

func main() {
	var c cli
	parsed := kong.Parse(&c, kong.Name("guardbench"))
	if c.Serve != "" {
		parsed.FatalIfErrorf(serve(context.Background(), c.Serve))
		return
	}
	parsed.FatalIfErrorf(c.run(context.Background()))
}

func (c cli) run(ctx context.Context) error {
	dir, err := os.MkdirTemp("", "guardbench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	build := exec.Command("go", "build", "-o", dir, "./userhook")
	build.Env = append(os.Environ(), "CGO_ENABLED=0") // as a release is built
	if out, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("building userhook from the repository's root: %w\n%s", err, out)
	}
	guards := slices.Concat([]string{filepath.Join(dir, "userhook")}, c.Against)
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "Row\tGuard\tDirect µs\tGuarded µs\tRatio\tGuard's CPU µs\tStart-up ms\tMB at start\tBusy\tIdle again\tNot shared")
	for _, row := range c.Rows {
		direct, guarded, err := c.compare(ctx, row, guards, dir)
		if err != nil {
			return fmt.Errorf("%s: %w", row, err)
		}
		for _, r := range guarded {
			fmt.Fprintf(table, "%s\t%s\t%.0f\t%.0f\t%.2f\t%.0f\t%.1f\t%.1f\t%.1f\t%.1f\t%.1f\n", row, filepath.Base(r.userhook),
				median(direct.calls), median(r.calls), median(r.calls)/median(direct.calls),
				(r.busy.cpu-r.started.cpu)*1e6/float64(len(r.calls)), (median(r.starts)-median(direct.starts))/1000,
				r.started.megabytes, r.busy.megabytes, r.idle.megabytes, r.idle.unshared)
		}
	}
	return table.Flush()
}
