package doc

import (
	"regexp"
	"strings"

	"github.com/mcphook/mcphook/internal/text/chars"
)

// A frame is an open group: an indented block, a bracket or an element.
type frame struct {
	closer  byte   // a closing bracket, '>' for an element, or 0 for a block
	name    string // of an element
	indent  int    // of the line that opened it
	fresh   bool   // no line has followed a block's label yet
	literal bool   // a bracket is part of some syntax, and not of prose
	tuple   tupleKind
	column  int32 // of a tuple
	hasRows bool  // some of its elements are lists

	path          uint64
	record, owner int32 // that its labelled members are part of, and that it is itself
}

func (r *Reader) push(label string, i int, f frame) {
	if len(r.frames) < maxDepth {
		r.mark(Group, label, i)
		group := &r.batch.Items[len(r.batch.Items)-1]
		f.indent, f.path, f.record, f.owner = r.indent, group.Path, r.batch.Catalog.newRecord(), group.Record
		r.frames = append(r.frames, f)
	}
}

// top returns the innermost open group of the text being read, or nil.
func (r *Reader) top() *frame {
	if len(r.frames) <= r.base {
		return nil
	}
	return &r.frames[len(r.frames)-1]
}

// innermost returns the innermost open group, which may be the text itself.
func (r *Reader) innermost() *frame {
	if n := len(r.frames); n > 0 {
		return &r.frames[n-1]
	}
	return &r.root
}

func (r *Reader) pop() { r.frames = r.frames[:len(r.frames)-1] }

// popTo closes the innermost group that closer and name end, and the unclosed ones inside it.
func (r *Reader) popTo(closer byte, name string) {
	for d := len(r.frames) - 1; d >= r.base; d-- {
		if r.frames[d].closer == closer && r.frames[d].name == name {
			r.frames = r.frames[:d]
			return
		}
	}
}

// insideBrackets reports whether the line at i goes on with a list that is open.
func (r *Reader) insideBrackets(i int) bool {
	f := r.top()
	if f != nil && f.tuple == sqlRow {
		return r.rowGoesOn(f, r.skipBlanks(i, r.limit))
	}
	return f != nil && f.closer != 0 && f.closer != '>' && r.lineEnd > 0 && chars.OneOf(rune(r.at(r.lineEnd-1)), ",{[(")
}

// line reads the line at i, and returns the start of the next one to read.
func (r *Reader) line(i int, format Format) int {
	end := r.endOfLine(i)
	start := r.skipBlanks(i, end)
	// A blank line ends a record. Each line of a log is one: it has several pairs, or starts with a time.
	if format == Text && (start == end || r.pairs > 1 && r.top() == nil || startsWithTime(r.text[i:end])) {
		r.mark(Break, "", i)
	}
	r.lineEnd, r.pairs, r.setting = end, 0, Data
	if start == end {
		return r.nextLine(end)
	}
	if format == YAML {
		r.yamlLine(i, start)
		return r.nextLine(r.lineEnd)
	}
	if format == Source && !isSetting(r.text[start:end]) || format == Text && isCode(r.text[start:end]) {
		r.setting = Code
	}
	start = r.outline(i, start)
	if !r.section(start) && !r.card(start) {
		r.scan(r.element(start))
	}
	return r.nextLine(r.lineEnd)
}

func startsWithTime(line string) bool {
	n := chars.Decimal.Skip(line, 0)
	return n >= 2 && n+1 < len(line) && chars.OneOf(rune(line[n]), "-/:") && chars.IsDigit(line[n+1])
}

// isSetting is true of a line that sets a value even among code: DB_PASSWORD=abc, which is a shell's, and
// password: hunter2, which unlike password: string or password: hash2, is hardly part of a program.
// So a wrong guess that a text is code does not weaken its keys.
func isSetting(line string) bool {
	line = strings.TrimPrefix(line, "export ")
	if n := variableBytes.Skip(line, 0); n > 1 && strings.HasPrefix(line[n:], "=") {
		return true
	}
	value, isPair := strings.CutPrefix(line[labelBytes.Skip(line, 0):], ": ")
	return isPair && strings.ContainsAny(value, chars.Digits) && !strings.ContainsAny(value, " ,;.([<{\"'`") && !numberType.MatchString(value)
}

var numberType = regexp.MustCompile(`^&?[A-Za-z]+(?:8|16|32|64|128|256)(?:Array)?$`)

var variableBytes = chars.NewSet(chars.Upper + chars.Digits + "_")

// outline follows the indentation of the line at i, whose content is at start. It returns where
// that content starts after any list dash.
func (r *Reader) outline(i, start int) int {
	dashed := chars.OneOf(rune(r.text[start]), "-*+") && (start+1 == r.lineEnd || r.text[start+1] == ' ')
	r.indent = start - i
	if dashed {
		start = r.skipBlanks(start+1, r.lineEnd)
		r.indent++ // YAML lets a list start in its label's column
	}
	r.lineStart, r.floor = start, start
	for f := r.top(); f != nil && f.closer != '>' && f.indent >= r.indent && f.closer != r.at(start) && !r.rowGoesOn(f, start); f = r.top() {
		if f.fresh && r.batch.Format == Text { // a form may put a value under its label
			r.add(Item{Start: start, End: r.lineEnd, Ending: Line, Setting: Mention})
		}
		r.pop()
	}
	if dashed && !r.dashed {
		r.mark(Break, "", start) // the item before this one had several lines
	}
	r.dashed = dashed
	if dashed {
		r.indent = start - i
	}
	if f := r.top(); f != nil && f.closer == 0 && f.indent >= 0 && r.batch.Format == Text {
		f.fresh = false
		if keyLength(r.text[start:r.lineEnd]) == 0 {
			r.add(Item{Start: start, End: r.lineEnd, Ending: Line})
		}
	}
	if r.chat != noChat {
		return r.speaker(start)
	}
	return start
}

// section reads a line such as [owner], which names the group of the lines after it.
func (r *Reader) section(i int) bool {
	line := r.text[i:r.lineEnd]
	if r.indent > 0 || len(line) < 3 || line[0] != '[' || line[len(line)-1] != ']' || !labelBytes.All(strings.Trim(line, "[]")) {
		return false
	}
	r.frames, r.indent = r.frames[:0], -1
	r.push(strings.Trim(line, "[]"), i, frame{})
	return true
}

const separators = ":=<(\xEF" // the last starts a full-width colon

var innerMarks = chars.NewSet(separators + "\n")

// inside reads the pairs and tables within text[start:end], which is a value or a comment.
func (r *Reader) inside(start, end int, setting Setting) {
	if r.nesting == maxNesting || r.seek(start, end, innerMarks) == end {
		return
	}
	outer := r.cursor
	r.cursor = cursor{limit: end, base: len(r.frames), nesting: r.nesting + 1, indent: r.indent, setting: setting, inTag: r.inTag, inQuotedCell: r.inQuotedCell}
	for i := start; i < end && !r.stopped; {
		if r.lineEnd = r.endOfLine(i); r.lineEnd < end {
			if next := r.innerTable(i, end, false); next > i {
				i = next
				continue
			}
		}
		r.lineStart, r.floor = r.skipBlanks(i, r.lineEnd), i
		r.scan(i)
		i = r.nextLine(r.lineEnd)
	}
	r.frames, r.cursor = r.frames[:r.base], outer
}
