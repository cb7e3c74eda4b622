package latin

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mcphook/mcphook/internal/recognise/names/model"
	"github.com/mcphook/mcphook/internal/text/chars"
)

type shape uint8

const (
	edge shape = iota // of the text
	newline
	mark // punctuation or a symbol
	number
	code    // an identifier, URL, handle or email address
	foreign // a stretch of another script
	small
	capitalised // this and those below start with a capital
	capitals
	mixed
	initial
)

// joint is what stands between a token and the one before it.
type joint uint8

const (
	glued joint = iota
	space
	hyphen
	gap // a tab or several spaces
)

// A token is a word or a mark. The dot after an initial or a title belongs to no token.
type token struct {
	start, end int
	hash       model.Hash
	entry      Entry
	shape      shape
	joint      joint
	casual     bool  // its sentence starts with a small letter
	opens      bool  // it is the first word of its sentence
	abroad     int8  // above 0 if the words before it are of another language than English, and below 0 if not
	kind       uint8 // see [Entry.kind]; this and those below are set only in and around a run
	spelling   uint8 // how much its letters are like a name's, from 0 to 10
	inPhrase   bool  // with a neighbour, it makes a listed place or brand: Sri Lanka, Wells Fargo
}

const noBreakSpace = "\u00A0"

var lineEnds = chars.NewSet("\r\n")

// lexer splits a text into tokens.
type lexer struct {
	model      model.Model
	text       string
	at         int
	joint      joint // that the last token has left for the next
	casual     bool
	inSentence bool
	abroad     int8
}

// read sets t to the next token. At the end of the text it gives t the shape edge, and returns false.
func (l *lexer) read(t *token) bool {
	text, i := l.text, l.at
	*t = token{joint: l.joint, casual: l.casual, abroad: l.abroad}
	l.joint = glued
	for blanks := 0; i < len(text); blanks++ {
		c := text[i]
		if c == noBreakSpace[0] && strings.HasPrefix(text[i:], noBreakSpace) {
			i++
		} else if c != ' ' && c != '\t' && c != '\r' {
			break
		}
		if i, t.joint = i+1, space; blanks > 0 || c == '\t' {
			t.joint = gap
		}
	}
	t.start, t.end, l.at = i, i, i
	if i == len(text) {
		return false
	}
	r, size := rune(text[i]), 1
	if r >= utf8.RuneSelf {
		r, size = chars.First(text[i:])
	}
	switch {
	case isLetter(r):
		l.word(t)
	case chars.IsDigit(r):
		l.take(t, number, l.skipCode(i+size))
		t.hash = model.Hash(min(t.end-t.start, 7))
	default:
		l.other(t, r, i+size)
	}
	return true
}

func (l *lexer) take(t *token, s shape, end int) { t.shape, t.end, l.at = s, end, end }

// other reads what starts with r, which is not a letter or digit and ends at end.
func (l *lexer) other(t *token, r rune, end int) {
	switch {
	case r == '\n':
		l.take(t, newline, lineEnds.Skip(l.text, end))
		l.inSentence = false
	case (r == '@' || r == '#' || r == '$') && l.letterAt(end):
		l.take(t, code, l.skipCode(end))
	case chars.IsHan(r):
		for end+3 <= len(l.text) && chars.StartsHan(l.text[end]) {
			end += 3
		}
		l.take(t, foreign, end)
		r, l.inSentence, l.casual = 0, true, false
	default:
		l.take(t, mark, end)
		l.inSentence = l.inSentence && r != '.' && r != '!' && r != '?'
	}
	switch r {
	case '’', '‘':
		r = '\''
	case '“', '”':
		r = '"'
	}
	t.hash = model.Hash(t.shape).Add(r)
}

func isLetter(r rune) bool {
	if r < utf8.RuneSelf {
		return uint8(r|0x20-'a') < 26
	}
	return (r < 0x370 || r>>8 == 0x1E) && (unicode.IsLetter(r) || unicode.IsMark(r))
}

func (l *lexer) letterAt(i int) bool {
	r, _ := utf8.DecodeRuneInString(l.text[i:])
	return isLetter(r)
}

