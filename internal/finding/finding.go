// Package finding is what recognition and masking say to each other. Recognition implements its
// interfaces and masking calls them, so neither imports the other.
package finding

import (
	"context"
	"iter"

	"github.com/mcphook/mcphook/internal/doc"
)

// Kind is a kind of data that a label can announce, such as a phone number. Recognition numbers
// the kinds, and zero is none.
type Kind uint8

// Kinds is a set of kinds.
type Kinds uint32

// MaxKinds is how many kinds there can be.
const MaxKinds = 32

// Has reports whether k is in the set.
func (s Kinds) Has(k Kind) bool { return s>>k&1 != 0 }

// Shapes is a set of detectors, each of which knows some data by its looks. Recognition numbers them.
type Shapes uint32

// Confidence says how sure recognition is of a finding, in percent.
type Confidence uint8

// The confidences that masking tells apart.
const (
	Likely  Confidence = 80 // the least at which a value's copies are masked too
	Certain Confidence = 100
)

// A Finding is a value that is personal data, that only looks like it, or that has a wanted label.
type Finding struct {
	Start, End int        // in the batch's text
	Item       int        // in JSON, the position in the batch of the value or group, all of which is found
	Record     int32      // see [doc.Item]
	Label      *doc.Label // that it is under, or nil. A JSON member's own name is left out
	Kind       Kind       // that its label and its neighbours give it, or else
	Shape      Shapes     // the one detector that found it
	Confidence Confidence
	Spared     bool   // it is not what it looks like
	Reason     string // why it is found or spared, in words for the author of the rules
}

// Query says what to look for.
type Query struct {
	Labels bool   // labelled values
	Kinds  Kinds  // that some rule selects; no others need be judged
	Shapes Shapes // and these shapes, in text
	Sure   Shapes // of which a rule asks for these in this very place, so that none is spared
	Final  Kinds  // a labelled value of these kinds is masked whole, so no shape in it matters
}

// A Recogniser judges the batches of one document, in order. It is for one goroutine.
type Recogniser interface {
	// Judge passes the findings of a batch to found, which must not keep them. Those of JSON are whole
	// values, in order. Those of text come in any order, and may overlap.
	//
	// Whether a plain text gives findings, spared ones included, may not depend on where it is, unless
	// it had one as a whole value: a text that gave none is not shown again.
	//
	// It takes time linear in the batch, and fails only when ctx does.
	Judge(ctx context.Context, b *doc.Batch, q *Query, found func(*Finding)) error

	// Inside returns the recogniser for the document that the string at this position of the last batch
	// holds, or with Nowhere for one that stands alone. It ends the document of the one returned before.
	Inside(item int) Recogniser

	// Release lets go of all documents.
	Release()
}

// Nowhere is the position of a document that no item holds.
const Nowhere = -1

// An Expert knows what is personal data. It is safe for concurrent use.
type Expert interface {
	// Recogniser returns a new one. The values under the labels that are wanted, if that is not nil, are
	// findings whatever they are.
	Recogniser(wanted func(label string) bool) Recogniser

	// Outlook returns that of a document's root.
	Outlook(wanted func(label string) bool) Outlook

	// IsInert reports whether a text surely holds no JSON and no finding, spared ones included, when it is searched for
	// labelled values and these shapes. That is much quicker than reading it. It may still be a finding as a whole value.
	IsInert(text string, shapes Shapes) bool

	// IsCopy reports whether text[start:end], which equals a masked value of the kind, is surely the same thing.
	IsCopy(kind Kind, text string, start, end int) bool

	// Parts returns what yields the parts of a masked value of the kind that are followed by themselves,
	// such as a surname, or nil if it has none. A part, like a clue, has three bytes in a row of its value, but for their case.
	Parts(kind Kind) func(value string) iter.Seq[string]

	// Clues returns what yields the values of another kind that a masked value gives away, as a mailbox
	// gives its owner's name, or nil if it gives none. Both kinds are as reports name them.
	Clues(kind string) (of string, values func(value string) iter.Seq[string])

	// IsPublic reports whether a member name or label is part of a schema and not data, and so may be
	// logged. parent is the name above it, or "".
	IsPublic(parent, name string) bool
}

// An Outlook says what may be found at one location of a schema, where there is no document yet.
// It errs towards "may". Outlooks are comparable, and there are only so many.
type Outlook interface {
	Member(name string) Outlook
	Element() Outlook
	// AnyMember is the outlook of a value whose label is not known.
	AnyMember() Outlook
	// Only narrows it to objects that have no members but these.
	Only(names []string) Outlook

	// BorrowsLabel reports whether the value may be labelled by data, as by a heading or a sibling "key".
	BorrowsLabel() bool
	// Kinds returns the kinds that the value may be, and those of them that its label speaks for.
	Kinds() (possible, announced Kinds)
	// Takes reports whether this value may be found whole, as one of the kind.
	Takes(kind Kind, value string) bool
	// FindsIn reports whether anything may be found within this text.
	FindsIn(ctx context.Context, text string, q *Query) bool
}
