package street

import (
	"strings"

	"github.com/mcphook/mcphook/internal/recognise/names/model"
)

// numberFirst reads 1420 Birchwood Lane and 12 rue de la Paix.
func (r reader) numberFirst(number word) (model.Span, bool) {
	first := r.next(number)
	if first.joint == space && r.text(first) == "1/2" || r.text(first) == "bis" {
		first = r.next(first)
	}
	if first.joint != space && (first.joint != comma || !first.is(leading) && !first.capital) {
		return model.Span{}, false
	}
	last, sure := r.streetName(first)
	if last.size() == 0 {
		return model.Span{}, false
	}
	before := r.previous(number.start)
	if first.joint == comma && !first.is(leading) || r.isYear(number) && (!last.is(road) || strings.EqualFold(r.text(before), "the")) {
		sure -= hint
	}
	start := r.unitsBefore(before, number)
	end, more := r.rest(last)
	if start < number.start {
		more += hint
	}
	return model.Span{Start: start, End: end}, sure+more+r.introduction(start) >= enough
}

func (r reader) isYear(w word) bool {
	return w.size() == 4 && w.digits == 4 && "1950" <= r.text(w) && r.text(w) <= "2040"
}

// streetName reads the name that starts with first. It returns the last word, and how much the name is like a street's.
func (r reader) streetName(first word) (last word, sure evidence) {
	capitals, ledBy := true, word{}
	for w, n := first, 0; n < maxName && (n == 0 || w.joint == space) && r.fitsName(w, n, first, ledBy); w, n = r.next(w), n+1 {
		if weight := typeWeight(w, n, capitals); weight > 0 && weight >= sure-hint {
			if last, sure = w, max(sure, weight); r.typeEndsName(w) {
				break
			}
		} else if w.capital && capitals && (sure == 0 || r.extendsName(w, ledBy)) {
			last, sure = w, max(sure, leadWeight(ledBy))
		}
		if w.is(leading) && n <= 1 {
			ledBy = w
		} else {
			capitals = capitals && (w.capital || w.digits > 0 || w.is(link))
		}
	}
	return r.nameEnding(last), sure
}

// typeEndsName reports whether a name stops at its type w. St John's Wood Road does not at Wood.
func (r reader) typeEndsName(w word) bool {
	after := r.next(w)
	return !after.capital && !w.is(leading) || w.is(road) && !after.is(road|way|feature)
}

// extendsName reports whether w belongs to a name that already has its type.
func (r reader) extendsName(w, ledBy word) bool {
	return w.is(feature) && r.endsPhrase(w) || ledBy.size() > 0 && !w.is(link)
}

// fitsName reports whether w can be word n of a street's name.
func (r reader) fitsName(w word, n int, first, ledBy word) bool {
	switch {
	case w.digits > 0: // W 42 Street, Avenida 9 de Julio
		return r.isOrdinal(w) || w.size() == w.digits && w.digits <= 3 && n == 1 && first.role != 0
	case ledBy.size() > 0 && n > 1 && w.is(road) && !w.capital: // the name has its type already
		return false
	case w.is(unit) && n > 0 && r.next(w).digits > 0:
		return false
	case w.is(link) && (ledBy.size() > 0 || !w.is(everyday)), w.is(way) && n > 0:
		return true
	}
	return w.size() > 0 && (!w.is(everyday) || w.capital && !isFiller(w, n))
}

// isFiller reports whether an everyday word is one such as And, whose capital does not make it a name.
func isFiller(w word, n int) bool {
	return (w.size() == 2 || w.size() == 3) && (n > 0 || !w.is(link|leading))
}

// typeWeight weighs word n as the one that ends a street's name. Small letters make any but the plainest doubtful.
func typeWeight(w word, n int, capitals bool) evidence {
	switch {
	case n == 0 && (!w.is(road) || w.size() < len("Alameda") || w.is(leading)): // only the likes of Broadway are a whole name
		return 0
	case w.is(road) && (capitals || !w.capital):
		return enough
	case w.is(way) && capitals && w.capital:
		return enough
	case w.is(way), w.is(feature|trailing) && capitals && w.capital:
		return good
	case w.is(feature) && !w.capital:
		return hint
	}
	return 0
}

// leadWeight weighs w as the word that starts a street's name, before a word with a capital.
func leadWeight(w word) evidence {
	switch {
	case w.size() == 0:
		return 0
	case w.is(way | feature | everyday):
		return good
	}
	return enough
}

// nameEnding extends a street's name over the number of a highway and a point of the compass.
func (r reader) nameEnding(last word) word {
	if last.size() == 0 {
		return last
	}
	next := r.next(last)
	if text := r.text(last); next.joint == space && next.digits > 0 && next.size() <= 4 &&
		(strings.EqualFold(text, "highway") || strings.EqualFold(text, "hwy") || strings.EqualFold(text, "route")) {
		last.end, last.role = next.end, last.role&^short
		next = r.next(next)
	}
	if next.joint == space && next.is(compass) && (next.capital || !last.capital) {
		last.end, last.role = next.end, last.role&^short|next.role&short
	}
	return last
}

// unitsBefore returns the start of a flat or the like that is written before the house number: Flat 2, 10 High Street.
func (r reader) unitsBefore(before, number word) int {
	start := number.start
	if before.is(unit) && before.capital && before.joint == space { // Unit 3/45, No. 88
		start, before = before.start, r.previous(before.start)
	}
	for range 3 {
		if before.joint == apart || before.digits == 0 && before.size() != 1 {
			break
		}
		kind := r.previous(before.start)
		if !kind.is(unit) || kind.joint != space {
			break
		}
		start, before = kind.start, r.previous(kind.start)
	}
	return start
}
