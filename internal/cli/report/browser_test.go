package report

import (
	"flag"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/mcphook/mcphook/internal/policy/rulesfile"
	"github.com/mcphook/mcphook/internal/testkit/chromium"
	"github.com/mcphook/mcphook/internal/testkit/expect"
	"github.com/mcphook/mcphook/sdk/hooktest"
)

var screenshot = flag.String("screenshot", "", "save a picture of the page in this file, as for docs/report.png")

// sampleTraffic is the log of a short survey, and of the same rules enforced.
func sampleTraffic(t *testing.T) string {
	const order = `{"customer":{"name":"张三","phone":"13812345678","address":"浙江省杭州市西湖区文三路 90 号"},"status":"PAID"}`
	calls := []hooktest.Call{callBy("dpo", "list_staff", staff), callBy("li", "get_time", `{"zone":"UTC"}`)}
	for range 6 {
		calls = append(calls, callBy("li", "list_staff", staff), callBy("li", "get_order", order), callBy("mei", "get_order", order))
	}
	return logOfCalls(t, privacyRules, true, calls[1:4]...) + logOfCalls(t, privacyRules, false, calls...)
}

func TestPageInABrowser(t *testing.T) {
	browser := chromium.Start(t)
	page := written(summariseUnder(expect.Must(rulesfile.Read(privacyRules)), sampleTraffic(t)).WriteHTML)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte(page)) }))
	defer server.Close()
	textOf := func(selector string) string {
		text := expect.Must(chromedp.Run(browser, chromedp.Evaluate[string](`document.querySelector("`+selector+`").innerText`)))
		return strings.Join(strings.Fields(text), " ")
	}
	for _, width := range []int64{400, 1200} {
		expect.OK(t, chromedp.Do(browser, chromedp.EmulateViewport(width, 1020), chromedp.Navigate(server.URL)))
		expect.Contains(t, textOf(".unmasked"), "by a keep")
		expect.Contains(t, textOf("#kept"), "X-User=dpo", "email")
		expect.Contains(t, textOf("#unselected"), "salary", "diagnosis")
		const overflow = "document.documentElement.scrollWidth - document.documentElement.clientWidth"
		expect.Equal(t, 0, expect.Must(chromedp.Run(browser, chromedp.Evaluate[int](overflow))), "the page scrolls sideways at", number(width))
	}
	if *screenshot != "" {
		expect.OK(t, os.WriteFile(*screenshot, expect.Must(chromedp.Run(browser, chromedp.CaptureScreenshot())), 0o644))
	}
}
