package maskers_test

import (
	"context"
	"errors"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	m "github.com/mcphook/mcphook/maskers"
)

type rules = []m.Rule

type example struct {
	name     string
	rules    rules
	in, want string
}

func checkExamples(t *testing.T, examples []example) {
	t.Helper()
	for _, e := range examples {
		t.Run(e.name, func(t *testing.T) {
			set := m.Builtin()
			if e.rules != nil {
				set = m.MustCompile(e.rules...)
			}
			for range 2 { // the second run uses the caches
				if diff := cmp.Diff(e.want, apply(t, set, e.in)); diff != "" {
					t.Fatalf("(-want +got):\n%s", diff)
				}
			}
		})
	}
}

type fataler interface{ Fatalf(string, ...any) }

func apply(t fataler, set *m.RuleSet, doc string) string {
	masked, err := set.Apply(context.Background(), []byte(doc))
	if err != nil {
		t.Fatalf("masking %s: %v", doc, err)
	}
	return string(masked)
}

func redact(path string) m.Rule { return m.Rule{Path: path, With: m.Redact} }
func keep(path string) m.Rule   { return m.Rule{Path: path, With: m.Keep} }
func drop(path string) m.Rule   { return m.Rule{Path: path, With: m.Drop} }

var (
	phones = rules{{Path: "$..phone", With: m.Phone}}
	emails = m.Rule{Find: m.FindEmail, With: m.Email}
)

func TestPathsAndKeys(t *testing.T) {
	checkExamples(t, []example{
		{"other bytes stay", phones,
			"{ \"z\": 10.50, \"id\":9007199254740993,\r\n\t\"s\":\"\\u003c\\/\xff\", \"phone\" : \"13812345678\" }\n",
			"{ \"z\": 10.50, \"id\":9007199254740993,\r\n\t\"s\":\"\\u003c\\/\xff\", \"phone\" : \"138****5678\" }\n"},
		{"escaped and duplicate keys", phones,
			`{"ph\u006fne":"13812345678","phone":"\u00313912345678"}`, `{"ph\u006fne":"138****5678","phone":"139****5678"}`},
		{"a container covers strings and numbers", rules{redact("a")},
			`{"a":[1,"x",null,true,"",{"b":-2e3}],"b":1}`, `{"a":["***","***",null,true,"",{"b":"***"}],"b":1}`},
		{"the first rule wins, at any level", rules{keep("$.a.b"), redact("$.a"), keep("$.a.c")},
			`{"a":{"b":"1","c":"2"}}`, `{"a":{"b":"1","c":"***"}}`},
		{"an allow-list", rules{keep("$..id"), redact("$")}, `[{"id":1,"x":2},"y"]`, `[{"id":1,"x":"***"},"***"]`},
		{"unions and indexes", rules{redact("$['a','b'][0,-1]")}, `{"a":[1,2,3],"c":[1]}`, `{"a":["***",2,"***"],"c":[1]}`},
		{"a filter sees later members", rules{redact("$.t[?@.system=='phone'].value")},
			`{"t":[{"value":"1","system":"phone"},{"value":"2","system":"url"}]}`,
			`{"t":[{"value":"***","system":"phone"},{"value":"2","system":"url"}]}`},
		{"a filter compares IDs exactly", rules{keep("$[?@.id==1234567890123456789]"), redact("$..v")},
			`[{"id":1234567890123456789,"v":1},{"id":1234567890123456701,"v":2}]`, `[{"id":1234567890123456789,"v":1},{"id":1234567890123456701,"v":"***"}]`},
		{"a key glob, in any case", rules{{Key: "*_nick", With: m.Name}}, `{"a":{"Buyer_Nick":["Amy"],"nick":"Bo"}}`, `{"a":{"Buyer_Nick":["A*"],"nick":"Bo"}}`},
		{"a mask that changes nothing keeps escapes", rules{{Path: "a", With: m.Name}}, `{"a":"\u5f20*"}`, `{"a":"\u5f20*"}`},
		{"a mask's output is escaped", rules{{Path: "a", With: m.Func(func(string) string { return "\"\n" })}}, `{"a":1}`, `{"a":"\"\n"}`},
	})
}

