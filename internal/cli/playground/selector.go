package playground

import (
	"strings"

	"github.com/mcphook/mcphook/internal/json/jsonscan"
	"github.com/mcphook/mcphook/internal/policy/rulesfile"
)

// A selector is an entry of a mask list, without its mask.
type selector struct {
	Path   string `json:"path,omitempty"`
	Key    string `json:"key,omitempty"`
	Find   string `json:"find,omitempty"`
	Word   string `json:"word,omitempty"`
	Regexp string `json:"regexp,omitempty"`
}

// A style is how a file quotes the format's own words, and the author's text.
type style struct{ word, text func(string) string }

func bare(text string) string   { return text }
func quoted(text string) string { return string(jsonscan.AppendQuoted(nil, text)) }

var inYAML, inJSON, asNamed = style{bare, quoted}, style{quoted, quoted}, style{bare, bare}

func (s style) member(name, value string) string { return s.word(name) + ": " + value }

func (s selector) in(st style) string {
	var members []string
	if s.Path != "" {
		members = append(members, st.member("path", st.text(s.Path)))
	}
	if s.Key != "" {
		members = append(members, st.member("key", st.text(s.Key)))
	}
	if s.Find != "" {
		members = append(members, st.member("find", st.word(s.Find)))
	}
	if s.Word != "" {
		members = append(members, st.member("find", "{"+st.member("words", "["+st.text(s.Word)+"]")+"}"))
	}
	if s.Regexp != "" {
		members = append(members, st.member("find", "{"+st.member("regexp", st.text(s.Regexp))+"}"))
	}
	return strings.Join(members, ", ")
}

// String spells the selector as a rulesfile.Source does.
func (s selector) String() string { return s.in(asNamed) }

// entry spells a whole entry with this selector.
func (s selector) entry(mask string, st style) string {
	return "{" + s.in(st) + ", " + st.member("with", st.word(mask)) + "}"
}

// isOpenEnded reports whether the selector can take any number of values from a reply.
func (s selector) isOpenEnded() bool { return s.Key+s.Find != "" || strings.Contains(s.Path, "*") }

// isIn reports whether an entry of the file has this selector, whatever its mask.
func (s selector) isIn(entry *rulesfile.Source) bool {
	return strings.HasPrefix(entry.Text, "{"+s.String()+", with: ")
}
