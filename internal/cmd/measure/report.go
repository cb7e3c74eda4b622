package main

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"
)

type share struct{ count, of int }

func (s *share) add(counts bool) {
	if s.of++; counts {
		s.count++
	}
}

func (s share) String() string {
	if s.of == 0 {
		return "-"
	}
	return fmt.Sprintf("%.1f%% (%d/%d)", 100*float64(s.count)/float64(s.of), s.count, s.of)
}

type tally struct {
	masked, harmed share // values
	sound          share // samples with a personal value, and no leak
	wrong, broken  share // samples
}

func failed(v value) bool { return v.failed }

func (t *tally) add(v verdict) {
	for _, value := range v.personal {
		t.masked.add(!value.failed)
	}
	for _, value := range v.harmless {
		t.harmed.add(value.failed)
	}
	if len(v.personal) > 0 {
		t.sound.add(!slices.ContainsFunc(v.personal, failed))
	}
	t.wrong.add(v.isWrong())
	if v.parsed && v.changed {
		t.broken.add(v.broken)
	}
}

// isWrong also counts a change that touches no word, where nothing is labelled.
func (v verdict) isWrong() bool {
	return slices.ContainsFunc(v.harmless, failed) || v.changed && len(v.Labels) == 0
}

func report(out io.Writer, verdicts []verdict) {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\tvalues masked\tharmless changed\twith no leak\twith a wrong change\tno longer parse")
	for _, group := range []struct {
		name string
		has  func(verdict) bool
	}{
		{"all", func(verdict) bool { return true }},
		{"JSON", func(v verdict) bool { return v.isJSON }},
		{"not JSON", func(v verdict) bool { return !v.isJSON }},
		{"not English", func(v verdict) bool { return v.Language != "" }},
	} {
		var t tally
		for _, v := range verdicts {
			if group.has(v) {
				t.add(v)
			}
		}
		if t.wrong.of > 0 {
			fmt.Fprintf(table, "%s\t%v\t%v\t%v\t%v\t%v\n", group.name, t.masked, t.harmed, t.sound, t.wrong, t.broken)
		}
	}
	kinds := map[string]share{}
	for _, v := range verdicts {
		for _, value := range v.personal {
			masked := kinds[value.kind]
			masked.add(!value.failed)
			kinds[value.kind] = masked
		}
	}
	for _, kind := range slices.Sorted(maps.Keys(kinds)) {
		fmt.Fprintf(table, "%s\t%v\n", kind, kinds[kind])
	}
	table.Flush()
}

func list(out io.Writer, verdicts []verdict) {
	for _, v := range verdicts {
		var lines []string
		for _, value := range v.personal {
			if value.failed {
				lines = append(lines, fmt.Sprintf("missed %s %q", value.kind, value.text))
			}
		}
		for _, value := range v.harmless {
			if value.failed {
				lines = append(lines, fmt.Sprintf("changed %.60q in %.160q", strings.Join(value.words, " "), value.text))
			}
		}
		if v.broken {
			lines = append(lines, "no longer parses")
		}
		if len(lines) > 0 || v.isWrong() {
			fmt.Fprintf(out, "%s\n\t%s\n", v.sample, strings.Join(lines, "\n\t"))
		}
	}
}
