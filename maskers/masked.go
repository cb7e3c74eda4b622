package maskers

import (
	"context"
	"slices"

	"github.com/mcphook/mcphook/internal/mask/leftover"
)

// RejectMasked returns rules for a tool's arguments that fail with refusal if those hold what s leaves in a value's place, so that
// an agent cannot save it over real data. It is the check of a rules file's reject_masked. Tokens count, so restore them first.
func (s *RuleSet) RejectMasked(refusal error) *RuleSet {
	var masks []leftover.Mask
	for _, r := range s.rules {
		if r.With != nil {
			masks = append(masks, leftover.MaskOf(context.Background(), r.Kind(), r.With.Mask))
		}
	}
	refuse := ContextFunc(func(context.Context, string) (string, error) { return "", refusal })
	return MustCompile(Rule{Find: findShapes(leftover.Shapes(masks)), With: refuse})
}

// FindMasked finds what this package's formulas and pseudonyms leave. Words such as SECRET_HIDDEN and partial masks such as
// 138****5678 count anywhere. 张* and *** count only as a whole value: an argument, a quoted string or a cell. Tokens do not count.
var FindMasked = findShapes(slices.DeleteFunc(
	leftover.Shapes([]leftover.Mask{{Apply: SafeName}, {Apply: Address}}),
	func(s leftover.Shape) bool { return s.Sort == leftover.Token }))

func findShapes(shapes []leftover.Shape) Finder {
	return &ownFinder{ScanFunc: func(_ context.Context, text string, found func(start, end int)) error {
		for _, shape := range shapes {
			shape.Search(text, found)
		}
		return nil
	}}
}
