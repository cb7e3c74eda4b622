package sdk_test

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"net/url"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"

	"github.com/mcphook/mcphook/internal/testkit/expect"
	"github.com/mcphook/mcphook/maskers"
	"github.com/mcphook/mcphook/sdk"
)

func callWithParams(more string) string {
	return `{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"get_order"` + more + `}}`
}

func TestARequestForATaskIsTakenOut(t *testing.T) {
	const capabilities = `,"_meta":{"io.modelcontextprotocol/clientCapabilities":`
	allowing := masking
	allowing.PreCallTool = func(_ context.Context, e *sdk.PreCallTool) error { e.AllowTask(); return nil }
	for sent, want := range map[string]string{
		`,"task":{"ttl":60000}`:               ``,
		`,"Task":{},"task":{},"t\u0061sk":{}`: ``,
		capabilities + `{"extensions":{"io.modelcontextprotocol/tasks":{},"a":{}},"roots":{}}}`:                                            capabilities + `{"extensions":{"a":{}},"roots":{}}}`,
		capabilities + `{"tasks":{},"extensions":{"io.modelcontextprotocol/tasks":{}},"Extensions":{"io.modelcontextprotocol/tasks":{}}}}`: capabilities + `{"extensions":{},"Extensions":{}}}`,
	} {
		p := pre(callWithParams(sent))
		expect.Equal(t, callWithParams(want), string(send(t, p, masking).Request.Body), sent)
		expect.Equal(t, callWithParams(want), string(send(t, p, allowing, masking).Request.Body), "another hook needs the result")
		expect.Equal(t, "{}", send(t, p, allowing).raw, "allowed")
		expect.Equal(t, "{}", send(t, p, deleting("a")).raw, "no hook looks at results")
	}
	expect.Equal(t, "{}", send(t, pre(callWith(`{"task":"an argument"}`)), masking).raw)
}

func TestRewriteRefusesATaskHandle(t *testing.T) {
	for _, handle := range []string{`{"task":{"taskId":"MARKER","status":"working"}}`, `{"resultType":"task","taskId":"MARKER"}`} {
		wantRefusal(t, send(t, post(response(handle)), rewriting(replacing("absent", ""))), "task_result")
		expect.Equal(t, "{}", send(t, post(response(handle)), after(func(*sdk.PostCallTool) error { return nil })).raw)
	}
}

func TestDiscourageTasks(t *testing.T) {
	tool := func(execution string) string { return `{"name":"a","inputSchema":{},"execution":{` + execution + `}}` }
	list := func(tools ...string) string { return response(`{"tools":` + batch(tools...) + `}`) }
	got := send(t, postList(list(tool(`"taskSupport":"optional"`), tool(`"taskSupport":"required"`))), afterList(func(e *sdk.PostListTools) error {
		for i := range e.Tools {
			e.Tools[i].DiscourageTasks()
		}
		return nil
	}))
	expect.Equal(t, list(tool(``), tool(`"taskSupport":"required"`)), string(got.Response.Body))
}

func blobOf(mimeType, stored string) string {
	return content(`{"type":"resource","resource":{"mimeType":"` + mimeType + `","blob":"` + base64.StdEncoding.EncodeToString([]byte(stored)) + `"}}`)
}

func TestADeclaredCharsetIsReadAndWrittenBack(t *testing.T) {
	const text, masked = "收件人：张三，订单已发货", "收件人：NAME_HIDDEN，订单已发货"
	builtin := rewriting(maskers.Builtin())
	for charset, encode := range map[string]func(string) (string, error){
		"gbk":        simplifiedchinese.GBK.NewEncoder().String,
		`GB2312`:     simplifiedchinese.GBK.NewEncoder().String,
		"utf-16le":   unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String,
		"ISO-8859-1": func(s string) (string, error) { return s, nil }, // as servers mislabel UTF-8
	} {
		stored := func(s string) string { return expect.Must(encode(s)) }
		for _, page := range []string{"<p>%s</p>", `{"message":"%s"}`} {
			p := post(stored(strings.Replace(page, "%s", text, 1))).with(500, headers{"Content-Type": "text/html; charset=" + charset})
			expect.Equal(t, stored(strings.Replace(page, "%s", masked, 1)), send(t, p, builtin).delivered(p), charset)
		}
		p := post(blobOf("text/plain;charset="+charset, stored(text)))
		expect.Equal(t, blobOf("text/plain;charset="+charset, stored(masked)), send(t, p, builtin).delivered(p), charset)
	}
	mislabelled := post(content(`{"type":"text","text":"`+text+`"}`)).with(200, headers{"Content-Type": "application/json; charset=gbk"})
	expect.Contains(t, send(t, mislabelled, builtin).delivered(mislabelled), masked)
}

func TestTextThatIsNeitherUTF8NorDeclaredIsRefused(t *testing.T) {
	const gbk = "\xd5\xc5\xc8\xfd MARKER"
	for _, p := range []payload{
		post(blobOf("text/csv", gbk)),
		post(blobOf("text/csv; charset=utf-8", gbk)),
		post(blobOf("text/csv; charset=unheard-of", gbk)),
		post(blobOf("text/csv; charset=gbk", "MARKER \xd5")),
		post(content(`{"type":"text","text":"` + gbk + `"}`)),
	} {
		wantRefusal(t, send(t, p, masking), "bad_charset")
	}
	page := send(t, post(gbk).with(500, headers{"Content-Type": "text/html"}), masking)
	expect.Equal(t, "bad_charset", page.report.Reason)
	expect.Lacks(t, string(page.Response.Body), marker)
}

