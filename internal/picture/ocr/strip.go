package ocr

import (
	"image"
	"image/color"

	"golang.org/x/image/draw"
)

const (
	stripHeight = 34 // pixels of type, which is about what tesseract was trained on
	stripMargin = 10
	faint       = 56 // of 255
)

// Style is how a phrase is printed. Labels are mostly printed otherwise than their values.
type Style struct {
	Ink, Paper color.RGBA
	Stroke     float64 // the mean thickness of its strokes, in pixels
}

// A strip is one phrase redrawn for tesseract: black on white, and at a size that it reads well.
type strip struct {
	*image.Gray
	from  image.Rectangle
	scale float64
}

// x maps a position in the strip back to the picture.
func (s strip) x(inStrip int) int {
	return s.from.Min.X + int(float64(inStrip-stripMargin)/s.scale+0.5)
}

// colours returns the commonest colour in a box, and the one farthest from it.
func (m *edgeMap) colours(box image.Rectangle) (paper, ink color.RGBA) {
	counts, most := map[color.RGBA]int{}, 0
	m.eachPixel(box.Inset(-2), func(_, _ int, c color.RGBA) {
		if counts[c]++; counts[c] > most {
			paper, most = c, counts[c]
		}
	})
	ink = paper
	m.eachPixel(box, func(_, _ int, c color.RGBA) {
		if distance(c, paper) > distance(ink, paper) {
			ink = c
		}
	})
	return paper, ink
}

func (m *edgeMap) eachPixel(box image.Rectangle, visit func(x, y int, c color.RGBA)) {
	box = box.Intersect(m.img.Rect)
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			if i := y*m.width + x; m.flags[i]&ruled == 0 {
				visit(x, y, m.colour(i))
			}
		}
	}
}

// cut redraws what is in a box, without the rules that cross it. The phrase has no words yet.
func (m *edgeMap) cut(box image.Rectangle) (strip, Phrase) {
	paper, ink := m.colours(box)
	plain, full := whitePage(box.Inset(-1)), max(distance(ink, paper), 1)
	var inked image.Rectangle
	m.eachPixel(plain.Rect, func(x, y int, c color.RGBA) {
		darkness := min(255, 255*distance(c, paper)/full)
		plain.SetGray(x, y, color.Gray{uint8(255 - darkness)})
		if darkness > faint {
			inked = inked.Union(image.Rect(x, y-1, x+1, y+1))
		}
	})
	// JPEG's ripples, or a faint border, would make the type seem larger than it is.
	if inked.Dy() >= minHeight {
		box.Min.Y, box.Max.Y = max(box.Min.Y, inked.Min.Y), min(box.Max.Y, inked.Max.Y)
	}
	from := box.Inset(-1)
	s := strip{from: from, scale: stripHeight / float64(box.Dy())}
	inner := image.Rect(0, 0, int(float64(from.Dx())*s.scale), int(float64(from.Dy())*s.scale)).Add(image.Pt(stripMargin, stripMargin))
	s.Gray = whitePage(inner.Inset(-stripMargin))
	// x/image scales quickly only into RGBA.
	scaled := image.NewRGBA(inner)
	draw.CatmullRom.Scale(scaled, inner, plain, from, draw.Src, nil)
	for y := inner.Min.Y; y < inner.Max.Y; y++ {
		for x := inner.Min.X; x < inner.Max.X; x++ {
			s.SetGray(x, y, color.Gray{scaled.RGBAAt(x, y).R})
		}
	}
	return s, Phrase{Box: box, Style: Style{Ink: ink, Paper: paper, Stroke: stroke(plain)}}
}

// distance weighs the channels as the eye does, since JPEG keeps brightness sharp and smears colour.
func distance(a, b color.RGBA) int {
	apart := func(p, q uint8) int { return int(max(p, q) - min(p, q)) }
	return 3*apart(a.R, b.R) + 6*apart(a.G, b.G) + apart(a.B, b.B)
}

func whitePage(r image.Rectangle) *image.Gray {
	page := image.NewGray(r)
	for i := range page.Pix {
		page.Pix[i] = 255
	}
	return page
}

// stroke divides the ink's area by half the length of its outline.
func stroke(page *image.Gray) float64 {
	area, outline := 0, 1
	for i := range len(page.Pix) - page.Stride {
		here := int(page.Pix[i])
		area += 255 - here
		outline += abs(here-int(page.Pix[i+1])) + abs(here-int(page.Pix[i+page.Stride]))
	}
	return 2 * float64(area) / float64(outline)
}

func abs(n int) int { return max(n, -n) }