func TestDrop(t *testing.T) {
	checkExamples(t, []example{
		{"first, middle and last", rules{drop("$..x")}, `[{"x":1, "a":2},{"a":1, "x":null, "b":2},{"a":1, "x":{"y":[]}},{ "x":"","x":2 }]`,
			`[{"a":2},{"a":1, "b":2},{"a":1},{ }]`},
		{"elements", rules{drop("$[?@>1]")}, `[2,3,1,4,0,5]`, `[1,0]`},
		{"around a kept value", rules{keep("$.a.id"), drop("$")}, `{"b":[1],"a":{"x":1,"id":2}}`, `{"a":{"id":2}}`},
		{"a whole string", rules{drop("$")}, `"secret"`, `""`},
		{"a whole number", rules{drop("$")}, `12`, `null`},
		{"inside a string", rules{drop("$..x")}, `{"s":"{\"x\":1,\"y\":2}"}`, `{"s":"{\"y\":2}"}`},
		{"a span", rules{{Find: m.FindEmail, With: m.Drop}}, `"to li@example.com now"`, `"to  now"`},
	})
}

func TestJSONInStrings(t *testing.T) {
	checkExamples(t, []example{
		{"the root", rules{{Path: "$.phone", With: m.Phone}},
			`"{\n \"a\": \"\u5f20\\u4e09\", \"phone\": 13812345678}"`, `"{\n \"a\": \"\u5f20\\u4e09\", \"phone\": \"138****5678\"}"`},
		{"a path leads in", rules{redact("$.a.b[1]")}, `{"a":"{\"b\":\"[1, 2]\"}"}`, `{"a":"{\"b\":\"[1, \\\"***\\\"]\"}"}`},
		{"a filter sees in", rules{redact("$[?@.kind=='p'].v")}, `["{\"kind\":\"p\",\"v\":1}"]`, `["{\"kind\":\"p\",\"v\":\"***\"}"]`},
		{"prose and fences", phones, "\"See [1] and {x}:\\n```json\\n[{\\\"phone\\\":\\\"13812345678\\\"}]\\n```\"",
			"\"See [1] and {x}:\\n```json\\n[{\\\"phone\\\":\\\"138****5678\\\"}]\\n```\""},
		{"lines", rules{keep("id"), redact("$")}, `"{\"id\":1,\"a\":2}\n{\"id\":3,\"a\":4}"`, `"{\"id\":1,\"a\":\"***\"}\n{\"id\":3,\"a\":\"***\"}"`},
		{"selected prose is masked whole", rules{redact("$")}, `"{\"a\":2} said Li"`, `"***"`},
		{"cut off", phones, `"[{\"phone\":\"13812345678\"},{\"a\":\"x"`, `"[{\"phone\":\"138****5678\"},{\"a\":\"x"`},
		{"with Python's NaN", phones, `"{\"a\":NaN,\"phone\":\"13812345678\"}"`, `"{\"a\":NaN,\"phone\":\"138****5678\"}"`},
		{"quoted in prose", phones, `"got \"{\\\"phone\\\":\\\"13812345678\\\"}\""`, `"got \"{\\\"phone\\\":\\\"138****5678\\\"}\""`},
		{"a bracketed number in prose is text", nil, `"ring [13812345678] now"`, `"ring [138****5678] now"`},
	})
}

func TestAnyLevelOfQuoting(t *testing.T) {
	in, want := `{"phone":"13812345678"}`, `{"phone":"138****5678"}`
	for level := range 12 {
		in, want = strconv.Quote(in), strconv.Quote(want)
		if got := apply(t, m.MustCompile(phones...), in); got != want {
			t.Fatalf("level %d: got %s", level+1, got)
		}
	}
}

