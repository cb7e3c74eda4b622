package report

import (
	"maps"
	"regexp"

	"github.com/mcphook/mcphook/internal/policy/rulesfile"
)

// The first release logged only hits, by FILE:LINE. This is the kind that its built-in rules selected on each line.
var firstBuiltin = map[string]string{
	"builtin:6": "secret", "builtin:7": "id", "builtin:8": "bank", "builtin:9": "phone", "builtin:10": "email", "builtin:11": "address",
	"builtin:12": "name", "builtin:14": "secret", "builtin:15": "cn_id", "builtin:16": "ssn", "builtin:17": "card", "builtin:18": "iban",
	"builtin:19": "phone", "builtin:20": "email", "builtin:21": "cn_address", "builtin:22": "ip", "builtin:24": "repeated",
}

var selector = regexp.MustCompile(`(?:^\{|, )(?:field|find): (\w+)`)

// oldRules holds the kind that each FILE:LINE stands for in a line that has no findings. It is empty for a rule that keeps.
type oldRules map[string]string

func newOldRules(file *rulesfile.File) oldRules {
	rules := oldRules{}
	for _, e := range maskEntries(file) {
		for _, source := range loggedAs(e.Written) {
			kind := kindOf(e)
			if neighbour, shared := rules[source]; shared && neighbour != kind { // rules on one line share their hits
				kind = otherKind
			}
			rules[source] = kind
		}
	}
	maps.Copy(rules, firstBuiltin)
	return rules
}

func maskEntries(file *rulesfile.File) (entries []rulesfile.Entry) {
	for _, b := range file.Blocks {
		entries = append(entries, b.Mask...)
	}
	return entries
}

func kindOf(e rulesfile.Entry) string {
	if e.Keeps {
		return ""
	}
	if match := selector.FindStringSubmatch(e.Source.Text); match != nil {
		return match[1]
	}
	return otherKind
}

// isOld reports whether the line is the first release's, about a result.
func (l *line) isOld() bool {
	return l.event == "POST_CALL_TOOL" && l.callID == "" && len(l.found) == 0
}

func (r oldRules) upgrade(l *line) {
	for _, h := range l.hits {
		kind, known := r[withoutFolder(h.rule)]
		if !known {
			kind = otherKind
		}
		if kind != "" && isWritten(h.rule) {
			l.found = append(l.found, finding{kind: kind, count: h.count})
		}
	}
}
