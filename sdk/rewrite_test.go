package sdk_test

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/mcphook/mcphook/internal/testkit/expect"
	"github.com/mcphook/mcphook/internal/testkit/proptest"
	"github.com/mcphook/mcphook/maskers"
	"github.com/mcphook/mcphook/sdk"
)

func content(block string) string { return response(`{"content":[` + block + `]}`) }

func question(method, params string) string {
	return response(`{"resultType":"input_required","inputRequests":{"q":{"method":"` + method + `","params":` + params + `}},"requestState":"KEEP"}`)
}

// In these tables, MARKER is data and KEEP belongs to the protocol.
var responses = []string{
	content(`{"type":"text","text":"a \"MARKER\"\n\u5f20"}`),
	content(`{"type":"text","text":"MARKER","text":"MARKER","Text":"MARKER","data":"MARKER"}`),
	content(`{"type":"text","text":{"a":"MARKER"},"_meta":{"a":"MARKER"},"annotations":{"audience":["KEEP"],"lastModified":"KEEP","a":"MARKER"}}`),
	content(`{"type":"image","mimeType":"KEEP","data":"KEEP","alt":"MARKER"},{"type":"audio","data":"KEEP"}`),
	content(`{"type":"KEEP","text":"MARKER","data":"MARKER"},"MARKER",["MARKER"],{"type":{"a":"MARKER"}}`),
	content(`{"type":"resource","resource":{"uri":"crm://MARKER","mimeType":"KEEP","text":"MARKER","_meta":{"a":"MARKER"},"a":"MARKER"}}`),
	content(`{"type":"resource","resource":"MARKER"},{"type":"resource","resource":{"blob":["MARKER"]}}`),
	content(`{"type":"resource_link","uri":"MARKER","name":"MARKER","title":"MARKER","description":"MARKER","size":"MARKER",` +
		`"icons":[{"src":"https://a.example/MARKER"},{"src":"data:image/png;base64,KEEP"}]}`),
	response(`{"content":"MARKER","isError":"MARKER","status":"MARKER","toolResult":{"a":["MARKER"]},"MARKER":1}`),
	response(`{"structuredContent":{"type":"MARKER","id":"MARKER"},"structuredContent":["MARKER"],"resultType":"KEEP","nextCursor":"KEEP"}`),
	response(`{"structuredContent":"MARKER","requestState":"KEEP"}`),
	response(`{"_meta":{"io.modelcontextprotocol/serverInfo":{"name":"KEEP"},"io.modelcontextprotocol/model-immediate-response":"MARKER","a":"MARKER"}}`),
	response(`{"_meta":"MARKER","io.modelcontextprotocol/a":"MARKER"}`),
	response(`"MARKER"`),
	response(`[{"a":"MARKER"}]`),
	question("elicitation/create", `{"mode":"KEEP","message":"MARKER","url":"MARKER","a":"MARKER","requestedSchema":{"type":"KEEP","required":["KEEP"],`+
		`"properties":{"b":{"format":"KEEP"},"KEE":{"title":"MARKER","default":"kept","enum":["MARKER"],"oneOf":[{"const":"MARKER"}],"a":"MARKER"}}}}`),
	question("sampling/createMessage", `{"systemPrompt":"MARKER","messages":[{"role":"KEEP","content":{"type":"text","text":"MARKER"}},`+
		`{"content":[{"type":"tool_result","toolUseId":"KEEP","content":[{"type":"text","text":"MARKER"}]}]}],"metadata":{"a":"MARKER"}}`),
	question("KEEP", `{"mode":"MARKER"}`),
	`{"jsonrpc":"2.0","id":2,"error":{"code":-1,"message":"MARKER","data":{"a":"MARKER"},"stack":"MARKER"}}`,
	`{"jsonrpc":"KEEP","id":2,"error":"MARKER","result":{"a":"MARKER"},"result":{"a":"MARKER"},"Result":"MARKER","debug":"MARKER"}`,
}

const notifications = `data: {"jsonrpc":"2.0","method":"notifications/progress","params":{"progressToken":"KEEP","progress":1,"message":"MARKER"}}

data: {"jsonrpc":"2.0","method":"notifications/message","params":{"level":"KEEP","logger":"MARKER","data":{"a":"MARKER"},"_meta":{"a":"MARKER"}}}

data: {"jsonrpc":"2.0","method":"KEEP","params":{"level":"MARKER"}}

data: [{"jsonrpc":"2.0","id":"KEEP","method":"KEEP","params":["MARKER"]},"MARKER"]

data: {"a":"MARKER"}

event: ping
data: MARKER

`

