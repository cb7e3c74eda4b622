package playground

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/mcphook/mcphook/internal/testkit/chromium"
	"github.com/mcphook/mcphook/internal/testkit/expect"
	"github.com/mcphook/mcphook/internal/testkit/sample"
)

var screenshot = flag.String("screenshot", "", "save a picture of the page in this file, as for docs/playground.png")

func TestPage(t *testing.T) {
	browser, server := chromium.Start(t), serve(t, Example())
	for name, test := range map[string]func(*tab){
		"typing": typingUpdatesTheResult, "hover": hoverNamesTheRule, "error": errorIsAtItsLine, "click": clickAddsARule,
		"keyboard": keyboardAddsARule, "touch": tapOpensTheMenu, "scope": ruleGoesWhereItApplies, "text": textHasValuesToo,
		"call": callChoosesTheResult, "work": workIsNotLost, "failure": failedTestIsInSight, "indent": enterKeepsTheIndentation,
		"mistakes": mistakesAreExplained, "HTML": htmlStaysText, "large": largeSampleComesInParts, "dark": followsTheColourScheme,
		"only": keepShowsOneValue, "wider": widerKeepSaysWhatItShows, "told": scopeIsTold, "words": keptWordHasAMenu,
		"selection": missedProseGetsARule, "undo": tipLeavesUndoInSight,
	} {
		t.Run(name, func(t *testing.T) {
			tab := open(browser, t, server.URL)
			test(tab)
			tab.mu.Lock()
			defer tab.mu.Unlock()
			if len(tab.requests) == 0 {
				t.Error("no request was recorded")
			}
			for _, url := range tab.requests {
				if !strings.HasPrefix(url, server.URL+"/") {
					t.Errorf("a request left the origin: %s", url)
				}
			}
		})
	}
	t.Run("saved", func(t *testing.T) { savedRulesComeBack(browser, t) })
	t.Run("slow", func(t *testing.T) { slowAnswerIsAwaitedOrIgnored(browser, t) })
}

func typingUpdatesTheResult(t *tab) {
	t.shows("#rules-notes", "1 test passed")
	t.shows("#rules-notes", "EMP-")
	t.paste("sample", "Ask ")
	t.do(chromedp.KeyEvent("EMP-123456 now"))
	t.shows("#result", "Ask VALUE_HIDDEN now")
	t.shows("#sample-notes", "plain text")
	t.paste("rules", "rules:\n  - tools: ask\n    mask: {find: {regexp: now}, with: redact}\ntests: {result: abc, absent: abc}")
	t.shows("#result", "Ask EMP-123456 now")
	t.shows("#rules-notes", "1 of 1 test failed")
	t.paste("tool", "ask")
	t.shows("#result", "Ask EMP-123456 ***")
}

func mistakesAreExplained(t *tab) {
	t.paste("rules", someRules+"      - {path: $.customer.phone, with: keep}\n")
	t.shows("#rules-notes", "line 5 selects the value first; move it up")
	t.paste("sample", `{"order_id": "13812345678"}`)
	t.click(".value.spared", "13812345678")
	t.shows("#menu", "Not taken for phone")
	t.paste("sample", `data: {"jsonrpc":"2.0","id":1,"result":{"con`)
	t.shows("#sample-notes", "cut off")
	for entry, fix := range map[string]string{
		"- {path: store/phone, with: keep}": "write $.store.phone",
		`- {path: "$.a, with: keep}`:        "is not closed",
		"  - {key: a, with: keep}":          "from 8 to 6 spaces",
	} {
		t.paste("rules", someRules+"      "+entry+"\n      - {key: \"b\", with: keep}\n")
		t.shows("#rules-notes", fix)
		t.marksLine("#error-line", 6)
	}
}

func hoverNamesTheRule(t *tab) {
	t.until(`getComputedStyle($(".changed")).backgroundColor !== getComputedStyle($(".unselected")).backgroundColor`)
	t.pointAt("0571-88886666")
	t.shows("#tip", "{path: $.store.phone, with: keep}")
	t.marksLine("#rule-line", 4)
	t.pointAt("浙江省杭州市****")
	for _, text := range []string{"Line 8", "{use: builtin}", "says address", "$.customer.address", "文三路 90 号"} {
		t.shows("#tip", text)
	}
	t.marksLine("#rule-line", 8)
	t.until(`getComputedStyle($(".value.dropped"), "::after").content === '"internal_score dropped"'`)
	if *screenshot != "" {
		t.click(".value", "浙江省杭州市****")
		t.shows("#menu", "keep")
		expect.OK(t, os.WriteFile(*screenshot, expect.Must(chromedp.Run(t.ctx, chromedp.CaptureScreenshot())), 0o644))
	}
}

func errorIsAtItsLine(t *tab) {
	t.paste("rules", strings.Repeat("#\n", 60)+strings.Replace(someRules, "drop", "dorp", 1))
	t.shows("#rules-notes", `Line 64unknown mask: "dorp"; did you mean "drop"?`)
	t.shows("#summary", "Out of date")
	t.do(chromedp.Click(chromedp.CSS("#rules-notes button")))
	t.until(`document.activeElement.value.slice($("#rules").selectionStart).startsWith(%s)`, "      - {key: gone")
	t.marksLine("#error-line", 64)
	t.paste("rules", someRules)
	t.until(`$("#error-line").hidden && !$(".stale")`)
}

