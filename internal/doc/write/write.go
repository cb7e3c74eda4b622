// Package write puts a replacement in the syntax of its place, so that what parsed still parses.
//
// A replacement is raw text, like the value it replaces: its escapes stay, and only a character that
// would break its place is escaped. One that needs nothing, as a token never does, is written as it is.
package write

import (
	"slices"
	"strconv"
	"strings"

	"github.com/mcphook/mcphook/internal/doc"
	"github.com/mcphook/mcphook/internal/text/chars"
)

// Writer fits the replacements of one text, which must come in order.
type Writer struct {
	text     string
	quotings *Quotings
	next     int // the places before this one end before the last replacement

	// The quote that was opened before a replacement, and where it is to be closed.
	quote   byte
	closeAt int
}

// Quotings says where the values of a text are that have a quoting. The zero Quotings has none.
type Quotings struct {
	present doc.Quotings
	all     []place // in order
}

// Reset empties p, and keeps its memory.
func (p *Quotings) Reset() { p.present, p.all = 0, p.all[:0] }

// Add notes the places of a batch. Of two that nest, the outer one is what a parser sees.
func (p *Quotings) Add(b *doc.Batch) {
	if cap(p.all)-len(p.all) < len(b.Items) {
		// The rest of the text is expected to be like its start.
		rest := (len(p.all) + len(b.Items)) * (len(b.Text) - b.End) / max(1, b.End)
		p.all = slices.Grow(p.all, len(b.Items)+min(rest+rest/16, 16*len(p.all)))
	}
	for i := range b.Items {
		item := &b.Items[i]
		if item.Quoting == doc.Free {
			continue
		}
		start, end := b.Raw(item.Start, item.End)
		if last := len(p.all) - 1; last < 0 || start >= int(p.all[last].end) {
			p.all, p.present = append(p.all, place{int32(start), int32(end), item.Quoting}), p.present|1<<item.Quoting
		}
	}
}

type place struct {
	start, end int32
	quoting    doc.Quoting
}

func setOf(all ...doc.Quoting) (q doc.Quotings) {
	for _, one := range all {
		q |= 1 << one
	}
	return q
}

var (
	yaml     = setOf(doc.YAMLPlain, doc.YAMLFlow)
	numerals = setOf(doc.Numeral, doc.SQLNumeral)
	// breaks gives the places that a byte could break.
	breaks = [256]doc.Quotings{
		'"':  setOf(doc.Double, doc.CSVBare, doc.CSVQuoted, doc.Markup) | yaml,
		'\'': setOf(doc.Single, doc.Markup) | yaml,
		'\\': setOf(doc.Double) | yaml,
		'\n': setOf(doc.Double, doc.CSVBare) | yaml,
		',':  setOf(doc.CSVBare, doc.YAMLFlow), ';': setOf(doc.CSVBare), '\t': setOf(doc.CSVBare), '|': setOf(doc.Barred),
		'&': setOf(doc.Markup), '<': setOf(doc.Markup), ':': yaml, '#': yaml,
		'[': setOf(doc.YAMLFlow), ']': setOf(doc.YAMLFlow), '{': setOf(doc.YAMLFlow), '}': setOf(doc.YAMLFlow),
	}
	yamlIndicators = chars.NewSet("*&!|>%@`'\"[]{},#?-:")
)

// Begin starts on text, which has these places.
func (w *Writer) Begin(text string, quotings *Quotings) {
	w.text, w.quotings, w.next, w.quote = text, quotings, 0, 0
}

// Quoting returns that of the place around text[start:end].
func (w *Writer) Quoting(start, end int) doc.Quoting {
	return w.placeOf(start, end, w.quotings.present).quoting
}

// MayBreak reports whether some place would need more than replacement for text[start:end]. If none would, the text's places need not be known.
func (w *Writer) MayBreak(start, end int, replacement string) bool {
	return w.risks(start, end, replacement) != 0
}

// Fit appends to dst what is to stand in place of text[start:end], unless replacement will do as it is.
// If that opens a quote, [Writer.Close] tells where it ends.
func (w *Writer) Fit(dst []byte, start, end int, replacement string) (_ []byte, changed bool) {
	if w.quotings.present == 0 {
		return dst, false
	}
	risks := w.risks(start, end, replacement) & w.quotings.present
	if risks == 0 && w.quote == 0 {
		return dst, false
	}
	return w.fit(dst, w.placeOf(start, end, risks), start, end, replacement), true
}