// skipCode returns the end of the ASCII letters, digits and underscores at i.
func (l *lexer) skipCode(i int) int {
	for i < len(l.text) && (l.text[i]|0x20-'a' < 26 || l.text[i]-'0' < 10 || l.text[i] == '_') {
		i++
	}
	return i
}

func (l *lexer) word(t *token) {
	letters, upper := l.letters(t)
	first, _ := utf8.DecodeRuneInString(l.text[t.start:])
	switch {
	case upper == 0:
		t.shape = small
	case !unicode.IsUpper(first):
		t.shape = code
	case letters == 1:
		t.shape = initial
	case upper == 1:
		t.shape = capitalised
	case upper == letters:
		t.shape = capitals
	default:
		t.shape = mixed
	}
	t.entry = Entry(l.model.Lookup(model.LatinWords, t.hash))
	if !l.inSentence {
		l.inSentence, l.casual, t.casual, t.opens = true, upper == 0, upper == 0, true
	}
	if l.at = t.end; t.end < len(l.text) && l.text[t.end] != ' ' {
		l.wordEnding(t)
	}
	l.abroad = min(max(l.abroad+t.language(), -3), 3)
}

// language returns 1 if t is plainly a word of another language, -1 if it is plainly English, or else 0.
func (t *token) language() int8 {
	switch e := t.entry; {
	case t.shape != small, t.end-t.start < 3:
		return 0
	case e.class() == Foreign, e == 0:
		return 1
	case e.functionWord(), e.common() && e.frequency() >= 4:
		return -1
	}
	return 0
}

// letters sets the end and hash of the word that t starts, and counts its letters and its capitals.
func (l *lexer) letters(t *token) (letters, upper int) {
	text, i, hash := l.text, t.start, model.Hash(0)
	for i < len(text) {
		c := text[i]
		if c|0x20-'a' < 26 {
			hash, i, letters, upper = hash.Add(rune(c|0x20)), i+1, letters+1, upper+int(^c>>5&1)
			continue
		}
		if c < utf8.RuneSelf && c != '\'' {
			break
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		if isLetter(r) {
			hash, letters, upper = hash.Add(unicode.ToLower(r)), letters+1, upper+int(bit(unicode.IsUpper(r)))
		} else if r != '\'' && r != '’' || !l.joinsWord(i+size) {
			break
		}
		i += size
	}
	t.end, t.hash = i, hash
	return letters, upper
}

// joinsWord reports whether the letters at i, after an apostrophe, go on with the word: O'Brien and don't, but not John's.
func (l *lexer) joinsWord(i int) bool {
	if !l.letterAt(i) {
		return false
	}
	ending := l.text[i:l.skipCode(i)]
	return len(ending) > 2 || ending != "s" && ending != "S" && ending != "d" && ending != "ll" && ending != "m" && ending != "ve" && ending != "re"
}

// wordEnding deals with what is glued to the end of a word.
func (l *lexer) wordEnding(t *token) {
	rest := l.text[t.end:]
	switch c := rest[0]; {
	case c == '-' && l.letterAt(t.end+1):
		l.at, l.joint = t.end+1, hyphen
	case c == '.' && (t.shape == initial || t.entry.class() == Title && t.end-t.start <= 4):
		l.at, l.joint = t.end+1, space
	case c-'0' < 10, c == '_' && l.skipCode(t.end) > t.end+2:
		l.take(t, code, l.skipCode(t.end))
	case c == '@' && l.letterAt(t.end+1), strings.HasPrefix(rest, "://"), c == '.' && t.shape == small && l.skipCode(t.end+1) > t.end+1 && rest[1] >= 'a':
		end := t.end
		for end < len(l.text) && l.text[end] > ' ' && l.text[end] < utf8.RuneSelf && strings.IndexByte(`,;|"'<>()`, l.text[end]) < 0 {
			end++
		}
		l.take(t, code, end)
	}
	if t.shape == code {
		t.hash, t.entry = model.Hash(code).Add(rune(bit(rest[0] == '@'))), 0
	}
}
