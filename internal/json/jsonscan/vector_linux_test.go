package jsonscan

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/mcphook/mcphook/internal/testkit/expect"
	"github.com/mcphook/mcphook/internal/testkit/fence"
	"github.com/mcphook/mcphook/internal/testkit/proptest"
)

func TestTheLoopsStayInsideTheirBuffers(t *testing.T) {
	in, out := fence.NewPage(t), fence.NewPage(t)
	for _, piece := range []string{`a`, `"`, `a"`, "\"\n", `"\`, `":"张`} {
		for lead := range 18 {
			for count := range 70 {
				text := `"` + strings.Repeat("x", lead) + strings.Repeat(piece, count)
				escaped := AppendEscaped(nil, text)
				for end, memory := range in.Ends(len(escaped)) {
					copy(memory, escaped)
					body := View(memory)
					expect.Equal(t, text, string(AppendUnescaped(out.Ends(len(body))[end][:0], body)))
					expect.Equal(t, Invalid, escapedEnd(body, 0), "it has no closing quote")
					expect.Equal(t, strings.ContainsAny(body, `"\`), NeedsEscape(body))
				}
			}
		}
	}
}

// An object is cut off at each byte, and may have one byte changed.
func TestMembersAreCheckedAsEncodingJSONChecksThem(t *testing.T) {
	page := fence.NewPage(t)
	member := rapid.StringMatching(` ?"(a|order_id|张|\\n|a_rather_long_name)" ?: ?("(|PAID|a\\"|a rather long value)"|0|-1|1234567890123456789012|129\.90|1e5|null|\[1\]|\{"b":2\})`)
	proptest.Check(t, func(t *rapid.T) {
		object := []byte(`[{` + strings.Join(rapid.SliceOfN(member, 1, 6).Draw(t, "members"), ",") + `},"and room for the quick loop"]`)
		for range 20 {
			changed := slices.Clone(object)
			changed[rapid.IntRange(0, len(object)-1).Draw(t, "at")] = rapid.SampledFrom([]byte("\",:{}[] .0e\\\n")).Draw(t, "byte")
			for _, text := range [...][]byte{object, changed, object[:rapid.IntRange(0, len(object)).Draw(t, "cut")]} {
				for _, doc := range page.Copies(string(text)) {
					if err := Validate(doc, DefaultMaxDepth); (err == nil) != json.Valid(text) {
						t.Fatalf("%s: %v", doc, err)
					}
				}
			}
		}
	})
}
