package lexicon

import (
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/mcphook/mcphook/internal/testkit/proptest"
	"github.com/mcphook/mcphook/internal/text/chars"
)

func TestTheShortcutsForChineseChangeNoAnswer(t *testing.T) {
	var entries []string
	for entry := range Entries {
		if entry[0] >= 0xE0 {
			entries = append(entries, entry)
		}
	}
	piece := rapid.OneOf(rapid.SampledFrom(entries), rapid.SampledFrom([]string{"", " ", "--", "\xE4", "\xE7\x8E", "a", "明"}))
	plainly := func(text string) Traits { return load().traits.GetBytes(fold(nil, text)) }
	check := func(fail func(...any), text string) {
		want := len(text) >= 2*HanSize && plainly(text[:Surname(text)]).Has(plainSurname) && !plainly(text[:2*HanSize]).Has(Ordinary|KeyWord)
		if StartsName(text) != want || len(text) <= longestEntry && LookUp(text) != plainly(text) {
			fail(text)
		}
	}
	for _, entry := range entries {
		check(t.Error, entry)
		check(t.Error, entry+"明")
	}
	proptest.Check(t, func(t *rapid.T) { check(t.Fatal, piece.Draw(t, "first")+piece.Draw(t, "second")) })
}

// keyParts draws texts of the words of keys, and of other things.
func keyParts() *rapid.Generator[string] {
	var words []string
	for entry, traits := range Entries {
		if traits.Has(KeyWord) {
			words = append(words, entry)
		}
	}
	piece := rapid.OneOf(rapid.SampledFrom(words), rapid.SampledFrom([]string{" ", "_", "s", "es", "x", "7", "é", "明", "话", "户", "，", "\xE7"}))
	return rapid.Map(rapid.SliceOfN(piece, 1, 5), func(pieces []string) string { return strings.Join(pieces, "") })
}

func TestNoKnownPhraseIsRuledOutByItsEnd(t *testing.T) {
	keys := keyParts()
	proptest.Check(t, func(t *rapid.T) {
		var k Key
		k.readWords(keys.Draw(t, "key"))
		for end := 1; end <= k.size; end++ {
			for start := range end {
				if k.singular(start, end) != 0 && k.mayBeKnown(end)>>start&1 == 0 {
					t.Fatalf("%s is ruled out", k.text[start:end])
				}
			}
		}
	})
}

func TestEachLabelsEndIsVisited(t *testing.T) {
	texts := keyParts()
	proptest.Check(t, func(t *rapid.T) {
		text, d := texts.Draw(t, "text")+" ", load()
		for i, next := 3, NextLabelEnd(text, 0); i < len(text); i++ {
			endsWord := utf8.RuneStart(text[i]) && (text[i-1] >= utf8.RuneSelf || chars.Letters[text[i-1]] && !chars.Alnum[text[i]])
			if want := endsWord && d.endings.has(endingSlot(text[:i])); want != (i == next) {
				t.Fatalf("offset %d of %q is visited: %v", i, text, !want)
			} else if want {
				next = NextLabelEnd(text, i)
			}
		}
	})
}
