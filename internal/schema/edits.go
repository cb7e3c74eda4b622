package schema

import "slices"

// edits are the changes to one node. Each makes its schema accept more, and sees to what that breaks elsewhere.
type edits struct {
	removed     bool
	replacement string // of the value
	relabel     string // replaces the name
	alternative string // a schema to accept as well
	addition    string // a last member

	loose    bool // it, or something that it holds or refers to, was edited
	moved    bool // pointers no longer lead to it
	forgets  bool // it may evaluate fewer members or elements than it did
	detached bool // its reference was cut
}

// loosen marks an edit. A schema that accepts more makes one that counts or negates it accept less,
// so those give way too, even at places that no change to the instance reaches.
func (n *node) loosen() {
	if n.loose {
		return
	}
	n.loose = true
	for _, referrer := range n.referrers {
		referrer.loosen()
	}
	if n.parent == nil {
		return
	}
	if n.parent.base != nil {
		n.parent.distrust(n.name)
	}
	n.parent.loosen()
}

// distrust stops n from relying on a schema under this keyword to reject anything.
func (n *node) distrust(keyword string) {
	switch keyword {
	case "not":
		n.remove("not")
	case "if":
		n.remove("if", "then", "else")
		n.forget()
	case "contains":
		n.remove("maxContains")
	case "oneOf":
		branches := n.get("oneOf")
		if branches.relabel != "" {
			return
		}
		branches.relabel = `"anyOf":`
		if n.has("anyOf") {
			n.remove("oneOf")
			n.forget()
		}
		branches.move()
		branches.loosen()
	}
}

func (n *node) remove(names ...string) {
	if n.has(names...) {
		n.removeIf(func(child *node) bool { return slices.Contains(names, child.name) })
	}
}

func (n *node) removeIf(goes func(child *node) bool) {
	for _, child := range n.all() {
		if !child.removed && goes(child) {
			child.removed = true
			child.move()
			n.loosen()
		}
	}
}

func (n *node) replace(value string) {
	n.replacement = value
	n.loosen()
}

// accept makes the schema n accept what another one does, too.
func (n *node) accept(alternative string) {
	n.alternative = alternative
	for _, child := range n.children {
		child.move()
	}
	n.loosen()
}

func (n *node) add(member string) {
	n.addition = member
	n.loosen()
}

// move cuts the references that lead into n.
func (n *node) move() {
	if n.moved {
		return
	}
	n.moved = true
	for _, referrer := range n.referrers {
		referrer.cut()
	}
	for _, child := range n.children {
		child.move()
	}
}

var harmlessKeywords = []string{"$schema", "$id", "$anchor", "$defs", "definitions", "title", "description"}

// cut removes n's reference, and the keywords beside it, which draft-07 ignored until now.
func (n *node) cut() {
	if n.detached {
		return
	}
	n.detached = true
	n.removeIf(func(keyword *node) bool {
		isRootType := n.parent == nil && keyword.name == "type" && keyword.is(`"object"`)
		return !isRootType && !slices.Contains(harmlessKeywords, keyword.name)
	})
	n.forget()
}

// forget removes the unevaluated keywords that counted on n to evaluate something.
func (n *node) forget() {
	if n == nil || n.forgets {
		return
	}
	n.forgets = true
	n.remove("unevaluatedProperties", "unevaluatedItems")
	n.host.forget()
	for _, referrer := range n.referrers {
		referrer.forget()
	}
}
