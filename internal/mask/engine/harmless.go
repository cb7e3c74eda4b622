package engine

import (
	"github.com/mcphook/mcphook/internal/doc"
	"github.com/mcphook/mcphook/internal/json/jsonscan"
)

// Lists repeat short values such as statuses, types and product names. A pass remembers the ones in
// which there was nothing to find or to spare, and does not search them again. One that was spared is
// not among them: 13812345678 is an amount in one column and a phone in the next.
type harmlessCache [256]harmless

type harmless struct {
	pass   uint64
	finds  *findList // that looked in it, or nil if it is a number
	used   bool      // it has had a hit, and so outlasts the next value that wants its slot: IDs must not push out statuses
	length uint8
	text   [40]byte // a copy, so that the cache pins no document
}

func (c *harmlessCache) slot(text string) *harmless {
	n := len(text)
	return &c[uint8(n*31+int(text[n-1])*7+int(text[n/2])+int(text[0])*13)]
}

func (h *harmless) is(text string, finds *findList, pass uint64) bool {
	if h.pass != pass || h.finds != finds || jsonscan.View(h.text[:h.length]) != text {
		return false
	}
	h.used = true
	return true
}

func (h *harmless) set(text string, finds *findList, pass uint64) {
	if h.used && h.pass == pass {
		h.used = false
	} else if len(text) <= len(h.text) {
		h.pass, h.finds, h.used, h.length = pass, finds, false, uint8(copy(h.text[:], text))
	}
}

// isHarmless reports whether the value that was taken last is known to hold nothing for the rules that look everywhere.
func (w *walker) isHarmless(text string, quoting doc.Quoting) bool {
	switch {
	case quoting == doc.JSONNumber:
		return !w.readsNumbers || w.set.known.Len() == 0 && (w.harmless.slot(text).is(text, nil, w.pass) || w.isUnknown(text, nil))
	case quoting != doc.JSONString:
		return quoting == doc.JSONLiteral
	case text == "":
		return true
	case !w.readsText:
		return !mayBeJSON(text[0])
	case w.set.finds == nil:
		return doc.IsBare(text)
	case w.harmless.slot(text).is(text, w.set.finds, w.pass):
		return true
	case w.repeats.matching || !w.set.expert.IsInert(text, w.set.finds.shapes) || !w.isUnknown(text, w.set.finds):
		return false
	}
	if w.set.finds.repeated != noRule {
		w.repeats.note(clearText{text: text})
	}
	return true
}

// isUnknown reports whether a value in which recognition finds nothing is harmless: no rule has a finder of its own,
// and no earlier reply has masked any of it. If so, it is cached as harmless under finds.
func (w *walker) isUnknown(text string, finds *findList) bool {
	if w.set.hasFinders {
		return false
	}
	from, sightings := len(w.search.spans), w.search.sightings
	if everywhere := w.set.finds; w.memory != nil && everywhere != nil && everywhere.repeated != noRule {
		w.recall(searched{text: text, finds: everywhere, limit: noRule}, nil)
	}
	if len(w.search.spans) > from || w.search.sightings != sightings {
		w.search.spans = w.search.spans[:from]
		return false
	}
	w.harmless.slot(text).set(text, finds, w.pass)
	return true
}
