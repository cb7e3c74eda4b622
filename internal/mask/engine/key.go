package engine

import (
	"math"

	"github.com/mcphook/mcphook/internal/doc"
)

// A key is what the rules say about one member name or label. A walker works each out once.
type key struct {
	name   string
	choice          // of the key rules that match
	finds  []ruleID // the finding rules that it narrows

	from, to *state  // the last transition on this name
	idleFrom *state  // from, if no rule starts to apply on that transition; or else nil
	cleanIn  uint64  // the last pass in which the finders that look everywhere found nothing in the name
	isBlank  bool    // recognition finds nothing in it, in any pass
	id       labelID // in the call at hand, if labels has it there
	reported
}

type keyCache struct {
	set    *Set
	known  doc.Memo[key]
	none   key    // stands where there is no member name
	labels []*key // of the call's selected values, by their ids
}

// A labelID stands for a key in a span, of which a text may have millions. Zero is none.
type labelID uint16

// id returns the id of k, which may be nil. Past the last id, labels are reported with no name.
func (c *keyCache) id(k *key) labelID {
	switch {
	case k == nil:
		return 0
	case int(k.id) < len(c.labels) && c.labels[k.id] == k:
	case len(c.labels) > math.MaxUint16:
		return c.none.id
	default:
		k.id, c.labels = labelID(len(c.labels)), append(c.labels, k)
	}
	return k.id
}

// begin starts a call.
func (c *keyCache) begin() {
	c.labels = append(c.labels[:0], nil)
	c.id(&c.none)
}

func (c *keyCache) get(label *doc.Label) *key {
	if k := c.known.Get(label); k != nil {
		return k
	}
	return c.add(label)
}

func (c *keyCache) add(label *doc.Label) *key {
	k := &key{name: label.Text, choice: noChoice}
	for _, id := range c.set.keyRules {
		switch rule := &c.set.rules[id]; {
		case !rule.Key.Match(k.name):
		case rule.finds():
			k.finds = append(k.finds, id)
		default:
			k.choice = k.or(c.set.choose(id))
		}
	}
	return c.known.Put(label, k)
}
