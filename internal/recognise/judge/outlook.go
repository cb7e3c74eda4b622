package judge

import (
	"context"
	"slices"

	"github.com/mcphook/mcphook/internal/doc"
	"github.com/mcphook/mcphook/internal/finding"
	"github.com/mcphook/mcphook/internal/recognise/lexicon"
)

// An outlook is a [finding.Outlook]: all that items.go and columns.go could make of one place.
type outlook struct {
	*trial
	label    *label // nil if the data gives it
	above    above
	anyScope bool // above is not known
	inList   bool // so a list here is a row
	unpaired bool // no member of this object labels another
}

// A trial judges the values that a schema lists.
type trial struct {
	judge   *Judge
	labels  map[string]*label
	reader  doc.Reader
	catalog doc.Catalog
}

// parents has a label for each sort of record that a value could be in.
var parents = [...]string{"", "phone", "email", "address", "name", "passport", "iban", "password", "qq", "plate", "customer", "delivery"}

// Outlook returns that of a document's root.
func (e Expert) Outlook(wanted func(label string) bool) finding.Outlook {
	return outlook{trial: &trial{judge: e.Recogniser(wanted).(*Judge), labels: map[string]*label{"": &unlabelled}}, label: &unlabelled}
}

func (t *trial) labelOf(name string) *label {
	if t.labels[name] == nil {
		t.labels[name] = newLabel(name)
	}
	return t.labels[name]
}

// sites returns those that the value may be at.
func (o outlook) sites() (all []*site) {
	j := o.judge
	switch {
	case o.label == nil:
		for _, name := range append(parents[:], "dob", "first_name", "latitude", "imei") {
			all = append(all, j.alone(o.labelOf(name)))
		}
	case o.anyScope:
		for _, name := range append(parents[:], "dob") {
			all = append(all, j.site(o.label, j.inside(j.alone(o.labelOf(name)))))
		}
	default:
		all = append(all, j.site(o.label, j.scope(o.above)))
	}
	if o.label == nil || o.anyScope || o.label.term.MayStoreSecrets() {
		all = append(all, all[0].as(storingSecrets))
	}
	return all
}

func (o outlook) Member(name string) finding.Outlook {
	child := outlook{trial: o.trial, label: o.labelOf(name)}
	if child.label.term.HoldsPair() && !o.unpaired {
		return o.AnyMember()
	}
	if sites := o.sites(); len(sites) > 1 {
		child.anyScope = true
	} else {
		child.above = o.judge.inside(sites[0]).above
	}
	return child
}

func (o outlook) Element() finding.Outlook {
	if o.inList {
		return o.AnyMember()
	}
	o.inList, o.unpaired = true, false
	return o
}

func (o outlook) AnyMember() finding.Outlook { return outlook{trial: o.trial} }

func (o outlook) Only(names []string) finding.Outlook {
	o.unpaired = !slices.ContainsFunc(names, func(name string) bool { return lexicon.Parse(name).NamesPair() })
	return o
}

func (o outlook) BorrowsLabel() bool { return o.label == nil }

func (o outlook) Kinds() (possible, announced finding.Kinds) {
	for _, at := range o.sites() {
		announced |= at.possible | 1<<at.claim.Kind&^1
	}
	return announced | 1<<name, announced
}

// Takes tries the value with no neighbours, and allows for what they and its column could add.
func (o outlook) Takes(kind finding.Kind, value string) bool {
	const leastAlone = 0.01
	var view doc.View
	view.Reset(value)
	return slices.ContainsFunc(o.sites(), func(at *site) bool {
		c := candidate{Claim: at.claim, value: view.Text}
		if !c.Firm {
			possible := at.possible.Has(kind) || lexicon.Kind(kind) == name && mayBeFullName(c.value)
			if !possible {
				return false
			}
			if alone := at.placeEvidence().Judge(c.value, nil, o.judge.asName); alone.Kind != lexicon.Kind(kind) || alone.Chance < leastAlone {
				return false
			}
			c.Kind, c.Firm = lexicon.Kind(kind), true
		}
		return c.Kind == lexicon.Kind(kind) && o.judge.weigh(&c, -1, surroundings{site: at, owner: noRecord}).stands()
	})
}

func (o outlook) FindsIn(ctx context.Context, text string, q *finding.Query) (found bool) {
	sites := o.sites()
	if !q.Labels {
		sites = sites[:1]
	}
	holder := doc.Lone(&o.catalog, text)
	for _, at := range sites {
		o.judge.items, o.judge.contexts = holder.Items, []surroundings{{site: at, owner: noRecord, cells: new(cells)}}
		inner := o.judge.Inside(0)
		o.reader.Read(&o.catalog, text, func(b *doc.Batch) bool {
			err := inner.Judge(ctx, b, q, func(f *finding.Finding) { found = found || !f.Spared })
			found = found || err != nil
			return !found
		})
	}
	return found
}
