package maskers

import (
	"context"
	"regexp"

	"github.com/mcphook/mcphook/internal/detect"
)

// A Finder locates the parts of a string or member name that are to be masked. It is called
// concurrently, and may be called more than once for a text. Its error fails the whole reply.
type Finder interface {
	Find(ctx context.Context, text string) ([]Span, error)
}

// Span is text[Start:End]. It may not split a character.
type Span struct{ Start, End int }

// FinderFunc is a Finder.
type FinderFunc func(ctx context.Context, text string) ([]Span, error)

// Find returns f(ctx, text).
func (f FinderFunc) Find(ctx context.Context, text string) ([]Span, error) { return f(ctx, text) }

// The detectors. Any number of them in a rule set share one scan of each text.
var (
	// FindEmail finds email addresses.
	FindEmail Finder = shape(detect.Email)
	// FindPhone finds mainland Chinese, North American and + numbers, and local ones beside a word such as "call".
	FindPhone Finder = shape(detect.Phone)
	// FindCNID finds Chinese resident ID numbers with a valid date and checksum.
	FindCNID Finder = shape(detect.CNID)
	// FindCard finds bank card numbers, by issuer prefix and Luhn checksum or by a word before them.
	FindCard Finder = shape(detect.Card)
	// FindIBAN finds international bank account numbers.
	FindIBAN Finder = shape(detect.IBAN)
	// FindSSN finds US Social Security numbers.
	FindSSN Finder = shape(detect.SSN)
	// FindIP finds public IPv4 and IPv6 addresses.
	FindIP Finder = shape(detect.IP)
	// FindCNAddress finds Chinese street addresses.
	FindCNAddress Finder = shape(detect.CNAddress)
	// FindSecret finds well-known key formats, bearer tokens, JWTs, private keys and passwords in URLs.
	FindSecret Finder = shape(detect.Secret)
)

// FindRepeated finds, anywhere in the same reply, other copies of the values that earlier rules
// selected by path, key, field or label. Each gets its original's mask, so the rule has no With.
// Very short and very common values are not followed. Outside a rule set it finds nothing.
var FindRepeated Finder = repeated{}

// FindMasked finds what this package's masks leave, such as 138****5678, so that a hook can stop
// an agent from writing it over real data.
var FindMasked = FindRegexp(regexp.MustCompile(
	`\d\*{4}\d|\*{4}\d{4}|\*{3}@|\p{Han}\*{4}|\bhash_[0-9a-f]{16}\b|^\*{3}$|^[\p{Han}\p{Lu}]\*$|^[^*]{1,12}\*{4}[^*]{0,12}$|^\*{4}[^*]{1,12}$`))

// FindRegexp finds the matches of re.
func FindRegexp(re *regexp.Regexp) Finder {
	return FinderFunc(func(_ context.Context, text string) (spans []Span, _ error) {
		for _, match := range re.FindAllStringIndex(text, -1) {
			spans = append(spans, Span{match[0], match[1]})
		}
		return spans, nil
	})
}

type shape detect.Kind

func (s shape) Find(_ context.Context, text string) (spans []Span, _ error) {
	for _, found := range detect.Scan(nil, text, detect.Kind(s)) {
		spans = append(spans, Span{found.Start, found.End})
	}
	return spans, nil
}

type repeated struct{}

func (repeated) Find(context.Context, string) ([]Span, error) { return nil, nil }
