package detect

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/mcphook/mcphook/internal/testkit/proptest"
)

// A time with another letter than Z is not passed over.
func TestPassingOverATimestampChangesNothing(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		before := rapid.SampledFrom([]string{"", "tel ", "138 ", "a@", "文三路"}).Draw(t, "before")
		time := rapid.StringMatching(`20\d\d-[01]\d-[0-3]\dT\d\d:\d\d:\d\d(\.\d{3})?`).Draw(t, "time")
		after := rapid.SampledFrom([]string{" ", " 13812345678", " 1234 5678", " 8.8.4.5", " li@example.com", " 号"}).Draw(t, "after")
		if got, want := Scan(nil, before+time+"Z"+after, All), Scan(nil, before+time+"Y"+after, All); !slices.Equal(got, want) {
			t.Fatalf("%s: got %v, want %v", before+time+"Z"+after, got, want)
		}
	})
}

// A value is not passed over if the next key starts with a capital.
func TestPassingOverALogsValueChangesNothing(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		for range 20 {
			pair := rapid.StringMatching(`(order|tel|sig|iban|文三路|a@b)=(|ORDER-|GB|E|sk-|tel|Bearer)\d{1,8}(\.\d{1,3})?`).Draw(t, "pair")
			rest := rapid.SampledFrom([]string{"=1", "_n=13812345678", "=li@example.com", "est=1234 5698 7654 32"}).Draw(t, "rest")
			if got, want := Scan(nil, pair+" w"+rest, All), Scan(nil, pair+" W"+rest, All); !slices.Equal(got, want) {
				t.Fatalf("%s w%s: got %v, want %v", pair, rest, got, want)
			}
		}
	})
}
