package policy_test

import (
	"encoding/base64"
	"fmt"
	"image/color"
	"strings"
	"testing"

	"github.com/mcphook/mcphook/internal/policy/rulesfile"
	"github.com/mcphook/mcphook/internal/testkit/expect"
	"github.com/mcphook/mcphook/internal/testkit/screen"
)

func shotOf(s *screen.Screen) string {
	return `{"type":"image","data":"` + encoded(string(s.PNG())) + `","mimeType":"image/png"}`
}

func (s side) image(path string) []byte {
	return expect.Must(base64.StdEncoding.DecodeString(s.get(path).Str))
}

func TestTheSameRulesMaskAnImageAndItsCopies(t *testing.T) {
	screen.NeedTesseract(t)
	s := screen.New(color.Black, color.White, "Phone\t13812345678", "Gate code\t4471", "Status\tShipped")
	h := serve(t, `{media: mask, mask: [{key: status, with: keep}, {key: "gate code", with: hide}, {use: builtin}]}`)
	got := h.result("screenshot", fmt.Sprintf(`{"content":[%s],"_meta":{"copy":%[1]s}}`, shotOf(s)))
	for text, fate := range map[string]string{"13812345678": "covered", "4471": "covered", "Shipped": "unchanged"} {
		expect.Equal(t, fate, s.Fate(got.image("result.content.0.data"), text), text)
	}
	expect.Equal(t, got.get("result.content.0.data").Str, got.get("result._meta.copy.data").Str)
}

func TestWhatCannotBeMaskedIsWithheldWithTheCause(t *testing.T) {
	h := serve(t, `{media: mask, mask: {use: builtin}}`)
	t.Setenv("PATH", t.TempDir())
	for block, cause := range map[string]string{
		imageBlock: "damaged or cut short",
		blobBlock("application/pdf", "%PDF-1.7 a statement"):                               "not a PNG or JPEG",
		`{"type":"audio","data":"` + encoded("RIFF a voice") + `","mimeType":"audio/wav"}`: "not a PNG or JPEG",
		`{"type":"image","data":"not * base64","mimeType":"image/png"}`:                    "not a PNG or JPEG",
		shotOf(screen.New(color.Black, color.White, "Hello")):                              "tesseract is not on PATH",
	} {
		got := h.result("get", `{"content":[`+block+`]}`)
		expect.Contains(t, string(got.Body), "was withheld, because", cause)
		expect.Lacks(t, string(got.Body), `"data"`, `"blob"`)
	}
}

func TestABlockThatOnlyMightApplyNeverShowsMore(t *testing.T) {
	shot := `{"content":[` + shotOf(screen.New(color.Black, color.White, "Hello")) + `]}`
	t.Setenv("PATH", t.TempDir())
	tried := func(rules string) bool {
		return strings.Contains(string(serve(t, rules, `{server: shop, media: mask}`).on("").result("get", shot).Body), "tesseract")
	}
	expect.Equal(t, false, tried(`{mask: {use: builtin}}`))
	expect.Equal(t, true, tried(`{mask: {use: builtin}, media: keep}`))
}

func TestAnImageIsSearchedForRememberedValuesButTeachesNone(t *testing.T) {
	screen.NeedTesseract(t)
	h := serveText(t, expect.Must(rulesfile.Placeholders().WithMedia("mask")), withVault(t))
	s := screen.New(color.Black, color.White, "Checked K482139075 today", "", "", "", "Passport number\tE555012348")
	fate := func(text string) string {
		return s.Fate(h.result("screenshot", `{"content":[`+shotOf(s)+`]}`).image("result.content.0.data"), text)
	}
	expect.Equal(t, "unchanged", fate("K482139075"))
	expect.Lacks(t, h.masked(call("get", ""), `"- term [ref=e1]: Passport number\n- definition [ref=e2]: K482139075"`), "K482139075")
	expect.Equal(t, "covered", fate("K482139075"))

	expect.Equal(t, "covered", fate("E555012348"))
	expect.Contains(t, h.masked(call("get", ""), `{"note":"Checked E555012348"}`), "E555012348")
}
