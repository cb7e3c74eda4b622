package lexicon

import (
	"math/bits"

	"github.com/mcphook/mcphook/internal/text/chars"
)

// Term is the meaning of a key. It is comparable, and the zero Term means nothing.
type Term struct {
	head      Traits // of the key's last phrase
	qualifier Traits // of the phrase before it; zero if there is none
}

// Parse returns the meaning of a key or label in any case and separator style. It does not allocate.
func Parse(key string) Term {
	if key != "" && chars.Decimal.All(key) {
		return Term{head: wrapper | form} // an index or an id, in an object that serves as a list
	}
	var k Key
	k.Split(key)
	return termOf(k.Phrases())
}

// termOf returns the meaning of a key's phrases, of which the head is first.
func termOf(phrases []Phrase) Term {
	if len(phrases) == 0 || phrases[0].Traits == 0 {
		return Term{}
	}
	t, rest := Term{head: phrases[0].Traits}, phrases[1:]
	// phone_number and customer_info are named by the word before the last.
	for i, before := range rest {
		last := phrases[i].Traits
		if !last.Has(form|which|wrapper|AddressPart|namePart) || last.Has(kinds) {
			break
		}
		if describes(last, before.Traits) {
			t.head, rest = before.Traits|last&AddressPart, rest[i+1:]
			break
		}
	}
	for _, before := range rest {
		if !before.Traits.Has(which) {
			t.qualifier |= before.Traits | unknown
			break
		}
		if t.head.Has(tentative) {
			t.qualifier |= before.Traits & position
		}
	}
	return t
}

// describes reports whether a key that ends in before and last means what before means.
func describes(last, before Traits) bool {
	switch {
	case last.Has(wrapper) && before.Has(kinds|person|delivery|thing):
		return true
	case last.Has(form | which):
		return before.Has(kinds | names)
	}
	return last.Has(AddressPart) && before.Has(address) || last.Has(namePart) && before.Has(anyName)
}

// Head returns the traits of the phrase that says what the key means.
func (t Term) Head() Traits { return t.head }

// Qualifier returns the traits of the phrase that says whose or which it is.
func (t Term) Qualifier() Traits { return t.qualifier }

// Is reports whether the key's last phrase has any of the traits.
func (t Term) Is(some Traits) bool { return t.head.Has(some) }

// NamesPair reports whether the key's value labels the sibling for which HoldsPair is true.
func (t Term) NamesPair() bool { return t.head.Has(namesPair) && t.generic() }

// HoldsPair reports whether the key's value is labelled by the sibling for which NamesPair is true.
func (t Term) HoldsPair() bool { return t.head.Has(holdsPair) && t.generic() }

// generic is true of name and field_name, and false of product_name.
func (t Term) generic() bool { return t.qualifier == 0 || t.qualifier.Has(namesPair) }

// NamesThing reports whether the key is for a thing, its name or its title.
func (t Term) NamesThing() bool { return t.head.Has(thing) && !t.head.Has(person) || t.IsTitle() }

// IsTitle reports whether the key holds what a thing is called, however long that is.
func (t Term) IsTitle() bool {
	return t.head.Has(title) || t.head.Has(names) && t.qualifier.Has(thing|title) && !t.qualifier.Has(person)
}

// SaysName reports whether the key is a word for a name, such as surname or nombre.
func (t Term) SaysName() bool { return t.head.Has(name | anyName) }

// Kind is what the key says by itself, wherever it is.
func (t Term) Kind() Kind {
	switch {
	case t.qualifier.Has(switched),
		t.head.Has(address) && t.qualifier.Has(machine),
		t.head.Has(location | device),
		t.head.Has(secret) && t.head.Has(tentative) && t.qualifier.Has(position):
		return None
	case t.head.Has(kinds):
		return Kind(bits.TrailingZeros64(uint64(t.head))) + Phone
	case t.head.Has(names) && t.qualifier.Has(person|name):
		return Name
	}
	return None
}

// IsPerson reports whether the key is a word for someone, such as customer.
func (t Term) IsPerson() bool { return t.head.Has(person) }

// IsTentative reports whether the key often means something else than its kind, as card and token do.
func (t Term) IsTentative() bool { return t.head.Has(tentative) }

// IsType reports whether the key's value says what its record is. That of owner_type does not.
func (t Term) IsType() bool { return t.head.Has(typed) && !t.qualifier.Has(thing|person) }

// IsWrapper reports whether the key adds nothing to the one above it, as data does.
func (t Term) IsWrapper() bool {
	return t.head.Has(wrapper|holdsPair) && !t.head.Has(kinds|names|person|delivery|thing) && t.qualifier == 0
}

// MayStoreSecrets reports whether the key is one that holds the data of a Kubernetes Secret.
func (t Term) MayStoreSecrets() bool { return t.head.Has(secretStore) && t.Kind() == None }

// IsOwn reports whether the key is about its record itself, as phone and contact_phone are, and owner_phone is not.
func (t Term) IsOwn() bool { return t.qualifier == 0 || t.qualifier.Has(self) }

// IsFullName is true of full_name and customer_name, and false of name and user_name.
func (t Term) IsFullName() bool {
	return !t.IsTentative() && !t.IsTitle() && (t.Kind() == Name || t.head.Has(likelyName))
}
