package doc

import (
	"strings"

	"github.com/mcphook/mcphook/internal/text/chars"
)

// keyLength returns the length of the YAML key that starts line, with its quotes, or 0.
func keyLength(line string) int {
	from := 0
	switch {
	case line == "", chars.OneOf(rune(line[0]), "[{#|>"):
		return 0
	case line[0] == '"', line[0] == '\'':
		from = 1 + strings.IndexByte(line[1:], line[0])
		if from == 0 || !strings.HasPrefix(strings.TrimLeft(line[from+1:], " "), ":") {
			return 0
		}
	}
	for i := from; i < len(line); i++ {
		if line[i] == ':' && (i+1 == len(line) || line[i+1] == ' ' || line[i+1] == '\t') {
			if opensQuote(line[from:i]) {
				return 0
			}
			return i
		} else if line[i] == '#' && line[i-1] == ' ' {
			break
		}
	}
	return 0
}

// opensQuote reports whether a word of text opens a quote that text does not close. In
// curl -H "Accept: text/html" the colon is then part of an argument, and ends no key.
func opensQuote(text string) bool {
	i := strings.LastIndexAny(text, `"'`)
	return i > 0 && (text[i-1] == ' ' || text[i-1] == '=')
}

// yamlLine reads the line at i, whose content is at start, and the later lines that its value takes.
func (r *Reader) yamlLine(i, start int) {
	switch line := r.text[start:r.lineEnd]; {
	case line[0] == '#':
		r.inside(start+1, r.lineEnd, Mention)
		return
	case isDocumentMark(line):
		r.frames = r.frames[:0]
		r.mark(Break, "", i)
		return
	}
	outer := start - i // the lines of a value are indented further than this
	start = r.outline(i, start)
	isCell := r.dashed && r.rowIndent > 0 && outer == r.rowIndent
	if !isCell && outer <= r.rowIndent {
		r.rowIndent = 0
	}
	if r.dashed && strings.HasPrefix(r.text[start:r.lineEnd], "- ") { // a list in a list is a row
		r.startRow(r.innermost(), start)
		isCell, r.column, r.rowIndent, outer = true, -1, start-i, start-i
	}
	for strings.HasPrefix(r.text[start:r.lineEnd], "- ") {
		start = r.skipBlanks(start+1, r.lineEnd)
	}
	label := ""
	if n := keyLength(r.text[start:r.lineEnd]); n > 0 {
		key := Item{Role: Filler, Start: start, End: start + n, Quoting: YAMLPlain}
		if chars.IsQuote(r.text[start]) {
			key.Quoting = Free
		}
		r.add(key)
		r.inside(key.Start, key.End, Data)
		label, outer = strings.Trim(r.text[key.Start:key.End], `"' `), start-i
		r.indent, start = outer, r.skipBlanks(key.End+1, r.lineEnd)
	} else if r.indentedTable(i, outer) {
		return
	} else if !r.dashed {
		outer-- // a value under its key may go on in the same column
	}
	item := Item{Label: r.label(label), Start: r.afterProperties(start)}
	if isCell {
		r.column++
	}
	if isCell && label == "" {
		item.Role, item.Column = Cell, r.column
	}
	r.yamlValue(item, outer)
}

// indentedTable reads the table that starts with the line at i, if one does and is the value of the key above.
func (r *Reader) indentedTable(i, indent int) bool {
	items, lineEnd := r.batch.Items, r.lineEnd
	if r.dashed || len(items) == 0 || items[len(items)-1].Role != Group {
		return false
	}
	next := r.innerTable(i, r.continuation(indent-1, false), true)
	r.lineEnd = max(lineEnd, len(strings.TrimSuffix(r.text[:next], "\n")))
	return next > i
}

// afterProperties returns where the node at i starts, past its anchor and its tag.
func (r *Reader) afterProperties(i int) int {
	for r.at(i) == '&' && chars.IsLetter(r.at(i+1)) || r.at(i) == '!' && r.at(i+1) == '!' {
		i = r.skipBlanks(r.find(i, r.lineEnd, " "), r.lineEnd)
	}
	return i
}

