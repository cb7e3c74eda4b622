package restore

import (
	"slices"
	"strings"
)

// valueMark stands for a restored value while the text around it is read.
const valueMark = "\x00"

// A position is what surrounds a restored value.
type position struct {
	before, after string // the nearest text

	quotes     string // the quote characters that it is inside
	stretch    string // all that they enclose, with them
	unclear    bool   // it is in a comment, or after syntax whose quotes cannot be followed
	alone      bool   // it is the whole argument
	inFragment bool   // it is in a string on a line that looks like JSON
	inJSON     bool   // it is in JSON within the text, and escaped for that already
}

// A quoting holds where a text's quoted stretches are, by each of an escape's patterns.
type quoting struct {
	escape      *Escape
	text        string
	stretches   map[*expression][][]int // as far as they were needed
	unclearFrom int
}

func (e *Escape) read(text string) *quoting {
	q := &quoting{escape: e, text: text, stretches: map[*expression][][]int{}, unclearFrom: len(text)}
	if e.unclear != nil {
		if found := e.unclear.compiled().FindStringIndex(text); found != nil {
			q.unclearFrom = found[0]
		}
	}
	if e.unclearStretch != nil {
		stretches := q.by(e.stretches[0])
		if i := slices.IndexFunc(stretches, func(at []int) bool { return e.unclearStretch.MatchString(text[at[0]:at[1]]) }); i >= 0 {
			q.unclearFrom = min(q.unclearFrom, stretches[i][0])
		}
	}
	return q
}

// by reads the text with a pattern, once. Each of unnamed's is for one quote, which most large files lack.
func (q *quoting) by(pattern *expression) [][]int {
	stretches, known := q.stretches[pattern]
	if !known {
		if q.escape != unnamed || strings.Contains(q.text, quoteOf(pattern)) {
			stretches = pattern.compiled().FindAllStringIndex(q.text, -1)
		}
		q.stretches[pattern] = stretches
	}
	return stretches
}

func quoteOf(pattern *expression) string {
	source := strings.TrimSuffix(pattern.source, `\B`)
	return source[len(source)-1:]
}

func (q *quoting) at(offset int) position {
	const sight = 256 // keeps the cost linear
	p := position{
		before: q.text[max(0, offset-sight):offset], after: q.text[offset+len(valueMark) : min(len(q.text), offset+sight)],
		unclear: offset >= q.unclearFrom,
	}
	for _, pattern := range q.escape.stretches {
		stretches := q.by(pattern)
		i, _ := slices.BinarySearchFunc(stretches, offset+1, func(stretch []int, end int) int { return stretch[1] - end })
		if i == len(stretches) || stretches[i][0] > offset {
			continue
		}
		stretch := q.text[stretches[i][0]:stretches[i][1]]
		if quote := stretch[len(stretch)-1:]; strings.ContainsAny(quote, "'\"`") && strings.Contains(stretch[:2], quote) {
			p.quotes, p.stretch = p.quotes+quote, stretch
		} else {
			p.unclear = true
		}
	}
	return p
}
