// Package starter writes a first rules file from samples of tool output.
package starter

import (
	"context"
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/mcphook/mcphook/internal/engine"
	"github.com/mcphook/mcphook/internal/policy"
	"github.com/mcphook/mcphook/internal/rulesfile"
	"github.com/mcphook/mcphook/internal/trial"
	"github.com/mcphook/mcphook/maskers"
)

//go:embed template.yaml
var template string

// RulesFile returns a commented file with a rule for each place in which the built-in rules find something.
func RulesFile(ctx context.Context, samples []trial.Sample) (string, error) {
	builtin, err := policy.Load(rulesfile.Builtin(), rulesfile.Env{})
	if err != nil {
		return "", err
	}
	var changes []policy.Change
	var values []string
	for _, sample := range samples {
		masked, err := trial.Mask(ctx, builtin, trial.Call{}, sample, true)
		if err != nil {
			return "", err
		}
		changes = append(changes, masked.Changes...)
	}
	for _, c := range changes {
		values = append(values, c.Before)
	}
	slices.Sort(values)
	var rules strings.Builder
	written := map[string]bool{}
	for _, c := range changes {
		if rule := ruleFor(c, values); rule != "" && !written[rule] {
			written[rule] = true
			fmt.Fprintf(&rules, "      - %s\n", rule)
		}
	}
	return fmt.Sprintf(template, rules.String()), nil
}

// builtinEntry splits an entry such as {field: phone, with: safe_phone}.
var builtinEntry = regexp.MustCompile(`^\{(field|find): (\w+), with: (\w+)\}$`)

func ruleFor(c policy.Change, values []string) string {
	entry := builtinEntry.FindStringSubmatch(c.Source.Text)
	switch {
	case entry == nil:
		return ""
	case entry[1] == "find":
		return fmt.Sprintf("{path: %s, find: %s, with: %s}", strconv.Quote(generalise(c.Path, values)), entry[2], entry[3])
	case c.Label == "":
		return fmt.Sprintf("{path: %s, with: %s}", strconv.Quote(generalise(c.Path, values)), entry[3])
	case isData(c.Label, values):
		return ""
	}
	return fmt.Sprintf("{key: %s, with: %s}", strconv.Quote(c.Label), entry[3])
}

// generalise also puts a wildcard for each name that is itself data, as in an object keyed by email or id.
func generalise(path engine.Location, values []string) string {
	path = slices.Clone(path)
	for i, step := range path {
		if isData(step.Name, values) {
			path[i] = engine.Step{Index: 0}
		}
	}
	return path.Pattern()
}

var identifier = regexp.MustCompile(`\d{3}|\d.*\d.*\d|^\d+$|[@:/]`)

func isData(name string, values []string) bool {
	_, masked := slices.BinarySearch(values, name)
	secrets, _ := maskers.FindSecret.Find(context.Background(), name)
	return masked || identifier.MatchString(name) || secrets != nil
}
