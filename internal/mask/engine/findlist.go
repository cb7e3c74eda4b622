package engine

import (
	"slices"

	"github.com/mcphook/mcphook/internal/finding"
)

// A findList holds the finding rules in force at a place. It is never changed once made, and nil is empty.
type findList struct {
	rules                []ruleID // ascending
	shapes               finding.Shapes
	narrowed             finding.Shapes // the shapes that a path or key asks for here
	repeated, firstShape ruleID         // the first Repeated rule, and the first with Shapes
}

func (l *findList) with(id ruleID, r *Rule) *findList {
	next := findList{repeated: noRule, firstShape: noRule}
	if l != nil {
		next = *l
	}
	at, present := slices.BinarySearch(next.rules, id)
	if present {
		return l
	}
	next.rules = slices.Insert(slices.Clone(next.rules), at, id)
	next.shapes |= r.Shapes
	if r.Shapes != 0 {
		next.firstShape = min(next.firstShape, id)
	}
	if r.isNarrowed() {
		next.narrowed |= r.Shapes
	}
	if r.Repeated {
		next.repeated = min(next.repeated, id)
	}
	return &next
}

func (l *findList) withAll(ids []ruleID, set *Set) *findList {
	for _, id := range ids {
		l = l.with(id, &set.rules[id])
	}
	return l
}

// below returns the rules that come before limit.
func (l *findList) below(limit ruleID) []ruleID {
	if l == nil {
		return nil
	}
	if limit == noRule {
		return l.rules
	}
	n, _ := slices.BinarySearch(l.rules, limit)
	return l.rules[:n]
}

// shapesBelow returns the shapes of the rules before limit. A detector that does not apply must not
// claim text from one that does.
func (l *findList) shapesBelow(limit ruleID, set *Set) (shapes finding.Shapes) {
	if l != nil && limit == noRule {
		return l.shapes
	}
	for _, id := range l.below(limit) {
		shapes |= set.rules[id].Shapes
	}
	return shapes
}
