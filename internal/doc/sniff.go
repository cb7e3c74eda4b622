package doc

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/mcphook/mcphook/internal/text/chars"
	"github.com/mcphook/mcphook/internal/text/dict"
)

// A format is told from the first lines of a text, and the first bytes of each.
const (
	sniffedLines = 300
	sniffedBytes = 400
)

var (
	languages = dict.Set(`go golang python py java kotlin scala js javascript jsx ts typescript tsx c cpp c++ csharp cs
		rust rs ruby rb php swift dart lua perl groovy elixir erlang hcl terraform proto protobuf graphql`)
	keywords = dict.Set(`package import from using use namespace module require #include #define <?php func fn fun def function sub
		class struct interface enum trait impl type message const let var val local public private protected static final
		pub async await return raise throw yield if elif elsif else for foreach while switch case try catch except with
		default defmodule defp alias assert resource variable output CREATE ALTER`)
)

var packageClause = regexp.MustCompile(`^package [a-z][\w.]*(?:$|;| //)`)

// sniff returns the format of text[start:end], which a fence says is in language.
func (r *Reader) sniff(start, end int, language string) Format {
	text := r.text[start:end]
	switch {
	case language != "" && languages.Get(strings.ToLower(language)), strings.HasPrefix(text, "<?php\n"), strings.HasPrefix(text, "<?php\r"):
		return Source
	case strings.IndexByte(text, '\n') < 0:
		return Text // a line of code is told apart when it is read
	case strings.HasPrefix(text, "BEGIN:V"), text[0] == '<' && !strings.HasPrefix(text, "<?php"):
		return Text
	case r.isYAML(text):
		return YAML
	case r.isSource(text):
		return Source
	}
	return Text
}

// sample yields the starts of the first lines of text that are neither blank nor comments.
func (r *Reader) sample(text string, yield func(line string, indent int) bool) {
	n := 0
	for line := range strings.Lines(text) {
		r.Work += len(line)
		content := strings.TrimLeft(line, " \t")
		indent := len(line) - len(content)
		content = strings.TrimRight(content, " \t\r\n")
		if content == "" || content[0] == '#' && !strings.HasPrefix(content, "#include") {
			continue
		}
		n++
		if n > sniffedLines || !yield(content, indent) {
			return
		}
	}
}

// isYAML reports whether every outermost line of text is an entry or a list item.
func (r *Reader) isYAML(text string) bool {
	outermost, entries, valid := -1, 0, true
	r.sample(text, func(line string, indent int) bool {
		if outermost < 0 {
			outermost = indent
		}
		if indent > outermost || isDocumentMark(line) || line[0] == '%' || strings.HasPrefix(line, "{{") || strings.Trim(line, "]},") == "" {
			return true
		}
		if item, dashed := strings.CutPrefix(line, "- "); dashed || line == "-" {
			valid = !strings.HasPrefix(item, "**") && item[0] != '`' && !strings.Contains(item, "](")
		} else {
			valid = isEntry(line)
		}
		entries++
		return valid
	})
	return valid && entries > 0
}

// isEntry reports whether line is a YAML key and its value, rather than a sentence or a statement.
func isEntry(line string) bool {
	key := line[:keyLength(line)]
	return key != "" && (chars.IsQuote(key[0]) || strings.Count(key, " ") < 4 && !strings.ContainsAny(key, "=|,") && key[0] != '*') &&
		line[len(line)-1] != ';' && (line[len(line)-1] != ',' || strings.Count(line, `"`) == 1 || strings.Count(line, " ") > 4 && !strings.Contains(line, "//")) && !startsWithKeyword(line)
}

// isForm reports whether YAML is a form, mail headers or a dialogue, which no parser will read:
// a flat list of capitalised labels, with words in it and no quotes, comments or lists.
func (r *Reader) isForm(text string) bool {
	flat, words := !strings.HasPrefix(text, "#"), false
	r.sample(text, func(line string, indent int) bool {
		key := line[:keyLength(line)]
		value := strings.TrimLeft(line[len(key):], ": ")
		isLabel := key != "" && indent == 0 && (chars.IsUpper(key[0]) || key[0] >= utf8.RuneSelf) && !strings.Contains(key, "_")
		isWrapped := key == "" && indent > 0 && !strings.HasPrefix(line, "- ")
		flat = flat && (isLabel || isWrapped) && (value == "" || !chars.OneOf(rune(value[0]), `"'[{|>&`))
		words = words || strings.Contains(key, " ") || strings.Contains(value, " ") || line[0] >= utf8.RuneSelf
		return flat
	})
	return flat && words
}

