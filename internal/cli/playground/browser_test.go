package playground

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/network"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/mcphook/mcphook/internal/testkit/expect"
)

// A tab is the page as a user drives it.
type tab struct {
	*testing.T
	ctx context.Context

	mu       sync.Mutex
	requests []string
	inFlight map[network.RequestID]bool
	dialogs  chan struct{}
}

// open waits for the first result. An uncaught exception fails the test.
func open(chromium context.Context, t *testing.T, url string) *tab {
	t.Helper()
	ctx, cancel := chromedp.NewContext(chromium)
	t.Cleanup(cancel)
	page := &tab{T: t, ctx: ctx, inFlight: map[network.RequestID]bool{}, dialogs: make(chan struct{}, 8)}
	expect.OK(page, chromedp.Listen(ctx, func(event any) {
		page.mu.Lock()
		defer page.mu.Unlock()
		switch event := event.(type) {
		case *network.EventRequestWillBeSent:
			page.requests, page.inFlight[event.RequestID] = append(page.requests, event.Request.URL), true
		case *network.EventLoadingFinished:
			delete(page.inFlight, event.RequestID)
		case *network.EventLoadingFailed:
			delete(page.inFlight, event.RequestID)
		case *cdppage.EventJavascriptDialogOpening:
			page.dialogs <- struct{}{}
		case *runtime.EventExceptionThrown:
			t.Error(event.ExceptionDetails.Text, event.ExceptionDetails.Exception.Description)
		}
	}))
	page.do(chromedp.EmulateViewport(1440, 760), chromedp.Navigate(url))
	page.shows("#summary", "changed")
	return page
}

func (t *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.ctx, time.Minute)
	defer cancel()
	expect.OK(t, chromedp.Do(ctx, steps...))
}

func evaluate[T any](t *tab, script string) T {
	t.Helper()
	value, err := chromedp.Run(t.ctx, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
	expect.OK(t, err)
	return value
}

// until waits for a frame that meets a condition, in which $ is querySelector and each %s is an argument as a string literal.
func (t *tab) until(condition string, arguments ...string) {
	t.Helper()
	var literals []any
	for _, argument := range arguments {
		literal, _ := json.Marshal(argument)
		literals = append(literals, literal)
	}
	condition = fmt.Sprintf(condition, literals...)
	_, err := chromedp.Run(t.ctx, chromedp.Evaluate[bool](fmt.Sprintf(`new Promise((resolve, reject) => {
		const $ = (selector) => document.querySelector(selector);
		const check = () => (%s) ? resolve(true) : requestAnimationFrame(check);
		setTimeout(() => reject(new Error(document.body.innerText.slice(0, 2000))), 30_000);
		check();
	})`, condition), chromedp.EvalAwaitPromise))
	if err != nil {
		t.Fatalf("never true: %s\n%v", condition, err)
	}
}

// settles waits until every request has been answered or given up, and the page has been drawn since.
func (t *tab) settles() {
	t.Helper()
	expect.Eventually(t, "the requests end", func() bool {
		t.mu.Lock()
		defer t.mu.Unlock()
		return len(t.inFlight) == 0
	})
	evaluate[bool](t, "new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn, 0, true)))")
}

func (t *tab) shows(selector, text string) {
	t.Helper()
	t.until("$(%s)?.checkVisibility() && $(%[1]s).textContent.includes(%s)", selector, text)
}

// paste replaces a field's text.
func (t *tab) paste(id, text string) {
	t.Helper()
	evaluate[bool](t, fmt.Sprintf("document.getElementById(%q).focus(), document.activeElement.select(), true", id))
	_, err := chromedp.Call(t.ctx, input.InsertText, input.InsertTextParams{Text: text})
	expect.OK(t, err)
}

// locate waits for the result to be up to date, and returns where the element with that text is.
func (t *tab) locate(selector, text string) (x, y float64) {
	t.Helper()
	const find = `[...document.querySelectorAll(%s)].find((one) => one.checkVisibility() && one.textContent === %s)`
	t.until(`!$("#output").className && `+find, selector, text)
	at := evaluate[[2]float64](t, fmt.Sprintf(`{
		const found = `+find+`;
		found.scrollIntoView({block: "nearest"});
		const box = found.getClientRects()[0];
		[box.x + box.width / 2, box.y + box.height / 2] }`, strconv.Quote(selector), strconv.Quote(text)))
	return at[0], at[1]
}

func (t *tab) pointAt(value string) {
	t.Helper()
	x, y := t.locate(".value", value)
	t.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, x, y))
}

func (t *tab) click(selector, text string) {
	t.Helper()
	t.do(chromedp.MouseClickXY(t.locate(selector, text)))
}

// choose gives a value a mask through its menu.
func (t *tab) choose(value, mask string) {
	t.Helper()
	t.click(".value", value)
	t.click("#masks button", mask)
}

// downloads clicks Download, and waits for a file with this name and text.
func (t *tab) downloads(name, want string) {
	t.Helper()
	dir := t.TempDir()
	expect.Must(chromedp.Call(t.ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: dir}))
	t.click("button", "Download")
	expect.Eventually(t, "the rules are downloaded", func() bool {
		saved, _ := os.ReadFile(filepath.Join(dir, name))
		return string(saved) == want
	})
}

func (t *tab) hasRules(want string) {
	t.Helper()
	t.until(`$("#rules").value === %s`, want)
}

// marksLine waits until a band lies behind that line of the rules.
func (t *tab) marksLine(band string, line int) {
	t.Helper()
	t.until(fmt.Sprintf(`$(%%s).checkVisibility() && ((field, style) =>
		$(%%[1]s).getBoundingClientRect().top === field.getBoundingClientRect().top - field.scrollTop + parseFloat(style.paddingTop) + %d * parseFloat(style.lineHeight)
	)($("#rules"), getComputedStyle($("#rules")))`, line-1), band)
}
