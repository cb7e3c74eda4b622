package policy_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/mcphook/mcphook/internal/policy/rulesfile"
	"github.com/mcphook/mcphook/internal/testkit/expect"
)

func encoded(stored string) string { return base64.StdEncoding.EncodeToString([]byte(stored)) }

var (
	picture    = encoded("\x89PNG\r\n\x1a\n\x00\x00 a screenshot of a passport")
	imageBlock = `{"type":"image","data":"` + picture + `","mimeType":"image/png"}`
)

func blobBlock(mimeType, stored string) string {
	return `{"type":"resource","resource":{"uri":"file:///a","mimeType":"` + mimeType + `","blob":"` + encoded(stored) + `"}}`
}

func (h hook) result(tool, result string) side {
	h.t.Helper()
	return h.post("POST_CALL_TOOL", call(tool, ""), reply(result))
}

func TestWhatCannotBeReadIsWithheld(t *testing.T) {
	const latin1 = "# caf\xe9\nDB_PASSWORD=hunter2hunter2\n"
	for _, h := range []hook{
		serveText(t, rulesfile.Builtin(), env(t)), serveText(t, rulesfile.Reversible(), env(t)), serve(t, `{mask: {use: builtin, except: secret}}`),
		serve(t, `{mask: [{path: $.id, with: keep}, {path: $, with: hide}]}`), serve(t, `{media: withhold}`),
	} {
		for block, path := range map[string]string{
			imageBlock: "text", strings.Replace(imageBlock, `"image"`, `"audio"`, 1): "text",
			blobBlock("application/octet-stream", latin1): "resource.text", blobBlock("application/pdf", "%PDF-1.7 a statement of account"): "resource.text",
		} {
			got := h.result("get", fmt.Sprintf(`{"content":[%s],"structuredContent":{"content":[%[1]s]},"_meta":{"copy":%[1]s}}`, block))
			expect.Contains(t, got.get("result.content.0."+path).Str, "was withheld, because", "media: keep")
			expect.Equal(t, false, got.get("result.content.0.data").Exists() || got.get("result.content.0.resource.blob").Exists())
			expect.Lacks(t, string(got.Body), picture[:16], encoded(latin1)[:16], encoded("%PDF-1.7 "))
		}
	}
}

func TestMediaAreKeptWhereTheRulesSaySo(t *testing.T) {
	shot := `{"content":[` + imageBlock + `]}`
	isKept := func(h hook, tool string) bool { return h.result(tool, shot).get("result.content.0").Raw == imageBlock }
	scoped := serve(t, `{mask: {use: builtin}}`, `{server: shop, tools: screenshot, media: keep}`)
	expect.Equal(t, true, isKept(scoped, "screenshot"))
	expect.Equal(t, false, isKept(scoped, "read_file"))
	expect.Equal(t, false, isKept(scoped.on(""), "screenshot"), "a block that only might apply grants nothing")
	expect.Equal(t, true, isKept(serve(t, `{mask: {path: $.phone, with: phone}}`), "screenshot"))
	expect.Equal(t, true, isKept(serveText(t, expect.Must(rulesfile.Reversible().WithMedia("keep")), env(t)), "screenshot"))
}

func TestABlobsCopiesAreMaskedToo(t *testing.T) {
	const file = "LEVEL=info\nDB_PASSWORD=hunter2hunter2\n"
	got := serveText(t, rulesfile.Builtin(), env(t)).result("get",
		fmt.Sprintf(`{"content":[%s],"_meta":{"copy":%q,"link":"data:text/plain;base64,%s"}}`, blobBlock("text/plain", file), encoded(file), encoded(file)))
	masked := encoded("LEVEL=info\nDB_PASSWORD=SECRET_HIDDEN\n")
	expect.Equal(t, masked, got.get("result._meta.copy").Str)
	expect.Equal(t, "data:text/plain;base64,"+masked, got.get("result._meta.link").Str)
}

func TestGarbledTextIsRefusedWithTheCause(t *testing.T) {
	h := serve(t, `{mask: {use: builtin}, media: keep}`)
	utf16 := strings.Join(strings.Split("password=hunter2", ""), "\x00")
	for text, cause := range map[string]string{
		utf16: "NUL", string(expect.Must(json.Marshal(map[string]string{"stdout": utf16}))): "NUL",
		"\xd0\xd5\xc3\xfb,\xc3\xdc\xc2\xeb\n" + strings.Repeat("amy,hunter2\n", 100): "U+FFFD",
		"Caf\xe9 cr\xe8me, and a long line of text that can still be read\n":         "",
		`printf("\u0000")`: "",
	} {
		got := h.result("read_file", fmt.Sprintf(`{"content":[{"type":"text","text":%s}]}`, expect.Must(json.Marshal(text))))
		expect.Equal(t, cause != "", got.get("result.isError").Bool(), text)
		expect.Contains(t, got.get("result.content.0.text").Str, cause)
		expect.Lacks(t, string(got.Body), "hunter2")
	}
}