var framings = map[string]func(message string) string{
	"JSON":        func(m string) string { return m },
	"indented":    func(m string) string { return " " + indent(m) + "\r\n" },
	"BOM":         func(m string) string { return "\uFEFF" + m },
	"batch":       func(m string) string { return "[" + m + ", " + strings.Replace(m, `"id":2`, `"id":"KEEP"`, 1) + "]" },
	"SSE":         func(m string) string { return "event: message\ndata: " + m + "\n\n" },
	"SSE CRLF":    func(m string) string { return "\uFEFFevent: message\r\ndata:" + m + "\r\n\r\n" },
	"SSE CR":      func(m string) string { return "data: " + m + "\r\r" },
	"SSE unended": func(m string) string { return "data: " + m },
	"SSE lines": func(m string) string {
		return "data: " + strings.ReplaceAll(indent(m), "\n", "\r\n: MARKER\ndata: ") + "\n\n"
	},
	"SSE priming":   func(m string) string { return "id: KEEP\nretry: 100\ndata: \n\nid: KEEP\ndata: " + m + "\n\n" },
	"SSE comments":  func(m string) string { return ": MARKER\n:\n\ndata: " + m + "\n\n:MARKER\n" },
	"notifications": func(m string) string { return notifications + "data: " + m + "\n\n" + notifications },
}

func indent(doc string) string {
	var out bytes.Buffer
	if err := json.Indent(&out, []byte(doc), "", "\t"); err != nil {
		panic(err)
	}
	return out.String()
}

func TestRewriteReachesAllDataAndNothingElse(t *testing.T) {
	hook := rewriting(eachPiece(strings.NewReplacer(marker, "***", "KEEP", "LOST").Replace))
	for name, frame := range framings {
		t.Run(name, func(t *testing.T) {
			for _, message := range responses {
				body := frame(message)
				want := strings.ReplaceAll(body, marker, "***")
				for _, p := range []payload{post(body), post(gzipped(body)), post(body).to(""), post(body).to("{"), post(body).with(500, nil)} {
					expect.Equal(t, want, send(t, p, hook).delivered(p), message)
				}
				expect.Equal(t, "{}", send(t, post(body), rewriting(replacing("absent", ""))).raw, "reply to no edit")
			}
		})
	}
}

func TestPiecesOfOneReplyComeTogether(t *testing.T) {
	body := "data: " + `{"method":"notifications/message","params":{"data":[1]}}` + "\n\ndata: " + response(`{"content":[`+
		`{"type":"text","text":"{\"a\":\"\u5f20\"}"},{"type":"resource_link","name":"n","uri":"u"}],"structuredContent":{"a": 1.50},`+
		`"_meta":{"phone":1,"progressToken":2,"email":"e"},"inputRequests":{"q":{"method":"elicitation/create","params":`+
		`{"requestedSchema":{"properties":{"name":{"default":"d"}}}}}}}`) + "\n\n"
	var calls [][]string
	send(t, post(body), rewriting(rewriterFunc(func(_ context.Context, docs [][]byte) ([][]byte, error) {
		calls = append(calls, strings.Split(string(bytes.Join(docs, []byte("|"))), "|"))
		return docs, nil
	})))
	expect.Equal(t, [][]string{{`[1]`, `"{\"a\":\"\u5f20\"}"`, `"n"`, `"u"`, `{"a": 1.50}`, `{"phone":1,"email":"e"}`, `{"name":"d"}`}}, calls, "pieces")
}

