package rulesfile

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/token"
)

var (
	slashComment = regexp.MustCompile(`(?:^|\s)(?://|/\*)`)
	needsQuotes  = regexp.MustCompile(`(?:^|[:,\[-]\s*)((?:\$|[\pL_][^\s:,"'\[\]{}]*)[^\s,"'\[{}]*\[[^,}]*\][^\s,\]}]*|\[\*\][^\s,}]*|[*@!][^\s,\]}]*|[^\s,"'{}]*\\[^\s,"'{}]*\{[\d,]+\}|[^:,"'{}]*\$\{\w+\})`)
)

// syntaxError says what to change and where. The parser only knows where it gave up, which is often another line.
func (d *decoder) syntaxError(err error, tokens token.Tokens) {
	lines := d.lines
	at, message := &node{line: 1}, err.Error()
	if located, ok := errors.AsType[yaml.Error](err); ok {
		at.line, message = located.GetToken().Position.Line, located.GetMessage()
	}
	var line string
	if at.line >= 1 && at.line <= len(lines) {
		line = lines[at.line-1]
	}
	if open, mark := unclosedQuote(tokens, lines); open > 0 {
		d.fail(&node{line: open}, "a quote opens on this line and is not closed; add %s at the end of the value%s", mark, typingHint(lines[open-1]))
		return
	}
	repairs := slices.Concat(bracketRepairs(lines, tokens, at.line), colonRepairs(lines, at.line), indentRepairs(lines, linesAround(lines, at.line, reach), at.line))
	if r, result := d.bestRepair(repairs); result >= parses && !strings.Contains(message, "already defined") {
		d.fail(&node{line: r.line}, "%s", r.advice)
		return
	}
	switch unquoted := needsQuotes.FindStringSubmatch(line); {
	case strings.Contains(message, "\t"):
		message = "YAML cannot be indented with tabs; use spaces"
	case strings.Contains(message, "escape"):
		message += `; put text with a backslash in single quotes, as in 'EMP-\d{6}'`
	case strings.Contains(message, "already defined"):
		message += "; merge the two"
	case slashComment.MatchString(line):
		message = useHash
	case unquoted != nil:
		message += `; add quotes around values with * [ ] { } or ": ", as in ` + quote(strings.TrimSpace(unquoted[1]))
	default:
		message += "; check the indentation, brackets and quotes" + typingHint(line)
	}
	d.fail(at, "%s", message)
}

// unclosedQuote returns the line and the mark of a quote that never ends, or that the opening quote
// of another value only seems to close.
func unclosedQuote(tokens token.Tokens, lines []string) (line int, mark string) {
	for i, t := range tokens {
		text := strings.TrimSpace(t.Origin)
		if !strings.HasPrefix(text, `"`) && !strings.HasPrefix(text, "'") || t.Type == token.StringType {
			continue
		}
		line, mark = t.Position.Line, text[:1]
		if strings.Contains(t.Error, "escape") { // its position is that of the escape
			line -= strings.Count(text, "\n")
		}
		if line < 1 || line > len(lines) || t.Type != token.InvalidType && endsValue(tokens[i+1:]) {
			continue
		}
		if strings.Contains(text, "\n") || strings.Count(lines[line-1], mark)%2 == 1 {
			return line, mark
		}
	}
	return 0, ""
}

// endsValue reports whether these tokens may follow a quoted value.
func endsValue(rest token.Tokens) bool {
	if len(rest) == 0 {
		return true
	}
	next := strings.TrimLeft(rest[0].Origin, " \t")
	return next == "" || strings.ContainsAny(next[:1], "\n#,:]}")
}

const swallowedItem = "this item is indented too far, so YAML reads it as more of the value above; line its dash up with its list's"

// refuseSwallowed fails for a list item that an unquoted value runs on into. That is valid YAML, but the item would do nothing.
func (d *decoder) refuseSwallowed(value *node) {
	const reach = 8 // lines
	if value.quoted || !strings.Contains(value.text, "- ") {
		return
	}
	for line := max(1, value.line); line <= min(len(d.lines), value.line+reach); line++ {
		item, _, _ := strings.Cut(d.lines[line-1], " #")
		if item = strings.TrimSpace(item); strings.HasPrefix(item, "- ") && strings.Contains(value.text, item) {
			d.fail(&node{line: line}, swallowedItem)
			return
		}
	}
}

func quote(text string) string {
	if strings.ContainsAny(text, `\"`) {
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	}
	return `"` + text + `"`
}

// typingHint names the characters that input methods and word processors put in place of YAML's.
func typingHint(text string) string {
	if i := strings.IndexAny(text, "：，｛｝［］“”‘’\u00a0\u3000"); i >= 0 {
		r, _ := utf8.DecodeRuneInString(text[i:])
		return fmt.Sprintf("; %#U is not the ASCII character that YAML needs", r)
	}
	return ""
}
