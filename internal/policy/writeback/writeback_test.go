package writeback_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/mcphook/mcphook/internal/policy/writeback"
	"github.com/mcphook/mcphook/internal/testkit/expect"
	"github.com/mcphook/mcphook/internal/testkit/proptest"
	"github.com/mcphook/mcphook/internal/testkit/sample"
	"github.com/mcphook/mcphook/maskers"
)

func refuses(t rapid.TB, check *writeback.Check, arguments []byte) bool {
	t.Helper()
	_, err := check.Rewrite(context.Background(), [][]byte{arguments})
	if _, isMask := errors.AsType[*writeback.Found](err); err != nil && !isMask {
		t.Fatal(err)
	}
	return err != nil
}

func content(text string) []byte {
	return expect.Must(json.Marshal(map[string]string{"content": text}))
}

func TestMasksInTextAreRefused(t *testing.T) {
	check := writeback.New(t.Context(), maskers.Builtin().Rules(), nil)
	for _, text := range []string{
		"<key>\nSECRET_HIDDEN\n</key>", "IP_HIDDEN\nIP_HIDDEN\n", "# old token: SECRET_HIDDEN", "NAME_HIDDEN(finance)", `“NAME\_HIDDEN”`, "/botSECRET_HIDDEN/getMe",
		"call 138****5678 today", "**138****5678**", "card ****1111.", "Card: ******1111**", "+33****6 78", "mail zh***@example.com", "寄到浙江省杭州市****了",
		"by hash_0123456789abcdef",
		"update customers set name='R*' where id=1", "id,name\n1,R*\n2,张*\n", "| customer name |\n|---|\n| **R*** |", "7\tÉ*\tpaid", "<td>张*</td>", "name: R*\n",
		`{"rows":[{"customer_name":"R*"}]}`, `  "name": "É*",`, `  "name": "\u5f20*",`, `curl -d "{\"name\":\"R*\"}"`, `"names": "张*、李*",`, `{"id":1,"name":"R*`,
	} {
		expect.Equal(t, true, refuses(t, check, content(text)), text)
	}
}

func TestOtherStarsPass(t *testing.T) {
	check := writeback.New(t.Context(), maskers.Builtin().Rules(), nil)
	for _, text := range []string{
		"rated 5****", "***bold italic*** and **bold** and *Plan B* or ***Note:*** this", "above\n\n***\n\nbelow", "a\n* * *\nb", "> ***",
		"这是***重要***的，**标题****内容**，*注意*", "* item\n* other", "SELECT * FROM t", "select count(*), t.* from t",
		"rm -f A* B*", "ls **/*.go src/***", "*/5 * * * * run", "We use A* for routing.", `echo "*** done"`, `print("***")`, "password: ***",
		"/***\n * Title\n ***/", "/********** 2024 **********/", "# *** WARNING ***", "// ******************",
		"*** Begin Patch\n*** Update File: a.go\n*** End Patch", "*** 1,5 ****", "int main(char ***argv)", "p = 0.001***", "f*** it, f****d",
		"2*3 = 6, a**b", "面积=长*宽", "总价=单价*数量", "password: *", `"name": /* text */ null`, "AUTHOR = '.*'", `re.match("a*", s)`, "name: **Robert**",
		"T* get(T* p)", "  T* next;", "foo(int, T*, U*)", "using pointer = T*;", "姓名*：必填", "make: *** [all] Error 1",
		"FILE_ATTRIBUTE_HIDDEN", "tok1 = nextTokenFromTheStreamBuffer()", "sha1 abcdef234567abcdef234567abcdef234567abc9",
	} {
		expect.Equal(t, false, refuses(t, check, content(text)), text)
	}
}

func TestAWholeArgumentIsRefusedUnlessItIsAPattern(t *testing.T) {
	check := writeback.New(t.Context(), []maskers.Rule{{Path: "$.buyer", With: maskers.Name}, {Path: "$.code", With: maskers.Partial(2, 2)}}, nil)
	for arguments, want := range map[string]bool{
		`{"nick":"R*"}`: true, `{"v":["***"]}`: true, `{"v":"ab****yz"}`: true, `{"v":"\u002a\u002a\u002A"}`: true,
		`{"pattern":"R*"}`: false, `{"excludePatterns":["R*"]}`: false, `{"query":"张*"}`: false,
		`{"query":"138****5678"}`: true, `{"query":"update t set name='R*'"}`: true, `{"file":"{\"name\":\"R*\"}"}`: true,
	} {
		expect.Equal(t, want, refuses(t, check, []byte(arguments)), arguments)
	}
}

func TestTheRulesOwnVagueMasksCountAsWholeValues(t *testing.T) {
	check := writeback.New(t.Context(), []maskers.Rule{
		{Path: "$.users[*].nick", With: maskers.Name}, {Key: "pin", With: maskers.Redact}, {Key: "code", With: maskers.Partial(2, 2)},
		{Key: "team", With: maskers.Replace("hidden")}, {Find: maskers.FindWords("Falcon"), With: maskers.Replace("[PROJECT]")},
	}, nil)
	for text, want := range map[string]bool{
		"nick: r*": true, `{"users":[{"nick":"r*"}]}`: true, "a,pin\n1,***\n2,***": true, "PIN=***\r\nA=1": true, `pin = "***"`: true,
		"code=ab****yz": true, "lives at Main S**** now": true, "team: hidden": true, "about [PROJECT] today": true,
		`echo "*** done"`: false, "the hidden team": false, "nick: robert": false, "pin: 12*4": false, "/*** Title ***/": false,
	} {
		expect.Equal(t, want, refuses(t, check, content(text)), text)
	}
}

