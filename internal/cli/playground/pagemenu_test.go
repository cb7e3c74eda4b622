package playground

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/mcphook/mcphook/internal/policy/rulesfile"
	"github.com/mcphook/mcphook/internal/testkit/expect"
)

const contacts = `{"contacts":[{"role":"shop","phone":"0571-88886666"},{"role":"customer","phone":"13812345678"}]}`

func keepShowsOneValue(t *tab) {
	for _, sample := range []string{contacts, "Call 0571-88886666, or else call 13812345678.", "role,phone\nshop,0571-88886666\ncustomer,13812345678\n"} {
		t.paste("rules", builtinRules)
		t.paste("sample", sample)
		t.click(".value", "057****6666")
		t.shows("#menu label:has(:checked)", "This value only")
		t.click("#masks button", "keep")
		t.shows("#notice", "for every call. That revealed 1 value.")
		t.shows("#result", strings.Replace(sample, "13812345678", "138****5678", 1))
	}
}

func widerKeepSaysWhatItShows(t *tab) {
	t.paste("sample", contacts)
	t.click(".value", "057****6666")
	t.click("#menu small", "keep would show 1 other value too")
	t.click("#masks button", "keep")
	t.shows("#notice", "That revealed 2 values.")
}

func scopeIsTold(t *tab) {
	t.paste("rules", "rules:\n  - server: crm\n    mask: [{key: city, with: keep}]\n  - mask: [{use: builtin}]\n")
	t.choose("PAID", "drop")
	t.shows("#notice", "Line 4 now says drop, for every call.")
	t.choose("杭州", "drop")
	t.shows("#notice", "Line 3 now says drop, only for the servers of the block on line 2.")
	t.until(`!$("#output").className && !$("#result").textContent.includes('"city"')`)
}

func keptWordHasAMenu(t *tab) {
	t.paste("rules", "rules:\n  - mask: [{find: {words: [help@example.com]}, with: keep}, {use: builtin}]\n")
	t.paste("sample", "Write to help@example.com.")
	t.choose("help@example.com", "placeholder")
	t.until(`/^Write to [A-Z]+_\d{12}\.$/.test($("#result").textContent)`)
}

func missedProseGetsARule(t *tab) {
	t.paste("sample", "The plan is Bluebird, as agreed.")
	t.shows("#result", "Bluebird")
	t.until(`$("#selection").disabled && !$("#output").className`)
	t.until(`((text) => (getSelection().setBaseAndExtent(text, 11, text, 20), true))([...$("#result").childNodes].find((node) => node.length))`)
	t.until(`!$("#selection").disabled`)
	t.click("#selection", "write a rule for it")
	t.shows("#menu", "find: {words: [Bluebird]}")
	t.click("#masks button", "hash")
	t.shows("#result", "The plan is hash_")
}

func tipLeavesUndoInSight(t *tab) {
	t.do(chromedp.EmulateViewport(400, 800))
	t.paste("sample", "{"+strings.Repeat("\n", 40)+`"nick": "k6"}`)
	t.choose("k6", "hash")
	t.shows("#result", "hash_")
	t.until(`!$("#output").className && ($("#notice").scrollIntoView({block: "center"}), $(".value").blur(), true)`)
	t.do(chromedp.Focus(chromedp.CSS("#sample")), chromedp.KeyEvent(kb.Tab))
	t.shows("#tip", "$.nick")
	t.until(`$("#tip").getBoundingClientRect().bottom <= $("#notice").getBoundingClientRect().top`)
}

func savedRulesComeBack(chromium context.Context, t *testing.T) {
	const before, after = "rules:\r\n  - mask:\r\n    - {use: builtin}\r\n", "rules:\r\n  - mask:\r\n    - {path: \"$.status\", with: drop}\r\n    - {use: builtin}\r\n"
	path := filepath.Join(t.TempDir(), "team.yaml")
	expect.OK(t, os.WriteFile(path, []byte(before), 0o600))
	page := open(chromium, t, serve(t, Start{expect.Must(rulesfile.Read(path)), exampleOrder}).URL)
	page.choose("PAID", "drop")
	page.shows("#unsaved", "Unsaved")
	page.downloads("team.yaml", after)
	expect.OK(t, os.WriteFile(path, []byte(after), 0o600))
	page.do(chromedp.Reload())
	page.hasRules(strings.ReplaceAll(after, "\r", ""))

	expect.OK(t, os.Remove(path))
	page.do(chromedp.Reload())
	page.shows("#notice", "The files were not opened")
}