func withRule(rule string) string {
	return strings.Replace(string(exampleRules), "wins\n", "wins\n      - "+rule+"\n", 1)
}

func clickAddsARule(t *tab) {
	t.click(".value", "138****5678")
	t.shows("#menu", "Its name or label says phone")
	t.hasRules(string(exampleRules))
	t.click("#masks button", "keep")
	t.shows("#result", "13812345678")
	t.hasRules(withRule(`{path: "$.customer.phone", with: keep}`))
	t.choose("13812345678", "hide")
	t.hasRules(withRule(`{path: "$.customer.phone", with: hide}`))
	t.click("#notice button", "Undo")
	t.hasRules(withRule(`{path: "$.customer.phone", with: keep}`))
	t.until(`document.execCommand("undo")`)
	t.shows("#result", "138****5678")

	t.click(".value", "139****4321")
	t.click("#menu code", "path: $.note")
	t.click("#masks button", "drop")
	t.hasRules(withRule(`{path: "$.note", with: drop}`))
}

func keyboardAddsARule(t *tab) {
	t.do(chromedp.Focus(chromedp.CSS("#sample")), chromedp.KeyEvent(kb.Tab+kb.ArrowRight))
	t.shows("#tip", "$.status")
	t.do(chromedp.KeyEvent(kb.Enter))
	t.shows("#menu", "path: $.status")
	t.do(chromedp.KeyEvent(kb.Escape))
	t.until(`!$("#menu").checkVisibility() && document.activeElement.textContent === "PAID"`)
	t.do(chromedp.KeyEvent(kb.Enter))
	t.shows("#masks", "keep")
	t.do(chromedp.KeyEvent(strings.Repeat(kb.Tab, 3) + kb.Enter)) // past the selector and keep
	t.shows("#result", `"status": "VALUE_HIDDEN"`)
	t.shows("#tip", "{path: $.status, with: hide}")
	t.do(chromedp.KeyEvent(kb.Escape))
	t.until(`$("#tip").hidden && document.activeElement.textContent === "VALUE_HIDDEN"`)
}

func tapOpensTheMenu(t *tab) {
	t.do(chromedp.EmulateViewport(390, 800, chromedp.EmulateMobile, chromedp.EmulateTouch))
	t.do(chromedp.TapXY(t.locate(".value", "张*")))
	t.shows("#menu", "张三")
	t.shows("#masks", "keep")
	t.until(`((box) => box.left >= 0 && box.top >= 0 && box.right <= 390 && box.bottom <= 800)($("#menu").getBoundingClientRect())`)
	t.hasRules(string(exampleRules))
	t.do(chromedp.TapXY(t.locate("#masks button", "keep")))
	t.shows("#result", "张三")
}

func ruleGoesWhereItApplies(t *tab) {
	const rules = "rules:\n  - tools: get_invoice\n    mask: [{key: total, with: drop}]\n  - mask: "
	t.paste("rules", rules+"{use: builtin}\n")
	t.paste("tool", "get_order")
	t.paste("sample", `{"users":{"13812345678":{"nick":"k6"}}}`)
	t.choose("k6", "hide")
	t.shows("#result", `{"nick":"VALUE_HIDDEN"}`)
	t.hasRules(rules + `[{path: "$.users[*].nick", with: hide}, {use: builtin}]` + "\n")
}

func textHasValuesToo(t *tab) {
	t.paste("sample", "sku,nick,phone\nA,k6,13812345678\nB,k7,13900005678\n")
	t.choose("k6", "hide")
	t.click(".value", "138****5678")
	t.click("#menu code", "key: phone")
	t.click("#masks button", "keep")
	t.shows("#result", "A,VALUE_HIDDEN,13812345678\nB,VALUE_HIDDEN,13900005678")
}

func callChoosesTheResult(t *tab) {
	t.paste("rules", callRules)
	t.paste("sample", `{"a":"1","b":"2","c":"3"}`)
	t.shows("#result", `{"a":"***","b":"2","c":"3"}`)
	t.do(chromedp.Focus(chromedp.CSS("#server")), chromedp.KeyEvent(kb.ArrowDown))
	t.do(chromedp.Focus(chromedp.CSS("[name=X-Role]")), chromedp.KeyEvent("guest"))
	t.shows("#result", `{"a":"1","b":"***","c":"tok1_`)
	t.paste("tool", "delete_order")
	t.shows("#refusal", "Refused by line 2")
	t.until(`!$("#result").checkVisibility()`)
	t.paste("tool", "search")
	t.shows("#refusal", "Refused by line 6")
	t.do(chromedp.Focus(chromedp.CSS("[name=X-Tenant]")), chromedp.KeyEvent("acme"))
	t.paste("arguments", `{"q":"li@example.com"}`)
	t.shows("#sent", `{"q":"l***@example.com","tenant":"acme"}`)
	t.shows("#sent", "Line 9masks $.q")
}

