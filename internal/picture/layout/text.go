package layout

import (
	"image"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mcphook/mcphook/internal/picture/ocr"
)

// A phrase is an ocr.Phrase as text, with the place of each character.
type phrase struct {
	ocr.Phrase
	text  string
	chars []char // one for each rune of text

	left, right, above *phrase // its nearest neighbours
	row                int
}

type char struct {
	rune
	left, right int
	confidence  int
}

func newPhrase(read ocr.Phrase) *phrase {
	p := &phrase{Phrase: read}
	var text strings.Builder
	for i, word := range read.Words {
		if i > 0 && spaced(read.Words[i-1], word) {
			text.WriteByte(' ')
			p.chars = append(p.chars, char{' ', read.Words[i-1].Right, word.Left, 100})
		}
		text.WriteString(word.Text)
		p.chars = append(p.chars, place(word)...)
	}
	p.text = text.String()
	if strings.ContainsFunc(p.text, isWide) {
		p.placeEvenly()
	}
	return p
}

// place gives each character of a word the room that it would take in either proportional or fixed-width type.
func place(word ocr.Word) []char {
	chars := spread(word.Text, word.Left, word.Right)
	for i := range chars {
		c, length := &chars[i], word.Right-word.Left
		c.left, c.right = min(c.left, word.Left+length*i/len(chars)), max(c.right, word.Left+length*(i+1)/len(chars))
		c.confidence = word.Confidence
	}
	return chars
}

// placeEvenly goes by the characters' usual widths, since tesseract places the words of a Chinese line badly.
// Its boxes still count for other letters, unless they are far too wide.
func (p *phrase) placeEvenly() {
	for i, even := range spread(p.text, p.Box.Min.X, p.Box.Max.X) {
		if c := &p.chars[i]; isWide(c.rune) || c.right-c.left > 2*p.Box.Dy() {
			c.left, c.right = even.left, even.right
		} else {
			c.left, c.right = min(c.left, even.left), max(c.right, even.right)
		}
	}
}

// spaced reports whether two words have a space between them. Tesseract parts Chinese into words, as print does not,
// and in fixed-width type it takes the room around the dot of a.com for a space.
func spaced(a, b ocr.Word) bool {
	last, _ := utf8.DecodeLastRuneInString(a.Text)
	first, _ := utf8.DecodeRuneInString(b.Text)
	isJoint := last == '@' || len(b.Text) > 1 && first == '.' && b.Left-a.Right < (b.Right-b.Left)/len(b.Text)
	return !isJoint && !isWide(last) && !isWide(first)
}

func isWide(r rune) bool { return r >= '\u2e80' }

// spread shares the room between left and right among the characters of text, by their usual widths.
func spread(text string, left, right int) []char {
	total := 0
	for _, r := range text {
		total += width(r)
	}
	var chars []char
	before := 0
	for _, r := range text {
		after := before + width(r)
		chars = append(chars, char{rune: r, left: left + (right-left)*before/total, right: left + (right-left)*after/total})
		before = after
	}
	return chars
}

// width is in hundredths of the type's size.
func width(r rune) int {
	switch {
	case isWide(r), strings.ContainsRune("@mwMW", r):
		return 95
	case strings.ContainsRune(" .,:;!'|()[]iljtfI-/", r):
		return 30
	case unicode.IsUpper(r):
		return 66
	}
	return 54
}

// area returns the box of the characters from first up to end. It takes in the phrase's ends if they
// are mere signs, such as a + that was read apart from its number.
func (p *phrase) area(first, end int) image.Rectangle {
	isText := func(c char) bool { return unicode.IsLetter(c.rune) || unicode.IsDigit(c.rune) }
	box := p.Box
	if slices.ContainsFunc(p.chars[:first], isText) {
		box.Min.X = max(box.Min.X, p.chars[first].left-p.slack(p.chars[first-1]))
	}
	if slices.ContainsFunc(p.chars[end:], isText) {
		box.Max.X = min(box.Max.X, p.chars[end-1].right+p.slack(p.chars[end]))
	}
	return box
}

// slack is the room for error at an end of a selection. Only the ends of English words are known exactly.
func (p *phrase) slack(outside char) int {
	if outside.rune == ' ' && !strings.ContainsFunc(p.text, isWide) {
		return 1
	}
	return p.Box.Dy() / 3
}

// halves parts the phrase at its widest gap, if that is wider than a space, as between a label and its field.
func (p *phrase) halves() (first, second *phrase) {
	at, widest := 0, 2*p.Box.Dy()/3
	for i := 1; i < len(p.Words); i++ {
		before := p.Words[i-1]
		if strings.ContainsFunc(before.Text, isWide) {
			before.Right = before.Left + p.Box.Dy()*utf8.RuneCountInString(before.Text)*5/6
		}
		if gap := p.Words[i].Left - before.Right; gap > widest {
			at, widest = i, gap
		}
	}
	if at == 0 {
		return nil, nil
	}
	value := p.Box
	value.Min.X = p.Words[at].Left - widest/2
	return newPhrase(ocr.Phrase{Box: p.Box, Words: p.Words[:at]}), newPhrase(ocr.Phrase{Box: value, Words: p.Words[at:]})
}

// mayLabel reports whether the phrase could name a value: a few words, with hardly any digits.
func (p *phrase) mayLabel() bool {
	var letters, digits int
	for _, r := range p.text {
		switch {
		case unicode.IsLetter(r):
			letters++
		case unicode.IsDigit(r):
			digits++
		}
	}
	isShort := len(p.chars) <= 48 && strings.Count(p.text, " ") < 6 && letters >= 2
	return isShort && digits <= 1 && !strings.Contains(p.text, "@")
}

// alike reports whether two phrases are printed in the same colours and weight.
func alike(a, b *phrase) bool {
	p, q := a.Style, b.Style
	return ocr.Contrast(p.Ink, q.Ink) <= 36 && ocr.Contrast(p.Paper, q.Paper) <= 4 &&
		max(p.Stroke, q.Stroke) <= 1.22*min(p.Stroke, q.Stroke)
}
