package doc

import (
	"strings"

	"github.com/mcphook/mcphook/internal/text/chars"
	"github.com/mcphook/mcphook/internal/text/dict"
)

const (
	wideColon    = "："
	longestLabel = 96 // bytes
)

var (
	textMarks  = chars.NewSet(":=<([{}]),\xEF") // the last starts a full-width colon
	codeMarks  = chars.NewSet(":=([{}]),\"'`/#-")
	labelBytes = chars.NewSet(chars.Upper + chars.Lower + chars.Digits + "_-./")
)

// scan reads the pairs, brackets and tags from i to the end of the line. A string, a comment or a tag may take it to a later line.
func (r *Reader) scan(i int) {
	marks := textMarks
	if r.setting == Code {
		marks = codeMarks
	}
	for !r.stopped {
		if i > r.lineEnd {
			r.lineEnd = r.endOfLine(i)
		}
		i = r.seek(i, r.lineEnd, marks)
		if i == r.lineEnd {
			return
		}
		switch c := r.text[i]; c {
		case ':', '=', 0xEF:
			i = r.pair(i)
		case '<':
			i = r.tag(i)
		case '(', '[', '{':
			i = r.bracket(i)
		case ')', ']', '}':
			r.popTo(c, "")
			i++
		case ',':
			i = r.element(i + 1)
		default:
			i = r.literalOrComment(i)
		}
	}
}

// separator returns the end of the separator at i, and whether there is one. "::", "==", a time, a URL
// and a prefix such as that of wx:for="…" have none.
func (r *Reader) separator(i int) (end int, ok bool) {
	c, before, after := r.text[i], r.at(i-1), r.at(i+1)
	switch {
	case c == 0xEF && strings.HasPrefix(r.text[i:r.lineEnd], wideColon):
		return i + len(wideColon), true
	case c == 0xEF:
		return i + 1, false
	case c == after, c == ':' && after == '/' && r.at(i+2) == '/':
		return i + 2, false
	case c == '=' && after == '>', c == ':' && after == '=':
		return i + 2, true
	case c == ':' && chars.IsLetter(after) && (r.isAttribute(i+1) || r.isKeyword(i)):
		return i + 1, false
	}
	return i + 1, c == '=' || !chars.IsDigit(before) || !chars.IsDigit(after) || chars.IsLetter(r.at(i-2))
}

func (r *Reader) isAttribute(i int) bool {
	end := labelBytes.Skip(r.text[:min(r.lineEnd, i+longestLabel)], i)
	return r.at(end) == '=' && r.at(end+1) == '"'
}

var pseudoClasses = dict.Set("hover focus active visited checked disabled before after not first-child last-child nth-child focus-visible focus-within")

// isKeyword reports whether the colon at i starts a word: one of CSS, as in a:hover, or of Lisp, as in [cookies :as c].
func (r *Reader) isKeyword(i int) bool {
	end := r.endOfKeyword(i)
	if f := r.top(); r.at(i-1) == ' ' {
		return f != nil && f.closer != 0 && f.closer != '>' && end > i+1 && r.at(end) == ' '
	}
	return chars.OneOf(rune(r.at(end)), "{,( :") && pseudoClasses.Get(r.text[i+1:end])
}

var keywordBytes = chars.NewSet(chars.Lower + chars.Upper + "-_")

var vocabularies = dict.Set("foaf schema vcard")

// labelsString reports whether the keyword text[i:end] is a label, as in Clojure's :phone "…" and RDF's foaf:phone "…".
func (r *Reader) labelsString(i, end int) bool {
	if end == i+1 || r.setting != Data || r.at(end) != ' ' || r.at(end+1) != '"' {
		return false
	}
	prefix := r.text[max(0, i-longestLabel):i]
	return chars.OneOf(rune(r.at(i-1)), " {") || vocabularies.Get(prefix[wordStart(prefix):])
}

// endOfKeyword returns the end of the word, if it starts with a small letter, that follows a colon at i.
func (r *Reader) endOfKeyword(i int) int {
	if r.text[i] != ':' || !chars.IsLower(r.at(i+1)) {
		return i + 1
	}
	return keywordBytes.Skip(r.text[:min(r.lineEnd, i+longestLabel)], i+1)
}

