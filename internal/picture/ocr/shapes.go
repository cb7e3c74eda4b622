package ocr

import "image"

// A shape is a group of pixels that touch.
type shape struct {
	image.Rectangle
	pixels []int32 // good until the next shape
}

// shapes visits the groups of pixels that are edges, if kind is edge, or else of those that are not.
// Each pixel is visited once, whatever its kind.
func (m *edgeMap) shapes(kind uint8, visit func(shape)) {
	var s shape
	take := func(x, y int) {
		if f := &m.flags[y*m.width+x]; *f&(edge|visited) == kind {
			*f |= visited
			s.Min, s.Max = image.Pt(min(s.Min.X, x), min(s.Min.Y, y)), image.Pt(max(s.Max.X, x+1), max(s.Max.Y, y+1))
			s.pixels = append(s.pixels, int32(y*m.width+x))
		}
	}
	for start, f := range m.flags {
		if f&(edge|visited) != kind {
			continue
		}
		at := m.point(start)
		s = shape{image.Rectangle{at, at}, s.pixels[:0]}
		take(at.X, at.Y)
		next := 0
		for ; next < len(s.pixels); next++ { // the list grows as it is read
			m.neighbours(int(s.pixels[next]), take)
		}
		visit(s)
	}
}

func (m *edgeMap) neighbours(i int, visit func(x, y int)) {
	at := m.point(i)
	visit(max(at.X-1, 0), at.Y)
	visit(min(at.X+1, m.width-1), at.Y)
	visit(at.X, max(at.Y-1, 0))
	visit(at.X, min(at.Y+1, m.height-1))
}

// findPanels numbers the flat areas that are too large to be part of a letter: the page, and each
// button, bubble and text box on it. Other pixels get 0.
func (m *edgeMap) findPanels() []uint8 {
	panels, count := make([]uint8, len(m.flags)), 0
	m.shapes(0, func(s shape) {
		isWide := s.Dx() >= 2*minWall && 3*s.Dx() > 4*s.Dy()
		if s.Dy() > maxHeight || isWide && s.Dy() >= minWall {
			for _, i := range s.pixels {
				panels[i] = uint8(1 + count%255) // two with one number are hardly ever neighbours
			}
			count++
		}
	})
	return panels
}

// isFrame reports whether a shape is part of a border. A letter lies on one panel, and a border between two.
func (m *edgeMap) isFrame(s shape, panels []uint8) bool {
	if isBar := s.Dy() >= 2*minWall && s.Dy() >= 5*s.Dx(); isBar {
		return true
	}
	var touches [256]int
	sides, enough := 0, max(2, len(s.pixels)/12) // a word that touches a border is still a word
	for _, i := range s.pixels {
		m.neighbours(int(i), func(x, y int) {
			panel := panels[y*m.width+x]
			if touches[panel]++; panel != 0 && touches[panel] == enough {
				sides++
			}
		})
	}
	return sides > 1 || m.isFaintEnd(s)
}

// isFaintEnd reports whether a shape joins the ends of two rules, as in a text box too faint to be a panel.
func (m *edgeMap) isFaintEnd(s shape) bool {
	rulesAt := func(y int) bool { return m.count(image.Rect(s.Min.X-2, y-2, s.Max.X+2, y+2), ruled|wall, ruled) > 0 }
	return s.Dy() >= max(minWall, s.Dx()) && rulesAt(s.Min.Y) && rulesAt(s.Max.Y)
}
