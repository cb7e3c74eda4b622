package report

import (
	"strings"
	"testing"

	"github.com/mcphook/mcphook/internal/policy/rulesfile"
	"github.com/mcphook/mcphook/internal/testkit/expect"
)

const keptEmails = `"kept":[{"kind":"email","path":"$.rows[*].email","count":2}]`

var fatesLog = logOf(
	result+`"tool":"query","headers":{"X-User":"dpo"},"outcome":"changed",`+keptEmails,
	result+`"tool":"query","headers":{"X-User":"dpo"},"outcome":"failed","reason":"too_large",`+keptEmails,
	result+`"tool":"query","headers":{"X-User":"li"},`+phones,
	result+`"tool":"query","shadow":true,`+phones+`,"unselected":[{"path":"$.rows[*].salary","count":3},{"path":"$","label":"diagnosis","count":1}]`,
	request+`"tool":"send","headers":{"X-User":"li"},"outcome":"changed","restored":2,"old_key":1`,
	request+`"tool":"send","outcome":"changed","shadow":true,"restored":5`,
	request+`"tool":"send","outcome":"denied","reason":"masked_value"`,
	result+`"tool":"screenshot","outcome":"changed","withheld":4`,
)

func TestMaskedUnmaskedAndRestoredCountApart(t *testing.T) {
	sum := summarise(fatesLog)
	expect.Equal(t, Traffic{
		Calls: 8, WithData: 3, Denied: 1, Failed: 1, Restored: 2, Withheld: 4,
		Returned: Counts{"phone": 6, "email": 2}, Kept: Counts{"email": 2}, Shadowed: 3,
	}, sum.Traffic)
	expect.Contains(t, written(sum.WriteTable), "Clients got 3 of them masked and 5 unmasked. Tools got 2 restored values.", `
Who got what unmasked, by a keep
  CALLER      SERVER  TOOL   CALLS  VALUES
  X-User=dpo  crm     query      2  email 2
`, `
What no rule selected
  SERVER  TOOL   VALUES  PATH
  crm     query       1  $ under “diagnosis”
  crm     query       3  $.rows[*].salary
`, `
Why calls were denied or failed
  SERVER  TOOL   REASONS
  crm     query  too_large 1
  crm     send   masked_value 1
`, "withheld 4 items", "it opened 1 value, most recently at 2026-03-01 09:00 UTC")
}

func TestTheBuiltinRulesAreOneRow(t *testing.T) {
	// The lines and names are those of another release.
	log := logOf(result + `"outcome":"changed","hits":{"builtin:9":2,"builtin:99":1},"rules":{"builtin:9":"builtin phone","builtin:99":"builtin gone"}`)
	guards := logOf(request + `"outcome":"denied","hits":{"placeholders:3":1,"placeholder:0":1,"--restore:0":1}`)
	sum := summariseUnder(rulesfile.Builtin(), log+guards)
	expect.Equal(t, []Rule{{Source: "builtin", Text: "the built-in rules", Hits: 4}}, sum.Rules)
	expect.Equal(t, nil, sum.Notes())
	expect.Equal(t, nil, summarise(log).Notes())
}

func TestOnlyTheIdleActionOfABlockIsNamed(t *testing.T) {
	text := rulesfile.Text{Name: "r.yaml", Data: []byte("rules:\n- tools: query\n  reject_masked: true\n  mask: {use: builtin}")}
	sum := summariseUnder(text, logOf(result+`"outcome":"changed","hits":{"builtin:9":70}`))
	_, idle, _ := strings.Cut(written(sum.WriteTable), "Rules that never fired")
	expect.Contains(t, idle, "the block's reject_masked\n")
	expect.Equal(t, 1, len(sum.IdleRules()))
}
