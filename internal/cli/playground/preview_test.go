package playground

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/mcphook/mcphook/internal/policy"
	"github.com/mcphook/mcphook/internal/policy/rulesfile"
	"github.com/mcphook/mcphook/internal/policy/trial"
	"github.com/mcphook/mcphook/internal/testkit/expect"
	"github.com/mcphook/mcphook/internal/testkit/proptest"
	"github.com/mcphook/mcphook/internal/testkit/sample"
	"github.com/mcphook/mcphook/maskers"
)

const someRules = `rules:
  - mask:
      - {path: $.shop, with: keep}
      - {key: gone, with: drop}
      - {use: builtin}
`

func previewOf(t testing.TB, server *httptest.Server, d draft) preview {
	t.Helper()
	return post[preview](t, server.URL+"/preview", previewRequest{draft: d})
}

// marked writes each value as ‹kind path text›, with the kind's first letter.
func marked(segments []segment) string {
	var b strings.Builder
	for _, s := range segments {
		if s.Kind == "" {
			b.WriteString(s.Text)
		} else {
			fmt.Fprintf(&b, "‹%c %s %s›", s.Kind[0], s.Path, s.Text)
		}
	}
	return b.String()
}

func joined(segments []segment) string {
	var b strings.Builder
	for _, s := range segments {
		b.WriteString(s.Text)
	}
	return b.String()
}

