package judge

import (
	"cmp"
	"strings"

	"github.com/mcphook/mcphook/internal/doc"
	"github.com/mcphook/mcphook/internal/recognise/lexicon"
	"github.com/mcphook/mcphook/internal/text/chars"
)

// A group is an open object, block, list or element, and the record within it that is being judged.
// The labels of the open groups lead from the root of the document to the value at hand.
type group struct {
	*site         // which its unlabelled values take
	owner  int    // the group that has that label among its members, or noRecord
	scope  *scope // of its members
	record doc.Record

	compared  bool      // compareMembers has filled in the rest
	hasValue  bool      // a member such as "value" could be labelled by another
	signature uint64    // the same for records with the same labels and type
	kind      *label    // the value of a member such as "type", or nil
	declared  *declared // nil until a table in the record asks
	named     naming    // what members such as "key: phone" call that member
}

// surroundings is what the judge has made of a value's place.
type surroundings struct {
	*site
	owner   int    // the group whose members are the label's neighbours, or else one of the two below
	cells   *cells // its column, if it is in a table
	leaning        // one field for two, since Go keeps a struct in registers only if it has at most four
}

type leaning struct {
	isThing  bool // as the rest of its column is
	ofPerson bool // its label is one such as "name", in a person's record
}

const noRecord, inTable = -1, -2

// judgeItems judges the batch's labelled values and cells.
func (j *Judge) judgeItems() {
	for i := range j.groups {
		g := &j.groups[i]
		// Only JSON can be read ahead. In text, the members in each batch speak for that batch.
		g.record.First, g.compared = -1, g.compared && j.format == doc.JSON
	}
	if cap(j.contexts) < len(j.items) {
		j.contexts = make([]surroundings, cap(j.items))
	}
	for n := 0; n < len(j.items); n++ {
		item := &j.items[n]
		if open := int(item.Depth) + 1; open < len(j.groups) {
			j.groups = j.groups[:open]
		}
		g := &j.groups[len(j.groups)-1]
		switch item.Role {
		case doc.Value, doc.Group:
			if next := j.settleMembers(n, g); next > n {
				n = next - 1
				continue
			}
			j.judge(n, j.surroundingsOf(g, n))
			if g = &j.groups[min(len(j.groups)-1, int(item.Depth))]; item.Label != nil && g.hasValue {
				j.judgePair(n, g)
			}
		case doc.Cell, doc.Nested:
			j.cell(n, g)
		case doc.Break:
			*g = group{site: g.site, owner: g.owner, scope: g.scope, record: doc.Record{First: n + 1, Depth: item.Depth}}
		case doc.Table, doc.Resumed:
			j.startTable(n)
		}
	}
}

// settleMembers judges the JSON members of g from item n on, for as long as that can be done at sight. It returns the first that cannot.
func (j *Judge) settleMembers(n int, g *group) int {
	owner := len(j.groups) - 1
	for items := j.items; n < len(items); n++ {
		item := &items[n]
		if item.Quoting != doc.JSONString && item.Quoting != doc.JSONNumber || item.Label == nil {
			break
		}
		l := j.members.Get(item.Label)
		if l == nil || l.mayBorrow {
			break
		}
		switch at := j.site(l, g.scope); {
		case at.possible == 0 && !mayBeFullName(j.batch.Value(item)): // most members
			j.contexts[n] = surroundings{site: at, owner: owner}
		case j.query.Kinds != 0 && at.claim.Kind != lexicon.None && l.term.NamesPair(), !j.settle(n, at, owner, nil):
			return n
		}
	}
	return n
}

// judge judges the value, or enters the group, that is item n.
func (j *Judge) judge(n int, at surroundings) {
	j.contexts[n] = at
	if role := j.items[n].Role; role == doc.Group || role == doc.Nested {
		j.enter(n, at)
	} else if j.query.Labels {
		j.value(n, at)
	}
}

// enter opens the group that is item n. One with no label of its own is as transparent as an array.
func (j *Judge) enter(n int, at surroundings) {
	item, scope := &j.items[n], j.groups[len(j.groups)-1].scope
	if item.Label != nil || item.Role == doc.Nested {
		scope = j.inside(at.site)
	}
	if item.Setting == doc.Code && item.Label != nil && byteAt(j.text, item.Start) == '(' {
		at.site = at.as(unclaimed) // a call
	}
	if j.format == doc.JSON && at.wanted {
		j.found(n, item.Start, item.End, at.label, wantedLabel)
	}
	j.groups = append(j.groups, group{})
	g := &j.groups[len(j.groups)-1]
	g.site, g.owner, g.scope, g.record = at.site, at.owner, scope, j.batch.Inside(item, n)
}

// surroundingsOf returns those of a member of g, the innermost group.
func (j *Judge) surroundingsOf(g *group, n int) surroundings {
	item, own := &j.items[n], len(j.groups)-1
	if item.Label == nil {
		if before := cmp.Or(j.flagBefore(n), j.propertyOf(n, g)); before != nil {
			return surroundings{site: before, owner: noRecord}
		}
		// In <field name="phone">, the attribute labels the text.
		if item.Quoting == doc.Markup && g.rank == 0 && !g.wanted && j.compareMembers(g).named.best != nil {
			return surroundings{site: g.named.best, owner: own}
		}
		return surroundings{site: g.site, owner: g.owner}
	}
	at := j.site(j.labelOf(item), g.scope)
	switch {
	case at.term.MayStoreSecrets() && j.compareMembers(g).kind != nil && g.kind.text == "Secret":
		at = at.as(storingSecrets)
	case at.term.HoldsPair() && j.compareMembers(g).named.best != nil:
		at = g.named.best
	case at.claim.Kind != lexicon.None && !at.wanted && j.labelsAnother(g, at, item):
		at = at.as(unclaimed)
	}
	return surroundings{site: at, owner: own}
}

