package schema

// Formats that a placeholder, in place of a whole value or a part of one, would fail.
var personalFormats = map[string]bool{"email": true, "idn-email": true, "date": true, "ipv4": true, "ipv6": true, "phone": true}

// AdmitPlaceholders returns a tool's input schema with room for a placeholder in any string that is no listed choice, and
// in the numbers of the members that numbers names. It takes away less than Relax would, as the model reads the rest.
func AdmitPlaceholders(schema []byte, numbers func(member string) bool, maxDepth int) ([]byte, error) {
	return edit(schema, maxDepth, func(d *document) {
		a := admitter{d, numbers, map[admitted]bool{}}
		a.admit(d.root, "")
	})
}

type admitter struct {
	*document
	numbers func(member string) bool
	changed map[admitted]bool
}

// admitted is a schema, and whether it was for a member whose number may be a placeholder.
type admitted struct {
	schema  *node
	numbers bool
}

// admit reports whether it changed n or anything in it.
func (a admitter) admit(n *node, member string) (changed bool) {
	if !n.isObject() || !a.spend(1+len(n.children)) {
		return false
	}
	use := admitted{n, member != "" && n.admits(numberType|arrayType) && a.numbers(member)}
	if changed, seen := a.changed[use]; seen {
		return changed
	}
	a.changed[use] = false // the answer within a cycle
	changed = !n.has("const", "enum") && admitScalar(n, use.numbers && n.admits(numberType))
	for _, property := range n.get("properties").all() {
		changed = a.admit(property, property.name) || changed
	}
	for _, sub := range n.under("$ref", "allOf", "anyOf", "then", "else", "items", "prefixItems", "additionalItems", "additionalProperties", "patternProperties") {
		changed = a.admit(sub, member) || changed
	}
	for _, branch := range n.under("oneOf") {
		if a.admit(branch, member) {
			n.distrust("oneOf") // a value may now fit two
			changed = true
		}
	}
	a.changed[use] = changed
	return changed
}

func admitScalar(n *node, numbers bool) (changed bool) {
	if changed = numbers && n.has("type"); changed {
		n.allowStrings()
	}
	if !n.admits(stringType) && !numbers {
		return changed
	}
	limits := []string{"pattern", "minLength", "maxLength"}
	if n.get("minLength").is("1") {
		limits = []string{"pattern", "maxLength"}
	}
	if personalFormats[n.get("format").text()] {
		limits = append(limits, "format", "formatMinimum", "formatMaximum", "formatExclusiveMinimum", "formatExclusiveMaximum")
	}
	changed = changed || n.has(limits...)
	n.remove(limits...)
	return changed
}
