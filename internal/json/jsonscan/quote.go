package jsonscan

import (
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Unlike encoding/json, this file passes invalid UTF-8 through, since no unselected byte may change.

var shortEscapes = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

const hexDigits = "0123456789abcdef"

// unicodeEscape returns the code unit of the \uXXXX at s[i], or -1.
func unicodeEscape(s string, i int) rune {
	if i+6 > len(s) || s[i] != '\\' || s[i+1] != 'u' {
		return -1
	}
	var unit rune
	for _, c := range []byte(s[i+2 : i+6]) {
		switch {
		case c-'0' <= 9:
			unit = unit<<4 | rune(c-'0')
		case (c|0x20)-'a' <= 5:
			unit = unit<<4 | rune((c|0x20)-'a'+10)
		default:
			return -1
		}
	}
	return unit
}

// Unquote returns the text of a valid JSON string, given with its quotes. It may share memory with quoted.
func Unquote(quoted string) string {
	body := quoted[1 : len(quoted)-1]
	if strings.IndexByte(body, '\\') < 0 {
		return body
	}
	return View(AppendUnescaped(nil, body))
}

// AppendUnescaped appends the text of a valid JSON string, given without its quotes.
func AppendUnescaped(dst []byte, body string) []byte {
	n := len(dst)
	dst = slices.Grow(dst, len(body))[:n+len(body)]
	for i := 0; i < len(body); {
		if strings.HasPrefix(body[i:], `\"`) { // in text, as opposed to JSON, escapes are far apart
			read, written := unescapeQuotes(dst[n:], body[i:])
			i, n = i+read, n+written
		}
		switch {
		case i == len(body):
		case body[i] != '\\':
			copied := copy(dst[n:], body[i:i+plainLength(body[i:])])
			i, n = i+copied, n+copied
		case body[i+1] != 'u':
			dst[n] = shortEscapes[body[i+1]]
			i, n = i+2, n+1
		default:
			r, width := escapedRune(body, i)
			i, n = i+width, n+utf8.EncodeRune(dst[n:], r)
		}
	}
	return dst[:n]
}

// plainLength returns the offset of the first backslash in s, or len(s).
func plainLength(s string) int {
	if i := strings.IndexByte(s, '\\'); i >= 0 {
		return i
	}
	return len(s)
}

func escapedRune(body string, i int) (r rune, width int) {
	r = unicodeEscape(body, i)
	if !utf16.IsSurrogate(r) {
		return r, 6
	}
	if r = utf16.DecodeRune(r, unicodeEscape(body, i+6)); r != utf8.RuneError {
		return r, 12
	}
	return r, 6
}

// Offsets maps offsets in a string's text back to its escaped form.
type Offsets struct {
	body      string
	quoted    string // the text, if its quotes and line ends are all that is escaped, as in JSON Lines
	lineEnd   int    // the first in quoted that has not been passed
	raw, text int
	escape    int // the next backslash is here or later
}

// NewOffsets takes a valid JSON string without its quotes, and its text.
func NewOffsets(body, text string) Offsets {
	o := Offsets{body: body}
	if len(body) == len(text) {
		return o
	}
	quotes := strings.Count(text, `"`)
	if others := len(body) - len(text) - quotes; quotes > 0 && (others == 0 || others == strings.Count(text, "\n")) {
		o.quoted, o.lineEnd = text, len(text)
		if others > 0 {
			o.lineEnd = endOfLine(text, 0)
		}
	}
	return o
}

func endOfLine(text string, i int) int {
	line, _, _ := strings.Cut(text[i:], "\n")
	return i + len(line)
}

// Raw returns the offset in the escaped form of a text offset. Offsets must be asked for in ascending order.
func (o *Offsets) Raw(offset int) int {
	if o.quoted != "" {
		passed := o.quoted[o.text:offset]
		o.raw, o.text = o.raw+len(passed)+strings.Count(passed, `"`), offset
		for o.lineEnd < offset {
			o.raw, o.lineEnd = o.raw+1, endOfLine(o.quoted, o.lineEnd+1)
		}
		return o.raw
	}
	body, raw, text := o.body, o.raw, o.text
	for text < offset {
		switch {
		case raw < o.escape:
			plain := min(o.escape-raw, offset-text)
			raw, text = raw+plain, text+plain
		case body[raw] != '\\':
			o.escape = raw + plainLength(body[raw:])
		case body[raw+1] != 'u':
			raw, text = raw+2, text+1
		default:
			r, width := escapedRune(body, raw)
			raw, text = raw+width, text+utf8.RuneLen(r)
		}
	}
	o.raw, o.text = raw, text
	return raw
}

// NeedsEscape reports whether text differs from its escaped form.
func NeedsEscape(text string) bool {
	if len(text) < 8 {
		return plainEnd(text, 0) < len(text)
	}
	flags := special(word(text, len(text)-8)) // which may overlap the last of the loop's
	for i := 0; i+8 < len(text) && flags == 0; i += 8 {
		flags = special(word(text, i))
	}
	return flags != 0
}

// AppendQuoted appends text as a JSON string.
func AppendQuoted(dst []byte, text string) []byte {
	return append(AppendEscaped(append(dst, '"'), text), '"')
}

// AppendEscaped appends text as the inside of a JSON string, escaping no more than JSON requires.
func AppendEscaped(dst []byte, text string) []byte {
	for {
		i := plainEnd(text, 0)
		if dst = append(dst, text[:i]...); i == len(text) {
			return dst
		}
		if short := strings.IndexByte("\"\\\n\r\t", text[i]); short >= 0 {
			dst = append(dst, '\\', `"\nrt`[short])
		} else {
			dst = append(dst, '\\', 'u', '0', '0', hexDigits[text[i]>>4], hexDigits[text[i]&15])
		}
		text = text[i+1:]
	}
}

// Quotes reports whether quoted is one valid JSON string whose text is text.
func Quotes(quoted, text string) bool {
	if len(quoted) < len(text)+2 || quoted[0] != '"' {
		return false
	}
	// Most strings that differ do so before their first escape.
	if plain := plainEnd(quoted, 1); !strings.HasPrefix(text, quoted[1:plain]) {
		return false
	}
	if end, _ := String(quoted, 0); end != len(quoted) {
		return false
	}
	var buffer [4096 + 16]byte
	for body := quoted[1 : len(quoted)-1]; body != ""; {
		n := escapeBoundary(body, min(len(body), 4096))
		rest, same := strings.CutPrefix(text, View(AppendUnescaped(buffer[:0], body[:n])))
		if !same {
			return false
		}
		body, text = body[n:], rest
	}
	return text == ""
}

// escapeBoundary returns an offset, at or near i, that splits no escape or surrogate pair of a valid body.
func escapeBoundary(body string, i int) int {
	const longest = len(`\ud83d\ude00`)
	from := max(0, i-longest)
	if i == len(body) || strings.IndexByte(body[from:i], '\\') < 0 {
		return i
	}
	// An escape surely starts where a run of backslashes does.
	from += strings.IndexByte(body[from:i], '\\')
	for from > 0 && body[from-1] == '\\' {
		from--
	}
	for from < i {
		switch {
		case body[from] != '\\':
			from++
		case body[from+1] != 'u':
			from += 2
		default:
			_, width := escapedRune(body, from)
			from += width
		}
	}
	return from
}
