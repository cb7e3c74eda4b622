package doc

import (
	"regexp"
	"strings"

	"github.com/mcphook/mcphook/internal/text/chars"
	"github.com/mcphook/mcphook/internal/text/dict"
)

// A script's rows are tables: those of a run of INSERTs into one table, and those after COPY.

// script is what the statements so far say about the rows to come.
type script struct {
	target   string              // the table and the columns of the rows in hand, as they are written
	columns  map[string][]string // by table, from CREATE TABLE
	searched int                 // for CREATE TABLE
	headings int                 // added so far, which must not outgrow the text
}

var whiteSpace = chars.NewSet(" \t\r\n")

// startsTuple enters the bracket at i as a table's row, if it follows VALUES, "(a, b)=", "[" or another row.
func (r *Reader) startsTuple(i int) bool {
	before, kind := r.codeBefore(i), sqlRow
	n := len(before)
	switch word := before[max(0, n-len("values")):]; {
	case strings.EqualFold(word, "values"):
		r.startRows(n-len(word), i)
	case strings.EqualFold(word, " value") && insertion.MatchString(r.text[max(r.lineStart, i-sniffedBytes, 0):i]), strings.EqualFold(word, ")value"):
		r.startRows(n-len("value"), i)
	case strings.HasSuffix(before, ")="), strings.HasSuffix(before, "row contains"):
		kind = bareWords
		r.startRows(n-1, i)
	case strings.HasSuffix(before, "["):
		kind = literals
		r.mark(Table, "", i)
	case r.rowKind != arguments && strings.HasSuffix(before, ",") && strings.HasSuffix(r.codeBefore(n-1), ")") && len(r.frames) == r.rowDepth:
		kind = r.rowKind
	default:
		if len(r.frames) <= r.rowDepth {
			r.rowKind = arguments
		}
		return false
	}
	r.rowKind, r.rowDepth = kind, len(r.frames)
	r.mark(Row, "", i)
	r.push("", i, frame{closer: ')', tuple: kind})
	return true
}

var insertion = regexp.MustCompile(`(?i)\binto |\) value`)

// codeBefore returns the text before i, without the white space and the comments that end it.
func (r *Reader) codeBefore(i int) string {
	before := r.text[:whiteSpace.SkipBack(r.text, i)]
	for n := 0; n < 4 && strings.Contains(r.text[len(before):i], "\n"); n++ {
		line := before[max(0, len(before)-sniffedBytes):]
		_, comment, found := strings.Cut(line[strings.LastIndexByte(line, '\n')+1:], "--")
		if !found || strings.HasSuffix(comment, "),") {
			break
		}
		before = before[:whiteSpace.SkipBack(before, len(before)-len("--")-len(comment))]
	}
	return before
}

const identifierQuotes = "\"`[] \t\r\n"

// startRows starts a table at i, unless it is the one in hand. Its name, and perhaps a list of its columns, end at end.
func (r *Reader) startRows(end, i int) {
	const longestList = 1 << 13
	end = whiteSpace.SkipBack(r.text, end)
	if before, same := strings.CutSuffix(r.text[:end], r.script.target); same && r.script.target != "" && chars.OneOf(rune(lastByte(before)), identifierQuotes+".") && len(r.frames) == r.rowDepth {
		return
	}
	from, open := max(0, end-longestList), end
	if r.at(end-1) == ')' {
		open = from + strings.LastIndexAny(r.text[from:end-1], "()")
		r.Work += end - open
	}
	if open < from || open < end && r.text[open] != '(' {
		open = end
	}
	name, start := r.tableName(open)
	r.mark(Table, name, i)
	r.script.target = r.text[start:end]
	columns := r.columnNames(open+1, end)
	if open == end {
		columns = r.createdColumns(name, i)
	}
	if r.script.headings += len(columns); len(columns) > 0 && r.script.headings <= len(r.text) {
		r.addHeadings(columns, i)
	}
}

// tableName returns the name that ends at end, without its quotes and its schema, and where it starts.
func (r *Reader) tableName(end int) (name string, start int) {
	from := max(0, end-longestLabel)
	name = strings.TrimRight(r.text[from:end], identifierQuotes)
	start = max(wordStart(name), strings.LastIndexByte(name, '.')+1)
	return name[start:], from + start
}

