package jsonscan

import (
	"encoding/json"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/mcphook/mcphook/internal/testkit/proptest"
)

// bodies draws the insides of strings, mostly valid, with every escape at every offset of a block.
var bodies = rapid.Custom(func(t *rapid.T) string {
	pieces := []string{`\"`, `\"`, `\":\"`, "a", "u", "order_id", "张", `\n`, strings.Repeat("x", 15), `\\`, `\u5f20`}
	switch rapid.IntRange(0, 3).Draw(t, "sort") {
	case 0:
		pieces = append(pieces, `"`, `\`, "\n")
	case 1: // as in JSON Lines
		pieces = pieces[:len(pieces)-2]
	}
	return strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 60).Draw(t, "pieces"), "")
})

func TestLongStringsAreReadAsEncodingJSONReadsThem(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		body := bodies.Draw(t, "body")
		quoted, text := `"`+body+`"`, ""
		valid := json.Unmarshal([]byte(quoted), &text) == nil
		if end, _ := String(quoted, 0); (end == len(quoted)) != valid {
			t.Fatalf("%s ends at %d, and valid is %v", quoted, end, valid)
		}
		if valid && Unquote(quoted) != text {
			t.Fatalf("%s holds %q, not %q", quoted, text, Unquote(quoted))
		}
		if valid && !strings.Contains(body, `\u`) {
			offsets := NewOffsets(body, text)
			for i := 0; i <= len(text); i += rapid.IntRange(1, 30).Draw(t, "step") {
				if got, want := offsets.Raw(i), len(AppendEscaped(nil, text[:i])); got != want {
					t.Fatalf("offset %d of %s is at %d, not %d", i, quoted, want, got)
				}
			}
		}
	})
}

func TestBothFormsOfEachLoopKeepTheirWord(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		body := "a" + bodies.Draw(t, "body")
		for _, skip := range []func(string) int{skipQuotes, skipQuotesByWord} {
			for i := range skip(body) {
				if body[i] < ' ' || (body[i] == '\\') != (body[i+1] == '"') {
					t.Fatalf("byte %d of %q is passed", i, body)
				}
			}
		}
		for _, unescape := range []func([]byte, string) (int, int){unescapeQuotes, unescapeQuotesByWord} {
			const fence = "beyond the end of dst"
			memory := append(make([]byte, len(body)), fence...)
			read, written := unescape(memory[:len(body)], body)
			passed := strings.ReplaceAll(body[:read], `\`, "")
			if string(memory[:written]) != passed || string(memory[len(body):]) != fence || strings.Count(body[:read], `\`) != strings.Count(body[:min(read+1, len(body))], `\"`) {
				t.Fatalf("%d bytes of %q give %q", read, body, memory)
			}
		}
	})
}
