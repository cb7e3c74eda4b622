// Package detect finds personal data and secrets in text by their shape.
//
// Every value holds an anchor: a digit, or one of a few other pairs of bytes (anchor.go).
// Scan jumps from anchor to anchor and tries only the detectors that can match there.
// A detector reads either a bounded stretch around its anchor, or a stretch that the
// scan then skips, so the time taken is linear in the text.
package detect

// Kind is a set of kinds of value.
type Kind uint16

// The kinds of value that Scan finds.
const (
	Email Kind = 1 << iota
	Phone
	CNID
	Card
	IBAN
	SSN
	IP
	CNAddress
	Secret
	Plate
	NationalID // of countries other than China and the United States
	All        = Email | Phone | CNID | Card | IBAN | SSN | IP | CNAddress | Secret | Plate | NationalID
)

// Span is one value: text[Start:End], on rune boundaries.
type Span struct {
	Start, End int
	Kind       Kind
}

// Scan appends the values of the given kinds to dst, in order and without
// overlap. Text may be invalid UTF-8. Scan allocates only to grow dst.
//
// Leaving a kind out does not make its values count as another kind. The exception
// is Email: without it, 13812345678@qq.com holds a Phone.
func Scan(dst []Span, text string, kinds Kind) []Span {
	i := anchors.Find(text, 0)
	if i == len(text) {
		return dst
	}
	s := scanner{text: text, kinds: kinds, spans: dst, base: len(dst)}
	s.scan(0, i, len(text))
	return s.spans
}

type scanner struct {
	text    string
	kinds   Kind
	spans   []Span
	base    int  // spans[:base] belong to the caller
	last    Span // the latest value, whether or not its kind was asked for
	escaped bool // an escape has been passed, so reading backwards must allow for one
	work    int  // the characters read, for the test of linear time
}

// found records a value and returns where to go on. Earlier values that lie wholly
// inside it are dropped. If one only overlaps its start, it begins where that one ends.
func (s *scanner) found(start, end int, kind Kind) int {
	if end < s.last.End {
		return s.last.End
	}
	if s.inBase64(start, end) {
		return end
	}
	s.last = Span{start, end, kind}
	if s.kinds&kind == 0 {
		return end
	}
	n := len(s.spans)
	for n > s.base && s.spans[n-1].Start >= start {
		n--
	}
	if n > s.base {
		start = max(start, s.spans[n-1].End)
	}
	if start < end {
		s.spans = append(s.spans[:n], Span{start, end, kind})
	}
	return end
}
