package report

import (
	"strconv"
	"strings"
	"time"

	"github.com/mcphook/mcphook/internal/json/jsonscan"
)

// A line is one entry of an audit log. Its strings share memory with the text that it was read from.
type line struct {
	time                 time.Time
	event, outcome       string
	server, tool, method string
	callID, user         string
	reason               string
	shadow               bool
	restored             int64
	withheld, oldKey     int64
	headers, ruleNames   []pair
	hits                 []hit
	found, kept          []finding
	unselected           []finding
}

type pair struct{ name, value string }

type hit struct {
	rule  string
	count int64
}

type finding struct {
	kind, path, label string
	count             int64
}

const maxDepth = 16

// A decoder reads the members that it knows and passes over the rest, which a later version may add.
// encoding/json would take most of the time on a large log.
type decoder struct{ failed bool }

// decode reports whether text is an audit line. What comes before the JSON is ignored, since log
// collectors put a time or a container's name there.
func (l *line) decode(text string) bool {
	*l = line{headers: l.headers[:0], hits: l.hits[:0], ruleNames: l.ruleNames[:0], found: l.found[:0], kept: l.kept[:0], unselected: l.unselected[:0]}
	var d decoder
	d.each(text[max(strings.IndexByte(text, '{'), 0):], '{', func(name, value string) { l.set(&d, name, value) })
	return !d.failed && !l.time.IsZero() && l.outcome != ""
}

func (l *line) set(d *decoder, name, value string) {
	switch name {
	case "time":
		l.time = d.time(value)
	case "event":
		l.event = d.text(value)
	case "outcome":
		l.outcome = d.text(value)
	case "server":
		l.server = d.text(value)
	case "tool":
		l.tool = d.text(value)
	case "method":
		l.method = d.text(value)
	case "call_id":
		l.callID = d.text(value)
	case "user":
		l.user = d.text(value)
	case "shadow":
		l.shadow = value == "true"
	case "restored":
		l.restored = d.count(value)
	case "reason":
		l.reason = d.text(value)
	case "withheld":
		l.withheld = d.count(value)
	case "old_key":
		l.oldKey = d.count(value)
	case "headers":
		l.headers = d.appendPairs(l.headers, value)
	case "hits":
		d.each(value, '{', func(rule, value string) { l.hits = append(l.hits, hit{rule, d.count(value)}) })
	case "rules":
		l.ruleNames = d.appendPairs(l.ruleNames, value)
	case "found":
		l.found = d.appendFindings(l.found, value)
	case "kept":
		l.kept = d.appendFindings(l.kept, value)
	case "unselected":
		l.unselected = d.appendFindings(l.unselected, value)
	}
}

func (d *decoder) appendFindings(findings []finding, list string) []finding {
	d.each(list, '[', func(_, value string) { findings = append(findings, d.finding(value)) })
	return findings
}

func (d *decoder) appendPairs(pairs []pair, object string) []pair {
	d.each(object, '{', func(name, value string) { pairs = append(pairs, pair{name, d.text(value)}) })
	return pairs
}

func (d *decoder) finding(object string) finding {
	f := finding{kind: otherKind}
	d.each(object, '{', func(name, value string) {
		switch name {
		case "kind":
			f.kind = d.text(value)
		case "path":
			f.path = d.text(value)
		case "label":
			f.label = d.text(value)
		case "count":
			f.count = d.count(value)
		}
	})
	return f
}

// each visits the members or elements of a container, which must begin with opener and fill the text.
func (d *decoder) each(container string, opener byte, visit func(name, value string)) {
	if jsonscan.At(container, 0) != opener {
		d.failed = true
		return
	}
	end := jsonscan.Ends(nil).Children(container, 0, maxDepth, func(c jsonscan.Child) {
		if c.Name != "" {
			c.Name = jsonscan.Unquote(c.Name)
		}
		visit(c.Name, container[c.Start:c.End])
	})
	if end != len(container) {
		d.failed = true
	}
}

func (d *decoder) text(value string) string {
	if value[0] != '"' {
		d.failed = true
		return ""
	}
	return jsonscan.Unquote(value)
}

// count takes 32 bits, so that no sum can overflow.
func (d *decoder) count(value string) int64 {
	n, err := strconv.ParseUint(value, 10, 32)
	d.failed = d.failed || err != nil
	return int64(n)
}

func (d *decoder) time(value string) time.Time {
	t, err := time.Parse(time.RFC3339, d.text(value))
	t = t.UTC()
	d.failed = d.failed || err != nil || t.Year() < 0 || t.Year() > 9999 // JSON could not hold it
	return t
}

func (l *line) nameOf(rule string) string {
	for _, p := range l.ruleNames {
		if p.name == rule {
			return p.value
		}
	}
	return ""
}

func (l *line) hasFindings() bool { return len(l.found)+len(l.kept) > 0 }

// isDelivered is false if the hook refused the message, or answered it itself.
func (l *line) isDelivered() bool { return l.shadow || l.outcome == "passed" || l.outcome == "changed" }

// toServer reports whether the line is about a message from the client.
func (l *line) toServer() bool { return l.event == "REQUEST" || strings.HasPrefix(l.event, "PRE_") }
