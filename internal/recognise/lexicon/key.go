package lexicon

import (
	"math/bits"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mcphook/mcphook/internal/text/chars"
)

// A Key is the end of a key or a label, cut into phrases.
type Key struct {
	text    [64]byte // in lower case, and without accents, separators or digits
	size    int
	starts  uint64 // bit i is set if a word starts at text[i]
	phrases [8]Phrase
	count   int
}

// A Phrase is an entry of the lexicon, or else one unknown word, which has no traits.
type Phrase struct {
	Traits     Traits
	start, end uint8
}

// IsThing reports whether the phrase is one for a thing with a name of its own.
func (p Phrase) IsThing() bool { return p.Traits.Has(thing) }

// Letters returns all the letters of the key.
func (k *Key) Letters() []byte { return k.text[:k.size] }

// Word returns the letters of one of its phrases.
func (k *Key) Word(p Phrase) []byte { return k.text[p.start:p.end] }

// Phrases returns the head first, and then what qualifies it: name and customer, for customer_name as for nome_do_cliente.
func (k *Key) Phrases() []Phrase { return k.phrases[:k.count] }

// Split reads a key in any case and separator style.
func (k *Key) Split(key string) {
	if *k = (Key{}); strings.LastIndexByte(key, '@') > 0 {
		return // a package and its version, or a mailbox
	}
	k.readWords(key)
	for end := k.size; end > 0 && k.count < len(k.phrases); k.count++ {
		p := k.phraseBefore(end)
		k.phrases[k.count], end = p, int(p.start)
	}
	if k.count > 1 && k.startsWithHead() {
		if slices.Reverse(k.Phrases()); k.phrases[k.count-1].Traits == 0 && k.phrases[0].Traits.Has(phone|address|id|plate) {
			k.phrases[0].Traits |= tentative // it may be English after all: Portable Charger
		}
		k.count = len(slices.DeleteFunc(k.Phrases(), func(p Phrase) bool { return p.Traits == link }))
	}
}

// startsWithHead is true of nome_cliente and address_of_owner, and false of endereco_cidade.
func (k *Key) startsWithHead() bool {
	first, second, last := k.phrases[k.count-1].Traits, k.phrases[k.count-2].Traits, k.phrases[0].Traits
	if first.Has(kinds) && last.Has(thing|typed|other|form|AddressPart|kinds) && !second.Has(link) {
		return false
	}
	// A longer run of words is a sentence, whose last words are its label.
	return k.count <= 4 && (first.Has(leads) || first.Has(kinds|names) && second.Has(link) && k.count > 2)
}

func (k *Key) readWords(key string) {
	if i := remark(key); i > 0 {
		key = key[:i]
	}
	key = key[max(0, len(key)-len(k.text)):]
	previous := ' '
	for i, size := 0, 0; i < len(key); i += size {
		var r rune
		switch r, size = chars.First(key[i:]); {
		case chars.IsLetter(r):
			endsAcronym := i+1 < len(key) && chars.IsLower(key[i+1])
			k.mark(previous == ' ' || chars.IsUpper(r) && (endsAcronym || unicode.IsLower(previous)))
			k.text[k.size], previous = byte(r)|0x20, r
			k.size++
		case r < utf8.RuneSelf || !chars.IsHan(r) && !unicode.In(r, unicode.L, unicode.M) || k.size+utf8.RuneLen(r) > len(k.text):
			previous = ' '
		case r >= '⺀': // Chinese has no spaces, so any character may start a word
			k.mark(true)
			k.size, previous = k.size+utf8.EncodeRune(k.text[k.size:], r), ' '
		default:
			k.mark(previous == ' ' || unicode.IsUpper(r) && unicode.IsLower(previous))
			k.size, previous = min(len(k.text), len(appendLetter(k.text[:k.size], r))), r
		}
	}
}

// remark returns where the brackets of a key such as "Phone (home)" open, or -1.
func remark(key string) int {
	if strings.HasSuffix(key, ")") || strings.HasSuffix(key, "）") {
		return strings.LastIndexAny(key, "(（")
	}
	return -1
}

func (k *Key) mark(start bool) {
	if start {
		k.starts |= 1 << k.size
	}
}

// phraseBefore returns the longest known phrase that ends at end, or else the word that does.
func (k *Key) phraseBefore(end int) Phrase {
	word, known := max(0, bits.Len64(k.starts&(1<<end-1))-1), k.mayBeKnown(end)
	for starts := k.starts & known; starts != 0; starts &= starts - 1 {
		i := bits.TrailingZeros64(starts)
		if traits := k.singular(i, end); traits != 0 {
			return Phrase{traits, uint8(i), uint8(end)}
		}
	}
	// A word may be two run together. Both must be known, which homephone's are and microphone's are not,
	// unless the second is too long to be there by chance, as in notfalltelefon.
	const unmistakable = 7
	for i := word + 2; i <= end-2; i++ {
		if known>>i&1 == 0 {
			continue
		}
		traits := k.singular(i, end)
		if !traits.Has(kinds | names | form | wrapper | AddressPart) {
			continue
		}
		if first := k.singular(word, i); first&^link != 0 || end-i >= unmistakable && traits.Has(phone|birthdate|id) {
			return Phrase{traits, uint8(i), uint8(end)}
		}
	}
	return Phrase{0, uint8(word), uint8(end)}
}

// mayBeKnown has a bit for each offset from which the text up to end may be an entry, by its length and its last two bytes.
func (k *Key) mayBeKnown(end int) uint64 {
	lengths := ^uint64(0)
	if end >= 2 && k.text[end-1] != 's' { // which may make a plural
		lengths = load().keyLengths[pairSlot(k.text[end-2], k.text[end-1])] | 1
	}
	return bits.Reverse64(lengths) >> (64 - end)
}

// singular returns the traits of text[start:end], which may be a plural.
func (k *Key) singular(start, end int) Traits {
	d, word := load().traits, k.text[start:end]
	t := d.GetBytes(word) & KeyWord
	if n := len(word); t == 0 && n > 3 && word[n-1] == 's' {
		t = d.GetBytes(word[:n-1]) & KeyWord
		if t == 0 && string(word[n-3:]) == "ses" {
			t = d.GetBytes(word[:n-2]) & KeyWord
		}
	}
	return t
}

// Knows reports whether every word of a key is in the lexicon: "Customer email" is, and "Amy Li email" is not.
func Knows(key string) bool {
	var k Key
	if len(key) > len(k.text) || remark(key) >= 0 {
		return false
	}
	k.Split(key)
	return k.count > 0 && !slices.ContainsFunc(k.Phrases(), func(p Phrase) bool { return p.Traits == 0 })
}

// ListsPeople reports whether a key is a plural such as users or active_members.
func ListsPeople(key string) bool {
	return strings.HasSuffix(key, "s") && Parse(key).Is(person|party)
}
