// Package schematest generates JSON values with tight schemas for them, and validates with a real validator.
package schematest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"unicode/utf8"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"pgregory.net/rapid"
)

// Validator compiles a schema, with formats asserted, into a check of JSON values.
func Validator(schema []byte) (func(instance []byte) error, error) {
	doc, err := jsonschema.UnmarshalJSON(bytes.NewReader(schema))
	if err != nil {
		return nil, err
	}
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	compiler.UseLoader(jsonschema.SchemeURLLoader{}) // loads nothing
	if err := compiler.AddResource("urn:test", doc); err != nil {
		return nil, err
	}
	compiled, err := compiler.Compile("urn:test")
	if err != nil {
		return nil, err
	}
	return func(instance []byte) error {
		value, err := jsonschema.UnmarshalJSON(bytes.NewReader(instance))
		if err != nil {
			return err
		}
		return compiled.Validate(value)
	}, nil
}

type object = map[string]any

// Generator makes values and schemas from a seed.
type Generator struct {
	*rand.Rand
	legacy bool
	defs   object
	made   map[string]string // where each value's schema is, so that equal values share it
}

// New draws a Generator's seed from t. It takes several numbers, since rapid favours small ones.
func New(t *rapid.T) *Generator {
	seed := rapid.SliceOfN(rapid.Byte(), 32, 32).Draw(t, "seed")
	return &Generator{Rand: rand.New(rand.NewChaCha8([32]byte(seed)))}
}

// Pick returns one of the choices.
func Pick[T any](g *Generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *Generator) oneIn(n int) bool { return g.IntN(n) == 0 }

var (
	names = []string{
		"a", "a", "a", "b", "b", "b", "phone", "name", "value", "key", "rows", "columns", "user", "password", "address",
		"line1", "number", "amount", "li@example.com", "13812345678", "audit_id",
	}
	formats = map[any]string{
		"li@example.com": "email", "2024-05-06": "date", "2024-05-06T07:08:09Z": "date-time", "8.8.4.4": "ipv4",
		"0b5e3c1a-77d2-4f0e-9a41-5c6d7e8f9a0b": "uuid",
	}
	scalars = []any{
		"13812345678", "13812345678", "13899995678", "li@example.com", "2024-05-06", "2024-05-06T07:08:09Z", "8.8.4.4",
		"0b5e3c1a-77d2-4f0e-9a41-5c6d7e8f9a0b", "", "x", "PAID", "Zhang San", "Phone", "A", "phone: 5550100123", "A: 12",
		`{"a":1,"phone":"13812345678"}`, "[7]", 13812345678, 13812345678, 13899995678, 7, 7, 2.5, true, nil,
	}
)

// Value returns a JSON value, mostly an object.
func (g *Generator) Value() []byte {
	if g.oneIn(8) {
		return encode(g.value(2))
	}
	return encode(g.object(2))
}

func (g *Generator) value(depth int) any {
	switch roll := g.IntN(20); {
	case depth == 0 || roll < 10:
		return Pick(g, scalars...)
	case roll < 14:
		return g.object(depth - 1)
	case roll == 14:
		return object{Pick(g, "key", "name"): Pick(g, "Phone", "A", "Address"), "value": g.value(depth - 1)}
	case roll == 15:
		return object{"rows": []any{[]any{"Phone", "A"}, []any{g.value(depth - 1), g.value(0)}}}
	}
	elements := []any{}
	for range g.IntN(4) {
		elements = append(elements, g.value(depth-1))
	}
	return elements
}

func (g *Generator) object(depth int) object {
	members := object{}
	for range 1 + g.IntN(3) {
		members[Pick(g, names...)] = g.value(depth)
	}
	return members
}

// Schema returns a draft-07 or 2020-12 schema that value is likely to satisfy, and changed is not.
func (g *Generator) Schema(value, changed []byte) []byte {
	g.legacy, g.defs, g.made = g.oneIn(3), object{}, map[string]string{}
	root := g.plain(decode(value), decode(changed), "#")
	if g.legacy {
		root["$schema"] = "http://json-schema.org/draft-07/schema#"
	}
	root[g.dialect("$defs", "definitions")] = g.defs
	return encode(root)
}

func (g *Generator) dialect(modern, legacy string) string {
	if g.legacy {
		return legacy
	}
	return modern
}

// schema describes v, which a change turns into after. The result goes at the JSON pointer at.
func (g *Generator) schema(v, after any, at string) object {
	id := string(encode(v))
	if shared := g.made[id]; shared != "" && g.oneIn(2) {
		return object{"$ref": shared}
	}
	if !g.oneIn(6) {
		s := g.plain(v, after, at)
		g.made[id] = at
		return s
	}
	name := fmt.Sprint("d", len(g.defs))
	g.defs[name], at = true, "#/"+g.dialect("$defs", "definitions")+"/"+name
	def := g.plain(v, after, at)
	if g.defs[name] = def; g.oneIn(3) {
		at, def[g.dialect("$anchor", "$id")] = "#"+name, g.dialect(name, "#"+name)
	}
	g.made[id] = at
	return object{"$ref": at}
}

