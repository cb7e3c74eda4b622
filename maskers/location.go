package maskers

import (
	"slices"

	"github.com/mcphook/mcphook/internal/recognise/fieldname"
)

// WithoutLogins returns the location with an index in place of each name that picks one person out of
// many, so that the [Location.Pattern] of $.users.rking.phone is $.users[*].phone. The last name stays,
// since a wildcard there would take in its siblings.
func (l Location) WithoutLogins() Location {
	general := slices.Clone(l)
	for i := 1; i < len(l)-1; i++ {
		if parent := l[i-1].Name; fieldname.IsKeyedByData(parent) && !fieldname.Public(parent, l[i].Name) {
			general[i] = Step{Index: 0}
		}
	}
	return general
}
