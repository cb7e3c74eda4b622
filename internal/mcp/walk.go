package mcp

import (
	"cmp"

	"github.com/mcphook/mcphook/internal/json/jsonscan"
	"github.com/mcphook/mcphook/internal/json/jsontree"
)

// A walk follows the table of methods through a message, and collects its pieces.
type walk struct {
	Pieces
	everyMessage   bool
	appsAreData    bool
	method         string // of the request that the response answers
	property       string // the schema property being walked
	inOutputSchema bool
	err            error
}

// Pieces collects the data of one exchange, and of whatever in the output belongs to no response.
//
// everyMessage says that all of the server's messages come this way, as in a guard. Then a task handle
// may pass, since its result will be seen too, and tools' definitions count as data.
func (o *Output) Pieces(x Exchange, everyMessage bool) (*Pieces, error) {
	w := &walk{everyMessage: everyMessage, appsAreData: x.AppsAreData, method: x.Request.Method, err: o.unreadable}
	w.Pieces = Pieces{parser: o.parser, places: make([]place, 0, 2), Docs: make([][]byte, 0, 2)}
	for _, doc := range o.docs {
		switch doc.kind {
		case textDocument:
			text(w, doc.root, nil)
		case jsonDocument:
			data(w, doc.root, nil)
		}
	}
	for _, message := range o.others {
		if !w.object(message, messageShape) {
			data(w, message, nil)
		}
	}
	w.object(x.Response, responseShape)
	if w.err != nil {
		return nil, FaultOf(w.err, ErrResponse)
	}
	return &w.Pieces, nil
}

func (w *walk) add(at place, doc []byte) {
	w.places, w.Docs = append(w.places, at), append(w.Docs, doc)
}

// fail keeps the first error. The walk goes on, so that roles need not return one.
func (w *walk) fail(err error) { w.err = cmp.Or(w.err, err) }

func (w *walk) open(n *jsontree.Node) { w.fail(w.parser.Open(n)) }

// object walks n by its shape, and reports whether it is an object.
func (w *walk) object(n *jsontree.Node, s shape) bool {
	if n.Kind() != '{' {
		return false
	}
	w.open(n)
	var unclaimed []*jsontree.Node
	var doc []byte
	for _, member := range n.Children() {
		if role := s[member.Name()]; role == nil || !role(w, member, n) {
			unclaimed, doc = append(unclaimed, member), member.Append(append(doc, ','))
		}
	}
	if unclaimed != nil {
		doc[0] = '{'
		w.add(place{kind: membersPlace, node: n, members: unclaimed, shape: s}, append(doc, '}'))
	}
	return true
}

func (w *walk) children(n *jsontree.Node, r role) {
	w.open(n)
	for _, child := range n.Children() {
		if !r(w, child, n) {
			data(w, child, n)
		}
	}
}

// sample is a value offered for a schema's property. It goes under that property's name, for key rules to see.
func sample(w *walk, n, schema *jsontree.Node) bool {
	doc := jsonscan.AppendQuoted([]byte("{"), cmp.Or(w.property, n.Name()))
	doc = append(append(append(doc, ':'), n.Bytes()...), '}')
	w.add(place{kind: samplePlace, node: schema, members: []*jsontree.Node{n}}, doc)
	return true
}