func TestFind(t *testing.T) {
	staff := m.FindRegexp(regexp.MustCompile(`EMP-\d{3}`))
	checkExamples(t, []example{
		{"spans only", rules{emails}, `["\u81f4 zhangsan@example.com\n", 5]`, `["\u81f4 zh***@example.com\n", 5]`},
		{"member names stay distinct", rules{emails}, `{"lily@example.com":1,"lina@example.com":2}`, `{"li***@example.com":1,"li***@example.com~2":2}`},
		{"narrowed by path", rules{{Path: "a", Find: staff, With: m.Redact}}, `{"a":["x EMP-123"],"b":"EMP-123"}`, `{"a":["x ***"],"b":"EMP-123"}`},
		{"narrowed by label", rules{{Key: "owner", Find: staff, With: m.Redact}}, `"owner=EMP-123&by=EMP-456"`, `"owner=***&by=EMP-456"`},
		{"an earlier keep shields", rules{keep("a"), emails}, `{"a":"lily@example.com","b":"lily@example.com"}`, `{"a":"lily@example.com","b":"li***@example.com"}`},
		{"a later keep does not", rules{emails, keep("a")}, `{"a":"lily@example.com"}`, `{"a":"li***@example.com"}`},
		{"a find wins only what it finds", rules{emails, redact("$")}, `["lily@example.com","Lily, lily@example.com"]`, `["li***@example.com","***"]`},
		{"a later mask cannot show a found span", rules{{Find: staff, With: m.Redact}, {Path: "$", With: m.Partial(0, 4)}}, `"badge EMP-123"`, `"**** ***"`},
		{"the rest of an overlapped span is hidden", rules{{Find: staff, With: m.Name}, {Find: m.FindRegexp(regexp.MustCompile(`\d+-\d+`)), With: m.Phone}},
			`"EMP-123-456 ok"`, `"E*VALUE_HIDDEN ok"`},
	})
}

func TestLabels(t *testing.T) {
	badge := rules{{Key: "badge", With: m.Redact}}
	checkExamples(t, []example{
		{"columns and rows", badge, `{"rows":[[1,"b1"],[2,"b2"]],"columns":["id",{"name":"badge","type":"text"}]}`,
			`{"rows":[[1,"***"],[2,"***"]],"columns":["id",{"name":"badge","type":"text"}]}`},
		{"a header row", badge, `{"values":[["id","badge"],[1,"b1"]]}`, `{"values":[["id","badge"],[1,"***"]]}`},
		{"pairs", badge, `[{"value":"b1","key":"badge"},{"key":"size","value":"L"}]`, `[{"value":"***","key":"badge"},{"key":"size","value":"L"}]`},
		{"a table with bare carriage returns", nil, `"name,phone\r张三,87654321\r"`, `"name,phone\rNAME_HIDDEN,****4321\r"`},
		{"a table in text", badge, `"id,badge\n1,b1\n2,b2"`, `"id,badge\n1,***\n2,***"`},
		{"a pair's name is not a person's", nil, `{"customer":{"name":"phone","value":"13812345678"}}`, `{"customer":{"name":"phone","value":"138****5678"}}`},
		{"a name beside a later phone", nil, `[{"name":"Amy","tel":13812345678},{"name":"Mouse","price":1}]`, `[{"name":"A*","tel":"138****5678"},{"name":"Mouse","price":1}]`},
	})
}

func TestBuiltinSparesIdentifiers(t *testing.T) {
	const spared = `{"order_id":"13812345678","tradeNo":"4111111111111111","订单号":"13812345678","version":"1.8.1.6",` +
		`"a":"ba19fb8d-fb86-49e8-fca3-75dee6ef353b","b":"321332c5-56c3-4f0a-34cc-046735738689"}`
	checkExamples(t, []example{
		{"by their key or shape", nil, spared, spared},
		{"but not in a sentence or a user id", nil, `{"order":"ring 13812345678","user_id":"13912345678"}`, `{"order":"ring 138****5678","user_id":"139****5678"}`},
		{"or where a rule asks", rules{{Path: "order_id", Find: m.FindPhone, With: m.Phone}}, `{"order_id":"13812345678"}`, `{"order_id":"138****5678"}`},
	})
}

