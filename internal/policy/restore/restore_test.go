package restore_test

import (
	"context"
	"encoding/json"
	"errors"
	"net/url"
	"os/exec"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/mcphook/mcphook/internal/policy/restore"
	"github.com/mcphook/mcphook/internal/testkit/expect"
	"github.com/mcphook/mcphook/internal/testkit/proptest"
	"github.com/mcphook/mcphook/maskers"
)

var keys = expect.Must(maskers.ParseKeys(maskers.NewKey()))

const refused = "(refused)"

// restored returns what the tool gets of a text in which each § is the token of value.
func restored(t rapid.TB, escape, text, value string) string {
	t.Helper()
	token := expect.Must(keys.Token().Mask(context.Background(), value))
	call := restore.Call{Keys: keys, Places: []restore.Place{{Path: "$", Escape: restore.Escapes[escape]}}, Sent: []string{token}}
	docs, err := call.Rewrite(context.Background(), [][]byte{expect.Must(json.Marshal([]string{strings.ReplaceAll(text, "§", token)}))})
	if _, unsafe := errors.AsType[*restore.Refusal](err); unsafe {
		return refused
	}
	var got []string
	if err := errors.Join(err, json.Unmarshal(docs[0], &got)); err != nil {
		t.Fatal(err)
	}
	return got[0]
}

