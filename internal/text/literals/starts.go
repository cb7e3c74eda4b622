package literals

import "github.com/mcphook/mcphook/internal/text/chars"

// Starts is a filter on the first four bytes of some strings, with which a search passes over most of a text.
type Starts [1 << 16]uint8 // 1 in each slot that is used

// A Hash gives the slot of four bytes.
type Hash struct {
	Salt, Multiplier uint64
	Ignored          uint32 // these bits, so that shorter strings can be looked for
}

// Slot returns that of the first four bytes of text.
func (h Hash) Slot(text string) uint16 { return h.of(chars.Four(text[:4], 0)) }

func (h Hash) of(four uint32) uint16 {
	return uint16((uint64(four|h.Ignored) ^ h.Salt) * h.Multiplier >> 48)
}

// Next returns the first offset from at whose slot is used, or stop. Four bytes must follow each offset before stop.
// It sees every byte of a reply, so it tests four offsets with one branch.
func (s *Starts) Next(h Hash, text string, at, stop int) int {
	if at >= stop {
		return stop
	}
	_, _ = s[0], text[at:stop+3] // these stand for all the checks below
	for ; at+4 <= stop; at += 4 {
		if s[h.of(chars.Four(text, at))]|s[h.of(chars.Four(text, at+1))]|s[h.of(chars.Four(text, at+2))]|s[h.of(chars.Four(text, at+3))] != 0 {
			break
		}
	}
	for at < stop && s[h.of(chars.Four(text, at))] == 0 {
		at++
	}
	return at
}
