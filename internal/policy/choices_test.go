package policy_test

import (
	"testing"

	"github.com/tidwall/gjson"

	"github.com/mcphook/mcphook/internal/testkit/expect"
	"github.com/mcphook/mcphook/sdk"
)

const twoEmails = `["li.na@example.com","li.wei@example.com"]`

func openWithVault(t *testing.T, blocks ...string) door {
	return door{t, sdk.Core{Hooks: []sdk.Hook{expect.Must(load(file("none", blocks...), withVault(t))).Hook()}, EveryMessage: true}}
}

func (d door) sent(method, params string) gjson.Result {
	return gjson.GetBytes(d.core.Handle(d.t.Context(), message(method, params)).Body, "params")
}

func TestAToolsChoicesGetPlaceholdersUnderAnyRules(t *testing.T) {
	const schema = `{"properties":{"to":{"type":"string","format":"email","description":"Such as li.na@example.com","enum":` + twoEmails + `}}}`
	for _, mask := range []string{`{use: builtin}`, `{find: email, with: redact}`, `{use: builtin, with: token}`, `{use: builtin, with: placeholder}`} {
		d := openWithVault(t, `{mask: `+mask+`}`)
		listed := d.result("tools/list", "{}", `{"tools":[{"name":"send","inputSchema":`+schema+`}]}`)
		to := listed.Get("tools.0.inputSchema.properties.to")
		expect.Lacks(t, listed.Raw, "li.na", "li.wei", "format")
		expect.Equal(t, `["EMAIL","EMAIL"]`, kindsIn(to.Get("enum").Raw), mask)
		expect.Equal(t, mask == `{use: builtin, with: placeholder}`, aPlaceholder.MatchString(to.Get("description").Str), "prose keeps the rules' own mask")
		expect.Equal(t, twoEmails, d.sent("tools/call", `{"name":"send","arguments":{"to":`+to.Get("enum").Raw+`}}`).Get("arguments.to").Raw, mask)
	}
}

func TestAFormsChoicesGoBackInItsAnswer(t *testing.T) {
	d := openWithVault(t, `{mask: {use: builtin}}`, `{tools: post, deny_arguments: {find: email}}`)
	form := d.result("tools/call", `{"name":"send"}`, `{"resultType":"input_required","inputRequests":{"q":{"method":"elicitation/create","params":{
		"requestedSchema":{"properties":{"to":{"oneOf":[{"const":"li.na@example.com"}]},"phone":{"type":"integer","enum":[13812345678]}}}}}}}`).
		Get("inputRequests.q.params.requestedSchema.properties")
	expect.Equal(t, `{"to":{"oneOf":[{"const":"EMAIL"}]},"phone":{"type":"string","enum":["PHONE"]}}`, kindsIn(form.Raw))

	answer := `"inputResponses":{"q":{"action":"accept","content":{"to":` + form.Get("to.oneOf.0.const").Raw + `,"phone":` + form.Get("phone.enum.0").Raw + `}}}`
	expect.Equal(t, `{"to":"li.na@example.com","phone":13812345678}`, d.sent("tools/call", `{"name":"send",`+answer+`}`).Get("inputResponses.q.content").Raw)
	expect.Equal(t, true, d.stops("tools/call", `{"name":"post",`+answer+`}`), "a placeholder carries no denied value in")
}

func TestCompletionsCanBeSentBack(t *testing.T) {
	d := openWithVault(t, `{mask: {use: builtin}}`)
	values := d.result("completion/complete", `{"ref":{"type":"ref/prompt","name":"greet"}}`, `{"completion":{"values":`+twoEmails+`}}`).Get("completion.values")
	expect.Equal(t, `["EMAIL","EMAIL"]`, kindsIn(values.Raw))
	expect.Equal(t, "li.wei@example.com", d.sent("prompts/get", `{"name":"greet","arguments":{"who":`+values.Get("1").Raw+`}}`).Get("arguments.who").Str)
}

func TestAnOutputSchemasValuesAreNoChoices(t *testing.T) {
	listed := openWithVault(t, `{mask: {find: email, with: email}}`).
		result("tools/list", "{}", `{"tools":[{"name":"get","outputSchema":{"properties":{"to":{"enum":`+twoEmails+`}}}}]}`)
	expect.Lacks(t, listed.Raw, "EMAIL_", "li.na")
}
