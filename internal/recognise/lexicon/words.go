// Package lexicon says what a key or a label claims about its value: that it is a phone number,
// a person's name or other personal data, and how firmly. The words are in words.txt.
//
// [Parse] a key, and ask the enclosing [Scope] for its [Claim]. To package scorer, the sections are facts about a word.
package lexicon

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/mcphook/mcphook/internal/text/chars"
	"github.com/mcphook/mcphook/internal/text/dict"
)

var (
	//go:embed words.txt
	wordsFile string
	//go:embed translations.txt
	translationsFile string
)

// Traits is a set of the sections of words.txt, which explains each.
type Traits uint64

// The traits, in the order of sectionNames. The first twelve are in the order of the Kinds.
const (
	phone Traits = 1 << iota
	email
	address
	name
	id
	bank
	secret
	birthdate
	handle
	plate
	location
	device
	loose
	tentative
	anyName
	likelyName
	person
	party
	delivery
	personal
	self
	impersonal
	goods
	thing
	title
	which
	form
	machine
	position
	switched
	AddressPart
	addressLine
	locality
	namePart
	secretPart
	secretStore
	MessageID
	wrapper
	typed
	namesPair
	holdsPair
	NamesColumns
	HoldsRows
	other
	leads
	link
	Placeholder
	Prose
	DataType
	Boast
	Ordinary
	AmbiguousName
	Place
	Organisation
	Institution
	Directory
	Extension
	Particle
	ShortSurname
	plainSurname
	surname
	unknown // a qualifier that is in no section

	kinds = loose - 1
	names = name | anyName | likelyName
	// KeyWord is the traits of the words that keys are made of. The others describe values.
	KeyWord = Placeholder - 1
)

const sectionNames = `phone email address name id bank secret birthdate handle plate location device loose tentative any-name likely-name
	person party delivery personal self impersonal goods thing title which form machine position switch address-part address-line locality name-part
	secret-part secret-store message-id wrapper type names-pair holds-pair names-columns holds-rows other leads link
	placeholder prose data-type boast ordinary ambiguous-name place organisation institution directory extension particle short-surname plain-surname surname`

// Has reports whether t has any of some.
func (t Traits) Has(some Traits) bool { return t&some != 0 }

// Sections returns the names of the traits.
func (t Traits) Sections() (names []string) {
	for i, name := range strings.Fields(sectionNames) {
		if t>>i&1 != 0 {
			names = append(names, name)
		}
	}
	return names
}

// longestEntry bounds the bytes of an entry, and so the look-ups for one key.
const longestEntry = 48

type dictionary struct {
	traits *dict.Dict[Traits] // by entry, in lower case and without separators or digits
	// A bit for the last three bytes of each entry that can announce a value. It rules out most words without a look-up.
	endings filter
	// A bit for the first character of each surname that is likely to start a name.
	nameStarts filter
	// For the last two bytes of a word of a key, bit n is set if it has n+1 bytes.
	keyLengths [1 << 12]uint64
}

const filterBits = 18

type filter [1 << filterBits / 64]uint64

func (f *filter) add(slot uint32) { f[slot/64] |= 1 << (slot % 64) }

func (f *filter) has(slot uint32) bool { return f[slot/64]>>(slot%64)&1 != 0 }

var (
	loading sync.Once
	loaded  *dictionary
)

// load is called for most words of a text. Unlike what sync.OnceValue gives, it can be inlined.
func load() *dictionary {
	loading.Do(readWordFiles)
	return loaded
}

func readWordFiles() {
	d, all := new(dictionary), make(map[string]Traits, 1<<13)
	add := func(entry string, traits Traits) {
		word := string(fold(make([]byte, 0, longestEntry), entry))
		all[word] |= traits
		d.addToFilters(word, entry, traits)
	}
	// A key may have a small word after one of these: date_de_naissance.
	linked := strings.Fields(`numero numéro número num nro nom nome nombre data date fecha cuenta conta code codice código
		clave chave carta cartão tarjeta documento licencia título ligne plaque`)
	for entry, traits := range Entries {
		add(entry, traits)
		if first, second, found := strings.Cut(entry, "_"); found && traits.Has(kinds|personal) && slices.Contains(linked, first) {
			for _, link := range [...]string{"de", "di", "do", "da", "du"} {
				add(first+link+second, traits)
			}
		}
	}
	d.traits, loaded = dict.New(all), d
}

// addToFilters takes an entry as the dictionary spells it, and as it is written.
func (d *dictionary) addToFilters(word, entry string, traits Traits) {
	if n := len(word); traits.Has(KeyWord) && n >= 2 {
		d.keyLengths[pairSlot(word[n-2], word[n-1])] |= 1 << (n - 1)
	}
	if traits.Has(plainSurname) && len(word) >= HanSize {
		d.nameStarts.add(endingSlot(word[:HanSize]))
	}
	if traits.Has(kinds|person|form) && len(word) >= 3 {
		d.endings.add(endingSlot(word))
		d.endings.add(endingSlot(entry))
	}
}

