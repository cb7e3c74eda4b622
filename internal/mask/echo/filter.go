package echo

import (
	"bytes"
	"math/bits"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Filter tells cheaply which values a reply cannot be repeating. A saved file may have restored a hundred
// thousand, and the reply is usually one line.
type Filter struct {
	grams []uint64 // a bit for every three and every four bytes of the reply, in lower case
	shift int
	// These say that the reply has escapes behind which any letter, or any letter outside ASCII, may be.
	hidesAny, hidesWide bool
}

var escapedASCII, escapedWide = regexp.MustCompile(`\\u00(?:3\d|[4-7])`), regexp.MustCompile(`\\u|%[c-f][0-9a-f]%`)

// NewFilter reads the JSON values of a reply.
func NewFilter(docs [][]byte) *Filter {
	size := 256
	for _, doc := range docs {
		size += len(doc)
	}
	width := min(bits.Len(uint(size))+4, 27)
	f := &Filter{grams: make([]uint64, 1<<width/64), shift: 32 - width}
	for _, doc := range docs {
		doc = bytes.ToLower(doc)
		if bytes.Contains(doc, []byte(`\u`)) || bytes.IndexByte(doc, '%') >= 0 {
			f.hidesAny, f.hidesWide = f.hidesAny || hidesLetters(doc), f.hidesWide || escapedWide.Match(doc)
		}
		var window uint32
		for _, c := range doc {
			window = window<<8 | uint32(c)
			for _, gram := range [...]uint32{window, window & 0xffffff} {
				word, bit := f.place(gram)
				*word |= bit
			}
		}
	}
	return f
}

func hidesLetters(doc []byte) bool {
	return bytes.Contains(doc, []byte(`\u00`)) && escapedASCII.Match(doc)
}

func (f *Filter) place(gram uint32) (*uint64, uint64) {
	hash := gram * 0x9e3779b1 >> f.shift
	return &f.grams[hash/64], 1 << (hash % 64)
}

// MayRepeat is false only if the reply holds none of a value's Spellings and Variants. No spelling changes a run of
// letters and digits, so the reply must hold each such run of some line.
func (f *Filter) MayRepeat(value string, number bool) bool {
	if f.hidesAny {
		return true
	}
	if number && len(value) > 1 { // as a float, it has a point after its first digit, and may be rounded
		value = strings.TrimRight(value[1:min(len(value), 8)], "0")
	}
	for line := range strings.Lines(strings.ToLower(value)) {
		if f.holdsRuns(line) {
			return true
		}
	}
	return value == ""
}

func (f *Filter) holdsRuns(line string) bool {
	var window uint32
	length := 0
	for i, r := range line + " " {
		isWide := r >= utf8.RuneSelf
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) || isWide && f.hidesWide {
			if word, bit := f.place(window & 0xffffff); length == 3 && *word&bit == 0 {
				return false
			}
			length = 0
			continue
		}
		for _, c := range []byte(line[i : i+utf8.RuneLen(r)]) {
			window, length = window<<8|uint32(c), length+1
			if word, bit := f.place(window); length >= 4 && *word&bit == 0 {
				return false
			}
		}
	}
	return true
}
