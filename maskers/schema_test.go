package maskers_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"github.com/mcphook/mcphook/internal/fake/orderdesk"
	"github.com/mcphook/mcphook/internal/json/jsonscan"
	"github.com/mcphook/mcphook/internal/schema/schematest"
	"github.com/mcphook/mcphook/internal/testkit/proptest"
	"github.com/mcphook/mcphook/maskers"
)

func TestRelaxSchema(t *testing.T) {
	type rules = []maskers.Rule
	redact := func(path string) maskers.Rule { return maskers.Rule{Path: path, With: maskers.Redact} }
	drop := func(path string) maskers.Rule { return maskers.Rule{Path: path, With: maskers.Drop} }
	phoneField := maskers.Rule{Field: maskers.PhoneField, With: maskers.Phone}
	findEmail := maskers.Rule{Find: maskers.FindEmail, With: maskers.Email}
	const unchanged = ""
	for _, tc := range []struct {
		name         string
		rules        rules
		schema, want string
	}{
		{"bytes and order stay", rules{redact("b")},
			" {\"type\": \"object\",\n \"properties\": {\"\\u0062\": { \"pattern\": \"x\", \"title\": \"B\", \"maxLength\": 3 }, \"a\": {\"maximum\": 1.50}}}\n",
			" {\"type\": \"object\",\n \"properties\": {\"\\u0062\": { \"title\": \"B\" }, \"a\": {\"maximum\": 1.50}}}\n"},
		{"numbers", rules{redact("$.*")},
			`{"properties":{"a":{"type":"integer","minimum":1},"b":{"type":["null","number"]},"c":{"type":"boolean"}}}`,
			`{"properties":{"a":{"type":["integer","string"],"minimum":1},"b":{"type":["null","number","string"]},"c":{"type":"boolean"}}}`},
		{"mirrored header", rules{redact("to")},
			`{"type":"object","properties":{"to":{"type":"integer","x-mcp-header":"To"}}}`,
			`{"type":"object","properties":{"to":{"type":"string","x-mcp-header":"To"}}}`},
		{"duplicate keywords", rules{redact("$")}, `{"pattern":"a","type":"string","pattern":"b"}`, `{"type":"string"}`},
		{"unreached", rules{redact("a.b")}, `{"properties":{"a":{"type":"number"},"b":{"pattern":"x"}}}`, unchanged},
		{"declared members are not additional", rules{redact("a")}, `{"properties":{"a":{}},"additionalProperties":{"type":"number"}}`, unchanged},
		{"JSON in a string", rules{redact("a.b")}, `{"properties":{"a":{"type":"string","maxLength":9}}}`, `{"properties":{"a":{"type":"string"}}}`},
		{"keep shields", rules{{Path: "a", With: maskers.Keep}, {Key: "b", With: maskers.Keep}, redact("$")},
			`{"properties":{"a":{"items":{"type":"number"}},"b":{"pattern":"x"}}}`, unchanged},
		{"a filtered keep does not", rules{{Path: "$[?@>1]", With: maskers.Keep}, redact("$")}, `{"items":{"type":"number"}}`, `{"items":{"type":["number","string"]}}`},
		{"index", rules{redact("$[1]")},
			`{"prefixItems":[{"const":1},{"const":2}],"items":{"const":3}}`, `{"prefixItems":[{"const":1},{}],"items":{"const":3}}`},
		{"drop", rules{drop("a"), drop("c[0]")},
			`{"required":["a","b"],"minProperties":2,"dependentRequired":{"b":["a","c"]},"properties":{"a":{"type":"number"},"c":{"minItems":1,"maxItems":2,"prefixItems":[{}]}}}`,
			`{"required":["b"],"dependentRequired":{"b":["c"]},"properties":{"a":{"type":"number"},"c":{"maxItems":2}}}`},
		{"shapes spare what they cannot match", rules{findEmail},
			`{"propertyNames":{"type":"string"},"properties":{"a":{"enum":["PAID",1]},"b":{"format":"uuid"},"c":{"type":"array","items":{"type":"integer"},"uniqueItems":true}}}`, unchanged},
		{"shapes", rules{findEmail}, `{"properties":{"a":{"enum":["li@example.com"]},"b":{"format":"email"}}}`, `{"properties":{"a":{},"b":{}}}`},
		{"a finder is asked", rules{{Find: maskers.FindRegexp(regexp.MustCompile(`EMP-\d`)), With: maskers.Redact}},
			`{"required":["a","EMP-1"],"properties":{"a":{"const":"x"},"b":{"const":"EMP-2"}}}`, `{"required":["a"],"properties":{"a":{"const":"x"},"b":{}}}`},
		{"a distinctive value may be a copy", rules{redact("z"), {Find: maskers.FindRepeated}},
			`{"properties":{"a":{"enum":["no","12"]},"b":{"enum":["Zhang"]},"c":{"format":"uuid"}}}`, `{"properties":{"a":{"enum":["no","12"]},"b":{},"c":{}}}`},
		{"pair", rules{phoneField},
			`{"properties":{"key":{},"value":{"type":"number"}},"additionalProperties":false}`,
			`{"properties":{"key":{},"value":{"type":["number","string"]}},"additionalProperties":false}`},
		{"no pair", rules{phoneField}, `{"properties":{"amount":{},"value":{"type":"number"}},"additionalProperties":false}`, unchanged},
		{"any list of lists may have columns", rules{phoneField},
			`{"properties":{"rows":{"items":{"items":{"type":"number"}}},"matrix":{"items":{"items":{"type":"number"}}}}}`,
			`{"properties":{"rows":{"items":{"items":{"type":["number","string"]}}},"matrix":{"items":{"items":{"type":["number","string"]}}}}}`},
		{"map of records", rules{phoneField}, `{"additionalProperties":{"type":"object","properties":{"amount":{"type":"number"}}}}`, unchanged},
		{"digits are no name", rules{phoneField},
			`{"properties":{"phone":{"properties":{"0":{"type":"number"},"country":{"type":"number"}}},"sizes":{"properties":{"0":{"type":"number"}}}}}`,
			`{"properties":{"phone":{"properties":{"0":{"type":["number","string"]},"country":{"type":"number"}}},"sizes":{"properties":{"0":{"type":"number"}}}}}`},
		{"nor are undeclared digits", rules{phoneField},
			`{"properties":{"phone":{"additionalProperties":{"properties":{"number":{"type":"number"}}}}}}`,
			`{"properties":{"phone":{"additionalProperties":{"properties":{"number":{"type":["number","string"]}}}}}}`},
		{"recursion", rules{redact("next.next.n")},
			`{"properties":{"next":{"$ref":"#"},"n":{"type":"number"}}}`, `{"properties":{"next":{"$ref":"#"},"n":{"type":["number","string"]}}}`},
		{"bundled resource", rules{redact("a")},
			`{"$id":"https://example.com/r","properties":{"a":{"$ref":"s#/$defs/x~1y%20z"}},"$defs":{"s":{"$id":"s","$defs":{"x/y z":{"const":1}}}}}`,
			`{"$id":"https://example.com/r","properties":{"a":{"$ref":"s#/$defs/x~1y%20z"}},"$defs":{"s":{"$id":"s","$defs":{"x/y z":{}}}}}`},
		{"remote and dynamic references", rules{redact("a"), redact("b")},
			`{"properties":{"a":{"$ref":"other.json","title":"A"},"b":{"$dynamicRef":"#n"},"c":{"$ref":"other.json"}}}`,
			`{"properties":{"a":{"title":"A"},"b":{},"c":{"$ref":"other.json"}}}`},
		{"a shared definition is negated elsewhere", rules{redact("a")},
			`{"properties":{"a":{"$ref":"#/$defs/n"},"b":{"not":{"$ref":"#/$defs/n"}}},"$defs":{"n":{"const":1}}}`,
			`{"properties":{"a":{"$ref":"#/$defs/n"},"b":{}},"$defs":{"n":{}}}`},
		{"oneOf", rules{redact("$")}, `{"oneOf":[{"type":"number"},{"type":"string"}]}`, `{"anyOf":[{"type":["number","string"]},{"type":"string"}]}`},
		{"an unaffected condition stays", rules{redact("a")},
			`{"if":{"properties":{"b":{"const":1}}},"then":{"properties":{"a":{"const":2}}}}`, `{"if":{"properties":{"b":{"const":1}}},"then":{"properties":{"a":{}}}}`},
		{"boolean schema", rules{redact("$")}, `true`, unchanged},
	} {
		t.Run(tc.name, func(t *testing.T) {
			schema := []byte(tc.schema)
			got, err := maskers.MustCompile(tc.rules...).RelaxSchema(schema)
			switch {
			case err != nil:
				t.Fatal(err)
			case tc.want == unchanged && &got[0] != &schema[0]:
				t.Errorf("got %s, want the same slice", got)
			case tc.want != unchanged && string(got) != tc.want:
				t.Errorf("got  %s\nwant %s", got, tc.want)
			}
		})
	}
}

