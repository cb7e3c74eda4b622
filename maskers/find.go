package maskers

import (
	"context"
	"reflect"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/mcphook/mcphook/internal/json/jsonscan"
	"github.com/mcphook/mcphook/internal/mask/engine"
	"github.com/mcphook/mcphook/internal/text/pattern"
	"github.com/mcphook/mcphook/internal/text/visible"
	"github.com/mcphook/mcphook/internal/text/wordlist"
)

// A Finder locates the parts of a string or member name that are to be masked. It is called
// concurrently, and may be called more than once for a text. Its error fails the whole reply.
//
// A finder may also have a method Kind() string, which says what reports and [Hide] call its finds, such as "phone".
type Finder interface {
	Find(ctx context.Context, text string) ([]Span, error)
}

// Span is text[Start:End]. It may not split a character.
type Span struct{ Start, End int }

// FinderFunc is a Finder.
type FinderFunc func(ctx context.Context, text string) ([]Span, error)

// Find returns f(ctx, text).
func (f FinderFunc) Find(ctx context.Context, text string) ([]Span, error) { return f(ctx, text) }

// ScanFunc is a Finder that needs no copy of the text and no list of spans, which counts in a large reply.
// It calls found for each span. Once it returns it must keep neither text nor found.
type ScanFunc func(ctx context.Context, text string, found func(start, end int)) error

// Find lists what f finds.
func (f ScanFunc) Find(ctx context.Context, text string) (spans []Span, err error) {
	if err := f(ctx, text, func(start, end int) { spans = append(spans, Span{start, end}) }); err != nil {
		return nil, err
	}
	return spans, nil
}

// A BatchFinder is a Finder for which each call is costly, such as a request to another service.
// A rule set gives it all the distinct texts of a reply at once, and a later [FindRepeated] follows
// what it finds. Find is left with the odd text that no reply held, such as a name in a schema.
type BatchFinder interface {
	Finder
	// FindBatch returns one list of spans for each text.
	FindBatch(ctx context.Context, texts []string) ([][]Span, error)
}

// BatchFunc is a BatchFinder.
type BatchFunc func(ctx context.Context, texts []string) ([][]Span, error)

// FindBatch returns f(ctx, texts).
func (f BatchFunc) FindBatch(ctx context.Context, texts []string) ([][]Span, error) {
	return f(ctx, texts)
}

// Find calls f with a batch of one.
func (f BatchFunc) Find(ctx context.Context, text string) ([]Span, error) {
	lists, err := f(ctx, []string{text})
	if err != nil {
		return nil, err
	}
	if len(lists) != 1 {
		return nil, engine.ErrBadBatch
	}
	return lists[0], nil
}

// FindRepeated finds, anywhere in the same reply, other copies of the values that earlier rules
// selected by path, key, field, label or [BatchFinder]. Each gets its original's mask, so the rule has no With.
// Very short and very common values are not followed. A rule set knows it by comparing with ==;
// calling its Find method, as a wrapper would, gives [ErrWrapped].
var FindRepeated Finder = repeated{}

type repeated struct{}

func (repeated) Find(context.Context, string) ([]Span, error) { return nil, ErrWrapped }

// FindRegexp finds the matches of re. The search stops when its context ends, and takes time in
// proportion to the text, however many branches re has. Where that is impossible, as for
// id=.*?;|id=\d+ on a long line with many an id= and no semicolon, it fails.
//
// An expression that prefers the longest match, as a POSIX one does, has none of these bounds.
func FindRegexp(re *regexp.Regexp) Finder {
	if tree, err := syntax.Parse(re.String(), syntax.Perl); err == nil && !prefersLongest(re) {
		return &ownFinder{ScanFunc: pattern.New(tree).Scan}
	}
	return ScanFunc(func(_ context.Context, text string, found func(start, end int)) error {
		for _, match := range re.FindAllStringIndex(text, -1) {
			found(match[0], match[1])
		}
		return nil
	})
}

// prefersLongest reports whether calling Longest would change nothing, since a Regexp has no method that says so.
func prefersLongest(re *regexp.Regexp) bool {
	longest := *re
	longest.Longest()
	return reflect.DeepEqual(&longest, re)
}

// AlsoInNumbers returns a finder that is shown JSON numbers too. Its rule selects a number that it finds whole.
func AlsoInNumbers(scan ScanFunc) Finder { return &ownFinder{ScanFunc: scan, findsNumbers: true} }

// FindWords finds the entries of a list: as whole words in English, and anywhere in Chinese. Letter
// case, full-width forms, zero-width characters and the amount of space between words make no difference.
// Of entries that overlap, the longest wins. Blank entries are ignored, and the time that a search
// takes does not depend on how many there are. An entry of digits also selects that JSON number.
//
// With [Keep], before other rules, it is a list of values that are never masked.
func FindWords(words ...string) Finder {
	return &ownFinder{ScanFunc: wordlist.New(words).Scan, findsNumbers: slices.ContainsFunc(words, func(word string) bool {
		word = strings.TrimSpace(word)
		return jsonscan.Number(word, 0) == len(word)
	})}
}

// An ownFinder is one of this package's that is no detector.
type ownFinder struct {
	ScanFunc
	kind         string
	findsNumbers bool // its rule selects a JSON number that it finds whole
}

func (f *ownFinder) Kind() string { return f.kind }

func (f *ownFinder) compile(rule *engine.Rule) {
	rule.Finder, rule.FindsNumbers = f.ScanFunc, f.findsNumbers
}

// FindInvisible finds the characters that a model reads and a person does not see: Unicode tags,
// bidirectional controls, zero-width characters and stray variation selectors. It leaves those that
// emoji and scripts such as Persian and Hindi need, and a byte order mark at the start.
// Use it with [Drop]; the other rules then see the text without them.
var FindInvisible Finder = &ownFinder{ScanFunc: scanInvisible, kind: "invisible"}

func scanInvisible(_ context.Context, text string, found func(start, end int)) error {
	for start, end := range visible.Hidden(text) {
		found(start, end)
	}
	return nil
}

// compileFinder prepares a finder of the user's.
func compileFinder(find Finder, compiled *engine.Rule) {
	compiled.Finder = func(ctx context.Context, text string, found func(start, end int)) error {
		spans, err := find.Find(ctx, strings.Clone(text))
		for i := 0; i < len(spans) && err == nil; i++ {
			found(spans[i].Start, spans[i].End)
		}
		return err
	}
	if scan, is := find.(ScanFunc); is {
		compiled.Finder = scan
	}
	compiled.MayWrap = true
	if batch, is := find.(BatchFinder); is {
		compiled.Followed = true
		compiled.Batch = func(ctx context.Context, texts []string) ([][][2]int, error) {
			lists, err := batch.FindBatch(ctx, texts)
			return convert(lists, func(spans []Span) [][2]int {
				return convert(spans, func(s Span) [2]int { return [2]int{s.Start, s.End} })
			}), err
		}
	}
}
