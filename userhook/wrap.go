package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/mcphook/mcphook/internal/cli/keyfile"
	"github.com/mcphook/mcphook/internal/cli/wrap"
	"github.com/mcphook/mcphook/internal/policy/rulesfile"
	"github.com/mcphook/mcphook/internal/policy/trial"
	"github.com/mcphook/mcphook/internal/text/visible"
)

type wrapCommand struct {
	Config     string            `arg:"" optional:"" help:"The client's configuration, in JSON or TOML. Without it, wrap lists the ones that it finds."`
	Rules      string            `xor:"rules,media" placeholder:"FILE" help:"Rules file for the guard. Without one, the built-in rules apply."`
	Reversible bool              `xor:"rules" help:"Let any masked value go back into any tool of any server."`
	Restore    map[string]string `mapsep:"none" placeholder:"SERVER=KINDS" help:"Let other servers' values of these kinds into this one, as in mail=email,name."`
	Media      map[string]string `xor:"media" mapsep:"none" placeholder:"SERVER=MODE" help:"What becomes of this server's images: withhold, keep or mask."`
	Shadow     bool              `help:"Change and block nothing; only record what would have happened."`
	DryRun     bool              `help:"Show the change, and write nothing."`
}

func (*wrapCommand) Help() string {
	return `Each server gets its name and an audit log. The file is backed up, and its other bytes stay as they are. Run it again to take in new servers or to change the flags.

Examples:

    userhook wrap
    userhook wrap --restore mail=email,name ~/.cursor/mcp.json`
}

func (c *wrapCommand) Run(ctx context.Context) error {
	guard, err := thisGuard()
	if err != nil {
		return err
	}
	if c.Config == "" {
		return c.list(guard)
	}
	if strings.Contains(filepath.ToSlash(guard.Program), "/go-build") {
		return errors.New(`"go run" does not keep the program, so the client could not start it; install userhook first`)
	}
	guard.Reversible, guard.Shadow, guard.Restore, guard.Media = c.Reversible, c.Shadow, c.Restore, c.Media
	if err := c.checkServerFlags(); err != nil {
		return err
	}
	if guard.Rules, err = c.checkedRules(ctx); err != nil {
		return err
	}
	changes, err := editConfig(c.Config, c.DryRun, guard.Wrap)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(changes, func(c wrap.Change) bool { return c.Outcome != wrap.Skipped }) {
		return errors.New("no server could be wrapped")
	}
	if c.Shadow {
		note("with --shadow NOTHING IS MASKED OR BLOCKED; wrap again without it when the survey is done")
	}
	if os.Getenv("MCPHOOK_KEY") != "" {
		note(`the client may not pass MCPHOOK_KEY on; unless it is in a server's "env", expect the guard to use a key of its own`)
	}
	return nil
}

// checkServerFlags finds the values that would stop a guard from starting.
func (c *wrapCommand) checkServerFlags() error {
	for _, kinds := range c.Restore {
		if _, err := rulesfile.RestoreBlock(strings.Split(kinds, ",")); err != nil {
			return err
		}
	}
	for _, choice := range c.Media {
		if _, err := rulesfile.Placeholders().WithMedia(choice); err != nil {
			return err
		}
	}
	return nil
}

// checkedRules tests the rules now, since a guard that refuses to start says so only in the client's log.
func (c *wrapCommand) checkedRules(ctx context.Context) (path string, err error) {
	if c.Rules == "" {
		return "", nil
	}
	text, err := rulesfile.Read(c.Rules)
	if err != nil {
		return "", err
	}
	p, err := trial.LoadTested(ctx, text, rulesfile.Offline())
	if err != nil {
		return "", err
	}
	if variables := p.File.Variables; len(variables) > 0 {
		note(fmt.Sprintf(`the rules need %s; add that to each server's "env"`, strings.Join(variables, ", ")))
	}
	return filepath.Abs(c.Rules)
}

