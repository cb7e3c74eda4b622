package doc

import "iter"

// SampleSize is the most values of a column that [Batch.Sample] yields.
const SampleSize = 32

// A sampler finds the first values of the columns of a document's lists.
type sampler struct {
	// The values of the batch in hand are in lists, by the top bits of their paths. Positions count from 1, and 0 ends a list.
	linked bool
	first  [256]int32
	next   []int32 // by item
	sample []Item

	ahead map[uint64][]Item // from all of a JSON document; nil until a batch has too few
}

func isSampled(item *Item) bool {
	return item.Role == Value && item.Ending == Closed && item.Quoting != JSONLiteral
}

// Sample yields the first values that have the path of item n: its column, if it is in a list of records.
func (b *Batch) Sample(n int) iter.Seq[string] {
	return func(yield func(string) bool) {
		path := b.Items[n].Path
		sample := b.sampleHere(path)
		// With records as large as a country's borders, a batch holds only one or two.
		if len(sample) < SampleSize && b.Items[n].InList && !b.json.isWhole() {
			if ahead := b.sampleAhead()[path]; len(ahead) > len(sample) {
				sample = ahead
			}
		}
		for i := range sample {
			if !yield(b.Value(&sample[i])) {
				return
			}
		}
	}
}

func (b *Batch) sampleHere(path uint64) []Item {
	s := &b.sampler
	if !s.linked {
		clear(s.first[:])
		s.linked, s.next = true, append(s.next[:0], make([]int32, len(b.Items))...)
		for n := len(b.Items) - 1; n >= 0; n-- {
			if item := &b.Items[n]; isSampled(item) {
				s.next[n], s.first[item.Path>>56] = s.first[item.Path>>56], int32(n+1)
			}
		}
	}
	s.sample = s.sample[:0]
	for n := s.first[path>>56]; n > 0 && len(s.sample) < SampleSize; n = s.next[n-1] {
		if item := &b.Items[n-1]; item.Path == path {
			s.sample = append(s.sample, *item)
		}
	}
	return s.sample
}

// sampleAhead reads all of the JSON once more, for the first values of its columns.
func (b *Batch) sampleAhead() map[uint64][]Item {
	const mostColumns = 1024
	s := &b.sampler
	if s.ahead != nil {
		return s.ahead
	}
	s.ahead = map[uint64][]Item{}
	var r JSONReader
	r.Begin(new(Catalog), b.Text, b.json.start, b.json.embedded, b.json.maxDepth)
	for !r.Done() && len(r.open) <= r.maxDepth {
		for _, item := range r.Read().Items {
			if !isSampled(&item) || !item.InList {
				continue
			}
			if sample := s.ahead[item.Path]; len(sample) < SampleSize && (sample != nil || len(s.ahead) < mostColumns) {
				if item.Quoting == JSONString {
					item.Quoting = JSONEscaped // so that its Value is not taken on this batch's word
				}
				s.ahead[item.Path] = append(sample, item)
			}
		}
	}
	return s.ahead
}