func TestWhateverMaskingChangesIsRefused(t *testing.T) {
	keys := expect.Must(maskers.ParseKeys(maskers.NewKey()))
	type pair struct {
		rules *maskers.RuleSet
		check *writeback.Check
	}
	var pairs []pair
	for _, mask := range []maskers.Mask{nil, maskers.Hide, keys.Hash(), keys.Token(), maskers.Replace("<private>")} {
		rules := maskers.Builtin().Rules()
		for i := range rules {
			if mask != nil && rules[i].With != nil {
				rules[i].With = mask
			}
		}
		pairs = append(pairs, pair{maskers.MustCompile(rules...), writeback.New(t.Context(), rules, nil)})
	}
	fields := [][2]string{
		{"customer_name", "Robert Smith"}, {"姓名", "张三"}, {"phone", "13812345678"}, {"phone", "+44 20 7946 0958"}, {"phone", "555 0123"},
		{"email", "a@example.com"}, {"address", "12 Mill Road"}, {"address", "Mill Road 12"}, {"address", "浙江省杭州市西湖区文三路1号"},
		{"password", "hunter2hunter2"}, {"ssn", "536-22-1234"}, {"iban", "GB82WEST12345698765432"}, {"card", "4111111111111111"},
		{"remote", "93.184.216.34"}, {"note", "ask li@example.com"}, {"status", "paid"},
	}
	layouts := []string{
		"%s=%s\n", "a: 1\n%s: %s\n", "id,%s\n1,%s\n", "| id | %s |\n|---|---|\n| 1 | %s |\n", `{"%s":"%s"}`, "<%[1]s>%[2]s</%[1]s>",
		"update t set %s='%s' where id=1", "insert into t (id, %s) values (1, '%s');", "- **%s**: %s\n", "12:00 INFO %s=%q ok", "[a]\n%s = %q\n",
	}
	proptest.Check(t, func(t *rapid.T) {
		for range 8 {
			p, field := pairs[rapid.IntRange(0, len(pairs)-1).Draw(t, "mask")], rapid.SampledFrom(fields).Draw(t, "field")
			text := fmt.Sprintf(rapid.SampledFrom(layouts).Draw(t, "layout"), field[0], field[1])
			if rapid.IntRange(0, 9).Draw(t, "whole sample") == 0 {
				text = sample.Texts[rapid.IntRange(0, len(sample.Texts)-1).Draw(t, "sample")].Of(1)
			}
			original := expect.Must(json.Marshal(text))
			masked := expect.Must(p.rules.Apply(t.Context(), original))
			if changed := !bytes.Equal(masked, original); changed != refuses(t, p.check, fmt.Appendf(nil, `{"content":%s}`, masked)) {
				t.Fatalf("%s became %s, and refused is %t", original, masked, !changed)
			}
		}
	})
}

func FuzzCheck(f *testing.F) {
	f.Add("***a*** R* 张*\n/*** 1****2")
	check := writeback.New(f.Context(), maskers.Builtin().Rules(), nil)
	f.Fuzz(func(t *testing.T, text string) {
		if refuses(t, check, content(text)) && !strings.ContainsAny(text, `*\_19`) {
			t.Errorf("%q holds no mask", text)
		}
	})
}

// An escape anywhere makes the check walk the arguments.
func TestPassingOverPlainArgumentsChangesNoVerdict(t *testing.T) {
	check := writeback.New(t.Context(), []maskers.Rule{
		{Path: "$.a", With: maskers.Name}, {Path: "$.b", With: maskers.Partial(2, 2)},
		{Path: "$.c", With: maskers.Replace("gone")}, {Path: "$.d", With: maskers.Replace("Team<X>")}, {Path: "$.e", With: maskers.Replace("<Place>")},
	}, nil)
	others := writeback.New(t.Context(), []maskers.Rule{{Path: "$.c", With: maskers.Replace("gone")}, {Path: "$.d", With: maskers.Replace("Team<X>")}}, nil)
	pieces := rapid.SliceOfN(rapid.SampledFrom([]string{
		"R", "*", "****", "138", "5678", " ", ",", "gone", "Team", "<X>", "&lt;X&gt;", "&lt;Place&gt;", "NAME_HIDDEN", "hash_0123456789abcdef",
		"tok1_", "abcdefg234", "9",
	}), 1, 5)
	proptest.Check(t, func(t *rapid.T) {
		value := strings.Join(pieces.Draw(t, "pieces"), "")
		for _, c := range []*writeback.Check{check, others} {
			if refuses(t, c, []byte(`{"v":"`+value+`"}`)) != refuses(t, c, []byte(`{"\u0076":"`+value+`"}`)) {
				t.Fatal(value)
			}
		}
	})
}
