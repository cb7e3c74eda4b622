package wrap

import "slices"

// A value is a part of a configuration, with its place in the text.
type value struct {
	kind       kind
	start, end int
	next       int // where the text goes on, after any space and comments
	text       string
	members    []member
	elements   []*value
}

type kind int

const (
	otherKind kind = iota
	stringKind
	listKind
	objectKind
	trueKind
)

type member struct {
	name  string
	value *value
	form  form
	// A TOML key may have several names, as in crm.command. The member's own is the last.
	keyStart, nameStart, keyEnd int
}

// A form is the syntax in which a member is written.
type form int

const (
	inJSON    form = iota
	inBraces       // of a TOML inline table
	onOwnLine      // in TOML
)

// These read a missing value, or one of another kind, as empty.

func (v *value) is(k kind) bool { return v != nil && v.kind == k }

func (v *value) String() string {
	if v == nil {
		return ""
	}
	return v.text
}

func (v *value) list() []*value {
	if v == nil {
		return nil
	}
	return v.elements
}

// member returns the last member of that name, which is the one that clients read.
func (v *value) member(name string) member {
	if v != nil {
		for _, m := range slices.Backward(v.members) {
			if m.name == name {
				return m
			}
		}
	}
	return member{}
}

func (v *value) get(path ...string) *value {
	for _, name := range path {
		v = v.member(name).value
	}
	return v
}
