package guard_test

import (
	"context"
	"errors"
	"io"
	"net/url"
	"strings"
	"testing"

	"github.com/mcphook/mcphook/internal/guard"
	"github.com/mcphook/mcphook/internal/testkit/expect"
	"github.com/mcphook/mcphook/maskers"
	"github.com/mcphook/mcphook/sdk"
)

func TestEachResultGetsItsOwnToolsRules(t *testing.T) {
	client, server := newGuard(guard.Options{}, byTool).peers(t)
	client.passes(server, call("1", "a"), call(`"1"`, "b"), call("2.0", "c"), call(`"\u0078"`, "d"), call("1234567890123456789", "e"))
	server.passes(client, request("1", "ping", "{}"))
	client.passes(server, result("1", "{}"))
	for id, tool := range map[string]string{"1": "a", `"1"`: "b", "2": "c", `"x"`: "d", "1234567890123456800": "e"} {
		server.send(textResult(id, marker))
		client.gets(textResult(id, "by-"+tool))
	}
}

func TestAnIDCannotBeTakenOver(t *testing.T) {
	client, server := newGuard(guard.Options{}, byTool).peers(t)
	client.passes(server, call("1", "strict"), notification("cancelled", `{"requestId":1}`))
	for _, id := range []string{"1", "1.0", "1.5", "1e30", `1,"ID":2`} {
		client.send(call(id, "lenient"))
		expect.Contains(t, client.next(), `"isError":true`)
	}
	server.send(textResult("1", marker))
	client.gets(textResult("1", "by-strict"))
	client.passes(server, call("1", "lenient"))
}

func TestWhatIsNoAnswerOrMessageIsDropped(t *testing.T) {
	g := newGuard(guard.Options{}, stars)
	client, server := g.peers(t)
	client.passes(server, call("1", "a"))
	server.send(textResult(`"1"`, marker), textResult("null", marker), "Listening for "+marker, `{"level":30,"error":"`+marker+`"}`, "", "[]", "\xff\x00",
		logLine("POISON"), `{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"`+marker+`"}}`, textResult("1", marker), textResult("1", "again"), logLine("end"))
	client.gets(`{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"***"}}`, textResult("1", "***"), logLine("end"))
	expect.Contains(t, g.reports.String(), "failed unmatched_result", "failed not_a_message", "failed hook_error")
	expect.Lacks(t, g.log.String(), marker)
}

func TestABadAnswerFailsOnlyItsCall(t *testing.T) {
	client, server := newGuard(guard.Options{Core: sdk.Core{MaxMessageBytes: 2000, MaxDepth: 20}}, stars).peers(t)
	for answer, why := range map[string]string{
		textResult("1", "POISON"): "a hook failed",
		`{"result":{"a":"}\"` + strings.Repeat(marker, 50_000) + `"},"jsonrpc":"2.0","id":1}`: "larger than the guard's limit",
		`{"result":"` + strings.Repeat(marker, 500) + `","jsonrpc":"2.0","id":1}`:             "larger than the guard's limit",
		result("1", strings.Repeat("[", 30)+strings.Repeat("]", 30)):                          "nested too deeply",
		`{"result":{"` + marker + `":NaN},"jsonrpc":"2.0","id":1}`:                            "cannot be read",
		`{"jsonrpc":"2.0","id":1,"result":{"content":[{"text":"` + marker:                     "cannot be read",
		`{"id":1,"result":{"a":"` + marker:                                                    "cannot be read",
		`{"jsonrpc":"2.0","id":2,"id":1,"result":{}}`:                                         "cannot be read",
		textResult("1", "\xd5\xc5"+marker):                                                    "neither UTF-8",
	} {
		client.passes(server, call("1", "a"))
		server.send(answer)
		got := client.next()
		expect.Contains(t, got, `"id":1,`, `"isError":true`, why)
		expect.Lacks(t, got, marker)
	}
}

func TestABadRequestNeverReachesTheServer(t *testing.T) {
	deny := sdk.Hook{PreCallTool: func(context.Context, *sdk.PreCallTool) error { return sdk.Deny("denied") }}
	client, server := newGuard(guard.Options{Core: sdk.Core{MaxMessageBytes: 2000}}, deny).peers(t)
	for line, want := range map[string]string{
		"not JSON": `"id":null,"error"`,
		`{"method":"prompts/get","params":{"a":"` + strings.Repeat("x", 3000) + `"},"id":7}`: `"id":7,"error":{"code":-32603,"message":"Refused by the gateway's hook: the message is larger`,
		request("1", "ping", "{}") + call("2", "a"):                                          `"error"`,
		"[" + request("1", "ping", "{}") + "," + call("2", "a") + "]":                        "denied",
		request("3", "tasks/get", `{"taskId":"a","TaskId":"b"}`):                             "another case",
	} {
		client.send(line)
		expect.Contains(t, client.next(), want)
	}
	client.send(`{"jsonrpc":"2.0","method":"tools/call","params":{"name":"a"}}`)
	client.send(request("1", "ping", "{\"a\":\r"+call("2", "a")+"\r}") + "\r")
	server.gets(request("1", "ping", `{"a": `+call("2", "a")+" }"))
	server.passes(client, result("1", "{}"))
}

