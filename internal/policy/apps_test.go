package policy_test

import (
	"strings"
	"testing"

	"github.com/mcphook/mcphook/internal/testkit/expect"
)

const hideEmails = `{mask: {find: email, with: redact}}`

func TestAnAppPassesUnlessABlockNamesIt(t *testing.T) {
	const app = `{"uri":"ui://map/app.html","mimeType":"text/html;profile=mcp-app","text":"f(\"li@example.com\")"}`
	masks := func(d door, contents string) bool {
		return !strings.Contains(d.result("resources/read", `{"uri":"ui://map/app.html"}`, `{"contents":[`+contents+`]}`).Raw, "li@example.com")
	}
	d := open(t, `{resources: "ui://chart/*", mask: {key: a, with: redact}}`, `{resources: "ui://map/*", headers: {remove: Cookie}}`, hideEmails)
	expect.Equal(t, false, masks(d, app))
	expect.Equal(t, false, masks(d, strings.Replace(app, ";profile=mcp-app", `; profile=\"mcp-app\"`, 1)))
	expect.Equal(t, true, masks(d, strings.Replace(app, ";profile=mcp-app", "", 1)))
	expect.Equal(t, true, masks(d, strings.Replace(app, "ui://", "crm://", 1)))
	expect.Equal(t, true, masks(open(t, `{resources: "ui://map/*", mask: {find: email, with: redact}}`), app))
	expect.Lacks(t, d.result("tools/call", `{"name":"get"}`, `{"content":[{"type":"resource","resource":`+app+`}]}`).Raw, "li@example.com")
}

func TestWhatPointsToAnAppSurvivesAnAllowList(t *testing.T) {
	d := open(t, `{mask: {path: "$..*", with: redact}}`)
	const toolMeta = `{"ui":{"resourceUri":"ui://map/app.html","visibility":["app"]},"ui/resourceUri":"ui://map/app.html"}`
	expect.Equal(t, toolMeta, d.result("tools/list", "{}", `{"tools":[{"name":"a","_meta":`+toolMeta+`}]}`).Get("tools.0._meta").Raw)
	const appMeta = `{"ui":{"csp":{"connectDomains":["https://*.example.com"]},"permissions":{"camera":{}},"prefersBorder":true}}`
	const app = `[{"uri":"ui://map/app.html","mimeType":"text/html;profile=mcp-app","_meta":` + appMeta + `}]`
	expect.Equal(t, appMeta, d.result("resources/read", `{"uri":"ui://map/app.html"}`, `{"contents":`+app+`}`).Get("contents.0._meta").Raw)
	expect.Equal(t, appMeta, d.result("resources/list", "{}", `{"resources":`+app+`}`).Get("resources.0._meta").Raw)
}

func TestTheLinkThatAPersonIsSentToIsKept(t *testing.T) {
	const link = "https://example.com/pay?session=Zx81kQm2Lp90aBcD4&for=li@example.com"
	asked := open(t, `{mask: {use: builtin}}`).result("tools/call", `{"name":"pay"}`, `{"resultType":"input_required","inputRequests":{"a":{"method":"elicitation/create",`+
		`"params":{"mode":"url","url":"`+link+`","message":"Pay for li@example.com"}}}}`).Get("inputRequests.a.params")
	expect.Equal(t, link, asked.Get("url").Str)
	expect.Lacks(t, asked.Get("message").Str, "li@example.com")
}
