package main

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mcphook/mcphook/internal/recognise/names/latin"
)

// The public lists have only English words, so any other language's would pass for rare names.
// XLM-RoBERTa's tokenizer has the commonest words of a hundred languages.

const tokenizerSum = "a898ea75433890f6610f4e470b8ebeb0c21dce5c8dd61f892eb09eb5919d2e2c"

// A vocabulary has the logarithm of the frequency of each word in Latin letters, as it is capitalised.
type vocabulary map[string]float64

type piece struct {
	text      string
	frequency float64
}

func (p *piece) UnmarshalJSON(data []byte) error {
	return json.Unmarshal(data, &[]any{&p.text, &p.frequency})
}

func readVocabulary(tokenizer string) (vocabulary, error) {
	data, err := os.ReadFile(tokenizer)
	if err != nil {
		return nil, err
	}
	if sum := fmt.Sprintf("%x", sha256.Sum256(data)); sum != tokenizerSum {
		return nil, fmt.Errorf("%s has the checksum %s, not %s", tokenizer, sum, tokenizerSum)
	}
	var file struct{ Model struct{ Vocab []piece } }
	if err := json.Unmarshal(data, &file); err != nil {
		return nil, err
	}
	words := vocabulary{}
	for _, p := range file.Model.Vocab {
		word, startsWord := strings.CutPrefix(p.text, "▁")
		isLatin := !strings.ContainsFunc(word, func(r rune) bool { return !unicode.Is(unicode.Latin, r) })
		if startsWord && isLatin && utf8.RuneCountInString(word) > 1 {
			words[word] = p.frequency
		}
	}
	return words, nil
}

// addForeign classifies the words that are neither English nor chiefly names.
func (l listings) addForeign(words vocabulary) {
	for word := range words {
		l.update(word, func(w *latin.Listing) {
			if w.Class != latin.Unclassed || w.Common || w.Given >= 4 || w.Surname >= 5 {
				return
			}
			if w.Given+w.Surname == 0 || words.isChieflySmall(word) {
				w.Class = latin.Foreign
			}
		})
	}
}

// isChieflySmall is true of a word that is seldom capitalised, as a name always is.
func (v vocabulary) isChieflySmall(word string) bool {
	capital, isCapitalised := v[capitalise(word)]
	return !isCapitalised || v[word] > capital+0.7
}

// foreignWords returns those that are written in small letters, or else those with a capital, the commonest first.
func (v vocabulary) foreignWords(l listings, small bool) []string {
	words := slices.DeleteFunc(slices.Sorted(maps.Keys(v)), func(word string) bool {
		lower := strings.ToLower(word)
		return l[lower].Class != latin.Foreign || small != (word == lower)
	})
	slices.SortStableFunc(words, func(a, b string) int { return cmp.Compare(v[b], v[a]) })
	return words
}
