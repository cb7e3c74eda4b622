package main

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/mcphook/mcphook/internal/recognise/names/latin"
	"github.com/mcphook/mcphook/internal/recognise/names/model"
)

// listings holds what the lists say of each word, in small letters and without apostrophes.
type listings map[string]latin.Listing

// classLists names the list in en_words.txt of each class, from latin.Determiner on.
var classLists = strings.Fields(`determiner preposition pronoun conjunction auxiliary adverb title role relative greeting
	farewell deed contact label chatter calendar nationality organisation landmark thing brand technical place particle suffix`)

var withoutApostrophes = strings.NewReplacer("'", "", "’", "")

// update changes the listing of a word, and of its spelling without accents.
func (l listings) update(word string, change func(*latin.Listing)) {
	word = strings.ToLower(withoutApostrophes.Replace(word))
	if word == "" || strings.ContainsAny(word, " -.") {
		return
	}
	bare := strings.Map(func(r rune) rune {
		if unicode.IsMark(r) {
			return -1
		}
		return r
	}, norm.NFD.String(word))
	for _, spelling := range slices.Compact([]string{word, bare}) {
		listing := l[spelling]
		change(&listing)
		l[spelling] = listing
	}
}

func (l listings) classify(word string, class latin.Class) {
	l.update(word, func(w *latin.Listing) { w.Class = cmp.Or(w.Class, class) })
}

// rank is 7 for a position before the first limit, 6 before the second, and so on.
func rank(position int, limits ...int) uint8 {
	i, _ := slices.BinarySearch(limits, position+1)
	return uint8(7 - i)
}

func latinListings(d *data, g *grammar) listings {
	l := listings{}
	l.addNames(d, func(w *latin.Listing) *uint8 { return &w.Given }, "intl_first", "faker_first", "intl_first_libpostal", "intl_first_smashew")
	l.addNames(d, func(w *latin.Listing) *uint8 { return &w.Surname }, "intl_last", "faker_last", "intl_last_libpostal")
	for _, list := range []string{"en_first_ssa", "en_first_census1990"} {
		for i, name := range d.list(list) {
			l.update(name, func(w *latin.Listing) { w.Given = max(w.Given, rank(i, 250, 800, 1800, 3200)) })
		}
	}
	for i, name := range d.list("en_last_census1990") {
		l.update(name, func(w *latin.Listing) { w.Surname = max(w.Surname, rank(i, 300, 1500, 5000, 12000, 25000, 50000)) })
	}
	const common = 4 // the least rank that counts as that
	for _, name := range g.lists["more given names"] {
		l.update(name, func(w *latin.Listing) { w.Given = max(w.Given, common) })
	}
	for _, name := range g.lists["more surnames"] {
		l.update(name, func(w *latin.Listing) { w.Surname = max(w.Surname, common) })
	}
	for i, line := range d.list("en_wordfreq") {
		l.update(strings.Fields(line)[0], func(w *latin.Listing) {
			w.Frequency = max(w.Frequency, rank(i, 500, 1500, 4000, 10000, 22000, 45000))
		})
	}
	for _, word := range d.list("en_scowl") {
		lower := word == strings.ToLower(word)
		l.update(word, func(w *latin.Listing) { w.Common, w.Proper = w.Common || lower, w.Proper || !lower })
	}
	for i, list := range classLists {
		for _, word := range g.lists[list] {
			l.classify(word, latin.Determiner+latin.Class(i))
		}
	}
	l.addPinyin(d)
	for i, town := range d.list("faker_place") {
		if isKnownTown(i) {
			l.classify(town, latin.Town)
		}
	}
	l.addForeign(d.words)
	return l
}

// addNames ranks names by how many of the lists have them. The first list is of the commonest, and counts for more.
func (l listings) addNames(d *data, field func(*latin.Listing) *uint8, lists ...string) {
	for i, list := range lists {
		seen, points := listings{}, uint8(1)
		if i == 0 {
			points = 3
		}
		for _, name := range d.list(list) {
			for _, part := range strings.FieldsFunc(name, func(r rune) bool { return r == ' ' || r == '-' }) {
				seen.update(part, func(*latin.Listing) {})
			}
		}
		for name := range seen {
			listing := l[name]
			*field(&listing) = min(*field(&listing)+points, 5)
			l[name] = listing
		}
	}
}

