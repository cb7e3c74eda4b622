package engine

import (
	"encoding/binary"
	"slices"
)

// A state is the set of path steps that are open at a place in a document. All paths share one
// automaton, so a member costs the same under ten rules or a thousand.
type state struct {
	open        []int32  // positions in Set.steps, ascending
	conditional []int32  // those of them with conditions
	choice               // of the whole-value rules whose paths end here
	finds       []ruleID // the finding rules whose paths end here

	named map[string]*state // has every name that an open step mentions; nil until first followed
	other *state            // after any other name, or an array element
}

// An automaton builds its states on first use, since all of them can be exponentially many.
// Each walker owns one, which saves locking.
type automaton struct {
	set    *Set
	root   *state
	states map[string]*state
}

// Past this many states a walker is not reused, which bounds its memory.
const maxStates = 4096

func newAutomaton(set *Set) automaton {
	a := automaton{set: set, states: map[string]*state{}}
	var open []int32
	for i := range set.steps {
		if i == 0 || set.steps[i-1].accepts {
			open = append(open, int32(i))
		}
	}
	a.root = a.state(open)
	return a
}

func (a *automaton) state(open []int32) *state {
	slices.Sort(open)
	open = slices.Compact(open)
	id := make([]byte, 0, 4*len(open))
	for _, at := range open {
		id = binary.LittleEndian.AppendUint32(id, uint32(at))
	}
	if s := a.states[string(id)]; s != nil {
		return s
	}
	s := &state{open: open, choice: noChoice, named: map[string]*state{}}
	for _, at := range open {
		step := &a.set.steps[at]
		switch {
		case step.accepts && a.set.rules[step.rule].finds():
			s.finds = append(s.finds, step.rule)
		case step.accepts:
			s.choice = s.or(a.set.choose(step.rule))
		case step.conditions != nil:
			s.conditional = append(s.conditional, at)
		}
		for _, name := range step.names {
			s.named[name] = nil
		}
	}
	a.states[string(id)] = s
	return s
}

// other follows an array element, or a member whose name no open step mentions.
func (a *automaton) other(s *state) *state {
	if s.other == nil {
		var open []int32
		for _, at := range s.open {
			if a.set.steps[at].descendant {
				open = append(open, at)
			}
			if a.set.steps[at].wildcard {
				open = append(open, at+1)
			}
		}
		s.other = a.state(open)
	}
	return s.other
}

// member follows a name, which it may keep.
func (a *automaton) member(s *state, name string) *state {
	next, mentioned := s.named[name]
	if !mentioned {
		return a.other(s)
	}
	if next == nil {
		var matched []int32
		for _, at := range s.open {
			if slices.Contains(a.set.steps[at].names, name) {
				matched = append(matched, at)
			}
		}
		next = a.advance(a.other(s), matched)
		s.named[name] = next
	}
	return next
}

// advance adds to s the steps that follow the matched ones.
func (a *automaton) advance(s *state, matched []int32) *state {
	if len(matched) == 0 {
		return s
	}
	open := slices.Clone(s.open)
	for _, at := range matched {
		open = append(open, at+1)
	}
	return a.state(open)
}
