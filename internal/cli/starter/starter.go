// Package starter writes a first rules file from samples of tool output.
package starter

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/mcphook/mcphook/internal/policy"
	"github.com/mcphook/mcphook/internal/policy/rulesfile"
	"github.com/mcphook/mcphook/internal/policy/trial"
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
	var unselected []maskers.Place
	for i, sample := range samples {
		masked, err := trial.Mask(ctx, builtin, trial.Call{}, sample, true)
		if err != nil {
			return "", fmt.Errorf("sample %d: %w", i+1, err)
		}
		changes, unselected = append(changes, masked.Changes...), append(unselected, masked.Unselected...)
	}
	found := Values{}
	for _, c := range changes {
		found[c.Before] = true
	}
	// Field rules go last, where they cannot shadow a path.
	var byPath, byField strings.Builder
	written := map[string]bool{"": true}
	for _, c := range changes {
		rule, list := found.ruleFor(c), &byPath
		if rule == c.Source.Text {
			list = &byField
		}
		if !written[rule] {
			written[rule] = true
			fmt.Fprintf(list, "      - %s\n", rule)
		}
	}
	return fmt.Sprintf(template, byPath.String()+byField.String()+suggestions(unselected)), nil
}

// suggestions lists the places in which nothing was selected, as rules that are commented out.
// Their names are those that the audit log may hold.
func suggestions(places []maskers.Place) string {
	var lines []string
	for _, place := range places {
		selector := fmt.Sprintf("path: %q", place.Path)
		if place.Label != "" {
			selector = fmt.Sprintf("key: %q", place.Label)
		}
		// A rule for a bare star would take in the siblings too.
		if name := cmp.Or(place.Label, place.Path); name != "$" && !strings.HasSuffix(name, "*") {
			lines = append(lines, "      # - {"+selector+", with: hide}\n")
		}
	}
	if lines == nil {
		return ""
	}
	slices.Sort(lines)
	return "      # Nothing was recognised in these places. Remove the # from any that the model should not see.\n" + strings.Join(slices.Compact(lines), "")
}

// Values are what rules selected in the samples. A path that is made from a sample must not repeat them.
type Values map[string]bool

// builtinEntry splits an entry such as {field: phone, with: safe_phone}.
var builtinEntry = regexp.MustCompile(`^\{(field|find): (\w+), with: (\w+)\}$`)

func (v Values) ruleFor(c policy.Change) string {
	entry := builtinEntry.FindStringSubmatch(c.Source.Text)
	switch {
	case entry == nil:
		return ""
	case entry[1] == "find":
		return fmt.Sprintf("{path: %q, find: %s, with: %s}", v.Pattern(c.Path), entry[2], entry[3])
	case c.Label != "" || len(c.Path) == 0 || v.IsData(c.Path[len(c.Path)-1].Name):
		// A label is the sample's own text, and a wildcard for the last name would mask its siblings too.
		return c.Source.Text
	}
	return fmt.Sprintf("{path: %q, with: %s}", v.Pattern(c.Path), entry[3])
}

// Pattern returns the path with a wildcard for each index and for each name that is itself data.
func (v Values) Pattern(path maskers.Location) string {
	path = path.WithoutLogins()
	for i, step := range path {
		if v.IsData(step.Name) {
			path[i] = maskers.Step{Index: 0}
		}
	}
	return path.Pattern()
}

var identifier = regexp.MustCompile(`\d.*\d.*\d|^\d+$|.@|:/|^/`)

// IsData reports whether a member name or a label is itself data, as in an object keyed by email or id.
func (v Values) IsData(name string) bool {
	const (
		longestName = 64
		// Two Chinese characters. Shorter values turn up in names by chance, as "tom" does in "customer".
		shortestPart = 6
	)
	if v[name] || len(name) > longestName || identifier.MatchString(name) {
		return true
	}
	for start := range len(name) {
		for end := start + shortestPart; end <= len(name); end++ {
			if v[name[start:end]] {
				return true
			}
		}
	}
	secrets, _ := maskers.FindSecret.Find(context.Background(), name)
	return secrets != nil
}
