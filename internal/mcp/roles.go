package mcp

import (
	"maps"
	"strings"

	"github.com/mcphook/mcphook/internal/json/jsontree"
)

// A shape says what each member of a protocol object is. A member that it does not name, or whose
// value is not of the type that it expects, is data, and is handed to the rewriter with its name.
type shape map[string]role

func (s shape) with(more shape) shape {
	both := maps.Clone(s)
	maps.Copy(both, more)
	return both
}

// A role claims a member: it either leaves it alone or adds its pieces. It reports false for a
// value of another type.
type role func(w *walk, member, object *jsontree.Node) bool

// word is a protocol member that holds a scalar.
func word(_ *walk, n, _ *jsontree.Node) bool { return !isContainer(n.Kind()) }

// figure is a protocol member that holds a number or a boolean.
func figure(_ *walk, n, _ *jsontree.Node) bool { return !isContainer(n.Kind()) && n.Kind() != '"' }

// opaque is a protocol member that holds any value.
func opaque(*walk, *jsontree.Node, *jsontree.Node) bool { return true }

// data is a value of any type that rules see as their root.
func data(w *walk, n, _ *jsontree.Node) bool {
	w.add(place{kind: valuePlace, node: n}, n.Bytes())
	return true
}

// text is a string of data.
func text(w *walk, n, _ *jsontree.Node) bool { return w.string(n, textPlace) }

// link is a URI, which must stay one.
func link(w *walk, n, _ *jsontree.Node) bool { return w.string(n, linkPlace) }

// personsLink is where an elicitation sends the person, to sign in or to pay. The client shows it to them
// and not to the model, and with its session masked it would lead nowhere.
func personsLink(w *walk, n, elicitation *jsontree.Node) bool {
	if elicitation.Get("mode").Text() == "url" {
		return word(w, n, elicitation)
	}
	return link(w, n, elicitation)
}

// resourceURI is a link that the client may send back, to read or watch the resource.
func resourceURI(w *walk, n, _ *jsontree.Node) bool { return w.string(n, resourcePlace) }

func (w *walk) string(n *jsontree.Node, kind placeKind) bool {
	if n.Kind() == '"' {
		w.add(place{kind: kind, node: n}, n.Bytes())
	}
	return n.Kind() == '"' || n.Kind() == 'n'
}

// iconSource leaves an inline image alone, since a mask would ruin it.
func iconSource(w *walk, n, icon *jsontree.Node) bool {
	return strings.HasPrefix(n.Text(), "data:image/") || link(w, n, icon)
}

// of is an object of that shape.
func of(s shape) role {
	return func(w *walk, n, _ *jsontree.Node) bool { return w.object(n, s) }
}

// each is an array, or else a single value, of that role. An element that does not fit is data.
func each(element role) role {
	return func(w *walk, n, object *jsontree.Node) bool {
		if n.Kind() != '[' {
			return element(w, n, object)
		}
		w.children(n, element)
		return true
	}
}

// named is an object whose members all have that role, under names that the server chooses.
func named(member role) role {
	return func(w *walk, n, _ *jsontree.Node) bool {
		if n.Kind() == '{' {
			w.children(n, member)
		}
		return n.Kind() == '{'
	}
}

// result is the result of whichever method was called.
func result(w *walk, n, response *jsontree.Node) bool {
	if r := methods[w.method].result; r != nil {
		return r(w, n, response)
	}
	return w.object(n, resultShape)
}

// params are those of whichever notification or request they are in.
func params(w *walk, n, message *jsontree.Node) bool {
	if s := methods[message.Get("method").Text()].params; s != nil {
		return w.object(n, s)
	}
	return w.object(n, withMeta)
}

// toolResult is what a tool returned, or the handle of the task that will have it.
func toolResult(w *walk, n, _ *jsontree.Node) bool {
	w.open(n)
	if !w.isTaskHandle(n) {
		return w.object(n, toolResultShape)
	}
	if !w.everyMessage {
		w.fail(ErrTask)
	}
	return w.object(n, taskHandleShape)
}

// listedTools are left to the hooks' own edits, unless every message is to be masked.
func listedTools(w *walk, n, list *jsontree.Node) bool {
	return !w.everyMessage || each(of(toolShape))(w, n, list)
}

func block(w *walk, n, _ *jsontree.Node) bool {
	w.open(n)
	if s, known := blockShapes[n.Get("type").Text()]; known {
		return w.object(n, s)
	}
	return w.object(n, blockShape)
}

// schema is a JSON Schema, which may be just true or false.
func schema(w *walk, n, object *jsontree.Node) bool {
	return figure(w, n, object) || w.object(n, schemaShape)
}

func property(w *walk, n, object *jsontree.Node) bool {
	outer := w.property
	defer func() { w.property = outer }()
	w.property = n.Name()
	return schema(w, n, object)
}

func errorData(w *walk, n, rpcError *jsontree.Node) bool {
	s := errorDataShapes[string(rpcError.Get("code").Bytes())]
	return s != nil && w.object(n, s) || data(w, n, rpcError)
}
