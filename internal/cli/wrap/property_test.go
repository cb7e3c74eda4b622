package wrap

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"
	"pgregory.net/rapid"

	"github.com/mcphook/mcphook/internal/testkit/expect"
	"github.com/mcphook/mcphook/internal/testkit/proptest"
)

// An author writes JSON with any spacing, comments and trailing commas.
type author struct{ *rapid.T }

func (a author) gap() string {
	return rapid.SampledFrom([]string{"", "", " ", "  ", "\n\t", "\r\n    ", `/* ],"--" */`, " // a, b\n  "}).Draw(a.T, "gap")
}

func (a author) join(open string, items []string, closer string) string {
	text := open + a.gap()
	for i, item := range items {
		if text += item + a.gap(); i < len(items)-1 || rapid.Bool().Draw(a.T, "trailing comma") {
			text += "," + a.gap()
		}
	}
	return text + closer
}

func (a author) member(name, value string) string {
	return quote(name) + a.gap() + ":" + a.gap() + value
}

func (a author) config(name string, words []string) string {
	var quoted []string
	for _, word := range words {
		quoted = append(quoted, quote(word))
	}
	entry := []string{a.member("env", "{}")}
	switch form := rapid.IntRange(0, 3).Draw(a.T, "form"); {
	case form == 0:
		entry = append(entry, a.member("command", a.join("[", quoted, "]")))
	case form == 1 && len(words) == 1:
		entry = append(entry, a.member("command", quoted[0]))
	default:
		entry = append(entry, a.member("command", quoted[0]), a.member("args", a.join("[", quoted[1:], "]")))
	}
	server := a.member(name, a.join("{", rapid.Permutation(entry).Draw(a.T, "order"), "}"))
	return a.gap() + a.join("{", []string{a.member("mcpServers", a.join("{", []string{server}, "}"))}, "}") + a.gap()
}

// started returns the command line that a client would run.
func started(t *testing.T, config, name string) []string {
	var file struct {
		McpServers map[string]struct {
			Command json.RawMessage
			Args    []string
		}
	}
	expect.OK(t, json.Unmarshal(expect.Must(hujson.Standardize([]byte(config))), &file))
	entry, words := file.McpServers[name], []string{}
	expect.OK(t, json.Unmarshal([]byte("["+strings.Trim(string(entry.Command), "[]")+"]"), &words))
	return append(words, entry.Args...)
}

func TestAnyLayoutIsWrappedAndComesBack(t *testing.T) {
	proptest.Check(t, func(rt *rapid.T) {
		name := "s" + rapid.String().Draw(rt, "name")
		words := append([]string{"npx"}, rapid.SliceOfN(rapid.SampledFrom([]string{"-y", "--", "guard", `"\`, ""}), 0, 3).Draw(rt, "args")...)
		original := author{rt}.config(name, words)
		strict := Guard{Program: `C:\Program Files\userhook.exe`, Rules: `C:\规则.yaml`, Shadow: true}
		once := wrapped(original, strict)
		want := slices.Concat([]string{strict.Program, "guard", "--rules", strict.Rules, "--shadow"}, strict.serverFlags(name), []string{"--"}, words)
		switch got := started(t, once, name); {
		case !slices.Equal(want, got):
			rt.Fatalf("want %q, got %q", want, got)
		case wrapped(once, plain) != wrapped(original, plain):
			rt.Fatalf("wrapping again gave %s", wrapped(once, plain))
		case unwrapped(once) != original:
			rt.Fatalf("want %q, got %q", original, unwrapped(once))
		}
	})
}

func (a author) toml(name string, words []string) string {
	gap := func() string { return rapid.SampledFrom([]string{"", " ", "\n  ", " # ],\r\n"}).Draw(a.T, "gap") }
	settings := []string{"command = '" + words[0] + "'", "enabled = true", "env.PORT = 1979-05-27 07:32:00", "x = [[1.5], {y = [false]}]"}
	if len(words) > 1 || rapid.Bool().Draw(a.T, "empty list") {
		list := "args=[" + gap()
		for _, word := range words[1:] {
			list += quote(word) + gap() + "," + gap()
		}
		settings = append(settings, list+"]")
	}
	settings, key := rapid.Permutation(settings).Draw(a.T, "order"), "mcp_servers."+quote(name)
	return rapid.SampledFrom([]string{
		"[" + key + "]\n" + strings.Join(settings, " # why\n  "),
		key + "." + strings.Join(settings, "\r\n"+key+" . ") + "\r\n",
		key + " = {" + strings.Join(settings, ", ") + "}",
	}).Draw(a.T, "form")
}

func TestAnyTOMLLayoutIsWrappedAndComesBack(t *testing.T) {
	proptest.Check(t, func(rt *rapid.T) {
		name := "s" + rapid.String().Draw(rt, "name")
		words := append([]string{`C:\npx`}, rapid.SliceOfN(rapid.SampledFrom([]string{"-y", "--", "#", `"\`, ""}), 0, 3).Draw(rt, "args")...)
		original := author{rt}.toml(name, words)
		once := wrapped(original, plain)
		var config struct {
			Servers map[string]struct {
				Command string
				Args    []string
			} `toml:"mcp_servers"`
		}
		err := toml.Unmarshal([]byte(once), &config)
		want := slices.Concat([]string{"guard"}, plain.serverFlags(name), []string{"--"}, words)
		switch got := config.Servers[name]; {
		case err != nil || got.Command != plain.Program || !slices.Equal(want, got.Args):
			rt.Fatalf("want %q, got %q (%v)", want, once, err)
		case unwrapped(once) != original:
			rt.Fatalf("want %q, got %q", original, unwrapped(once))
		}
	})
}

func FuzzWrap(f *testing.F) {
	for _, sample := range clientFiles() {
		f.Add(string(sample.Data))
	}
	f.Fuzz(func(t *testing.T, config string) {
		data, changes, err := plain.Wrap(file(config))
		if err != nil {
			return
		}
		once := string(data)
		expect.Equal(t, once, wrapped(once, plain))
		expect.Must(parse(file(config).name, []byte(unwrapped(config))))
		if !slices.ContainsFunc(changes, func(c Change) bool { return c.Outcome == Updated || c.Outcome == Unchanged }) {
			expect.Equal(t, config, unwrapped(once))
		}
	})
}
