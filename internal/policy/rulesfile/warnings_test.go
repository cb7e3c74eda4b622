package rulesfile

import (
	"fmt"
	"testing"

	"github.com/mcphook/mcphook/internal/testkit/expect"
)

func TestARuleThatWouldSilentlyDoNothingIsAnError(t *testing.T) {
	for text, want := range map[string]string{
		`deny: "${BLOCKED}"`:                           "${BLOCKED} is plain text",
		`{server: "${header:X-Server}", deny: a}`:      "is plain text",
		`deny_arguments: {find: {words: "${SECRET}"}}`: "is plain text",
		`{caller: {X-Key: "$KEY"}, deny: a}`:           "write ${NAME}",
		`{caller: {X-Key: "${KEY:-a}"}, deny: a}`:      "is plain text",
		`deny: "crm://*"`:                              "add resources",
	} {
		mistake{block(text), 3, want}.check(t, Offline())
	}
}

func TestWhatIsProbablyNotMeantGetsOneWarning(t *testing.T) {
	for text, want := range map[string]string{
		block(`arguments: {a: [{b: "Bearer ${TOKEN}"}]}`): "${TOKEN} is plain text",
		block(`arguments: {a: "${Header:X-A}"}`):          "is plain text",
	} {
		warnings := load(t, text).Warnings
		expect.Equal(t, 1, len(warnings), text)
		expect.Contains(t, fmt.Sprint(warnings), "my.yaml:3: ", want)
	}
	for _, text := range []string{
		everything(), string(builtinYAML), string(reversibleYAML), block("mask: {path: $, with: keep}"),
		block("{mask: {use: builtin}, reject_masked: false}"), block(`{caller: {A: "${A}"}, arguments: {a: "${header:A}", template: "${name}"}}`),
	} {
		expect.Equal(t, 0, len(load(t, text).Warnings), text)
	}
}
