package doc

import (
	"regexp"
	"strings"

	"github.com/mcphook/mcphook/internal/text/chars"
)

// opening returns the length of the bracket that starts a value, with any type's name before it, or 0.
func opening(s string) int {
	n := 0
	if chars.IsUpper(s[0]) {
		n = chars.Letters.Skip(s[:min(len(s), 40)], 0)
	}
	if n+1 >= len(s) {
		if s[n:] == "{" || s == "[" {
			return len(s)
		}
		return 0
	}
	word := chars.Alnum.Skip(s[:min(len(s), n+40)], n+1)
	switch next := s[n+1]; {
	case s[n] == '(' && (n == 0 && chars.IsQuote(next) || n > 0 && strings.HasPrefix(s[word:], "=")):
		return n + 1
	case s[n] != '{' && (s[n] != '[' || n > 0), next == '{' && s[n] == '{':
		return 0
	case s[n] == '{' && next != '"' && bracedPassword.MatchString(s[n:min(len(s), n+80)]):
		return 0
	case word > n+1 && goesOnAfter(s[word:], s[n]+2):
		return 0 // a password such as {bcrypt}$2a$10
	}
	return n + 1
}

// bracedPassword matches one with a semicolon, as a connection string quotes it: PWD={a;b}.
var bracedPassword = regexp.MustCompile(`^\{[^\s"':,{}]*;[^\s"':,{}]+\}`)

// goesOnAfter reports whether s starts with closer, and more of the same word follows that.
func goesOnAfter(s string, closer byte) bool {
	return len(s) > 1 && s[0] == closer && (chars.Alnum[s[1]] || s[1] == '$')
}

// bracket reads the bracket at i, which follows no separator. A type before it is its label, as in User(name='Li').
func (r *Reader) bracket(i int) int {
	if r.text[i] == '(' && r.startsTuple(i) {
		return r.element(i + 1)
	}
	word := r.text[chars.Letters.SkipBack(r.text[max(0, i-longestLabel):i], min(i, longestLabel))+max(0, i-longestLabel) : i]
	if r.text[i] == '(' && (r.setting == Code || r.at(i-len(word)-1) == '.' && chars.IsQuote(r.at(i+1))) {
		if item, sets := r.setterArgument(word, i+1); sets {
			r.push("", i, frame{closer: ')'})
			return r.value(item)
		}
	}
	if word == "" || !chars.IsUpper(word[0]) || r.text[i] == '[' {
		word = ""
	}
	outer := r.top()
	if r.text[i] == '[' && outer != nil && outer.listsRows() && r.startsElement(i) {
		return r.openRow(outer, i)
	}
	r.push(word, i, frame{closer: closerOf(r.text[i]), literal: r.setting == Code || r.inFlow || outer != nil && outer.literal})
	return r.element(i + 1)
}

var (
	setter      = regexp.MustCompile(`^(?:[Ss]et|[Ww]ith).`)
	pairSetter  = regexp.MustCompile(`^(?:define|put|set(?:Property|Item|Header|RequestHeader)?|addHeader|[Ss]etenv|Set)$`)
	leadingName = regexp.MustCompile(`^ ?["']([\w.-]{1,64})["'], ?["']`)
)

// setterArgument returns the value among the arguments at i of a call such as setPhone("…") or define("PHONE", "…").
func (r *Reader) setterArgument(function string, i int) (item Item, sets bool) {
	if len(function) < len("set") || !chars.OneOf(rune(function[0]|0x20), "adpsw") {
		return item, false
	}
	if pairSetter.MatchString(function) {
		if name := leadingName.FindStringSubmatch(r.text[i:r.lineEnd]); name != nil {
			return Item{Label: r.label(name[1]), Start: i + len(name[0]) - 1, Ending: Phrase}, true
		}
	}
	if strings.HasSuffix(function, "Credentials") || strings.HasSuffix(function, "BasicAuth") { // a login comes first
		if login := leadingName.FindString(r.text[i:r.lineEnd]); login != "" {
			return Item{Label: r.label("password"), Start: i + len(login) - 1, Ending: Phrase}, true
		}
	}
	if !setter.MatchString(function) {
		return item, false
	}
	return Item{Label: r.label(function), Start: i, Ending: Phrase}, true
}

