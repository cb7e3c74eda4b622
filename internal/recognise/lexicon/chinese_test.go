package lexicon

import (
	"testing"

	"pgregory.net/rapid"
)

func TestTheShortcutsForChineseChangeNoAnswer(t *testing.T) {
	var entries []string
	for entry := range Entries {
		if entry[0] >= 0xE0 {
			entries = append(entries, entry)
		}
	}
	piece := rapid.OneOf(rapid.SampledFrom(entries), rapid.SampledFrom([]string{"", " ", "--", "\xE4", "\xE7\x8E", "a", "明"}))
	plainly := func(text string) Traits { return load().traits[string(fold(nil, text))] }
	check := func(fail func(...any), text string) {
		want := 0
		for _, n := range [...]int{HanSize, 2 * HanSize} {
			if len(text) >= n && plainly(text[:n]).Has(surname) {
				want = n
			}
		}
		if Surname(text) != want || len(text) <= longestEntry && LookUp(text) != plainly(text) {
			fail(text)
		}
	}
	for _, entry := range entries {
		check(t.Error, entry)
	}
	rapid.Check(t, func(t *rapid.T) { check(t.Fatal, piece.Draw(t, "first")+piece.Draw(t, "second")) })
}
