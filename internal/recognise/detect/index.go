package detect

import (
	"strings"

	"github.com/mcphook/mcphook/internal/text/chars"
)

// formatIndex finds the few shapes that can begin at a word, so that the size of the table costs no time.
type formatIndex struct {
	// A shape that opens with fixed text is filed under a hash of its first three bytes.
	byPrefix [1 << prefixBits]uint16 // an index into groups, where 0 is empty
	groups   [][]shape
	// The rest are tried on a word that has the right length and the right byte after it.
	unprefixed  []shape
	wordLengths [256]uint64 // for each following byte, one bit for each length
}

const prefixSize, prefixBits = 3, 14

const shortestSecret = 16

// prefixSlot hashes the first three bytes of text by Knuth's multiplicative method.
func prefixSlot(text string) uint32 {
	return (uint32(text[2])<<16 | uint32(text[1])<<8 | uint32(text[0])) * 2654435761 >> (32 - prefixBits)
}

func newFormatIndex(table string) *formatIndex {
	index := &formatIndex{groups: make([][]shape, 1)}
	for line := range strings.Lines(table) {
		if notations, ok := strings.CutPrefix(line, "  shape "); ok {
			for notation := range strings.FieldsSeq(notations) {
				for _, choice := range expandChoices(notation) {
					index.add(parseShape(choice))
				}
			}
		}
	}
	return index
}

func (x *formatIndex) add(parts shape) {
	switch first := parts[0]; {
	case len(first.text) >= prefixSize:
		x.file(first.text, parts)
	case first.text != "":
		for c, member := range first.alphabet {
			if member {
				x.file(first.text+string(rune(c)), parts)
			}
		}
	default:
		x.unprefixed = append(x.unprefixed, parts)
		text := parts[1].text
		inWord := chars.Alnum.Skip(text, 0)
		for size := first.least; size <= first.most; size++ {
			x.wordLengths[text[inWord]] |= 1 << (size + inWord)
		}
	}
}

func (x *formatIndex) file(prefix string, parts shape) {
	slot := &x.byPrefix[prefixSlot(prefix)]
	if *slot == 0 {
		*slot, x.groups = uint16(len(x.groups)), append(x.groups, nil)
	}
	x.groups[*slot] = append(x.groups[*slot], parts)
}

// mayStart is a quick test of whether any shape can begin text, whose first word has the given size.
func (x *formatIndex) mayStart(text string, size int) bool {
	return len(text) >= shortestSecret && (x.byPrefix[prefixSlot(text)] != 0 || x.mayStartUnprefixed(text, size))
}

func (x *formatIndex) mayStartUnprefixed(text string, size int) bool {
	return size < len(text) && x.wordLengths[text[size]]>>uint(size)&1 != 0
}
