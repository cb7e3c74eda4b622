package playground

import (
	"cmp"
	"fmt"
	"regexp"

	"github.com/mcphook/mcphook/internal/policy"
	"github.com/mcphook/mcphook/internal/policy/rulesfile"
	"github.com/mcphook/mcphook/internal/policy/trial"
	"github.com/mcphook/mcphook/maskers"
)

// A segment is a value, or with no Kind the text between values.
type segment struct {
	Text    string   `json:"text"`
	Kind    kind     `json:"kind,omitempty"`
	Path    string   `json:"path,omitempty"` // plain text has none
	Label   string   `json:"label,omitempty"`
	Name    string   `json:"name,omitempty"` // of a dropped member
	Before  string   `json:"before,omitempty"`
	Rule    *note    `json:"rule,omitempty"`
	Why     string   `json:"why,omitempty"`
	Subject *subject `json:"subject,omitempty"`
}

type kind string

const (
	unselected kind = "unselected"
	spared     kind = "spared"
	kept       kind = "kept"
	changed    kind = "changed"
	dropped    kind = "dropped"
)

func kindOf(c *policy.Change) kind {
	switch {
	case c.Source == nil || c.Source == sparedWords:
		return unselected
	case c.Dropped:
		return dropped
	case string(c.Piece[c.Start:c.End]) == string(c.Masked[c.OutStart:c.OutEnd]):
		return kept
	}
	return changed
}

// A describer says what happened to each value and why.
type describer struct {
	rules  map[*rulesfile.Source]maskers.Rule
	spared map[[2]string]maskers.Spared // by path and value
}

func newDescriber(file *rulesfile.File, masked trial.Masked) describer {
	d := describer{map[*rulesfile.Source]maskers.Rule{}, map[[2]string]maskers.Spared{}}
	for _, b := range file.Blocks {
		for _, e := range b.Mask {
			d.rules[e.Source] = e.Rule
		}
	}
	for _, s := range masked.Spared {
		d.spared[[2]string{s.Path.String(), s.Value}] = s
	}
	return d
}

// describe takes a value's text as the result shows it.
func (d describer) describe(c *policy.Change, text string) segment {
	path := c.Path.String()
	s := segment{Text: text, Kind: kindOf(c), Label: c.Label}
	dataKind := c.Kind
	if s.Kind != unselected {
		s.Rule, s.Why = &note{c.Written.Line, c.Written.Text}, d.why(c)
	} else if verdict, ok := d.spared[[2]string{path, c.Before}]; ok {
		s.Kind, s.Why, dataKind = spared, fmt.Sprintf("Not taken for %s: %s", verdict.Kind, verdict.Reason), verdict.Kind
	}
	if s.Kind == changed || s.Kind == dropped {
		s.Before = c.Before
	}
	if len(c.Path) > 0 {
		s.Path = path
	}
	if s.Kind == dropped && d.rules[c.Source].Find == nil {
		s.Name = cmp.Or(s.Label, lastName(c.Path))
	}
	if s.Kind == unselected && s.Path+s.Label == "" {
		return segment{Text: text} // all of a plain text
	}
	s.Subject = &subject{Text: c.Before, At: positionOf(c), Path: c.Path, Label: s.Label, Kind: dataKind}
	if d.rules[c.Source].Find != nil {
		s.Subject.IsSpan, s.Subject.Detector = true, detectorOf(c.Source)
	}
	return s
}

func lastName(path maskers.Location) string {
	if len(path) == 0 {
		return ""
	}
	return path[len(path)-1].Name
}

// why adds what the rule's text leaves out, which for {use: builtin} is everything.
func (d describer) why(c *policy.Change) string {
	switch rule := d.rules[c.Source]; {
	case rule.Field != "":
		return fmt.Sprintf("Its name or label says %s", rule.Field)
	case rule.Find == maskers.FindRepeated:
		return "It repeats a value that is masked elsewhere"
	case detectorOf(c.Source) != "":
		return fmt.Sprintf("The %s detector found it", detectorOf(c.Source))
	}
	return ""
}

var namedDetector = regexp.MustCompile(`[{ ]find: (\w+)[,}]`)

func detectorOf(rule *rulesfile.Source) string {
	if found := namedDetector.FindStringSubmatch(rule.Text); found != nil && found[1] != "repeated" {
		return found[1]
	}
	return ""
}
