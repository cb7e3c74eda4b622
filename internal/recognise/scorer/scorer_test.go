package scorer

import (
	"strings"
	"testing"

	"github.com/mcphook/mcphook/internal/recognise/lexicon"
	"github.com/mcphook/mcphook/internal/recognise/names"
	"github.com/mcphook/mcphook/internal/testkit/expect"
)

// evidence returns that of a path such as customer.name, beside the siblings.
func evidence(path, siblings string) Evidence {
	var place Place
	for key := range strings.SplitSeq(path, ".") {
		place = place.Inside(ReadLabel(place.Label))
		place.Label = key
	}
	var labels []Label
	for sibling := range strings.FieldsSeq(siblings) {
		labels = append(labels, ReadLabel(sibling))
	}
	e := At(place)
	e.Beside(labels)
	return e
}

// These also fail if the facts or the lexicon's sections have changed and the weights have not been trained again.
func TestVerdicts(t *testing.T) {
	for _, c := range []struct {
		path, siblings, value string
		want                  lexicon.Kind
	}{
		{"name", "email", "Nova Grove", lexicon.Name},
		{"name", "geburtsdatum", "Nova Grove", lexicon.Name},
		{"name", "price", "Nova Grove", lexicon.None},
		{"cliente.nome", "", "Nova Grove", lexicon.Name},
		{"company.name", "phone", "Nova Grove", lexicon.None},
		{"name", "x y", "Preston", lexicon.None},
		{"owner", "", "octocat", lexicon.None},
		{"tax_id.code", "country", "40917362K", lexicon.ID},
		{"product.code", "country", "40917362K", lexicon.None},
		{"refundAccount.number", "bank holderName", "7730418265", lexicon.Bank},
		{"delivery.latitude", "address longitude", "28.203514", lexicon.Location},
		{"station.latitude", "name longitude", "28.203514", lexicon.None},
		{"user.mac", "", "a4:5e:60:c2:19:7b", lexicon.Device},
		{"interface.mac", "mtu", "a4:5e:60:c2:19:7b", lexicon.None},
	} {
		v := evidence(c.path, c.siblings).Judge(c.value, nil, names.Read)
		if v.Chance < 0.5 {
			v.Kind = lexicon.None
		}
		expect.Equal(t, c.want, v.Kind, c.path+" beside "+c.siblings)
	}
}

func TestAColumnOfTownsSpeaksForATownThatIsASurname(t *testing.T) {
	chance := func(cells ...string) float64 {
		var column Column
		for _, cell := range cells {
			column.Add(cell, names.Read)
		}
		return evidence("name", "id").Judge("Preston", &column, names.Read).Chance
	}
	towns, people := chance("Preston", "London", "Leeds", "Oxford", "Liverpool", "Glasgow"), chance("Preston", "Margaret", "Kofi", "Sarah", "Tomasz", "Ines")
	if towns > 0.45 || people < 0.7 {
		t.Errorf("the chance is %.2f among towns and %.2f among people", towns, people)
	}
}

func TestTheReasonNamesTheStrongestEvidence(t *testing.T) {
	expect.Equal(t, "by the labels beside it", evidence("name", "email phone dob").Judge("Nova Grove", nil, names.Read).Reason)
	expect.Equal(t, "by its form", evidence("zzz", "").Judge("Margaret Okafor", nil, names.Read).Reason)
}

func TestLabelsOfDifferentKindsHaveDifferentClasses(t *testing.T) {
	seen := map[fact]string{}
	for key := range strings.FieldsSeq("zzz phone email address surname passport iban password dob qq plate name customer product") {
		class := ReadLabel(key).class
		if other, taken := seen[class]; taken {
			t.Errorf("%s is of the same class as %s", key, other)
		}
		seen[class] = key
	}
}