func TestBlobs(t *testing.T) {
	encode := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	body := func(mimeType, blob string) string {
		return content(`{"type":"resource","resource":{"mimeType":"` + mimeType + `","blob":"` + blob + `"}}`)
	}
	for _, c := range []struct{ mimeType, blob, want string }{
		{"text/csv; charset=gbk", encode("\xd5\xc5,\"MARKER\"\n"), encode("\xd5\xc5,\"***\"\n")},
		{"Application/FHIR+JSON", encode("\uFEFFMARKER"), encode("\uFEFF***")},
		{"application/x-ndjson", base64.RawURLEncoding.EncodeToString([]byte("???MARKER?")), encode("???***?")},
		{"application/octet-stream", encode(marker), encode("***")},
		{"", encode(marker), encode("***")},
		{"", "MARKER!", "***!"},
		{"", encode("\x00MARKER"), encode("\x00MARKER")},
		{"application/x-sh", encode(marker), encode("***")},
		{"application/vnd.ms-excel", encode("\xd0\xcfMARKER"), encode("\xd0\xcfMARKER")},
		{"image/png", encode(marker), encode(marker)},
		{"text/plain", `YQ\n==`, `YQ\n==`},
	} {
		p := post(body(c.mimeType, c.blob))
		expect.Equal(t, body(c.mimeType, c.want), send(t, p, masking).delivered(p), c.mimeType)
	}
	wantRefusal(t, send(t, post(body("text/csv", "MARKER!")), masking), "bad_response")
	wantRefusal(t, send(t, post(body("text/csv", encode("\xff\xfeM\x00"))), masking), "bad_response")
}

func TestABlobsCopiesAreMaskedWithIt(t *testing.T) {
	body := func(text string) string {
		block := `{"type":"resource","resource":{"blob":"` + base64.StdEncoding.EncodeToString([]byte(text)) + `"}}`
		data := `{"content":[` + block + `]}`
		return fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"result":{"structuredContent":%s,"content":[%s,{"type":"text","text":%[1]q}]}}`, data, block)
	}
	p := post(body(marker))
	expect.Equal(t, body("***"), send(t, p, masking).delivered(p))
}

func TestErrorPagesKeepTheirStatusAndHeaders(t *testing.T) {
	login := headers{"Www-Authenticate": "Bearer realm=x", "Content-Type": "text/html"}
	for _, page := range []string{"<p>\"MARKER\"é</p>\r\n", `{"error":"MARKER", "id":"MARKER"}`, `["MARKER"]`, `{"a":"MARKER`, "id: MARKER\ndata: MARKER\n\n"} {
		for _, p := range []payload{post(page), postList(page)} {
			got := send(t, p.with(401, login), masking)
			expect.Equal(t, side{Body: []byte(strings.ReplaceAll(page, marker, "***"))}, got.Response, page)
		}
	}
	emptied := send(t, post(marker).with(404, nil), rewriting(replacing(marker, "")))
	expect.Equal(t, "\n", string(emptied.Response.Body), "emptied page")

	login["Content-Encoding"] = "br"
	got := send(t, post("\x8b\xffMARKER").with(401, login), masking)
	expect.Equal(t, 401, got.Response.Status, "status")
	expect.Equal(t, headers{"Www-Authenticate": "Bearer realm=x", "Content-Type": "application/json"}, got.Response.Headers, "headers")
	expect.Equal(t, "bad_response", got.report.Reason, "reason")
}

func TestGzipComesBackPlain(t *testing.T) {
	p := post(gzipped(response(markedText))).to(gzipped(callRequest)).with(200, headers{"content-encoding": "gzip", "content-length": "9", "X-A": "b"})
	got := send(t, p, masking, after(func(e *sdk.PostCallTool) error {
		expect.Equal(t, p.Response.Body, e.Body(), "Body")
		expect.Equal(t, "get_order", e.Tool, "Tool")
		return nil
	}))
	expect.Equal(t, headers{"X-A": "b"}, got.Response.Headers, "headers")
	expect.Equal(t, "{}", send(t, p).raw, "reply to no edit")
}

