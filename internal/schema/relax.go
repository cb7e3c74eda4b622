package schema

import (
	"slices"
	"strings"
)

// A Place tells what masking may do to the value at some location in an instance. When in doubt, it may.
// Equal places give equal answers, and only finitely many are reachable from one.
type Place[P any] interface {
	comparable

	// Member is the place of this member of an object.
	Member(name string) P
	// OtherMembers is the place of any member that is not declared.
	OtherMembers(declared func(name string) bool) P
	// Only is the same place, for an object that has no members but these.
	Only(names []string) P
	// Elements is the place of any element of an array from index first to last; last is -1 for the end.
	Elements(first, last int) P
	// Names is the place of an object's member names, as strings.
	Names() P

	// Reached reports whether any string here, or anything in a container here, may change.
	Reached() bool
	// Drops reports whether the value may be removed.
	Drops() bool
	// MasksNumbers reports whether a number may become a string.
	MasksNumbers() bool
	// MasksText reports whether this string may change.
	MasksText(text string) bool
	// MasksFormat reports whether a string of this format may change.
	MasksFormat(format string) bool
	// Renames reports whether an object's member of this name may get another.
	Renames(name string) bool
}

// Relax returns a schema that accepts every valid instance of schema once it is masked as root describes.
// It returns schema itself if that will do. One that is too large or too intricate to follow gives way to
// one that accepts everything, but for a root "type": "object".
func Relax[P Place[P]](schema []byte, root P, maxDepth int) ([]byte, error) {
	return edit(schema, maxDepth, func(d *document) {
		r := relaxer[P]{document: d, legacy: d.isLegacy(), queued: map[use[P]]bool{}, noticed: map[use[P]]bool{}}
		// A document cannot be removed, so a dropped scalar is emptied.
		if root.Drops() && d.root.admits(stringType|numberType|literalType) {
			d.root.cut()
		}
		r.visit(d.root, root)
		for len(r.queue) > 0 && d.steps >= 0 {
			next := r.queue[0]
			r.queue = r.queue[1:]
			r.relax(next.schema, next.place)
		}
	})
}

// A use is a schema applied at a place.
type use[P any] struct {
	schema *node
	place  P
}

type relaxer[P Place[P]] struct {
	*document
	legacy  bool
	queue   []use[P]
	queued  map[use[P]]bool
	noticed map[use[P]]bool
}

func (r *relaxer[P]) visit(n *node, p P) {
	if u := (use[P]{n, p}); r.spend(1) && n.isObject() && !r.queued[u] && p.Reached() {
		r.queued[u], r.queue = true, append(r.queue, u)
	}
}

func (r *relaxer[P]) relax(n *node, p P) {
	if !r.spend(len(n.children)+len(n.get("type").all())) || !r.changes(n, p) {
		return
	}
	if n.isOpaque() {
		n.cut()
		return
	}
	r.scalars(n, p)
	if n.admits(objectType) {
		r.object(n, p)
	}
	if n.admits(arrayType) {
		r.array(n, p)
	}
	for _, keyword := range [...]string{"not", "if", "oneOf"} {
		if slices.ContainsFunc(n.under(keyword), func(sub *node) bool { return r.noticesWithin(n, sub, p) }) {
			n.distrust(keyword)
		}
	}
	for _, sub := range n.asserted() {
		r.visit(sub, p)
	}
}

// changes reports whether masking may change a valid instance of n.
func (r *relaxer[P]) changes(n *node, p P) bool {
	if values, listed := n.values(); listed && !n.has("$ref") {
		return r.changesOneOf(values, p)
	}
	return n.admits(numberType) && p.MasksNumbers() || n.admits(stringType|objectType|arrayType) && p.Reached()
}

func (r *relaxer[P]) changesOneOf(values []*node, p P) bool {
	return slices.ContainsFunc(values, func(value *node) bool {
		if !r.spend(1 + len(value.raw)/8) {
			return true
		}
		switch value.typeOf() {
		case stringType:
			return p.MasksText(value.text())
		case numberType:
			return p.MasksNumbers()
		}
		return value.typeOf() != literalType && p.Reached()
	})
}

func (r *relaxer[P]) scalars(n *node, p P) {
	if values, _ := n.values(); r.changesOneOf(values, p) {
		n.remove("const", "enum")
	}
	numbers := n.admits(numberType) && p.MasksNumbers()
	if numbers {
		n.allowStrings()
	} else if !n.admits(stringType) {
		return
	}
	n.remove("pattern", "minLength", "maxLength")
	if numbers || p.MasksFormat(n.get("format").text()) {
		// Ajv refuses to compile its bounds on a format without the format.
		n.remove("format", "formatMinimum", "formatMaximum", "formatExclusiveMinimum", "formatExclusiveMaximum")
	}
}

func (n *node) allowStrings() {
	switch types := n.get("type"); {
	case types == nil || types.loose || types.namedTypes()&(stringType|numberType) != numberType:
	case n.has("x-mcp-header"):
		types.replace(`"string"`) // clients drop a tool whose mirrored argument has a list of types
	case types.isArray():
		types.add(`"string"`)
	default:
		types.replace("[" + types.raw + `,"string"]`)
	}
}

