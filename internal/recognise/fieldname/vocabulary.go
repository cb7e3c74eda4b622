package fieldname

import (
	_ "embed"
	"encoding/binary"
	"hash/crc32"
	"sort"
	"strings"
	"sync"

	"github.com/mcphook/mcphook/internal/recognise/lexicon"
)

var (
	// everyday holds the sorted hashes of common English and Chinese words that are not people's names.
	// "go run ./internal/cmd/fieldwords" writes it.
	//go:embed everyday.bin
	everyday []byte
	//go:embed words.txt
	wordsFile string
)

// HashBytes is the size of one word in everyday.bin, which is big-endian.
const HashBytes = 4

// Hash is how everyday.bin holds a word in lower case.
func Hash(word string) uint32 { return crc32.ChecksumIEEE([]byte(word)) }

func isEveryday(word string) bool {
	at := func(i int) uint32 { return binary.BigEndian.Uint32(everyday[i*HashBytes:]) }
	hash, count := Hash(word), len(everyday)/HashBytes
	i := sort.Search(count, func(i int) bool { return at(i) >= hash })
	return i < count && at(i) == hash
}

// sectionOf gives the section of words.txt that a word is in.
var sectionOf = sync.OnceValue(func() map[string]string {
	sections, section := map[string]string{}, ""
	for line := range strings.Lines(wordsFile) {
		line, _, _ = strings.Cut(line, "#")
		for entry := range strings.FieldsSeq(line) {
			if entry[0] == '[' {
				section = entry
			} else {
				sections[entry] = section
			}
		}
	}
	return sections
})

func isFieldWord(word string) bool { return sectionOf()[word] == "[field]" }

func listsPeople(word string) bool { return sectionOf()[word] == "[people]" }

// isWord takes the words of keys from the lexicon too, which has them in more languages.
func isWord(word string) bool {
	return sectionOf()[word] != "" || isEveryday(word) || lexicon.LookUp(word).Has(lexicon.KeyWord)
}
