package engine

import (
	"context"
	"slices"

	"github.com/mcphook/mcphook/internal/finding"
	"github.com/mcphook/mcphook/internal/json/query"
)

// Reach tells how far the rules reach at one location of a schema, where there is no document yet:
// under {field: phone}, the member "tel" may change, and a number there may become a string.
// It errs towards "may". Those that come from one call of [Set.Reach] are for one goroutine.
type Reach struct {
	*reacher
	maybe, surely *state // the path steps that may be open, and that must be
	limit         ruleID // the first whole-value rule that must apply; later ones cannot
	mask, drop    ruleID // the first of each sort that may apply
	finds         *findList

	outlook finding.Outlook
	isName  bool // the string here is a member's name
}

// A reacher makes equal places of those that the same rules reach.
type reacher struct {
	ctx   context.Context // for the finders
	set   *Set
	paths automaton
	root  finding.Outlook
	lists map[listStep]*findList
}

type listStep struct {
	from *findList
	add  ruleID
}

// Reach returns the root of a document.
func (s *Set) Reach(ctx context.Context) Reach {
	shared := &reacher{ctx: ctx, set: s, paths: newAutomaton(s), root: s.expert.Outlook(s.wanted()), lists: map[listStep]*findList{}}
	r := Reach{reacher: shared, limit: noRule, mask: noRule, drop: noRule, finds: s.finds, outlook: shared.root}
	return r.arrive(shared.paths.root, shared.paths.root)
}

// Member returns the place of a member.
func (r Reach) Member(name string) Reach {
	child := r.child(r.conditioned(r.paths.member(r.maybe, name), isFilter), r.paths.member(r.surely, name))
	if !r.set.readsLabels {
		return child
	}
	for _, id := range r.set.keyRules {
		if r.set.rules[id].Key.Match(name) {
			child.may(id)
			if !r.set.rules[id].finds() {
				child.limit = min(child.limit, id)
			}
		}
	}
	return child.seenAs(r.outlook.Member(name))
}

// OtherMembers returns the place of any member that is not declared.
func (r Reach) OtherMembers(declared func(name string) bool) Reach {
	var matched []int32
	for _, at := range r.maybe.open {
		if slices.ContainsFunc(r.set.steps[at].names, func(name string) bool { return !declared(name) }) {
			matched = append(matched, at)
		}
	}
	maybe := r.paths.advance(r.paths.other(r.maybe), matched)
	return r.child(r.conditioned(maybe, isFilter), r.paths.other(r.surely)).seenAs(r.root.AnyMember())
}

// Only narrows the place to objects that have no members but these.
func (r Reach) Only(names []string) Reach {
	r.outlook = r.outlook.Only(names)
	return r
}

// Elements returns the place of any element from index first to last, which is -1 for the end.
func (r Reach) Elements(first, last int) Reach {
	maybe := r.conditioned(r.paths.other(r.maybe), func(selector query.Selector) bool {
		i, isIndex := selector.(query.Index)
		return !isIndex || i < 0 || int(i) >= first && (last < 0 || int(i) <= last)
	})
	certain := Reach{reacher: r.reacher, maybe: r.surely}
	surely := certain.conditioned(r.paths.other(r.surely), func(selector query.Selector) bool {
		i, isIndex := selector.(query.Index)
		return isIndex && int(i) == first && first == last
	})
	return r.arrive(maybe, surely).seenAs(r.outlook.Element())
}

// Names returns the place of an object's member names, which only finders change.
func (r Reach) Names() Reach {
	names := Reach{reacher: r.reacher, maybe: r.paths.state(nil), limit: noRule, mask: noRule, drop: noRule, finds: r.finds, outlook: r.root, isName: true}
	names.surely = names.maybe
	if !r.applies(min(r.mask, r.drop)) {
		names.limit = r.limit
	}
	return names
}

func (r Reach) child(maybe, surely *state) Reach {
	return Reach{reacher: r.reacher, limit: r.limit, mask: r.mask, drop: r.drop, finds: r.finds, outlook: r.root}.arrive(maybe, surely)
}

func (r Reach) arrive(maybe, surely *state) Reach {
	r.maybe, r.surely, r.limit = maybe, surely, min(r.limit, surely.rule)
	for _, at := range maybe.open {
		if step := &r.set.steps[at]; step.accepts {
			r.may(step.rule)
		}
	}
	return r
}

// conditioned adds to next the steps after those with a condition that may hold.
func (r Reach) conditioned(next *state, mayHold func(query.Selector) bool) *state {
	var matched []int32
	for _, at := range r.maybe.conditional {
		if slices.ContainsFunc(r.set.steps[at].conditions, mayHold) {
			matched = append(matched, at)
		}
	}
	return r.paths.advance(next, matched)
}

func isFilter(selector query.Selector) bool {
	_, is := selector.(*query.Filter)
	return is
}

func (r *Reach) may(id ruleID) {
	switch rule := &r.set.rules[id]; {
	case rule.Mask.Keep:
	case rule.finds():
		step := listStep{r.finds, id}
		if r.lists[step] == nil {
			r.lists[step] = r.finds.with(id, rule)
		}
		r.finds = r.lists[step]
	case rule.Mask.Drop:
		r.drop = min(r.drop, id)
	default:
		r.mask = min(r.mask, id)
	}
}

// seenAs gives r an outlook. Any key rule may match a label that is data.
func (r Reach) seenAs(o finding.Outlook) Reach {
	if !r.set.readsLabels {
		return r
	}
	if r.outlook = o; o.BorrowsLabel() {
		for _, id := range r.set.keyRules {
			r.may(id)
		}
	}
	return r
}