// Entries yields each entry of the word files, with the traits of its section.
func Entries(yield func(entry string, traits Traits) bool) {
	sections := strings.Fields(sectionNames)
	var traits Traits
	for _, file := range [...]string{wordsFile, translationsFile} {
		for line := range strings.Lines(file) {
			switch line[0] {
			case '#':
			case '[':
				traits = 0
				for section := range strings.FieldsSeq(strings.Trim(line, "[]\r\n")) {
					traits |= 1 << slices.Index(sections, section)
				}
			default:
				for entry := range strings.FieldsSeq(line) {
					if !yield(entry, traits) {
						return
					}
				}
			}
		}
	}
}

// unaccented has the plain letter for each of U+00C0 to U+00FF, or a space if it has none.
const unaccented = "aaaaaa ceeeeiiii nooooo ouuuuy  aaaaaa ceeeeiiii nooooo ouuuuy y"

// appendLetter appends r in lower case and without its accent.
func appendLetter(word []byte, r rune) []byte {
	if i := uint(r - 'À'); i < uint(len(unaccented)) && unaccented[i] != ' ' {
		return append(word, unaccented[i])
	}
	if r < '⺀' {
		r = unicode.ToLower(r)
	}
	return utf8.AppendRune(word, r)
}

// fold appends text as the dictionary spells it. It returns nothing if text has more than letters and separators.
func fold(word []byte, text string) []byte {
	for _, r := range text {
		switch {
		case chars.IsLetter(r):
			word = append(word, byte(r)|0x20)
		case r >= utf8.RuneSelf:
			word = appendLetter(word, r)
		case !chars.OneOf(r, " _-/.'"):
			return nil
		}
	}
	return word
}

func pairSlot(first, second byte) uint { return uint(first%64)*64 + uint(second%64) }

func endingSlot(text string) uint32 {
	n := len(text)
	return (uint32(text[n-3])<<16 | uint32(text[n-2])<<8 | uint32(text[n-1]) | 0x202020) * 0x9E3779B1 >> (32 - filterBits)
}

// wordEnds are the last byte of a word and the byte after it. Any character beyond ASCII counts as a word.
var wordEnds = func() *chars.Pairs {
	var continuing, beyondASCII []byte
	for c := byte(0xFF); c >= utf8.RuneSelf; c-- {
		if beyondASCII = append(beyondASCII, c); !utf8.RuneStart(c) {
			continuing = append(continuing, c)
		}
	}
	return chars.NewPairs(
		[2]string{chars.Upper + chars.Lower, chars.AllBut(string(continuing) + chars.Upper + chars.Lower + chars.Digits)},
		[2]string{string(beyondASCII), chars.AllBut(string(continuing))},
	)
}()

// NextLabelEnd returns the first offset after i at which a word of text ends as some label does, or len(text).
func NextLabelEnd(text string, i int) int {
	d := load()
	for i = wordEnds.Find(text, max(i, 2)) + 1; i < len(text); {
		if d.endings.has(endingSlot(text[i-3 : i])) {
			return i
		}
		if i+HanSize < len(text) && isWholeCharacter(chars.Four(text, i)) {
			i += HanSize
		} else {
			i = wordEnds.Find(text, i) + 1
		}
	}
	return len(text)
}

// isWholeCharacter reports whether four bytes are a character of three, and the start of the next.
func isWholeCharacter(four uint32) bool { return four&0xC0C0F0 == 0x8080E0 && four>>30 != 0b10 }

// LookUp returns the traits of text taken whole, in any case and with any separators.
func LookUp(text string) Traits {
	if len(text) > longestEntry {
		return 0
	}
	if isChinese(text) {
		return load().traits.Get(text)
	}
	var buf [longestEntry]byte
	return load().traits.GetBytes(fold(buf[:0], text))
}

// isChinese reports whether text has only characters from U+4000 to U+9FFF, which need no folding.
func isChinese(text string) bool {
	for len(text) >= HanSize && chars.StartsHan(text[0]) {
		text = text[HanSize:]
	}
	return text == ""
}

// HanSize is the length in bytes of an everyday Chinese character.
const HanSize = len("字")

// Surname returns the length in bytes of the Chinese surname that starts text, or 0.
func Surname(text string) int {
	for _, n := range [...]int{2 * HanSize, HanSize} {
		if len(text) >= n && LookUp(text[:n]).Has(surname) {
			return n
		}
	}
	return 0
}

// StartsName reports whether Chinese text that nothing sets apart is likely to start with a name.
func StartsName(text string) bool { return LikelySurname(text) > 0 }

// LikelySurname is [Surname] if text [StartsName], and otherwise 0.
func LikelySurname(text string) int {
	if len(text) < 2*HanSize || chars.StartsHan(text[0]) && !load().nameStarts.has(endingSlot(text[:HanSize])) {
		return 0
	}
	length, two := 2*HanSize, LookUp(text[:2*HanSize])
	traits := two
	if !two.Has(surname) {
		length, traits = HanSize, LookUp(text[:HanSize])
	}
	if !traits.Has(surname) || !traits.Has(plainSurname) || two.Has(Ordinary|KeyWord) {
		return 0
	}
	return length
}