func (r *relaxer[P]) object(n *node, p P) {
	properties := n.get("properties")
	if !r.spend(len(properties.all()) + len(n.get("required").all())) {
		return
	}
	if n.isClosed() {
		var names []string
		for _, property := range properties.all() {
			names = append(names, property.name)
		}
		p = p.Only(names)
	}
	others := p.OtherMembers(func(name string) bool { return properties.has(name) })
	renames := !n.isClosed() && p.Names().Reached()
	shrinks := !n.isClosed() && others.Drops()
	strays := renames && n.has("patternProperties") // a renamed member may come under another keyword
	for _, property := range properties.all() {
		member := p.Member(property.name)
		r.visit(property, member)
		shrinks = shrinks || member.Drops()
		strays = strays || r.renames(p, property.name)
	}
	for _, patterned := range n.get("patternProperties").all() {
		r.visit(patterned, p.OtherMembers(func(string) bool { return false }))
	}
	r.visit(n.get("additionalProperties"), others)
	r.visit(n.get("unevaluatedProperties"), others)
	r.visit(n.get("propertyNames"), p.Names())
	if strays {
		n.remove("patternProperties", "additionalProperties")
		n.forget()
	}
	if shrinks || strays || renames && !n.get("minProperties").is("1") { // two names may become one
		n.remove("minProperties")
	}
	r.requirements(n, p)
}

func (r *relaxer[P]) renames(p P, name string) bool { return !r.spend(len(name)/8) || p.Renames(name) }

// loses reports whether a member may be gone from an object, at least under this name.
func (r *relaxer[P]) loses(p P, name string) bool {
	return !r.spend(1) || r.renames(p, name) || p.Member(name).Drops()
}

func (r *relaxer[P]) requirements(n *node, p P) {
	lost := func(name *node) bool { return r.loses(p, name.text()) }
	n.get("required").removeIf(lost)
	for _, keyword := range [...]string{"dependentRequired", "dependentSchemas", "dependencies"} {
		for _, dependent := range n.get(keyword).all() {
			switch {
			case !r.spend(1):
				return
			case dependent.isArray():
				dependent.removeIf(lost)
			case r.loses(p, dependent.name):
				n.forget()
			}
		}
	}
}

func (r *relaxer[P]) array(n *node, p P) {
	every := p.Elements(0, -1)
	tuple, rest := n.get("prefixItems"), n.get("items")
	if rest.isArray() {
		tuple, rest = rest, n.get("additionalItems")
	}
	first := len(tuple.all())
	if r.legacy && rest == n.get("items") {
		first = 0
	}
	if every.Drops() {
		n.remove("minItems")
		if tuple != nil { // later elements move up
			n.remove("prefixItems", "items", "additionalItems")
			n.forget()
		}
		if n.has("contains") {
			n.remove("contains", "minContains", "maxContains")
			n.forget()
		}
	}
	for i, item := range tuple.all() {
		r.visit(item, p.Elements(i, i))
	}
	r.visit(rest, p.Elements(first, -1))
	r.visit(n.get("unevaluatedItems"), every)
	r.visit(n.get("contains"), every)
	if tuple != nil && every.Reached() || r.changes(rest, every) {
		if n.get("uniqueItems").is("true") {
			n.remove("uniqueItems")
		}
		if r.notices(n.get("contains"), every) {
			n.distrust("contains")
		}
	}
}

// These are the assertions that notices does not look into.
var blindSpots = strings.Fields(`const enum pattern format minLength maxLength
	minimum maximum exclusiveMinimum exclusiveMaximum multipleOf
	patternProperties additionalProperties unevaluatedProperties propertyNames minProperties maxProperties
	dependentRequired dependentSchemas dependencies
	prefixItems items unevaluatedItems contains minItems maxItems uniqueItems`)

// notices reports whether masking may change n's verdict on any instance, valid or not.
func (r *relaxer[P]) notices(n *node, p P) bool {
	if !n.isObject() || !p.Reached() {
		return false
	}
	u := use[P]{n, p}
	if noticed, known := r.noticed[u]; known {
		return noticed
	}
	r.noticed[u] = true // the answer within a cycle
	r.noticed[u] = r.noticesWithin(nil, n, p)
	return r.noticed[u]
}

// noticesWithin is notices for the instances that are valid under owner, which may be nil. If owner lists a member's
// values and masking changes none of them, then a condition on that member holds as it did.
func (r *relaxer[P]) noticesWithin(owner, n *node, p P) bool {
	if !n.isObject() || !p.Reached() {
		return false
	}
	if !r.spend(len(n.children)) || n.isOpaque() || n.has(blindSpots...) {
		return true
	}
	if n.has("type") && p.MasksNumbers() {
		return true
	}
	noticesMember := func(sub *node) bool {
		member, declared := p.Member(sub.name), owner.get("properties").get(sub.name)
		staysAsItIs := declared.isObject() && !declared.isOpaque() && !r.changes(declared, member)
		return r.loses(p, sub.name) || !staysAsItIs && r.notices(sub, member)
	}
	return slices.ContainsFunc(n.get("required").all(), func(name *node) bool { return r.loses(p, name.text()) }) ||
		slices.ContainsFunc(n.get("properties").all(), noticesMember) ||
		slices.ContainsFunc(n.consulted(), func(sub *node) bool { return !r.spend(1) || r.notices(sub, p) })
}
