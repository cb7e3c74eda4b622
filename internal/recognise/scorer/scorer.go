// Package scorer decides the doubtful values: those whose label does not settle what they are.
//
// It is a linear model over hashed facts about a value's place, its record, the value and its column.
// internal/cmd/train fits it to labelled records. Evidence is added in that order, and each stage can be
// kept: [At] once for a path of labels, [Evidence.Beside] once for a record, [Evidence.Judge] for a value.
package scorer

import (
	_ "embed"
	"math"

	"github.com/mcphook/mcphook/internal/recognise/lexicon"
)

//go:embed weights.bin
var embedded string

// The form of the weights: a row for each hashed fact, of one signed byte for each kind but None.
const (
	rowBits = 17
	Rows    = 1 << rowBits
	Columns = int(lexicon.Kinds) - 1
	// Scale is the stored weight that multiplies the odds by e.
	Scale = 16
)

// A source is a sort of fact, which a reason names.
type source uint8

const (
	itsLabel source = iota
	labelsAbove
	labelsBeside
	itsForm
	itsColumn
	sources
)

// scores are the logarithms of the odds of each kind against None, times Scale.
type scores [Columns]int16

// Evidence is what is known of a value so far. Copy it to weigh several values in the same place.
type Evidence struct {
	label   Label
	parent  fact // its class
	setting Setting
	sums    [sources]scores
	trainer Trainer
}

// A Trainer takes the place of the weights: it is told the row of each fact.
type Trainer interface{ Note(row int) }

// fact is a hash of something that is so. The functions that add facts number them, so that they differ.
type fact uint64

// and mixes f before it takes in other, or two small numbers that are equal would cancel out.
func (f fact) and(other fact) fact {
	const golden = 0x9E3779B97F4A7C15
	f = (f + 1) * golden
	return (f>>31 ^ f ^ other) * golden
}

// hashOf ignores the case of ASCII letters.
func hashOf[T string | []byte](text T) (f fact) {
	for i := range len(text) {
		f = f.and(fact(text[i] | 0x20))
	}
	return f
}

// add takes in a fact of the given sort about a and b. A change to any fact needs the model trained again.
func (e *Evidence) add(from source, sort, a, b fact) {
	row := int(sort.and(fact(from)<<8).and(a).and(b) >> (64 - rowBits))
	if e.trainer != nil {
		e.trainer.Note(row)
		return
	}
	weights, sum := embedded[row*Columns:][:Columns], &e.sums[from]
	for i := range sum {
		sum[i] += int16(int8(weights[i]))
	}
}

// A Verdict is the likeliest kind of personal data that a value may be.
type Verdict struct {
	Kind   lexicon.Kind
	Chance float64
	Reason string // the evidence that counted most for the kind
	Look   Look
}

// A Look says how much a value is like a name by its words alone, unless its column is one of things.
type Look uint8

// The looks.
const (
	Unremarkable Look = iota
	NameOrWord        // one word that the lists have as a name, such as Mark or Kowalski
	GivenName         // it starts with a common given name that is little else
	FullName          // and a surname follows
)

// Prospects returns, for each kind, the share of the values in such a place that are of it.
// It is for the evidence that [At] gives, and tells whether the values are worth a look.
func (e Evidence) Prospects() (chances [lexicon.Kinds]float64) {
	e.add(itsForm, 0, 0, 0)
	e.add(itsForm, 0, 1, e.label.class)
	total := e.total()
	chances[lexicon.None] = 1
	sum := 1.0
	for i, score := range total {
		chances[i+1] = math.Exp(float64(score) / Scale)
		sum += chances[i+1]
	}
	for i := range chances {
		chances[i] /= sum
	}
	return chances
}

func (e *Evidence) total() (total scores) {
	for from := range e.sums {
		for i, score := range &e.sums[from] {
			total[i] += score
		}
	}
	return total
}

// verdict picks the best kind. Its chance is that of the value being personal at all, since a phone
// number that may as well be an ID must be masked either way.
func (e *Evidence) verdict() Verdict {
	const negligible = 5 * Scale
	total, best := e.total(), 0
	for i, score := range total {
		if score > total[best] {
			best = i
		}
	}
	odds := 0.0
	for _, score := range total {
		if score > total[best]-negligible {
			odds += math.Exp(float64(score) / Scale)
		}
	}
	return Verdict{Kind: lexicon.Kind(best + 1), Chance: odds / (1 + odds), Reason: e.reason(best)}
}

var reasons = [sources]string{
	itsLabel:     "by its label",
	labelsAbove:  "by the labels above it",
	labelsBeside: "by the labels beside it",
	itsForm:      "by its form",
	itsColumn:    "by the rest of its column",
}

func (e *Evidence) reason(column int) string {
	strongest := itsLabel
	for from := range sources {
		if e.sums[from][column] > e.sums[strongest][column] {
			strongest = from
		}
	}
	return reasons[strongest]
}
