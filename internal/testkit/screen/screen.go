// Package screen draws small screenshots for tests, and says what became of their words.
package screen

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"os/exec"
	"strings"
	"testing"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"github.com/mcphook/mcphook/internal/testkit/expect"
)

const size, lineHeight, columnWidth, border = 16, 30, 200, 20

// NeedTesseract skips the test if tesseract is not installed.
func NeedTesseract(t testing.TB) {
	t.Helper()
	if languages, _ := exec.CommandContext(t.Context(), "tesseract", "--list-langs").Output(); !bytes.Contains(languages, []byte("chi_sim")) {
		t.Skip("tesseract with chi_sim is not on PATH, so pictures are not tested")
	}
}

// A Screen is lines of text, drawn.
type Screen struct {
	Image *image.RGBA
	face  font.Face
	lines []string
}

// New draws lines, in which a tab starts the next of four columns.
func New(ink, paper color.Color, lines ...string) *Screen {
	face := expect.Must(opentype.NewFace(expect.Must(opentype.Parse(goregular.TTF)), &opentype.FaceOptions{Size: size, DPI: 72}))
	s := &Screen{image.NewRGBA(image.Rect(0, 0, 4*columnWidth, 2*border+len(lines)*lineHeight)), face, lines}
	draw.Draw(s.Image, s.Image.Rect, image.NewUniform(paper), image.Point{}, draw.Src)
	for row, line := range lines {
		for column, cell := range strings.Split(line, "\t") {
			(&font.Drawer{Dst: s.Image, Src: image.NewUniform(ink), Face: face, Dot: origin(row, column)}).DrawString(cell)
		}
	}
	return s
}

func origin(row, column int) fixed.Point26_6 {
	return fixed.P(border+column*columnWidth, border+size+row*lineHeight)
}

// PNG returns the screen as a file.
func (s *Screen) PNG() []byte {
	var file bytes.Buffer
	_ = png.Encode(&file, s.Image) // a buffer takes any write
	return file.Bytes()
}

// Place returns the box of the first copy of text.
func (s *Screen) Place(text string) image.Rectangle {
	for row, line := range s.lines {
		for column, cell := range strings.Split(line, "\t") {
			if before, _, found := strings.Cut(cell, text); found {
				b, _ := font.BoundString(s.face, text)
				b = b.Add(origin(row, column)).Add(fixed.Point26_6{X: font.MeasureString(s.face, before)})
				return image.Rect(b.Min.X.Round(), b.Min.Y.Round(), b.Max.X.Round(), b.Max.Y.Round())
			}
		}
	}
	panic("the screen does not show " + text)
}

// Fate says whether text is "covered", "unchanged" or "partly covered" in a PNG made from the screen.
func (s *Screen) Fate(file []byte, text string) string {
	after, r := expect.Must(png.Decode(bytes.NewReader(file))), s.Place(text)
	same := 0
	for x := r.Min.X; x < r.Max.X; x++ {
		isSame := true
		for y := r.Min.Y; y < r.Max.Y; y++ {
			isSame = isSame && color.RGBAModel.Convert(after.At(x, y)) == s.Image.At(x, y)
		}
		if isSame {
			same++
		}
	}
	switch same {
	case 0:
		return "covered"
	case r.Dx():
		return "unchanged"
	}
	return "partly covered"
}
