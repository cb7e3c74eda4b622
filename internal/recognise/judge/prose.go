package judge

import (
	"strings"
	"unicode/utf8"

	"github.com/mcphook/mcphook/internal/text/chars"
)

// Names, addresses and labels in sentences are costly to look for, and only people's words hold them.
// So they are looked for in passages: the stretches of words between a text's keys, tags and cells.

var passageEnds, quoteMarks = chars.NewSet("=<>|\t\n"), chars.NewSet("> ")

// searchWords searches the passages of text[start:end].
func (j *Judge) searchWords(start, end int) {
	if !j.query.Labels && j.shapes&(Street|ProseName) == 0 {
		return
	}
	text := j.text[start:end]
	for from, to := nextPassage(text, 0); from < len(text); from, to = nextPassage(text, to) {
		j.searchModel(start+from, start+to, Street)
		if j.query.Labels {
			j.sentences(start+from, start+to)
		}
		if j.shapes&ProseName != 0 && (nameStarts.Find(text[:to], from) < to || isCasual(text[from:to])) {
			j.fragment = !isProse(text[from:to])
			if !j.fragment || j.amidProse {
				j.searchModel(start+from, start+to, ProseName)
			}
		}
	}
}

// nextPassage returns the first passage of text from i on. It goes on over the lines below that have words too.
func nextPassage(text string, i int) (start, end int) {
	word := nextWords(text, i)
	start, end = word, passageEnds.Find(text, word)
	for start > i && word < len(text) && !passageEnds[text[start-1]] {
		start--
	}
	for byteAt(text, end) == '\n' {
		line := quoteMarks.Skip(text, end+1)
		next := passageEnds.Find(text, line)
		withMark := text[:min(next+1, len(text))] // an = makes the last word a key
		if nextWords(withMark, end+1) >= next && next > line+len("\r") {
			break
		}
		end = next
	}
	return start, end
}

const nameLeads = chars.Upper + "\xC3\xC4\xC5\xD0" + chars.HanLeads // capitals, accents, Cyrillic and Chinese

var nameStarts = chars.NewSet(nameLeads)

// wordSigns are the pairs of bytes at which a sign may be.
var wordSigns = chars.NewPairs(
	[2]string{nameLeads[len(chars.Upper):], chars.AllBut("")},
	[2]string{chars.Upper + " ", chars.Lower},
	[2]string{" ", chars.Upper + chars.Digits + "*"},
)

// nextWords returns the first sign from i on that text is people's words, or len(text).
func nextWords(text string, i int) int {
	for i = wordSigns.Find(text, i); i < len(text) && !isWordSign(text, i); {
		i = wordSigns.Find(text, i+1)
	}
	return i
}

// isWordSign is true at Chinese, an accent, a word in small letters after a space, a capitalised word, and capitals
// beside a short number. A key is no word.
func isWordSign(text string, i int) bool {
	switch c, next := text[i], byteAt(text, i+1); {
	case c >= utf8.RuneSelf:
		return nameStarts[c]
	case chars.IsLower(next) && (c == ' ' || chars.IsUpper(c) && !chars.IsAlnum(byteAt(text, i-1))):
		return byteAt(text, keyBytes.Skip(text, i+1)) != '='
	case c != ' ':
		return false
	case chars.IsUpper(next) && endsInShortNumber(text[:i]):
		return true
	default:
		return chars.IsUpper(byteAt(text, i-1)) && chars.IsUpper(byteAt(text, i-2)) && (chars.IsAlnum(next) || next == '*')
	}
}

var keyBytes = chars.NewSet(chars.Upper + chars.Lower + "_")

// endsInShortNumber is true of a house number, and false of a time.
func endsInShortNumber(text string) bool {
	start := chars.Decimal.SkipBack(text, len(text))
	return start < len(text) && len(text)-start <= 6 && !chars.OneOf(rune(byteAt(text, start-1)), ":.") && !chars.IsDigit(byteAt(text, start-2))
}

// isProse reports whether text is more than a title or a name: it has a word in small letters after another word,
// several lines, a quotation, a remark, a run of Chinese, or a phone number.
func isProse(text string) bool {
	han, digits := 0, 0
	for i, c := range []byte(text) {
		switch {
		case c == '\n', c == ' ' && i > 0 && (chars.IsLower(byteAt(text, i+1)) || text[i-1] == ',' || startsSmallCyrillic(text[i+1:]) || chars.OneOf(rune(byteAt(text, i+1)), `"(-/&`)):
			return true
		case chars.IsDigit(c), c == '*':
			digits++
		case c >= 0xE3:
			han++
		}
	}
	return han >= 4 || digits >= 10 && digits < 14 && strings.Contains(text, " ")
}

func startsSmallCyrillic(text string) bool {
	return byteAt(text, 0) == 0xD1 || byteAt(text, 0) == 0xD0 && byteAt(text, 1) >= 0xB0
}

// isCasual reports whether a passage with no capitals is as long as a sentence, as one from a chat or a transcript is.
func isCasual(passage string) bool { return strings.Count(passage, " ") >= 6 }
