package picture

import (
	"regexp"
	"slices"
	"strings"

	"github.com/mcphook/mcphook/internal/picture/layout"
)

var (
	placeholder = regexp.MustCompile(`^[A-Z]+_\d{12}`)
	punctuation = regexp.MustCompile(`^[ ,;'&#%$|<>]{1,3}$`)
)

// joined returns the first value among selections, and how many of them it has. A value gets one
// placeholder for each word of a name and each stretch between commas, but is better shown in one box.
func joined(selections []Selection, docs [][]byte) (s Selection, pieces int) {
	s, pieces = selections[0], 1
	for _, next := range selections[1:] {
		if next.Doc != s.Doc || next.Kind != s.Kind || next.Start < s.End {
			break
		}
		between := docs[s.Doc][s.End:next.Start]
		if !punctuation.Match(between) || !placeholder.MatchString(s.Mask) || !placeholder.MatchString(next.Mask) {
			break
		}
		s.End, s.Mask, pieces = next.End, s.Mask+string(between)+next.Mask, pieces+1
	}
	return s, pieces
}

// From this confidence, a word is seldom misread.
const certain = 92

// captions lists what a box may show, best first. A placeholder for a misread value would put a
// wrong value into the agent's next call, so a doubtful one shows only its kind.
func captions(s Selection, areas []layout.Area) []string {
	kind := strings.ToUpper(s.Kind)
	isDoubtful := slices.ContainsFunc(areas, func(a layout.Area) bool { return a.Confidence < certain })
	if placeholder.MatchString(s.Mask) && !isDoubtful {
		return []string{s.Mask, kind}
	}
	return []string{kind}
}
