// Command measure scores a userhook binary on labelled tool results and ordinary files from public repositories.
// The manifests beside it hold no content, which comes from a folder of clones. docs/accuracy.md has the method.
package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"

	"github.com/alecthomas/kong"
	"golang.org/x/sync/errgroup"

	"github.com/mcphook/mcphook/internal/policy/presidio"
)

type cli struct {
	Manifests []string `arg:"" type:"existingfile" help:"Manifests, each scored on its own."`
	Clones    string   `required:"" type:"existingdir" placeholder:"DIR" help:"Folder with a clone of each repository, as OWNER/NAME."`
	Userhook  string   `required:"" xor:"masker" placeholder:"FILE" help:"The binary to score."`
	Presidio  string   `required:"" xor:"masker" placeholder:"URL" help:"Score a Presidio analyzer's English defaults instead."`
	List      bool     `help:"List each miss and wrong change. Whoever reads the list can no longer be measured by that manifest."`
}

func main() {
	var c cli
	parsed := kong.Parse(&c, kong.Name("measure"))
	mask := userhook(c.Userhook)
	if c.Presidio != "" {
		address, err := presidio.ParseURL(c.Presidio)
		parsed.FatalIfErrorf(err)
		mask = analyzer(address)
	}
	parsed.FatalIfErrorf(c.run(context.Background(), mask, os.Stdout))
}

func (c cli) run(ctx context.Context, mask masker, out io.Writer) error {
	for _, manifest := range c.Manifests {
		samples, err := readManifest(manifest)
		if err != nil {
			return err
		}
		verdicts, err := c.judgeAll(ctx, mask, samples)
		if err != nil {
			return err
		}
		if c.List {
			list(out, verdicts)
		}
		fmt.Fprintf(out, "\n%s\n", filepath.ToSlash(manifest))
		report(out, verdicts)
	}
	return nil
}

func (c cli) judgeAll(ctx context.Context, mask masker, samples []sample) ([]verdict, error) {
	verdicts := make([]verdict, len(samples))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, s := range samples {
		group.Go(func() error {
			text, err := s.read(ctx, c.Clones)
			if err != nil {
				return err
			}
			masked, err := mask(ctx, text)
			if err != nil {
				return fmt.Errorf("%s: %w", s, err)
			}
			verdicts[i] = judge(s, text, masked)
			return nil
		})
	}
	return verdicts, group.Wait()
}
