package maskers_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/mcphook/mcphook/internal/testkit/proptest"
	m "github.com/mcphook/mcphook/maskers"
)

const (
	oldKey = "000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f"
	newKey = "any random text of this length or more"
)

func parseKeys(t fataler, list ...string) *m.Keys {
	keys, err := m.ParseKeys(strings.Join(list, " , "))
	if err != nil {
		t.Fatalf("%v", err)
	}
	return keys
}

func tokenOf(t fataler, keys *m.Keys, value string) string {
	return strings.Trim(apply(t, m.MustCompile(m.Rule{Path: "$", With: keys.Token()}), value), `"`)
}

// Users store these, so they may never change.
func TestFrozenFormats(t *testing.T) {
	keys := parseKeys(t, oldKey)
	for value, want := range map[string]string{
		`"13812345678"`: "tok1_mwt37toiapol2r6inb4hldfmbyxmu2tog2fmi9",
		`13812345678`:   "tok1_m5st25pygfmysu55sstmm3piddq5ulq2zwnbm9",
		`"张三"`:          "tok1_msbk2bql7ui2lf2bq24puiz3n7jejduy7auai9",
	} {
		if got := tokenOf(t, keys, value); got != want {
			t.Errorf("the token of %s is %s", value, got)
		}
		if got := apply(t, m.MustCompile(keys.Restore("$")), strconv.Quote(want)); got != value {
			t.Errorf("%s restores to %s", want, got)
		}
	}
	const spelt = "tok1_m3i4tgohrigfrrcv2y2grnbvaijf6wagkfurps5aaa2a9"
	if got, _ := keys.ExactToken().(m.Reversible).ValueFunc(t.Context(), m.Value{Text: "张/", Spelling: `\u5f20\/`}); got.Text != spelt {
		t.Errorf("the token of a spelling is %s", got.Text)
	}
	if got := apply(t, m.MustCompile(keys.Restore("$")), strconv.Quote(spelt)); got != `"张/"` || keys.Spelling(spelt) != `\u5f20\/` {
		t.Errorf("the token of a spelling restores to %s, spelt %s", got, keys.Spelling(spelt))
	}
	if got, _ := keys.Hash().Mask(t.Context(), "13812345678"); got != "hash_f2645cda0fa78dc2" {
		t.Errorf("the hash is %s", got)
	}
	if got := keys.AuditID([]byte("abc")); got != "audit_b21688b3d81f3a21" {
		t.Errorf("the audit ID is %s", got)
	}
}

func TestRestore(t *testing.T) {
	before, rotated := parseKeys(t, oldKey), parseKeys(t, newKey, oldKey)
	text, number := tokenOf(t, before, `"a\"b"`), tokenOf(t, rotated, `1.50`)
	in := fmt.Sprintf(`{"to":["x%sx %s","%s","%s"],"body":"%s"}`, text, number, number, strings.ToUpper(text), text)
	want := `{"to":["xa\"bx 1.50",1.50,"a\"b"],"body":"` + text + `"}`
	if got := apply(t, m.MustCompile(rotated.Restore("to")), in); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if _, err := m.MustCompile(before.Restore("to")).Apply(t.Context(), []byte(in)); !errors.Is(err, m.ErrBadToken) {
		t.Errorf("a token of an unknown key gave %v", err)
	}
}

func TestAnyValueComesBackAndAnyDamageIsRefused(t *testing.T) {
	keys := parseKeys(t, oldKey)
	restore := m.MustCompile(keys.Restore("$"))
	proptest.Check(t, func(t *rapid.T) {
		value := strconv.Quote(rapid.OneOf(rapid.StringMatching(`[0-9+() -]{1,20}`), rapid.StringMatching(`[a-z张@. ]{1,40}`)).Draw(t, "value"))
		token := tokenOf(t, keys, value)
		if got := apply(t, restore, strconv.Quote(token)); got != value {
			t.Fatalf("%s came back as %s", value, got)
		}
		at := rapid.IntRange(len("tok1_"), len(token)-1).Draw(t, "at")
		damaged := token[:at] + rapid.StringMatching(`[a-z0-9-]?`).Draw(t, "typo") + token[at+1:]
		if got, err := restore.Apply(background, []byte(strconv.Quote(damaged))); damaged != token && !errors.Is(err, m.ErrBadToken) {
			t.Fatalf("%s gave %s, %v", damaged, got, err)
		}
	})
}

