package report

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/mcphook/mcphook/internal/testkit/expect"
)

func TestTheTableLinesUpChineseNames(t *testing.T) {
	expect.Contains(t, written(summarise(crmLog).WriteTable), `
To whom
  CALLER          SERVER  TOOL    CALLS  VALUES
  X-User=王芳     crm     query       1  phone 1,200, other 2, name 1
  X-User=li       crm     query       1  phone 3
  (not recorded)  crm     search      1  (in arguments: email 1)
`)
}

func textIn(n *html.Node) string {
	var text strings.Builder
	for d := range n.Descendants() {
		if d.Type == html.TextNode {
			text.WriteString(d.Data)
		}
	}
	return text.String()
}

func elements(under *html.Node, matches func(*html.Node) bool) (found []*html.Node) {
	for n := range under.Descendants() {
		if n.Type == html.ElementNode && matches(n) {
			found = append(found, n)
		}
	}
	return found
}

func named(tag string) func(*html.Node) bool { return func(n *html.Node) bool { return n.Data == tag } }

func pageOf(log string) *html.Node {
	return expect.Must(html.Parse(strings.NewReader(written(summarise(log).WriteHTML))))
}

func TestTheChartHasToolsAgainstKinds(t *testing.T) {
	page := pageOf(crmLog + logOf(result+`"tool":"notes","outcome":"changed","found":[{"kind":"name","count":5}]`))
	var rows []string
	for _, row := range elements(elements(page, named("table"))[0], named("tr")) {
		var cells []string
		for _, cell := range elements(row, func(n *html.Node) bool { return n.Parent == row }) {
			cells = append(cells, textIn(cell))
		}
		rows = append(rows, strings.Join(cells, "|"))
	}
	expect.Equal(t, []string{
		"Tool|Calls|phone|name|other|All",
		"crm / query|2|1,203|1|2|1,206",
		"crm / notes|1||5||5",
		"All||1,203|6|2|1,211",
	}, rows)
}

func TestNamesStayText(t *testing.T) {
	const markup = `"></style><script>x</script><img src=x>`
	logWith := func(name string) string {
		quoted := string(expect.Must(json.Marshal(name)))
		return strings.ReplaceAll(logOf(
			`"event":"RESPONSE","method":@,"server":@,"tool":@,"headers":{@:@},"outcome":"changed","hits":{@:1},"rules":{@:@},"found":[{"kind":@,"path":@,"label":@,"count":1}]`,
			`"event":"RESPONSE","method":@,"server":@,"tool":@,"headers":{@:@},"outcome":"changed","restored":1,"kept":[{"kind":@,"path":@,"label":@,"count":1}]`,
			`"event":"RESPONSE","method":@,"server":@,"tool":@,"outcome":"failed","reason":@,"unselected":[{"path":@,"label":@,"count":1}]`,
			`"event":"POST_CALL_TOOL","server":@,"tool":@,"outcome":"passed"`,
			`"event":"REVEAL","outcome":"revealed","user":@`), "@", quoted)
	}
	name := markup + "\x1b[2J\u009b\u202e\U000e0041\nend"
	sum := summarise(logWith(name))
	table, page, doc := written(sum.WriteTable), pageOf(logWith(name)), written(sum.WriteJSON)
	for _, out := range []string{table, textIn(page), doc} {
		expect.Lacks(t, out, "\x1b", "\u009b", "\u202e", "\U000e0041", "\nend")
	}
	for _, out := range []string{table, textIn(page)} {
		expect.Contains(t, out, markup+`\u001b[2J\u009b\u202e\U000e0041\nend`)
	}
	outline := func(page *html.Node) (tags []string) {
		for _, n := range elements(page, func(*html.Node) bool { return true }) {
			tags = append(tags, fmt.Sprint(n.Data, len(n.Attr)))
		}
		return tags
	}
	expect.Equal(t, outline(pageOf(logWith("plain"))), outline(page))

	var decoded Summary
	expect.OK(t, json.Unmarshal([]byte(doc), &decoded))
	expect.Equal(t, name, decoded.Tools[0].Name)
}

func TestThePageLoadsNothing(t *testing.T) {
	page := written(summarise(crmLog).WriteHTML)
	expect.Contains(t, page, "default-src 'none'")
	expect.Lacks(t, strings.ReplaceAll(page, `href="#`, ""), "<script", "src=", "href=", "url(", "@import")
}

func TestLongListsSayWhatTheyLeaveOut(t *testing.T) {
	var lines []string
	for i := range rowsInPage + 7 {
		lines = append(lines, fmt.Sprintf(result+`"tool":"t%d",`+phones, i))
	}
	sum := summarise(logOf(lines...))
	expect.Contains(t, written(sum.WriteHTML), "and 7 more")
	expect.Contains(t, written(sum.WriteTable), fmt.Sprintf("and %d more", len(lines)-rowsInTable))
	expect.Equal(t, len(lines), strings.Count(written(sum.WriteJSON), `"tool":`))
}
