package playground

import (
	"github.com/mcphook/mcphook/internal/policy"
	"github.com/mcphook/mcphook/internal/policy/rulesfile"
	"github.com/mcphook/mcphook/internal/policy/trial"
	"github.com/mcphook/mcphook/maskers"
)

// A subject is the value that a click is about. The page sends it back as it got it.
// For text that the author has selected by dragging, there is only Text.
type subject struct {
	Text     string           `json:"text"`
	At       *position        `json:"at,omitempty"`
	Path     maskers.Location `json:"path,omitempty"`
	Label    string           `json:"label,omitempty"`
	Kind     string           `json:"kind,omitempty"`     // of data, such as phone
	Detector string           `json:"detector,omitempty"` // the one that found it
	IsSpan   bool             `json:"span,omitempty"`     // a finder picked it out of a text
}

// A position is where a value is in the sample, which no rule changes.
type position struct{ Doc, DocBytes, Start, End int }

func positionOf(c *policy.Change) *position { return &position{c.Doc, len(c.Piece), c.Start, c.End} }

func (s subject) isTouchedBy(c *policy.Change) bool {
	if s.At == nil {
		return c.Before == s.Text
	}
	inSameDoc := c.Doc == s.At.Doc && len(c.Piece) == s.At.DocBytes
	return inSameDoc && c.Start < s.At.End && s.At.Start < c.End
}

// decidedBy returns the entry that has the last word on the subject, if that is the one with this text.
// Otherwise it returns the rival that takes the subject first, if there is one.
func (s subject) decidedBy(entry string, masked trial.Masked) (winner, rival *rulesfile.Source) {
	for i := range masked.Changes {
		switch c := &masked.Changes[i]; {
		case !s.isTouchedBy(c):
		case c.Written.Text == entry:
			winner = c.Written
		case c.Before == s.Text:
			return nil, c.Written
		default:
			rival = c.Written
		}
	}
	return winner, rival
}

// revealed counts the places in which each value was hidden before a change of rules, and is no longer hidden whole.
func revealed(before, after trial.Masked) map[string]int {
	type place struct{ path, value string }
	hidden := map[place]int{}
	count := func(masked trial.Masked, by int) {
		for i := range masked.Changes {
			if c := &masked.Changes[i]; kindOf(c) != kept {
				hidden[place{c.Path.String(), c.Before}] += by
			}
		}
	}
	count(before, 1)
	count(after, -1)
	places := map[string]int{}
	for p, n := range hidden {
		if n > 0 {
			places[p.value] += n
		}
	}
	return places
}
