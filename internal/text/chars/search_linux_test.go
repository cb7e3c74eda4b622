package chars

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/mcphook/mcphook/internal/testkit/fence"
	"github.com/mcphook/mcphook/internal/testkit/proptest"
)

// checkTexts runs check on random texts, each at both ends of its memory.
func checkTexts(t *testing.T, check func(t *rapid.T, text string)) {
	page := fence.NewPage(t)
	piece := rapid.SampledFrom([]string{"a", "b", " ", ":= ", "7", "张", "県", "，", "é", "𠮷", "\xE5", "\xBC", "\xED\xA0\x80", "\xE0\x80\x80", "aaaaaaaaaaaaaaa"})
	proptest.Check(t, func(t *rapid.T) {
		for _, text := range page.Copies(strings.Join(rapid.SliceOfN(piece, 0, 20).Draw(t, "text"), "")) {
			check(t, text)
		}
	})
}

func TestIndexIsThatOfPackageStrings(t *testing.T) {
	checkTexts(t, func(t *rapid.T, text string) {
		for _, part := range []string{"", "7", "ab", " := ", "県", "张県", "aaaaaaaaaaaaaaaaab"} {
			if got, want := Index(text, part), strings.Index(text, part); got != want {
				t.Fatalf("%q is at %d in %q, not %d", part, want, text, got)
			}
		}
	})
}

func TestSetsAndPairsFindWhatAByteAtATimeDoes(t *testing.T) {
	set, letters, pairs := NewSet("7\xBC"), NewSet("ab "), NewPairs([2]string{"b", " a"}, [2]string{"7", AllBut("a")})
	checkTexts(t, func(t *rapid.T, text string) {
		nextMember, nextPair, ended := len(text), len(text), text+"\x00"
		for i := len(text); i >= 0; i-- {
			if set[ended[i]] {
				nextMember = i
			}
			if ended[i] == 'b' && OneOf(rune(ended[i+1]), " a") || ended[i] == '7' && ended[i+1] != 'a' {
				nextPair = i
			}
			if set.Find(text, i) != nextMember || pairs.Find(text, i) != nextPair {
				t.Fatalf("from %d of %q, the next member is at %d and the next pair at %d", i, text, nextMember, nextPair)
			}
			if set.Any(text[i:]) != (nextMember < len(text)) || letters.All(text[i:]) != (strings.Trim(text[i:], "ab ") == "") {
				t.Fatalf("Any or All is wrong about %q", text[i:])
			}
		}
	})
}

func TestCharactersAreThoseOfPackageUTF8(t *testing.T) {
	character := func(r rune, size int) [2]int { return [2]int{int(r), size} }
	checkTexts(t, func(t *rapid.T, text string) {
		for i := range len(text) + 1 {
			head, tail := text[:i], text[i:]
			if character(First(tail)) != character(utf8.DecodeRuneInString(tail)) || character(Last(head)) != character(utf8.DecodeLastRuneInString(head)) {
				t.Fatalf("wrong at %d of %q", i, text)
			}
			if rest := strings.TrimLeftFunc(tail, func(r rune) bool { return 0x4000 <= r && r <= 0x9FFF }); HanLength(tail) != len(tail)-len(rest) {
				t.Fatalf("%q starts with %d bytes of Chinese", tail, HanLength(tail))
			}
		}
	})
}

func TestAnAffixIsTheFirstThatFits(t *testing.T) {
	affixes := []string{"ab", "a", "张県", "県", "7"}
	checkTexts(t, func(t *rapid.T, text string) {
		firstThat := func(has func(s, affix string) bool) string {
			return append(slices.DeleteFunc(slices.Clone(affixes), func(affix string) bool { return !has(text, affix) }), "")[0]
		}
		if PrefixAmong(text, affixes...) != firstThat(strings.HasPrefix) || SuffixAmong(text, affixes...) != firstThat(strings.HasSuffix) {
			t.Fatalf("wrong about %q", text)
		}
	})
}