func TestValuesAreMarkedInEveryForm(t *testing.T) {
	const (
		result     = `{"content":[{"type":"text","text":"{\"phone\":\"13812345678\"}"}],"structuredContent":{"phone":"13812345678"}}`
		wantResult = `{"content":[{"type":"text","text":"{\"phone\":\"‹c $.phone 138****5678›\"}"}],"structuredContent":{"phone":"‹c $.phone 138****5678›"}}`
		reply      = `{"jsonrpc":"2.0","id":7,"result":%s}`
	)
	inBase64 := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	oneReply, wantReply := fmt.Sprintf(reply, result), fmt.Sprintf(reply, wantResult)
	otherID := strings.NewReplacer(`"id":7`, `"id":8`).Replace
	blob := `{"content":[{"type":"resource","resource":{"mimeType":"text/plain","blob":"%s"}}]}`
	server := serve(t, Example())
	for name, test := range map[string]struct{ sample, want, wantApart string }{
		"data": {
			sample: "\n {\"shop\": \"13812345678\", \"gone\": 1, \"a b\": [{\"n\": 2, \"phone\": 13812345678}], \"ok\": true}\n",
			want:   "\n {\"shop\": \"‹k $.shop 13812345678›\"‹d $.gone ›, \"a b\": [{\"n\": ‹u $['a b'][0].n 2›, \"phone\": ‹c $['a b'][0].phone \"138****5678\"›}], \"ok\": true}\n",
		},
		"text":            {sample: "😀 \"你好\"\\\n\tcall 13812345678\n", want: "😀 \"你好\"\\\n\tcall ‹c  138****5678›\n"},
		"text, unchanged": {sample: "a \"b\"\n", want: "a \"b\"\n"},
		"nothing":         {},
		"broken JSON":     {sample: `{"phone": "13812345678", "a": "b", `, want: `{"phone": "‹c $.phone 138****5678›", "a": "‹u $.a b›", `},
		"result":          {sample: result, want: wantResult},
		"reply":           {sample: oneReply, want: wantReply},
		"batch":           {sample: "[" + oneReply + "," + otherID(oneReply) + "]", want: "[" + wantReply + "," + otherID(wantReply) + "]"},
		"stream":          {sample: "event: message\ndata: " + oneReply + "\n\n", want: "event: message\ndata: " + wantReply + "\n\n"},
		"payload": {
			sample: `{"event":"POST_CALL_TOOL","response":{"status_code":200,"body":"` + inBase64(oneReply) + `"}}`,
			want:   wantReply,
		},
		"equal pieces": {
			sample: `{"content":[{"type":"text","text":"13812345678"},{"type":"text","text":"13800005678"}]}`,
			want:   `{"content":[{"type":"text","text":"‹c  138****5678›"},{"type":"text","text":"‹c  138****5678›"}]}`,
		},
		"Base64": {
			sample: fmt.Sprintf(blob, inBase64("call 13812345678")), want: fmt.Sprintf(blob, inBase64("call 138****5678")),
			wantApart: `"call ‹c  138****5678›"`,
		},
		"piece put together": {
			sample: `{"structuredContent": {}, "phone": "13812345678"}`, want: `{"structuredContent": {}, "phone": "138****5678"}`,
			wantApart: `{ "phone": "‹c $.phone 138****5678›"}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			got := previewOf(t, server, draft{Rules: someRules, Sample: test.sample})
			if got.Error != nil {
				t.Fatal(got.Error)
			}
			expect.Equal(t, []string{test.want, test.wantApart}, []string{marked(got.Result.Segments), marked(slices.Concat(got.Result.Apart...))})
		})
	}
}

func anyValue(depth int) *rapid.Generator[any] {
	scalars := rapid.SampledFrom([]any{"13812345678", 13812345678, "to li@example.com, \"😀\"\n", `{"gone":1,"phone":"13812345678"}`, "电话: 13812345678", "张三", "", "\\", nil, 1.5})
	if depth == 0 {
		return scalars
	}
	names := rapid.SampledFrom([]string{"phone", "name", "shop", "gone", "li@example.com", "lu@example.com", "a\"b"})
	return rapid.OneOf(scalars, rapid.SliceOfN(anyValue(depth-1), 0, 3).AsAny(), rapid.MapOfN(names, anyValue(depth-1), 0, 4).AsAny())
}

func TestSegmentsAgreeWithTheMaskCommand(t *testing.T) {
	server := serve(t, Example())
	proptest.Check(t, func(r *rapid.T) {
		rules := someRules + rapid.SampledFrom([]string{"", "  - mask: {path: $, with: drop}", "  - mask: {path: $, with: redact}"}).Draw(r, "last rule")
		p, err := policy.Load(rulesfile.Text{Data: []byte(rules)}, rulesfile.Env{})
		if err != nil {
			r.Fatal(err)
		}
		data, _ := json.MarshalIndent(anyValue(3).Draw(r, "data"), "", " ")
		text := fmt.Sprintf(rapid.SampledFrom([]string{"%s", "found: %s.", `{"structuredContent":%s}`}).Draw(r, "form"), data)
		read, _ := trial.ReadSample(strings.NewReader(text))
		want, err := trial.Mask(t.Context(), p, trial.Call{}, read, true)
		if err != nil {
			r.Fatal(err)
		}
		var joined strings.Builder
		selected := 0
		for _, s := range previewOf(t, server, draft{Rules: rules, Sample: text}).Result.Segments {
			if joined.WriteString(s.Text); s.Rule != nil {
				selected++
			}
		}
		if joined.String() != string(want.Output) || selected != len(want.Changes) {
			r.Fatalf("got %d selected in %s, want %d in %s", selected, &joined, len(want.Changes), want.Output)
		}
	})
}

func TestPreviewExplains(t *testing.T) {
	const rules = `rules:
  - tools: get_*
    mask: {path: $.a, with: redact}
  - mask:
      - {path: $.typo, with: redact}
      - {use: builtin, with: redact}
  - arguments: {auth: "Bearer ${TOKEN}"}
tests:
  - {name: no x, result: {b: x}, absent: x}
`
	server := serve(t, Example())
	d := draft{Rules: rules, Sample: `{"a":"x","phone":"13812345678"}`, Tool: " get_order "}
	got := previewOf(t, server, d)
	expect.Equal(t, []note{{5, "{path: $.typo, with: redact}"}}, got.Idle)
	expect.Equal(t, []note{{9, "no x\n" + `absent: "x" is still in {"b":"x"}`}}, got.Failed)
	expect.Contains(t, got.Warnings[0].Text, "is plain text")
	expect.Equal(t, segment{
		Text: "***", Kind: changed, Path: "$.phone", Before: "13812345678", Rule: &note{6, "{use: builtin, with: redact}"}, Why: "Its name or label says phone",
		Subject: &subject{Text: "13812345678", At: &position{0, 31, 18, 29}, Path: maskers.Location{{Name: "phone", Index: -1}}, Kind: "phone"},
	}, valueOf(t, server, d, "13812345678"))
	d.Tool = ""
	if got := previewOf(t, server, d); got.Result.Changed != 1 || got.Idle[0].Line != 3 || !strings.Contains(got.Idle[0].Text, "some tools") {
		t.Errorf("with no tool: %d changed, idle rules %v", got.Result.Changed, got.Idle)
	}
}

func TestSparedValuesSayWhy(t *testing.T) {
	server := serve(t, Example())
	for _, sample := range []string{`{"order_id": "13812345678"}`, "sku,order_id\nA,13812345678\n"} {
		got := valueOf(t, server, draft{Rules: someRules, Sample: sample}, "13812345678")
		expect.Equal(t, spared, got.Kind, sample)
		expect.Contains(t, got.Why, "Not taken for phone: ")
	}
}

func TestErrorsReplaceTheResult(t *testing.T) {
	server := serve(t, Example())
	for _, test := range []struct {
		draft
		want note
	}{
		{draft{Rules: strings.Replace(someRules, "drop", "dorp", 1)}, note{4, `did you mean "drop"?`}},
		{draft{Rules: someRules, Arguments: `{"a": 1},"name":"b"`}, note{0, "not a JSON object"}},
		{draft{}, note{1, "there are no rules"}},
		{draft{Rules: someRules + "tests:\n  - {result: a, want: '${number_token:a}'}"}, note{7, "takes a number"}},
		{draft{Rules: someRules, Sample: strings.Repeat("[", 1000)}, note{0, "nested more than"}},
	} {
		got := previewOf(t, server, test.draft)
		if got.Result != nil || got.Error == nil || got.Error.Line != test.want.Line || !strings.Contains(got.Error.Text, test.want.Text) {
			t.Errorf("got %v and %v, want only %v", got.Result, got.Error, test.want)
		}
	}
}

func TestLimitCutsTheSegmentsButNotTheCount(t *testing.T) {
	request := previewRequest{draft{Rules: someRules, Sample: `["a","b","13812345678"]`}, 2}
	got := post[preview](t, serve(t, Example()).URL+"/preview", request).Result
	if text := marked(got.Segments); text != `["‹u $[0] a›","‹u $[1] b›` || got.Hidden != 1 || got.Changed != 1 {
		t.Errorf("got %s with %d hidden and %d changed", text, got.Hidden, got.Changed)
	}
}

func TestKeyIsThrowawayAndEnvironmentUnread(t *testing.T) {
	t.Setenv("MCPHOOK_KEY", maskers.NewKey())
	t.Setenv("SMS_TOKEN", "a line break, if read,\nis an error")
	d := draft{Sample: `{"a":"x"}`, Rules: `rules:
  - {server: sms, headers: {set: {Authorization: "${SMS_TOKEN}"}}}
  - mask: {path: $.a, with: token}`}
	token := func(server *httptest.Server) string {
		got := previewOf(t, server, d)
		if got.Error != nil {
			t.Fatal(got.Error)
		}
		return got.Result.Segments[1].Text
	}
	server := serve(t, Example())
	if first, again, restarted := token(server), token(server), token(serve(t, Example())); first != again || first == restarted {
		t.Errorf("tokens: %s, then %s, and after a restart %s", first, again, restarted)
	}
}

func BenchmarkPreviewOfOneMegabyte(b *testing.B) {
	server := serve(b, Example())
	request := previewRequest{draft{Rules: someRules, Sample: string(sample.Orders(1 << 20))}, 2000}
	for b.Loop() {
		post[preview](b, server.URL+"/preview", request)
	}
}
