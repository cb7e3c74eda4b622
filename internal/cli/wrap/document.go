package wrap

import (
	"bytes"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// A document is a configuration in JSON or TOML. It is never printed anew: edits replace spans of
// its text, so every other byte stays.
type document struct {
	text  string
	root  *value
	edits []edit
}

type edit struct {
	start, end int
	text       string
}

const (
	byteOrderMark = "\ufeff"
	maxDepth      = 10_000 // the parsers recurse
	whitespace    = " \t\r\n"
)

var errYAML = errors.New(`wrap edits JSON and TOML, and this file is YAML; make each server's command "userhook", ` +
	`and put "guard", "--server", its name, "--" and the old command before its arguments`)

// parse goes by the file's name, as the clients do.
func parse(name string, data []byte) (*document, error) {
	switch {
	case bytes.IndexByte(data, 0) >= 0:
		return nil, errors.New("the file is not UTF-8; if it is UTF-16, save it as UTF-8")
	case len(bytes.TrimSpace(data)) == 0:
		return nil, errEmpty
	case tooDeep(data):
		return nil, errors.New("the file is nested too deeply")
	}
	// The parsers take no byte order mark, and one takes no last comment without a line end. Offsets stay the same.
	padded := append(slices.Clone(data), '\n')
	if bytes.HasPrefix(padded, []byte(byteOrderMark)) {
		copy(padded, "   ")
	}
	read := readJSON
	switch strings.ToLower(filepath.Ext(name)) {
	case ".yaml", ".yml":
		return nil, errYAML
	case ".toml":
		read = readTOML
	}
	root, err := read(padded)
	return &document{text: string(data), root: root}, err
}

// tooDeep also counts the brackets in strings, which is close enough for so high a limit.
func tooDeep(data []byte) bool {
	depth := 0
	for _, c := range data {
		switch c {
		case '[', '{':
			depth++
		case ']', '}':
			depth = max(depth-1, 0)
		}
		if depth > maxDepth {
			return true
		}
	}
	return false
}

func (d *document) source(v *value) string { return d.text[v.start:v.end] }

func (d *document) replace(start, end int, text string) {
	d.edits = append(d.edits, edit{start, end, text})
}

func (d *document) set(v *value, source string) { d.replace(v.start, v.end, source) }

// prepend puts the source of one or more elements at the start of a list.
func (d *document) prepend(list *value, source string) {
	at := list.start + 1
	if len(list.elements) > 0 {
		at = list.elements[0].start
		source += "," + d.gapBefore(at)
	}
	d.replace(at, at, source)
}

// remove takes a run of elements out of a list, each with the comma and the space that follow it.
// Comments among them stay. It undoes prepend.
func (d *document) remove(list *value, from, to int) {
	for _, v := range list.elements[from:to] {
		d.set(v, "")
		if d.text[v.next] == ',' {
			rest := strings.TrimLeft(d.text[v.next+1:], whitespace)
			d.replace(v.next, len(d.text)-len(rest), "")
		}
	}
}

// gapBefore returns what should separate the text at offset from a new neighbour: a line end and its indent, or a space.
func (d *document) gapBefore(offset int) string {
	before := strings.TrimRight(d.text[:offset], " \t")
	indent := d.text[len(before):offset]
	for _, lineEnd := range []string{"\r\n", "\n"} {
		if strings.HasSuffix(before, lineEnd) {
			return lineEnd + indent
		}
	}
	return " "
}

// sibling returns the text that opens a new member straight after m's value.
func (d *document) sibling(m member, name string) string {
	if m.form == inJSON {
		return "," + d.gapBefore(m.keyStart) + quote(name) + ": "
	}
	key := d.text[m.keyStart:m.nameStart] + name + " = "
	switch {
	case m.form == inBraces:
		return ", " + key
	case d.gapBefore(m.keyStart) != " ":
		return d.gapBefore(m.keyStart) + key
	case strings.Contains(d.text, "\r\n"): // m is on the first line
		return "\r\n" + key
	}
	return "\n" + key
}

func (d *document) edited() []byte {
	slices.SortStableFunc(d.edits, func(a, b edit) int { return a.start - b.start })
	out, done := make([]byte, 0, len(d.text)), 0
	for _, e := range d.edits {
		out = append(append(out, d.text[done:e.start]...), e.text...)
		done = e.end
	}
	return append(out, d.text[done:]...)
}

// quote writes strings that are valid in JSON and in TOML, which also wants DEL escaped.
func quote(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = strings.ReplaceAll(string(hujson.String(word)), "\x7f", `\u007f`)
	}
	return strings.Join(quoted, ", ")
}
