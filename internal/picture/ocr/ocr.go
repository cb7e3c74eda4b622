// Package ocr finds the text in a screenshot, and reads it with the tesseract program.
package ocr

import (
	"context"
	"image"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Page is what was found in a picture.
type Page struct {
	Phrases []Phrase
	// Unread are photographs, text that runs up or down, and lines that could not be told apart.
	Unread []image.Rectangle
}

// A Phrase is a stretch of one line with no wide gap in it, such as a cell, a label or a line of prose.
// It has no words if none could be made out.
type Phrase struct {
	Box   image.Rectangle
	Words []Word
	// Also has the long words of an English reading that lost to a Chinese one, which often misreads an @.
	Also  []Word
	Style Style
}

// A Word is what tesseract took for one. In Chinese that is a character or a few.
type Word struct {
	Text        string
	Left, Right int
	Confidence  int // from 0 to 100
}

const (
	sure             = 88 // a reading this confident is not tried in another language
	tallestForStroke = 36
	longWord         = 8
	maxStripPixels   = 96 << 20 // about 150,000 letters
)

// Read finds and reads the text in img, whose bounds must start at the origin.
func Read(ctx context.Context, img *image.RGBA) (Page, error) {
	t, err := find(ctx)
	if err != nil {
		return Page{}, err
	}
	return t.readPage(ctx, img)
}

func (t *tesseract) readPage(ctx context.Context, img *image.RGBA) (Page, error) {
	edges := findEdges(img)
	boxes, unread, err := segment(ctx, edges)
	if err != nil {
		return Page{}, err
	}
	page := Page{Phrases: make([]Phrase, len(boxes)), Unread: unread}
	strips, pixels := make([]strip, len(boxes)), 0
	for i, box := range boxes {
		strips[i], page.Phrases[i] = edges.cut(box)
		// Several lines that ran together would be read as a sign or two, and with confidence.
		if p := page.Phrases[i]; float64(p.Box.Dy()) > tallestForStroke*p.Style.Stroke {
			page.Unread = append(page.Unread, box)
		}
		if pixels += len(strips[i].Pix); pixels > maxStripPixels {
			return Page{}, ErrTooBusy
		}
	}
	passes := []pass{{english, oneLine, Phrase.isBlank}, {english, rawLine, Phrase.isBlank}, {chinese, oneLine, Phrase.isDoubtful}}
	for _, p := range passes {
		if err := t.improve(ctx, page.Phrases, strips, p); err != nil {
			return Page{}, err
		}
	}
	return page, nil
}

// A pass is one run of tesseract, on the phrases that still need it.
type pass struct {
	language, mode string
	needed         func(Phrase) bool
}

// improve reads phrases again, and keeps the better reading of each.
func (t *tesseract) improve(ctx context.Context, phrases []Phrase, strips []strip, p pass) error {
	var doubtful []*Phrase
	var theirs []strip
	for i := range phrases {
		if p.needed(phrases[i]) {
			doubtful, theirs = append(doubtful, &phrases[i]), append(theirs, strips[i])
		}
	}
	readings, err := t.read(ctx, theirs, p.language, p.mode)
	for i, words := range readings {
		if again := (Phrase{Words: words}); again.merit() > doubtful[i].merit() {
			doubtful[i].Also = slices.DeleteFunc(doubtful[i].Words, func(w Word) bool { return len(w.Text) < longWord })
			doubtful[i].Words = words
		}
	}
	return err
}

func (p Phrase) isBlank() bool { return len(p.Words) == 0 }

// merit ranks two readings of a phrase. English makes confident nonsense of Chinese, and Chinese
// misspells English, so the Chinese reading wins only by characters that it is sure of.
func (p Phrase) merit() int {
	characters, best := 0, 0
	for _, w := range p.Words {
		for _, r := range w.Text {
			if unicode.Is(unicode.Han, r) {
				characters, best = characters+1, max(best, w.Confidence)
			}
		}
	}
	if characters >= 2 && best >= 80 { // one alone may be a + read as 十
		return p.Confidence() + 30
	}
	return p.Confidence()
}

// Confidence is the mean over the phrase's characters, from 0 to 100.
func (p Phrase) Confidence() int {
	sum, count := 0, 0
	for _, w := range p.Words {
		n := utf8.RuneCountInString(w.Text)
		sum, count = sum+n*w.Confidence, count+n
	}
	return sum / max(count, 1)
}

// isDoubtful also holds for a few capitals, which is what English confidently makes of Chinese: 护照号 is "PRS".
func (p Phrase) isDoubtful() bool {
	return p.isBlank() || slices.ContainsFunc(p.Words, func(w Word) bool {
		isCapitals := w.Text == strings.ToUpper(w.Text) && strings.ContainsFunc(w.Text, unicode.IsUpper)
		return w.Confidence < sure || isCapitals && len(w.Text) < longWord
	})
}
