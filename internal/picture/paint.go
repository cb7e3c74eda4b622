package picture

import (
	"image"
	"image/color"
	"image/draw"
	"slices"
	"sync"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomedium"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"github.com/mcphook/mcphook/internal/picture/ocr"
)

// The colours of the boxes, which show on light and dark pages alike.
var (
	SelectedColour = color.RGBA{0x3b, 0x1f, 0x6e, 0xff}
	UnreadColour   = color.RGBA{0x80, 0x80, 0x88, 0xff}
)

const (
	margin     = 2  // pixels around the ink, for its soft edge
	minType    = 10 // pixels; a model misreads the digits of smaller type
	maxType    = 28
	typeIndent = 3
)

var typeface = sync.OnceValues(func() (*opentype.Font, error) { return opentype.Parse(gomedium.TTF) })

// A box is a part of the picture to paint over. It shows the first of its captions that there is room for.
type box struct {
	image.Rectangle
	colour   color.RGBA
	captions []string
}

// paint fills every box before it writes in any, so that no box cuts another's caption short.
func paint(img *image.RGBA, boxes []box) error {
	face, err := typeface()
	if err != nil {
		return err
	}
	for _, b := range boxes {
		fill(img, b.Inset(-margin), b.colour)
	}
	for _, b := range boxes {
		if err := b.caption(img, face); err != nil {
			return err
		}
	}
	return nil
}

func fill(img *image.RGBA, r image.Rectangle, c color.RGBA) {
	draw.Draw(img, r, image.NewUniform(c), image.Point{}, draw.Src)
}

func (b box) caption(img *image.RGBA, typeface *opentype.Font) error {
	if len(b.captions) == 0 {
		return nil
	}
	r := b.Inset(-margin).Intersect(img.Rect)
	room := r.Dx() + blankAfter(img, r)
	for _, caption := range b.captions {
		for size := min(max(r.Dy()-5, minType+1), r.Dy(), maxType); size >= minType; size-- {
			face, err := opentype.NewFace(typeface, &opentype.FaceOptions{Size: float64(size), DPI: 72, Hinting: font.HintingVertical})
			if err != nil {
				return err
			}
			width := font.MeasureString(face, caption).Ceil() + 2*typeIndent
			if width > room {
				continue
			}
			r.Max.X = max(r.Max.X, r.Min.X+width)
			fill(img, r, b.colour)
			baseline := fixed.P(r.Min.X+typeIndent, r.Min.Y+(r.Dy()+size*2/3)/2)
			(&font.Drawer{Dst: img, Src: image.White, Face: face, Dot: baseline}).DrawString(caption)
			return nil
		}
	}
	return nil
}

// blankAfter returns how far a box can grow to the right without hiding anything.
func blankAfter(img *image.RGBA, r image.Rectangle) int {
	const clearance, noise = 4, 12
	paper := img.RGBAAt(r.Max.X, r.Min.Y)
	if paper == SelectedColour {
		return 0
	}
	x := r.Max.X
	for ; x < img.Rect.Max.X; x++ {
		for y := r.Min.Y; y < r.Max.Y; y++ {
			if ocr.Contrast(img.RGBAAt(x, y), paper) > noise {
				return max(x-r.Max.X-clearance, 0)
			}
		}
	}
	return x - r.Max.X
}

// add puts a box among others. Readings of one value give boxes that overlap: they become one, with the wider's captions.
func add(boxes []box, b box) (_ []box, isNew bool) {
	i := slices.IndexFunc(boxes, func(other box) bool { return other.Min.Y == b.Min.Y && other.Overlaps(b.Rectangle) })
	if i < 0 {
		return append(boxes, b), true
	}
	other := boxes[i]
	if b.Dx() <= other.Dx() {
		b.captions = other.captions
	}
	b.Rectangle = b.Union(other.Rectangle)
	boxes, _ = add(slices.Delete(boxes, i, i+1), b)
	return boxes, false
}
