package main

import (
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/mcphook/mcphook/internal/policy/rulesfile"
	"github.com/mcphook/mcphook/internal/policy/trial"
	"github.com/mcphook/mcphook/maskers"
)

// explain quotes whatever comes from the sample, so that it cannot drive the terminal.
func explain(ctx context.Context, w io.Writer, colours palette, file *rulesfile.File, sample trial.Sample, masked trial.Masked) {
	fmt.Fprintf(w, "\nRead as %s. Values selected: %d.\n", sample.Form, len(masked.Changes))
	var lines []string
	for _, c := range masked.Changes {
		outcome := fmt.Sprintf("%s -> %s", colours.paint(red, strconv.Quote(c.Before)), colours.paint(green, strconv.Quote(c.After)))
		if c.Dropped {
			outcome = colours.paint(red, strconv.Quote(c.Before)) + " dropped"
		} else if c.Before == c.After {
			outcome = strconv.Quote(c.Before) + " kept"
		}
		cause := describeRule(c.Source)
		if c.Reason != "" {
			cause += ": " + c.Reason
		}
		lines = append(lines, fmt.Sprintf("%s  %s  %s", colours.paint(bold, where(c.Path, c.Label)), outcome, colours.paint(faint, cause)))
	}
	printCounted(w, lines)
	lines = nil
	for _, s := range masked.Spared {
		lines = append(lines, fmt.Sprintf("  %s  %q is no %s: %s", where(s.Path, s.Label), s.Value, s.Kind, s.Reason))
	}
	if lines != nil {
		fmt.Fprintln(w, colours.paint(yellow, "Values that were spared:"))
	}
	printCounted(w, lines)
	listRules(w, colours, "Rules that matched nothing:", masked.Idle(ctx, file))
}

func where(path maskers.Location, label string) string {
	quoted := strconv.QuoteToGraphic(path.String())
	if label != "" {
		return fmt.Sprintf("%s (under %q)", quoted[1:len(quoted)-1], label)
	}
	return quoted[1 : len(quoted)-1]
}

// printCounted prints each line once, since a result usually holds its data twice.
func printCounted(w io.Writer, lines []string) {
	times := map[string]int{}
	for _, line := range lines {
		times[line]++
	}
	for _, line := range lines {
		if times[line] > 1 {
			fmt.Fprintf(w, "%s  (%d times)\n", line, times[line])
		} else if times[line] == 1 {
			fmt.Fprintln(w, line)
		}
		delete(times, line)
	}
}

// describeRule adds a rule's name where its text does not say the same.
func describeRule(rule *rulesfile.Source) string {
	if rule.Name == "" || strings.HasPrefix(rule.Name, "builtin ") || strings.Contains(rule.Text, "name: "+rule.Name) {
		return rule.String() + " " + rule.Text
	}
	return fmt.Sprintf("%s %s (%s)", rule, rule.Text, rule.Name)
}

func listRules(w io.Writer, colours palette, heading string, rules []*rulesfile.Source) {
	if len(rules) > 0 {
		fmt.Fprintln(w, colours.paint(yellow, heading))
	}
	for _, rule := range rules {
		fmt.Fprintln(w, " ", describeRule(rule))
	}
}
