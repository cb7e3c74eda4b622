// Package writeback refuses masks in a call's arguments, so that an agent cannot save them over real data.
package writeback

import (
	"bytes"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/mcphook/mcphook/internal/json/jsonscan"
	"github.com/mcphook/mcphook/internal/mask/leftover"
	"github.com/mcphook/mcphook/maskers"
)

// Found is the error for arguments that hold a mask. Its fields are the agent's own text, for the refusal and not for a log.
type Found struct {
	Sort     leftover.Sort
	Mask     string
	Argument maskers.Location
}

func (f *Found) Error() string { return "an argument holds " + string(f.Sort) }

// Check is an sdk.Rewriter that changes nothing, and fails with a *Found. It is safe for concurrent use.
type Check struct {
	set      *maskers.RuleSet // the shielding rules, then one for each shape
	shielded int
	shapes   []leftover.Shape
}

// New returns the check for the product's own masks and whatever else rules can produce. The shielded rules keep what will
// be restored. So a token is either exact and restored, or else refused.
func New(ctx context.Context, rules, shielded []maskers.Rule) *Check {
	var masks []leftover.Mask
	for _, r := range rules {
		if r.With != nil {
			masks = append(masks, leftover.MaskOf(ctx, r.Kind(), r.With.Mask))
		}
	}
	c := &Check{shielded: len(shielded), shapes: leftover.Shapes(masks)}
	all := slices.Clone(shielded)
	for _, s := range c.shapes {
		all = append(all, maskers.Rule{With: maskers.Replace("?"), Find: maskers.ScanFunc(func(_ context.Context, text string, found func(start, end int)) error {
			s.Search(text, found)
			return nil
		})})
	}
	c.set = maskers.MustCompile(all...)
	return c
}

// Rewrite returns docs, unless they hold a mask.
func (c *Check) Rewrite(ctx context.Context, docs [][]byte) ([][]byte, error) {
	if !slices.ContainsFunc(docs, c.mayHoldMask) {
		return docs, nil
	}
	marked, err := c.set.Rewrite(ctx, docs)
	if err != nil || slices.EqualFunc(marked, docs, bytes.Equal) {
		return docs, err
	}
	_, report, err := c.set.Trace(ctx, docs, maskers.Explain)
	if err != nil {
		return nil, err
	}
	for _, change := range report.Changes {
		if change.Rule < c.shielded {
			continue
		}
		if s := c.shapes[change.Rule-c.shielded]; !s.Vague || !isPattern(change, docs[change.Doc]) {
			return nil, &Found{s.Sort, change.Before, change.Path}
		}
	}
	return docs, nil
}

// mayHoldMask spares most calls the walk. With no escapes, each of a document's strings is a part of it.
func (c *Check) mayHoldMask(doc []byte) bool {
	text := jsonscan.View(doc)
	return strings.Contains(text, `\`) || slices.ContainsFunc(c.shapes, func(s leftover.Shape) bool { return s.MayBeIn(text) })
}

// patternName matches the names of arguments in which R* is a pattern or a mark, and no initial.
var patternName = regexp.MustCompile(`(?i)pattern|glob|query|^q$|search|filter|match|regex|include|exclude|ignore|path|^file|prefix|grade`)

// isPattern reports whether a mask is all of such an argument, or of an item in its list.
func isPattern(change maskers.Change, doc []byte) bool {
	path := change.Path
	if len(path) == 0 || !patternName.MatchString(path[0].Name) {
		return false
	}
	isNested := slices.ContainsFunc(path[1:], func(step maskers.Step) bool { return step.Name != "" })
	isWholeString := doc[change.Start-1] == '"' && doc[change.End] == '"'
	return !isNested && isWholeString
}
