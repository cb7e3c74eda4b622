package maskers

import (
	"context"
	"fmt"
	"slices"

	"github.com/mcphook/mcphook/internal/json/jsonscan"
	"github.com/mcphook/mcphook/internal/mask/engine"
)

// A RuleSet is an ordered list of rules: for each value, the first that selects it wins.
// It is safe for concurrent use, and gets faster as it is reused.
type RuleSet struct {
	rules    []Rule
	compiled []engine.Rule
	handle
}

type handle = engine.Handle

// Compile checks rules and prepares them for use.
func Compile(rules ...Rule) (*RuleSet, error) {
	compiled := make([]engine.Rule, len(rules))
	for i, rule := range rules {
		var err error
		if compiled[i], err = rule.compile(); err != nil {
			return nil, fmt.Errorf("rule %d: %w", i+1, err)
		}
	}
	return &RuleSet{slices.Clone(rules), compiled, engine.NewHandle(engine.Compile(compiled, expertFor(rules)))}, nil
}

// MustCompile is Compile for rules written in the program. It panics on an error.
func MustCompile(rules ...Rule) *RuleSet {
	s, err := Compile(rules...)
	if err != nil {
		panic("maskers: " + err.Error())
	}
	return s
}

// Join returns the rules of all sets, in order, as one set.
func Join(sets ...*RuleSet) *RuleSet {
	var joined RuleSet
	for _, s := range sets {
		joined.rules, joined.compiled = append(joined.rules, s.rules...), append(joined.compiled, s.compiled...)
	}
	joined.handle = engine.NewHandle(engine.Compile(joined.compiled, expertFor(joined.rules)))
	return &joined
}

// Rules returns a copy of the rules, in order. Change them and [Compile] them to derive another set,
// such as the built-in selectors with other masks.
func (s *RuleSet) Rules() []Rule { return slices.Clone(s.rules) }

// WithMaxDepth returns a context under which rule sets refuse JSON nested past depth levels, in place of 256.
// Like a deadline, it bounds all the work done for a call; an sdk handler sets it from its options.
// It is the only thing that a rule set reads from a context's values.
func WithMaxDepth(ctx context.Context, depth int) context.Context {
	return jsonscan.WithMaxDepth(ctx, depth)
}

// Apply masks one JSON value. It never writes to doc, and returns doc itself if nothing changed.
func (s *RuleSet) Apply(ctx context.Context, doc []byte) ([]byte, error) {
	masked, err := s.Rewrite(ctx, [][]byte{doc})
	if err != nil {
		return nil, err
	}
	return masked[0], nil
}

// Rewrite is Apply for the JSON values that make up one reply, so that FindRepeated reaches
// across them. It makes a RuleSet an sdk.Rewriter.
func (s *RuleSet) Rewrite(ctx context.Context, docs [][]byte) ([][]byte, error) {
	return engine.SetOf(s).Trace(ctx, docs, nil)
}
