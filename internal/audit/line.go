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
// What a hook can note belongs in [sdk.Record], whose members are named by their tags there.
type Line struct {
	Time    time.Time   `json:"time"`
	Event   string      `json:"event,omitempty"`
	Server  string      `json:"server,omitempty"`
	Tool    string      `json:"tool,omitempty"`
	Method  string      `json:"method,omitempty"`
	Outcome sdk.Outcome `json:"outcome"`
	Shadow  bool        `json:"shadow,omitempty"`
	User    string      `json:"user,omitempty"` // who ran a command such as reveal

	sdk.Record // its Hits, one for each rule, are written as "hits" and "rules"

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
	line.Headers, line.Hits = boundedHeaders(line.Headers), addUpHits(line.Hits)
	line.Found, line.Kept, line.Unselected = addUp(line.Found), addUp(line.Kept), addUp(line.Unselected)
	return line
}

// addUpHits merges the hits of each rule, and sorts them.
func addUpHits(hits []sdk.Hit) []sdk.Hit {
	return merged(hits, func(a, b sdk.Hit) int { return strings.Compare(a.Rule, b.Rule) }, func(sum *sdk.Hit, next sdk.Hit) {
		sum.Count, sum.Name = sum.Count+next.Count, cmp.Or(next.Name, sum.Name)
	})
}

// addUp merges the findings that differ only in their counts, and sorts them.
func addUp(found []sdk.Finding) []sdk.Finding {
	return merged(found, func(a, b sdk.Finding) int {
		return cmp.Or(strings.Compare(a.Kind, b.Kind), strings.Compare(a.Path, b.Path), strings.Compare(a.Label, b.Label))
	}, func(sum *sdk.Finding, next sdk.Finding) { sum.Count += next.Count })
}

// merged returns a sorted copy of items, in which those that compare equal are added to the first of them.
func merged[T any](items []T, compare func(a, b T) int, add func(sum *T, next T)) []T {
	if len(items) < 2 {
		return items
	}
	sorted := slices.Clone(items)
	slices.SortStableFunc(sorted, compare)
	sums := sorted[:1]
	for _, next := range sorted[1:] {
		if last := &sums[len(sums)-1]; compare(*last, next) == 0 {
			add(last, next)
		} else {
			sums = append(sums, next)
		}
	}
	return sums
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
