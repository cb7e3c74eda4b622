package model

// Span is text[Start:End].
type Span struct{ Start, End int }

// MaxUnits is the most words or characters in one run.
const MaxUnits = 64

const (
	maxCandidates = 64
	hopeless      = -6 * WeightScale // a score that cannot reach any threshold
	// rivalShare is how likely, beside the best reading, an overlapping one must be to widen it.
	// Half a name left in the open is worse than one word too many masked.
	rivalShare = 0.3
)

// A Candidate is a stretch of a run that may be a name.
type Candidate struct {
	Span
	From, To uint8   // the words or characters of the run that it covers
	Listed   bool    // it is a well-known given name, with such a surname if it has one
	Short    bool    // it is one word, or too few characters to say much
	Score    float64 // the logarithm of its odds, were it the only candidate
	Chance   float64 // set by Weigh
}

// Thresholds are the chances at which a candidate is taken for a name.
type Thresholds struct{ Full, Short, Listed, ShortListed float64 }

// An Example is a run's candidates as training sees them, with the weights that each one sums.
type Example struct {
	Candidates []Candidate
	Weights    [][]int32
}

// A Lattice scores the overlapping candidates of one run after another, and chooses among them.
type Lattice struct {
	Model      Model
	Thresholds Thresholds
	// Doubt is one minus the chance of the least likely name chosen so far.
	Doubt float64
	// Examples, if it is not nil, collects each run, and nothing is chosen.
	Examples *[]Example

	count      int
	candidates [maxCandidates]Candidate
}

// Propose adds a candidate to the run. Candidates must come in order of From.
func (l *Lattice) Propose(c *Candidate, script Script, features []Feature) {
	if l.Examples != nil {
		l.collect(*c, script, features)
		return
	}
	weights, score := l.Model[weightsAt:weightsAt+Weights], 0
	for i, f := range features {
		score += int(int8(weights[weightIndex(script, i, f)]))
	}
	if score > hopeless && l.count < maxCandidates {
		l.candidates[l.count] = *c
		l.candidates[l.count].Score = float64(score) / WeightScale
		l.count++
	}
}

func (l *Lattice) collect(c Candidate, script Script, features []Feature) {
	if l.count++; l.count == 1 {
		*l.Examples = append(*l.Examples, Example{})
	}
	weights := make([]int32, len(features))
	for i, f := range features {
		weights[i] = int32(weightIndex(script, i, f))
	}
	example := &(*l.Examples)[len(*l.Examples)-1]
	example.Candidates, example.Weights = append(example.Candidates, c), append(example.Weights, weights)
}

// Choose ends the run and appends its names to dst, the likeliest first.
func (l *Lattice) Choose(dst []Span) []Span {
	count := l.count
	l.count = 0
	if count == 0 || l.Examples != nil {
		return dst
	}
	rest := l.candidates[:count]
	Weigh(rest)
	for len(rest) > 0 {
		best := rest[0]
		for _, c := range rest {
			if c.Chance > best.Chance {
				best = c
			}
		}
		span, chance := support(best, rest)
		if chance >= l.Thresholds.of(best.Short, best.Listed) {
			dst, l.Doubt = append(dst, span), max(l.Doubt, 1-chance)
		}
		others := rest[:0]
		for _, c := range rest {
			if c.To <= best.From || c.From >= best.To {
				others = append(others, c)
			}
		}
		rest = others
	}
	return dst
}

// support returns best's span, widened by its close rivals, and the chance of its surest part being in a name.
func support(best Candidate, all []Candidate) (span Span, chance float64) {
	span = best.Span
	for unit := best.From; unit < best.To; unit++ {
		sum := 0.0
		for _, c := range all {
			if c.From <= unit && unit < c.To {
				sum += c.Chance
				if c.Chance >= rivalShare*best.Chance {
					span = Span{min(span.Start, c.Start), max(span.End, c.End)}
				}
			}
		}
		chance = max(chance, sum)
	}
	return span, chance
}

// Weigh sets each candidate's Chance: its share of all the ways to choose candidates that do not overlap.
// They must be in order of From.
//
// Training relies on the same bits from every processor. So each product is converted before it is
// added, which forbids a fused multiply-add.
func Weigh(candidates []Candidate) {
	var before, after [MaxUnits + 1]float64 // the total odds of the choices on each side of a boundary
	first, last := candidates[0].From, uint8(0)
	for i := range candidates {
		candidates[i].Chance, last = exp(candidates[i].Score), max(last, candidates[i].To)
	}
	before[first], after[last] = 1, 1
	for unit, i := first, 0; unit < last; unit++ {
		for ; i < len(candidates) && candidates[i].From == unit; i++ {
			before[candidates[i].To] += float64(before[unit] * candidates[i].Chance)
		}
		before[unit+1] += before[unit]
	}
	for unit, i := last, len(candidates)-1; unit > first; unit-- {
		after[unit-1] = after[unit]
		for ; i >= 0 && candidates[i].From == unit-1; i-- {
			after[unit-1] += float64(after[candidates[i].To] * candidates[i].Chance)
		}
	}
	for i, c := range candidates {
		candidates[i].Chance = before[c.From] * c.Chance * after[c.To] / before[last]
	}
}

// exp stands in for math.Exp, whose last bit depends on the processor.
// The limit on x keeps the product of a whole run's odds finite.
func exp(x float64) float64 {
	x = min(max(x, -20), 20) / 256
	y := 1 + float64(x*(1+float64(x*0.5)))
	for range 8 {
		y *= y
	}
	return y
}

func (t Thresholds) of(short, listed bool) float64 {
	switch {
	case short && listed:
		return t.ShortListed
	case short:
		return t.Short
	case listed:
		return t.Listed
	}
	return t.Full
}