// list shows the configurations on this machine, and which of their servers are guarded.
func (c *wrapCommand) list(guard wrap.Guard) error {
	if !reflect.ValueOf(*c).IsZero() {
		return errors.New(`name the configuration to wrap; "userhook wrap" alone lists the ones on this machine`)
	}
	configs, err := wrap.Find()
	if err != nil {
		return err
	}
	colours, ending := paletteFor(os.Stdout), `no client's configuration with MCP servers is in its usual place; name one, as in "userhook wrap FILE"`
	for _, config := range configs {
		var servers []wrap.Change
		file, err := wrap.Read(config.Path)
		if err == nil {
			servers, err = guard.Inspect(file)
		}
		if err == nil && servers == nil {
			continue
		}
		fmt.Printf("%s: %s\n", config.Client, visible.Text(config.Path))
		if err != nil {
			fmt.Println(colours.paint(yellow, "not read: "+err.Error()))
		}
		for _, server := range servers {
			printChange(colours, server)
		}
		fmt.Println()
		ending = `nothing was changed; "userhook wrap FILE" guards a file's servers, but not a client's plugins and connectors`
	}
	note(ending)
	return nil
}

// thisGuard prefers the path that the program was started by. A package manager's symbolic link
// survives an upgrade, and the file that it points to does not.
func thisGuard() (guard wrap.Guard, err error) {
	path, err := exec.LookPath(os.Args[0])
	if err != nil {
		if path, err = os.Executable(); err != nil {
			return guard, err
		}
	}
	if guard.Program, err = filepath.Abs(path); err == nil {
		guard.Folder, err = keyfile.Folder()
	}
	return guard, err
}

type unwrapCommand struct {
	Config string `arg:"" help:"The client's configuration."`
	DryRun bool   `help:"Show the change, and write nothing."`
}

func (*unwrapCommand) Help() string {
	return `The file gets its original bytes back, apart from any edits made since.

Example:

    userhook unwrap ~/.cursor/mcp.json`
}

func (c *unwrapCommand) Run() error {
	guard, err := thisGuard()
	if err == nil {
		_, err = editConfig(c.Config, c.DryRun, guard.Unwrap)
	}
	return err
}

func editConfig(path string, dryRun bool, rewrite func(*wrap.File) ([]byte, []wrap.Change, error)) ([]wrap.Change, error) {
	file, err := wrap.Read(path)
	if err != nil {
		return nil, err
	}
	data, changes, err := rewrite(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	var ending string
	switch {
	case bytes.Equal(data, file.Data):
		ending = "there is nothing to change"
	case dryRun:
		ending = "nothing was written, because of --dry-run"
	default:
		backup, err := file.Replace(data)
		if err != nil {
			return nil, fmt.Errorf("%s is unchanged: %w", path, err)
		}
		ending = "restart the client to apply this; the file as it was is in " + backup
	}
	for _, change := range changes {
		printChange(paletteFor(os.Stdout), change)
	}
	note(ending)
	return changes, nil
}

func printChange(colours palette, c wrap.Change) {
	name := c.Server
	if c.Project != "" {
		name += " (in " + c.Project + ")"
	}
	heading := fmt.Sprintf("%-9s %s", c.Outcome, visible.Text(name))
	if c.Reason != nil {
		fmt.Println(colours.paint(yellow, heading+": "+c.Reason.Error()))
		return
	}
	fmt.Println(colours.paint(bold, heading))
	if c.Before != nil {
		fmt.Println(colours.paint(red, "  - "+showCommand(c.Before)))
		fmt.Println(colours.paint(green, "  + "+showCommand(c.After)))
	}
}

func showCommand(words []string) (line string) {
	for _, word := range words {
		if word = visible.Text(word); strings.Contains(word, " ") {
			word = `"` + word + `"`
		}
		line += word + " "
	}
	return line + "..."
}
