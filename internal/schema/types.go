package schema

// A typeSet holds kinds of JSON value.
type typeSet uint8

const (
	stringType typeSet = 1 << iota
	numberType
	objectType
	arrayType
	literalType // true, false and null
	worked      // tells an empty set from one not yet worked out

	anyType = stringType | numberType | objectType | arrayType | literalType
)

var typeNames = map[string]typeSet{
	"string": stringType, "number": numberType, "integer": numberType, "object": objectType, "array": arrayType,
	"boolean": literalType, "null": literalType,
}

// admits reports whether a valid instance of n may be of one of these types.
func (n *node) admits(types typeSet) bool { return n.admitted()&types != 0 }

func (n *node) admitted() typeSet {
	if n.is("false") {
		return 0
	} else if !n.isObject() {
		return anyType
	}
	if n.types == 0 {
		n.types = anyType // the answer within a cycle
		n.types = n.workOutTypes() | worked
	}
	return n.types & anyType
}

func (n *node) workOutTypes() typeSet {
	if n.has("$ref") {
		return n.target.admitted() // draft-07 ignores the other keywords
	}
	types := anyType
	if n.has("type") {
		types = n.get("type").namedTypes()
	}
	if values, listed := n.values(); listed {
		types &= union(values, (*node).typeOf)
	}
	for _, sub := range n.get("allOf").all() {
		types &= sub.admitted()
	}
	for _, keyword := range [...]string{"anyOf", "oneOf"} {
		if n.has(keyword) {
			types &= union(n.get(keyword).all(), (*node).admitted)
		}
	}
	return types
}

func union(nodes []*node, of func(*node) typeSet) (types typeSet) {
	for _, n := range nodes {
		types |= of(n)
	}
	return types
}

// namedTypes reads the value of a type keyword.
func (n *node) namedTypes() typeSet {
	return typeNames[n.text()] | union(n.all(), (*node).namedTypes)
}

func (n *node) typeOf() typeSet {
	switch n.raw[0] {
	case '"':
		return stringType
	case '{':
		return objectType
	case '[':
		return arrayType
	case 't', 'f', 'n':
		return literalType
	}
	return numberType
}

// values returns the only instances that n can accept, if it lists them.
func (n *node) values() (values []*node, listed bool) {
	if n.has("const") {
		return []*node{n.get("const")}, true
	}
	return n.get("enum").all(), n.has("enum")
}

// isClosed reports whether an object valid under n has only declared members.
func (n *node) isClosed() bool {
	return n.get("additionalProperties").is("false") && !n.has("patternProperties")
}
