package mcp

import (
	"bytes"
	"strings"

	"github.com/mcphook/mcphook/internal/json/jsonscan"
	"github.com/mcphook/mcphook/internal/json/jsontree"
	"github.com/mcphook/mcphook/internal/text/chars"
)

// Field is a member to add to the copies of a tool's data.
type Field struct {
	Name  string
	Value []byte
	// SpareDocuments leaves out a text block that may be a document of its own, such as a file that the
	// agent will save: one that differs from structuredContent or, where there is none, that nothing has edited.
	SpareDocuments bool
}

// AddTo adds the field to structuredContent and to the text blocks that hold an object, without opening or copying any.
func (f Field) AddTo(p *jsontree.Parser, result *jsontree.Node, known Copy) error {
	member := string(jsonscan.AppendQuoted(nil, f.Name)) + ":" + string(f.Value)
	structured := result.Get("structuredContent")
	var object string
	if structured.Kind() == '{' {
		object = jsonscan.View(structured.Bytes())
	}
	objectLacks := object != "" && (!mayHold(object, f.Name) || f.lacks(object, p.Depth))
	if objectLacks {
		structured.Insert(len(strings.TrimRight(object[:len(object)-1], jsonSpace)), separator(object)+member)
	}
	nodes, err := objectTexts(p, result)
	for _, node := range nodes {
		quoted := node.Bytes()
		inside, text := jsonscan.View(quoted[1:len(quoted)-1]), object
		if !bytes.Equal(known.Text, quoted) || jsonscan.View(known.Data) != object {
			text = node.Text()
		}
		// The text is usually the very bytes of structuredContent, which are known to be valid.
		wanted := objectLacks
		if text != object {
			isData := object != "" && sameValue(text, object, p.Depth) || IsAbsent(structured) && node.Changed()
			wanted = (isData || !f.SpareDocuments) && f.lacks(text, p.Depth)
		}
		if wanted {
			node.Insert(1+lastMemberEnd(inside, text), string(jsonscan.AppendEscaped(nil, separator(text)+member)))
		}
	}
	return err
}

// sameValue is for the two copies of a tool's data, which a server often writes differently.
func sameValue(text, object string, depth int) bool {
	if isSpacedOut(text, object) {
		return true
	}
	a, valid := jsonscan.Digest(text, depth)
	b, _ := jsonscan.Digest(object, depth)
	return valid && a == b
}

// isSpacedOut reports whether text is object, which must be valid, with white space added outside its strings, as Python's
// servers indent theirs. That is quicker to see than that two values are the same. A space may make the text invalid.
func isSpacedOut(text, object string) bool {
	at := 0
	for i := 0; i < len(object); {
		end := i + 1
		if object[i] == '"' {
			end, _ = jsonscan.String(object, i)
		}
		if at = jsonscan.Space(text, at); end < 0 || jsonscan.At(text, at) != object[i] || end > i+1 && !strings.HasPrefix(text[at:], object[i:end]) {
			return false
		}
		at, i = at+end-i, end
	}
	return jsonscan.Space(text, at) == len(text)
}

// objectTexts returns the texts of the result's text blocks, but for those that cannot be a JSON object.
func objectTexts(p *jsontree.Parser, result *jsontree.Node) (texts []*jsontree.Node, err error) {
	content := result.Get("content")
	if err := p.Open(content); err != nil {
		return nil, err
	}
	for _, block := range content.Children() {
		if err := p.Open(block); err != nil {
			return nil, err
		}
		node := block.Get("text")
		if block.Get("type").Text() != "text" || node.Kind() != '"' {
			continue
		}
		if first := jsonscan.At(strings.TrimLeft(jsonscan.View(node.Bytes()[1:]), " "), 0); (first == '{' || first == '\\') && !holdsSeveral(node.Bytes()) {
			texts = append(texts, node)
		}
	}
	return texts, nil
}

// holdsSeveral reports whether the start of a JSON string shows that more follows the first value of its text, as in JSON Lines.
// That saves unescaping all of it.
func holdsSeveral(quoted []byte) bool {
	const reach = 4096
	if len(quoted) < 4*reach || !chars.Contains(jsonscan.View(quoted[:reach]), `\n`) {
		return false
	}
	head := jsonscan.View(quoted[1:reach])
	head = head[:strings.LastIndexByte(head, '{')+1] // which splits no escape
	text := jsonscan.View(jsonscan.AppendUnescaped(nil, head))
	end := jsonscan.Skip(text, jsonscan.Space(text, 0), jsonscan.DefaultMaxDepth)
	return end > 0 && jsonscan.Space(text, end) < len(text)
}

// mayHold is false only if name appears nowhere in the JSON, however it is escaped.
func mayHold(doc, name string) bool {
	escaped := strings.IndexByte(doc, '\\') >= 0 && (jsonscan.NeedsEscape(name) || chars.Contains(doc, `\u`) || chars.Contains(doc, `\/`))
	return escaped || chars.Contains(doc, name)
}

// lacks reports whether text is a valid JSON object with no member of the field's name.
func (f Field) lacks(text string, depth int) bool {
	start, found := jsonscan.Space(text, 0), false
	if jsonscan.At(text, start) != '{' {
		return false
	}
	end := jsonscan.Ends(nil).Children(text, start, depth, func(child jsonscan.Child) {
		found = found || jsonscan.Unquote(child.Name) == f.Name
	})
	return !found && end >= 0 && jsonscan.Space(text, end) == len(text)
}

// separator returns what goes before a new last member of a valid object.
func separator(object string) string {
	if object[jsonscan.Space(object, jsonscan.Space(object, 0)+1)] == '}' {
		return ""
	}
	return ","
}

// lastMemberEnd returns the offset, in a string's escaped form, after the last member of the object that is its text.
func lastMemberEnd(escaped, text string) int {
	trimmed := strings.TrimRight(text, jsonSpace)
	end := len(strings.TrimRight(trimmed[:len(trimmed)-1], jsonSpace))
	// Unless the closing bytes are escaped in an unusual way, counting back from the end is enough.
	closing := jsonscan.View(jsonscan.AppendEscaped(nil, text[end:]))
	if strings.HasSuffix(escaped, closing) {
		return len(escaped) - len(closing)
	}
	offsets := jsonscan.NewOffsets(escaped, text)
	return offsets.Raw(end)
}
