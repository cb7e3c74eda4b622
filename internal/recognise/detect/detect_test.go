package detect

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/mcphook/mcphook/internal/testkit/proptest"
)

// marked returns text with each value of the given kinds between ‹ and ›.
func marked(text string, kinds Kind) string {
	var b strings.Builder
	at := 0
	for _, span := range Scan(nil, text, kinds) {
		b.WriteString(text[at:span.Start] + "‹" + text[span.Start:span.End] + "›")
		at = span.End
	}
	return b.String() + text[at:]
}

var unmark = strings.NewReplacer("‹", "", "›", "").Replace

// mustMatch checks that the marked parts of each example, and no others, are found as kind.
func mustMatch(t *testing.T, kind Kind, examples ...string) {
	t.Helper()
	for _, want := range examples {
		text := unmark(want)
		for _, kinds := range []Kind{kind, All} {
			if got := marked(text, kinds); got != want {
				t.Errorf("kinds %#x: got %q, want %q", kinds, got, want)
				break
			}
		}
		if got := marked(text, All&^kind); got != text {
			t.Errorf("found as another kind: %q", got)
		}
	}
}

// mustNotMatch checks that nothing at all is found in each text, for the reason given.
func mustNotMatch(t *testing.T, reasons map[string]string) {
	t.Helper()
	for text, reason := range reasons {
		if got := marked(text, All); got != text {
			t.Errorf("got %q, want nothing: %s", got, reason)
		}
	}
}

