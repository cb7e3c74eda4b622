package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/mcphook/mcphook/internal/cli/report"
	"github.com/mcphook/mcphook/internal/cli/wrap"
	"github.com/mcphook/mcphook/internal/policy/rulesfile"
)

type reportCommand struct {
	rulesFlags
	Format string   `enum:"table,json,html" default:"table" help:"One of table, json and html."`
	Logs   []string `arg:"" optional:"" name:"audit-log" help:"Logs, which may be gzipped, or folders of them. - is standard input."`
}

func (*reportCommand) Help() string {
	return `Says which kinds of personal data each tool returned, where and to whom, and which rules never fired. Give it the rules that the logs were written under. With no log named, it reads standard input, or on a terminal the logs of the servers that wrap has wrapped.

Example:

    userhook report --format html audit.jsonl > report.html`
}

func (c *reportCommand) Run(ctx context.Context) error {
	text, err := c.text()
	if err != nil {
		return err
	}
	rules, err := text.Parse(rulesfile.Offline())
	if err != nil {
		return err
	}
	logs, err := c.logs()
	if err != nil {
		return err
	}
	// A read from a pipe cannot be cancelled.
	defer context.AfterFunc(ctx, func() { os.Exit(1) })()
	survey := report.New(rules)
	for _, log := range logs {
		if log == "-" {
			err = survey.Read("standard input", os.Stdin)
		} else {
			err = survey.ReadPath(log)
		}
		if err != nil {
			return err
		}
	}
	return c.write(survey.Summary())
}

func (c *reportCommand) logs() ([]string, error) {
	if len(c.Logs) > 0 {
		return c.Logs, nil
	}
	if input, err := os.Stdin.Stat(); err == nil && input.Mode()&os.ModeCharDevice == 0 { // neither a terminal nor the null device
		return []string{"-"}, nil
	}
	folder, err := wrap.LogFolder()
	if err == nil {
		_, err = os.Stat(folder)
	}
	if err != nil {
		return nil, fmt.Errorf("name an audit log; no wrapped server has written one: %w", err)
	}
	note("reading the logs in " + folder)
	return []string{folder}, nil
}

func (c *reportCommand) write(summary *report.Summary) error {
	switch {
	case summary.Lines == 0 && summary.Damaged > 0:
		return fmt.Errorf("no line is an audit line, starting at %s; give what --audit-log or the standard output of serve received", summary.FirstDamaged)
	case summary.Lines == 0:
		return errors.New("the logs are empty; make some calls first")
	case c.Format == "json":
		return summary.WriteJSON(os.Stdout)
	case c.Format == "html":
		return summary.WriteHTML(os.Stdout)
	}
	return summary.WriteTable(os.Stdout)
}
