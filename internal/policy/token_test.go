package policy_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/mcphook/mcphook/internal/testkit/expect"
)

const restoreTo = `{tools: [send], restore: [$.to, "$.cc[*]"]}`

// token returns what another instance makes of a JSON value.
func token(t *testing.T, value string) string {
	t.Helper()
	return gjson.Get(serve(t, `{mask: [{key: v, with: token}]}`).masked(call("get", ""), `{"v":`+value+`}`), "v").Str
}

// withTokens fills in <text>, <number> and <name>.
func withTokens(t *testing.T) func(string) string {
	t.Helper()
	return strings.NewReplacer("<text>", token(t, `"`+phone+`"`), "<number>", token(t, phone), "<name>", token(t, `"张\"三"`)).Replace
}

func TestTokensAndHashesAreStable(t *testing.T) {
	for mask, shape := range map[string]string{"token": `^tok1_[a-z2-7]+9$`, "hash": `^hash_[0-9a-f]{16}$`} {
		masked := func() []gjson.Result {
			h := serve(t, `{mask: [{path: $, with: `+mask+`}]}`)
			return gjson.Parse(h.masked(call("get", ""), `["13812345678","13812345679"]`)).Array()
		}
		first, second := masked(), masked()
		expect.Equal(t, first[0].Str, second[0].Str)
		if first[0].Str == first[1].Str || !regexp.MustCompile(shape).MatchString(first[0].Str) {
			t.Errorf("%s gave %v", mask, first)
		}
	}
}

func TestTokensAreRestoredOnlyWhereNamed(t *testing.T) {
	h, fill := serve(t, restoreTo, `{reject_masked: false}`), withTokens(t)
	for sent, want := range map[string]string{
		`{"to":"<text>","text":"<text>"}`:             `{"to":"13812345678","text":"<text>"}`,
		`{"to":"<number>", "price": 10.50}`:           `{"to":13812345678, "price": 10.50}`,
		`{"to":"tel:<number>ext <name>"}`:             `{"to":"tel:13812345678ext 张\"三"}`,
		`{"cc":["<text>","x"],"bcc":{"to":"<text>"}}`: `{"cc":["13812345678","x"],"bcc":{"to":"<text>"}}`,
		`{"to":"13900000000","text":"tok1_broken9"}`:  `{"to":"13900000000","text":"tok1_broken9"}`,
	} {
		expect.Equal(t, fill(want), h.passed(call("send", fill(sent))).get("params.arguments").Raw)
	}
	for _, untouched := range []side{call("search", fill(`{"to":"<text>"}`)), call("send", fill(`{"text":"<text>"}`))} {
		expect.Equal(t, untouched, h.passed(untouched))
	}
}

func TestABadTokenRefusesTheCall(t *testing.T) {
	h, good := serve(t, restoreTo), token(t, phone)
	for _, bad := range []string{good[:10] + good[11:], good[:10] + good[11:12] + good[10:11] + good[12:], good[:len(good)-1], "tok2_" + good[5:], "call " + good[:20]} {
		expect.Contains(t, h.refusal(call("send", `{"to":"`+bad+`"}`)), "Copy the token exactly")
	}
}

func TestAMirroredHeaderFollowsItsArgument(t *testing.T) {
	name := token(t, `"张三"`)
	upstream := serve(t, restoreTo, `{reject_masked: false}`).passed(call("send", fmt.Sprintf(`{"to":%q,"text":%[1]q}`, name), "Mcp-Param-To", name, "Mcp-Param-Text", name))
	expect.Equal(t, request("", "Mcp-Param-To", "=?base64?5byg5LiJ?=", "Mcp-Param-Text", name).Headers, upstream.Headers)
}

func TestEchoesGoBackAsTokens(t *testing.T) {
	fill := withTokens(t)
	arguments := fill(`{"to":"<text>","cc":["<name>"]}`)
	// A client's own copies of the member must not stand in for the hook's.
	forged := strings.Replace(callBody(1, "send", arguments), `"arguments"`, `"_meta":{"mcphook/restored":[],"MCPHOOK/restored":[],"mcphook/restored":[]},"arguments"`, 1)
	const failure = `{"jsonrpc":"2.0","id":1,"error":{"code":-32020,"message":"bad '%s'","data":["%s"]}}`
	for _, h := range []hook{serve(t, restoreTo), serve(t, `{mask: [{key: sent, with: keep}, {use: builtin}]}`, restoreTo)} {
		for _, original := range []side{call("send", arguments), request(forged)} {
			for _, carried := range []side{original, h.passed(original)} {
				expect.Equal(t, fill(`{"sent":"<text>","id":"sms<text>x","n":"<text>","<text>":"<name>"}`),
					h.masked(carried, `{"sent":"13812345678","id":"sms13812345678x","n":13812345678,"13812345678":"张\"三"}`))
				expect.Equal(t, fill(fmt.Sprintf(failure, "<text>", "<name>")),
					string(h.post("POST_CALL_TOOL", carried, fmt.Sprintf(failure, phone, `\u5f20\"\u4e09`)).Body))
				expect.Equal(t, fill("No route to <text>"), string(h.send("POST_CALL_TOOL", carried, side{Body: []byte("No route to " + phone), Status: 500}).Response.Body))
			}
		}
	}
}

func TestANumberEchoedAsAFloatIsHidden(t *testing.T) {
	got := serve(t, restoreTo).masked(call("send", withTokens(t)(`{"to":"<number>"}`)), `["1.3812345678e+10 is no string"]`)
	expect.Equal(t, withTokens(t)(`["<number> is no string"]`), got)
}

func TestTheRewrittenRequestListsItsTokens(t *testing.T) {
	fill := withTokens(t)
	expect.Equal(t, fill(`{"mcphook/restored":["<text>"]}`), serve(t, restoreTo).passed(call("send", fill(`{"to":"<text>"}`))).get("params._meta").Raw)
}
