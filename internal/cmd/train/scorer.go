package main

import (
	"fmt"
	"hash/fnv"
	"math"
	"slices"
	"strings"

	"github.com/mcphook/mcphook/internal/recognise/lexicon"
	"github.com/mcphook/mcphook/internal/recognise/names"
	"github.com/mcphook/mcphook/internal/recognise/scorer"
)

// A lesson is the facts about one value, as rows of the weights, and its kind.
type lesson struct {
	rows []uint32
	kind lexicon.Kind
	test bool // it is complete, and from a source that was held out
}

// Note implements [scorer.Trainer].
func (l *lesson) Note(row int) { l.rows = append(l.rows, uint32(row)) }

// trainScorer returns the scorer's weights and, if holdOut is set, how they do on a fifth of the public sources.
func trainScorer(data *data, holdOut bool) (weights []byte, report string, err error) {
	records, err := readRecords()
	if err != nil {
		return nil, "", err
	}
	g := newGrammar()
	addLatinSlots(g, data, latinListings(data, g))
	addHanSlots(g, data, newDictionary(data, g))
	addRecordSlots(g)

	t := teacher{g, slices.DeleteFunc(slices.Clone(records), func(r record) bool { return r.times > 1 })}

	const rounds, publicRounds = 5, 12
	var lessons, unseen []lesson
	for _, r := range records {
		hash := fnv.New32()
		hash.Write([]byte(r.source))
		for range max(rounds*r.times, publicRounds) {
			if holdOut && r.times == 1 && hash.Sum32()%5 == 0 {
				unseen = t.teach(r, unseen)
			} else {
				lessons = t.teach(r, lessons)
			}
		}
	}
	fitted := fitScorer(lessons, g.random)
	for _, row := range fitted {
		for _, w := range row {
			weights = append(weights, byte(int8(min(max(math.Round(w.value*scorer.Scale), math.MinInt8), math.MaxInt8))))
		}
	}
	return weights, fitted.report(unseen), nil
}

// A teacher turns records into lessons.
type teacher struct {
	*grammar
	public []record
}

// An instance is a record with its labels drawn.
type instance struct {
	place   scorer.Place
	kind    scorer.Label
	members []member
	labels  []scorer.Label
}

func (t teacher) instance(r record) (in instance) {
	own := strings.NewReplacer("$", t.draw("qualifier"))
	for key := range strings.SplitSeq(t.expand(r.path), ".") {
		in.place = in.place.Inside(scorer.ReadLabel(key))
	}
	for i, m := range r.members {
		if i > 0 && t.random.below(5) == 0 { // a reply may have only some of the members
			continue
		}
		m.key = own.Replace(t.expand(m.key))
		label := scorer.ReadLabel(m.key)
		if label.Term.IsType() && m.pattern != "" {
			in.kind = scorer.ReadLabel(t.value(m.pattern))
		}
		in.members, in.labels = append(in.members, m), append(in.labels, label)
	}
	return in
}

// teach makes up one instance of a record, and appends a lesson for each of its labelled members.
func (t teacher) teach(r record, lessons []lesson) []lesson {
	in := t.instance(r)
	for _, m := range in.members {
		if m.pattern == "" {
			continue
		}
		// The scorer must not learn to tell made-up records by their company.
		around := in
		if r.times > 1 {
			var other instance
			if t.random.below(4) > 0 {
				other = t.instance(t.public[t.random.below(len(t.public))])
			}
			if r.path == "*" {
				around = other
			} else {
				around.labels = slices.Concat(in.labels, slices.DeleteFunc(other.labels, isTelling))
			}
		}
		around.place.Label, around.place.Setting = m.key, r.setting
		lessons = append(lessons, m.lesson(t.grammar, around.place, around.kind, around.labels))
	}
	return lessons
}

func isTelling(l scorer.Label) bool { return l.Term.Kind() != lexicon.None }