// flagBefore returns the site of a secret that follows its flag in a list of arguments, as in ["--api-key", "…"], or nil.
func (j *Judge) flagBefore(n int) *site {
	if n == 0 || j.items[n-1].Role != doc.Value || j.items[n].Role != doc.Value || byteAt(j.text, j.items[n].Start) == '-' {
		return nil
	}
	flag := j.text[j.items[n-1].Start:j.items[n-1].End]
	if !strings.HasPrefix(flag, "--") || strings.ContainsAny(flag, "= ") || j.label(flag).term.Kind() != secret {
		return nil
	}
	return j.alone(j.label(flag)).as(inCode)
}

// labelsAnother is true of the name in {"name": "phone", "value": "…"}, which is a label and not somebody's.
// That a rule wants it as a label says nothing, since a glob may match any name.
func (j *Judge) labelsAnother(g *group, at *site, item *doc.Item) bool {
	if !at.term.NamesPair() || !j.compareMembers(g).hasValue && item.Quoting != doc.Markup {
		return false
	}
	return j.site(j.label(j.shortValue(item)), g.scope).rank > 1
}

// judgePair judges a member such as "value" under the labels that it has besides the best one.
func (j *Judge) judgePair(n int, g *group) {
	own := j.labelOf(&j.items[n])
	if !own.term.HoldsPair() || g.named.best == nil {
		return
	}
	j.judgeAlso(n, j.site(own, g.scope))
	for _, other := range g.named.others {
		j.judgeAlso(n, other)
	}
}

// judgeAlso judges item n under a further label.
func (j *Judge) judgeAlso(n int, at *site) {
	switch item := &j.items[n]; {
	case !j.query.Labels, at.rank == 0 && !at.wanted:
	case item.Role == doc.Value, item.Role == doc.Cell:
		j.value(n, surroundings{site: at, owner: j.contexts[n].owner})
	case j.format == doc.JSON && at.wanted:
		j.found(n, item.Start, item.End, at.label, wantedLabel)
	}
}

// compareMembers gathers what the members of the record in g say about each other: "name" is a person's
// beside "phone", and a product's beside "sku". It waits for a label that needs it.
func (j *Judge) compareMembers(g *group) *group {
	if g.compared {
		return g
	}
	g.compared, g.signature = true, 0
	mayName := false
	for n, item := range j.batch.Members(g.record) {
		j.work++
		if item.Label == nil {
			continue
		}
		l := j.siblingLabel(item)
		if g.signature = sign(g.signature, l); !l.speaks {
			continue
		}
		g.hasValue, mayName = g.hasValue || l.term.HoldsPair(), mayName || l.term.NamesPair()
		if !l.term.IsType() {
			continue
		}
		// "reference": "Patient/12" gives a type too.
		if kind, _, _ := strings.Cut(j.shortValue(j.textOf(n, item)), "/"); kind != "" && !hasDigit(kind) {
			g.kind = j.label(kind)
			g.signature = sign(g.signature, g.kind)
		}
	}
	// Most members called "name" are people's and things', and are not worth reading as labels.
	if mayName && (g.hasValue || j.format != doc.JSON) {
		j.readNames(g)
	}
	return g
}

func sign(signature uint64, l *label) uint64 {
	return (signature>>29 ^ signature ^ l.hash) * 0x9E3779B97F4A7C15
}

// readNames takes members such as "key: phone" for the labels of the record's value.
func (j *Judge) readNames(g *group) {
	for n, item := range j.batch.Members(g.record) {
		if item.Label == nil || !j.siblingLabel(item).term.NamesPair() {
			continue
		}
		if item = j.textOf(n, item); g.hasValue || item.Quoting == doc.Markup {
			if value := j.shortValue(item); value != "" {
				g.named.add(j.site(j.label(value), g.scope))
			}
		}
	}
}

// textOf returns the text of item n if that is an element, and otherwise the item.
func (j *Judge) textOf(n int, item *doc.Item) *doc.Item {
	if next := n + 1; item.Role == doc.Group && j.format != doc.JSON && next < len(j.items) && isElementText(&j.items[next]) {
		return &j.items[next]
	}
	return item
}

func isElementText(item *doc.Item) bool { return item.Quoting == doc.Markup && item.Label == nil }

func (j *Judge) siblingLabel(item *doc.Item) *label {
	if item.Ending == doc.Phrase { // its first words may be the value before it
		if words := item.Label.Text[latinLabel(item.Label.Text, true):]; words != "" {
			return j.label(words)
		}
	}
	return j.labelOf(item)
}

// shortValue returns enough of an item's value to tell what it says of its siblings.
func (j *Judge) shortValue(item *doc.Item) string {
	const longest = 128
	switch {
	case item.Ending != doc.Closed:
		value := clip(j.text[item.Start:item.End], longest/2)
		return chars.Trim(value[:anyValue(value, doc.Phrase)])
	case item.Role >= doc.Group, item.Quoting == doc.JSONLiteral:
		return ""
	case item.End-item.Start > 6*longest: // however it is escaped
		return clip(j.text[item.Start:item.End], longest)
	}
	return chars.Trim(clip(j.batch.Value(item), longest))
}
