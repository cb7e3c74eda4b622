package rulesfile

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/mcphook/mcphook/internal/text/glob"
	"github.com/mcphook/mcphook/maskers"
)

// A decoder turns nodes into a File. It keeps the first error and carries on with zero values,
// so its callers read like the format.
type decoder struct {
	from Text
	env  Env
	file *File
	err  error

	lines       []string
	builtin     *File // parsed on first use
	lists       map[string]maskers.Finder
	regexpSteps int
}

func (d *decoder) fail(at *node, format string, args ...any) {
	if d.err == nil {
		d.err = &Error{d.from.Name, at.line, fmt.Sprintf(format, args...)}
	}
}

func (d *decoder) warn(at *node, format string, args ...any) {
	warning := &Error{d.from.Name, at.line, fmt.Sprintf(format, args...)}
	if !slices.ContainsFunc(d.file.Warnings, func(earlier *Error) bool { return earlier.Message == warning.Message }) {
		d.file.Warnings = append(d.file.Warnings, warning)
	}
}

func (d *decoder) source(n *node, text string) *Source {
	return &Source{File: d.from.Name, Line: n.line, Text: text}
}

// fields says what to do with each key that a mapping may have.
type fields map[string]func(*node)

func (d *decoder) object(n *node, what string, known fields) {
	if len(n.keys) == 0 {
		d.fail(n, "%s must be a mapping; write key: value with a key from %s%s", what, strings.Join(slices.Sorted(maps.Keys(known)), ", "), typingHint(n.text))
		return
	}
	for i, key := range n.keys {
		if read := choose(d, key, "key in "+what, known); read != nil {
			if n.values[i].kind == null && key.text != "result" && key.text != "want" && key.text != "tests" {
				d.fail(key, "%s has no value; give it one or remove it", key.text)
			}
			read(n.values[i])
		}
	}
}

// one reads a mapping that has exactly one of the known keys.
func (d *decoder) one(n *node, what string, known fields) {
	if d.object(n, what, known); len(n.keys) > 1 {
		d.fail(n.keys[1], "%s takes one of %s and %s; write a rule for each", what, n.keys[0].text, n.keys[1].text)
	}
}

// pairs visits a mapping whose keys are the author's own.
func (d *decoder) pairs(n *node, what string, visit func(name string, value *node)) {
	if n.kind != mapping {
		d.fail(n, "%s must be a mapping; write it as {name: value}%s", what, typingHint(n.text))
	}
	for i, key := range n.keys {
		if n.values[i].kind == null && strings.ContainsAny(key.text, ":：") {
			d.fail(key, "%q has no value; put a space after its colon%s", key.text, typingHint(key.text))
		}
		visit(d.text(key), n.values[i])
	}
}

// choose looks a word up, and suggests the nearest if it is unknown.
func choose[T any](d *decoder, n *node, what string, choices map[string]T) T {
	word := d.text(n)
	choice, ok := choices[word]
	if !ok {
		d.fail(n, "unknown %s: %.80q; %s%s", what, word, suggest(word, slices.Sorted(maps.Keys(choices))), typingHint(word))
	}
	return choice
}

func suggest(word string, choices []string) string {
	if name, _, found := strings.Cut(word, ":"); found && slices.Contains(choices, name) {
		return "put a space after the colon"
	}
	const longestTypo = 64
	if len(word) <= longestTypo {
		distance := func(choice string) int { return levenshtein.ComputeDistance(strings.ToLower(word), choice) }
		nearest := slices.MinFunc(choices, func(a, b string) int { return distance(a) - distance(b) })
		if distance(nearest) <= max(2, len(nearest)/3) {
			return fmt.Sprintf("did you mean %q?", nearest)
		}
	}
	return "use one of " + strings.Join(choices, ", ")
}

// items takes a single value as a list of one.
func items(n *node) []*node {
	if n.kind == list || n.kind == null {
		return n.values
	}
	return []*node{n}
}

func (d *decoder) text(n *node) string {
	if n.kind != scalar {
		d.fail(n, "one piece of text is expected here, not %.80q; if that is the text, add quotes", n)
	}
	return n.text
}

// prose reads text that people will read.
func (d *decoder) prose(n *node) string {
	text := strings.TrimSpace(d.text(n))
	if text == "" {
		d.fail(n, "the value is empty; fill it in or remove it")
	}
	return text
}

// pattern reads text in which a stray character would silently match nothing.
func (d *decoder) pattern(n *node) string {
	text := d.text(n)
	switch {
	case strings.TrimSpace(text) == "":
		d.fail(n, "the value is empty; fill it in or remove it")
	case len(text) > maxPatternBytes:
		d.fail(n, "the value is over %d KiB; split it among several rules", maxPatternBytes>>10)
		return ""
	case !n.quoted && strings.ContainsAny(text, "“”‘’，\u00a0\u3000"):
		d.fail(n, "%q would match nothing%s", text, typingHint(text))
	}
	return text
}

func (d *decoder) globs(n *node) Globs {
	globs := Globs{}
	for _, item := range items(n) {
		pattern := d.pattern(item)
		if !item.quoted && strings.Contains(pattern, ",") {
			d.fail(item, "%q is one name; write a list as [%s]", pattern, pattern)
		}
		globs = append(globs, glob.Compile(pattern))
	}
	return globs
}

// scope reads the globs that a block applies by.
func (d *decoder) scope(n *node) Globs {
	globs := d.globs(n)
	if len(globs) == 0 {
		d.fail(n, "with an empty list the block never applies; remove it to apply to all")
	}
	return globs
}

var booleans = map[string]bool{"true": true, "false": false, "yes": true, "no": false}

func (d *decoder) boolean(n *node) bool {
	return choose(d, &node{line: n.line, kind: scalar, text: strings.ToLower(d.text(n))}, "truth value", booleans)
}

func (d *decoder) count(n *node) int {
	count, err := strconv.Atoi(d.text(n))
	if err != nil || count < 0 {
		d.fail(n, "%q is not a count; write a whole number of 0 or more", n.text)
	}
	return count
}
