package formula

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/mcphook/mcphook/internal/testkit/proptest"
)

func TestThePhoneMasksShortcutsChangeNothing(t *testing.T) {
	piece := rapid.SampledFrom([]string{"1", "138", "5678", "5550101", "５", "*", "+", "-", " ", ", "})
	proptest.Check(t, func(t *rapid.T) {
		for range 20 {
			s := strings.Join(rapid.SliceOfN(piece, 1, 6).Draw(t, "value"), "")
			if got, want := SafePhone(nil, s), numbers.split(nil, s, numbers.separators, safePhone); string(got) != string(want) {
				t.Fatalf("%q gives %s, not %s", s, got, want)
			}
		}
	})
}

func TestTheEmailMasksShortcutChangesNothing(t *testing.T) {
	addresses := rapid.StringMatching(`[ab.*张 -]{0,4}@[a7.-]{0,3}(\.(com|7|c7|中国))?(|@| |,li@example\.com)`)
	proptest.Check(t, func(t *rapid.T) {
		for range 50 {
			s := addresses.Draw(t, "value")
			if got, want := SafeEmail(nil, s), emails.split(nil, s, emails.separators, safeEmail); string(got) != string(want) {
				t.Fatalf("%q gives %s, not %s", s, got, want)
			}
		}
	})
}
