package reveal

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/mcphook/mcphook/internal/audit"
	"github.com/mcphook/mcphook/internal/testkit/expect"
	"github.com/mcphook/mcphook/internal/testkit/proptest"
	"github.com/mcphook/mcphook/maskers"
	"github.com/mcphook/mcphook/sdk"
)

var keys = expect.Must(maskers.ParseKeys(strings.Repeat("k", 32)))

// seal returns the token of a JSON string or number.
func seal(t testing.TB, keys *maskers.Keys, doc string) string {
	sealed := expect.Must(maskers.MustCompile(maskers.Rule{Path: "$", With: keys.Token()}).Apply(t.Context(), []byte(doc)))
	return strings.Trim(string(sealed), `"`)
}

func TestText(t *testing.T) {
	phone, foreign := seal(t, keys, `"13812345678"`), seal(t, expect.Must(maskers.ParseKeys(maskers.NewKey())), `"x"`)
	for name, c := range map[string]struct {
		text string
		want Result
	}{
		"other bytes stay":     {"\ufeff电话" + phone + "ok\r\n\xff\x1b[1m", Result{"\ufeff电话13812345678ok\r\n\xff\x1b[1m", 1, nil}},
		"a number":             {seal(t, keys, `1.50e30`), Result{"1.50e30", 1, nil}},
		"upper case":           {strings.ToUpper(phone), Result{"13812345678", 1, nil}},
		"another key":          {"\n" + foreign + "\n\n" + phone + foreign, Result{"\n" + foreign + "\n\n13812345678" + foreign, 1, []int{2, 4}}},
		"after a cut-off one":  {phone[:12] + phone, Result{phone[:12] + "13812345678", 1, []int{1}}},
		"the prefix as a word": {"from tok1_ to the final 9", Result{"from tok1_ to the final 9", 0, nil}},
		"control characters":   {seal(t, keys, `"a\u001b[2J\r\n\u202eb"`), Result{`a\u001b[2J\r\n\u202eb`, 1, nil}},
	} {
		t.Run(name, func(t *testing.T) {
			expect.Equal(t, c.want, expect.Must(New(keys, false, nil).Text(t.Context(), c.text)))
		})
	}
}

func TestRawGivesBackTheTextThatWasMasked(t *testing.T) {
	proptest.Check(t, func(rt *rapid.T) {
		var plain, masked string
		values := rapid.SliceOfN(rapid.StringMatching(`[a-z张](?s:.){0,20}`), 0, 5).Draw(rt, "values")
		for _, value := range values {
			between := string(rapid.SliceOf(rapid.Byte()).Draw(rt, "between"))
			plain += value + between
			masked += seal(t, keys, string(expect.Must(json.Marshal(value)))) + between
		}
		if got := expect.Must(New(keys, true, nil).Text(t.Context(), masked)); got.Text != plain || got.Restored != len(values) {
			rt.Fatalf("want %q, got %+v", plain, got)
		}
	})
}

func FuzzText(f *testing.F) {
	f.Add("a " + seal(f, keys, `"b"`) + " tok1_ TOK2_abc9\n\xff")
	f.Fuzz(func(t *testing.T, text string) {
		if got := expect.Must(New(keys, false, nil).Text(t.Context(), text)); got.Restored == 0 {
			expect.Equal(t, text, got.Text)
		}
	})
}

func TestRecordStartsALineOfItsOwn(t *testing.T) {
	path := filepath.Join(t.TempDir(), "audit.jsonl")
	expect.OK(t, os.WriteFile(path, []byte(`{"time":"20`), 0o600))
	expect.OK(t, Record(path, 2))
	expect.OK(t, Record(path, 3))
	lines := strings.Split(string(expect.Must(os.ReadFile(path))), "\n")
	expect.Equal(t, 4, len(lines))
	var got audit.Line
	expect.OK(t, json.Unmarshal([]byte(lines[1]), &got))
	expect.Equal(t, false, got.Time.IsZero() || got.User == "")
	got.Time, got.User = time.Time{}, ""
	expect.Equal(t, audit.Line{Event: "REVEAL", Outcome: "revealed", Record: sdk.Record{Restored: 2}}, got)
}
