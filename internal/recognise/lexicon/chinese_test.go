package lexicon

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/mcphook/mcphook/internal/testkit/proptest"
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