func TestScanAppends(t *testing.T) {
	got := Scan([]Span{{40, 50, IP}}, "li@example.com 13812345678", All)
	want := []Span{{40, 50, IP}, {0, 14, Email}, {15, 26, Phone}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestValuesInsideValues(t *testing.T) {
	for _, c := range []struct {
		kinds Kind
		want  string
	}{
		{All, "‹13812345678@qq.com›"},
		{Phone, "‹13812345678›@qq.com"},
		{All, "smtp://‹li@example.com›:‹hunter2›@mail.example.com"},
		{All, "redis://:‹13812345678›@‹81.2.69.7›:6379"},
		{All, "‹13812345678›,‹110101199003074610›,‹4111111111111111›"},
		{All, "‹13812345678› ‹4111 1111 1111 1111› ‹536-41-7208› ‹81.2.69.7›"},
	} {
		if got := marked(unmark(c.want), c.kinds); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestMaskedOutputStays(t *testing.T) {
	mustNotMatch(t, map[string]string{
		"电话138****5678 139****0001":                 "phones",
		"call +86****5678 1234":                     "the kept digits start no new number",
		"card ****5678 2027 0815":                   "card",
		"zh***@example.com z***n@example.com":       "emails",
		"浙江省杭州市****":                                "address",
		"中山路1号1****":                                "what the address mask keeps",
		"Bearer *** Bearer tok1_mfrggzdf2345abcd":   "bearer tokens",
		"postgres://u:***@db.example.com":           "password",
		"postgres://u:hash_0a1b2c3d@db.example.com": "hashed password",
		"phone hash_4111111111111111":               "a hash of nothing but digits",
		"tok1_AKIAMFRGGZDF2345ABCD":                 "a token that begins like a key",
		"audit_13812345678":                         "audit ID",
	})
}

func TestBase64Stays(t *testing.T) {
	mustNotMatch(t, map[string]string{
		"R0lGODlhAQABAIAAAP8AzQxWk/13812345678/AKIAJ4XQ7ZL2M9PRT5VW/yH5BAEAAAAALAAAAAAB": "image data",
		"example.com/m v1.2.3 h1:Zq7XbWk2LmNpRt+4420794609+QhYvBcDeFgHjKlM3sA=":          "go.sum",
	})
	mustMatch(t, Phone, "https://crm.example.com/api/v2/tenants/acme/CustomerProfiles/lookup/‹13812345678›/orders")
}

var samples = []string{
	"13812345678", "+44 20 7946 0958", "(415) 555-0198", "li.na@example.com", "110101199003074610",
	"4111 1111 1111 1111", "DE89370400440532013000", "536-41-7208", "81.2.69.7", "2a02:cf40::7c1e",
	"浙江省杭州市西湖区文三路100号", "AKIA" + "J4XQ7ZL2M9PRT5VW",
}

func TestValuesAreFoundInAnyCompany(t *testing.T) {
	gaps := []string{"，", ", ", "\n", `\n`, `\t`, `\", \"`, " | ", "\xff", "</td><td>", "%2C", "\x1b[0m", "的是"}
	proptest.Check(t, func(t *rapid.T) {
		var want string
		for _, value := range rapid.SliceOfN(rapid.SampledFrom(samples), 1, 6).Draw(t, "values") {
			want += rapid.SampledFrom(gaps).Draw(t, "gap") + "‹" + value + "›"
		}
		if got := marked(unmark(want), All); got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

func TestScanDoesNotAllocate(t *testing.T) {
	text := prose + strings.Join(samples, " ")
	for _, unit := range pathological {
		text += strings.Repeat(unit, 20)
	}
	spans := Scan(nil, text, All)
	if n := testing.AllocsPerRun(5, func() { spans = Scan(spans[:0], text, All) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

// pathological holds units that, repeated, make every byte an anchor or a near miss.
var pathological = []string{
	"1", "１", "@", "a@", "a.", "a@a.", "1 ", "1234 ", "1.", "1-", "+1 ", "(1)", "%", "%31", "%E7%9C%81", `\`, `\n1`,
	"省", "省1号", "市区1栋", "一号", "2001:", "://a:", "sk-", "eyJ-", "Basic%20", "bearer ", "DE89 ", "call 1234567x",
	" -p", " --token ", ":5432:", "cpf 12345678901 ", "A<", "$1$", "sig=", "session=a.", " -u a:", "curl -u ", "a_", "hooks.slack.com/services/", "1.1.1.5 ", "-----BEGIN", "-----BEGIN PRIVATE KEY-----",
}

func TestWorkIsLinear(t *testing.T) {
	for _, unit := range pathological {
		work := func(size int) int {
			s := scanner{text: strings.Repeat(unit, size/len(unit)), kinds: All}
			s.scan(0, anchors.Find(s.text, 0), len(s.text))
			return s.work
		}
		if small, large := work(1<<14), work(1<<16); large > 5*small+1<<14 {
			t.Errorf("%q: four times the text takes %d for %d", unit, large, small)
		}
	}
}

func FuzzScan(f *testing.F) {
	for _, text := range slices.Concat(samples, pathological, strings.Split(prose, "\n")) {
		f.Add(text+text, uint16(All))
	}
	f.Fuzz(func(t *testing.T, text string, kinds uint16) { checkSpans(t, text, Kind(kinds)) })
}

func TestSpansAreSoundInAnyJumble(t *testing.T) {
	pieces := slices.Concat(samples, pathological, []string{" ", "路", "电话", "****", "\xb7", "\xef", "A", ":", "%40", `\u53f7`})
	proptest.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 200).Draw(t, "pieces"), "")
		checkSpans(t, text, Kind(rapid.Uint16().Draw(t, "kinds")))
		checkSpans(t, text, All)
	})
}

// checkSpans checks that spans are in range, in order, on rune boundaries and of the kinds asked for.
func checkSpans(t interface{ Fatalf(string, ...any) }, text string, kinds Kind) {
	boundary := make([]bool, len(text)+1)
	boundary[len(text)] = true
	for i := 0; i < len(text); {
		_, size := utf8.DecodeRuneInString(text[i:])
		boundary[i], i = true, i+size
	}
	at := 0
	for _, span := range Scan(nil, text, kinds) {
		if span.Start < at || span.End <= span.Start || span.End > len(text) ||
			!boundary[span.Start] || !boundary[span.End] || span.Kind&kinds == 0 {
			t.Fatalf("bad span %v after %d in %q", span, at, text)
		}
		at = span.End
	}
}
