package report

import (
	"strings"
	"unicode/utf8"
)

// Clients choose the names of tools and callers, and servers the paths, so every table has a limit.
// What does not fit is counted under others.
const (
	maxTools     = 4_000
	maxCallers   = 40_000 // a caller takes a row for each tool that it uses
	maxPlaces    = 40_000
	maxReasons   = 20_000 // a reason takes a row for each tool
	maxKinds     = 64
	maxRules     = 10_000
	maxUsers     = 1_000
	maxNameBytes = 256

	others = "(others)"
)

// A budget is the number of rows that one or several tables may hold together.
type budget struct {
	limit, used int
	exceeded    bool
}

// take grants a row. Half the rows are kept for lines with findings, so that a flood of invented
// names cannot crowd out the tool or caller that has personal data.
func (b *budget) take(hasFindings bool) bool {
	if b.used >= b.limit || !hasFindings && b.used >= b.limit/2 {
		b.exceeded = true
		return false
	}
	b.used++
	return true
}

// A key can be copied out of the line that it came from.
type key[K any] interface {
	comparable
	clone() K
	// overflow returns the key to count under when there is no room for this one.
	overflow() K
}

type table[K key[K], V any] map[K]*V

// row returns the row for k, which it adds if the budget allows.
func (t *table[K, V]) row(k K, b *budget, hasFindings bool) *V {
	if row := (*t)[k]; row != nil {
		return row
	}
	if !b.take(hasFindings) {
		k = k.overflow()
	}
	if *t == nil {
		*t = table[K, V]{}
	}
	row := (*t)[k]
	if row == nil {
		row = new(V)
		(*t)[k.clone()] = row
	}
	return row
}

type nameKey string

func (k nameKey) clone() nameKey  { return nameKey(strings.Clone(string(k))) }
func (nameKey) overflow() nameKey { return others }

type toolKey struct{ server, method, name string }

func (k toolKey) clone() toolKey {
	return toolKey{strings.Clone(k.server), strings.Clone(k.method), strings.Clone(k.name)}
}
func (toolKey) overflow() toolKey { return toolKey{name: others} }

type ruleKey struct {
	source, name string
	sent         bool
}

func (k ruleKey) clone() ruleKey {
	return ruleKey{strings.Clone(k.source), strings.Clone(k.name), k.sent}
}
func (ruleKey) overflow() ruleKey { return ruleKey{source: others} }

// A fate is what became of the values in a place.
type fate byte

const (
	masked     fate = iota // in a result
	kept                   // in a result, and shown by a keep
	sent                   // in the arguments
	unselected             // in a result, where no rule selected them
)

type placeKey struct {
	fate        fate
	kind        int // an index of Survey.kinds
	path, label string
}

func (k placeKey) clone() placeKey {
	return placeKey{k.fate, k.kind, strings.Clone(k.path), strings.Clone(k.label)}
}
func (k placeKey) overflow() placeKey { return placeKey{k.fate, k.kind, others, ""} }

func shorten(name string) string {
	if len(name) <= maxNameBytes {
		return name
	}
	end := maxNameBytes
	for end > 0 && !utf8.RuneStart(name[end]) {
		end--
	}
	return name[:end] + "…"
}
