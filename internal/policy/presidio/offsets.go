package presidio

import (
	"cmp"
	"slices"
	"unicode/utf8"

	"github.com/mcphook/mcphook/maskers"
)

// A finding's offsets count code points, as Python's do.
type finding struct{ Start, End int }

// spans turns findings into byte offsets, and joins those that overlap, as an email address and the URL inside it do.
func spans(text string, findings []finding) (all []maskers.Span, _ error) {
	if findings == nil {
		return nil, errBadAnswer // null is not "nothing found"
	}
	slices.SortFunc(findings, func(a, b finding) int { return cmp.Compare(a.Start, b.Start) })
	length := utf8.RuneCountInString(text)
	var characters, offset int
	advance := func(to int) int {
		for ; characters < to; characters++ {
			_, size := utf8.DecodeRuneInString(text[offset:])
			offset += size
		}
		return offset
	}
	for _, f := range findings {
		switch {
		case f.Start < 0, f.End <= f.Start, f.End > length:
			return nil, errBadAnswer
		case f.Start < characters:
			all[len(all)-1].End = advance(f.End)
		default:
			all = append(all, maskers.Span{Start: advance(f.Start), End: advance(f.End)})
		}
	}
	return all, nil
}
