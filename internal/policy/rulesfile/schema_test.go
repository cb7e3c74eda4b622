package rulesfile

import (
	"bytes"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"
	"github.com/google/go-cmp/cmp"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"github.com/mcphook/mcphook/internal/policy/restore"
	"github.com/mcphook/mcphook/internal/testkit/expect"
	"github.com/mcphook/mcphook/internal/testkit/proptest"
)

const schemaPath = "../../../docs/rules.schema.json"

func sortedKeys[T any](m map[string]T) []string { return slices.Sorted(maps.Keys(m)) }

// words are the loader's keys and choices, by where the schema lists them.
func words() map[string][]string {
	var d decoder
	return map[string][]string{
		"properties.@keys":                                           sortedKeys(d.rootFields()),
		"properties.audit.properties.in.enum":                        sortedKeys(audits),
		"properties.audit.properties.id.enum":                        sortedKeys(plainAuditIDs),
		"definitions.block.properties.media.enum":                    sortedKeys(mediaChoices),
		"definitions.block.properties.@keys":                         sortedKeys(d.blockFields(nil)),
		"definitions.block.properties.headers.properties.@keys":      sortedKeys(d.headerFields(nil)),
		"definitions.entry.properties.@keys":                         sortedKeys(d.entryFields(nil)),
		"definitions.entry.properties.field.enum":                    sortedKeys(fieldKinds),
		"definitions.entry.properties.find.anyOf.0.enum":             sortedKeys(finders),
		"definitions.mask.anyOf.0.enum":                              sortedKeys(masks),
		"properties.audit.properties.@keys":                          sortedKeys(d.auditFields()),
		"definitions.entry.properties.find.anyOf.1.properties.@keys": sortedKeys(d.finderFields(nil)),
		"definitions.analyzer.properties.@keys":                      sortedKeys(d.presidioFields(nil)),
		"definitions.mask.anyOf.1.properties.@keys":                  sortedKeys(d.maskFields(nil)),
		"definitions.place.anyOf.1.properties.@keys":                 sortedKeys(d.placeFields(nil)),
		"definitions.place.anyOf.1.properties.escape.enum":           sortedKeys(restore.Escapes),
		"definitions.test.properties.@keys":                          sortedKeys(d.testFields(nil)),
		"definitions.truth.enum":                                     sortedKeys(booleans),
	}
}

func TestSchemaAndReferenceHaveTheLoadersWords(t *testing.T) {
	schema, reference := expect.Must(os.ReadFile(schemaPath)), ""
	for _, page := range []string{"rules", "arguments", "builtin"} {
		reference += string(expect.Must(os.ReadFile("../../../docs/" + page + ".md")))
	}
	for path, want := range words() {
		var got []string
		for _, word := range gjson.GetBytes(schema, path).Array() {
			got = append(got, word.String())
		}
		if slices.Sort(got); !cmp.Equal(want, got) {
			t.Errorf("%s (-loader +schema):\n%s", path, cmp.Diff(want, got))
		}
		for _, word := range want {
			if !strings.Contains(reference, word+"`") && !strings.Contains(reference, "`{"+word+":") && !strings.Contains(reference, "`"+word+":") {
				t.Errorf("rules.md does not mention %s", word)
			}
		}
	}
}

func schemaChecker() func(text string) error {
	schema := expect.Must(jsonschema.NewCompiler().Compile(schemaPath))
	return func(text string) error {
		return schema.Validate(expect.Must(jsonschema.UnmarshalJSON(bytes.NewReader(expect.Must(yaml.YAMLToJSON([]byte(text)))))))
	}
}

func TestSchemaAgreesOnFiles(t *testing.T) {
	check := schemaChecker()
	for _, text := range []string{
		everything(), string(builtinYAML), string(reversibleYAML),
		`{"$schema": "rules.schema.json", "rules": {"mask": {"use": "builtin"}}, "tests": null}`,
		block("{allow: [], caller: {X-Role: [a, b]}, reject_masked: yes, headers: {remove: Cookie}}"),
		entry("{key: 2024, find: phone, with: [{partial: {last: 4}}, hash]}"),
		test("{name: a, server: b, caller: {A: b}, args: {}, want_args: {}, denied: false, result: null, want: null}"),
	} {
		load(t, text)
		if err := check(text); err != nil {
			t.Errorf("%s: %v", text, err)
		}
	}
	for _, m := range shapeMistakes {
		if check(m.text) == nil {
			t.Errorf("the schema accepts %q", m.text)
		}
	}
}

func denial(text string) string { return block("deny_arguments: " + text) }

func TestSchemaAgreesOnCombinations(t *testing.T) {
	check := schemaChecker()
	places := []struct {
		wrap    func(string) string
		members []string
	}{
		{entry, []string{"path: a", "key: a", "field: name", "find: phone", "find: repeated", "find: {regexp: a}", "with: redact", "with: [keep]", "use: builtin", "except: ip", "name: a"}},
		{denial, []string{"path: a", "key: a", "field: name", "find: phone", "find: repeated", "find: {words: a}", "with: redact", "with: keep", "use: builtin", "except: ip"}},
		{block, []string{"server: a", "tools: a", "caller: {A: b}", "deny: a", "restore: a", "headers: {set: {B: b}}", "headers: {remove: B}", "mask: {use: builtin}",
			"prompts: a", "resources: a", "arguments: {a: b}", "reject_masked: false", "message: a", "media: keep", "mask_arguments: {use: builtin}"}},
		{test, []string{"tool: a", "result: a", "want: a", "absent: a", "want_args: {}", "denied: true", "denied: false"}},
	}
	proptest.Check(t, func(t *rapid.T) {
		for _, place := range places {
			members := rapid.SliceOfNDistinct(rapid.SampledFrom(place.members), 0, 4, func(m string) string { return strings.Split(m, ":")[0] })
			text := place.wrap("{" + strings.Join(members.Draw(t, "members"), ", ") + "}")
			_, err := Text{Name: "my.yaml", Data: []byte(text)}.Parse(Offline())
			if bySchema := check(text); (err == nil) != (bySchema == nil) {
				t.Fatalf("%sloader: %v\nschema: %v", text, err, bySchema)
			}
		}
	})
}