// createdColumns returns the columns that a CREATE TABLE before i gives a table.
func (r *Reader) createdColumns(table string, i int) []string {
	s := &r.script
	for _, create := range [...]string{"CREATE TABLE ", "create table "} {
		for at := r.find(s.searched, i, create); at < i; {
			next := r.find(at+1, i, create)
			open := r.find(at, next, "(")
			if s.columns == nil {
				s.columns = map[string][]string{}
			}
			name, _ := r.tableName(open)
			s.columns[strings.ToLower(name)], at = r.columnNames(open+1, next), next
		}
	}
	s.searched = max(s.searched, i)
	return s.columns[strings.ToLower(table)]
}

var (
	listMarks   = chars.NewSet("(),'-#/")
	columnName  = regexp.MustCompile("^(?:\\s|(?:--|#).*|/\\*.*?\\*/)*(?:[\"`[]([^\"`\\]]*)|([^\\s,()]*))")
	constraints = dict.Set("PRIMARY FOREIGN UNIQUE CONSTRAINT CHECK INDEX FULLTEXT")
)

// columnNames returns the first word of each element of the list that starts at i, and ends before limit.
func (r *Reader) columnNames(i, limit int) (names []string) {
	for start, depth := i, 0; i < limit && depth >= 0 && len(names) < maxColumns; i++ {
		i = r.seek(i, limit, listMarks)
		switch rest := r.text[i:limit]; {
		case strings.HasPrefix(rest, "'"):
			i = r.find(i+1, limit, "'")
		case strings.HasPrefix(rest, "/*"):
			i = r.find(i, limit, "*/")
		case strings.HasPrefix(rest, "--"), strings.HasPrefix(rest, "# "):
			i = r.find(i, limit, "\n")
		case strings.HasPrefix(rest, "("):
			depth++
		case strings.HasPrefix(rest, ")"):
			depth--
		}
		if depth < 0 || depth == 0 && r.at(i) == ',' {
			if name := columnName.FindStringSubmatch(r.text[start:min(i, limit)]); !constraints.Get(strings.ToUpper(name[2])) {
				names = append(names, name[1]+name[2])
			}
			start = i + 1
		}
	}
	return names
}

// sqlString adds the string in the element at item.Start, and returns its end. A type or a function may
// come first, as in DATE '…' and CAST(N'…' AS date).
func (r *Reader) sqlString(item Item) (end int, ok bool) {
	i := labelBytes.Skip(r.text[:min(r.lineEnd, item.Start+longestLabel)], item.Start)
	isCall := r.at(i) == '(' && i > item.Start
	if isCall || r.at(i) == ' ' {
		i++
	}
	if r.at(i) == '\'' || isCall && r.at(i+1) == '\'' {
		item.Start = i
	}
	setting := r.setting
	r.setting = Data // whatever is around the row
	end, ok = r.quoted(item, r.limit)
	r.setting = setting
	if ok && isCall {
		r.push("", end, frame{closer: ')'})
	}
	return end, ok
}

// copied reads the rows after PostgreSQL's COPY … FROM stdin, if that is the line at i, and returns their end.
func (r *Reader) copied(i int) int {
	if !strings.HasPrefix(r.text[i:r.limit], "COPY ") {
		return i
	}
	end := r.endOfLine(i)
	target, found := strings.CutSuffix(r.text[:end], " FROM stdin;")
	if !found {
		return i
	}
	r.enter(Tabular, i)
	r.frames, r.setting, r.script.target = r.frames[:0], Data, ""
	r.startRows(len(target), end)
	for i = r.nextLine(end); i < r.limit && !r.stopped && !strings.HasPrefix(r.text[i:], `\.`); i = r.nextLine(end) {
		r.mark(Row, "", i)
		r.cells, end = r.cells[:0], r.endOfLine(i)
		for i <= end {
			stop := r.find(i, end, "\t")
			if r.text[i:stop] == `\N` { // a null
				i = stop
			}
			r.keepCell(i, stop, Free)
			i = stop + 1
		}
		r.addCells()
	}
	return i
}

// rowGoesOn reports whether f is a row that a comma joins to the line whose content is at i, however that is indented.
func (r *Reader) rowGoesOn(f *frame, i int) bool {
	return f.tuple == sqlRow && (r.at(i) == ',' || chars.OneOf(rune(lastByte(r.codeBefore(i))), ",("))
}

// isSQL reports whether a line starts an INSERT or is a row of one.
func isSQL(line string) bool {
	const insert = "insert into "
	return line[0] == '(' && (strings.HasSuffix(line, "),") || strings.HasSuffix(line, ");")) ||
		line[0]|0x20 == 'i' && len(line) > len(insert) && strings.EqualFold(line[:len(insert)], insert)
}
