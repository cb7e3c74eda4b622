package doc

import (
	"regexp"
	"strings"

	"github.com/mcphook/mcphook/internal/text/chars"
	"github.com/mcphook/mcphook/internal/text/dict"
)

// A node is one line of an accessibility snapshot, in either of two spellings:
//
//   - textbox "Phone" [ref=e7]: 555-0101        Playwright
//     uid=1_7 textbox "Phone" value="555-0101"    Chrome DevTools
type node struct {
	isSure     bool // that the line is a node, and not a key that happens to be a role
	role       string
	indent     int
	start, end int
	name       span
	values     []span
	asides     []span // such as a URL, which label nothing and have no label
}

// A span is a stretch of the text, without its quotes.
type span struct {
	start, end int
	quoting    Quoting
}

func (s span) isEmpty() bool { return s.start >= s.end }

var (
	// A list whose keys are not these is other YAML, or Markdown, and its keys are labels.
	ariaRoles = dict.Set(`alert alertdialog application article banner blockquote button caption cell checkbox code columnheader
		combobox complementary contentinfo definition deletion dialog document emphasis feed figure form generic grid gridcell
		group heading iframe img insertion link list listbox listitem log main mark marquee math menu menubar menuitem
		menuitemcheckbox menuitemradio meter navigation note option paragraph progressbar radio radiogroup region row rowgroup
		rowheader scrollbar search searchbox separator slider spinbutton status strong subscript superscript switch tab table
		tablist tabpanel term text textbox time timer toolbar tooltip tree treegrid treeitem /url /placeholder`)
	// DevTools escapes nothing, so a quote ends a name or a value only if attributes follow it.
	devToolsClose = regexp.MustCompile(`"(?:(?: [a-z]+)* [a-zA-Z]+="|(?: [a-z]+)*(?: \[[^\]]*\])?$)`)
	roleBytes     = chars.NewSet(chars.Lower + chars.Upper + "/")
)

// pageTitle starts a line of Playwright's. As a pair, it would be taken for a thing's name, though it is often a person's.
const pageTitle = "- Page Title: "

// startsSnapshot reports whether the lines from i are nodes, and one of the first could be nothing else.
func (r *Reader) startsSnapshot(i int) bool {
	for range 4 {
		if c := r.at(r.skipBlanks(i, r.limit)); c != '-' && c != 'u' {
			return false
		}
		n, ok := r.node(i)
		if !ok || n.isSure {
			return ok
		}
		i = r.nextLine(n.end)
	}
	return false
}

func isDevToolsNode(line string) bool {
	id, found := strings.CutPrefix(line, "uid=")
	n := chars.Decimal.Skip(id, 0)
	return found && n > 0 && strings.HasPrefix(id[n:], "_")
}

// node reads the node on the line at i, if there is one.
func (r *Reader) node(i int) (n node, ok bool) {
	n.end = r.endOfLine(i)
	n.start = r.skipBlanks(i, n.end)
	n.indent = n.start - i
	switch line := r.text[n.start:n.end]; {
	case strings.HasPrefix(line, pageTitle):
		n.isSure, n.role, n.values = true, "heading", []span{{start: n.start + len(pageTitle), end: n.end}}
	case strings.HasPrefix(line, "- "):
		ok = r.playwrightNode(&n)
		return n, ok
	case isDevToolsNode(line):
		n.isSure = true
		r.devToolsNode(&n)
	}
	return n, n.isSure
}

// after returns the offset past prefix if that is at i, or else i.
func (r *Reader) after(i, end int, prefix string) int {
	if strings.HasPrefix(r.text[i:end], prefix) {
		return i + len(prefix)
	}
	return i
}

func (r *Reader) role(n *node, i int) (end int) {
	end = roleBytes.Skip(r.text[:n.end], i)
	n.role = r.text[i:end]
	return r.skipBlanks(end, n.end)
}

func (r *Reader) playwrightNode(n *node) (ok bool) {
	i := r.after(n.start+len("- "), n.end, "'") // a key with a colon in it is quoted whole
	i = r.role(n, r.after(i, n.end, "<changed> "))
	if !ariaRoles.Get(n.role) || i < n.end && !chars.OneOf(rune(r.text[i]), `"[:`) {
		return false
	}
	if r.at(i) == '"' {
		n.name = span{i + 1, r.closingQuote(i, n.end, true), Double}
		i = n.name.end
	}
	colon := r.find(i, n.end, ": ")
	n.isSure = !n.name.isEmpty() || strings.Contains(r.text[i:colon], "[ref=")
	value := span{min(colon+len(": "), n.end), n.end, YAMLPlain}
	if value.isEmpty() {
		return true
	}
	if r.text[value.start] == '"' {
		value = span{value.start + 1, r.closingQuote(value.start, n.end, true), Double}
	}
	if strings.HasPrefix(n.role, "/") { // /url or /placeholder
		n.asides = append(n.asides, value)
	} else {
		n.values = append(n.values, value)
	}
	return true
}

func (r *Reader) devToolsNode(n *node) {
	r.takeFurtherLines(n)
	i := r.role(n, r.skipBlanks(r.find(n.start, n.end, " "), n.end))
	if i < n.end && r.text[i] == '"' {
		n.name = r.devToolsString(i+1, n.end)
		i = n.name.end
	}
	for i = r.find(i, n.end, `="`); i < n.end; i = r.find(i, n.end, `="`) {
		attribute, value := r.text[n.start:i], r.devToolsString(i+len(`="`), n.end)
		if strings.HasSuffix(attribute, " value") || strings.HasSuffix(attribute, " valuetext") {
			n.values = append(n.values, value)
		} else if strings.HasSuffix(attribute, " url") || strings.HasSuffix(attribute, " description") {
			n.asides = append(n.asides, value)
		}
		i = value.end
	}
}

// takeFurtherLines extends a node whose text has line breaks in it, up to its closing quote or the next node.
func (r *Reader) takeFurtherLines(n *node) {
	quotes := strings.Count(r.text[n.start:n.end], `"`)
	for i := r.nextLine(n.end); quotes%2 == 1 && i < r.limit; i = r.nextLine(n.end) {
		end := r.endOfLine(i)
		if isDevToolsNode(r.text[r.skipBlanks(i, end):end]) {
			return
		}
		n.end, quotes = end, quotes+strings.Count(r.text[i:end], `"`)
	}
}

func (r *Reader) devToolsString(start, limit int) span {
	if at := devToolsClose.FindStringIndex(r.text[start:limit]); at != nil {
		limit = start + at[0]
	}
	r.Work += limit - start
	return span{start: start, end: limit}
}