// pinyin returns each character's syllable.
func pinyin(d *data) map[rune]string {
	syllables := map[rune]string{}
	for _, line := range d.list("zh_pinyin") {
		character, syllable, _ := strings.Cut(line, " ")
		syllables[[]rune(character)[0]] = strings.NewReplacer("ü", "u", "v", "u").Replace(syllable)
	}
	return syllables
}

func (l listings) addPinyin(d *data) {
	const commonSurnames = 250
	syllables, given := pinyin(d), map[string]bool{}
	for _, line := range d.list("zh_surnames")[:commonSurnames] {
		l.classify(spell(syllables, strings.Fields(line)[0], ""), latin.PinyinSurname)
	}
	for _, character := range d.list("zh_given_chars") {
		given[spell(syllables, character, "")] = true
	}
	for _, syllable := range []string{"xiao", "guo", "jian", "zhi", "de", "da"} {
		given[syllable] = true
	}
	for first := range given {
		for second := range given {
			// An English word or a Western name that happens to be two syllables stays what it is.
			if w := l[first+second]; !w.Common && !w.Proper && w.Given < 4 && w.Surname < 4 {
				l.classify(first+second, latin.PinyinGiven)
			}
		}
	}
}

func spell(syllables map[rune]string, characters, separator string) string {
	var parts []string
	for _, r := range characters {
		parts = append(parts, cmp.Or(syllables[r], "yi"))
	}
	return strings.Join(parts, separator)
}

// writePhrases lists the neighbouring words of brands and places.
func writePhrases(b *model.Builder, d *data, g *grammar) error {
	phrases := slices.Concat(g.lists["namesake"], g.lists["compound place"])
	for i, town := range d.list("faker_place") {
		if isKnownTown(i) {
			phrases = append(phrases, town)
		}
	}
	seen := map[model.Hash]bool{}
	for _, phrase := range phrases {
		words := strings.Fields(strings.TrimSuffix(phrase, "'s"))
		for i := 1; i < len(words); i++ {
			hash := latin.PhraseHash(latin.HashOf(words[i-1]), latin.HashOf(words[i]))
			if seen[hash] {
				continue
			}
			seen[hash] = true
			if err := b.SetWord(model.LatinWords, hash, 1); err != nil {
				return err
			}
		}
	}
	return nil
}

// isKnownTown picks half of the list. The other half teaches the model about towns that it does not know.
func isKnownTown(position int) bool { return position%2 == 0 }

// writeLatin writes the word table, and how much each three letters sound like a name.
func writeLatin(b *model.Builder, l listings) error {
	words := slices.SortedFunc(maps.Keys(l), func(x, y string) int {
		return cmp.Or(cmp.Compare(l[y].Frequency, l[x].Frequency), cmp.Compare(x, y))
	})
	var counts [2][model.Trigrams]int // in names, and in other words
	var totals [2]int
	for _, word := range words {
		w := l[word]
		if err := b.SetWord(model.LatinWords, latin.HashOf(word), uint16(w.Entry())); err != nil {
			return err
		}
		side := 1
		if !w.Common && w.Given+w.Surname > 0 {
			side = 0
		} else if w.Class == latin.PinyinGiven || w == (latin.Listing{Class: latin.Foreign}) {
			continue
		}
		latin.EachTrigram(word, func(letters uint32) {
			counts[side][model.TrigramIndex(letters)]++
			totals[side]++
		})
	}
	for i := range model.Trigrams {
		const smoothing = 200_000 // a trigram counts as seen once in this many
		inNames, inWords := cost(counts[0][i]+totals[0]/smoothing, totals[0]), cost(counts[1][i]+totals[1]/smoothing, totals[1])
		b.SetTrigram(i, int8(int(inWords)-int(inNames)))
	}
	return nil
}
