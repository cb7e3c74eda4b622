package report

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/mcphook/mcphook/internal/cli/deploy/bundle"
	"github.com/mcphook/mcphook/internal/policy/rulesfile"
)

// isWritten is false for hits that no line of a file stands behind, such as the echoes of restored values under restore:0.
func isWritten(source string) bool { return !strings.HasSuffix(source, ":0") }

// ruleTally counts hits by the rule's FILE:LINE and name.
type ruleTally struct {
	file *rulesfile.File
	hits table[ruleKey, int64]
	rows budget
}

func (r *ruleTally) add(l *line) {
	for _, h := range l.hits {
		if isWritten(h.rule) {
			*r.hits.row(keyOf(withoutFolder(h.rule), shorten(l.nameOf(h.rule)), l.toServer()), &r.rows, true) += h.count
		}
	}
}

var builtin, guardsBuiltin = rulesfile.Builtin().Name, rulesfile.Placeholders().Name

// keyOf takes the built-in rules as one. Most of them never fire for any one user, and their lines move with each release.
func keyOf(source, name string, sent bool) ruleKey {
	if file, _, _ := strings.Cut(source, ":"); file != builtin && file != guardsBuiltin {
		return ruleKey{source, name, sent}
	}
	if strings.HasPrefix(name, builtin+" ") {
		name = ""
	}
	return ruleKey{builtin, name, sent}
}

// withoutFolder shortens FILE:LINE, since a log is seldom read where it was written.
func withoutFolder(source string) string {
	return shorten(source[strings.LastIndexAny(source, `/\`)+1:])
}

// loggedAs lists what a log may have as a rule's FILE:LINE. A packaged hook has the file under another name.
func loggedAs(rule *rulesfile.Source) []string {
	if rule.File == builtin || rule.File == rulesfile.Reversible().Name {
		return []string{rule.String()}
	}
	return []string{withoutFolder(rule.String()), bundle.RulesName + ":" + strconv.Itoa(rule.Line)}
}

// A ruleIndex leads from what a log says to the rules that the author wrote.
type ruleIndex map[ruleKey][]*rulesfile.Source

func newRuleIndex(file *rulesfile.File) ruleIndex {
	index := ruleIndex{}
	for _, b := range file.Blocks {
		if b.Acts() {
			index.add(b.Source, b.Source, true)
			index.add(b.Source, b.Source, false) // it also edits listings
		}
		// {use: builtin} is logged as the rules that it stands for, so only the direction tells two uses apart.
		for _, e := range slices.Concat(b.DenyArguments, b.MaskArguments) {
			index.add(e.Source, e.Written, true)
		}
		for _, e := range b.Mask {
			index.add(e.Source, e.Written, false)
		}
	}
	return index
}

func (index ruleIndex) add(logged, written *rulesfile.Source, sent bool) {
	var keys []ruleKey
	for _, source := range loggedAs(logged) {
		k := keyOf(source, logged.Name, sent)
		if keys = append(keys, k, ruleKey{k.source, "", sent}); k.name != "" {
			keys = append(keys, ruleKey{"", k.name, sent})
		}
	}
	for _, k := range keys {
		if !slices.Contains(index[k], written) {
			index[k] = append(index[k], written)
		}
	}
}

// find follows a rule that has moved, if its name is its own.
func (index ruleIndex) find(k ruleKey) []*rulesfile.Source {
	if named := index[ruleKey{"", k.name, k.sent}]; len(named) == 1 {
		return named
	}
	return index[k]
}

// summary returns the file's rules in order, and the hits of rules that the file does not have.
func (r *ruleTally) summary() (rules, unknown []Rule) {
	index, written := newRuleIndex(r.file), r.file.Rules()
	if r.file.Name == builtin {
		all := []*rulesfile.Source{{File: builtin, Text: "the built-in rules"}}
		index, written = ruleIndex{{builtin, "", false}: all, {builtin, "", true}: all}, all
	}
	hits := map[*rulesfile.Source]int64{}
	for k, count := range r.hits {
		found := index.find(k)
		for _, rule := range found {
			hits[rule] += *count
		}
		if found == nil {
			unknown = append(unknown, Rule{Source: k.source, Name: k.name, Hits: *count})
		}
	}
	for _, rule := range written {
		rules = append(rules, Rule{keyOf(withoutFolder(rule.String()), "", false).source, rule.Name, rule.Text, hits[rule]})
	}
	slices.SortFunc(unknown, func(a, b Rule) int {
		return cmp.Or(cmp.Compare(b.Hits, a.Hits), cmp.Compare(a.Source, b.Source), cmp.Compare(a.Name, b.Name))
	})
	return rules, unknown
}
