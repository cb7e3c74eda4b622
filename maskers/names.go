package maskers

import (
	"context"

	"github.com/mcphook/mcphook/internal/finding"
	"github.com/mcphook/mcphook/internal/mask/engine"
	"github.com/mcphook/mcphook/internal/recognise/detect"
	"github.com/mcphook/mcphook/internal/recognise/judge"
	"github.com/mcphook/mcphook/internal/recognise/lexicon"
	"github.com/mcphook/mcphook/internal/recognise/names"
)

// The finders for prose, in English and Chinese. The two for names bring a model of about 5 MB into
// a program that uses them. In a rule set, either also lets [NameField] judge a value by its looks, and
// has a later [FindRepeated] follow a name by its parts.
var (
	// FindName finds people's names, pinyin included. It prefers a false find to a miss, so point it
	// at text that speaks of people, with a Path or Key.
	FindName Finder = nameFinder(names.Broad)
	// FindNameStrict finds the names that are beyond much doubt, and suits any prose. In a rule
	// set it passes over code, identifiers and titles.
	FindNameStrict Finder = nameFinder(names.Strict)
	// FindAddress finds street addresses in North American, British, Australian and common European
	// forms, all that [FindCNAddress] does, and Chinese ones that give only an estate and a flat.
	FindAddress Finder = addressFinder{}
)

type nameFinder names.Setting

func (nameFinder) Kind() string { return string(NameField) }

func (f nameFinder) Find(ctx context.Context, text string) ([]Span, error) {
	return findInPieces(ctx, text, func(piece string) []names.Span { return names.AppendNames(nil, piece, names.Setting(f)) })
}

func (f nameFinder) compile(rule *engine.Rule) {
	rule.Shapes, rule.Followed, rule.FollowedAs = finding.Shapes(judge.AnyName), true, finding.Kind(lexicon.Name)
	if names.Setting(f) == names.Strict {
		rule.Shapes = finding.Shapes(judge.ProseName)
	}
}

func (nameFinder) model() judge.Model { return names.Model{} }

// expertFor returns the recognition that rules need, which has the name model if one of them brings it.
func expertFor(rules []Rule) judge.Expert {
	for _, rule := range rules {
		if find, brings := rule.Find.(interface{ model() judge.Model }); brings {
			return judge.Expert{Model: find.model()}
		}
	}
	return judge.Expert{}
}

type addressFinder struct{}

func (addressFinder) Kind() string { return string(AddressField) }

func (addressFinder) Find(ctx context.Context, text string) ([]Span, error) {
	return findInPieces(ctx, text, func(piece string) []names.Span {
		found := names.AppendAddresses(nil, piece)
		for _, span := range detect.Scan(nil, piece, detect.CNAddress) {
			found = append(found, names.Span{Start: span.Start, End: span.End})
		}
		return names.Merge(found, piece)
	})
}

func (addressFinder) compile(rule *engine.Rule) {
	rule.Shapes = finding.Shapes(judge.Street | detect.CNAddress)
}

// findInPieces lets a cancelled call stop within a long text. Each piece is read with a margin on
// both sides, longer than any find and its context, and keeps the finds that start in it.
func findInPieces(ctx context.Context, text string, find func(piece string) []names.Span) (spans []Span, _ error) {
	const size, margin = 256 << 10, 2 << 10
	for start := 0; start < len(text); start += size {
		if start > 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		from := max(0, start-margin)
		for _, span := range find(text[from:min(len(text), start+size+margin)]) {
			if at := from + span.Start; start <= at && at < start+size {
				spans = append(spans, Span{at, from + span.End})
			}
		}
	}
	return spans, nil
}
