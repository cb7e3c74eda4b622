package main

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"io"
	"maps"
	"path"
	"regexp"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-yaml/parser"
)

// A value is one distinct piece of text in a sample. It fails if any copy of it leaks or, for a harmless one, changes.
type value struct {
	kind, text string
	failed     bool
	words      []string // of a harmless value: those that changed
}

type verdict struct {
	sample
	isJSON, changed    bool
	parsed, broken     bool
	personal, harmless []value
}

func judge(s sample, text, masked string) verdict {
	v := verdict{sample: s, isJSON: json.Valid([]byte(text)), changed: masked != text}
	if v.parsed = parses(s.Path, text); v.parsed && v.changed {
		v.broken = !parses(s.Path, masked)
	}
	words := compare(text, masked)
	labelled := map[span]bool{}
	for _, kind := range slices.Sorted(maps.Keys(s.Labels)) {
		for _, at := range s.Labels[kind] {
			at = span{at[0] - s.Start, at[1] - s.Start}
			inside := within(words, at)
			for _, w := range inside {
				labelled[w.span] = true
			}
			if kind != either {
				v.personal = merge(v.personal, value{kind: kind, text: text[at[0]:at[1]], failed: leaks(kind, inside)})
			}
		}
	}
	words = slices.DeleteFunc(words, func(w word) bool { return labelled[w.span] })
	for _, at := range units(text, v.isJSON) {
		unit, inside := value{text: strings.TrimSpace(text[at[0]:at[1]])}, within(words, at)
		for _, w := range inside {
			if w.changed {
				unit.failed, unit.words = true, append(unit.words, w.text)
			}
		}
		if len(inside) > 0 {
			v.harmless = merge(v.harmless, unit)
		}
	}
	return v
}

func within(words []word, at span) []word {
	first := sort.Search(len(words), func(i int) bool { return words[i].span[1] > at[0] })
	last := sort.Search(len(words), func(i int) bool { return words[i].span[0] >= at[1] })
	return words[first:last]
}

func merge(values []value, v value) []value {
	i := slices.IndexFunc(values, func(other value) bool { return other.text == v.text })
	if i < 0 {
		return append(values, v)
	}
	if v.failed {
		values[i] = v
	}
	return values
}

// leaks allows a partial mask such as 138****5678, but not a name or street of which a whole word is left.
func leaks(kind string, words []word) bool {
	isTelling := func(w word) bool { return !w.changed && utf8.RuneCountInString(w.text) >= 3 }
	if kind == "name" || kind == "address" {
		if slices.ContainsFunc(words, isTelling) {
			return true
		}
	}
	return !slices.ContainsFunc(words, func(w word) bool { return w.changed })
}

var (
	jsonScalar = regexp.MustCompile(`"(?:[^"\\]|\\.)*"(\s*:)?|-?\d[\d.eE+-]*`)
	textLine   = regexp.MustCompile(`[^\r\n]+`)
)

// units returns what is counted as a harmless value: JSON's strings and numbers, or else lines.
func units(text string, isJSON bool) (all []span) {
	pattern := textLine
	if isJSON {
		pattern = jsonScalar
	}
	for _, at := range pattern.FindAllStringIndex(text, -1) {
		if isKey := isJSON && text[at[1]-1] == ':'; !isKey {
			all = append(all, span(at))
		}
	}
	return all
}

// parses reports whether the text is well-formed JSON, or YAML or XML in a file of that name.
func parses(name, text string) bool {
	switch path.Ext(name) {
	case ".yaml", ".yml":
		_, err := parser.ParseBytes([]byte(text), 0)
		return err == nil
	case ".xml":
		for decoder := xml.NewDecoder(strings.NewReader(text)); ; {
			if _, err := decoder.Token(); err != nil {
				return errors.Is(err, io.EOF)
			}
		}
	}
	return json.Valid([]byte(text))
}
