package wrap

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/pelletier/go-toml/v2/unstable"
)

// A tomlReader adds the places of lists and tables, which the parser does not give.
type tomlReader struct{ data []byte }

func readTOML(data []byte) (*value, error) {
	var parser unstable.Parser
	parser.Reset(data)
	r, root := tomlReader{data}, &value{kind: objectKind}
	table := root
	for parser.NextExpression() {
		if line := parser.Expression(); line.Kind == unstable.KeyValue {
			r.addMember(table, line, onOwnLine)
		} else {
			table = descend(root, names(line))
		}
	}
	// The parser's own message may quote a password.
	if fault, ok := errors.AsType[*unstable.ParserError](parser.Error()); ok {
		at := parser.Shape(parser.Range(fault.Highlight)).Start
		return nil, fmt.Errorf("the file is not TOML: line %d, column %d", at.Line, at.Column)
	}
	return root, parser.Error()
}

// names returns the parts of a header's or a member's key.
func names(n *unstable.Node) (parts []*unstable.Node) {
	for key := n.Key(); key.Next(); {
		parts = append(parts, key.Node())
	}
	return parts
}

// descend returns the table at path, which it makes if this is its first mention.
func descend(table *value, path []*unstable.Node) *value {
	for _, part := range path {
		name := string(part.Data)
		if table.get(name) == nil {
			table.members = append(table.members, member{name: name, value: &value{kind: objectKind, start: int(part.Raw.Offset)}})
		}
		table = table.get(name)
	}
	return table
}

func (r tomlReader) addMember(table *value, n *unstable.Node, form form) *value {
	path := names(n)
	name := path[len(path)-1]
	keyEnd := int(name.Raw.Offset + name.Raw.Length)
	v := r.value(n.Value(), r.past('=', r.skip(keyEnd)))
	table = descend(table, path[:len(path)-1])
	table.members = append(table.members, member{string(name.Data), v, form, int(path[0].Raw.Offset), int(name.Raw.Offset), keyEnd})
	return v
}

func (r tomlReader) value(n *unstable.Node, start int) *value {
	v := &value{start: start, end: start + int(n.Raw.Length)}
	switch at := r.skip(start + 1); n.Kind {
	case unstable.String:
		v.kind, v.text = stringKind, string(n.Data)
	case unstable.Array:
		for children := n.Children(); children.Next(); {
			element := r.value(children.Node(), at)
			v.elements, at = append(v.elements, element), r.past(',', element.next)
		}
		v.kind, v.end = listKind, at+1
	case unstable.InlineTable:
		for children := n.Children(); children.Next(); {
			at = r.past(',', r.addMember(v, children.Node(), inBraces).next)
		}
		v.kind, v.end = objectKind, at+1
	}
	v.next = r.skip(v.end)
	return v
}

// past steps over the punctuation at that offset, if it is there.
func (r tomlReader) past(punctuation byte, at int) int {
	if r.data[at] != punctuation {
		return at
	}
	return r.skip(at + 1)
}

// skip steps over space and comments.
func (r tomlReader) skip(at int) int {
	rest := bytes.TrimLeft(r.data[at:], whitespace)
	for bytes.HasPrefix(rest, []byte("#")) {
		_, rest, _ = bytes.Cut(rest, []byte("\n"))
		rest = bytes.TrimLeft(rest, whitespace)
	}
	return len(r.data) - len(rest)
}
