package report

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

// Summary is the report. Its JSON is documented, so members may be added but not renamed.
// Tools, callers and places come with the most values first.
type Summary struct {
	Totals
	Traffic
	Tools        []Tool   `json:"tools,omitempty"`
	Callers      []Caller `json:"callers,omitempty"`
	Rules        []Rule   `json:"rules,omitempty"`
	UnknownRules []Rule   `json:"unknown_rules,omitempty"`
	Reveals      []Reveal `json:"reveals,omitempty"`
}

// Totals describe the logs themselves.
type Totals struct {
	From         time.Time `json:"from,omitzero"`
	To           time.Time `json:"to,omitzero"`
	Lines        int64     `json:"lines"`
	ShadowLines  int64     `json:"shadow_lines"`
	OldLines     int64     `json:"old_lines"` // those whose kinds were worked out from their hits
	Malformed    int64     `json:"malformed"`
	Damaged      int64     `json:"damaged_lines"`
	FirstDamaged string    `json:"first_damaged,omitempty"`
	// OldKey counts the values that only a key other than the current one could open.
	OldKey         int64     `json:"old_key"`
	OldKeyLastUsed time.Time `json:"old_key_last_used,omitzero"`
	Overflowed     bool      `json:"overflowed"` // some names were counted together as (others)
}

// Traffic is what went through one tool, to one caller, or in all.
type Traffic struct {
	Calls    int64  `json:"calls"`
	WithData int64  `json:"calls_with_data"`
	Denied   int64  `json:"denied"`
	Failed   int64  `json:"failed"`
	Restored int64  `json:"restored"`
	Withheld int64  `json:"withheld"`
	Returned Counts `json:"returned,omitempty"`
	// Of the returned values, the client saw those that a keep let through, and those that only shadow mode did.
	Kept     Counts `json:"kept,omitempty"`
	Shadowed int64  `json:"shadowed"`
	Sent     Counts `json:"sent,omitempty"`
}

// Unmasked counts the returned values that the client got as they were.
func (t Traffic) Unmasked() int64 { return t.Kept.Total() + t.Shadowed }

// Masked counts the other returned values.
func (t Traffic) Masked() int64 { return t.Returned.Total() - t.Unmasked() }

// Tool is a tool, or another method of a server.
type Tool struct {
	Server string `json:"server"`
	Method string `json:"method,omitempty"` // empty for tools/call
	Name   string `json:"tool"`
	Traffic
	Places []Place `json:"places,omitempty"`
	// Unselected are the places in results that no rule selected. Only shadow mode records them.
	Unselected []Place  `json:"unselected,omitempty"`
	Reasons    Counts   `json:"reasons,omitempty"` // why calls were denied or failed
	Callers    []Caller `json:"callers,omitempty"`
}

// Place is where values of one kind were found.
type Place struct {
	Sent   bool   `json:"sent,omitempty"` // in the arguments, and not in the result
	Kept   bool   `json:"kept,omitempty"` // shown by a keep
	Kind   string `json:"kind,omitempty"`
	Path   string `json:"path"`
	Label  string `json:"label,omitempty"`
	Values int64  `json:"values"`
}

// Caller is one combination of the logged headers.
type Caller struct {
	Name string `json:"caller"`
	Traffic
}

// Rule is a rule and its hits.
type Rule struct {
	Source string `json:"source"`
	Name   string `json:"name,omitempty"`
	Text   string `json:"text,omitempty"`
	Hits   int64  `json:"hits"`
}

// Reveal is one person's use of "userhook reveal".
type Reveal struct {
	User   string `json:"user"`
	Times  int64  `json:"times"`
	Values int64  `json:"values"`
}

