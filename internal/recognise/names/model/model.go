// Package model is the format of the name model, and the arithmetic that finding and training share.
//
// Every section has a fixed size, so the embedded bytes are used in place, with nothing to load.
package model

// Model is the bytes of a model file.
type Model string

// The number of entries in each section.
const (
	TableSlots = 520_000 // in each word table
	Weights    = 1 << weightBits
	Trigrams   = 1 << trigramBits
	Characters = 0xA000 - FirstCharacter
)

const (
	// FirstCharacter is the first Chinese character that the model describes.
	FirstCharacter = 0x4E00
	// WeightScale is the stored weight that multiplies the odds by e.
	WeightScale = 32

	weightBits    = 20
	trigramBits   = 16
	slotSize      = 4 // a fingerprint and a value, of 16 bits each
	characterSize = 8
)

// Table is a hash table of words. It keeps a fingerprint of each, not its letters.
type Table int

// Where each section starts.
const (
	LatinWords   Table = 0
	HanWords     Table = TableSlots * slotSize
	charactersAt       = 2 * TableSlots * slotSize
	trigramsAt         = charactersAt + Characters*characterSize
	weightsAt          = trigramsAt + Trigrams
	size               = weightsAt + Weights
)

// Hash identifies a word. The zero value is the empty word.
type Hash uint64

const golden = 0x9E3779B97F4A7C15

// Add returns the hash of the word with r appended.
func (h Hash) Add(r rune) Hash { return (h>>29 ^ h ^ Hash(r)) * golden }

func (h Hash) place() (slot int, fingerprint uint16) {
	return int(h >> 32 * TableSlots >> 32), uint16(h>>16) | 1
}

// Lookup returns what the table holds for a word, or 0.
func (m Model) Lookup(t Table, word Hash) uint16 {
	slot, fingerprint := word.place()
	table := m[t : t+TableSlots*slotSize]
	for rest := table[slot*slotSize:]; ; rest = table {
		for ; len(rest) >= slotSize; rest = rest[slotSize:] {
			entry := uint32(rest[0]) | uint32(rest[1])<<8 | uint32(rest[2])<<16 | uint32(rest[3])<<24
			if uint16(entry) == fingerprint || entry == 0 {
				return uint16(entry >> 16)
			}
		}
	}
}

// Cost is minus the logarithm of a probability, times CostScale.
type Cost = uint8

const (
	// CostScale is the cost of a probability of 1/e.
	CostScale = 8
	// Never is the cost of what does not happen.
	Never Cost = 255
)

// Character is what the model knows of a Chinese character.
type Character struct {
	Word, Tag            uint8 // its cost and part of speech as a word by itself
	Surname              Cost
	GivenFirst, GivenEnd Cost   // as the first of two in a given name, and as the last or only one
	Foreign              Cost   // in a foreign name, spelled by sound
	Simplified           uint16 // its simplified form, or itself
}

// Describe sets c to what is known of r, which must be one of the Characters from FirstCharacter on.
// It writes in place because copying a struct that was just built byte by byte stalls the processor.
func (m Model) Describe(r rune, c *Character) {
	at := charactersAt + int(r-FirstCharacter)*characterSize
	b := m[at : at+characterSize]
	c.Word, c.Tag, c.Surname, c.GivenFirst, c.GivenEnd, c.Foreign = b[0], b[1], b[2], b[3], b[4], b[5]
	c.Simplified = uint16(b[6]) | uint16(b[7])<<8
}

// TrigramIndex returns the entry for three letters, which are the low bytes of letters.
func TrigramIndex(letters uint32) int {
	return int(uint64(letters&0xFFFFFF) * golden >> (64 - trigramBits))
}

// Trigram returns how much more often three letters occur in names than in other words, as a difference of costs.
func (m Model) Trigram(letters uint32) int { return int(int8(m[trigramsAt+TrigramIndex(letters)])) }

// A Feature is one fact about a candidate, hashed.
type Feature uint64

// Pair returns the fact that both a and b hold.
func Pair[A, B ~uint8 | ~uint16 | ~uint64 | ~int](a A, b B) Feature {
	return Feature(a)*0xD6E8FEB86659FD93 + Feature(b)
}

// A Script keeps the features of one kind of name apart from those of the other, which have the same positions.
type Script Feature

// The scripts.
const (
	Latin Script = 0
	Han          = ^Latin
)

// weightIndex tells features apart by their position in a candidate's list, so they need no names.
func weightIndex(script Script, position int, f Feature) int {
	return int(((f^Feature(script))*golden>>(64-weightBits) + Feature(position)*8191) % Weights)
}
