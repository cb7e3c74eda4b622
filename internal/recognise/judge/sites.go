package judge

import (
	"github.com/mcphook/mcphook/internal/finding"
	"github.com/mcphook/mcphook/internal/recognise/lexicon"
	"github.com/mcphook/mcphook/internal/recognise/scorer"
)

// A scope is what the labels above a record say about it. Equal ones are shared.
type scope struct {
	above
	unlabelled *site
}

type above struct {
	lexicon.Scope
	place scorer.Place // with no label
}

// A site is a label in a scope, with all that follows from the two. Replies repeat a few sites many
// times, so each is worked out once.
type site struct {
	*label
	scope      *scope
	manner     manner
	claim      lexicon.Claim
	rank       int           // orders sites by how much they say about a value
	isFullName bool          // the label is one such as customer_name, which leaves no doubt about a value of that form
	possible   finding.Kinds // the kinds that the scorer may find here, besides a full name
	inside     *scope        // of a record under the label; nil until one is met
	variants   [manners]*site

	*scoring // nil until a value is scored

	// The last column that it was seen in.
	path     uint64
	document int
	column   *cells
}

// scoring is the scorer's evidence at a site: alone, and with that of the last record in which a value was scored.
type scoring struct {
	evidence, withRecord scorer.Evidence
	signature            uint64
	isExpected           bool // most values in such a record are names
}

// placeEvidence returns what the scorer makes of the label and those above it.
func (at *site) placeEvidence() scorer.Evidence {
	if at.scoring != nil {
		return at.evidence
	}
	place := at.scope.place
	place.Label, place.Setting = at.text, scorer.Setting(at.manner)
	return scorer.At(place)
}

// A manner is how a label is used.
type manner uint8

const (
	inData     = manner(scorer.Data)
	inCode     = manner(scorer.Code)
	inSentence = manner(scorer.Sentence)
	// It says nothing of the value, as a function's name says nothing of its arguments.
	unclaimed = iota
	storingSecrets
	manners
)

// The shares of a site's values that must be personal for the scorer to see each of them, and for its label to count as a hint.
const worthScoring, worthHinting = 0.03, 0.3

// site returns that of a label in data.
func (v *vocabulary) site(l *label, s *scope) *site {
	if l == &unlabelled {
		if s.unlabelled == nil {
			s.unlabelled = newSite(l, s, inData)
		}
		return s.unlabelled
	}
	for _, at := range l.sites {
		if at.scope == s {
			return at
		}
	}
	const most = 24
	if len(l.sites) == most {
		l.sites = l.sites[:0]
	}
	l.sites = append(l.sites, newSite(l, s, inData))
	return l.sites[len(l.sites)-1]
}

// as returns the same label and scope, used in another manner.
func (at *site) as(m manner) *site {
	if m == at.manner {
		return at
	}
	if at.variants[m] == nil {
		at.variants[m] = newSite(at.label, at.scope, m)
	}
	return at.variants[m]
}

func newSite(l *label, s *scope, m manner) *site {
	at := &site{label: l, scope: s, manner: m}
	switch m {
	case unclaimed:
	case storingSecrets:
		at.claim = lexicon.SecretStore.Claim(l.term)
	default:
		at.readClaim()
	}
	switch {
	case at.claim.Firm:
		at.rank = 3
	case at.term.Kind() != lexicon.None:
		at.rank = 2
	case at.claim.Kind != lexicon.None:
		at.rank = 1
	}
	return at
}

// readClaim works out what the label says of its values, and what else they may be.
func (at *site) readClaim() {
	l, s, m := at.label, at.scope, at.manner
	at.claim = s.Claim(l.term)
	at.isFullName = m == inData && l.term.IsFullName() && !s.place.Parent.Term.NamesThing()
	at.claim.Firm, at.claim.Loose = at.claim.Firm && m != inSentence, at.claim.Loose || m != inData
	if at.claim.Kind != lexicon.None {
		at.possible = 1 << at.claim.Kind
	}
	if at.claim.Firm || l.scored.IsBlank() && at.claim.Kind == lexicon.None {
		return
	}
	likeliest := worthHinting
	for kind, share := range at.placeEvidence().Prospects() {
		if kind == int(lexicon.None) || share < worthScoring {
			continue
		}
		at.possible |= 1 << kind
		if share > likeliest && s.Claim(l.term).Kind == lexicon.None {
			at.claim.Kind, likeliest = lexicon.Kind(kind), share
		}
	}
}

// equals reports whether other, which may be nil, is the same site. It may have been forgotten and made again, at a
// moment that depends on earlier replies, and that must change no verdict.
func (at *site) equals(other *site) bool {
	return at == other || other != nil && at.text == other.text && at.manner == other.manner && at.scope.above == other.scope.above
}

// mayNameAnyone reports whether the site is in data, and no label says that it holds the name of a thing.
func (at *site) mayNameAnyone() bool {
	return at.manner == inData && !at.term.NamesThing() && !at.scope.place.Parent.Term.NamesThing()
}

// inside returns the scope of a record that is the value at a site.
func (v *vocabulary) inside(at *site) *scope {
	if at.inside != nil {
		return at.inside
	}
	outer := at.scope
	next := above{outer.Enter(at.term), outer.place.Inside(at.scored)}
	switch {
	case at.manner == storingSecrets:
		next.Scope = lexicon.SecretStore
	case at.label == &unlabelled:
		next = outer.above
	case outer.Continues(at.term):
		next.place = outer.place
	}
	at.inside = v.scope(next)
	return at.inside
}

func (v *vocabulary) scope(a above) *scope {
	const most = 4096 // more come of labels that are data
	if s := v.scopes[a]; s != nil {
		return s
	}
	if v.scopes == nil || len(v.scopes) == most {
		v.scopes = map[above]*scope{}
	}
	v.scopes[a] = &scope{above: a}
	return v.scopes[a]
}

// alone returns the site of a label that has none above it.
func (v *vocabulary) alone(l *label) *site { return v.site(l, v.root) }
