package engine

import "github.com/mcphook/mcphook/internal/doc"

// plainMembers takes the members that come next for as long as they need no place: no path or key selects them, and
// each is either harmless or plainly one kind of data. Most of a list of records is such members, and working out
// a place for each would double the time that it takes. It returns the end of the last, or 0.
func (w *walker) plainMembers(d *document, from *state) (end int) {
	n := d.taken
	for items := d.items; n < len(items); n++ {
		item := &items[n]
		if item.Role != doc.Value || item.Label == nil {
			break
		}
		k := w.keys.known.Get(item.Label)
		if k == nil || k.idleFrom != from || w.set.finds != nil && k.cleanIn != w.pass {
			break
		}
		if d.taken = n + 1; d.judged.has(n) {
			if !w.maskByField(d, item, k) {
				break
			}
		} else if !w.isHarmless(d.src[item.Start:item.End], item.Quoting) {
			break
		}
		if end = item.End; item.Quoting == doc.JSONString {
			end++ // for the quote
		}
	}
	d.taken = n
	return end
}

// maskByField masks the member that was taken last, if its only finding gives it a formula. It reports whether it has.
func (w *walker) maskByField(d *document, item *doc.Item, name *key) bool {
	f := d.judged.take()
	rule := w.set.fieldRules[f.Kind]
	if f.Spared || f.Label != nil || d.judged.has(f.Item) || !w.isPlainMember(item, rule) {
		d.judged.next--
		return false
	}
	w.report.trail.last().name = name
	w.maskPlainString(d.src[item.Start:item.End], item.Start, &selection{rule: rule, source: rule, record: item.Record, confidence: f.Confidence})
	return true
}
