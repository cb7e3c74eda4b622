package memory

import (
	"math/rand/v2"
	"testing"

	"github.com/mcphook/mcphook/internal/testkit/expect"
)

func TestATableHoldsAGenerationAsAMapWould(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var (
		got  table
		want = map[uint64]trait{}
	)
	for hash := uint64(0); len(want) < Capacity/2; hash = random.Uint64() {
		_, found := got.get(hash)
		expect.Equal(t, false, found)
		for range 1 + random.IntN(2) {
			want[hash] = trait{slot: uint16(random.Uint32()), length: uint16(len(want))}
			got.set(Mark{hash, want[hash]})
		}
	}
	expect.Equal(t, len(want), got.count)
	for hash, wanted := range want {
		if held, found := got.get(hash); !found || held != wanted {
			t.Fatalf("%x has %v, not %v", hash, held, wanted)
		}
	}
}
