package chars

import (
	"strings"
	"testing"
)

func TestASeekerFindsWhatASetDoes(t *testing.T) {
	const members = "&%\xE2"
	text := "a%" + strings.Repeat("x", 100) + "%&—&" + strings.Repeat("y", 70)
	for step := 1; step < len(text); step++ {
		var s Seeker
		s.Reset(text, members)
		for i := 0; i <= len(text); i += step {
			if got, want := s.Find(i), NewSet(members).Find(text, i); got != want {
				t.Fatalf("from %d: got %d, want %d", i, got, want)
			}
		}
	}
}
