package mcp

import (
	"context"
	"errors"
	"slices"

	"github.com/mcphook/mcphook/internal/json/jsonscan"
	"github.com/mcphook/mcphook/internal/json/jsontree"
)

// Pieces are the parts of a message that hold data, each as a JSON document.
type Pieces struct {
	Docs  [][]byte
	Media []*Medium // what the Docs leave out, since it is not text
	// Choices are the positions of the Docs whose values the client is to pick from and send back.
	Choices []int
	// Seal, if set, gives what stands in for a resource's URI that a rule changed.
	Seal func(uri string) string

	parser *jsontree.Parser
	places []place  // where each document came from, and so where its replacement goes
	blobs  []string // each blob that was replaced and its replacement, in turn
}

type place struct {
	kind     placeKind
	node     *jsontree.Node
	members  []*jsontree.Node // those of node that the document was made of
	shape    shape            // node's, for membersPlace
	spelling spelling         // for blobPlace
}

type placeKind int

const (
	valuePlace    placeKind = iota // node, of any type
	textPlace                      // node, a string
	linkPlace                      // node, a URI
	resourcePlace                  // node, a URI that the client may send back
	blobPlace                      // the text that node holds in Base64
	membersPlace                   // some of node's members, as an object
	samplePlace                    // one of a schema's members, in an object under its property's name
)

// A Vouching rewriter promises that what it returns is valid JSON, which saves checking it.
// Only this module can implement it, so a user's rewriter is always checked.
type Vouching interface {
	RewriteVouched(ctx context.Context, docs [][]byte) ([][]byte, Copy, error)
}

// Copy is a JSON string, Text, that is known to hold the JSON value Data. The zero Copy says nothing.
type Copy struct{ Text, Data []byte }

// Replace puts doc in the place of piece i. It checks that doc is JSON, unless that is known.
func (p *Pieces) Replace(i int, doc []byte, knownValid bool) error {
	at := p.places[i]
	if at.kind == membersPlace || at.kind == samplePlace {
		object, err := ParseObject(p.parser, doc)
		if err != nil {
			return err
		}
		if at.kind == samplePlace {
			at.replaceSample(object.Children())
			return nil
		}
		return at.replaceMembers(object.Children())
	}
	if !knownValid {
		if err := jsonscan.Validate(jsonscan.View(doc), p.parser.Depth); err != nil {
			return err
		}
	}
	if at.kind == valuePlace {
		at.node.Set(doc)
		return nil
	}
	return p.replaceText(at, doc)
}

func (p *Pieces) replaceText(at place, doc []byte) (err error) {
	if doc[0] == 'n' {
		doc = []byte(`""`)
	}
	switch {
	case doc[0] != '"':
		return errors.New("text must stay a string")
	case at.kind == blobPlace:
		doc, err = encodeBlob(at.spelling, doc)
		p.setBlob(at.node, doc)
	case at.kind == resourcePlace && p.Seal != nil:
		doc = jsonscan.AppendQuoted(nil, p.Seal(at.node.Text()))
	case at.kind != textPlace && hasScheme(at.node.Text()):
		doc = jsonscan.AppendQuoted(nil, validURI(jsonscan.Unquote(jsonscan.View(doc))))
	}
	at.node.Set(doc)
	return err
}

// replaceSample drops a default that a rule changed, since a form would send the mask back as its answer.
func (at place) replaceSample(rewritten []*jsontree.Node) {
	sample := at.members[0]
	if len(rewritten) == 0 || sample.Name() == "default" {
		at.node.Delete(func(n *jsontree.Node) bool { return n == sample })
		return
	}
	if sample.Set(rewritten[0].Bytes()); sample.Name() == "enum" || sample.Name() == "const" {
		admitChoices(at.node, sample)
	}
}

// replaceMembers puts the rewritten members in the places of those that were handed over.
func (at place) replaceMembers(rewritten []*jsontree.Node) error {
	handed := map[string]bool{}
	for _, member := range at.members {
		handed[member.Name()] = true
	}
	if slices.ContainsFunc(rewritten, func(n *jsontree.Node) bool { return !handed[n.Name()] && at.shape[n.Name()] != nil }) {
		return errors.New("it adds a member of the protocol")
	}
	var children []*jsontree.Node
	old := at.members
	for _, child := range at.node.Children() {
		if len(old) == 0 || child != old[0] {
			children = append(children, child)
			continue
		}
		// With fewer members left than before, one whose name is not next was dropped.
		if len(rewritten) >= len(old) || len(rewritten) > 0 && rewritten[0].Name() == child.Name() {
			children, rewritten = append(children, rewritten[0]), rewritten[1:]
		}
		old = old[1:]
	}
	at.node.SetChildren(append(children, rewritten...))
	return nil
}