func (w *Writer) fit(dst []byte, p place, start, end int, replacement string) []byte {
	if w.quote != 0 {
		return escape(dst, replacement, quotingIn(w.quote, p.quoting))
	}
	before, after := w.text[min(start, int(p.start)):start], w.text[end:max(end, int(p.end))]
	quote := byte('"')
	switch {
	case p.quoting == doc.SQLNumeral:
		quote = '\''
	case p.quoting == doc.Numeral, p.quoting == doc.CSVBare && before == "":
	case yaml.Has(p.quoting) && before == "" && breaksPlainScalar(replacement, p.quoting):
		if strings.ContainsAny(after, `"\`) {
			quote = '\''
		}
		if quote == '\'' && strings.Contains(after, "'") {
			return append(append(dst, '\\'), replacement...) // no quote would do, and a plain scalar may start with this
		}
	default:
		return escape(dst, replacement, p.quoting)
	}
	if before != "" { // the sign of a number
		return append(dst, replacement...)
	}
	dst = escape(append(dst, quote), replacement, quotingIn(quote, p.quoting))
	if after == "" {
		return append(dst, quote)
	}
	w.quote, w.closeAt = quote, int(p.end)
	return dst
}

// Close returns the quote to be inserted at an offset up to limit, if one is open. Call it before each Fit and at the end.
func (w *Writer) Close(limit int) (quote string, at int) {
	if w.quote == 0 || w.closeAt > limit {
		return "", 0
	}
	quote, w.quote = string(rune(w.quote)), 0
	return quote, w.closeAt
}

func quotingIn(quote byte, bare doc.Quoting) doc.Quoting {
	switch {
	case bare == doc.CSVBare:
		return doc.CSVQuoted
	case quote == '"':
		return doc.Double
	}
	return doc.Single
}

// risks returns the places that replacement could break.
func (w *Writer) risks(start, end int, replacement string) (q doc.Quotings) {
	i := 0
	for ; i < len(replacement)-3; i += 4 {
		q |= breaks[replacement[i]] | breaks[replacement[i+1]] | breaks[replacement[i+2]] | breaks[replacement[i+3]]
	}
	for ; i < len(replacement); i++ {
		q |= breaks[replacement[i]]
	}
	if replacement != "" && yamlIndicators[replacement[0]] {
		q |= yaml
	}
	if first := w.text[min(start, end-1)]; chars.IsDigit(first) || first == '+' {
		if !chars.Decimal.All(replacement) {
			q |= numerals
		}
	}
	return q
}

func breaksPlainScalar(s string, quoting doc.Quoting) bool {
	return s != "" && yamlIndicators[s[0]] || strings.Contains(s, ": ") || strings.Contains(s, " #") || strings.HasSuffix(s, ":") ||
		strings.Contains(s, "\n") || quoting == doc.YAMLFlow && strings.ContainsAny(s, ",[]{}")
}

// placeOf returns the place around text[start:end] if its quoting is among the risks, and otherwise a free one.
func (w *Writer) placeOf(start, end int, risks doc.Quotings) place {
	all := w.quotings.all
	for w.next < len(all) && int(all[w.next].end) < end {
		w.next++
	}
	if w.next < len(all) && int(all[w.next].start) <= start && risks.Has(all[w.next].quoting) {
		return all[w.next]
	}
	return place{start: int32(start), end: int32(end)}
}

// escape appends s, escaping what would end its place or is half of an escape.
func escape(dst []byte, s string, quoting doc.Quoting) []byte {
	for i := 0; i < len(s); i++ {
		c := s[i]
		if n := escapeLength(s[i:], quoting); n > 0 {
			dst = append(dst, s[i:i+n]...)
			i += n - 1
			continue
		}
		switch {
		case !breaks[c].Has(quoting):
		case quoting == doc.Markup:
			dst = append(strconv.AppendInt(append(dst, "&#"...), int64(c), 10), ';')
			continue
		case quoting == doc.Double && c == '\n':
			dst, c = append(dst, '\\'), 'n'
		case quoting == doc.Double, quoting == doc.Barred:
			dst = append(dst, '\\')
		case quoting == doc.Single, quoting == doc.CSVQuoted:
			dst = append(dst, c)
		case c != '\\' && !chars.IsQuote(c) && (c != ':' && c != '#' || strings.HasPrefix(s[i:], ": ") || i > 0 && s[i-1] == ' '), quoting == doc.CSVBare:
			c = '*' // in the middle of a bare value, nothing can be escaped
		}
		dst = append(dst, c)
	}
	return dst
}

// escapeLength returns the length of the whole escape that starts s, or 0.
func escapeLength(s string, quoting doc.Quoting) int {
	switch {
	case len(s) < 2:
	case quoting == doc.Markup && s[0] == '&':
		if end := chars.Alnum.Skip(s, 2); end < len(s) && s[end] == ';' {
			return end + 1
		}
	case quoting == doc.Double && s[0] == '\\' && s[1] == 'u':
		if len(s) >= 6 && chars.Hex.All(s[2:6]) {
			return 6
		}
	case quoting == doc.Double && s[0] == '\\' && chars.OneOf(rune(s[1]), `"\nrt`), quoting == doc.Barred && s[:2] == `\|`,
		quoting == doc.Single && s[:2] == "''", quoting == doc.CSVQuoted && s[:2] == `""`:
		return 2
	}
	return 0
}