func TestTheServerLearnsOfARefusedQuestionOrAnswer(t *testing.T) {
	checkAnswers := sdk.Hook{PreMessage: func(ctx context.Context, e *sdk.PreMessage) error { return e.RewriteAnswers(ctx, replacing("")) }}
	client, server := newGuard(guard.Options{}, stars, checkAnswers).peers(t)
	server.send(request("1", "elicitation/create", `{"message":"POISON"}`))
	expect.Contains(t, server.next(), `"id":1,"error"`)
	server.passes(client, request("2", "elicitation/create", `{"message":"?"}`))
	client.send(result("2", `{"content":{"a":"POISON"}}`))
	expect.Contains(t, server.next(), `"id":2,"error"`)
	server.passes(client, logLine("nothing came before this"))
}

func TestBatches(t *testing.T) {
	client, server := newGuard(guard.Options{}, byTool).peers(t)
	client.passes(server, "["+call("1", "a")+", "+call("2", "b")+","+call("3", "c")+"]")
	server.send("["+textResult("2", marker)+","+textResult("9", marker)+","+textResult("1", marker)+"]", textResult("3", marker))
	client.gets("["+textResult("2", "by-b")+","+textResult("1", "by-a")+"]", textResult("3", "by-c"))
}

func TestProgressAndTasksKeepTheirToolsRules(t *testing.T) {
	client, server := newGuard(guard.Options{}, byTool).peers(t)
	withToken := func(id, tool, token string) string {
		return request(id, "tools/call", `{"name":"`+tool+`","task":{},"_meta":{"progressToken":"`+token+`"}}`)
	}
	expectRules := func(tool, message string) {
		t.Helper()
		server.send(message)
		client.gets(strings.ReplaceAll(message, marker, "by-"+tool))
	}
	progress := func(token string) string {
		return notification("progress", `{"progressToken":"`+token+`","message":"MARKER"}`)
	}

	client.passes(server, withToken("1", "a", "p"), withToken("2", "b", "q"), withToken("3", "c", "q"))
	expectRules("a", progress("p"))
	expectRules("any", progress("q"))
	expectRules("any", logLine(marker))
	expectRules("a", result("1", `{"task":{"taskId":"old","statusMessage":"MARKER"}}`))
	expectRules("b", result("2", `{"resultType":"task","taskId":"new"}`))
	expectRules("a", progress("p"))
	expectRules("a", request("1", "elicitation/create", `{"message":"MARKER","_meta":{"io.modelcontextprotocol/related-task":{"taskId":"old"}}}`))
	for task, tool := range map[string]string{"old": "a", "new": "b", "unknown": "any"} {
		client.passes(server, request("4", "tasks/result", `{"taskId":"`+task+`"}`), request("5", "tasks/get", `{"taskId":"`+task+`"}`))
		expectRules(tool, textResult("4", marker))
		expectRules(tool, result("5", `{"taskId":"`+task+`","result":{"structuredContent":"MARKER"}}`))
		expectRules(tool, notification("tasks", `{"taskId":"`+task+`","result":{"structuredContent":"MARKER"}}`))
	}
	client.passes(server, request("6", "tasks/list", "{}"))
	expectRules("any", result("6", `{"tasks":[{"taskId":"old","statusMessage":"MARKER"}]}`))
}

func TestASealedURIStaysSealedWhereNoRuleMatchesIt(t *testing.T) {
	const uri = "crm://people/li?a&b"
	sealer := expect.Must(maskers.ParseKeys(maskers.NewKey())).Sealer()
	client, server := newGuard(guard.Options{Core: sdk.Core{Sealer: sealer}}).peers(t)
	opened := strings.NewReplacer("URI", uri, "ESCAPED", `crm:\/\/people\/li?a\u0026b`, "ENCODED", url.QueryEscape(uri))
	sealed := strings.NewReplacer("URI", sealer.Seal(uri), "ESCAPED", sealer.Seal(uri), "ENCODED", sealer.Seal(uri))
	const listening = `"_meta":{"io.modelcontextprotocol/subscriptionId":4}`
	for _, exchange := range [][]string{
		{request("1", "resources/read", `{"uri":"URI"}`), result("1", `{"contents":[{"uri":"ESCAPED","text":"a"}]}`)},
		{request("2", "resources/read", `{"uri":"URI"}`), `{"jsonrpc":"2.0","id":2,"error":{"message":"no ENCODED here","data":{"uri":"ESCAPED"}}}`},
		{
			request("4", "subscriptions/listen", `{"notifications":{"resourceSubscriptions":["URI"]}}`),
			notification("subscriptions/acknowledged", `{`+listening+`,"notifications":{"resourceSubscriptions":["URI"]}}`),
			notification("resources/updated", `{`+listening+`,"uri":"URI"}`),
		},
		{request("3", "resources/subscribe", `{"uri":"URI"}`), result("3", "{}"), notification("resources/updated", `{"uri":"URI"}`)},
	} {
		client.send(sealed.Replace(exchange[0]))
		server.gets(opened.Replace(exchange[0]))
		for _, message := range exchange[1:] {
			server.send(opened.Replace(message))
			client.gets(sealed.Replace(message))
		}
	}
}