func TestRelaxSchemaRefusesBadJSON(t *testing.T) {
	for schema, want := range map[string]error{"": jsonscan.ErrInvalid, `{"a":}`: jsonscan.ErrInvalid, strings.Repeat("[", 1000): jsonscan.ErrTooDeep} {
		if _, err := maskers.Builtin().RelaxSchema([]byte(schema)); !errors.Is(err, want) {
			t.Errorf("%.10q: got %v, want %v", schema, err, want)
		}
	}
}

func TestRelaxSchemaKeepsOrderdeskNumbers(t *testing.T) {
	near, far := mcp.NewInMemoryTransports()
	if _, err := orderdesk.NewServer().Connect(t.Context(), far, nil); err != nil {
		t.Fatal(err)
	}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), near, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	listed, err := session.ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	schema, err := json.Marshal(listed.Tools[0].OutputSchema)
	if err != nil || gjson.GetBytes(schema, "properties.amount.type").Str != "number" {
		t.Fatalf("got %s, %v", schema, err)
	}
	got, err := maskers.Builtin().RelaxSchema(schema)
	if diff := cmp.Diff(string(schema), string(got)); diff != "" || err != nil {
		t.Error(diff, err)
	}
}

// intricateSchemas would each take far too long if followed naively.
func intricateSchemas() map[string]string {
	defs := func(count int, def string) string {
		var all strings.Builder
		for i := range count {
			fmt.Fprintf(&all, `"%d":%s,`, i, strings.ReplaceAll(def, "NEXT", fmt.Sprintf(`{"$ref":"#/$defs/%d"}`, i+1)))
		}
		return fmt.Sprintf(`{"type":"object","$ref":"#/$defs/0","$defs":{%s"%d":{"required":["a"]}}}`, &all, count)
	}
	return map[string]string{
		"doubling":  defs(100, `{"oneOf":[NEXT,NEXT]}`),
		"chain":     defs(20_000, `{"not":NEXT}`),
		"recursive": `{"type":"object","properties":{"a":{"$ref":"#"},"b":{"$ref":"#"}}}`,
		"wide":      `{"type":"object","required":["a"],"additionalProperties":{"$ref":"#"},"properties":{` + strings.Repeat(`"value":{},`, 80_000) + `"a":{"$ref":"#"}}}`,
		"huge":      `{"description":"` + strings.Repeat("x", 2<<20) + `","type":"object"}`,
	}
}

