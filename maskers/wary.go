package maskers

import "slices"

// Wary reports whether the set means to leave nothing personal in a reply: it has the built-in rules, or is an allow-list,
// which masks all of $. An sdk handler then withholds the media that no rule can read, and refuses garbled text.
func (s *RuleSet) Wary() bool {
	return slices.ContainsFunc(s.rules, func(r Rule) bool {
		masksAll := r.Find == nil && slices.Contains([]string{"$", "$.*", "$..*", "$[*]"}, r.Path)
		return r.With != Keep && (r.builtin || masksAll)
	})
}