func (g *Generator) plain(v, after any, at string) object {
	if g.oneIn(4) {
		return g.combined(v, after, at)
	}
	s := object{}
	switch v := v.(type) {
	case string:
		length := utf8.RuneCountInString(v)
		g.some(s, object{"type": "string", "pattern": "^" + regexp.QuoteMeta(v) + "$", "minLength": length, "maxLength": length})
		if formats[v] != "" {
			s["format"] = formats[v]
		}
	case float64:
		g.some(s, object{"type": Pick[any](g, "number", []string{"number", "null"}), "minimum": v, "maxLength": 1})
	case object:
		g.members(s, v, after, at)
	case []any:
		g.elements(s, v, after, at)
	}
	if g.oneIn(10) {
		s["const"] = v
	} else if g.oneIn(10) {
		s["enum"] = []any{v, false}
	}
	return s
}

func (g *Generator) some(s, keywords object) {
	for _, name := range slices.Sorted(maps.Keys(keywords)) {
		if g.oneIn(2) {
			s[name] = keywords[name]
		}
	}
}

func (g *Generator) combined(v, after any, at string) object {
	same := func(step string) object { return g.schema(v, after, at+step) }
	other := func(step string) any {
		if w := Pick(g, after, after, g.value(1)); !bytes.Equal(encode(w), encode(v)) {
			return g.schema(w, w, at+step)
		}
		return false
	}
	var s object
	switch g.IntN(7) {
	case 0:
		s = object{"allOf": []any{same("/allOf/0"), same("/allOf/1")}}
	case 1:
		s = object{"anyOf": []any{other("/anyOf/0"), same("/anyOf/1")}}
	case 2:
		s = object{"oneOf": []any{other("/oneOf/0"), same("/oneOf/1")}}
	case 3:
		s = object{"oneOf": []any{same("/oneOf/0"), other("/oneOf/1")}, "anyOf": []any{true}}
	case 4:
		s = object{"not": other("/not"), "allOf": []any{same("/allOf/0")}}
	case 5:
		s = object{"if": same("/if"), "then": same("/then"), "else": false}
	default:
		s = object{"if": other("/if"), "then": false, "else": same("/else")}
	}
	if g.oneIn(3) {
		s["unevaluatedProperties"], s["unevaluatedItems"] = false, false
	}
	return s
}

func (g *Generator) members(s, v object, after any, at string) {
	changed, _ := after.(object)
	v = maps.Clone(v)
	maps.DeleteFunc(v, func(name string, _ any) bool { return !slices.Contains(names, name) }) // nobody declares a masked name
	present := slices.Sorted(maps.Keys(v))
	properties, patterns := object{}, object{}
	rest := Pick(g, "additionalProperties", g.dialect("unevaluatedProperties", "additionalProperties"))
	for _, name := range present {
		switch {
		case g.oneIn(8) && s[rest] == nil:
			s[rest] = g.schema(v[name], changed[name], at+"/"+rest)
		case g.oneIn(10):
			pattern := "^" + name + "$"
			patterns[pattern] = g.schema(v[name], changed[name], at+"/patternProperties/%5E"+pattern[1:])
			s["patternProperties"] = patterns
		default:
			properties[name] = g.schema(v[name], changed[name], at+"/properties/"+name)
		}
	}
	s["properties"] = properties
	if s[rest] == nil {
		g.some(s, object{rest: false})
	}
	g.some(s, object{"type": "object", "required": append([]string{}, present...)})
	if len(present) > 0 && g.oneIn(3) {
		g.some(s, object{
			"minProperties": len(v), "maxProperties": len(v), "propertyNames": object{"enum": present},
			g.dialect("dependentRequired", "dependencies"): object{present[0]: present},
		})
	} else if len(present) > 0 && g.oneIn(6) {
		s[g.dialect("dependentSchemas", "dependencies")] = object{present[0]: object{"required": present}, "audit_id": object{"required": []string{"b"}}}
	}
}

func (g *Generator) elements(s object, v []any, after any, at string) {
	changed, _ := after.([]any)
	changed = append(slices.Clone(changed), make([]any, len(v))...)
	g.some(s, object{"type": "array", "minItems": len(v), "uniqueItems": true})
	if len(v) == 0 {
		return
	}
	each := func(step string, count int) (schemas []any) {
		for i := range count {
			schemas = append(schemas, g.schema(v[i], changed[i], fmt.Sprint(at, "/", step, "/", i)))
		}
		return schemas
	}
	last, tuple := len(v)-1, g.dialect("prefixItems", "items")
	switch roll := g.IntN(4); {
	case roll == 0:
		s["contains"] = g.schema(v[last], changed[last], at+"/contains")
		g.some(s, object{"maxContains": 1})
	case roll == 1 && last > 0:
		rest := g.dialect(Pick(g, "items", "unevaluatedItems"), "additionalItems")
		s[tuple] = each(tuple, last)
		s[rest] = g.schema(v[last], changed[last], at+"/"+rest)
	case roll == 2:
		s[tuple] = each(tuple, len(v))
	default:
		s["items"] = object{"anyOf": each("items/anyOf", len(v))}
	}
}

func encode(v any) []byte {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return data
}

func decode(data []byte) (v any) {
	if err := json.Unmarshal(data, &v); err != nil {
		panic(err)
	}
	return v
}
