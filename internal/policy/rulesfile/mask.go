package rulesfile

import (
	"github.com/mcphook/mcphook/internal/mask/formula"
	"github.com/mcphook/mcphook/internal/policy/placeholders"
	"github.com/mcphook/mcphook/maskers"
)

// The formulas are in the form that allocates nothing. The nil masks need a key.
var masks = map[string]maskers.Mask{
	"phone": maskers.AppendFunc(formula.Phone), "safe_phone": maskers.AppendFunc(formula.SafePhone),
	"email": maskers.AppendFunc(formula.Email), "safe_email": maskers.AppendFunc(formula.SafeEmail),
	"address": maskers.AppendFunc(formula.Address), "safe_address": maskers.AppendFunc(formula.SafeAddress),
	"name": maskers.AppendFunc(formula.Name), "safe_name": maskers.SafeName,
	"redact": maskers.AppendFunc(formula.Redact), "safe_card": maskers.AppendFunc(formula.SafeCard),
	"hide": maskers.Hide, "drop": maskers.Drop, "keep": maskers.Keep, "placeholder": placeholders.Mask, "hash": nil, "token": nil,
}

func (d *decoder) maskFields(mask *maskers.Mask) fields {
	return fields{
		"partial": func(n *node) {
			var first, last int
			d.object(n, "partial", fields{"first": func(n *node) { first = d.count(n) }, "last": func(n *node) { last = d.count(n) }})
			*mask = maskers.AppendFunc(func(dst []byte, value string) []byte { return formula.Partial(dst, value, first, last) })
		},
		"replace": func(n *node) { *mask = maskers.Replace(d.text(n)) },
	}
}

func (d *decoder) mask(n *node) (mask maskers.Mask) {
	switch n.kind {
	case list:
		var chain []maskers.Mask
		for _, item := range n.values {
			if item.text == "placeholder" {
				d.fail(item, "a placeholder stands for the real value, so it cannot be chained; write with: placeholder")
			}
			chain = append(chain, d.mask(item))
		}
		if len(chain) == 0 {
			d.fail(n, "the list of masks is empty; name one, such as hide")
		}
		return maskers.Chain(chain...)
	case mapping:
		d.one(n, "with", d.maskFields(&mask))
		return mask
	}
	if example, needsValue := map[string]string{"partial": "{first: 3, last: 4}", "replace": `"[HIDDEN]"`}[n.text]; needsValue {
		d.fail(n, "%s needs a value; write {%[1]s: %s}", n.text, example)
	}
	if n.text == "placeholder" {
		d.needVault(n, n.text)
	}
	if mask := choose(d, n, "mask", masks); mask != nil || !d.needKeys(n, n.text) {
		return mask
	}
	if n.text == "hash" {
		return d.env.Keys.Hash()
	}
	return d.env.Keys.Token()
}

func keeps(with *node) bool {
	for _, n := range items(with) {
		if n.text != "keep" && (n.kind != list || !keeps(n)) {
			return false
		}
	}
	return true
}

func (d *decoder) needKeys(n *node, feature string) bool {
	if d.env.Keys == nil {
		d.fail(n, `%s needs a key; set MCPHOOK_KEY to the output of "userhook keygen"`, feature)
	}
	return d.env.Keys != nil
}
