package policy_test

import (
	"strings"
	"testing"

	"github.com/mcphook/mcphook/internal/testkit/expect"
	"github.com/mcphook/mcphook/sdk"
)

const outgoingRules = `{tools: book, deny_arguments: {key: card}, mask_arguments: [{path: $.seat, with: keep}, {find: email, with: hide}]}`

func answered(tool, answer string) side {
	return request(strings.Replace(callBody(1, tool, ""), `"arguments"`, `"inputResponses":{"q":`+answer+`},"arguments"`, 1))
}

func TestAnswersAreDeniedAndMaskedAsArgumentsAre(t *testing.T) {
	h := serve(t, outgoingRules)
	form := func(content string) string { return `{"action":"accept","content":` + content + `}` }
	expect.Contains(t, h.refusal(answered("book", form(`{"card":"4111111111111111"}`))), "may not be sent")
	expect.Equal(t, form(`{"to":"EMAIL_HIDDEN","seat":"a@b.example"}`),
		h.passed(answered("book", form(`{"to":"li@example.com","seat":"a@b.example"}`))).get("params.inputResponses.q").Raw)
	other := answered("pay", form(`{"card":"4111111111111111"}`))
	expect.Equal(t, other, h.passed(other))
}

func TestASampledAnswerKeepsItsProtocolMembers(t *testing.T) {
	sampled := func(text string) string {
		return `{"role":"assistant","content":{"type":"text","text":"` + text + `"}}`
	}
	got := serve(t, `{mask_arguments: {path: $, with: hide}}`).passed(answered("book", sampled("li@example.com")))
	expect.Equal(t, sampled("VALUE_HIDDEN"), got.get("params.inputResponses.q").Raw)
}

func TestAnAnswerThatIsAMessageOfItsOwnIsCheckedToo(t *testing.T) {
	d := open(t, outgoingRules)
	answer := func(content string) sdk.Verdict {
		m := message("", "{}")
		m.Request.Body = []byte(reply(`{"action":"accept","content":` + content + `}`))
		return d.core.Handle(t.Context(), m)
	}
	expect.Equal(t, true, answer(`{"card":"4111111111111111"}`).Stopped)
	expect.Contains(t, string(answer(`{"to":"li@example.com"}`).Body), `{"to":"EMAIL_HIDDEN"}`)
}