func FuzzRestore(f *testing.F) {
	keys := parseKeys(f, oldKey)
	genuine := tokenOf(f, keys, `"13812345678"`)
	f.Add(genuine[len("tok1_"):])
	f.Add("9")
	restore := m.MustCompile(keys.Restore("$"))
	f.Fuzz(func(t *testing.T, rest string) {
		quoted, _ := json.Marshal("tok1_" + rest)
		if got, err := restore.Apply(t.Context(), quoted); err == nil && !strings.HasPrefix(strings.ToLower("tok1_"+rest), genuine) {
			t.Fatalf("%s was accepted as %s", quoted, got)
		}
	})
}

func TestEchoes(t *testing.T) {
	keys := parseKeys(t, oldKey)
	token := tokenOf(t, keys, `"13812345678"`)
	tokens, err := keys.Tokens(t.Context(), []byte(`{"to":"\u0074`+token[1:]+`","x":"tok1_bad9"}`))
	if err != nil {
		t.Fatal(err)
	}
	got := apply(t, m.Join(keys.Echoes(tokens...), m.Builtin()), `{"phone":"13812345678","n":8613812345678,"s":"x13812345678x"}`)
	if want := strings.ReplaceAll(`{"phone":"T","n":"86T","s":"xTx"}`, "T", token); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestEchoesInOtherSpellings(t *testing.T) {
	keys := parseKeys(t, oldKey)
	for value, echo := range map[string]string{`13812345678`: `1.3812345678e+10`, `"张三"`: `\\u5f20\\u4e09`, `"li@example.com"`: `li%40example.com`, `"a\"b"`: `a\\\"b`,
		`"O'Brien"`: `O\\'Brien`, `"O'Neill & Sons"`: `O&#x27;Neill &amp; Sons`} {
		token := tokenOf(t, keys, value)
		if got := apply(t, keys.Echoes(token), `"bad: `+echo+`"`); got != `"bad: `+token+`"` {
			t.Errorf("%s became %s", echo, got)
		}
	}
}

func TestAnEchoInAnotherCaseGetsItsOwnToken(t *testing.T) {
	keys := parseKeys(t, oldKey)
	for _, echo := range []string{`"SEAN O'BRIEN"`, `"sean o'brien"`, `"Sean O'Brien"`} {
		if got, want := apply(t, keys.Echoes(tokenOf(t, keys, `"Sean O'brien"`)), echo), `"`+tokenOf(t, keys, echo)+`"`; got != want {
			t.Errorf("%s became %s", echo, got)
		}
	}
}

func TestEchoesOfSingleLines(t *testing.T) {
	keys := parseKeys(t, oldKey)
	got := apply(t, keys.Echoes(tokenOf(t, keys, `"12 Mill Road\n  Flat 2B\nUK"`)), `"+12 Mill Road\n+  Flat 2B\n+UK"`)
	if want := `"+` + tokenOf(t, keys, `"12 Mill Road"`) + `\n+  ` + tokenOf(t, keys, `"Flat 2B"`) + `\n+UK"`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestParseKeys(t *testing.T) {
	for _, list := range []string{"", " , ", m.NewKey() + ",hunter2"} {
		if _, err := m.ParseKeys(list); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q gave %v", list, err)
		}
	}
}

func TestPrintingKeysShowsNoSecret(t *testing.T) {
	type config struct{ keys m.Keys } // fmt calls no method of an unexported field
	keys, address := parseKeys(t, oldKey, newKey), regexp.MustCompile(`0x[0-9a-f]+`)
	for _, holder := range []any{keys, *keys, config{*keys}, keys.Sealer()} {
		for _, verb := range []string{"%v", "%+v", "%#v", "%s", "%q", "%x", "%d"} {
			// A key is at least 32 bytes, which fmt writes as a list of numbers, a run of hex, or as they are.
			printed := fmt.Sprintf(verb, holder)
			if regexp.MustCompile(`(\w+,? ){31}|[0-9a-f]{64}|(\\x.*){4}|([^ -~].*){8}`).MatchString(address.ReplaceAllString(printed, "0")) {
				t.Errorf("%s of %T: %s", verb, holder, printed)
			}
		}
	}
}
