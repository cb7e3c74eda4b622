package engine

import (
	"strings"

	"github.com/mcphook/mcphook/internal/jsonscan"
	"github.com/mcphook/mcphook/internal/vocab"
)

// repeats finds further copies of masked values. A copy may come before its original, so the first
// pass only gathers the values and the text left in the clear. Most replies have no copy in that
// text and are done; the others are walked again with matching on.
type repeats struct {
	values   literals
	clear    []byte
	matching bool
}

// Nothing shorter is distinctive enough to be masked on sight.
const shortestRepeat = 3

func (r *repeats) note(text string) {
	if len(text) >= shortestRepeat {
		r.clear = append(append(r.clear, text...), '\n')
	}
}

// found reports whether the noted text holds a masked value.
func (r *repeats) found() (found bool) {
	r.values.index()
	r.values.scan(jsonscan.View(r.clear), true, func(int, int, ruleID) { found = true })
	return found
}

// remember records a value that rule masks whole.
func (w *walker) remember(text string, rule ruleID) {
	if rule < w.set.lastRepeated && !w.repeats.matching && !w.set.keeps(rule) {
		if text = strings.TrimSpace(text); len(text) >= shortestRepeat && !vocab.Common(text) {
			w.repeats.values.add(text, rule)
		}
	}
}

func (r *repeats) reset() {
	// Clearing costs as much as the map ever held, which small calls should not pay.
	const worthKeeping = 64
	if len(r.values.rules) > worthKeeping {
		r.values.rules = nil
	}
	clear(r.values.rules)
	r.values.long, r.clear, r.matching = nil, r.clear[:0], false
}
