// Command shots measures how much of what is personal in a screenshot `userhook mask` covers.
//
// It fills pages with generated values, draws them in Chromium, and compares the pixels of each
// value before and after. The pictures stay in DIR, to be looked at and to save drawing them again.
//
//	go build -o /tmp/bin/ ./userhook && PATH=/tmp/bin:$PATH go run ./internal/cmd/shots DIR
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
)

func main() {
	set := flag.String("set", "fresh", "the pages to use: tuning, which the reader was developed on, or fresh")
	verbose := flag.Bool("v", false, "list each value that was missed and each other text that was covered")
	flag.Parse()
	if flag.NArg() != 1 {
		log.Fatal("usage: shots [-set tuning|fresh] [-v] DIR")
	}
	if err := run(context.Background(), *set, flag.Arg(0), *verbose); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, set, dir string, verbose bool) error {
	pages, err := generate(set)
	if err != nil {
		return err
	}
	dir = filepath.Join(dir, set)
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	if err := drawAll(ctx, pages, dir); err != nil {
		return err
	}
	scores := scoreboard{}
	for _, p := range pages {
		result, err := try(ctx, p, dir)
		if err != nil {
			return fmt.Errorf("%s: %w", p.name, err)
		}
		scores.add(p, result)
		if verbose {
			result.listFaults(os.Stdout, p.name)
		}
	}
	return scores.print(os.Stdout)
}
