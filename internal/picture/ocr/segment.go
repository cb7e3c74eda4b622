package ocr

import (
	"cmp"
	"context"
	"errors"
	"image"
	"slices"
)

const (
	minHeight = 6   // pixels; no one reads smaller type
	maxHeight = 140 // pixels; a taller shape is a drawing or a photograph
	maxShapes = 200_000
)

// ErrTooBusy is the error for a picture with more on it than could be read in time.
var ErrTooBusy = errors.New("it holds too much text or detail to read")

// segment finds the boxes that look like a stretch of one line of text, and the areas that cannot be
// read. Tesseract's own search is made for paper, so it is given single lines.
func segment(ctx context.Context, m *edgeMap) (lines, unread []image.Rectangle, err error) {
	panels := m.findPanels()
	m.eraseRules()
	var shapes []image.Rectangle
	m.shapes(edge, func(s shape) {
		switch {
		case s.Dy() > maxHeight:
			if s.Dx() >= 2*minHeight && 5*len(s.pixels) > s.Dx()*s.Dy() {
				unread = append(unread, s.Rectangle) // a photograph
			}
		case len(shapes) <= maxShapes && !m.isFrame(s, panels):
			shapes = append(shapes, s.Rectangle)
		}
	})
	if len(shapes) > maxShapes {
		return nil, nil, ErrTooBusy
	}
	words := gather(ctx, shapes, func(a, b image.Rectangle) bool { return sameWord(a, b) && !m.parted(a, b) })
	lines = gather(ctx, words, func(a, b image.Rectangle) bool { return samePhrase(a, b) && !m.parted(a, b) })
	unread = append(unread, sideways(ctx, lines)...)
	lines = slices.DeleteFunc(lines, func(r image.Rectangle) bool { return r.Dy() < minHeight || r.Dx() < minHeight })
	return lines, unread, ctx.Err()
}

// sideways finds text that runs up or down, as letters that are stacked more closely than lines are.
func sideways(ctx context.Context, lines []image.Rectangle) (found []image.Rectangle) {
	turn := func(r image.Rectangle) image.Rectangle { return image.Rect(r.Min.Y, r.Min.X, r.Max.Y, r.Max.X) }
	var letters []image.Rectangle
	for _, r := range lines {
		if r.Dx() >= minHeight && r.Dx() <= 4*r.Dy() && r.Dx() < minRule {
			letters = append(letters, turn(r))
		}
	}
	for _, word := range gather(ctx, letters, func(a, b image.Rectangle) bool { return overlapY(a, b) > 0 && overlapX(a, b) >= -2 }) {
		if word.Dx() >= max(3*word.Dy(), 2*minWall) {
			found = append(found, turn(word))
		}
	}
	return found
}

// gather merges boxes, from left to right, until no two belong together.
func gather(ctx context.Context, boxes []image.Rectangle, together func(left, right image.Rectangle) bool) []image.Rectangle {
	for {
		slices.SortFunc(boxes, func(a, b image.Rectangle) int { return cmp.Or(a.Min.X-b.Min.X, a.Min.Y-b.Min.Y) })
		var open, closed []image.Rectangle
		for _, box := range boxes {
			if ctx.Err() != nil {
				return nil
			}
			merged, kept := false, open[:0]
			for _, o := range open {
				if box.Min.X-o.Max.X > max(2*o.Dy(), minRule) {
					closed = append(closed, o)
					continue
				}
				if !merged && overlapY(o, box) > -maxHeight/10 && together(o, box) {
					o, merged = o.Union(box), true
				}
				kept = append(kept, o)
			}
			if open = kept; !merged {
				open = append(open, box)
			}
		}
		if len(open)+len(closed) == len(boxes) {
			return boxes
		}
		boxes = slices.Concat(closed, open)
	}
}

func overlapX(a, b image.Rectangle) int { return min(a.Max.X, b.Max.X) - max(a.Min.X, b.Min.X) }
func overlapY(a, b image.Rectangle) int { return min(a.Max.Y, b.Max.Y) - max(a.Min.Y, b.Min.Y) }

func byHeight(a, b image.Rectangle) (short, tall image.Rectangle) {
	if a.Dy() > b.Dy() {
		return b, a
	}
	return a, b
}

func sameWord(a, b image.Rectangle) bool {
	short, tall := byHeight(a, b)
	if 2*overlapY(a, b) >= short.Dy() {
		return -overlapX(a, b) <= max(2, min(short.Dy(), tall.Dy()/2)/3)
	}
	// The dot of an i, an accent, an underscore, or the top stroke of 李.
	isMark := 5*short.Dy() <= 2*tall.Dy() && short.Dx() <= 2*tall.Dy()
	return isMark && overlapX(a, b) >= -1 && -overlapY(a, b) <= tall.Dy()/8
}

func samePhrase(a, b image.Rectangle) bool {
	short, tall := byHeight(a, b)
	if 2*overlapY(a, b) < short.Dy() {
		return false
	}
	// A portrait beside a name would also take in the line below the name.
	isPortrait := tall.Dy() > 2*short.Dy() && tall.Dx() < 2*tall.Dy()
	if isPortrait && short.Dy() > minHeight+1 && short.Dx() > short.Dy() {
		return false
	}
	return -overlapX(a, b) <= min(tall.Dy(), max(3*short.Dy()/2, 14))
}

// parted reports whether a border runs between two boxes on one line.
func (m *edgeMap) parted(left, right image.Rectangle) bool {
	y := (max(left.Min.Y, right.Min.Y) + min(left.Max.Y, right.Max.Y)) / 2
	return left.Max.X < right.Min.X && m.count(image.Rect(left.Max.X, y, right.Min.X, y+1), wall, wall) > 0
}
