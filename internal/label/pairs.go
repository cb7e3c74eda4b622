package label

import (
	"strings"
	"unicode"

	"github.com/mcphook/mcphook/internal/vocab"
)

// pairs finds the values that follow their labels, in one pass that follows the nesting.
type pairs struct {
	finder
	frames [16]frame // deeper text shares the last
	depth  int

	lineStart, lineEnd int
	indent             int  // of the line's content, after any list dash
	dashed             bool // the line is a list item
	assignments        int  // pairs with "=" on the line
	floor              int  // no label starts before this
	budget             int  // bytes that values may yet be read again; see rest
}

// frame is one level of nesting: a bracket, an element or an indented block.
type frame struct {
	record
	key    key        // the label that opened it, which also labels its bare items
	named  vocab.Term // what a member such as key: phone said of the member value
	closer byte       // a closing bracket, '>' for an element, or zero for a block
	indent int        // of a block's label
	empty  bool       // nothing has followed a block's label yet
}

func scanPairs(f finder) []Field {
	p := pairs{finder: f, budget: 4 * len(f.text)}
	p.frames[0].scope = f.scope
	for i := p.line(0); i < len(p.text); {
		c := p.text[i]
		switch {
		case classes[c] == 0:
			i++
		case c == '\n':
			i = p.line(i + 1)
		case c == ':', c == '=', strings.HasPrefix(p.text[i:], wideColon):
			i = p.pair(i)
		case c == '<':
			i = p.openTag(i)
		case c == '>':
			i = p.endTag(i)
		case c == '{', c == '[', c == '(':
			p.open(i)
			i++
		case c == '}', c == ']', c == ')':
			p.close(c, "")
			i++
		default:
			i++
		}
	}
	for p.depth > 0 {
		p.pop()
	}
	p.finish(&p.top().record)
	return p.fields
}

func (p *pairs) top() *frame { return &p.frames[p.depth] }

// push enters the value of k, which closer will end.
func (p *pairs) push(k key, closer byte) *frame {
	scope := p.top().scope
	if k.label != "" {
		scope = scope.Enter(k.term)
	}
	if p.depth == len(p.frames)-1 {
		p.pop()
	}
	p.depth++
	*p.top() = frame{record: record{scope: scope}, key: k, closer: closer, indent: p.indent}
	return p.top()
}

func (p *pairs) pop() {
	p.finish(&p.top().record)
	p.depth--
}

// open enters the bracket at i. A type's name, as in User(name='Li'), labels it.
func (p *pairs) open(i int) {
	var k key
	if before := p.before(i); p.text[i] != '[' && isLetter(byteAt(before, len(before)-1)) {
		if name := before[len(strings.TrimRightFunc(before, unicode.IsLetter)):]; isUpper(name[0]) {
			k = key{label: name, term: vocab.Parse(name)}
		}
	}
	p.push(k, closerOf(p.text[i]))
}

func closerOf(opener byte) byte { return "}])"[strings.IndexByte("{[(", opener)] }

// close leaves the innermost frame that closer ends, if there is one. An element must also have the name.
func (p *pairs) close(closer byte, name string) {
	for d := p.depth; d > 0; d-- {
		if f := &p.frames[d]; f.closer == closer && (name == "" || f.key.label == name) {
			for p.depth >= d {
				p.pop()
			}
			return
		}
	}
}

// before returns the text before i in which a label may lie.
func (p *pairs) before(i int) string { return p.text[min(i, max(p.floor, i-longestLabel)):i] }

// line starts the line at i, and returns where to go on.
func (p *pairs) line(i int) int {
	if p.assignments > 1 && p.top().closer == 0 {
		p.finish(&p.top().record) // a line of a log is a record
	}
	p.lineEnd, p.assignments = lineEnd(p.text, i), 0
	start := i + run(p.text[i:p.lineEnd], isBlank)
	if start == p.lineEnd {
		return start
	}
	dashed := strings.IndexByte("-*+", p.text[start]) >= 0 && byteAt(p.text, start+1) == ' '
	p.indent = start - i
	if dashed {
		start += 2
		p.indent++ // YAML lets a list start in its label's column
	}
	p.lineStart, p.floor = start, start
	if p.depth > 0 && p.top().closer == 0 {
		start = p.block(start)
	}
	if dashed && !p.dashed {
		p.finish(&p.top().record) // the item before this one had several lines
	}
	p.dashed = dashed
	return start
}

