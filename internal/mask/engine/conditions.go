package engine

import (
	"github.com/mcphook/mcphook/internal/json/jsonscan"
	"github.com/mcphook/mcphook/internal/json/query"
)

// A condition is a selector that depends on more than a name: an index, a slice or a filter.

// A position says which child of a container is at hand.
type position struct {
	container int // its offset
	index     int // -1 for a member
	length    int // of the array; 0 until a selector needs it
}

// followConditions adds to next the open steps whose index, slice or filter selects the child at offset at.
func (w *walker) followConditions(from, next *state, pos *position, at int) *state {
	var matched []int32
	for _, open := range from.conditional {
		step := &w.set.steps[open]
		for _, selector := range step.conditions {
			if w.selects(step, selector, pos, at) {
				matched = append(matched, open)
				break
			}
		}
	}
	return w.paths.advance(next, matched)
}

func (w *walker) selects(step *step, selector query.Selector, pos *position, at int) bool {
	switch selector := selector.(type) {
	case query.Index:
		if selector < 0 && pos.index >= 0 {
			return pos.index == w.length(pos)+int(selector)
		}
		return pos.index >= 0 && pos.index == int(selector)
	case query.Slice:
		return pos.index >= 0 && selector.Has(pos.index, w.length(pos))
	case *query.Filter:
		w.filtering = query.Evaluation{Context: w.limits.ctx, Meter: filterMeter{w}, Root: &w.at.root.queried, MaxDepth: w.limits.maxDepth}
		if selects, judged := w.filtering.Selects(selector, &w.at.doc.queried, at); judged {
			return selects
		}
		// A value that is cut off gets the safer answer.
		return !w.set.rules[step.rule].Mask.Keep
	}
	return false
}

// A filterMeter holds filters to the limits of the call.
type filterMeter struct{ w *walker }

func (m filterMeter) Work(amount int) { m.w.limits.filter(amount, m.w.set.filterQueries) }

func (filterMeter) Check(err error) { check(err) }

// length counts the element at hand even if the array is cut off inside it.
func (w *walker) length(pos *position) int {
	if pos.length == 0 {
		w.at.doc.queried.Children(pos.container, w.limits.depth+1, func(jsonscan.Child) { pos.length++ })
	}
	return max(pos.length, pos.index+1)
}
