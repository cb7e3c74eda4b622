package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/mcphook/mcphook/internal/cli/deploy/bundle"
	"github.com/mcphook/mcphook/internal/policy"
	"github.com/mcphook/mcphook/internal/policy/rulesfile"
	"github.com/mcphook/mcphook/internal/policy/trial"
)

type packageCommand struct {
	Out string `required:"" placeholder:"ZIP" help:"The file to write."`
	shippedRules
	Binary string `type:"existingfile" placeholder:"FILE" help:"A static linux/amd64 userhook. The default is this one, or else one built from the source."`
}

func (*packageCommand) Help() string {
	return `Tests the rules, then zips them with a Linux userhook and a bootstrap script. The same input gives the same bytes.

Example:

    userhook package --rules rules.yaml --out hook.zip`
}

func (c *packageCommand) Run(ctx context.Context) error {
	rules, shipped, err := c.load(ctx)
	if err != nil {
		return err
	}
	binary, err := linuxUserhook(ctx, c.Binary)
	if err != nil {
		return err
	}
	zip, err := bundle.Zip(binary, shipped)
	if err != nil {
		return err
	}
	if err := os.WriteFile(c.Out, zip, 0o644); err != nil {
		return err
	}
	variables := append([]string{"MCPHOOK_TOKEN", "MCPHOOK_KEY"}, rules.File.Variables...)
	if rules.File.MakesPlaceholders() {
		variables = append(variables, vaultVariable)
	}
	fmt.Fprintf(os.Stderr, "Wrote %s. Set these variables on the function: %s.\n", c.Out, strings.Join(variables, ", "))
	return nil
}

// shippedRules are rules that will run elsewhere, so they need neither the key nor their variables here.
type shippedRules struct{ rulesFlags }

// load tests the rules, and returns what a zip must carry for them. The built-in ones are in the binary.
func (s shippedRules) load(ctx context.Context) (*policy.Policy, bundle.Rules, error) {
	text, err := s.text()
	if err != nil {
		return nil, bundle.Rules{}, err
	}
	rules, err := trial.LoadTested(ctx, text, rulesfile.Offline())
	if err != nil {
		return nil, bundle.Rules{}, err
	}
	warn(rules.File.Warnings)
	if s.Rules == "" {
		return rules, bundle.Rules{Reversible: s.Reversible, Media: s.Media}, nil
	}
	return rules, bundle.Rules{Text: text.Data, Files: text.Lists}, nil
}

// linuxUserhook returns the given binary, or else this one if it would run on Function Compute, or else a new build.
func linuxUserhook(ctx context.Context, given string) ([]byte, error) {
	if given != "" {
		return bundle.Binary(ctx, given)
	}
	if self, err := os.Executable(); err == nil {
		if binary, err := bundle.Binary(ctx, self); err == nil {
			return binary, nil
		}
	}
	// The clone that this binary came from, if it is still there; otherwise, the one that the user is in.
	source := "github.com/mcphook/mcphook/userhook"
	_, file, _, _ := runtime.Caller(0)
	if _, err := os.Stat(file); err == nil {
		source = filepath.Dir(file)
	}
	fmt.Fprintln(os.Stderr, "Build a static linux/amd64 userhook from", source)
	binary, err := bundle.Binary(ctx, source)
	if err != nil {
		return nil, fmt.Errorf("%w\nFunction Compute needs a static linux/amd64 userhook, and this one is not. In a clone of mcphook, run\n"+
			"  CGO_ENABLED=0 GOOS=linux GOARCH=amd64 go build -o userhook-linux ./userhook\n"+
			"(in PowerShell, set those with $env: first) and pass --binary userhook-linux", err)
	}
	return binary, nil
}
