package doc

import (
	"cmp"
	"html"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/mcphook/mcphook/internal/text/chars"
)

// View is a text as its reader would see it: without invisible characters and colour codes, and
// with entities, percent escapes and \u escapes undone. An escaped character that would change the
// text's structure, such as &lt; or %2C, stays as it is or becomes a look-alike.
type View struct {
	Text    string
	buf     []byte
	changes []change
}

// A change is a stretch of the raw text that the view shows as size bytes.
type change struct {
	at, rawEnd    uint32 // where it starts in the view, and ends in the raw text
	size, rawSize uint8
}

// disguises are the bytes that an escape or an invisible character may start with.
const disguises = "&%\\\x1b\xC2\xE2\xEF"

var disguiseLeads = chars.NewSet(disguises)

// Reset makes v the view of raw. Text is raw itself when that has no disguise.
func (v *View) Reset(raw string) {
	v.Text, v.buf, v.changes = raw, v.buf[:0], v.changes[:0]
	const short = 64 // for which a vector search is not worth starting
	if len(raw) <= short && disguiseLeads.Find(raw, 0) == len(raw) {
		return
	}
	var leads chars.Seeker
	leads.Reset(raw, disguises)
	copied := 0
	for i := leads.Find(0); i < len(raw); i = leads.Find(i) {
		r, size := undisguise(raw, i)
		if size == 0 {
			i++
			continue
		}
		v.buf = append(v.buf, raw[copied:i]...)
		at := len(v.buf)
		if r >= 0 {
			v.buf = utf8.AppendRune(v.buf, r)
		}
		i += size
		v.changes, copied = append(v.changes, change{uint32(at), uint32(i), uint8(len(v.buf) - at), uint8(size)}), i
	}
	if copied > 0 {
		v.buf = append(v.buf, raw[copied:]...)
		v.Text = unsafe.String(unsafe.SliceData(v.buf), len(v.buf))
	}
}

// Raw returns the stretch of the raw text that Text[start:end] shows, without anything invisible at its edges.
func (v *View) Raw(start, end int) (int, int) {
	if len(v.changes) == 0 {
		return start, end
	}
	return v.raw(start, start+1), v.raw(end, end)
}

// raw maps offset i by the last change that starts before limit.
func (v *View) raw(i, limit int) int {
	n, _ := slices.BinarySearchFunc(v.changes, limit, func(c change, limit int) int { return cmp.Compare(int(c.at), limit) })
	if n == 0 {
		return i
	}
	c := v.changes[n-1]
	if past := i - int(c.at) - int(c.size); past >= 0 {
		return int(c.rawEnd) + past
	}
	return int(c.rawEnd) - int(c.rawSize)
}

const (
	invisible     = -1
	longestEscape = 24
)

// undisguise returns the character that the escape at raw[i] stands for, and the escape's size, which is 0 if there is none.
func undisguise(raw string, i int) (r rune, size int) {
	s := raw[i:min(len(raw), i+longestEscape)]
	switch s[0] {
	case 0x1b:
		return invisible, colourCode(s)
	case '&':
		r, size = entity(s)
	case '%':
		r, size = percentRune(s)
		// Encoders leave letters and digits alone or encode them all, so LIKE '%41…' holds no A.
		if chars.IsAlnum(r) && !strings.HasPrefix(s[size:], "%") && (i < 3 || raw[i-3] != '%') {
			return 0, 0
		}
	case '\\':
		if len(s) >= 6 && s[1] == 'u' {
			r, size = hexValue(s[2:6]), 6
		}
	default:
		r, size = utf8.DecodeRuneInString(s)
		if !chars.IsInvisible(r) {
			return 0, 0
		}
	}
	return harmless(r, size, s[0])
}

// harmless returns what the view shows for an escaped character.
func harmless(r rune, size int, lead byte) (rune, int) {
	switch {
	case r < ' ', !utf8.ValidRune(r), chars.OneOf(r, "&<>,;|#\\`[]{}"):
		return 0, 0
	case chars.IsInvisible(r):
		return invisible, size
	case r == '"':
		return '”', size
	case r == '\'':
		return '’', size
	case r == ' ' && lead == '%':
		return '\u00a0', size
	case r == '\u00a0':
		return ' ', size
	}
	return r, size
}

var entityBytes = chars.NewSet(chars.Upper + chars.Lower + chars.Digits + "#")

func entity(s string) (r rune, size int) {
	size = entityBytes.Skip(s, 1) + 1
	if size < 4 || size > len(s) || s[size-1] != ';' {
		return 0, 0
	}
	switch s[:size] { // the commonest need no look-up
	case "&amp;", "&lt;", "&gt;":
		return 0, 0
	case "&nbsp;":
		return ' ', size
	}
	plain := html.UnescapeString(s[:size])
	if r, n := utf8.DecodeRuneInString(plain); n == len(plain) {
		return r, size
	}
	return 0, 0
}

func percentRune(s string) (r rune, size int) {
	var buf [utf8.UTFMax]byte
	for n := 0; n < len(buf) && len(s) >= size+3 && s[size] == '%'; n++ {
		if len(s) >= size+5 && s[size+1:size+3] == "25" && chars.OneOf(hexValue(s[size+3:size+5]), "@+=: ") {
			size += 2 // encoded twice, as in a redirect's URL
		}
		b := hexValue(s[size+1 : size+3])
		if b < 0 {
			break
		}
		buf[n], size = byte(b), size+3
		r, _ = utf8.DecodeRune(buf[:n+1])
		if r != utf8.RuneError {
			return r, size
		}
	}
	return 0, 0
}

func hexValue(s string) rune {
	if !chars.Hex.All(s) {
		return -1
	}
	value, _ := strconv.ParseUint(s, 16, 16)
	return rune(value)
}

var colourFields = chars.NewSet(chars.Digits + ";")

// colourCode returns the length of the ESC [ … m that starts s, or 0.
func colourCode(s string) int {
	if end := colourFields.Skip(s, 2); end < len(s) && s[1] == '[' && (s[end] == 'm' || s[end] == 'K') {
		return end + 1
	}
	return 0
}
