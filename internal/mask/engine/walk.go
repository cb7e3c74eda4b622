package engine

import (
	"github.com/mcphook/mcphook/internal/doc"
	"github.com/mcphook/mcphook/internal/json/jsonscan"
)

// An outcome says how the walk of a value ended.
type outcome struct {
	end    int    // of the value or, if it is broken, of the last part of it that was dealt with
	drop   ruleID // the rule that wants the value removed, which is for its container to do; or noRule
	broken bool   // it is not valid JSON. In a string that is no error: the rest is read as text
}

func endsAt(end int) outcome { return outcome{end: end, drop: noRule} }

func brokenAt(end int) outcome { return outcome{end: end, drop: noRule, broken: true} }

func (o outcome) dropped() bool { return o.drop != noRule }

// unchanged is the outcome of a value that no mask changes, though it may be dropped.
func (w *walker) unchanged(end int, p *place) outcome {
	if w.set.drops(p.rule) {
		return outcome{end: end, drop: p.rule}
	}
	return endsAt(end)
}

// value walks the value that starts with item, which was the last one taken.
func (w *walker) value(item *doc.Item, p *place) outcome {
	p.record, p.byField, p.spared = item.Record, noRule, false
	if d := w.at.doc; len(d.judged.all)+len(d.surveyed.all) > 0 {
		w.applyFindings(p, item)
	}
	switch item.Quoting {
	case doc.JSONString:
		if w.isIdle(p) && !mayBeJSON(w.at.doc.src[item.Start]) {
			return endsAt(item.End + 1)
		}
		return w.string(item, p)
	case doc.JSONEscaped:
		return w.string(item, p)
	case doc.JSONNumber:
		if w.isIdle(p) {
			return endsAt(item.End)
		}
		return w.number(item.Start, item.End, p)
	case doc.JSONLiteral:
		return w.unchanged(item.End, p)
	case doc.JSONCutOff:
		return w.cutOff(item, p)
	}
	return w.container(item.Start, p)
}

// isIdle reports whether only a path that goes further in could select anything at p.
func (w *walker) isIdle(p *place) bool { return p.rule == noRule && !w.readsText }

// mayBeJSON takes the first byte of a string with no escapes. That holds no quote, which leaves only
// an empty object or an array of numbers.
func mayBeJSON(first byte) bool { return first|0x20 == '{' || first == ' ' } // the bit makes [ a {

// valueStart returns where an item's JSON starts, with its quote.
func valueStart(src string, item *doc.Item) int {
	if item.Start > int(item.From) && src[item.Start-1] == '"' {
		return item.Start - 1
	}
	return item.Start
}

// A frame is the walk's progress through one container.
type frame struct {
	position
	names         *memberNames // nil until a name is masked
	kept, removed bool         // some child stays, or has gone
}

// container walks the object or array whose bracket is at offset i.
func (w *walker) container(i int, p *place) outcome {
	w.limits.descend()
	w.report.enter()
	var f frame
	f.container, f.index = i, -1
	contained := w.at.contained
	w.at.contained = true
	o := w.children(&f, p)
	w.at.contained = contained
	w.report.leave()
	w.limits.ascend()
	// Under a drop, a container stays only for the sake of a child that an earlier rule keeps or masks.
	if !o.broken && !f.kept && w.set.drops(p.rule) {
		o.drop = p.rule
	}
	return o
}

func (w *walker) children(f *frame, p *place) outcome {
	d := w.at.doc
	done := f.container + 1 // the end of the last whole child
	var child place
	passes := p.rule == noRule && p.state.conditional == nil && p.finds == w.set.finds && !w.report.surveys
	for {
		if passes {
			if end := w.plainMembers(d, p.state); end > 0 {
				done, f.kept = end, true
			}
		}
		item := w.next(d)
		switch item.Role {
		case doc.Close:
			return endsAt(item.End)
		case doc.Broken:
			return brokenAt(done)
		}
		first, from, start := w.edits.position(), int(item.From), valueStart(d.src, item)
		w.step(&child, p, f, item)
		o := w.value(item, &child)
		switch {
		case o.broken:
			return brokenAt(max(o.end, done))
		case o.dropped():
			w.edits.undo(first)
			w.removeChild(f, o, done, from, start)
		default:
			f.kept = true
		}
		// A container that may yet be dropped would have its edits undone.
		if w.edits.isDue() && (f.kept || !w.set.drops(p.rule)) {
			w.writeEdits(false)
		}
		done = o.end
	}
}

// removeChild deletes a child with one of its commas: the one before it, or for a first child the one after.
// The child starts at from, and its value at start.
func (w *walker) removeChild(f *frame, child outcome, previousEnd, from, start int) {
	src := w.at.doc.src
	end := jsonscan.Space(src, child.end)
	if f.kept {
		from, end = previousEnd, child.end
	} else if jsonscan.At(src, end) == ',' {
		end = jsonscan.Space(src, end+1)
	}
	w.remove(from, end, child.drop, src[start:child.end])
	// Until a child is kept, nothing can be written. A long run of removals then becomes one edit,
	// which is counted at the path of the first.
	if edits := w.edits.pending; !f.kept && len(edits) > 2*batchSize && !w.report.explain {
		if previous := &edits[len(edits)-2]; f.removed && previous.rule == child.drop {
			previous.end, previous.more = int32(end), previous.more+1
			w.edits.undo(w.edits.position() - 1)
		}
	}
	f.removed = true
}
