package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/mcphook/mcphook/internal/text/visible"
)

const (
	rowsInTable   = 30
	placesInTable = 10 // of each tool
	pathsInTable  = 50 // that no rule selected, of each tool
)

// WriteTable writes the summary for a terminal.
func (s *Summary) WriteTable(w io.Writer) error {
	var out strings.Builder
	fmt.Fprintf(&out, "%s, %s. %s returned personal data: %s.\n",
		plural(s.Calls, "call"), s.Period(), number(s.WithData), plural(s.Returned.Total(), "value"))
	fmt.Fprintf(&out, "Clients got %s of them masked and %s unmasked. Tools got %s.\n", number(s.Masked()), number(s.Unmasked()), plural(s.Restored, "restored value"))
	for _, note := range s.Notes() {
		fmt.Fprintln(&out, "Note:", visible.Text(note))
	}
	for _, g := range []grid{
		s.toolGrid(), s.keptGrid(), s.placeGrid(), s.callerGrid(), s.restoredGrid(), s.unselectedGrid(), s.refusalGrid(), s.revealGrid(),
		ruleGrid("Rules that fired", s.FiredRules()), ruleGrid("Rules that never fired", s.IdleRules()),
	} {
		g.write(&out)
	}
	if len(s.IdleRules()) == 0 {
		fmt.Fprintln(&out, "\nEvery rule fired.")
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func (s *Summary) toolGrid() grid {
	tools := first(s.Tools, rowsInTable)
	g := grid{title: "What each tool returned", columns: []string{"SERVER", "TOOL", "#CALLS", "#WITH DATA", "#DENIED", "#FAILED", "VALUES"}, more: tools.More}
	for _, t := range tools.Items {
		g.add(t.Server, t.Title(), number(t.Calls), number(t.WithData), number(t.Denied), number(t.Failed), t.values())
	}
	return g
}

// values lists what was returned, and then what was sent.
func (t Traffic) values() string {
	if len(t.Sent) == 0 {
		return t.Returned.String()
	}
	return strings.TrimSpace(fmt.Sprintf("%s (in arguments: %s)", t.Returned, t.Sent))
}

func (s *Summary) placeGrid() grid {
	tools := first(s.toolsWith(func(t Tool) bool { return t.Places != nil }), rowsInTable)
	g := grid{title: "Where", columns: []string{"SERVER", "TOOL", "IN", "KIND", "#VALUES", "PATH"}, more: tools.More}
	for _, t := range tools.Items {
		places := first(t.Places, placesInTable)
		for _, p := range places.Items {
			g.add(t.Server, t.Title(), p.Side(), p.Kind, number(p.Values), p.Title())
		}
		if places.More != "" {
			g.add(t.Server, t.Title(), "", "", "", places.More)
		}
	}
	return g
}

func (s *Summary) callerGrid() grid {
	if !s.KnowsCallers() {
		return grid{}
	}
	return useGrid("To whom", s.uses(func(t Traffic) int64 { return t.Returned.Total() + t.Sent.Total() }), Traffic.values)
}

func (s *Summary) keptGrid() grid {
	return useGrid("Who got what unmasked, by a keep", s.uses(keptValues), func(t Traffic) string { return t.Kept.String() })
}

func (s *Summary) restoredGrid() grid {
	return useGrid("Real values that tools got back", s.uses(restoredValues), func(t Traffic) string { return number(t.Restored) })
}

func useGrid(title string, uses []use, values func(Traffic) string) grid {
	shown := first(uses, rowsInTable)
	g := grid{title: title, columns: []string{"CALLER", "SERVER", "TOOL", "#CALLS", "VALUES"}, more: shown.More}
	for _, u := range shown.Items {
		g.add(u.Title(), u.Tool.Server, u.Tool.Title(), number(u.Calls), values(u.Traffic))
	}
	return g
}

func (s *Summary) unselectedGrid() grid {
	tools := first(s.toolsWith(hasUnselected), rowsInTable)
	g := grid{title: "What no rule selected", columns: []string{"SERVER", "TOOL", "#VALUES", "PATH"}, more: tools.More}
	for _, t := range tools.Items {
		places := first(t.Unselected, pathsInTable)
		for _, p := range places.Items {
			g.add(t.Server, t.Title(), number(p.Values), p.Title())
		}
		if places.More != "" {
			g.add(t.Server, t.Title(), "", places.More)
		}
	}
	return g
}

func (s *Summary) refusalGrid() grid {
	tools := first(s.toolsWith(hasRefusals), rowsInTable)
	g := grid{title: "Why calls were denied or failed", columns: []string{"SERVER", "TOOL", "REASONS"}, more: tools.More}
	for _, t := range tools.Items {
		g.add(t.Server, t.Title(), t.Reasons.String())
	}
	return g
}

func (s *Summary) revealGrid() grid {
	reveals := first(s.Reveals, rowsInTable)
	g := grid{title: "Values revealed", columns: []string{"USER", "#TIMES", "#VALUES"}, more: reveals.More}
	for _, r := range reveals.Items {
		g.add(r.User, number(r.Times), number(r.Values))
	}
	return g
}

func ruleGrid(title string, rules []Rule) grid {
	g := grid{title: title, columns: []string{"WHERE", "#HITS", "NAME", "RULE"}}
	for _, r := range rules {
		g.add(r.Source, number(r.Hits), r.Name, r.Text)
	}
	return g
}
