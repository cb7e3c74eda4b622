package rulesfile

import (
	"net/http"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/mcphook/mcphook/internal/mask/engine"
	"github.com/mcphook/mcphook/internal/policy/restore"
	"github.com/mcphook/mcphook/internal/text/glob"
)

func (d *decoder) blockFields(b *Block) fields {
	return fields{
		"name": func(*node) {}, // read first, for the entries to inherit
		"server": func(n *node) {
			b.Servers = d.scope(n)
			for _, item := range items(n) {
				if !slices.Contains(d.file.Servers, item.text) {
					d.file.Servers = append(d.file.Servers, item.text)
				}
			}
		},
		"tools":     func(n *node) { b.Tools = d.scope(n) },
		"resources": func(n *node) { b.Resources = d.scope(n) },
		"prompts":   func(n *node) { b.Prompts = d.scope(n) },
		"caller": func(n *node) {
			b.Caller = map[string]Values{}
			d.headers(n, "caller", func(name string, value *node) { b.Caller[name] = d.values(value) })
		},
		"allow":          func(n *node) { b.Allow = d.names(n) },
		"deny":           func(n *node) { b.Deny = d.names(n) },
		"message":        func(n *node) { b.Message = d.prose(n) },
		"reject_masked":  func(n *node) { b.RejectMasked = new(d.boolean(n)) },
		"deny_arguments": func(n *node) { b.DenyArguments = d.entries(n, b, true) },
		"mask_arguments": func(n *node) { b.MaskArguments = d.argumentMasks(n, b) },
		"mask":           func(n *node) { b.Mask = d.entries(n, b, false) },
		"media":          func(n *node) { b.Media = choose(d, n, "choice for media", mediaChoices) },
		"restore": func(n *node) {
			d.needKeys(n, "restore")
			for _, item := range items(n) {
				b.Restore = append(b.Restore, d.place(item))
			}
		},
		"arguments": func(n *node) {
			d.pairs(n, "arguments", func(name string, value *node) { b.Arguments = append(b.Arguments, d.argument(name, value)) })
		},
		"headers": func(n *node) { d.object(n, "headers", d.headerFields(b)) },
	}
}

// ownActions lists the keys whose hits count under the block itself. The entries of its lists have their own.
func ownActions(block *node) []string {
	actions := []string{"allow", "deny", "reject_masked", "restore", "arguments", "headers"}
	return slices.DeleteFunc(actions, func(key string) bool { return block.member(key) == nil })
}

func (d *decoder) block(n *node) {
	if n.member("with") != nil || n.member("use") != nil || n.member("find") != nil {
		d.fail(n, `a masking rule goes in a block's mask list; write "- mask:" and indent this under it`)
	}
	b := &Block{Source: d.source(n, "the block's "+strings.Join(ownActions(n), " and "))}
	b.Source.Name = d.ruleName(n, "")
	d.object(n, "a block", d.blockFields(b))
	switch {
	case !b.Acts() && !b.setsOption() && len(b.Entries()) == 0:
		d.fail(n, "this block does nothing; give it mask, allow, deny, media, restore, reject_masked, mask_arguments, deny_arguments, arguments or headers")
	case b.Deny != nil && b.Resources == nil && b.Prompts == nil && strings.Contains(n.member("deny").String(), "://"):
		d.fail(n.member("deny"), `deny names tools here; add resources: "*" to the block to deny URIs`)
	case b.Restore != nil && b.Tools == nil && b.Prompts == nil:
		d.fail(n.member("restore"), "a tool that restores can send the value anywhere; add tools to this block, naming the ones that may")
	case b.SetHeaders != nil && (b.Servers == nil || strings.ContainsAny(n.member("server").String(), "*?")):
		d.fail(n.member("headers"), "headers.set could send one backend's credential to another; add server to this block, named without wildcards")
	case b.Arguments != nil && b.Scoped() && b.Tools == nil:
		d.fail(n.member("arguments"), "arguments are set only on a tool's call; add tools to this block")
	}
	d.file.Blocks = append(d.file.Blocks, b)
}

// names reads the value of allow or deny, in which true stands for all that the block is for, and false for none.
func (d *decoder) names(n *node) Globs {
	switch all, isTruth := booleans[strings.ToLower(n.text)]; {
	case !isTruth || n.quoted:
		return d.globs(n)
	case all:
		return Globs{glob.Compile("*")}
	}
	return Globs{}
}

// ruleName returns the name of a block or entry, or else the one that it inherits.
func (d *decoder) ruleName(n *node, inherited string) string {
	const longest = 128
	name := n.member("name")
	if name == nil {
		return inherited
	}
	if text := d.prose(name); len(text) > longest || strings.Contains(text, "\n") {
		d.fail(name, "a name is one line of at most %d bytes; shorten it", longest)
	}
	return d.prose(name)
}

func (d *decoder) placeFields(place *restore.Place) fields {
	return fields{
		"path": func(n *node) {
			place.Path = d.pattern(n)
			if _, err := engine.ParsePath(place.Path); err != nil {
				d.fail(n, "%v", err)
			}
		},
		"kinds":  func(n *node) { place.Kinds = d.kinds(n) },
		"escape": func(n *node) { place.Escape = choose(d, n, "escape", restore.Escapes) },
	}
}

func (d *decoder) place(n *node) (place restore.Place) {
	known := d.placeFields(&place)
	if n.kind != mapping {
		known["path"](n)
	} else if d.object(n, "restore", known); place.Path == "" {
		d.fail(n, "restore has no path; write {path: $.sql, escape: sql}")
	}
	return place
}

func (d *decoder) headerFields(b *Block) fields {
	return fields{
		"set": func(n *node) {
			b.SetHeaders = http.Header{}
			d.headers(n, "headers.set", func(name string, value *node) { b.SetHeaders.Set(name, d.expand(value)) })
		},
		"remove": func(n *node) {
			for _, item := range items(n) {
				b.RemoveHeaders = append(b.RemoveHeaders, d.headerName(item, d.text(item)))
			}
		},
	}
}

// headers visits a mapping by canonical header name.
func (d *decoder) headers(n *node, what string, visit func(name string, value *node)) {
	seen := map[string]bool{}
	d.pairs(n, what, func(name string, value *node) {
		if name = d.headerName(value, name); seen[name] {
			d.fail(value, "%s is here twice, since header names ignore case; merge the two", name)
		}
		seen[name] = true
		visit(name, value)
	})
	if len(seen) == 0 {
		d.fail(n, "%s names no header; add one or remove it", what)
	}
}

func (d *decoder) headerName(at *node, name string) string {
	if !httpguts.ValidHeaderFieldName(name) {
		d.fail(at, "%q is not a header name; use letters, digits and hyphens, with no wildcard", name)
	}
	return http.CanonicalHeaderKey(name)
}
