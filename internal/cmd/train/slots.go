package main

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/mcphook/mcphook/internal/recognise/names/latin"
)

// addLatinSlots lets the grammar draw names, words and numbers from the public lists.
func addLatinSlots(g *grammar, d *data, l listings) {
	r := g.random
	// splice makes up a word, since many real names and brands are in no list.
	splice := func(first, second string) string {
		a, b := []rune(first), []rune(strings.ToLower(second))
		return string(a[:min(len(a), len(a)/2+1)]) + string(b[len(b)/2:])
	}
	name := func(byFrequency, popular string, others ...string) func() string {
		return func() string {
			other := d.list(others[r.below(len(others))])
			switch n := r.below(20); {
			case n < 10:
				return r.early(d.list(byFrequency))
			case n < 13:
				return r.among(d.list(popular))
			case n < 18:
				return r.among(other)
			}
			return splice(r.among(other), r.among(other))
		}
	}
	var words []string
	for _, line := range d.list("en_wordfreq")[:30_000] {
		if word := strings.Fields(line)[0]; l[word].Common && l[word].Given < 5 && (l[word].Class == latin.Unclassed || l[word].Class > latin.Title) {
			words = append(words, word)
		}
	}
	syllables, foreign, foreignNouns := pinyin(d), d.words.foreignWords(l, true), d.words.foreignWords(l, false)
	maps.Copy(g.slots, map[string]func() string{
		"given":   name("en_first_ssa", "intl_first", "faker_first", "faker_first", "intl_first_libpostal", "en_first_census1990"),
		"surname": name("en_last_census1990", "intl_last", "faker_last", "faker_last", "intl_last_libpostal"),
		"town":    func() string { return r.among(d.list("faker_place")) },
		"word":    func() string { return r.early(words) },
		"Word":    func() string { return capitalise(words[r.below(1+r.below(len(words)/2))]) },
		"coined": func() string {
			return capitalise(splice(r.among(words), r.among([]string{r.among(words), r.among(words), r.among(d.list("faker_place"))})))
		},
		"common given": func() string {
			return r.among([]string{r.early(d.list("en_first_ssa")), r.among(d.list("intl_first")), r.among(d.list("faker_first")), g.draw("more given names")})
		},
		"foreign":           func() string { return foreign[r.below(1+r.below(len(foreign)))] },
		"Foreign":           func() string { return r.among(foreignNouns) },
		"foreign coined":    func() string { return splice(r.among(foreign)+r.among(foreign), r.among(foreign)) },
		"letter":            func() string { return string(rune('A' + r.below(26))) },
		"digit":             func() string { return strconv.Itoa(1 + r.below(9)) },
		"number":            func() string { return strconv.Itoa(1 + r.below(1<<(4+r.below(10)))) },
		"pinyin surname":    func() string { return capitalise(spell(syllables, g.draw("姓"), "")) },
		"pinyin given":      func() string { return capitalise(spell(syllables, g.draw("名"), "")) },
		"pinyin hyphenated": func() string { return capitalise(spell(syllables, g.draw("名"), "-")) },
	})
}

// addHanSlots lets the grammar draw Chinese names and words.
func addHanSlots(g *grammar, d *data, z *dictionary) {
	r := g.random
	slotOfTag := map[string]string{
		"n": "名词", "v": "动词", "a": "形容词", "d": "副词", "p": "介词", "ns": "地名", "nt": "机构名",
		person: "辞典人名", foreignPerson: "辞典洋名", unlisted: "生词",
	}
	urns := map[string]*urn{"词": {}}
	for _, slot := range slotOfTag {
		urns[slot] = new(urn)
	}
	for _, spelling := range z.sorted() {
		w := z.words[spelling]
		if slot := slotOfTag[w.tag]; slot != "" {
			urns[slot].add(spelling, min(w.count, 300+w.count/20))
		}
		// A lone surname, or a rare word that may be a name, would be a wrong label.
		if doubtful := w.tag == unsure && (w.count < 40 || len([]rune(spelling)) == 1); !doubtful && w.tag != person && w.tag != foreignPerson {
			urns["词"].add(spelling, w.count)
		}
	}
	for slot, u := range urns {
		g.slots[slot] = u.slot(r)
	}
	first, end, foreign := z.givenFirst.slot(r), z.givenEnd.slot(r), z.foreign.slot(r)
	ancient := slices.DeleteFunc(slices.Clone(d.list("zh_names_ancient")), func(name string) bool { return len([]rune(name)) > 3 })
	maps.Copy(g.slots, map[string]func() string{
		"姓":  z.surname.slot(r),
		"单名": end,
		"名": func() string {
			switch n := r.below(10); {
			case n < 3:
				return g.draw("常用名")
			case n < 5:
				return end()
			}
			return first() + end()
		},
		"古人": func() string { return r.among(ancient) },
		"音译": func() (name string) {
			for range [...]int{2, 3, 3, 3, 4, 4, 5}[r.below(7)] {
				name += foreign()
			}
			return name
		},
		"区划": func() string {
			fields := strings.Fields(strings.Replace(r.among(d.list("zh_divisions")), "市辖区", "", 1))
			towns := strings.Split(fields[len(fields)-1], ",")
			return strings.Join(fields[r.below(2):len(fields)-1], "") + r.among([]string{"", r.among(towns)})
		},
	})
}

func (t tally) slot(r random) func() string {
	var u urn
	for _, character := range slices.Sorted(maps.Keys(t)) {
		u.add(string(character), t[character])
	}
	return u.slot(r)
}
