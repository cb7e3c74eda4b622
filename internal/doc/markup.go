package doc

import (
	"cmp"
	"strings"

	"github.com/mcphook/mcphook/internal/text/chars"
)

// tagKind is the part that an HTML tag plays. Any other tag is an XML element, whose name labels its content.
type tagKind uint8

const (
	element tagKind = iota
	inline          // may stand between a label and its value
	layout
	table
	row
	term // starts a row and its first cell
	tableCell
)

var htmlTags = func() map[string]tagKind {
	tags := map[string]tagKind{}
	for kind, names := range map[tagKind]string{
		inline: "a b i u em strong span font small code label",
		layout: "html head body div p br hr li ul ol h1 h2 h3 h4 h5 h6 pre img input meta link thead tbody tfoot sub sup",
		table:  "table dl TABLE", row: "tr TR", term: "dt", tableCell: "td th dd TD TH",
	} {
		for name := range strings.FieldsSeq(names) {
			tags[name] = kind
		}
	}
	return tags
}()

var (
	nameBytes   = chars.NewSet(chars.Upper + chars.Lower + chars.Digits + "_-.:" + nonASCII())
	tagBrackets = chars.NewSet("<>")
)

func nonASCII() string {
	var all []byte
	for c := 0x80; c <= 0xFF; c++ {
		all = append(all, byte(c))
	}
	return string(all)
}

// tagAt returns the name of the tag at i, where that name ends, and where the tag does. The name is empty if there is no tag.
func (r *Reader) tagAt(i, limit int) (name string, nameEnd, end int) {
	if r.at(i) != '<' || i >= limit {
		return "", i, i
	}
	start := i + 1
	if r.at(start) == '/' {
		start++
	}
	nameEnd = nameBytes.Skip(r.text[:limit], min(start, limit))
	if next := r.at(nameEnd); nameEnd <= start || chars.IsDigit(r.text[start]) || next != '>' && next != '/' && next > ' ' {
		return "", i, i
	}
	end = r.seek(nameEnd, limit, tagBrackets)
	if r.at(end) != '>' || end == limit {
		return "", i, i
	}
	return r.text[start:nameEnd], nameEnd, end + 1
}

// tag reads the tag at i, if there is one, with the text that follows it. It returns the tag's end.
func (r *Reader) tag(i int) int {
	name, nameEnd, end := r.tagAt(i, r.limit)
	if strings.HasPrefix(r.text[i:r.limit], cdata) {
		return i + len(cdata)
	} else if name == "" {
		return i + 1
	}
	kind, label := r.meaningOf(name, i)
	closing := r.text[i+1] == '/'
	if kind >= table {
		r.tableTag(kind, closing, i)
	}
	depth := len(r.frames)
	switch {
	case closing && kind == element:
		r.popTo('>', name)
	case closing:
	case kind == element:
		r.push(label, i, frame{closer: '>', name: name})
	case nameEnd+1 < end:
		r.push("", i, frame{closer: '>'})
	}
	r.inTag = true
	r.inside(nameEnd, end-1, r.setting)
	r.inTag = false
	text, next := r.textAfter(end)
	// Neither HTML nor a placeholder such as <password> in a manual labels what follows it.
	if !closing && (kind != element || r.text[end-2] == '/' || text.Start < text.End && !r.closes(next, name)) {
		r.frames = r.frames[:depth]
		if kind == element && r.isUnclosedField(i, name, end) {
			text.Role, text.Label, next = Value, r.label(label), end
			text.Start, text.End = r.trim(end, min(text.End, r.lineEnd))
		}
	} else if !closing {
		text.Role = Value
	}
	if r.inCell {
		text.Role, text.Column = Cell, r.column
	}
	if text.Start < text.End && next < r.limit {
		r.add(text)
	}
	return end
}

// meaningOf returns the kind of the tag at i and, if that is an element, the label that it gives its content.
func (r *Reader) meaningOf(name string, i int) (kind tagKind, label string) {
	if name == "td" { // which most tags of a large page are
		return tableCell, ""
	}
	if kind = htmlTags[name]; kind != element {
		return kind, ""
	}
	return element, cmp.Or(r.plistKey(i), ofxLabel(name), name[strings.LastIndexByte(name, ':')+1:])
}

// ofxLabel spells out the tag in which OFX has a bank account. Elsewhere an account's ID is often a row's.
func ofxLabel(name string) string {
	if name == "ACCTID" {
		return "bank account number"
	}
	return ""
}

// closes reports whether the tag at i ends the element of this name.
func (r *Reader) closes(i int, name string) bool {
	rest, found := strings.CutPrefix(r.text[i:r.limit], "</")
	return found && strings.HasPrefix(rest, name) && !chars.Alnum[r.at(i+len("</")+len(name))]
}

// isUnclosedField reports whether the tag from i to end labels the text after it though nothing closes it, as in OFX's <ACCTID>123.
func (r *Reader) isUnclosedField(i int, name string, end int) bool {
	f := r.top()
	return len(name) > 2 && end == i+len("<>")+len(name) && end < r.lineEnd && !r.inCell && name == strings.ToUpper(name) && nameBytes[r.text[end]] &&
		(f != nil && f.closer == '>' || i == r.lineStart && chars.Alnum[r.text[end]])
}

// plistKey returns the key before the element at i, in a property list such as <key>Phone</key><string>…</string>.
func (r *Reader) plistKey(i int) string {
	if !strings.HasPrefix(r.text[i:r.limit], "<string>") {
		return ""
	}
	before, found := strings.CutSuffix(strings.TrimSpace(r.text[max(0, i-2*longestLabel):i]), "</key>")
	if !found {
		return ""
	}
	return before[strings.LastIndexByte(before, '>')+1:]
}

const cdata, cdataEnd = "<![CDATA[", "]]>"

// textAfter returns the text from i to the next tag, and where that tag starts.
func (r *Reader) textAfter(i int) (text Item, next int) {
	text = Item{Role: Filler, Quoting: Markup}
	next = r.find(i, r.limit, "<")
	text.Start, text.End = r.trim(i, next)
	if start := next + len(cdata); text.Start == text.End && start > r.cdataEnd && strings.HasPrefix(r.text[next:r.limit], cdata) {
		r.cdataEnd = r.find(start, r.limit, cdataEnd)
		text.Start, text.End = r.trim(start, r.cdataEnd)
		text.Quoting, next = Free, r.find(r.cdataEnd, r.limit, "<")
	}
	return text, next
}

func (r *Reader) tableTag(kind tagKind, closing bool, i int) {
	r.inCell = !closing && kind >= term
	switch {
	case closing:
	case kind == table:
		r.mark(Table, "", i)
	case kind == tableCell:
		r.column++
	default:
		r.mark(Row, "", i)
		r.column = -1
		if kind == term {
			r.column = 0
		}
	}
}
