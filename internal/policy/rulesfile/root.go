package rulesfile

import (
	"regexp"
	"slices"
)

var audits = map[string]Audit{"data": AuditInData, "meta": AuditInMeta, "none": AuditNone}

var plainAuditIDs = map[string]bool{"keyed": false, "sha256": true}

func (d *decoder) rootFields() fields {
	return fields{
		"$schema": func(*node) {}, // for editors, in a JSON file
		"version": func(n *node) {
			if d.text(n) != "1" {
				d.fail(n, "this userhook does not read version %s; write version: 1", n.text)
			}
		},
		"rules": func(n *node) {
			for _, item := range items(n) {
				d.block(item)
			}
		},
		"audit": func(n *node) {
			if _, ok := audits[n.text]; ok {
				d.fail(n, "audit must be a mapping; write {in: %s}", n.text)
			}
			d.object(n, "audit", d.auditFields())
		},
		"tests": func(n *node) {
			for _, item := range items(n) {
				d.test(item)
			}
		},
	}
}

func (d *decoder) auditFields() fields {
	return fields{
		"in": func(n *node) { d.file.Audit = choose(d, n, "place for the audit ID", audits) },
		"id": func(n *node) { d.file.PlainAuditID = choose(d, n, "kind of audit ID", plainAuditIDs) },
		"headers": func(n *node) {
			for _, item := range items(n) {
				d.file.AuditHeaders = append(d.file.AuditHeaders, d.headerName(item, d.text(item)))
			}
		},
	}
}

func (d *decoder) root(n *node) {
	if rules := n.member("rules"); len(items(n)) == 0 || n.kind == mapping && n.keys == nil || rules != nil && len(items(rules)) == 0 {
		d.fail(n, noRules)
	}
	for _, key := range n.keys {
		if d.blockFields(nil)[key.text] != nil {
			d.fail(key, `%s goes in a block; write "rules:" and indent "- %[1]s:" under it`, key.text)
		}
	}
	if d.object(n, "the file", d.rootFields()); len(d.file.Blocks) == 0 {
		d.fail(n, noRules)
	}
	if d.err != nil {
		return
	}
	// An audit ID in the data would be saved with a JSON file.
	if audit := n.member("audit"); d.file.MakesPlaceholders() && (audit == nil || audit.member("in") == nil) {
		d.file.Audit = AuditInMeta
	}
	d.checkCallers()
	d.checkAuditHeaders(n.member("audit"))
	d.checkLiteralVariables(n.member("rules"), false)
}

// checkCallers guards against a leak: after the call, the proxy may send the headers as they were rewritten.
func (d *decoder) checkCallers() {
	for _, guarded := range d.file.Blocks {
		if guarded.Mask == nil && guarded.Restore == nil && guarded.Media == "" {
			continue
		}
		for name := range guarded.Caller {
			for _, b := range d.file.Blocks {
				if b.rewrites(name) {
					d.fail(&node{line: b.Source.Line}, "this block rewrites %s, which the block on line %d needs when the result comes back; leave that header alone", name, guarded.Source.Line)
				}
			}
		}
	}
}

// secretHeader matches the names of headers that hold a credential, or that mirror a call's arguments.
var secretHeader = regexp.MustCompile(`(?i)authorization|cookie|token|secret|passw|credential|signature|session|jwt|assertion|key(?:$|-)|(?:^|-)auth(?:entication)?$|^mcp-(?:param-|name$)`)

// IsSecret reports whether a header's value must stay out of logs.
func (f *File) IsSecret(header string) bool {
	return secretHeader.MatchString(header) || slices.ContainsFunc(f.Blocks, func(b *Block) bool { return b.Caller[header].secrets != nil })
}

func (d *decoder) checkAuditHeaders(audit *node) {
	for _, name := range d.file.AuditHeaders {
		if d.file.IsSecret(name) {
			d.fail(audit.member("headers"), "%s may hold a credential or an argument, and is never logged; name a header that says who is calling, such as X-User", name)
		}
		if d.file.Rewrites(name) {
			d.fail(audit.member("headers"), "a block rewrites %s, so the line for the result could not say who called; leave that header alone", name)
		}
	}
}
