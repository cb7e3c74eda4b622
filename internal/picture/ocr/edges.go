package ocr

import (
	"image"
	"image/color"
)

// What a pixel can be, as bits.
const (
	edge  = 1 << iota // it differs from the pixel to its right or the one below it
	ruled             // it is part of a border or an underline
	wall              // it is part of an upright border, which parts two cells
	visited
)

const (
	minContrast     = 30 // of 255; less is taken for a tint or for JPEG noise
	minRuleContrast = 10 // lower, or JPEG would break a faint border into specks
	minRule         = 44 // pixels; no stroke of a letter in running text is as long
	minWall         = 14 // pixels, for an upright line that is joined to a rule
)

// An edgeMap marks where a picture's colour changes. Edges show letters whether they are dark on
// light or light on dark, and one page often has both.
type edgeMap struct {
	img           *image.RGBA
	width, height int
	flags         []uint8
}

func findEdges(img *image.RGBA) *edgeMap {
	m := &edgeMap{img: img, width: img.Rect.Dx(), height: img.Rect.Dy()}
	m.flags = make([]uint8, m.width*m.height)
	for y := range m.height {
		for x := range m.width {
			i := y*m.width + x
			right, below := y*m.width+min(x+1, m.width-1), min(y+1, m.height-1)*m.width+x
			if max(m.contrast(i, right), m.contrast(i, below)) >= minContrast {
				m.flags[i] = edge
			}
		}
	}
	return m
}

func (m *edgeMap) colour(i int) color.RGBA {
	p := m.img.Pix[4*i : 4*i+3]
	return color.RGBA{p[0], p[1], p[2], 255}
}

func (m *edgeMap) contrast(i, j int) int { return Contrast(m.colour(i), m.colour(j)) }

// Contrast is the largest difference between two colours in any channel, from 0 to 255.
func Contrast(a, b color.RGBA) int {
	apart := func(p, q uint8) uint8 { return max(p, q) - min(p, q) }
	return int(max(apart(a.R, b.R), apart(a.G, b.G), apart(a.B, b.B)))
}

// eraseRules takes out borders and underlines, which would join the letters that touch them into one shape.
func (m *edgeMap) eraseRules() {
	for y := range m.height - 1 {
		m.straightRuns(y*m.width, 1, m.width, m.width, func(first, length int) {
			if length >= minRule {
				m.mark(first, 1, length, ruled)
			}
		})
	}
	for x := range m.width - 1 {
		m.straightRuns(x, m.width, m.height, 1, func(first, length int) {
			if length >= minRule || length >= minWall && m.joinsRules(first, first+(length-1)*m.width) {
				m.mark(first, m.width, length, ruled|wall)
			}
		})
	}
	for i, f := range m.flags {
		if f&ruled != 0 {
			m.flags[i] &^= edge
		}
	}
}

// straightRuns visits each stretch of a row or column along which an edge keeps its two colours.
func (m *edgeMap) straightRuns(start, step, count, across int, visit func(first, length int)) {
	first, length := start, 0
	for n := range count {
		i := start + n*step
		isEdge := m.contrast(i, i+across) >= minRuleContrast
		if length > 0 && (!isEdge || max(m.contrast(i, first), m.contrast(i+across, first+across)) >= minContrast) {
			visit(first, length)
			length = 0
		}
		if isEdge {
			if length == 0 {
				first = i
			}
			length++
		}
	}
	if length > 0 {
		visit(first, length)
	}
}

// joinsRules reports whether an upright line has a rule at both ends, as the side of a cell has.
func (m *edgeMap) joinsRules(top, bottom int) bool {
	near := func(i int) bool {
		const reach = 3
		at := m.point(i)
		return m.count(image.Rectangle{at, at}.Inset(-reach), ruled|wall, ruled) > 0
	}
	return near(top) && near(bottom)
}

func (m *edgeMap) mark(first, step, length int, flags uint8) {
	for n := range length {
		m.flags[first+n*step] |= flags
	}
}

// count returns how many pixels in r have exactly the wanted bits among those of mask.
func (m *edgeMap) count(r image.Rectangle, mask, want uint8) (n int) {
	r = r.Intersect(m.img.Rect)
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for _, f := range m.flags[y*m.width+r.Min.X : y*m.width+r.Max.X] {
			if f&mask == want {
				n++
			}
		}
	}
	return n
}

func (m *edgeMap) point(i int) image.Point { return image.Pt(i%m.width, i/m.width) }
