package rulesfile

import (
	"regexp"
	"regexp/syntax"

	"github.com/mcphook/mcphook/internal/text/pattern"
	"github.com/mcphook/mcphook/maskers"
)

func (d *decoder) finderFields(finder *maskers.Finder) fields {
	return fields{
		"regexp": func(n *node) { *finder = d.regexp(n) },
		"words": func(n *node) {
			var words []string
			for _, item := range items(n) {
				words = append(words, d.word(item))
			}
			*finder = d.words(n, words)
		},
		"words_file": func(n *node) { *finder = d.wordsFile(n) },
		"presidio":   func(*node) {}, // see finder; it is here to be suggested
	}
}

func (d *decoder) finder(n *node) (finder maskers.Finder) {
	switch n.kind {
	case mapping:
		if n.member("presidio") != nil {
			return d.presidio(n)
		}
		d.one(n, "find", d.finderFields(&finder))
		return finder
	case list:
		d.fail(n, "find takes one detector; write a rule for each, or {words: [...]} for a list of words")
	}
	return choose(d, n, "detector", finders)
}

func (d *decoder) regexp(n *node) maskers.Finder {
	parsed, err := syntax.Parse(d.pattern(n), syntax.Perl)
	if err != nil {
		d.fail(n, "%v; the syntax is RE2, which has no look-around or back-references", err)
		return nil
	}
	if d.regexpSteps += pattern.Size(parsed); d.regexpSteps > maxRegexpSteps {
		d.fail(n, "by this rule the regular expressions are too large once compiled; use smaller repeat counts, or words for a list")
	}
	if d.err != nil {
		return nil
	}
	return maskers.FindRegexp(regexp.MustCompile(n.text))
}
