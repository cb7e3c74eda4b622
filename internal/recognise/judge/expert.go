package judge

import (
	"iter"

	"github.com/mcphook/mcphook/internal/finding"
	"github.com/mcphook/mcphook/internal/recognise/fieldname"
	"github.com/mcphook/mcphook/internal/recognise/lexicon"
)

// Expert is a [finding.Expert]. Its kinds are those of package lexicon, and its shapes those of package detect and this one.
type Expert struct {
	Model Model // nil if the rules have none
}

// Recogniser returns a new judge.
func (e Expert) Recogniser(wanted func(label string) bool) finding.Recogniser {
	v := &vocabulary{Model: e.Model, isWanted: wanted, root: new(scope)}
	v.nowhere.site = v.alone(&unlabelled)
	if e.Model != nil {
		v.asName = e.Model.Read
	}
	return &Judge{vocabulary: v, document: document{holder: finding.Nowhere}}
}

// Parts returns what splits a name into the words that are followed by themselves.
func (e Expert) Parts(kind finding.Kind) func(string) iter.Seq[string] {
	if e.Model == nil || lexicon.Kind(kind) != lexicon.Name {
		return nil
	}
	return e.Model.Parts
}

// Clues returns what finds the names in an email address.
func (e Expert) Clues(kind string) (string, func(string) iter.Seq[string]) {
	if e.Model == nil || kind != "email" {
		return "", nil
	}
	return "name", e.Model.InMailbox
}

// IsInert is true of a timestamp, and of a short code or number.
func (Expert) IsInert(text string, shapes finding.Shapes) bool {
	return shapes&finding.Shapes(AnyName) == 0 && isInert(text)
}

// IsPublic reports whether a name is made of words that schemas use.
func (Expert) IsPublic(parent, name string) bool { return fieldname.Public(parent, name) }
