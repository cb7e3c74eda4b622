package rulesfile

import (
	"strconv"
	"time"

	"github.com/mcphook/mcphook/internal/policy/presidio"
	"github.com/mcphook/mcphook/maskers"
)

func (d *decoder) presidioFields(a *presidio.Analyzer) fields {
	return fields{
		"presidio": func(n *node) {
			var err error
			if a.URL, err = presidio.ParseURL(d.pattern(n)); err != nil {
				d.fail(n, "%v", err)
			} else if !d.from.mayAsk(a.URL.String()) {
				d.fail(n, "this analyzer was not named at start-up; name it in the rules file, and start again")
			}
		},
		"language": func(n *node) { a.Language = d.pattern(n) },
		"entities": func(n *node) {
			for _, item := range items(n) {
				a.Entities = append(a.Entities, d.word(item))
			}
			if len(a.Entities) == 0 {
				d.fail(n, "the list of entities is empty; name one, such as PERSON, or remove it to find all")
			}
		},
		"threshold": func(n *node) {
			score, err := strconv.ParseFloat(d.text(n), 64)
			if isScore := score >= 0 && score <= 1; err != nil || !isScore {
				d.fail(n, "%q is not a score; write a number from 0 to 1, such as 0.4", n.text)
			}
			a.Threshold = &score
		},
		"timeout": func(n *node) {
			var err error
			if a.Timeout, err = time.ParseDuration(d.text(n)); err != nil || a.Timeout <= 0 {
				d.fail(n, "%q is not a length of time; write it with a unit, such as 10s", n.text)
			}
		},
	}
}

func (d *decoder) presidio(n *node) maskers.Finder {
	var a presidio.Analyzer
	d.object(n, "find", d.presidioFields(&a))
	return maskers.BatchFunc(a.FindBatch)
}

// mayAsk notes an analyzer's URL or, in a sealed text, reports whether it was noted.
func (t Text) mayAsk(analyzer string) bool {
	if t.Sealed || t.Analyzers[analyzer] {
		return t.Analyzers[analyzer]
	}
	if t.Analyzers != nil {
		t.Analyzers[analyzer] = true
	}
	return true
}