func TestAMaskedURIStaysAURI(t *testing.T) {
	for masked, want := range map[string]string{
		"***":                         "masked:***",
		"":                            "masked:",
		"https://[***]/a":             "https://***/a",
		"https://[::1]:80/***":        "https://[::1]:80/***",
		"crm://users/zh***@a.example": "crm://users/zh***@a.example",
		"file:///客户/张*.txt":           "file:///客户/张*.txt",
		"https://a.example:***/":      "masked:https:%2F%2Fa.example:***%2F",
		"https://***.5/":              "masked:https:%2F%2F***.5%2F",
		"https://a.example/?q=%E***":  "masked:https:%2F%2Fa.example%2F%3Fq=%25E***",
		"https:****":                  "masked:https:****",
	} {
		link := content(`{"type":"resource_link","uri":"https://a.example/MARKER"}`)
		got := send(t, post(link), rewriting(replacing("https://a.example/MARKER", masked)))
		uri := gjson.GetBytes(got.Response.Body, "result.content.0.uri").Str
		expect.Equal(t, want, uri)
		expect.Equal(t, true, expect.Must(url.Parse(uri)).IsAbs(), uri)
	}
}

func TestAFormsMaskedDefaultIsDropped(t *testing.T) {
	form := func(property string) string {
		return question("elicitation/create", `{"requestedSchema":{"properties":{"a":{"type":"string"`+property+`},"b":{"default":"x"}}}}`)
	}
	expect.Equal(t, form(``), string(send(t, post(form(`,"default":"MARKER"`)), masking).Response.Body))
}

func TestAnEditToARuleSetsOutputIsChecked(t *testing.T) {
	set := maskers.MustCompile(maskers.Rule{Path: "a", With: maskers.Redact})
	got := send(t, post(response(`{"structuredContent":{"a":"MARKER"}}`)), rewriting(rewriterFunc(func(ctx context.Context, docs [][]byte) ([][]byte, error) {
		out, err := set.Rewrite(ctx, docs)
		out[0][1] = '!'
		return out, err
	})))
	wantRefusal(t, got, "bad_edit")
}

func TestStampLeavesDocumentsAlone(t *testing.T) {
	result := func(text, structured string) string {
		if structured != "" {
			structured = `,"structuredContent":` + structured
		}
		return response(`{"content":[{"type":"text","text":` + string(expect.Must(json.Marshal(text))) + `}]` + structured + `}`)
	}
	list, lines := strings.Repeat(`{"b":"\u5f20"},`, 2000)+"{}", strings.Repeat("\n"+`{"b":"\u5f20"}`, 2000)
	stamping := after(func(e *sdk.PostCallTool) error { return e.Stamp("id", 1) })
	for name, c := range map[string][2]string{
		"a file":                {result(`{"debug": false}`, ""), result(`{"debug": false}`, "")},
		"masked text":           {result(`{"a":"MARKER"}`, ""), result(`{"a":"***","id":1}`, "")},
		"a long masked text":    {result(`{"a":"MARKER","c":[`+list+`]}`, ""), result(`{"a":"***","c":[`+list+`],"id":1}`, "")},
		"long JSON Lines":       {result(`{"a":"MARKER"}`+lines, ""), result(`{"a":"***"}`+lines, "")},
		"a file in a wrapper":   {result(`{"a":"MARKER"}`, `{"content":"x"}`), result(`{"a":"***"}`, `{"content":"x","id":1}`)},
		"a copy":                {result(`{"a":1}`, `{"a":1}`), result(`{"a":1,"id":1}`, `{"a":1,"id":1}`)},
		"a copy, spelt its way": {result("{\n \"b\": [1.50, {}],\n \"a\": \"\\u5f20\"\n}", `{"a":"张","b":[1.5,{}]}`), result("{\n \"b\": [1.50, {}],\n \"a\": \"\\u5f20\",\"id\":1\n}", `{"a":"张","b":[1.5,{}],"id":1}`)},
		"values swapped":        {result(`{"a":[1,2]}`, `{"a":[2,1]}`), result(`{"a":[1,2]}`, `{"a":[2,1],"id":1}`)},
		"a number as text":      {result(`{"a":"1"}`, `{"a":1}`), result(`{"a":"1"}`, `{"a":1,"id":1}`)},
	} {
		expect.Equal(t, c[1], send(t, post(c[0]), masking, stamping).delivered(post(c[0])), name)
	}
}

func TestASchemasDependenciesAreNotData(t *testing.T) {
	form := question("elicitation/create",
		`{"requestedSchema":{"dependencies":{"password":["confirmation"],"email":{"properties":{"phone":{"type":"string"}},"required":["phone"]}}}}`)
	expect.Equal(t, "{}", send(t, post(form), rewriting(maskers.Builtin())).raw)
}