func workIsNotLost(t *tab) {
	const wouldAsk = `!dispatchEvent(new Event("beforeunload", {cancelable: true}))`
	t.until(`$("#unsaved").hidden && !(` + wouldAsk + `)`)
	t.choose("PAID", "drop")
	t.shows("#unsaved", "Unsaved")
	evaluate[int](t, "setTimeout(() => location.reload())")
	expect.Eventually(t, "the browser asks", func() bool { return len(t.dialogs) == 1 })
	expect.Must(chromedp.Call(t.ctx, cdppage.HandleJavaScriptDialog, cdppage.HandleJavaScriptDialogParams{Accept: false}))

	t.downloads("rules.yaml", withRule(`{path: "$.status", with: drop}`))
	t.until(`$("#unsaved").hidden && !(` + wouldAsk + `)`)
	t.paste("sample", "mine")
	t.until(wouldAsk + ` && localStorage.length + sessionStorage.length + document.cookie.length === 0`)
}

func failedTestIsInSight(t *tab) {
	rules := "rules:\n  - mask:\n"
	for i := range 14 {
		rules += fmt.Sprintf("      - {key: unused%d, with: drop}\n", i)
	}
	t.paste("rules", rules)
	t.shows("#rules-notes", "unused13")
	evaluate[int](t, `document.getElementById("rules-notes").scrollTop = 1000`)
	t.paste("rules", rules+"tests: {name: hides the PIN, result: '1234', absent: '1234'}")
	t.shows("#rules-notes .bad", "hides the PIN")
	t.until(`((box, notes) => box.top >= notes.top && box.bottom <= notes.bottom)($("#rules-notes .bad").getBoundingClientRect(), $("#rules-notes").getBoundingClientRect())`)
}

func enterKeepsTheIndentation(t *tab) {
	t.paste("rules", "rules:\n  - deny: a")
	t.do(chromedp.KeyEvent(kb.Enter + "- deny: b"))
	t.hasRules("rules:\n  - deny: a\n  - deny: b")
}

func htmlStaysText(t *tab) {
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the sample's image was fetched") }))
	defer other.Close()
	html := "</pre></textarea><img src=" + other.URL + " onerror=document.title=1><script>document.title=1</script><b>&amp;"
	t.paste("rules", "rules:\n  - mask:\n    - {key: '"+html+"', with: redact}\n    - {key: '<b>', with: drop}\ntests: {result: '<b>', absent: '<b>'}")
	t.paste("sample", `{"`+html+`": "<b>was</b>", "a": "`+html+`"}`)
	t.shows("#result", `{"`+html+`": "***", "a": "`+html+`"}`)
	t.shows("#rules-notes", "{key: <b>, with: drop}")
	t.click(".value", "***")
	t.shows("#menu", html)
	t.shows("#menu", "<b>was</b>")
	t.until(`!$("b, main img, body script, .card img") && document.title === "userhook playground"`)
}

func largeSampleComesInParts(t *tab) {
	t.paste("sample", string(sample.Orders(256<<10)))
	t.shows("#more", "values left")
	t.until(`document.querySelectorAll(".value").length === 2000 && $("#sample").wrap === "off"`)
	t.do(chromedp.Click(chromedp.CSS("#more")))
	t.until(`document.querySelectorAll(".value").length === 8000`)
	t.paste("sample", "short")
	t.until(`$("#more").hidden && $("#sample").wrap === "soft"`)
}

func followsTheColourScheme(t *tab) {
	for scheme, condition := range map[string]string{"light": "> 200", "dark": "< 50"} {
		_, err := chromedp.Call(t.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
			Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
		})
		expect.OK(t, err)
		t.until(`getComputedStyle(document.body).backgroundColor.match(/\d+/)[0] ` + condition)
	}
}

func slowAnswerIsAwaitedOrIgnored(browser context.Context, t *testing.T) {
	handler := serve(t, Example()).Config.Handler
	arrived, answered := make(chan struct{}), make(chan struct{})
	held, release := context.WithCancel(t.Context())
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		if d := (draft{}); json.Unmarshal(body, &d) == nil && d.Sample == "slow" {
			close(arrived)
			defer close(answered)
			<-held.Done()
		}
		handler.ServeHTTP(w, r)
	}))
	defer server.Close()
	defer release()
	tab := open(browser, t, server.URL)
	x, y := tab.locate(".value", "PAID")
	tab.paste("sample", "slow")
	<-arrived
	tab.shows("#summary", "Working")
	tab.until(`getComputedStyle($("#output")).opacity < 0.5`)
	tab.do(chromedp.MouseClickXY(x, y), chromedp.Focus(chromedp.CSS(".value[tabindex='0']")), chromedp.KeyEvent(kb.Enter))
	tab.until(`!$("#menu").checkVisibility() && $("#tip").hidden`)
	tab.paste("sample", "quick")
	tab.shows("#result", "quick")
	release()
	<-answered
	tab.settles()
	tab.until(`$("#result").textContent === "quick" && !$("#output").className`)
}
