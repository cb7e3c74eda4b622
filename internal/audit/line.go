// Package audit writes the audit log: one line of JSON for each message, with no value from it.
package audit

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/mcphook/mcphook/sdk"
)

// Line is one entry of the log. It is a stored format: members may be added, but never renamed or removed.
// What a hook can note belongs in [sdk.Record], whose members are written as they are tagged there.
type Line struct {
	Time    time.Time   `json:"time"`
	Event   string      `json:"event,omitempty"`
	Server  string      `json:"server,omitempty"`
	Tool    string      `json:"tool,omitempty"`
	Method  string      `json:"method,omitempty"`
	Outcome sdk.Outcome `json:"outcome"`
	Shadow  bool        `json:"shadow,omitempty"`
	User    string      `json:"user,omitempty"` // who ran a command such as reveal

	sdk.Record
	HitCounts map[string]int    `json:"hits,omitempty"`  // by rule
	RuleNames map[string]string `json:"rules,omitempty"` // by rule

	BytesIn    int     `json:"bytes_in,omitempty"`
	BytesOut   int     `json:"bytes_out,omitempty"`
	DurationMS float64 `json:"duration_ms,omitempty"`
}

// LineOf returns the line for a message that has just been handled.
func LineOf(r sdk.Report, shadow bool) Line {
	line := Line{
		Time: time.Now().UTC(), Event: r.Event, Server: bounded(r.Server), Tool: bounded(r.Tool), Method: bounded(r.Method),
		Outcome: r.Outcome, Shadow: shadow,
		BytesIn: r.BytesIn, BytesOut: r.BytesOut, DurationMS: float64(r.Duration.Microseconds()) / 1000,
	}
	if r.Record != nil {
		line.Record = *r.Record
	}
	line.Reason = cmp.Or(r.Reason, line.Reason)
	line.Headers, line.Found = boundedHeaders(line.Headers), addUp(line.Found)
	line.Kept, line.Unselected = addUp(line.Kept), addUp(line.Unselected)
	line.HitCounts, line.RuleNames = byRule(line.Hits)
	return line
}

func byRule(hits []sdk.Hit) (counts map[string]int, names map[string]string) {
	if len(hits) == 0 {
		return nil, nil
	}
	counts, names = map[string]int{}, map[string]string{}
	for _, hit := range hits {
		counts[hit.Rule] += hit.Count
		if hit.Name != "" {
			names[hit.Rule] = hit.Name
		}
	}
	return counts, names
}

// addUp merges the findings that differ only in their counts, and sorts them.
func addUp(found []sdk.Finding) []sdk.Finding {
	merged := make([]sdk.Finding, 0, len(found))
	indexes := map[sdk.Finding]int{}
	for _, finding := range found {
		uncounted := finding
		uncounted.Count = 0
		if i, seen := indexes[uncounted]; seen {
			merged[i].Count += finding.Count
		} else {
			indexes[uncounted], merged = len(merged), append(merged, finding)
		}
	}
	slices.SortStableFunc(merged, func(a, b sdk.Finding) int {
		return cmp.Or(strings.Compare(a.Kind, b.Kind), strings.Compare(a.Path, b.Path), strings.Compare(a.Label, b.Label))
	})
	return merged
}

func boundedHeaders(headers map[string]string) map[string]string {
	if len(headers) == 0 {
		return nil
	}
	kept := make(map[string]string, len(headers))
	for name, value := range headers {
		kept[name] = bounded(value)
	}
	return kept
}

// bounded keeps a client from filling the log through a name or header. MCP's own limit on tool names is 128.
func bounded(text string) string {
	if len(text) > 128 {
		return "(too long)"
	}
	return text
}