// pair reads the pair whose separator is at i, if there is one, and returns where to go on.
func (r *Reader) pair(i int) int {
	start := r.logKey(i)
	if start == i {
		return r.anyPair(i)
	}
	r.pairs, r.floor = r.pairs+1, i+1
	item := r.newItem(Value, i+1)
	item.Label, item.End, item.Ending = r.label(r.text[start:i]), r.lineEnd, Word
	r.locate(item)
	return i + 1
}

// anyPair is pair without the shortcut for logs.
func (r *Reader) anyPair(i int) int {
	if end := r.endOfKeyword(i); r.labelsString(i, end) {
		return r.value(Item{Label: r.label(r.text[i+1 : end]), Start: end + 1})
	}
	next, ok := r.separator(i)
	if !ok {
		return next
	}
	assigned := r.text[i] == '=' || r.text[next-1] == '='
	label, start := r.labelBefore(i, !assigned)
	if label == "" {
		return next
	}
	r.pairs++
	r.floor = next
	item := Item{Label: r.label(label), Start: next, Ending: Phrase}
	if !assigned && strings.HasSuffix(r.text[:start], "${") {
		return r.fallback(item)
	}
	switch tight := next == i+1 && assigned && r.at(i-1) != ' '; {
	case tight && r.startsParameter(start):
		item.Ending = Query
	case tight && start == r.lineStart && isOneValue(label, r.text[next:r.lineEnd]):
		item.Ending = Line
	case tight:
		item.Ending = Word
	default:
		item.Start = r.valueStart(i, next, start)
		if start <= r.lineStart+len("1. ") && strings.Count(label, " ") < 3 {
			item.Ending = Line
		}
		if assigned || r.setting == Code {
			item.Quoting = Numeral
		}
	}
	if assigned {
		item.Label = r.declaredName(item.Label, start)
	}
	return r.value(item)
}

// logKey returns the start of the key whose = is at i, if the pair is as plain as a log's: a word after a
// space, and then a value with no quotes or brackets. For any other pair it returns i.
func (r *Reader) logKey(i int) int {
	if r.text[i] != '=' || r.setting != Data || r.inFlow || !logValueStarts[r.at(i+1)] {
		return i
	}
	start := labelBytes.SkipBack(r.text, i)
	if start <= max(r.floor, r.lineStart, i-longestLabel) || r.text[start-1] != ' ' || !chars.Letters[r.text[start]] {
		return i
	}
	if chars.IsQuote(r.at(i+2)) || chars.IsUpper(r.text[i+1]) && opening(r.text[i+1:r.lineEnd]) > 0 {
		return i
	}
	return start
}

var logValueStarts = chars.NewSet(chars.Upper + chars.Lower + chars.Digits + chars.HanLeads)

// declaredName returns label, which is at start, unless it is the type of a name: in password: str = "x" it returns password.
func (r *Reader) declaredName(label *Label, start int) *Label {
	if n := len(r.batch.Items); r.setting == Code && n > 0 && r.batch.Items[n-1].Start == start && r.batch.Items[n-1].Role == Value {
		return r.batch.Items[n-1].Label
	}
	return label
}

// startsParameter reports whether the label at i is that of a URL's parameter.
func (r *Reader) startsParameter(i int) bool {
	return r.at(i-1) == '?' || r.at(i-1) == '&' || strings.HasSuffix(r.text[:i], "&amp;")
}

var plainWords = chars.NewSet(chars.Upper + chars.Lower + chars.Digits + " ")

// isOneValue reports whether a line such as DB_PASSWORD=open sesame is all one value, as in a .env file, and starts no command.
func isOneValue(label, rest string) bool {
	return chars.IsUpper(label[len(label)-1]) && len(rest) <= longestLabel && strings.Contains(rest, " ") && plainWords.All(rest)
}

// fallback reads the default in ${NAME:-default} or ${NAME:default}.
func (r *Reader) fallback(item Item) int {
	if r.at(item.Start) == '-' {
		item.Start++
	}
	limit := min(r.lineEnd, item.Start+sniffedBytes)
	if end, ok := r.quoted(item, limit); ok {
		return end
	}
	if item.End, item.Ending = r.find(item.Start, limit, "}"), Closed; item.End < limit && r.at(item.Start) != '?' {
		r.add(item)
	}
	return item.Start
}

// valueStart returns where the value starts whose separator runs from i to next. After a colon in data it passes
// over an anchor or a tag too: the line may be YAML, though what is around it is not.
func (r *Reader) valueStart(i, next, labelStart int) int {
	start := r.afterDecoration(next, labelStart)
	if value := r.afterProperties(start); value < r.lineEnd && r.text[i] == ':' && r.setting == Data {
		return value
	}
	return start
}