func TestRewriterCannotBreakTheMessage(t *testing.T) {
	returning := func(doc string) sdk.Hook { return rewriting(eachPiece(func(string) string { return doc })) }
	text, structured, meta := response(markedText), response(`{"structuredContent":["MARKER"]}`), response(`{"_meta":{"a":"MARKER"}}`)
	for _, c := range [][2]string{
		{text, `"a","type":"image"`}, {text, `{}`}, {text, ``}, {text, "\"a\nb\""}, {structured, `{"a":`}, {structured, `1}`},
		{meta, `[]`}, {meta, `{"progressToken":1}`}, {response(`{"a":"MARKER"}`), `{"content":1}`},
	} {
		wantRefusal(t, send(t, post(c[0]), returning(c[1])), "bad_edit")
	}
	for _, c := range [][3]string{
		{text, `null`, content(`{"type":"text","text":""}`)},
		{structured, " 7\n", response(`{"structuredContent":7}`)},
		{meta, `null`, response(`{"_meta":{}}`)},
		{response(`{"a":1,"isError":true,"b":2,"ttlMs":0,"c":3}`), `{"b":2}`, response(`{"isError":true,"b":2,"ttlMs":0}`)},
		{response(`{"a":1,"isError":true}`), `{"x":1,"y":2}`, response(`{"x":1,"isError":true,"y":2}`)},
		{"data: " + structured + "\n\n", "[\r\n\n1]", "data: " + response("{\"structuredContent\":[\ndata: \ndata: 1]}") + "\n\n"},
		{"debug: a\ndata: " + response("{}") + "\n\n", `"data: 1\n\ndata: 2"`, ": data: 1\n: \n: data: 2\ndata: " + response("{}") + "\n\n"},
	} {
		expect.Equal(t, c[2], string(send(t, post(c[0]), returning(c[1])).Response.Body), c[1])
	}
}

func TestFailuresWithholdTheResult(t *testing.T) {
	marked := response(markedText)
	failing := rewriterFunc(func(context.Context, [][]byte) ([][]byte, error) { return nil, errors.New(marker) })
	zipped := gzipped(marked)
	rereading := maskers.MustCompile(maskers.Rule{Find: maskers.FindRegexp(regexp.MustCompile(`id=.*?;|id=\d+`)), With: maskers.Redact})
	for name, c := range map[string]struct {
		payload payload
		hook    sdk.Hook
		reason  string
	}{
		"cut short":         {post(marked[:len(marked)-1]), masking, "bad_response"},
		"trailing text":     {post(marked + marker), masking, "bad_response"},
		"HTML":              {post("<p>MARKER</p>"), masking, "bad_response"},
		"not JSON-RPC":      {post(`{"a":"MARKER"}`), masking, "no_result"},
		"broken event":      {post("data: {\"MARKER\n\ndata: " + marked + "\n\n"), masking, "bad_response"},
		"only priming":      {post("id: 1\ndata: \n\n"), masking, "no_result"},
		"only progress":     {post(notifications), masking, "no_result"},
		"another's result":  {post("id: 1\ndata: " + strings.Replace(marked, `"id":2`, `"id":3`, 1) + "\n\n"), masking, "no_result"},
		"broken gzip":       {post(zipped[:len(zipped)-4]), masking, "bad_response"},
		"too deep":          {post(response(strings.Repeat("[", 256) + `"MARKER"` + strings.Repeat("]", 256))), masking, "too_deep"},
		"absurdly deep":     {post(strings.Repeat("[", 1<<20)), masking, "too_deep"},
		"too costly":        {post(content(`{"type":"text","text":"MARKER` + strings.Repeat("id=1 ", 20_000) + `"}`)), rewriting(rereading), "too_costly"},
		"too many parts":    {post(content(strings.Repeat("0,", 1<<19) + `"MARKER"`)), masking, "too_large"},
		"ambiguous request": {post(marked).to(callWith(`{},"name":"other"`)), masking, "ambiguous_request"},
		"deep request":      {post(marked).to(callWith(strings.Repeat("[", 300) + strings.Repeat("]", 300))), masking, "too_deep"},
		"error":             {post(marked), after(func(*sdk.PostCallTool) error { return errors.New(marker) }), "hook_error"},
		"id from response":  {post("data: " + marked + "\n\n").to(""), rewriting(failing), "hook_error"},
		"panic":             {post(marked), after(func(*sdk.PostCallTool) error { panic(marker) }), "hook_panic"},
		"denied":            {post(marked), after(func(*sdk.PostCallTool) error { return sdk.Deny("") }), ""},
		"bad status":        {post(marked), after(func(e *sdk.PostCallTool) error { e.Status = 0; return nil }), "bad_edit"},
		"ignored failure":   {post(marked), after(func(e *sdk.PostCallTool) error { _ = e.Rewrite(t.Context(), failing); return nil }), "hook_error"},
		"pieces lost":       {post(marked), rewriting(rewriterFunc(func(context.Context, [][]byte) ([][]byte, error) { return nil, nil })), "bad_edit"},
		"edit in place": {post(marked), rewriting(rewriterFunc(func(_ context.Context, docs [][]byte) ([][]byte, error) {
			docs[0][1] = '*'
			return docs, nil
		})), "bad_edit"},
	} {
		t.Run(name, func(t *testing.T) {
			got := send(t, c.payload.with(200, headers{"Content-Type": "text/event-stream", "Mcp-Session-Id": "s", "X-A": marker}), c.hook)
			wantRefusal(t, got, c.reason)
			expect.Equal(t, headers{"Content-Type": "application/json", "Mcp-Session-Id": "s"}, got.Response.Headers, "headers")
		})
	}
	got := send(t, post(marker).to(""))
	if got.Response.Status != http.StatusBadGateway || !bytes.Contains(got.Response.Body, []byte(`"id":null,"error"`)) {
		t.Errorf("with no id anywhere: %d %s", got.Response.Status, got.Response.Body)
	}
}

