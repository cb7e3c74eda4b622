package mcp

import (
	"slices"

	"github.com/tidwall/gjson"

	"github.com/mcphook/mcphook/internal/json/jsontree"
)

// choice is a role for values of which the client is to send one back. Those of an output schema only describe results.
func choice(r role) role {
	return func(w *walk, n, object *jsontree.Node) bool {
		first := len(w.Docs)
		claimed := r(w, n, object)
		for i := first; i < len(w.Docs) && !w.inOutputSchema; i++ {
			w.Choices = append(w.Choices, i)
		}
		return claimed
	}
}

func outputSchema(w *walk, n, tool *jsontree.Node) bool {
	w.inOutputSchema = true
	defer func() { w.inOutputSchema = false }()
	return schema(w, n, tool)
}

// dependency is a member of draft 7's dependencies: the names of properties, or a schema.
func dependency(w *walk, n, object *jsontree.Node) bool {
	if n.Kind() == '[' {
		return each(word)(w, n, object)
	}
	return schema(w, n, object)
}

// admitChoices takes out of a schema what its changed enum or const would no longer fit, such as format: email.
func admitChoices(schema, choices *jsontree.Node) {
	schema.Delete(func(n *jsontree.Node) bool {
		return slices.Contains([]string{"format", "pattern", "minLength", "maxLength"}, n.Name())
	})
	if declared := schema.Get("type").Text(); declared != "integer" && declared != "number" {
		return
	}
	isNumber := func(value gjson.Result) bool { return value.Type == gjson.Number }
	if slices.ContainsFunc(gjson.ParseBytes(choices.Bytes()).Array(), isNumber) {
		schema.Delete(func(n *jsontree.Node) bool { return n.Name() == "type" })
	} else {
		schema.Put("type", []byte(`"string"`))
	}
}
