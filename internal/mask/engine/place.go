package engine

import (
	"github.com/mcphook/mcphook/internal/doc"
	"github.com/mcphook/mcphook/internal/finding"
)

// A place is what the rules know about a value from where it sits.
type place struct {
	state  *state
	key    *key      // the nearest member name or label; arrays pass it on
	finds  *findList // the finding rules that look here
	choice           // by paths and keys, of this value or one around it

	byField    ruleID // the rule for the kind of data that this value has been found to be
	record     int32
	confidence finding.Confidence // in byField
	spared     bool               // it was taken for some kind of data, and then let go
	borrowed   bool               // key is a label from a column or a pair, and not a name
}

// A choice says which rules select a value whole. The first wins, but a report wants to know what a keep lets through.
type choice struct {
	rule    ruleID
	masking ruleID // the first that is not a keep
}

var noChoice = choice{noRule, noRule}

func (c choice) or(other choice) choice {
	return choice{min(c.rule, other.rule), min(c.masking, other.masking)}
}

func (s *Set) choose(id ruleID) choice {
	if s.keeps(id) {
		return choice{id, noRule}
	}
	return choice{id, id}
}

// winner returns the first rule that selects a string or number whole, or noRule.
func (p *place) winner() ruleID { return min(p.rule, p.byField) }

// selectedBy returns the selection of the whole value at p by rule.
func (w *walker) selectedBy(rule ruleID, p *place) (s selection) {
	w.choose(&s, rule, p)
	return s
}

// choose is selectedBy without the copy, which stalls the processor.
func (w *walker) choose(s *selection, rule ruleID, p *place) {
	s.rule, s.source, s.record, s.confidence = rule, rule, p.record, finding.Certain
	if rule == p.byField {
		s.confidence = p.confidence
	}
	if p.borrowed {
		s.label = w.keys.id(p.key)
	}
}

// step makes child the place of an item in the container at p, by its path and its own name.
func (w *walker) step(child, p *place, f *frame, item *doc.Item) {
	// Field by field, since a literal is built aside and copied, which stalls the processor.
	child.finds, child.choice = p.finds, p.choice
	crumb := w.report.trail.last()
	if item.Label == nil {
		f.index++
		child.state, child.key, child.borrowed, crumb.index = w.paths.other(p.state), p.key, p.borrowed, f.index
	} else {
		k := w.keys.known.Get(item.Label)
		if k == nil || k.from != p.state {
			k = w.followName(p.state, item.Label)
		}
		child.state, child.key, child.borrowed, crumb.name = k.to, k, false, k
		if p.finds != nil && (p.finds != w.set.finds || k.cleanIn != w.pass) {
			w.memberName(int(item.From), k, f, p)
		}
		w.apply(child, k.choice, k.finds)
	}
	if p.state.conditional != nil {
		child.state = w.followConditions(p.state, child.state, &f.position, valueStart(w.at.doc.src, item))
	}
	w.apply(child, child.state.choice, child.state.finds)
}

// followName returns the key of a member's name, with the transition from a state worked out.
func (w *walker) followName(from *state, name *doc.Label) *key {
	k := w.keys.get(name)
	k.from, k.to, k.idleFrom = from, w.paths.member(from, k.name), nil
	if k.or(k.to.choice) == noChoice && len(k.finds)+len(k.to.finds) == 0 {
		k.idleFrom = from
	}
	return k
}

// apply adds to p the rules of a key, or of the paths that end there.
func (w *walker) apply(p *place, whole choice, finds []ruleID) {
	p.rule, p.masking = min(p.rule, whole.rule), min(p.masking, whole.masking)
	if finds != nil {
		w.addFinds(p, finds)
	}
}

func (w *walker) addFinds(p *place, finds []ruleID) { p.finds = p.finds.withAll(finds, w.set) }

// applyFindings adds to p what has been found about the item that was taken last.
func (w *walker) applyFindings(p *place, item *doc.Item) {
	d := w.at.doc
	n := d.taken - 1
	for own := p.key; d.judged.has(n); {
		w.applyFinding(p, own, item, d.judged.take())
	}
	for d.surveyed.has(n) {
		if f := d.surveyed.take(); f.Label != nil && p.winner() == noRule {
			p.key, p.borrowed = w.keys.get(f.Label), true
		}
	}
}

// applyFinding adds one finding to p. own is the value's name, which the label of the winning rule replaces.
func (w *walker) applyFinding(p *place, own *key, item *doc.Item, f *finding.Finding) {
	k, rule := own, w.set.fieldRules[f.Kind]
	if f.Label != nil {
		k = w.keys.get(f.Label)
	}
	if f.Spared {
		if p.spared = true; rule < p.rule && w.report.explain {
			w.report.spare(w.at.doc.batch.Value(item), k.name, w.set.rules[rule].Kind, f.Reason)
		}
		return
	}
	if w.report.explain && item.Role < doc.Group {
		w.report.justify(w.at.doc.batch.Value(item), rule, f.Reason)
	}
	if p.key == own || min(rule, k.rule) < p.winner() {
		p.key, p.borrowed = k, p.borrowed || k != own
	}
	if f.Label != nil {
		w.apply(p, k.choice, k.finds)
	}
	if rule < p.byField {
		p.byField, p.confidence = rule, f.Confidence
	}
}