// open enters the bracket at i as the value of label.
func (r *Reader) open(label string, i int) int {
	f := frame{closer: closerOf(r.text[i]), literal: true}
	if r.text[i] == '(' && chars.IsQuote(r.at(i+1)) {
		f.tuple = list
	}
	r.push(label, i, f)
	return r.element(i + 1)
}

// listsRows reports whether a list that is an element of f is a table's row.
func (f *frame) listsRows() bool { return f.closer == ']' && f.tuple == arguments }

func (r *Reader) startsElement(i int) bool {
	return chars.OneOf(rune(r.at(whiteSpace.SkipBack(r.text, i)-1)), "[,")
}

// startRow marks a row at i that is an element of list, and the table before the first.
func (r *Reader) startRow(list *frame, i int) {
	if !list.hasRows {
		r.mark(Table, "", i)
	}
	list.hasRows = true
	r.mark(Row, "", i)
}

// openRow enters the square bracket at i as a row.
func (r *Reader) openRow(list *frame, i int) int {
	r.startRow(list, i)
	r.push("", i, frame{closer: ']', tuple: cells, literal: true})
	return r.element(i + 1)
}

func closerOf(opener byte) byte {
	if opener == '(' {
		return ')'
	}
	return opener + 2
}

// tupleKind says what the elements between a pair of brackets are.
type tupleKind uint8

const (
	arguments tupleKind = iota // not values
	list
	cells     // a list in a list
	literals  // a row of Python, in which a bare word is no value
	sqlRow    // the same, of an INSERT
	bareWords // a row in one of PostgreSQL's errors
)

var elementEnds = chars.NewSet(",()[]{}")

// element reads the element of a list or a tuple at i, if one is open, and returns where to go on.
func (r *Reader) element(i int) int {
	f := r.top()
	if f == nil || f.closer != ']' && f.tuple == arguments {
		return i
	}
	item, limit := Item{Start: r.skipBlanks(i, r.lineEnd), Quoting: Numeral}, r.lineEnd
	if item.Start == r.lineEnd || f.tuple == sqlRow && (r.text[item.Start] == ',' || strings.HasPrefix(r.text[item.Start:], "--")) {
		return i
	}
	if f.tuple > list {
		item.Role, item.Column = Cell, f.column
		f.column++
	}
	if f.tuple > cells {
		item.Quoting, limit = SQLNumeral, r.limit
	}
	kind, literal := f.tuple, f.literal
	if kind == sqlRow {
		if end, ok := r.sqlString(item); ok {
			return end
		}
	} else if end, ok := r.quoted(item, limit); ok {
		return end
	}
	r.bareElement(item, kind, literal)
	return i
}

// bareElement adds the element with no quotes at item.Start, if it is a value.
func (r *Reader) bareElement(item Item, kind tupleKind, literal bool) {
	stop := r.seek(item.Start, r.lineEnd, elementEnds)
	item.Start, item.End = r.trim(item.Start, stop)
	text := r.text[item.Start:item.End]
	switch {
	case text == "", chars.OneOf(rune(r.at(stop)), "([{"), strings.Contains(text, ": "), strings.Contains(text, "="):
		return
	case r.inFlow:
		item.Quoting = YAMLFlow
	case kind == bareWords, kind == arguments && !literal:
		item.Quoting = Free
	case r.endOfNumeral(item.Start) == item.End:
	case (kind >= literals || r.setting == Code) && !strings.Contains(text, "***"):
		return
	default:
		item.Quoting = Free
	}
	r.add(item)
}