// block leaves the blocks that the line at i is outside of. If the line has no label,
// it takes it as a value of the block's. It returns where to go on.
func (p *pairs) block(i int) int {
	for p.depth > 0 && p.top().closer == 0 {
		f, line := p.top(), clip(p.text[i:p.lineEnd], longestValue)
		inside := p.indent > f.indent
		if (inside || f.empty) && line != "" && f.key.matters() && nextLabel(line) == len(line) {
			i = p.value(&p.frames[p.depth-1].record, f.key, i, style{alone: true, whole: !inside})
		}
		if f.empty = false; inside {
			break
		}
		p.pop()
	}
	return i
}

// matters reports whether values under k could be fields.
func (k key) matters() bool { return k.wanted || k.term != vocab.Term{} }

// pair reads the pair whose separator is at i, if there is one, and returns where to go on.
func (p *pairs) pair(i int) int {
	next, st, ok := p.separator(i)
	if !ok {
		return next
	}
	before := p.before(i)
	if strings.HasSuffix(before, ")") && st.tight && byteAt(p.text, next) == '(' {
		return p.tuple(before, next)
	}
	label, start := labelBefore(before, !st.assigned)
	if label == "" || isDigit(label[0]) && isDigit(byteAt(p.text, next)) && isDigit(label[len(label)-1]) {
		return next // a time, most likely
	}
	start += i - len(before)
	st.alone = start <= p.lineStart+len("**") && !st.tight
	st.query = st.tight && (byteAt(p.text, start-1) == '?' || byteAt(p.text, start-1) == '&')
	if st.assigned {
		p.assignments++
	}
	k := p.key(label)
	if p.wanted != nil && !k.wanted {
		if end, ok := p.wantedEnd(k.label); ok {
			k.label, k.wanted = end, true
		}
	}
	p.floor = i
	return p.labelled(k, p.skipMarkup(next, start, st), st)
}

// separator returns the end and the style of the separator at i. "::", "==" and "://" are none.
func (p *pairs) separator(i int) (next int, st style, ok bool) {
	c, after := p.text[i], byteAt(p.text, i+1)
	switch {
	case c == after, c == ':' && strings.HasPrefix(p.text[i:], "://"):
		return i + 2, st, false
	case c == '=' && after == '>', c == ':' && after == '=':
		return i + 2, style{assigned: true}, true
	case c == '=':
		return i + 1, style{assigned: true, tight: byteAt(p.text, i-1) != ' '}, true
	case c == ':':
		return i + 1, st, true
	}
	return i + len(wideColon), st, true
}

// skipMarkup returns where the value starts, given the end of the separator and the start of the label.
func (p *pairs) skipMarkup(i, label int, st style) int {
	if st.tight {
		return i
	}
	rest := p.text[i:max(i, p.lineEnd)]
	if strings.HasSuffix(p.text[:label], "**") && !strings.HasSuffix(p.text[:i-1], "*") {
		rest = strings.TrimPrefix(rest, "**")
	}
	for _, tag := range [...]string{"</b>", "</strong>"} {
		rest = strings.TrimPrefix(rest, tag)
	}
	return max(i, p.lineEnd) - len(strings.TrimLeftFunc(rest, isBlank))
}

