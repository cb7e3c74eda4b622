package doc

import (
	"strings"

	"github.com/mcphook/mcphook/internal/text/chars"
)

// The view gives escaped quotes as the closing typographic ones, so those open a value too.
var typographicQuotes = [...][2]string{{"“", "”"}, {"”", "”"}, {"‘", "’"}, {"’", "’"}, {"「", "」"}}

// quoted adds the quoted value at item.Start, if there is one, and returns its end. One that is cut off ends at limit.
func (r *Reader) quoted(item Item, limit int) (end int, ok bool) {
	i := item.Start
	if chars.OneOf(rune(r.at(i)), "ubrN") && chars.IsQuote(r.at(i+1)) { // Python's u'', SQL's N''
		i++
	}
	var closer string
	item.Quoting, item.Ending = Free, Closed
	switch quote := r.at(i); {
	case i >= limit:
		return 0, false
	case r.inQuotedCell && strings.HasPrefix(r.text[i:r.limit], `""`):
		item.Start, closer = i+2, `""`
		item.End = r.findUnescaped(item.Start, limit, closer)
	case quote == '\\' || quote >= 0x80:
		item.Start, closer = foreignQuote(r.text[:limit], i)
		if closer == "" {
			return 0, false
		}
		item.End = r.findUnescaped(item.Start, limit, closer)
	case !chars.IsQuote(quote):
		return 0, false
	case r.isTripleQuote(i) && item.Role != Cell:
		item.Start, closer, limit = i+3, r.text[i:i+3], r.limit
		item.End = r.find(item.Start, limit, closer)
	case r.setting != Code && item.Role != Cell && closesString(r.text[i+1:limit]):
		return i + 1, true
	default:
		item.Start, closer, item.Quoting = i+1, r.text[i:i+1], r.quotingOf(quote)
		if item.End = r.closingQuote(i, limit, !r.inTag); item.End == limit && item.Label != nil {
			if later := r.laterQuote(i); later > limit {
				item.End, limit = later, later+1
			}
		}
	}
	end = min(item.End+len(closer), limit)
	if next := r.at(r.skipBlanks(end, limit)); item.Label == nil && chars.OneOf(rune(next), ":=") {
		return end, true // it is the label of the next pair
	}
	r.add(item)
	r.insideString(item.Start, item.End, r.innerSetting())
	r.floor = end
	return end, true
}

// insideString is inside for a string, in which a table may have its line ends and tabs escaped.
func (r *Reader) insideString(start, end int, setting Setting) {
	if setting == Data && r.isEscapedTable(r.text[start:end]) {
		text := r.editable()
		for i := start; i < end-1; i++ {
			if text[i] != '\\' {
				continue
			}
			if n := strings.IndexByte("nrt", text[i+1]); n >= 0 {
				text[i], text[i+1] = ' ', "\n \t"[n]
			}
			i++
		}
	}
	r.inside(start, end, setting)
}

func (r *Reader) isEscapedTable(text string) bool {
	r.Work += len(text)
	_, rows, found := strings.Cut(text, `\n`)
	return found && (strings.ContainsAny(rows, ",;|") || strings.Contains(rows, `\t`))
}

func (r *Reader) isTripleQuote(i int) bool {
	quote := r.at(i)
	return r.at(i+1) == quote && r.at(i+2) == quote && r.at(i+3) != quote
}

func (r *Reader) quotingOf(quote byte) Quoting {
	switch {
	case r.inTag:
		return Markup
	case quote == '"':
		return Double
	case quote == '\'':
		return Single
	}
	return Free
}

// innerSetting is the setting of the pairs within a string.
func (r *Reader) innerSetting() Setting {
	if r.setting == Data {
		return Data
	}
	return Mention
}

// foreignQuote returns the end of the typographic or escaped quote at text[i], and the quote that closes it.
func foreignQuote(text string, i int) (end int, closer string) {
	for _, pair := range typographicQuotes {
		if strings.HasPrefix(text[i:], pair[0]) {
			return i + len(pair[0]), pair[1]
		}
	}
	for end = i; end < len(text)-1 && end < i+7 && text[end] == '\\'; {
		end++
		if chars.IsQuote(text[end]) {
			return end + 1, text[i : end+1]
		}
	}
	return i, ""
}

// findUnescaped is find, but passes over a closer that has one more backslash before it.
func (r *Reader) findUnescaped(i, limit int, closer string) int {
	for {
		i = r.find(i, limit, closer)
		if i == limit || r.text[i-1] != '\\' {
			return i
		}
		i += len(closer)
	}
}

// closesString reports whether the quote before rest ends a string that the label was in, as in "password=" + p.
func closesString(rest string) bool {
	for _, code := range [...]string{" + ", ", ", ").", " . "} {
		if strings.HasPrefix(rest, code) {
			return true
		}
	}
	return rest == ")" || rest == ");"
}

// closingQuote returns the offset of the quote that closes the one at i, or limit. A doubled single quote closes nothing.
func (r *Reader) closingQuote(i, limit int, escapes bool) int {
	quote, start := r.text[i], i
	for i++; i < limit; i++ {
		if c := r.text[i]; c == '\\' && escapes || c == quote && strings.HasPrefix(r.text[i:r.limit], "''") {
			i++
		} else if c == quote {
			break
		}
	}
	r.Work += i - start
	return min(i, limit)
}

// laterQuote returns where the quote at i is closed, perhaps on a later line as in a .env file, or else -1.
// The next quote must end its line, since the first may only have been cut off.
func (r *Reader) laterQuote(i int) int {
	const longest = 16 << 10
	limit := min(r.limit, i+longest)
	end := r.closingQuote(i, limit, true)
	if next := r.at(afterString.Skip(r.text[:limit], min(end+1, limit))); end == limit || next != '\n' && next != '\r' && next != 0 {
		return -1
	}
	return end
}

var afterString = chars.NewSet(" ,;)")

// literalOrComment passes over the string or comment that may start at i in a program, and returns its end.
func (r *Reader) literalOrComment(i int) int {
	start, end, next := i+1, r.lineEnd, r.lineEnd
	switch c, after := r.text[i], r.at(i+1); {
	case c == '/' && after == '*':
		end = r.find(i+2, r.limit, "*/")
		next = end
	case c == '/' && after == '/' && r.at(i-1) != ':', c == '#' && r.at(i-1) <= ' ', c == '-' && after == '-' && r.at(i+2) == ' ':
	case !chars.IsQuote(c):
		return i + 1
	case after == c && r.at(i+2) == c:
		start = i + 3
		end = r.find(start, r.limit, r.text[i:start])
		next = min(end+3, r.limit)
	case c == '`' && r.batch.Format == Source:
		end = r.find(start, r.limit, "`")
		next = min(end+1, r.limit)
	default:
		end = r.closingQuote(i, r.lineEnd, true)
		if end == r.lineEnd { // an apostrophe, or a string that is cut off
			r.inside(start, end, Code)
			return end
		}
		next = end + 1
	}
	r.inside(start, end, Mention)
	return next
}
