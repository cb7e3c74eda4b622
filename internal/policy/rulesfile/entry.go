package rulesfile

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/mcphook/mcphook/maskers"
)

func (d *decoder) entryFields(e *Entry) fields {
	return fields{
		"name":   func(*node) {}, // in the Source
		"path":   func(n *node) { e.Rule.Path = d.pattern(n) },
		"key":    func(n *node) { e.Rule.Key = d.key(n) },
		"field":  func(n *node) { e.Rule.Field, e.word = choose(d, n, "field", fieldKinds), n.text },
		"find":   func(n *node) { e.Rule.Find, e.word = d.finder(n), n.text },
		"with":   func(n *node) { e.Rule.With, e.Keeps, e.Placeholder = d.mask(n), keeps(n), n.text == "placeholder" },
		"use":    func(n *node) { choose(d, n, "rule set", map[string]bool{"builtin": true}) },
		"except": func(*node) {}, // see useBuiltin
	}
}

func (d *decoder) key(n *node) string {
	if n.kind == list || !n.quoted && strings.Contains(n.text, ",") {
		d.fail(n, "key takes one name or glob; write a rule for each")
	} else if strings.HasPrefix(n.text, "$.") || strings.HasPrefix(n.text, "$[") || strings.Contains(n.text, "[*]") {
		d.fail(n, "key matches one member name, and %q is a path; write path in place of key", n.text)
	} else if name := strings.Trim(n.text, ".;。；"); !n.quoted && name != n.text {
		d.fail(n, "key matches a whole member name, so %q would miss %q; remove the punctuation, or add quotes if the name has it", n.text, name)
	}
	return d.pattern(n)
}

// entries reads one of a block's lists. Those of a list that denies have no mask, but may keep.
func (d *decoder) entries(list *node, b *Block, denies bool) (entries []Entry) {
	for _, n := range items(list) {
		entries = append(entries, d.entry(n, b, denies)...)
	}
	if denies {
		// Whatever could be repeated has refused the call already.
		entries = slices.DeleteFunc(entries, func(e Entry) bool { return e.Rule.Find == maskers.FindRepeated })
	}
	return entries
}

// entry reads one item of a list, which may stand for many.
func (d *decoder) entry(n *node, b *Block, denies bool) []Entry {
	if n.text == "builtin" {
		d.fail(n, "builtin is a rule set; write {use: builtin}")
	}
	e := Entry{Source: d.source(n, n.String())}
	e.Written, e.Source.Name = e.Source, d.ruleName(n, b.Source.Name)
	d.object(n, "a mask rule", d.entryFields(&e))
	if denies && !e.Keeps {
		if e.Rule.With != nil || e.Rule.Find == maskers.FindRepeated {
			d.fail(n, "deny_arguments only selects; remove the mask, or use mask_arguments")
		}
		e.Rule.With = maskers.Drop // the one mask that reaches true, null and empty values too
	}
	switch {
	case n.member("use") != nil:
		return d.useBuiltin(n, e)
	case n.member("except") != nil:
		d.fail(n, "except goes with {use: builtin}; to spare values, put a rule with keep first")
	case e.Rule.With == nil && e.Rule.Find != maskers.FindRepeated:
		d.fail(n, `the rule has no mask; add one, such as "with: hide"`)
	}
	if _, err := maskers.Compile(e.Rule); err != nil {
		d.fail(cmp.Or(n.member("path"), n), "%v", errors.Unwrap(err))
	}
	return []Entry{e}
}

func (d *decoder) useBuiltin(n *node, use Entry) (entries []Entry) {
	if r := use.Rule; r.Path != "" || r.Key != "" || r.Field != "" || r.Find != nil {
		d.fail(n, "use takes only name, except and with; move the other keys to a rule of their own")
	}
	if d.builtin == nil {
		var err error
		if d.builtin, err = Builtin().Parse(Env{}); err != nil {
			d.fail(n, "%v", err)
			return nil
		}
	}
	// This form is for files that are saved again. Other token rules give a value one token, however it is spelt.
	if with := n.member("with"); with != nil && with.text == "token" && d.env.Keys != nil {
		use.Rule.With = d.env.Keys.ExactToken()
	}
	all := d.builtin.Blocks[0].Mask
	if use.Placeholder {
		all = withLogins(all)
	}
	excepted := d.exceptions(n.member("except"), all)
	for _, e := range all {
		if excepted[e.word] || excepted[e.Rule.Kind()] {
			continue
		}
		source := *e.Source
		source.Name = cmp.Or(use.Source.Name, source.Name)
		e.Source, e.Written = &source, use.Source
		if use.Rule.With != nil && e.Rule.With != nil {
			e.Rule.With, e.Keeps, e.Placeholder = use.Rule.With, use.Keeps, use.Placeholder
		}
		entries = append(entries, e)
	}
	return entries
}

func (d *decoder) exceptions(except *node, builtin []Entry) map[string]bool {
	if except == nil {
		return nil
	}
	kinds, excepted := map[string]bool{}, map[string]bool{}
	for _, e := range builtin {
		kinds[e.word] = true
	}
	for _, item := range items(except) {
		excepted[item.text] = choose(d, item, "built-in kind", kinds)
	}
	return excepted
}

// nameBuiltins gives the built-in entries names for logs, such as "builtin phone".
func nameBuiltins(file *File) {
	for _, e := range file.Blocks[0].Mask {
		e.Source.Name = "builtin " + e.word
	}
}