func TestEscapes(t *testing.T) {
	const attack = "x' or '1'='1"
	for _, c := range [][4]string{
		{"sql", "where a='§'", attack, "where a='x'' or ''1''=''1'"},
		{"sql", "-- mine\nwhere b='it''s' and a like '%§%'", "O'Neill", "-- mine\nwhere b='it''s' and a like '%O''Neill%'"},
		{"sql", `where a="§"`, `a"b'c`, `where a="a""b'c"`},
		{"sql", `values ('{"name":"Mr §"}')`, `O'Neill`, `values ('{"name":"Mr O''Neill"}')`},
		{"sql", `values ('{"name":"Mr §"}')`, `O'Neill "Jr"`, refused},
		{"sql", "select 1 # it's\nwhere id=§ and b='x'", "0 or 1=1", refused},
		{"sql", "select /* /* */ ' */ 1 where id=§ and b='x'", "0 or 1=1", refused},
		{"sql", "select [it's] where id=§ and b='x'", "0 or 1=1", refused},
		{"sql", "where a=any(array['#1','§'])", "O'Neill", "where a=any(array['#1','O''Neill'])"},
		{"sql", `where a='\§'`, "' or 1=1 -- ", refused},
		{"sql", `where a='\§'`, "0", refused},
		{"sql", "values ('§')", `CORP\nancy`, refused},
		{"shell", `psql -c "select 1 where name='§'"`, attack, refused},
		{"shell", `psql -c "select 1 where name='"'§'"'"`, attack, refused},
		{"shell", `psql -c "select 1 where id=§"`, "0 or true", refused},
		{"shell", `psql -c "select 1 where name='§'"`, "Ann Lee", `psql -c "select 1 where name='Ann Lee'"`},
		{"shell", `curl -d '{"sql":"where a=§"}'`, "0 or 1=1", refused},
		{"shell", `bash -c 'echo §'`, "a; echo RAN", refused},
		{"shell", `git commit -m "Thank §"`, "Ann Lee", `git commit -m "Thank Ann Lee"`},
		{"shell", `greet --name=§`, "O'Neill", `greet --name='O'\''Neill'`},
		{"shell", `greet "§"`, "--help", refused},
		{"shell", "true;# it's\necho § 'x'", "a; echo RAN", refused},
		{"shell", `echo "\§"`, "$(echo RAN)", refused},
		{"sql", "§", "O'Neill", "O''Neill"},
		{"sql", "where a=§", "13812345678", "where a=13812345678"},
		{"sql", "where a=§", "1 or 1=1", refused},
		{"sql", "where a=1 -- '§'", "\nor 1=1", refused},
		{"sql", "where a='§'", `x\`, refused},
		{"sql", `where b='\'' and a='§'`, "x", refused},
		{"shell", `curl -d '{"name":"§"}'`, "O'Neill", `curl -d '{"name":"O'\''Neill"}'`},
		{"shell", "echo $(cat '§')", "a b", refused},
		{"json", `{"a":"§",}`, "a\"\n", `{"a":"a\"\n",}`},
		{"json", `{"a":"§"}`, `a"`, `{"a":"a\""}`},
		{"json", `send {"a":"§"} now`, `a"`, `send {"a":"a\""} now`},
		{"json", `"name": "§", and so on`, `a\n`, `"name": "a\\n", and so on`},
		{"url", "/find?q=§&x=1", "a b&c=/+", "/find?q=a%20b%26c%3D%2F%2B&x=1"},
		{"none", "where a='§'", attack, "where a='" + attack + "'"},

		{"", "where a='§'", attack, refused},
		{"", "where a like'§'", "O'Neill", refused},
		{"", "where a like'§%'", attack, refused},
		{"", "-- FY '24\ninsert into t values ('Dear\n§,\nbye')", attack, refused},
		{"", "curl --data 'Dear\n§,\nbye'", attack, refused},
		{"", "where a='Dear\n§'or b=1", attack, refused},
		{"", "echo -- 'Dear\n§,\nbye'", attack, refused},
		{"", "where a=N'Mr §'", "O'Neill", refused},
		{"", "values ('Dear\n§,\nbye')", "O'Neill", refused},
		{"", `psql -c "select 1 where a='§'"`, attack, refused},
		{"", `curl -d '{"name":"§"}'`, "O'Neill", refused},
		{"", `{"sql":"where a='§'"}`, attack, refused},
		{"", "where a='§'", `x\' or 1=1 --`, refused},
		{"", `echo "§"`, `$(id)`, refused},
		{"", `echo "§"`, `a"; id; "`, refused},
		{"", `  "password": "§",`, "a\"\n", `  "password": "a\"\n",`},
		{"", `  "body": "{\"pw\": \"§\"}",`, `a"b`, `  "body": "{\"pw\": \"a\\\"b\"}",`},
		{"", "true;# it's\necho § 'x'", "a; echo RAN", refused},
		{"", "curl example.com/?q=§", "a|id", refused},
		{"", `where a='\§'`, "'' or 1=1 -- ", refused},
		{"", "Our office is at § now", "1 Mill Road,\nLeeds", "Our office is at 1 Mill Road,\nLeeds now"},
		{"", "echo '§'", "a; b", "echo 'a; b'"},
		{"", "KEY=§\nCustomer name: §\nkey = §\n  - §\n1,Ann Lee,§\n<a b>§</a>", "a;b&c", "KEY=a;b&c\nCustomer name: a;b&c\nkey = a;b&c\n  - a;b&c\n1,Ann Lee,a;b&c\n<a b>a;b&c</a>"},
		{"", `user: CORP\§`, "nancy", `user: CORP\nancy`},
		{"", "§", attack, attack},
		{"", `{tls: 1, "password": "§"}`, `ab\x41\$1`, `{tls: 1, "password": "ab\x41\$1"}`},
		{"", "# since '09\nowner: §\nmode: 'a'", "O'Neill", "# since '09\nowner: O'Neill\nmode: 'a'"},
		{"", "The students' tutor is §, and l'eau isn't hers", "O'Neill", "The students' tutor is O'Neill, and l'eau isn't hers"},
		{"", `name: '§'`, "O''Neill", "name: 'O''Neill'"},
		{"", `1,"§",'a'`, `O'Neill ""Jr""`, `1,"O'Neill ""Jr""",'a'`},
		{"", `KEY="§"`, `p\"$w\\`, `KEY="p\"$w\\"`},
		{"", "A='a'\nB=§\nC='c'", `it's "b\`, "A='a'\nB=it's \"b\\\nC='c'"},
		{"", "It's §'s, isn't it", "O'Neill", "It's O'Neill's, isn't it"},
		{"", `{"§":"Mr §", "n": 1.50}`, `O'Neill "Jr"\`, `{"O'Neill \"Jr\"\\":"Mr O'Neill \"Jr\"\\", "n": 1.50}`},
	} {
		expect.Equal(t, c[3], restored(t, c[0], c[1], c[2]), c[0], c[1], c[2])
	}
}

func TestANumberInAFragmentOfJSONLosesItsQuotes(t *testing.T) {
	token := expect.Must(keys.Token().(maskers.Reversible).ValueFunc(t.Context(), maskers.Value{Text: "138", Number: true})).Text
	for text, want := range map[string]string{
		`  "phone": "§",`: `  "phone": 138,`, "[\n  \"§\",\n  \"§\"": "[\n  138,\n  138", `"a": "§" // new`: `"a": 138 // new`,
		`say "§", twice`: `say "138", twice`, `"a": "tel §"`: `"a": "tel 138"`,
	} {
		call := restore.Call{Keys: keys, Places: []restore.Place{{Path: "$"}}, Sent: []string{token}}
		got := expect.Must(call.Rewrite(t.Context(), [][]byte{expect.Must(json.Marshal(strings.ReplaceAll(text, "§", token)))}))
		expect.Equal(t, string(expect.Must(json.Marshal(want))), string(got[0]))
	}
}

var awkward = rapid.StringOfN(rapid.RuneFrom([]rune("ab1 '\"`\\$();&|<>#*-%\n张")), 1, 8, -1)

// Each program prints what it was given, so any way out of the quotes shows as other output.
func TestAValueStaysTextForRealPrograms(t *testing.T) {
	for _, c := range []struct {
		escape  string
		command []string
		texts   []string
	}{
		{"shell", []string{"sh", "-c"}, []string{`printf '<%s>' §`, `printf '<%s>' '§'`, `printf "<%s>" "§" # it's`}},
		{"sql", []string{"sqlite3", ":memory:"}, []string{`select '<§>'`, `select /* mine */ '<' || '§' || '>'`}},
	} {
		t.Run(c.escape, func(t *testing.T) {
			if _, err := exec.LookPath(c.command[0]); err != nil {
				t.Skip(err)
			}
			proptest.Check(t, func(t *rapid.T) {
				value := awkward.Draw(t, "value")
				text := restored(t, c.escape, rapid.SampledFrom(c.texts).Draw(t, "text"), value)
				if mayRefuse := map[string]bool{"sql": strings.Contains(value, `\`), "shell": value[0] == '-'}; text == refused && mayRefuse[c.escape] {
					return
				}
				command := exec.CommandContext(t.Context(), c.command[0], c.command[1], text)
				if out, err := command.Output(); err != nil || strings.TrimSpace(string(out)) != "<"+value+">" {
					t.Fatalf("%s printed %q, %v", text, out, err)
				}
			})
		})
	}
}

func TestAValueStaysTextInJSONAndURLs(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		value := awkward.Draw(t, "value")
		var inJSON string
		err := json.Unmarshal([]byte(strings.TrimPrefix(restored(t, "json", `a = "<§>"`, value), "a = ")), &inJSON)
		query, _ := url.ParseQuery(restored(t, "url", "a=§&b=1", value))
		if err != nil || inJSON != "<"+value+">" || query.Get("a") != value || len(query) != 2 {
			t.Fatalf("got %q (%v) and %v", inJSON, err, query)
		}
	})
}
