package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// What the table and the page both say.

const (
	notRecorded = "(not recorded)"
	timeLayout  = "2006-01-02 15:04"
)

// Title names the tool, or the method and its prompt.
func (t Tool) Title() string { return cmp.Or(strings.TrimSpace(t.Method+" "+t.Name), "(unnamed)") }

// Title names the caller.
func (c Caller) Title() string { return cmp.Or(c.Name, notRecorded) }

// Title gives the path, and the label under which the value stood in text.
func (p Place) Title() string {
	if p.Label != "" {
		return fmt.Sprintf("%s under “%s”", p.Path, p.Label)
	}
	return cmp.Or(p.Path, notRecorded)
}

// Side says which half of the call the place is in, and whether a keep showed it.
func (p Place) Side() string {
	switch {
	case p.Sent:
		return "arguments"
	case p.Kept:
		return "result, kept"
	}
	return "result"
}

// A use is one caller's traffic through one tool.
type use struct {
	Caller
	Tool *Tool
}

// uses returns those in which count finds something, with the most first.
func (s *Summary) uses(count func(Traffic) int64) (uses []use) {
	for i := range s.Tools {
		for _, c := range s.Tools[i].Callers {
			if count(c.Traffic) > 0 {
				uses = append(uses, use{c, &s.Tools[i]})
			}
		}
	}
	slices.SortStableFunc(uses, func(a, b use) int { return cmp.Compare(count(b.Traffic), count(a.Traffic)) })
	return uses
}

func keptValues(t Traffic) int64     { return t.Kept.Total() }
func restoredValues(t Traffic) int64 { return t.Restored }

func (s *Summary) toolsWith(has func(Tool) bool) []Tool {
	return slices.DeleteFunc(slices.Clone(s.Tools), func(t Tool) bool { return !has(t) })
}

func hasUnselected(t Tool) bool { return t.Unselected != nil }
func hasRefusals(t Tool) bool   { return t.Reasons != nil }

// Period says when the logs were written.
func (s *Summary) Period() string {
	return s.From.Format(timeLayout) + " to " + s.To.Format(timeLayout) + " UTC"
}

// KnowsCallers reports whether any line says who called.
func (s *Summary) KnowsCallers() bool {
	return slices.ContainsFunc(s.Callers, func(c Caller) bool { return c.Name != "" })
}

// IdleRules lists the rules that never fired.
func (s *Summary) IdleRules() []Rule {
	return slices.DeleteFunc(slices.Clone(s.Rules), func(r Rule) bool { return r.Hits > 0 })
}

// FiredRules lists the rules that fired, with the busiest of those that the file does not have.
func (s *Summary) FiredRules() []Rule {
	return slices.DeleteFunc(slices.Concat(s.Rules, first(s.UnknownRules, rowsInTable).Items), func(r Rule) bool { return r.Hits == 0 })
}

// Notes says what a reader must know to trust the figures.
func (s *Summary) Notes() (notes []string) {
	say := func(when bool, text string) {
		if when {
			notes = append(notes, text)
		}
	}
	say(s.ShadowLines > 0, fmt.Sprintf("Shadow mode wrote %s of %s. For those calls nothing was masked or refused: the values went through as they were.",
		number(s.ShadowLines), plural(s.Lines, "line")))
	say(s.Withheld > 0, fmt.Sprintf("The rules withheld %s that they could not read, such as images.", plural(s.Withheld, "item")))
	say(s.OldKey > 0, fmt.Sprintf("An old key is still in use: it opened %s, most recently at %s UTC. Keep it until that stops.",
		plural(s.OldKey, "value"), s.OldKeyLastUsed.Format(timeLayout)))
	say(s.Damaged > 0, fmt.Sprintf("%s could not be read, starting at %s.", plural(s.Damaged, "line"), s.FirstDamaged))
	say(s.Malformed > 0, fmt.Sprintf("The hook turned away %s.", plural(s.Malformed, "malformed payload")))
	say(s.OldLines > 0, fmt.Sprintf("An older version wrote %s with hits. It recorded no places or callers.",
		plural(s.OldLines, "line")))
	if unknown := s.UnknownRules; unknown != nil {
		say(true, fmt.Sprintf("The logs have hits of rules other than these, such as %s, so the list of rules that never fired may be wrong. Give the file that was in use with --rules.", unknown[0].Source))
	}
	say(s.Overflowed, "There were too many different names to keep apart. The later ones are counted together as "+others+".")
	return notes
}

// number groups the digits by threes.
func number(n int64) string {
	digits := strconv.FormatInt(n, 10)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

func plural(n int64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return number(n) + " " + noun
}

// head is the start of a list that may be too long to show.
type head[T any] struct {
	Items []T
	More  string // says how many were left out, if any
}

func first[T any](items []T, limit int) head[T] {
	if len(items) <= limit {
		return head[T]{Items: items}
	}
	return head[T]{items[:limit], fmt.Sprintf("and %s more; --format json has them all", number(int64(len(items)-limit)))}
}