func (m member) lesson(g *grammar, place scorer.Place, kind scorer.Label, siblings []scorer.Label) lesson {
	r, l := g.random, lesson{kind: m.kind}
	// A word that makes a label certain is seldom missing from the lexicon, and then only its letters tell.
	place.Trainer, place.Unlisted = &l, lexicon.Parse(m.key).Kind() != lexicon.None && r.below(4) == 0
	e := scorer.At(place)
	if r.below(7) == 0 {
		e.Prospects()
		return l
	}
	if kind != (scorer.Label{}) {
		e.Typed(kind)
	}
	if place.Setting != scorer.Sentence {
		e.Beside(siblings)
	}
	// Made-up values give themselves away more than real ones do, so the rest must learn to speak alone.
	if r.below(3) == 0 {
		e.Prospects()
		return l
	}
	asName, column := scorer.NameReader(names.Read), new(scorer.Column)
	if r.below(12) == 0 { // as in a program that does not link the name model
		asName = nil
	}
	pattern := m.pattern
	if list := g.lists[strings.Trim(pattern, "{}")]; list != nil && pattern[0] == '{' && strings.ContainsAny(list[0], "{#") && r.below(2) == 0 {
		pattern = r.among(list) // as the cells of most columns are all written one way
	}
	value := g.value(pattern)
	if r.below(2) == 0 && place.Setting == scorer.Data {
		column.Add(value, asName)
		for range [...]int{1, 1, 2, 3, 5, 8, scorer.SampledCells, scorer.SampledCells}[r.below(8)] {
			column.Add(g.value(pattern), asName)
		}
	}
	e.Judge(value, column, asName)
	l.test = !place.Unlisted && asName != nil
	return l
}

type scorerWeights [][scorer.Columns]weight

// fitScorer finds the weights that make the right kinds likeliest, by AdaGrad, as descend does. Each step
// ignores some facts at random, since real replies lack many that the made-up ones have.
func fitScorer(lessons []lesson, r random) scorerWeights {
	const epochs, rate, warmUp = 4, 0.15, 30
	const kept = 0.875 // the share of the facts that each step uses
	weights := make(scorerWeights, scorer.Rows)
	var rows []uint32
	for range epochs {
		for i := range lessons {
			j := r.below(i + 1)
			lessons[i], lessons[j] = lessons[j], lessons[i]
		}
		for _, l := range lessons {
			rows = slices.DeleteFunc(append(rows[:0], l.rows...), func(uint32) bool { return r.below(8) == 0 })
			for column, chance := range weights.chances(rows) {
				miss := -chance
				if int(l.kind) == column+1 {
					miss++
				}
				if math.Abs(miss) < 0.001 {
					continue
				}
				for _, row := range rows {
					w := &weights[row][column]
					w.squares += miss * miss
					w.value += rate * miss / math.Sqrt(w.squares+warmUp)
				}
			}
		}
	}
	for row := range weights {
		for column := range weights[row] {
			weights[row][column].value *= kept
		}
	}
	return weights
}

func (weights scorerWeights) chances(rows []uint32) (chances [scorer.Columns]float64) {
	for _, row := range rows {
		for i := range chances {
			chances[i] += weights[row][i].value
		}
	}
	sum := 1.0
	for i, score := range chances {
		chances[i] = math.Exp(score)
		sum += chances[i]
	}
	for i := range chances {
		chances[i] /= sum
	}
	return chances
}

func (weights scorerWeights) report(unseen []lesson) string {
	var masked, all [2]int // harmless, and personal
	for _, l := range unseen {
		personal, side := 0.0, min(int(l.kind), 1)
		for _, chance := range weights.chances(l.rows) {
			personal += chance
		}
		if l.test {
			all[side]++
			if personal >= 0.5 {
				masked[side]++
			}
		}
	}
	return fmt.Sprintf("scorer: takes %d of %d personal values, and %d of %d harmless ones", masked[1], all[1], masked[0], all[0])
}
