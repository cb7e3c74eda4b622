package rulesfile

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A node is a YAML value with its line. Scalars keep their text, so 01012345678 is never read as a number.
type node struct {
	line   int
	kind   kind
	text   string
	quoted bool
	keys   []*node // of a mapping
	values []*node // of a mapping or list
	size   int     // in bytes, with aliases expanded

	expanded bool // the references in its text have been dealt with
}

func (n *node) member(name string) *node {
	if i := slices.IndexFunc(n.keys, func(key *node) bool { return key.text == name }); i >= 0 {
		return n.values[i]
	}
	return nil
}

type kind int

const (
	null kind = iota
	scalar
	list
	mapping
)

const useHash = "a comment starts with #, even in JSON; change or remove this one"

const noRules = `there are no rules, so nothing would be masked; run "userhook init" for a start, or leave --rules out to use the built-in rules`

func (d *decoder) parse(data []byte) *node {
	text := d.decodeText(data)
	if d.err != nil {
		return nil
	}
	tokens := lexer.Tokenize(string(text))
	if d.checkShape(tokens); d.err != nil {
		return nil
	}
	d.lines = strings.Split(string(text), "\n")
	parsed, err := parser.Parse(tokens, 0)
	if err != nil {
		d.syntaxError(err, tokens)
		return nil
	}
	root := &node{line: 1}
	for _, doc := range parsed.Docs {
		if doc.Body == nil || doc.Body.Type() == ast.DirectiveType {
			continue
		}
		next := d.convert(doc.Body, map[string]*node{})
		if root.kind != null {
			d.fail(next, "a second YAML document starts here; put all rules in one, without ---")
		}
		root = next
	}
	return root
}

func (d *decoder) decodeText(data []byte) []byte {
	if len(data) > maxFileBytes {
		d.fail(&node{line: 1}, "the file is over %d MiB; is it really a rules file?", maxFileBytes>>20)
		return nil
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	at := &node{}
	for line := range bytes.Lines(text) {
		at.line++
		if err != nil || !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
			d.fail(at, "this is not UTF-8 text; save the file as UTF-8")
		}
		if bytes.HasPrefix(line, []byte("```")) {
			d.fail(at, "this is a Markdown fence; remove the lines that start with ```")
		}
		if bytes.Contains(line, endlessMergeKey) {
			d.fail(at, "this run of < is too long for YAML to read; shorten it")
		}
		if oddSpace.Match(line) {
			d.fail(at, "there is a no-break or full-width space, which YAML reads as text; retype it with plain spaces")
		}
	}
	return text
}

var oddSpace = regexp.MustCompile(`^[ -]*[\x{A0}\x{3000}][\s\x{A0}\x{3000}]*(?:- |-\x{A0}|[a-z_]+:)|^(?:version|rules|audit|tests):[\x{A0}\x{3000}]`)

func (d *decoder) convert(from ast.Node, anchors map[string]*node) *node {
	at := from.GetToken()
	n := &node{line: at.Position.Line, kind: scalar, text: at.Value, size: nodeBytes + len(at.Value)}
	switch from := from.(type) {
	case *ast.NullNode:
		n.kind, n.text = null, ""
	case *ast.StringNode:
		n.text, n.quoted = from.Value, at.Type == token.SingleQuoteType || at.Type == token.DoubleQuoteType
		d.refuseSwallowed(n)
	case *ast.LiteralNode:
		n.text, n.quoted, n.size = from.Value.Value, true, nodeBytes+len(from.Value.Value)
	case *ast.MappingKeyNode:
		return d.convert(from.Value, anchors)
	case *ast.MergeKeyNode:
		d.fail(n, "merge keys (<<) are not supported; write the keys out")
	case *ast.TagNode:
		tagged := d.convert(from.Value, anchors)
		if at.Value != "!!str" || tagged.kind != scalar {
			d.fail(n, "YAML reads %s as a tag; add quotes", at.Value)
		}
		n.text, n.quoted, n.size = tagged.text, true, tagged.size
	case *ast.AnchorNode:
		n = d.convert(from.Value, anchors)
		anchors[from.Name.GetToken().Value] = n
	case *ast.AliasNode:
		name := from.Value.GetToken().Value
		if target := anchors[name]; target != nil {
			return target
		}
		d.fail(n, `YAML reads *%s as an alias; add quotes: "*%s"`, name, name)
	case *ast.SequenceNode:
		n.kind = list
		for _, item := range from.Values {
			n.add(d.convert(item, anchors))
		}
	case *ast.MappingNode:
		n.kind = mapping
		for _, member := range from.Values {
			key := d.convert(member.Key, anchors)
			if !key.quoted && slashComment.MatchString(key.text) {
				d.fail(key, useHash)
			}
			n.keys, n.size = append(n.keys, key), n.size+key.size
			n.add(d.convert(member.Value, anchors))
		}
	}
	if n.size > maxExpandedBytes {
		d.fail(n, "with its aliases expanded, the file is too large; use fewer of them")
		return &node{line: n.line}
	}
	return n
}

func (n *node) add(value *node) {
	n.values, n.size = append(n.values, value), n.size+value.size
}

// String gives the node on one line, to name a rule by.
func (n *node) String() string {
	parts := make([]string, len(n.values))
	for i, value := range n.values {
		if parts[i] = value.String(); n.kind == mapping {
			parts[i] = n.keys[i].text + ": " + parts[i]
		}
	}
	switch n.kind {
	case mapping:
		return "{" + strings.Join(parts, ", ") + "}"
	case list:
		return "[" + strings.Join(parts, ", ") + "]"
	}
	return n.text
}
