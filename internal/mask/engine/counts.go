package engine

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcphook/mcphook/internal/finding"
	"github.com/mcphook/mcphook/internal/json/query"
)

const (
	maxShownName = 64
	// Past this many places, the rarest are counted under overflowPath.
	maxPlaces    = 100
	overflowPath = "$..*"
)

// places returns the counts by rule and path, with a wildcard for each name that may be data.
func (r *recorder) places(tree *routes) (selected, kept []Place) {
	s := speller{routes: tree, expert: r.set.expert, hidden: tree.selectedNames(r.concealed)}
	for id := range tree.all {
		counts := tree.all[id].counts
		if len(counts) == 0 {
			continue
		}
		path, label := s.spell(routeID(id))
		for _, c := range counts {
			if place := (Place{int(c.rule), r.set.rules[c.source].Kind, path, label, c.n}); c.kept {
				kept = append(kept, place)
			} else {
				selected = append(selected, place)
			}
		}
	}
	return bounded(selected), bounded(kept)
}

// bounded merges places, and counts the rarest under overflowPath if there are too many.
func bounded(places []Place) []Place {
	if places = merged(places); len(places) <= maxPlaces {
		return places
	}
	slices.SortStableFunc(places, func(a, b Place) int { return b.Count - a.Count })
	for i := maxPlaces; i < len(places); i++ {
		places[i].Path, places[i].Label = overflowPath, ""
	}
	return merged(places)
}

// merged sorts places, and adds up those that differ only in their counts.
func merged(places []Place) []Place {
	order := func(a, b Place) int {
		if a.Rule != b.Rule {
			return a.Rule - b.Rule
		}
		return cmp.Or(strings.Compare(a.Path, b.Path), strings.Compare(a.Label, b.Label), strings.Compare(a.Kind, b.Kind))
	}
	slices.SortFunc(places, order)
	distinct := places[:0]
	for _, p := range places {
		if last := len(distinct) - 1; last >= 0 && order(distinct[last], p) == 0 {
			distinct[last].Count += p.Count
		} else {
			distinct = append(distinct, p)
		}
	}
	return distinct
}

// selectedNames returns the fingerprints of the routes' names that were also selected as values.
func (r *routes) selectedNames(selected concealed) (found []uint32) {
	if len(r.all) == int(overflowRoute)+1 {
		return nil
	}
	var filter [256]uint64 // a bit for each name, which spares nearly every value the search
	names := make([]uint32, 0, 32)
	for i := range r.all {
		if name := r.all[i].name; name != nil {
			mark := fingerprint(name.name)
			filter[uint8(mark>>6)] |= 1 << (mark & 63)
			names = append(names, mark)
		}
	}
	for _, mark := range selected {
		if filter[uint8(mark>>6)]&(1<<(mark&63)) != 0 && !slices.Contains(found, mark) && slices.Contains(names, mark) {
			found = append(found, mark)
		}
	}
	return found
}

// A speller writes routes as paths.
type speller struct {
	*routes
	expert finding.Expert
	hidden []uint32 // the fingerprints of the names that were selected as values
}

func (s speller) spell(id routeID) (path, label string) {
	if id == overflowRoute {
		return overflowPath, ""
	}
	if at := &s.all[id]; at.step == toLabel {
		if id, label = at.parent, "*"; s.shows(at) {
			label = at.name.name
		}
	}
	return string(s.appendPath(make([]byte, 0, 128), id)), label
}

func (s speller) appendPath(dst []byte, id routeID) []byte {
	if id == rootRoute {
		return append(dst, '$')
	}
	at := &s.all[id]
	dst = s.appendPath(dst, at.parent)
	switch {
	case at.step == toElement:
		return append(dst, "[*]"...)
	case s.shows(at):
		return append(dst, at.name.segment...)
	}
	return append(dst, ".*"...)
}

// noParent stands above a label, and above a name that no other is above.
var noParent = new(key)

// shows reports whether a route's name may be written in a log.
func (s speller) shows(at *route) bool {
	k, above := at.name, &s.all[at.parent]
	if k == nil || above.crowded || len(k.name) > maxShownName {
		return false
	}
	if k.foundIn == s.round || slices.Contains(s.hidden, fingerprint(k.name)) {
		return false
	}
	parent := noParent
	if at.step == toMember && above.name != nil {
		parent = above.name
	}
	if k.judgedUnder != parent {
		if k.judgedUnder, k.segment = parent, ""; s.expert.IsPublic(parent.name, k.name) {
			k.segment = query.Name(k.name).String()
		}
	}
	return k.segment != ""
}