func TestRepeated(t *testing.T) {
	follow := rules{keep("shop"), {Path: "$..who", With: m.Name}, {Find: m.FindRepeated}}
	checkExamples(t, []example{
		{"before and after the original", follow, `{"a":"给张三发货","who":["张三","Jim"],"b":"Jim, not Jimmy","Jim":1}`,
			`{"a":"给张*发货","who":["张*","J*"],"b":"J*, not Jimmy","J*":1}`},
		{"not where kept", follow, `{"who":"张三","shop":"张三的店"}`, `{"who":"张*","shop":"张三的店"}`},
		{"not a schema's names", follow, `{"who":"quantity_left","quantity_left":1}`, `{"who":"q*","quantity_left":1}`},
		{"not common values", follow, `{"who":["test","A"],"b":"A test"}`, `{"who":["t*","A*"],"b":"A test"}`},
		{"not without the rule", follow[:2], `{"who":"张三","a":"张三"}`, `{"who":"张*","a":"张三"}`},
		{"with the original's mask", rules{redact("a"), {Find: m.FindPhone, With: m.Phone}, {Find: m.FindRepeated}},
			`{"a":13812345678,"b":"call 13812345678"}`, `{"a":"***","b":"call ***"}`},
		{"long values", follow, `{"who":"` + strings.Repeat("ab ", 40) + `c","b":"(` + strings.Repeat("ab ", 40) + `c)"}`, `{"who":"a*","b":"(a*)"}`},
	})
}

func TestRepeatedReachesAcrossAReply(t *testing.T) {
	got, err := m.Builtin().Rewrite(t.Context(), [][]byte{[]byte(`"已发给张三"`), []byte(`{"customer_name":"张三"}`)})
	if err != nil || string(got[0]) != `"已发给NAME_HIDDEN"` {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestFailsClosed(t *testing.T) {
	down := errors.New("vault is down")
	failing := m.ContextFunc(func(context.Context, string) (string, error) { return "", down })
	splitting := m.FinderFunc(func(context.Context, string) ([]m.Span, error) { return []m.Span{{Start: 0, End: 1}}, nil })
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for name, c := range map[string]struct {
		ctx  context.Context
		rule m.Rule
		in   string
	}{
		"empty":              {t.Context(), phones[0], ``},
		"invalid":            {t.Context(), phones[0], `{"phone":"13812345678",}`},
		"invalid, unreached": {t.Context(), redact("a"), `{"b":[13812345678,]}`},
		"trailing":           {t.Context(), phones[0], `{} 13812345678`},
		"NaN outside text":   {t.Context(), phones[0], `[NaN]`},
		"deep":               {t.Context(), phones[0], strings.Repeat("[", 257) + strings.Repeat("]", 257)},
		"deep in a string":   {t.Context(), phones[0], strconv.Quote(strings.Repeat(`{"a":`, 300))},
		"failing mask":       {t.Context(), m.Rule{Path: "$", With: m.Chain(m.Phone, failing)}, `[13812345678]`},
		"bad span":           {t.Context(), m.Rule{Find: splitting, With: m.Redact}, `"张13812345678"`},
		"caller gone":        {cancelled, phones[0], "[" + strings.Repeat("{},", 5000) + "1]"},
	} {
		out, err := m.MustCompile(c.rule).Apply(c.ctx, []byte(c.in))
		if err == nil || out != nil || strings.Contains(err.Error(), "138") {
			t.Errorf("%s: got %.40q, %v", name, out, err)
		}
	}
}

func TestCompileErrors(t *testing.T) {
	for want, rule := range map[string]m.Rule{
		"selects nothing":        {With: m.Redact},
		"no mask":                {Path: "a"},
		"more than one":          {Path: "a", Key: "b", With: m.Redact},
		"no field":               {Field: "shoe", With: m.Redact},
		"remove with":            {Find: m.FindRepeated, With: m.Redact},
		"write $.items[*].phone": redact("items.#.phone"),
		"write $.a[0][*].b":      redact("a.0.#.b"),
		"write $.a[*].b":         redact("a[].b"),
		"write $['e-mail']":      redact("$.e-mail"),
		"bytes long":             redact("$[?" + strings.Repeat("(", 2<<20)),
		"write a filter":         redact(`a.#(type=="x").b`),
	} {
		if _, err := m.Compile(phones[0], rule); err == nil || !strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), "rule 2: ") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestUsersNeverHoldPooledMemory(t *testing.T) {
	var held []string
	set := m.MustCompile(m.Rule{Path: "$", With: m.Func(func(s string) string { held = append(held, s); return "" })})
	apply(t, set, `"first\n"`)
	apply(t, set, `"other\n"`)
	if diff := cmp.Diff([]string{"first\n", "other\n"}, held); diff != "" {
		t.Error(diff)
	}
}
