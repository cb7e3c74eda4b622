package echo

import (
	"encoding/json"
	"testing"

	"pgregory.net/rapid"

	"github.com/mcphook/mcphook/internal/testkit/expect"
	"github.com/mcphook/mcphook/internal/testkit/proptest"
)

func TestAFilterPassesEverySpellingOfAValue(t *testing.T) {
	values := rapid.StringOfN(rapid.RuneFrom([]rune("abcXYZ019 '\"\\<@/\néÉ张三")), 1, 16, -1)
	proptest.Check(t, func(t *rapid.T) {
		value := values.Draw(t, "value")
		variant := rapid.SampledFrom(append(Variants(value), value)).Draw(t, "variant")
		reply := expect.Must(json.Marshal("got " + rapid.SampledFrom(Spellings(variant, false)).Draw(t, "spelling")))
		if !NewFilter([][]byte{reply}).MayRepeat(value, false) {
			t.Fatalf("%s is said not to repeat %q", reply, value)
		}
	})
	expect.Equal(t, true, NewFilter([][]byte{[]byte(`"bad 1.3812345678e+10"`)}).MayRepeat("13812345678", true))
	expect.Equal(t, false, NewFilter([][]byte{[]byte(`"Saved."`)}).MayRepeat("ann@example.com", false))
}
