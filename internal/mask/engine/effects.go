package engine

import (
	"slices"
	"strings"

	"github.com/mcphook/mcphook/internal/finding"
	"github.com/mcphook/mcphook/internal/text/literals"
)

// What the rules may do at a [Reach].

// applies reports whether a rule that selects the value could win, and would change it.
func (r Reach) applies(id ruleID) bool { return id <= r.limit && !r.set.keeps(id) }

// field reports whether the field rule for one of the kinds may apply and passes the test.
func (r Reach) field(kinds finding.Kinds, test func(finding.Kind, ruleID) bool) bool {
	return slices.ContainsFunc(r.set.fields, func(kind finding.Kind) bool {
		id := r.set.fieldRules[kind]
		return kinds.Has(kind) && r.applies(id) && test(kind, id)
	})
}

const everyKind = ^finding.Kinds(0)

func always(finding.Kind, ruleID) bool { return true }

// finder reports whether a finding rule may apply and passes the test.
func (r Reach) finder(test func(*Rule) bool) bool {
	return r.finds != nil && slices.ContainsFunc(r.finds.rules, func(id ruleID) bool { return r.applies(id) && test(&r.set.rules[id]) })
}

func (r Reach) whole() bool { return r.applies(r.mask) || r.applies(r.drop) }

// labels reports whether a key or field rule may apply to a label or member further in.
func (r Reach) labels() bool {
	return !r.isName && (slices.ContainsFunc(r.set.keyRules, r.applies) || r.field(everyKind, always))
}

// Reached reports whether a string here, which may hold JSON, or anything in a container here may change.
func (r Reach) Reached() bool {
	return r.whole() || r.finder(func(*Rule) bool { return true }) || r.labels() ||
		slices.ContainsFunc(r.maybe.open, func(at int32) bool { return r.applies(r.set.steps[at].rule) })
}

// Drops reports whether the value may be removed.
func (r Reach) Drops() bool {
	possible, _ := r.outlook.Kinds()
	return r.applies(r.drop) || r.finder(func(rule *Rule) bool { return rule.FindsNumbers && rule.Mask.Drop }) ||
		r.field(possible, func(_ finding.Kind, id ruleID) bool { return r.set.drops(id) })
}

// MasksNumbers reports whether a number may become a string.
func (r Reach) MasksNumbers() bool {
	return r.applies(r.mask) || r.finder(func(rule *Rule) bool { return len(rule.Known) > 0 || rule.FindsNumbers && !rule.Mask.Drop }) ||
		r.field(everyKind, func(kind finding.Kind, id ruleID) bool {
			return !r.set.drops(id) && slices.ContainsFunc([]string{"100", "13812345678", "1e5"}, func(n string) bool { return r.outlook.Takes(kind, n) })
		})
}

// MasksText reports whether this string may change. It calls the rules' finders.
func (r Reach) MasksText(text string) bool {
	if text == "" {
		return false
	}
	mayHoldJSON := strings.Contains(text, `"`) || strings.IndexAny(strings.TrimSpace(text), "[{") == 0
	return r.whole() || mayHoldJSON && r.Reached() || r.labelled(text) ||
		r.field(everyKind, func(kind finding.Kind, _ ruleID) bool { return r.outlook.Takes(kind, text) }) ||
		r.finder(func(rule *Rule) bool { return r.findsIn(rule, text) || rule.Repeated && r.mayRepeat(text) })
}

// MasksFormat reports whether a string of this JSON Schema format may change.
func (r Reach) MasksFormat(format string) bool {
	if !slices.Contains(plainFormats, format) {
		return r.Reached()
	}
	_, announced := r.outlook.Kinds()
	return r.whole() || r.field(announced, always) ||
		r.finder(func(rule *Rule) bool { return rule.Shapes == 0 })
}

// plainFormats hold no JSON, no label and no shape. A copy of a masked value can be part of any.
var plainFormats = []string{"date", "date-time", "time", "uuid"}

// Renames reports whether a finder changes this member name. It takes no name for a copy of a masked value.
func (r Reach) Renames(name string) bool {
	return r.Names().finder(func(rule *Rule) bool { return r.findsIn(rule, name) })
}

func (r Reach) labelled(text string) bool {
	return r.labels() && r.outlook.FindsIn(r.ctx, text, &finding.Query{Labels: true, Kinds: everyKind})
}

func (r *reacher) findsIn(rule *Rule, text string) bool {
	if rule.Finder != nil {
		found := false
		err := rule.Finder(r.ctx, text, func(int, int) { found = true })
		return found || err != nil
	}
	return rule.Shapes != 0 && r.root.FindsIn(r.ctx, text, &finding.Query{Shapes: rule.Shapes, Sure: rule.Shapes}) ||
		slices.ContainsFunc(rule.Known, func(known string) bool { return strings.Contains(text, known) })
}

// mayRepeat reports whether some run of whole words in text would be followed if it were masked elsewhere.
func (r *reacher) mayRepeat(text string) bool {
	const longestTried = 64 // a longer run is taken to be distinctive
	for start := range text {
		for end := start + shortestRepeat; end <= len(text) && !literals.InsideWord(text, start); end++ {
			if !literals.InsideWord(text, end) && r.set.expert.IsCopy(0, text, start, end) || end-start > longestTried {
				return true
			}
		}
	}
	return false
}
