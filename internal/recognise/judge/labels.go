package judge

import (
	"strings"

	"github.com/mcphook/mcphook/internal/doc"
	"github.com/mcphook/mcphook/internal/recognise/lexicon"
	"github.com/mcphook/mcphook/internal/recognise/scorer"
	"github.com/mcphook/mcphook/internal/text/chars"
)

// A vocabulary is what the judges of nested documents share.
type vocabulary struct {
	Model           Model                   // nil if the rules have none
	isWanted        func(label string) bool // nil if no label is
	labels, members doc.Memo[label]         // in text or borrowed from a value, and as the names of JSON members
	scopes          map[above]*scope
	root            *scope
	nowhere         surroundings      // of a document that no string holds
	asName          scorer.NameReader // the model's, or nil
	documents       int               // how many have begun
}

// A label is a key, a heading or the words before a value, with what they mean.
type label struct {
	text      string
	term      lexicon.Term
	scored    scorer.Label
	wanted    bool       // a rule names it, so its values are findings
	reported  *doc.Label // in those findings; nil for a JSON member's name, which the rules see for themselves
	hash      uint64     // the same for labels that the scorer takes for the same neighbour
	speaks    bool       // it may say what its record or a sibling's value is, as "type" and "key" do, or be that sibling
	mayBorrow bool       // a sibling may say what its value is, as "key" does of "value"
	sites     []*site    // in the scopes that it has been seen in
}

func newLabel(text string) *label {
	if strings.Contains(text, "：") { // a whole line of a form, taken for the label of the next
		return &label{hash: unlabelled.hash}
	}
	scored := scorer.ReadLabel(text)
	term := scored.Term
	return &label{
		text: text, term: term, scored: scored, hash: scored.Hash(),
		speaks: term.HoldsPair() || term.NamesPair() || term.IsType(), mayBorrow: term.HoldsPair() || term.MayStoreSecrets(),
	}
}

// unlabelled stands where there is no label. Nothing may change it.
var unlabelled = label{hash: scorer.Label{}.Hash()}

// labelOf returns the label of an item that has one.
func (j *Judge) labelOf(item *doc.Item) *label {
	if j.format != doc.JSON {
		return j.inText(item.Label)
	}
	if l := j.members.Get(item.Label); l != nil {
		return l
	}
	return j.members.Put(item.Label, newLabel(item.Label.Text))
}

// label returns what a cell or a value means as the label of another.
func (j *Judge) label(text string) *label {
	if text == "" {
		return &unlabelled
	}
	return j.inText(j.batch.Catalog.Label(text))
}

func (j *Judge) inText(whole *doc.Label) *label {
	if l := j.labels.Get(whole); l != nil {
		return l
	}
	l := newLabel(whole.Text)
	l.reported = whole
	if start := j.wantedEnd(whole.Text); start >= 0 {
		l.text, l.wanted, l.reported = whole.Text[start:], true, j.batch.Catalog.Label(whole.Text[start:])
	}
	return j.labels.Put(whole, l)
}

// wantedEnd returns the start of the longest end of a phrase that is wanted, or -1.
// The words before a label cannot be told from the label's own.
func (j *Judge) wantedEnd(phrase string) int {
	if j.isWanted == nil {
		return -1
	}
	for i, r := range phrase {
		startsWord := i == 0 || chars.OneOf(rune(phrase[i-1]), " .") || chars.IsWide(r) && len(phrase)-i > lexicon.HanSize
		if startsWord && j.isWanted(phrase[i:]) {
			return i
		}
	}
	return -1
}

// A naming is the labels that the data gives a value, as {"key": "phone", "value": …} does.
type naming struct {
	best   *site // nil if there is none
	others []*site
}

// add takes a label if it could make a rule apply.
func (n *naming) add(l *site) {
	if !l.wanted && l.scope.Claim(l.term).Kind == lexicon.None || l == n.best {
		return
	}
	if n.best == nil || l.rank > n.best.rank {
		n.best, l = l, n.best
	}
	// Each is weighed for each value, so an object made of nothing but such members must not list them all.
	const most = 16
	if l != nil && len(n.others) < most {
		n.others = append(n.others, l)
	}
}