// labelled reads what follows the label k at i: a block, a bracket or a value.
func (p *pairs) labelled(k key, i int, st style) int {
	f, rest := p.top(), p.text[i:max(i, p.lineEnd)]
	if k.term.HoldsPair() && f.named != (vocab.Term{}) {
		k.term, f.named = f.named, vocab.Term{}
	}
	if !st.assigned && len(rest) <= 2 && strings.Trim(rest, "|>+-") == "" && rest != "-" {
		f.siblings.Add(k.term, "")
		p.push(k, 0).empty = true
		return i + len(rest)
	}
	if n := opening(rest); n > 0 {
		f.siblings.Add(k.term, "")
		return p.bracketed(k, i+n)
	}
	if !k.matters() {
		return i
	}
	p.note(f, k, rest)
	end := p.value(&f.record, k, i, st)
	if st.alone && end > i && f.likely(k) == vocab.Address {
		p.push(k, 0) // it may go on, indented
	}
	return end
}

// note records what the value that starts rest says about its siblings.
func (p *pairs) note(f *frame, k key, rest string) {
	value := strings.TrimLeft(clip(rest, 64), `\"'`)
	if end := strings.IndexAny(value, "\\\"',;&)}<|\t，；"); end >= 0 {
		value = value[:end]
	}
	value = strings.TrimSpace(value[:nextLabel(value)])
	if f.siblings.Add(k.term, value); k.term.NamesPair() {
		if named := vocab.Parse(value); named != (vocab.Term{}) || f.scope == (vocab.Scope{}) {
			f.named = named
		}
	}
}

// opening returns the length of the bracket that starts s, with any type's name before it, or 0.
func opening(s string) int {
	n := 0
	if isUpper(byteAt(s, 0)) {
		n = run(clip(s, 40), func(r rune) bool { return r < unicode.MaxASCII && isLetter(byte(r)) })
	}
	switch next := byteAt(s, n+1); byteAt(s, n) {
	case '[':
		if n == 0 {
			return 1
		}
	case '{':
		if next != '{' && !isScheme(s[n+1:]) {
			return n + 1
		}
	case '(':
		if field := run(clip(s[n+1:], 40), isLatin); n == 0 && isQuote(next) || n > 0 && byteAt(s, n+1+field) == '=' {
			return n + 1
		}
	}
	return 0
}

// isScheme is true of what follows the brace in a password hash such as {bcrypt}$2a$10.
func isScheme(s string) bool {
	n := run(clip(s, 16), isLatin)
	return n > 0 && byteAt(s, n) == '}' && byteAt(s, n+1) > ' '
}

// bracketed enters the bracket that ends at i and, if it is a list, reads the values that start it.
func (p *pairs) bracketed(k key, i int) int {
	opener := p.text[i-1]
	p.push(k, closerOf(opener))
	for opener != '{' && k.matters() {
		if i += run(p.text[i:], unicode.IsSpace); i > p.lineEnd {
			p.lineEnd = lineEnd(p.text, i)
		}
		if c := byteAt(p.text, i); c == 0 || classes[c] != 0 || opener == '(' && !isQuote(c) {
			break
		}
		end := p.value(&p.frames[p.depth-1].record, k, i, style{item: true})
		if end == i || byteAt(p.text, end) != ',' {
			return end
		}
		i = end + 1
	}
	return i
}

// tuple reads PostgreSQL's (name, phone)=(Li, 138...), whose second bracket is at i.
func (p *pairs) tuple(before string, i int) int {
	labels := before[strings.LastIndexByte(before, '(')+1 : len(before)-1]
	values := clip(p.text[i+1:p.lineEnd], longestValue)
	values = values[:unmatched(values)]
	r, start := record{scope: p.top().scope}, i+1
	for more := true; more && start <= i+1+len(values); {
		var label string
		label, labels, more = strings.Cut(labels, ", ")
		value := p.text[start : i+1+len(values)]
		if more {
			value, _, _ = strings.Cut(value, ", ")
		}
		k := p.key(strings.Trim(label, `"`))
		r.siblings.Add(k.term, value)
		p.put(&r, k, trim(p.text, span{start, start + len(value)}))
		start += len(value) + len(", ")
	}
	p.finish(&r)
	return i
}
