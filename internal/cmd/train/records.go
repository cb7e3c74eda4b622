package main

import (
	"embed"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/mcphook/mcphook/internal/recognise/lexicon"
	"github.com/mcphook/mcphook/internal/recognise/scorer"
)

// The files in records/ are what the scorer learns from. Under the heading of its source, each line is a record:
//
//	40* order.buyer name:name mobile:phone=1########## city={town} gender
//
// That is how often to use it, if more than once; the path to it; and its members. A member with a kind
// is personal, one with only a pattern is harmless, and a bare one is just a neighbour. Paths, keys and patterns
// are items of the grammar, with a few more signs: · is a space, # a digit, {@person} an entry of that section
// of the lexicon, $ one made-up word throughout the record, and the key * is no label.
//
// The path "-" is the root. With the path "*", the members could be anywhere: each is put in a public record.
//
//go:embed records
var recordFiles embed.FS

type record struct {
	source  string
	setting scorer.Setting
	times   int
	path    string
	members []member
}

type member struct {
	key, pattern string // there is no pattern if it is just a neighbour
	kind         lexicon.Kind
}

var kindNames = strings.Fields("none phone email address name id bank secret birthdate handle plate location device")

func readRecords() (records []record, _ error) {
	files, _ := fs.Glob(recordFiles, "records/*.txt")
	for _, file := range files {
		content, _ := recordFiles.ReadFile(file)
		source := ""
		for line := range strings.Lines(string(content)) {
			switch line = strings.TrimSpace(line); {
			case line == "" || line[0] == '#':
			case line[0] == '[':
				source = strings.Trim(line, "[]")
			default:
				r, err := parseRecord(source, strings.Split(line, " "))
				if err != nil {
					return nil, fmt.Errorf("%s: %w", file, err)
				}
				records = append(records, r)
			}
		}
	}
	return records, nil
}

func parseRecord(source string, fields []string) (record, error) {
	r := record{source: source, times: 1}
	if strings.HasSuffix(source, ", in code") {
		r.setting = scorer.Code
	} else if strings.HasSuffix(source, ", in a sentence") {
		r.setting = scorer.Sentence
	}
	if times, err := strconv.Atoi(strings.TrimSuffix(fields[0], "*")); err == nil {
		r.times, fields = times, fields[1:]
	}
	r.path = strings.TrimPrefix(fields[0], "-")
	for _, field := range fields[1:] {
		field, pattern, _ := strings.Cut(strings.ReplaceAll(field, "·", " "), "=")
		slots := strings.LastIndexByte(field, '}') + 1 // a slot may have a colon too
		key, kindName, personal := strings.Cut(field[slots:], ":")
		m := member{key: strings.TrimPrefix(field[:slots]+key, "*"), pattern: pattern}
		if personal {
			kind := slices.Index(kindNames, kindName)
			if kind < 0 {
				return r, fmt.Errorf("%s has no such kind", field)
			}
			m.kind = lexicon.Kind(kind)
			if pattern == "" {
				m.pattern = "{" + kindName + " value}"
			}
		}
		r.members = append(r.members, m)
	}
	return r, nil
}

// addRecordSlots lets the grammar draw the lexicon's words, and values that look random.
func addRecordSlots(g *grammar) {
	r := g.random
	for entry, traits := range lexicon.Entries {
		list := "@"
		if lexicon.Parse(entry).IsTentative() {
			list = "@tentative "
		}
		list += traits.Sections()[0]
		g.lists[list] = append(g.lists[list], entry)
	}
	letters := func(alphabet string, n int) string {
		text := make([]byte, n)
		for i := range text {
			text[i] = alphabet[r.below(len(alphabet))]
		}
		return string(text)
	}
	const hex, base36 = "0123456789abcdef", "0123456789abcdefghijklmnopqrstuvwxyz"
	g.slots["listed place"] = func() string { return cases.Title(language.Und).String(strings.ReplaceAll(g.draw("@place"), "_", " ")) }
	g.slots["byte"] = func() string { return letters(hex, 2) }
	g.slots["hex"] = func() string { return letters(hex, [...]int{12, 16, 19, 24, 32, 32, 40, 64}[r.below(8)]) }
	g.slots["random"] = func() string {
		return letters(r.among([]string{base36, base36 + strings.ToUpper(base36[10:]), base36 + strings.ToUpper(base36[10:])}), 10+r.below(34))
	}
	g.slots["uuid"] = func() string {
		return strings.Join([]string{letters(hex, 8), letters(hex, 4), letters(hex, 4), letters(hex, 4), letters(hex, 12)}, "-")
	}
}

// value makes up a value to a pattern.
func (g *grammar) value(pattern string) string {
	return strings.Map(func(r rune) rune {
		switch r {
		case '#':
			return '0' + rune(g.random.below(10))
		case '‹', '›':
			return -1
		}
		return r
	}, g.expand(pattern))
}