func (r *Reader) yamlValue(item Item, outer int) {
	i := item.Start
	end := r.find(i, r.lineEnd, " #")
	_, end = r.trim(i, end)
	switch text := r.text[i:max(i, end)]; {
	case text == "" || text[0] == '#':
		if item.Label != nil {
			r.push(item.Label.String(), i, frame{})
		}
	case (text[0] == '|' || text[0] == '>') && len(text) <= 3:
		r.blockScalar(item, outer)
	case text[0] == '"' || text[0] == '\'':
		r.quotedScalar(item, outer)
	case opening(text) == 1 && text[0] != '(':
		r.flow(item, outer)
	case text[0] == '*' && chars.IsLetter(r.at(i+1)): // an alias
	default:
		if end == r.lineEnd {
			end = r.continuation(outer, true)
		}
		r.plainScalar(item, end)
	}
}

// continuation moves past the lines that are indented further than outer, and returns the end of the last.
// A plain scalar also ends before a comment or an entry.
func (r *Reader) continuation(outer int, plain bool) int {
	for i := r.nextLine(r.lineEnd); i < r.limit; {
		start := r.skipBlanks(i, r.limit)
		if c := r.at(start); c != '\n' && c != '\r' && start-i <= outer {
			break
		}
		end := r.endOfLine(start)
		if line := r.text[start:end]; line != "" {
			if plain && (line[0] == '#' || keyLength(line) > 0) {
				break
			}
			r.lineEnd = end
		}
		i = r.nextLine(end)
	}
	return r.lineEnd
}

func (r *Reader) plainScalar(item Item, end int) {
	item.End, item.Quoting = end, YAMLPlain
	text := r.text[item.Start:end]
	if strings.Contains(text, ": ") {
		item.Quoting = Free // then this is no YAML
	}
	// A form such as "Phone: 555-0101 (day)" parses as YAML too, but may say more than the value.
	if item.Quoting == Free || item.Label != nil && !isIdentifier(item.Label.Text) && !strings.Contains(text, "\n") {
		item.Ending = Line
	}
	r.add(item)
	r.inside(item.Start, end, Data)
}

func isIdentifier(label string) bool {
	return labelBytes.All(label) && (chars.IsLower(label[0]) || strings.Contains(label, "_"))
}

func (r *Reader) quotedScalar(item Item, outer int) {
	i, quote := item.Start, r.text[item.Start]
	end := r.closingQuote(i, r.lineEnd, quote == '"')
	if end == r.lineEnd {
		end = r.closingQuote(i, r.continuation(outer, false), quote == '"')
	}
	item.Start, item.End, item.Quoting = i+1, end, r.quotingOf(quote)
	r.add(item)
	r.insideString(item.Start, end, Data)
	r.inside(min(end+1, r.lineEnd), r.lineEnd, Data)
}

// blockScalar reads the lines under | or >. Each is a value, and may hold pairs of its own, as an embedded file does.
func (r *Reader) blockScalar(item Item, outer int) {
	depth, start := len(r.frames), r.nextLine(r.lineEnd)
	end := r.continuation(outer, false)
	r.push(item.Label.String(), item.Start, frame{})
	for i := start; i < end && !r.stopped; {
		if next := r.innerTable(i, end, true); next > i {
			i = next
			continue
		}
		lineEnd := r.endOfLine(i)
		if from, to := r.trim(i, lineEnd); from < to {
			r.add(Item{Start: from, End: to})
			r.inside(from, to, settingOf(r.text[from:to]))
		}
		i = r.nextLine(lineEnd)
	}
	r.frames = r.frames[:depth]
}

func settingOf(line string) Setting {
	if isCode(line) {
		return Code
	}
	return Data
}

// flow reads a list or a mapping in brackets, which may go on over the lines below.
func (r *Reader) flow(item Item, outer int) {
	depth, first := len(r.frames), r.lineEnd
	end := r.continuation(outer, false)
	r.inFlow, r.lineEnd = true, first
	if item.Label == nil && r.dashed && r.text[item.Start] == '[' {
		r.scan(r.openRow(r.innermost(), item.Start))
	} else {
		r.scan(r.open(item.Label.String(), item.Start))
	}
	for r.lineEnd < end && !r.stopped {
		i := r.nextLine(r.lineEnd)
		r.lineEnd, r.floor = r.endOfLine(i), i
		r.scan(r.element(i))
	}
	r.inFlow, r.frames = false, r.frames[:min(depth, len(r.frames))]
}
