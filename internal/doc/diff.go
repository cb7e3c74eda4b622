package doc

import (
	"path"
	"regexp"
	"strings"
)

// Each hunk of a diff is read as a file of its own, so that YAML and tables are known in it.

const hunkMark = "@@ -"

var hunkHeader = regexp.MustCompile(`^@@ -[\d,]+ \+[\d,]+ @@`)

// regions reads the text from start on: its hunks, and what is around them.
func (r *Reader) regions(start int) {
	language := ""
	for i := start; !r.stopped; {
		r.limit = len(r.text)
		if i = r.find(i, r.limit, hunkMark); i == r.limit {
			break
		}
		header := hunkHeader.FindString(r.text[i:])
		if header == "" || i > start && r.text[i-1] != '\n' {
			i += len(hunkMark)
			continue
		}
		if _, name, found := strings.Cut(r.text[start:i], "+++ "); found {
			name, _, _ = strings.Cut(name, "\t")
			language = strings.TrimPrefix(path.Ext(strings.TrimSpace(name)), ".")
		}
		first, end := r.blankGutters(r.editable(), i+len(header))
		if start < i {
			r.region(start, i, "")
		}
		if first < end {
			r.region(first, end, language)
		}
		start, i = end, end
		if strings.HasPrefix(r.text[end:], "```") { // the fence that the diff was in
			start += len("```")
		}
	}
	r.region(start, len(r.text), "")
}

// blankGutters overwrites the signs before the lines of a hunk, in the bytes of r.text, and returns where the hunk lies.
// It starts with any text after its header at i, where git repeats an earlier line: a table's header, or the key above.
func (r *Reader) blankGutters(text []byte, i int) (start, end int) {
	start, end = i, r.nextLine(r.endOfLine(i))
	if r.at(start) != ' ' {
		start = end
	}
	for end < r.limit && strings.IndexByte(" +-\\\r\n", text[end]) >= 0 {
		lineEnd := r.endOfLine(end)
		next := r.nextLine(lineEnd)
		switch {
		case strings.HasPrefix(r.text[end:], "--- ") && strings.HasPrefix(r.text[next:], "+++ "):
			return start, end
		case text[end] == '\\': // "\ No newline at end of file" becomes a comment
			text[end] = '#'
		case lineEnd > end:
			text[end] = ' '
		}
		end = next
	}
	return start, end
}
