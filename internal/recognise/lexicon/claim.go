package lexicon

// Kind is a kind of personal data.
type Kind uint8

// The kinds.
const (
	None Kind = iota
	Phone
	Email
	Address
	Name
	ID   // a number that a government, an insurer or a hospital gives a person
	Bank // card or account number
	Secret
	Birthdate
	Handle   // chat account
	Plate    // a vehicle's
	Location // coordinates
	Device   // the serial number of a phone or a network card
	Kinds    // how many there are, with None
)

// Claim is what the keys around a value say that it is.
type Claim struct {
	Kind Kind
	// Firm is set if they leave no doubt, as password does. Otherwise they only hint, as owner and token do, and the scorer decides.
	Firm  bool
	Loose bool // such a key now and then holds only the name or the place of the value
	Part  bool // it is one part of an address or a date, and so may be a bare number
}

// Scope is what the enclosing keys say for certain about an object. It is comparable, and the zero Scope is the root.
type Scope struct {
	kind  Kind // the object is an address, a phone, a name... in parts
	every bool // all of its members are of that kind
}

// SecretStore is the scope inside the data of a Kubernetes Secret.
var SecretStore = Scope{kind: Secret, every: true}

// Enter returns the scope inside an object that is the value of key t. Arrays are transparent.
func (s Scope) Enter(t Term) Scope {
	switch c := s.Claim(t); {
	case c.Firm:
		return Scope{kind: c.Kind, every: c.Kind == Birthdate}
	case t.head.Has(names) && (t.qualifier == 0 || t.Kind() == Name):
		return Scope{kind: Name}
	case s.Continues(t):
		return s
	}
	return Scope{}
}

// Continues reports whether an object under key t is more of the same value, as a Notion page's name.title.text is.
func (s Scope) Continues(t Term) bool {
	return s.kind != None && t.qualifier == 0 && t.head.Has(wrapper|form|which|title) && !t.head.Has(kinds|person|thing)
}

// Claim returns what a string or number under key t is said to be, directly or in an array.
func (s Scope) Claim(t Term) Claim {
	switch k := t.Kind(); {
	case s.every && (s.kind == Secret || !t.head.Has(locality|thing)):
		return Claim{Kind: s.kind, Firm: true, Part: true}
	case k == Address && t.qualifier == 0 && (s.kind == Email || s.kind == Phone):
		return Claim{Kind: s.kind, Firm: true}
	case k != None:
		return Claim{Kind: k, Firm: t.head.Has(kinds) && !t.head.Has(tentative), Loose: t.head.Has(loose), Part: t.head.Has(AddressPart)}
	case t.qualifier.Has(switched):
		return Claim{}
	case s.holds(t):
		doubtful := s.kind == Name && !t.head.Has(namePart) || s.kind == Secret && t.head.Has(secretPart)
		return Claim{Kind: s.kind, Firm: !doubtful, Loose: true, Part: true}
	case t.head.Has(person|party|names) && !t.NamesThing() && !t.qualifier.Has(machine):
		return Claim{Kind: Name}
	}
	return Claim{}
}

// holds reports whether key t holds the substance of an object in parts, not its type, id or country.
func (s Scope) holds(t Term) bool {
	parts := [Kinds]Traits{Address: AddressPart, Name: namePart, Secret: secretPart}[s.kind]
	return s.kind != None && t.head.Has(form|which|parts) && (t.qualifier == 0 || t.qualifier.Has(form|AddressPart|namePart))
}
