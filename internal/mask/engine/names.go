package engine

import (
	"hash/maphash"
	"slices"
	"strconv"
	"strings"

	"github.com/mcphook/mcphook/internal/json/jsonscan"
	"github.com/mcphook/mcphook/internal/text/chars"
)

// memberName masks what finders find in the name whose quote is at offset start.
func (w *walker) memberName(start int, k *key, f *frame, p *place) {
	// A mask around the object does not reach its names, so it takes nothing from the finders.
	limit := noRule
	if w.set.keeps(p.rule) {
		limit = p.rule
	}
	in, isUsual := searched{text: k.name, finds: p.finds, limit: limit}, p.finds == w.set.finds && limit == noRule
	first, from := w.edits.position(), len(w.search.spans)
	if blank := w.findInName(in, isUsual && k.isBlank); isUsual {
		k.isBlank = blank
	}
	if len(w.search.spans) == from {
		if isUsual {
			k.cleanIn = w.pass
		}
		return
	}
	w.report.concealName(k)
	w.edits.hold()
	end, _ := jsonscan.String(w.at.doc.src, start)
	body := w.at.doc.src[start+1 : end-1]
	w.enterSpelling(body, k.name)
	w.maskFound(k.name, from, func(joined string) {
		in.text = joined
		w.findInName(in, false)
	})
	w.leaveSpelling()
	if slices.ContainsFunc(w.edits.since(first), edit.changes) {
		w.keepDistinct(k.name, first, f)
	}
	q := newQuoted(first, start+1, body, k.name)
	w.edits.requote(&q)
	w.edits.release()
}

// findInName is find for a member's name, and reports whether recognition found nothing in it. If wasBlank says
// that it found nothing before, it is not asked again.
func (w *walker) findInName(in searched, wasBlank bool) (isBlank bool) {
	from, sightings := len(w.search.spans), w.search.sightings
	if !wasBlank {
		w.read(in, false)
	}
	isBlank = w.search.sightings == sightings
	w.findByRules(in, from)
	if isCodeName(in.text) {
		w.search.spans = w.search.spans[:from+len(slices.DeleteFunc(w.search.spans[from:], func(s span) bool { return s.isCopy() }))]
	}
	return isBlank
}

// isCodeName is true of names such as order_id and createdAt. They belong to a schema, even when a masked value happens to equal one.
func isCodeName(name string) bool {
	return name != "" && name[0] >= 'a' && !strings.ContainsFunc(name, func(r rune) bool { return r != '_' && !chars.IsLetter(r) })
}

var seed = maphash.MakeSeed()

// memberNames are those of one object, by their hashes: it may be a map with a million members.
type memberNames struct {
	// Each name as it came or as it was masked is here. One that was masked has the number that it got, or 1 for none.
	numbers map[uint64]int32
	last    int32
}

// keepDistinct numbers a masked name that another member has, since a client would keep only one of them.
func (w *walker) keepDistinct(name string, first logPosition, f *frame) {
	if f.names == nil {
		numbers := map[uint64]int32{}
		w.at.doc.queried.Children(f.container, w.limits.depth+1, func(c jsonscan.Child) {
			w.limits.work(workPerValue)
			numbers[maphash.String(seed, jsonscan.Unquote(c.Name))] = 0
		})
		f.names = &memberNames{numbers: numbers, last: 1}
	}
	if suffix := f.names.suffix(name, w.edits.applied(name, first)); suffix != "" {
		w.edits.replace(w.edits.add(len(name), len(name), noRule, noRule), suffix)
	}
}

func (n *memberNames) suffix(name, masked string) string {
	original := maphash.String(seed, name)
	if n.numbers[original] == 0 {
		number := int32(1)
		for n.has(masked + suffixOf(number)) {
			n.last++
			number = n.last
		}
		n.numbers[maphash.String(seed, masked+suffixOf(number))], n.numbers[original] = 0, number
	}
	return suffixOf(n.numbers[original])
}

func (n *memberNames) has(name string) bool {
	_, has := n.numbers[maphash.String(seed, name)]
	return has
}

func suffixOf(number int32) string {
	if number == 1 {
		return ""
	}
	return "~" + strconv.Itoa(int(number))
}
