package mcp

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/mcphook/mcphook/internal/json/jsonscan"
	"github.com/mcphook/mcphook/internal/text/chars"
)

// What a server that reads every file as UTF-8 makes of other charsets. No rule would find a value there, and a model still could.
var (
	ErrNULs = &Fault{"garbled_text", "the server's response holds NUL characters, as binary data does, or UTF-16 that was read as UTF-8. " +
		"It cannot be checked, so convert the source to UTF-8 text"}
	ErrMisread = &Fault{"garbled_text", "the server's response is largely U+FFFD, as when a file in GBK or another charset is read as UTF-8. " +
		"It cannot be checked, so convert the source to UTF-8 text"}
)

// spacedByNULs matches four characters of misread UTF-16, in JSON at any depth of quoting.
var spacedByNULs = regexp.MustCompile(`u0000(?:[^\\]\\+u0000){4}`)

// CheckLegible fails for text that a server has garbled.
func (p *Pieces) CheckLegible() error {
	for i, doc := range p.Docs {
		if !mayBeGarbled(jsonscan.View(doc)) {
			continue
		}
		// In data, one stray NUL is some record's own, and the rest can be read.
		text := jsonscan.View(doc)
		if kind := p.places[i].kind; kind == textPlace || kind == blobPlace {
			text = jsonscan.Unquote(text)
		}
		firstLine, _, _ := strings.Cut(text, "\n") // a table's header may be all that is not ASCII
		switch {
		case !isText([]byte(text)) || spacedByNULs.MatchString(text):
			return ErrNULs
		case isLargelyLost(text) || isLargelyLost(firstLine):
			return ErrMisread
		}
	}
	return nil
}

const replacementCharacter = string(utf8.RuneError)

var lostCharacters = strings.NewReplacer(`\ufffd`, replacementCharacter, `\uFFFD`, replacementCharacter)

func mayBeGarbled(doc string) bool {
	if chars.Contains(doc, `\u`) {
		for _, sign := range [...]string{`\u0000`, `\ufffd`, `\uFFFD`} {
			if strings.Contains(doc, sign) {
				return true
			}
		}
	}
	return chars.Contains(doc, replacementCharacter)
}

// isLargelyLost leaves room for Latin-1, which loses a letter here and there and can still be read.
func isLargelyLost(text string) bool {
	const fewest, oneIn = 4, 8
	text = lostCharacters.Replace(text)
	lost := strings.Count(text, replacementCharacter)
	return lost >= fewest && lost*oneIn >= utf8.RuneCountInString(text)
}
