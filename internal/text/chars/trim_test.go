package chars

import (
	"strings"
	"testing"
)

func TestTrimAgreesWithTrimSpace(t *testing.T) {
	pieces := []string{"", "a", " ", "张", "\u3000", "\u00a0", "\u0085", "。", "\xe4", "\x80"}
	for r := range rune(0x3100) {
		if s := string(r) + "张a" + string(r); Trim(s[len(string(r)):]) != strings.TrimSpace(s[len(string(r)):]) || Trim(s) != strings.TrimSpace(s) {
			t.Errorf("wrong about %U", r)
		}
	}
	for n := range 10_000 {
		s := pieces[n%10] + pieces[n/10%10] + pieces[n/100%10] + pieces[n/1000]
		if got, want := Trim(s), strings.TrimSpace(s); got != want {
			t.Fatalf("Trim(%q) = %q, want %q", s, got, want)
		}
	}
}
