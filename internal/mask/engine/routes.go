package engine

import "github.com/mcphook/mcphook/internal/json/jsonscan"

// routes counts selected values by where they were. A route is a path without its indexes, such as
// $.orders[*].phone, so a list of any length needs only a few. They form a tree, which grows only
// towards selected values.
type routes struct {
	all   []route
	tree  int    // which of a recorder's two it is
	round uint64 // tells this tree from earlier ones, in the keys' caches
}

// A routeID is a position in routes.all.
type routeID = int16

const (
	rootRoute     routeID = iota
	overflowRoute         // stands for all that the tree has no room for
)

// These bound the tree, and so a line of the audit log.
const (
	maxRoutes     = 1024
	maxRouteDepth = 24
	// With more names than this, an object is a map whose names are data.
	maxRouteNames = 64
)

type route struct {
	step                routeStep
	name                *key // of a member or label
	parent, first, next routeID
	depth, children     int
	crowded             bool // it has too many names under it
	counts              []count
}

type routeStep uint8

const (
	toElement routeStep = iota
	toMember
	toLabel // a column or label in the string at the parent
)

type count struct {
	rule, source ruleID
	n            int
	kept         bool // rule is a keep, and source the rule that it outranked
}

// A lastRoute is where a name led the last time, which in a list is where it leads the next time.
type lastRoute struct {
	round    uint64
	from, to routeID
}

func (r *routes) reset(tree int) {
	for i := range r.all {
		r.all[i] = route{counts: r.all[i].counts[:0]}
	}
	r.all, r.tree = r.all[:0], tree
	r.round++
	r.add(route{})
	r.add(route{depth: maxRouteDepth})
}

// follow returns the route of the value that t leads to.
func (r *routes) follow(t trail) routeID {
	if len(t) == 0 {
		return rootRoute
	}
	c := t.last()
	from := &c.routes[r.tree]
	if *from == rootRoute {
		*from = r.follow(t[:len(t)-1])
	}
	if c.name == nil {
		return r.child(*from, toElement, nil)
	}
	last := &c.name.lastRoutes[r.tree]
	if last.round != r.round || last.from != *from || r.all[last.to].step == toLabel {
		*last = lastRoute{r.round, *from, r.child(*from, toMember, c.name)}
	}
	return last.to
}

// to returns the route of the value that t leads to, or of those under a label in it.
func (r *routes) to(t trail, label *key) routeID {
	id := r.follow(t)
	if label == nil {
		return id
	}
	last := &label.lastRoutes[r.tree]
	if last.round != r.round || last.from != id || r.all[last.to].step != toLabel {
		*last = lastRoute{r.round, id, r.child(id, toLabel, label)}
	}
	return last.to
}

func (r *routes) child(parent routeID, step routeStep, name *key) routeID {
	p := &r.all[parent]
	if p.crowded {
		name = nil
	}
	for id := p.first; id != rootRoute; id = r.all[id].next {
		if c := &r.all[id]; c.step == step && c.name == name {
			return id
		}
	}
	if p.depth == maxRouteDepth || len(r.all) == maxRoutes {
		return overflowRoute
	}
	added := route{step: step, name: name, parent: parent, next: p.first, depth: p.depth + 1}
	p.first = routeID(len(r.all))
	p.children++
	p.crowded = p.children > maxRouteNames
	return r.add(added)
}

func (r *routes) add(added route) routeID {
	id := len(r.all)
	r.all = roomFor(r.all, 1)[:id+1]
	added.counts = r.all[id].counts
	r.all[id] = added
	return routeID(id)
}

// count adds c to the counts of a route.
func (r *routes) count(id routeID, c count) {
	counts := r.all[id].counts
	for i := range counts {
		if known := &counts[i]; known.rule == c.rule && known.source == c.source && known.kept == c.kept {
			known.n += c.n
			return
		}
	}
	r.all[id].counts = append(r.all[id].counts, c)
}

// concealed has the fingerprints of the selected values that could pass for a name. A member name or
// label that equals one is kept out of the report.
type concealed []uint32

func (c *concealed) add(text string) {
	if text == "" || len(text) > maxShownName || text[0]-'0' <= 9 {
		return // no such name is shown anyway
	}
	if mark := fingerprint(text); len(*c) == 0 || (*c)[len(*c)-1] != mark {
		*c = append(roomFor(*c, 1), mark)
	}
}

// fingerprint is a quick hash of a text's ends. A collision only hides one more name.
func fingerprint(text string) uint32 {
	const odd = 0x9E3779B97F4A7C15
	h := uint64(len(text))
	if len(text) >= 8 {
		h = (h+jsonscan.Word(text, 0))*odd>>7 ^ jsonscan.Word(text, len(text)-8)
	} else {
		for i := range len(text) {
			h = h<<8 | uint64(text[i])
		}
	}
	return uint32((h ^ h>>32) * odd >> 32)
}
