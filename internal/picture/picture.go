// Package picture masks a PNG or JPEG image: it reads the text in it, gives that to the rules, and
// paints over what they select and over what it could not read.
package picture

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"runtime"
	"time"

	"github.com/mcphook/mcphook/internal/picture/layout"
	"github.com/mcphook/mcphook/internal/picture/ocr"
)

// TimeLimit is how long a picture may take, with its wait for a turn. MCP clients give a call a minute.
const TimeLimit = 45 * time.Second

// ErrTooSlow is the error for a picture that passed the time limit.
var ErrTooSlow = fmt.Errorf("reading the image took more than %v", TimeLimit)

// turns bounds the pictures in work across the process, as each takes a core and up to 700 MB.
var turns = make(chan struct{}, min(max(runtime.GOMAXPROCS(0)/2, 1), 4))

// A Reader finds the text in a picture, as ocr.Read does.
type Reader func(ctx context.Context, img *image.RGBA) (ocr.Page, error)

// Rules says what is to be covered in the JSON documents that a picture's text was laid out as.
type Rules func(ctx context.Context, docs [][]byte) ([]Selection, error)

// A Selection is a value that a rule selected.
type Selection struct {
	Doc, Start, End int    // its bytes in the documents
	Kind            string // such as "email", if the rule has one
	Mask            string // what the rule put in its place
}

// Masked is a picture with its boxes painted.
type Masked struct {
	File     []byte // in the original's format
	Selected []int  // positions among the selections: one for each value, however many readings had it
	Unread   int    // how many areas were covered because they could not be read
}

// Mask returns a picture with boxes over what the rules select. No error holds any of its text.
func Mask(ctx context.Context, read Reader, file []byte, rules Rules) (Masked, error) {
	if err := check(file); err != nil {
		return Masked{}, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, TimeLimit, ErrTooSlow)
	defer cancel()
	select {
	case turns <- struct{}{}:
		defer func() { <-turns }()
	case <-ctx.Done():
		return Masked{}, context.Cause(ctx)
	}
	masked, err := mask(ctx, read, file, rules)
	if err != nil {
		return Masked{}, cmp.Or(context.Cause(ctx), err)
	}
	return masked, nil
}

func mask(ctx context.Context, read Reader, file []byte, rules Rules) (masked Masked, _ error) {
	img, err := decode(file)
	if err != nil {
		return masked, err
	}
	page, err := read(ctx, img)
	if err != nil {
		return masked, err
	}
	legible, unread := sortOut(page)
	docs := layout.Documents(legible)
	texts := make([][]byte, len(docs))
	for i, d := range docs {
		texts[i] = d.JSON
	}
	selections, err := rules(ctx, texts)
	if err != nil {
		return masked, err
	}
	var boxes []box
	for i := 0; i < len(selections); {
		s, pieces := joined(selections[i:], texts)
		areas := docs[s.Doc].Areas(s.Start, s.End)
		for line, area := range areas {
			b, isNew := box{Rectangle: area.Box, colour: SelectedColour}, false
			if line == 0 {
				b.captions = captions(s, areas)
			}
			if boxes, isNew = add(boxes, b); isNew && line == 0 {
				masked.Selected = append(masked.Selected, i)
			}
		}
		i += pieces
	}
	if err := paint(img, append(unread, boxes...)); err != nil {
		return masked, err
	}
	masked.Unread = len(unread)
	masked.File, err = encodeLike(file, img)
	return masked, err
}

// Below this confidence, too many letters are wrong for the rules to judge.
const legible = 60

// sortOut parts what was read from what must be covered unread.
func sortOut(page ocr.Page) (phrases []ocr.Phrase, unread []box) {
	for _, r := range page.Unread {
		unread = append(unread, box{r, UnreadColour, nil})
	}
	for _, p := range page.Phrases {
		if p.Confidence() < legible {
			if isOrnament(p.Box.Size()) {
				continue
			}
			unread = append(unread, box{p.Box, UnreadColour, nil})
		}
		phrases = append(phrases, p)
	}
	return phrases, unread
}

// isOrnament reports whether a shape could not hold two letters: it is an icon, or the edge of something.
func isOrnament(size image.Point) bool {
	const maxIcon, minWord = 72, 14
	short, long := min(size.X, size.Y), max(size.X, size.Y)
	return long < minWord || long <= maxIcon && 2*long < 3*short
}