func TestRecordedTrafficSurvivesRedactingEverything(t *testing.T) {
	file, err := os.ReadFile("testdata/captures.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	everything := rewriting(maskers.MustCompile(maskers.Rule{Path: "$", With: maskers.Redact}))
	for line := range bytes.Lines(file) {
		var c struct {
			Name, Event, Body string
			Request           string `json:"request_body"`
			Status            int    `json:"status_code"`
			MayRefuse         bool   `json:"may_refuse"`
		}
		if err := json.Unmarshal(line, &c); err != nil {
			t.Fatal(err)
		}
		p := post(c.Body).as(c.Event).to(c.Request).with(c.Status, nil)
		got := send(t, p, everything)
		expect.Equal(t, c.MayRefuse, got.report.Outcome == sdk.Failed, c.Name+" refused")
		if body := got.delivered(p); c.Event == "POST_LIST_TOOLS" {
			expect.Equal(t, c.Body, body, c.Name)
		} else if strings.Contains(body, "13812345678") {
			t.Errorf("%s leaks: %s", c.Name, body)
		}
		for _, kept := range []string{`serverInfo":{"name":"crm"`, `"type":"text"`, `"mode":"form"`, `"type":"string"`, `"status":"working"`, `"mimeType":"text/csv"`} {
			expect.Equal(t, c.MayRefuse && kept == `"type":"text"` || !c.MayRefuse && strings.Contains(c.Body, kept), strings.Contains(got.delivered(p), kept), c.Name+" "+kept)
		}
	}
}

// Whatever names a response uses, an edit changes its own bytes and no others.
func TestOnlyEditedBytesChange(t *testing.T) {
	names := rapid.SampledFrom([]string{"content", "text", "resource", "_meta", "structuredContent", "task", "inputRequests", "params", "uri", "a", `\u0074ext`})
	space := rapid.SampledFrom([]string{"", "", " ", "\n\t"})
	var value func(t *rapid.T, depth int) string
	value = func(t *rapid.T, depth int) string {
		kind := rapid.IntRange(0, 3).Draw(t, "kind")
		if depth == 0 || kind == 0 {
			return rapid.SampledFrom([]string{`"MARKER"`, `"\u00e9\/MARKER"`, "10.50", "null", `""`}).Draw(t, "scalar")
		}
		children := make([]string, rapid.IntRange(0, 3).Draw(t, "length"))
		for i := range children {
			if children[i] = space.Draw(t, "before") + value(t, depth-1) + space.Draw(t, "after"); kind > 1 {
				children[i] = fmt.Sprintf(`%s"%s" :%s`, space.Draw(t, "lead"), names.Draw(t, "name"), children[i])
			}
		}
		if kind == 1 {
			return "[" + strings.Join(children, ",") + " ]"
		}
		if kind == 2 {
			children = append(children, `"type":"`+rapid.SampledFrom([]string{"text", "resource", "resource_link"}).Draw(t, "type")+`"`)
		}
		return "{" + strings.Join(children, ",") + "}"
	}
	proptest.Check(t, func(t *rapid.T) {
		body := response(`{"content":` + value(t, 4) + `,"` + names.Draw(t, "name") + `":` + value(t, 4) + `}`)
		if rapid.Bool().Draw(t, "SSE") {
			body = "data: " + strings.ReplaceAll(body, "\n", "\r\ndata: ") + "\n\n"
		}
		got := send(t, post(body), masking)
		if want := strings.ReplaceAll(body, marker, "***"); got.delivered(post(body)) != want || want == body && got.raw != "{}" {
			t.Fatalf("got %s\nwant %s", got.delivered(post(body)), want)
		}
	})
}