// afterDecoration returns where a value starts, past the spaces, emphasis and tags at i that end the label at labelStart.
func (r *Reader) afterDecoration(i, labelStart int) int {
	if r.at(labelStart-1) == '*' && strings.HasPrefix(r.text[i:r.lineEnd], "**") && r.at(i-2) != '*' {
		i += len("**")
	}
	for range 3 {
		i = r.skipBlanks(i, r.lineEnd)
		name, _, end := r.tagAt(i, r.lineEnd)
		if name == "" || htmlTags[name] != inline {
			break
		}
		i = end
	}
	return r.skipBlanks(i, r.lineEnd)
}

// value reads what follows a label at item.Start: a block, a bracket, or a value with or without quotes.
func (r *Reader) value(item Item) int {
	i := item.Start
	rest := r.text[i:r.lineEnd]
	if len(rest) <= 2 && strings.Trim(rest, "|>+-") == "" {
		if item.Ending != Word && item.Ending != Query && r.setting == Data {
			r.push(item.Label.String(), i, frame{fresh: true})
		}
		return r.lineEnd
	}
	if n := wrapperLength(rest); n > 0 {
		return r.wrapped(item, i+n)
	}
	if n := opening(rest); n > 0 {
		return r.open(item.Label.String(), i+n-1)
	}
	if end, ok := r.quoted(item, r.lineEnd); ok {
		return end
	}
	item.End = r.lineEnd
	if end := r.endOfNumeral(i); item.Quoting == Numeral && end > i {
		item.End, item.Ending = end, Closed
	} else if r.inFlow {
		item.Start, item.End = r.trim(i, r.seek(i, r.lineEnd, flowEnds))
		item.Ending, item.Quoting = Closed, YAMLFlow
	} else {
		item.Quoting = Free
	}
	r.add(item)
	return i
}

// wrappers are the types that shells and debuggers print around a value.
var wrappers = dict.Set(`ISODate Date date datetime datetime.date datetime.datetime Timestamp LocalDate.of LocalDate.parse ~D
	Long NumberLong NumberInt Int32 Decimal Decimal128 SecretStr SecretString Some Optional Optional.of np.int64 np.str_`)

// wrapperLength returns the length of the wrapper and the bracket before a literal that start s, or 0.
func wrapperLength(s string) int {
	name := strings.TrimPrefix(s, "new ")
	n := labelBytes.Skip(name[:min(len(name), len("datetime.datetime"))], 1)
	if n+1 < len(name) && (name[n] == '(' || name[n] == '[') && (chars.IsQuote(name[n+1]) || chars.IsDigit(name[n+1])) && wrappers.Get(name[:n]) {
		return len(s) - len(name) + n + 1
	}
	return 0
}

// wrapped reads the value at i, inside a wrapper such as ISODate("…") or date(1980, 2, 3).
func (r *Reader) wrapped(item Item, i int) int {
	item.Start = i
	end, ok := r.quoted(item, r.lineEnd)
	if !ok {
		end = dateBytes.Skip(r.text[:r.lineEnd], i)
		item.End, item.Ending, item.Quoting = end, Closed, Numeral
		r.add(item)
	}
	r.push("", end, frame{closer: closerOf(r.text[i-1])})
	return end
}

var (
	dateBytes    = chars.NewSet(chars.Digits + "-, ")
	numeralBytes = chars.NewSet(chars.Digits + "_+-.:TZ")
	flowEnds     = chars.NewSet(",]}")
)

// endOfNumeral returns the end of the number or ISO date at i if nothing more of the value follows it, and otherwise i.
func (r *Reader) endOfNumeral(i int) int {
	end := numeralBytes.Skip(r.text[:min(r.lineEnd, i+40)], i)
	numeral, next := strings.TrimLeft(r.text[i:end], "+-"), r.skipBlanks(end, r.lineEnd)
	isDate := len(numeral) >= len("2006-01-02") && numeral[4] == '-' && numeral[7] == '-'
	if numeral == "" || !chars.IsDigit(numeral[0]) || strings.Count(numeral, ".") > 1 || !isDate && strings.ContainsAny(numeral, "-:TZ") ||
		next < r.lineEnd && !chars.OneOf(rune(r.text[next]), ",;)]}#") || next == end && r.at(next) == '#' {
		return i
	}
	return end
}