// The automaton of this path has millions of states.
var exponentialPath = "$..a" + strings.Repeat(".*", 24)

func TestRelaxSchemaEndsOnIntricateSchemas(t *testing.T) {
	rules := maskers.MustCompile(maskers.Rule{Path: exponentialPath, With: maskers.Drop}, maskers.Rule{Path: "a", With: maskers.Drop})
	for name, schema := range intricateSchemas() {
		got, err := rules.RelaxSchema([]byte(schema))
		if err != nil || gjson.GetBytes(got, "type").Raw != `"object"` || string(got) == schema {
			t.Errorf("%s: got %.100s, %v", name, got, err)
		}
	}
}

func BenchmarkRelaxSchema(b *testing.B) {
	rules := maskers.Join(maskers.MustCompile(maskers.Rule{Path: exponentialPath, With: maskers.Drop}), maskers.Builtin())
	for name, schema := range intricateSchemas() {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := rules.RelaxSchema([]byte(schema)); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func FuzzRelaxSchema(f *testing.F) {
	f.Add(`{"properties":{"a":{"$ref":"#/oneOf/0"},"phone":{"type":["integer"]}},"oneOf":[{"required":["b"]}],"items":[true]}`)
	f.Add(`{"$id":"#x","if":{"$ref":"#x"},"enum":[{},7,""],"dependencies":{"a":["b"]},"contains":{"not":{}},"required":{"a":"b"}}`)
	rules := maskers.Join(maskers.MustCompile(maskers.Rule{Path: "$..['b',0]", With: maskers.Drop}), maskers.Builtin())
	f.Fuzz(func(t *testing.T, schema string) {
		if relaxed, err := rules.RelaxSchema([]byte(schema)); err == nil && !json.Valid(relaxed) {
			t.Errorf("got %s", relaxed)
		}
	})
}

func generateSchemaRules(g *schematest.Generator, keys *maskers.Keys, echoes *maskers.RuleSet) *maskers.RuleSet {
	var sets []*maskers.RuleSet
	for range 1 + g.IntN(3) {
		rule := maskers.Rule{With: schematest.Pick[maskers.Mask](g, maskers.Redact, maskers.Phone, keys.Token(), maskers.Drop, maskers.Drop, maskers.Keep)}
		switch g.IntN(7) {
		case 0:
			rule.Key = schematest.Pick(g, "a", "b", "phone", "*e")
		case 1:
			rule.Field = schematest.Pick(g, maskers.PhoneField, maskers.AddressField, maskers.NameField, maskers.SecretField)
		case 2:
			rule.Find = maskers.FindPhone
		default:
			rule.Path = "$"
			for range g.IntN(3) {
				rule.Path += schematest.Pick(g, ".a", ".b", ".*", ".*", "..a", "..phone", "..[0]", "[1]", "[-1]", "[1:]", "['a','value']", "[?@==7]", "[?@.a]")
			}
		}
		if rule.Field == "" && g.IntN(4) == 0 {
			rule.Find = schematest.Pick(g, maskers.FindEmail, maskers.FindIP, maskers.FindRegexp(regexp.MustCompile(`\d{4}\b`)))
		}
		one := maskers.MustCompile(rule)
		sets = append(sets, schematest.Pick(g, one, one, one, one, one, one, one, one, maskers.Builtin(), echoes))
	}
	return maskers.Join(sets...)
}

func TestRelaxedSchemasAcceptMaskedInstances(t *testing.T) {
	keys, err := maskers.ParseKeys(strings.Repeat("k", 32))
	if err != nil {
		t.Fatal(err)
	}
	token, err := keys.Token().Mask(t.Context(), "13812345678")
	if err != nil {
		t.Fatal(err)
	}
	var valid, broken int
	proptest.Check(t, func(t *rapid.T) {
		g := schematest.New(t)
		for range 20 {
			rules, instance := generateSchemaRules(g, keys, keys.Echoes(token)), g.Value()
			masked, err := rules.Apply(t.Context(), instance)
			if err != nil {
				t.Fatal(err)
			}
			schema := g.Schema(instance, masked)
			strict, err := schematest.Validator(schema)
			if err != nil {
				t.Fatalf("%s: %v", schema, err)
			} else if strict(instance) != nil {
				continue
			}
			if valid++; strict(masked) != nil {
				broken++
			}
			relaxed, err := rules.RelaxSchema(schema)
			if err != nil {
				t.Fatal(err)
			}
			check, err := schematest.Validator(relaxed)
			if err == nil {
				err = errors.Join(check(instance), check(masked))
			}
			if err != nil {
				t.Fatalf("instance %s\nmasked   %s\nschema   %s\nrelaxed  %s\n%v", instance, masked, schema, relaxed, err)
			}
		}
	})
	t.Logf("%d of %d valid instances broke their schemas when masked", broken, valid)
	if broken <= valid/10 {
		t.Error("too few cases need relaxing for this test to mean much")
	}
}