// Summary returns the report on the logs read so far.
func (s *Survey) Summary() *Summary {
	sum := &Summary{Totals: s.totals}
	sum.Overflowed = slices.ContainsFunc(
		[]budget{s.toolRows, s.callerRows, s.userRows, s.placeRows, s.unselectedRows, s.reasonRows, s.rules.rows},
		func(b budget) bool { return b.exceeded })
	sum.Rules, sum.UnknownRules = s.rules.summary()
	callers := map[string]Traffic{}
	for k, t := range s.tools {
		tool := s.tool(k, t)
		if tool.Method != "" && len(t.places)+len(t.reasons)+int(t.withheld) == 0 {
			continue // pings, listings and the like would only swell the number of calls
		}
		sum.Tools = append(sum.Tools, tool)
		sum.Traffic = sum.plus(tool.Traffic)
		for _, c := range tool.Callers {
			callers[c.Name] = callers[c.Name].plus(c.Traffic)
		}
	}
	slices.SortFunc(sum.Tools, func(a, b Tool) int {
		return cmp.Or(a.rank(b.Traffic), cmp.Compare(a.Server, b.Server), cmp.Compare(a.Method, b.Method), cmp.Compare(a.Name, b.Name))
	})
	for name, traffic := range callers {
		sum.Callers = append(sum.Callers, Caller{name, traffic})
	}
	sortCallers(sum.Callers)
	for _, user := range slices.Sorted(maps.Keys(s.reveals)) {
		sum.Reveals = append(sum.Reveals, Reveal{string(user), s.reveals[user].Times, s.reveals[user].Values})
	}
	return sum
}

func (s *Survey) tool(k toolKey, t *toolTally) Tool {
	tool := Tool{Server: k.server, Method: k.method, Name: k.name, Traffic: s.traffic(&t.tally)}
	for name, c := range t.callers {
		tool.Callers = append(tool.Callers, Caller{string(name), s.traffic(c)})
	}
	sortCallers(tool.Callers)
	for k, values := range t.places {
		place := Place{Sent: k.fate == sent, Kept: k.fate == kept, Path: k.path, Label: k.label, Values: *values}
		if k.fate == unselected {
			tool.Unselected = append(tool.Unselected, place)
		} else {
			place.Kind = s.kinds[k.kind]
			tool.Places = append(tool.Places, place)
		}
	}
	slices.SortFunc(tool.Places, func(a, b Place) int {
		return cmp.Or(cmp.Compare(b.Values, a.Values), cmp.Compare(a.Kind, b.Kind), a.compare(b), cmp.Compare(a.Side(), b.Side()))
	})
	slices.SortFunc(tool.Unselected, Place.compare)
	for reason, calls := range t.reasons {
		tool.Reasons = tool.Reasons.plus(Counts{cmp.Or(string(reason), notRecorded): *calls})
	}
	return tool
}

func (p Place) compare(q Place) int {
	return cmp.Or(cmp.Compare(p.Path, q.Path), cmp.Compare(p.Label, q.Label))
}

func (s *Survey) traffic(t *tally) Traffic {
	named := func(f fate) (counts Counts) {
		for kind, n := range t.values[f] {
			if n > 0 {
				counts = counts.plus(Counts{s.kinds[kind]: n})
			}
		}
		return counts
	}
	return Traffic{
		Calls: t.calls(), WithData: t.withData, Denied: t.denied, Failed: t.failed, Restored: t.restored, Withheld: t.withheld,
		Returned: named(masked).plus(named(kept)), Kept: named(kept), Shadowed: t.shadowed, Sent: named(sent),
	}
}

// plus may change t's maps, and never shares u's.
func (t Traffic) plus(u Traffic) Traffic {
	return Traffic{
		Calls: t.Calls + u.Calls, WithData: t.WithData + u.WithData, Denied: t.Denied + u.Denied, Failed: t.Failed + u.Failed,
		Restored: t.Restored + u.Restored, Withheld: t.Withheld + u.Withheld,
		Returned: t.Returned.plus(u.Returned), Kept: t.Kept.plus(u.Kept), Shadowed: t.Shadowed + u.Shadowed, Sent: t.Sent.plus(u.Sent),
	}
}

// rank orders traffic with the most values returned first.
func (t Traffic) rank(u Traffic) int {
	return cmp.Or(cmp.Compare(u.Returned.Total(), t.Returned.Total()), cmp.Compare(u.Sent.Total(), t.Sent.Total()), cmp.Compare(u.Calls, t.Calls))
}

func sortCallers(callers []Caller) {
	slices.SortFunc(callers, func(a, b Caller) int { return cmp.Or(a.rank(b.Traffic), cmp.Compare(a.Name, b.Name)) })
}
