// Package report adds up audit logs: which kinds of personal data each tool returned, where and to
// whom, and which rules never fired. Its memory does not grow with the logs.
package report

import (
	"bufio"
	"cmp"
	"slices"
	"strings"

	"github.com/mcphook/mcphook/internal/json/jsonscan"
	"github.com/mcphook/mcphook/internal/policy/rulesfile"
)

const otherKind = "other"

// Survey holds the counts of the logs read so far.
type Survey struct {
	totals  Totals
	kinds   []string
	tools   table[toolKey, toolTally]
	reveals table[nameKey, Reveal]
	rules   ruleTally
	old     oldRules

	toolRows, callerRows, userRows        budget
	placeRows, unselectedRows, reasonRows budget

	reader *bufio.Reader
	caller []byte
}

// New returns an empty survey of logs that were written under these rules.
func New(rules *rulesfile.File) *Survey {
	return &Survey{
		kinds:          []string{otherKind},
		rules:          ruleTally{file: rules, rows: budget{limit: maxRules}},
		old:            newOldRules(rules),
		toolRows:       budget{limit: maxTools},
		callerRows:     budget{limit: maxCallers},
		placeRows:      budget{limit: maxPlaces},
		unselectedRows: budget{limit: maxPlaces},
		reasonRows:     budget{limit: maxReasons},
		userRows:       budget{limit: maxUsers},
		reader:         bufio.NewReaderSize(nil, maxLineBytes),
	}
}

type toolTally struct {
	tally
	callers table[nameKey, tally]
	places  table[placeKey, int64]
	reasons table[nameKey, int64]
}

// A tally counts the lines of one tool, or of one caller of it.
type tally struct {
	opened, closed int64 // lines that began a call, and lines that ended one
	withData       int64
	denied, failed int64
	restored       int64
	withheld       int64
	shadowed       int64
	values         [unselected][]int64 // by fate, and by index of Survey.kinds
}

// calls needs no table of calls in flight. A hook may be registered for either event or both, so
// whichever side has more lines has one for each call.
func (t *tally) calls() int64 { return max(t.opened, t.closed) }

func (s *Survey) add(l *line) {
	s.totals.add(l)
	if l.event == "REVEAL" {
		reveal := s.reveals.row(nameKey(shorten(l.user)), &s.userRows, true)
		reveal.Times++
		reveal.Values += l.restored
		return
	}
	if !l.isDelivered() {
		l.kept = l.kept[:0] // the client got an error in their place
	}
	if l.isOld() {
		if s.old.upgrade(l); len(l.found) > 0 {
			s.totals.OldLines++
		}
	}
	s.rules.add(l)
	if l.event == "" {
		return // the payload was too malformed to be about any tool
	}
	switch l.event {
	case "PRE_LIST_TOOLS", "POST_LIST_TOOLS":
		l.method = "tools/list"
	case "PRE_CALL_TOOL", "POST_CALL_TOOL":
		l.method = ""
	}
	hasFindings := l.hasFindings()
	tool := s.tools.row(toolKey{shorten(l.server), shorten(l.method), shorten(l.tool)}, &s.toolRows, hasFindings)
	caller := tool.callers.row(s.callerOf(l), &s.callerRows, hasFindings)
	tool.addCall(l)
	caller.addCall(l)
	if l.outcome == "denied" || l.outcome == "failed" {
		*tool.reasons.row(nameKey(shorten(l.reason)), &s.reasonRows, true)++
	}
	if l.toServer() {
		s.addValues(l, sent, l.found, tool, caller)
		return
	}
	s.addValues(l, masked, l.found, tool, caller)
	s.addValues(l, kept, l.kept, tool, caller)
	for _, f := range l.unselected {
		*tool.places.row(placeKey{unselected, 0, shorten(f.path), shorten(f.label)}, &s.unselectedRows, true) += f.count
	}
}

func (s *Survey) addValues(l *line, as fate, findings []finding, tool *toolTally, caller *tally) {
	for _, f := range findings {
		kind := s.kindIndex(f.kind)
		tool.addValues(l, as, kind, f.count)
		caller.addValues(l, as, kind, f.count)
		*tool.places.row(placeKey{as, kind, shorten(f.path), shorten(f.label)}, &s.placeRows, true) += f.count
	}
}

func (t *Totals) add(l *line) {
	if t.Lines++; t.Lines == 1 || l.time.Before(t.From) {
		t.From = l.time
	}
	if t.Lines == 1 || l.time.After(t.To) {
		t.To = l.time
	}
	if l.shadow {
		t.ShadowLines++
	}
	if t.OldKey += l.oldKey; l.oldKey > 0 && l.time.After(t.OldKeyLastUsed) {
		t.OldKeyLastUsed = l.time
	}
	if l.outcome == "malformed" {
		t.Malformed++
	}
}

func (t *tally) addCall(l *line) {
	if l.toServer() {
		t.opened++
	}
	// A request that is refused or answered by the hook has no second line, unless that was only recorded.
	if !l.toServer() || !l.isDelivered() {
		t.closed++
	}
	switch l.outcome {
	case "denied":
		t.denied++
	case "failed":
		t.failed++
	}
	if l.hasFindings() && !l.toServer() {
		t.withData++
	}
	// In shadow mode the tool got the call, and the client the result, as they were.
	if l.isDelivered() && !l.shadow {
		t.restored += l.restored
		t.withheld += l.withheld
	}
}

func (t *tally) addValues(l *line, f fate, kind int, count int64) {
	if l.shadow && f == masked {
		t.shadowed += count
	}
	byKind := &t.values[f]
	for len(*byKind) <= kind {
		*byKind = append(*byKind, 0)
	}
	(*byKind)[kind] += count
}

// kindIndex counts a kind as "other" if there is no room for it.
func (s *Survey) kindIndex(kind string) int {
	kind = shorten(kind)
	if i := slices.Index(s.kinds, kind); i >= 0 || len(s.kinds) == maxKinds {
		return max(i, 0)
	}
	s.kinds = append(s.kinds, strings.Clone(kind))
	return len(s.kinds) - 1
}

// callerOf joins the line's headers, as in "X-Team=ops, X-User=li". The result is valid until the next call.
func (s *Survey) callerOf(l *line) nameKey {
	slices.SortFunc(l.headers, func(a, b pair) int { return cmp.Compare(a.name, b.name) })
	s.caller = s.caller[:0]
	for i, h := range l.headers {
		if i > 0 {
			s.caller = append(s.caller, ", "...)
		}
		s.caller = append(append(append(s.caller, h.name...), '='), h.value...)
	}
	return nameKey(shorten(jsonscan.View(s.caller)))
}