func TestCallsInFlightAreLimited(t *testing.T) {
	client, server := newGuard(guard.Options{MaxCalls: 2}).peers(t)
	client.passes(server, call("1", "a"), request("2", "subscriptions/listen", "{}"))
	client.send(call("3", "a"))
	expect.Contains(t, client.next(), `"id":3`, "too many calls are in flight")
	client.passes(server, notification("cancelled", `{"requestId":1}`), call("3", "a"))
	server.passes(client, notification("cancelled", `{"requestId":2}`), notification("cancelled", `{"requestId":3}`))
	client.passes(server, call("4", "a"))
	server.passes(client, textResult("3", "still awaited"))
}

func TestLogLinesComeWithTheTokensThatWereRestored(t *testing.T) {
	seen := make(chan string, 2)
	client, server := newGuard(guard.Options{}, sdk.Hook{
		PreCallTool: func(_ context.Context, e *sdk.PreCallTool) error { e.Record().Restored++; return nil },
		PostMessage: func(_ context.Context, e *sdk.PostMessage) error { seen <- string(e.Params()); return nil },
	}).peers(t)
	client.passes(server, request("1", "tools/call", `{"name":"a","arguments":{"to":"tok1_abc9, tok1_def9, tok1_abc9"}}`))
	server.passes(client, textResult("1", ""), logLine("sent"))
	expect.Equal(t, `{"restored":["tok1_def9","tok1_abc9"]}`, receive(t, seen))
}

func TestStandardErrorIsMasked(t *testing.T) {
	g := newGuard(guard.Options{}, stars)
	client, server := g.overStdio(t)
	for _, text := range []string{"\x1b[1mplain\r\n", "one MAR", "KER\ntwo", " MARKER\n", "POISON\n", "\xd5\xc5\n", strings.Repeat(marker, 1<<18), "\nlast MARKER"} {
		expect.Must(io.WriteString(server.log, text))
	}
	server.exit()
	expect.Equal(t, "", string(expect.Must(io.ReadAll(client.ReadCloser))))
	before, after, _ := strings.Cut(g.log.String(), "time=")
	expect.Equal(t, "\x1b[1mplain\r\none ***\ntwo ***\n", before)
	expect.Contains(t, after, "longer than 1 MiB\"\nlast ***")
	expect.Equal(t, "STDERR changed\nSTDERR changed\nSTDERR failed hook_error\nSTDERR failed bad_charset\nSTDERR changed\n", g.reports.String())
}

func TestAPrivateKeyOnStandardErrorIsMaskedWhole(t *testing.T) {
	g := newGuard(guard.Options{}, sdk.Hook{PostMessage: func(ctx context.Context, e *sdk.PostMessage) error { return e.Rewrite(ctx, maskers.Builtin()) }})
	client, server := g.overStdio(t)
	for line := range strings.Lines("loading\n-----BEGIN PRIVATE KEY-----\nMIIEowIBAAKCAQEA7Zx9Fq2LmZ8rT4\nQk9w==\n-----END PRIVATE KEY-----\nready\n") {
		expect.Must(io.WriteString(server.log, line))
	}
	server.exit()
	expect.Must(io.ReadAll(client.ReadCloser))
	expect.Equal(t, "loading\nSECRET_HIDDEN\nready\n", g.log.String())
}

func TestAnswersStillComeAfterTheClientsLastLine(t *testing.T) {
	near, far := newGuard(guard.Options{}, stars).overStdio(t)
	client, server := newPeer(t, near.ReadCloser, near.WriteCloser), newPeer(t, far.own.ReadCloser, far.own.WriteCloser)
	expect.Must(io.WriteString(near.WriteCloser, call("1", "a")))
	expect.OK(t, near.WriteCloser.Close())
	server.gets(call("1", "a"), "")
	server.send(textResult("1", marker))
	client.gets(textResult("1", "***"))
}

func TestShadowChangesNothing(t *testing.T) {
	deny := sdk.Hook{PreCallTool: func(context.Context, *sdk.PreCallTool) error { return sdk.Deny("denied") }}
	g := newGuard(guard.Options{Core: sdk.Core{Shadow: true}}, deny, stars)
	client, server := g.peers(t)
	client.passes(server, call("1", "a"))
	server.passes(client, textResult("1", marker), textResult("1", marker), "[ "+logLine("POISON")+" ]")
	expect.Equal(t, "PRE_CALL_TOOL a denied\nPOST_CALL_TOOL a changed\nRESPONSE failed unmatched_result\nNOTIFICATION failed hook_error\n", g.reports.String())
}

func TestWhatCannotBeRecordedIsRefused(t *testing.T) {
	client, _ := newGuard(guard.Options{Core: sdk.Core{Observe: func(context.Context, sdk.Report) error { return errors.New("disk full") }}}).peers(t)
	client.send(call("1", "a"))
	expect.Contains(t, client.next(), "could not be recorded")
}
