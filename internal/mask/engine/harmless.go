package engine

import (
	"github.com/mcphook/mcphook/internal/doc"
	"github.com/mcphook/mcphook/internal/json/jsonscan"
)

// Lists repeat short values such as statuses, types and product names. A pass remembers the ones in
// which there was nothing to find or to spare, and does not search them again. One that was spared is
// not among them: 13812345678 is an amount in one column and a phone in the next.
type harmlessCache [64]harmless

type harmless struct {
	pass   uint64
	finds  *findList // that looked in it, or nil if it is a number
	length int
	text   [40]byte // a copy, so that the cache pins no document
}

func (c *harmlessCache) slot(text string) *harmless {
	n := len(text)
	return &c[uint8(n*31+int(text[n-1])*7+int(text[n/2]))%uint8(len(c))]
}

func (h *harmless) is(text string, finds *findList, pass uint64) bool {
	return h.pass == pass && h.finds == finds && jsonscan.View(h.text[:h.length]) == text
}

func (h *harmless) set(text string, finds *findList, pass uint64) {
	if len(text) <= len(h.text) {
		h.pass, h.finds, h.length = pass, finds, copy(h.text[:], text)
	}
}

// passOver takes the members that come next for as long as nothing can happen to them: no path or key
// selects them, nothing has been found about them, and their values are harmless. Most of a list of
// records is such members, and working out a place for each would double the time that it takes.
// It returns the end of the last, or 0.
func (w *walker) passOver(d *document, from *state) (end int) {
	items := d.items
	if d.judged.next < len(d.judged.all) {
		items = items[:d.judged.all[d.judged.next].Item]
	}
	n := d.taken
	for ; n < len(items); n++ {
		item := &items[n]
		if item.Role != doc.Value || item.Label == nil {
			break
		}
		if k := w.keys.known.Get(item.Label); k == nil || k.idleFrom != from || w.set.finds != nil && k.cleanIn != w.pass {
			break
		}
		if !w.isHarmless(d.src[item.Start:item.End], item.Quoting) {
			break
		}
		if end = item.End; item.Quoting == doc.JSONString {
			end++ // for the quote
		}
	}
	d.taken = n
	return end
}

// isHarmless reports whether a value is known to hold nothing for the rules that look everywhere.
func (w *walker) isHarmless(text string, quoting doc.Quoting) bool {
	switch {
	case quoting == doc.JSONNumber:
		return !w.readsNumbers || w.set.known.Len() == 0 && w.harmless.slot(text).is(text, nil, w.pass)
	case quoting != doc.JSONString:
		return quoting == doc.JSONLiteral
	case text == "":
		return true
	case !w.readsText:
		return !mayBeJSON(text[0])
	case w.set.finds == nil:
		return doc.IsBare(text)
	}
	return w.harmless.slot(text).is(text, w.set.finds, w.pass)
}