func isDocumentMark(line string) bool {
	return line == "---" || line == "..." || strings.HasPrefix(line, "--- ")
}

// isSource reports whether a fifth of the lines of text are plainly code. The first line counts for more.
func (r *Reader) isSource(text string) bool {
	const firstLineWeight = 12
	lines, code := 0, 0
	r.sample(text, func(line string, _ int) bool {
		line = withoutGutter(line)
		switch {
		case strings.HasPrefix(line, "```"):
			code = 0
			return false
		case line == "", line[0] == '*', strings.HasPrefix(line, "/"), strings.HasPrefix(line, "--"):
			return true
		case !isCode(line), isPhrase(line):
		case lines == 0 && packageClause.MatchString(line): // the rest may be a long list of fields
			code = sniffedLines
			return false
		case lines == 0 && startsWithKeyword(line):
			code += firstLineWeight
		default:
			code++
		}
		lines++
		return true
	})
	return code > 0 && 5*code >= lines
}

// isPhrase is true of three or more bare words, such as "message from Ann", whatever the first of them is.
func isPhrase(line string) bool {
	return strings.Count(line, " ") >= 2 && plainWords.All(line) && !strings.Contains(line, " import ") && !strings.Contains(line, " as ")
}

// withoutGutter drops what diff, grep -n and cat -n put before a line.
func withoutGutter(line string) string {
	start := 0
	if colon := strings.IndexByte(line, ':'); colon > 0 && strings.Contains(line[:colon], ".") && !strings.Contains(line[:colon], " ") {
		start = colon + 1
	}
	if end := chars.Decimal.Skip(line, start); end > start {
		for _, mark := range [...]string{"\t", "→", ":", "|"} {
			if rest, found := strings.CutPrefix(line[end:], mark); found {
				return strings.TrimLeft(rest, " \t")
			}
		}
	}
	if line[0] == '+' || line[0] == '-' && !strings.HasPrefix(line, "--") {
		return strings.TrimLeft(line[1:], " \t")
	}
	return line
}

// isCode reports whether a line, without its indentation, could hardly be anything but part of a program.
func isCode(line string) bool {
	if line == "" {
		return false
	}
	head := line[:min(len(line), sniffedBytes)]
	switch line[len(line)-1] {
	case '{':
		return true
	case ';':
		if strings.Contains(head, "(") || strings.Contains(head, " = ") {
			return true
		}
	case ')', '(', '[', ']', ',', '}':
		if len(line) <= 2 && line != ",," || strings.Contains(head, " = ") && strings.Contains(head, "(") {
			return true
		}
	}
	return line == "end" || strings.HasSuffix(line, " ->") || strings.HasSuffix(line, ") do") || strings.HasSuffix(line, `" do`) || startsWithKeyword(head) ||
		strings.HasPrefix(head, "self.") || strings.HasPrefix(head, "this.") || chars.Contains(head, " := ")
}

// startsWithKeyword reports whether a keyword starts line, and the rest is too short or too punctuated for a sentence.
func startsWithKeyword(line string) bool {
	word, rest, _ := strings.Cut(strings.TrimPrefix(line[:min(len(line), sniffedBytes)], "export "), " ")
	if len(word) > len("namespace") || rest == "" || rest[0] == ':' || rest[0] == '=' || !keywords.Get(word) {
		return false
	}
	return strings.ContainsAny(rest, "=({;\"") || strings.Count(rest, " ") < 3 && !strings.Contains(rest, ": ") && rest[len(rest)-1] != '.'
}

var structure = chars.NewSet(":=<([{\n\r\xEF")

var structureOrDisguise = chars.NewSet(":=<([{\n\r\"&%\\\x1b\xC2\xE2\xEF")

// IsBare reports whether text surely holds no item and no JSON, which is quicker than reading it.
func IsBare(text string) bool { return structureOrDisguise.Find(text, 0) == len(text) }

// isPlain reports whether a view's text has no items.
func isPlain(text string) bool {
	for i := structure.Find(text, 0); i < len(text); i = structure.Find(text, i+1) {
		switch rest := text[i:]; {
		case rest[0] == 0xEF && !strings.HasPrefix(rest, wideColon):
		case rest[0] == ':' && i > 1 && len(rest) > 1 && chars.IsDigit(rest[1]) && chars.IsDigit(text[i-1]) && chars.IsDigit(text[i-2]):
		default:
			return false
		}
	}
	return true
}
