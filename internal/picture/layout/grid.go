package layout

import (
	"cmp"
	"image"
	"slices"
)

// A grid is a page's phrases in rows, each from left to right.
type grid [][]*phrase

func middle(r image.Rectangle) int      { return (r.Min.Y + r.Max.Y) / 2 }
func overlapX(a, b image.Rectangle) int { return min(a.Max.X, b.Max.X) - max(a.Min.X, b.Min.X) }
func overlapY(a, b image.Rectangle) int { return min(a.Max.Y, b.Max.Y) - max(a.Min.Y, b.Min.Y) }

func newGrid(phrases []*phrase) (g grid) {
	slices.SortStableFunc(phrases, func(a, b *phrase) int { return cmp.Compare(middle(a.Box), middle(b.Box)) })
	for _, p := range phrases {
		if last := len(g) - 1; last < 0 || middle(p.Box)-middle(g[last][0].Box) > min(p.Box.Dy(), g[last][0].Box.Dy())/2 {
			g = append(g, nil)
		}
		p.row = len(g) - 1
		g[p.row] = append(g[p.row], p)
	}
	for _, row := range g {
		slices.SortStableFunc(row, func(a, b *phrase) int { return cmp.Compare(a.Box.Min.X, b.Box.Min.X) })
	}
	for _, p := range phrases {
		g.link(p)
	}
	return g
}

// link finds a phrase's neighbours. It looks beyond its own row, since a label may sit halfway down a value of two lines.
func (g grid) link(p *phrase) {
	const nearRows = 3
	for _, row := range g[max(p.row-nearRows, 0):min(p.row+nearRows+1, len(g))] {
		for _, q := range row {
			switch {
			case q == p:
			case overlapY(p.Box, q.Box) > 0 && q.Box.Max.X <= p.Box.Min.X:
				if p.left == nil || q.Box.Max.X > p.left.Box.Max.X {
					p.left = q
				}
			case overlapY(p.Box, q.Box) > 0 && q.Box.Min.X >= p.Box.Max.X:
				if p.right == nil || q.Box.Min.X < p.right.Box.Min.X {
					p.right = q
				}
			case q.row < p.row && overlapX(p.Box, q.Box) > 0:
				if p.above == nil || q.row > p.above.row {
					p.above = q
				}
			}
		}
	}
}

// follows reports whether p is the next line of the text above it.
func (p *phrase) follows() bool {
	return p.above != nil && -overlapY(p.Box, p.above.Box) <= max(p.Box.Dy(), p.above.Box.Dy())
}

// column returns the phrases that head may be the label of: those under it, down to the next label or a wide gap.
func (g grid) column(head *phrase) (cells []*phrase) {
	if !head.mayLabel() {
		return nil
	}
	height := max(head.Box.Dy(), 12)
	last, widestGap := head, 0
	for _, row := range g[head.row+1:] {
		if -overlapY(last.Box, row[0].Box) > maxGap*height {
			break
		}
		cell := head.under(row)
		if cell == nil {
			continue
		}
		gap := -overlapY(last.Box, cell.Box)
		if len(cells) == 0 && !head.opens(cell, gap > 4*height) {
			break
		}
		// A wide gap with rows in it is a run of empty cells.
		isBlankGap := cell.row == last.row+1 && gap > 3*widestGap/2+height
		if len(cells) > 0 && (isBlankGap || head.endsAt(cell, cells[0])) {
			break
		}
		cells, last, widestGap = append(cells, cell), cell, max(widestGap, gap)
	}
	return cells
}

// maxGap is how far a cell may be from the one above it, or to one side of its header, in heights of the header.
const maxGap = 24

// opens reports whether p may be the label of the first phrase under it.
func (p *phrase) opens(cell *phrase, isFar bool) bool {
	if alike(p, cell) {
		return p.topsPlainTable()
	}
	return !isFar || p.hasPeer()
}

// endsAt reports whether a phrase in p's column is the next label of a form or, under a lone heading, part of a menu.
func (p *phrase) endsAt(cell, first *phrase) bool {
	isNextLabel := alike(cell, p) && !alike(cell, first)
	return cell.mayLabel() && (isNextLabel || !p.hasPeer())
}

// under returns the phrase of a row that is in head's column. A centred header need not overlap a short cell.
func (p *phrase) under(row []*phrase) *phrase {
	best := slices.MaxFunc(row, func(a, b *phrase) int { return cmp.Compare(overlapX(p.Box, a.Box), overlapX(p.Box, b.Box)) })
	overlap := overlapX(p.Box, best.Box)
	if overlap > 0 {
		return best
	}
	for _, rival := range []*phrase{p.left, p.right} {
		if rival != nil && overlapX(rival.Box, best.Box) > overlap {
			return nil
		}
	}
	if !p.hasPeer() || -overlap > maxGap*p.Box.Dy() {
		return nil
	}
	return best
}

// hasPeer reports whether a label in the same style stands beside p, as in a row of headers.
func (p *phrase) hasPeer() bool {
	return slices.ContainsFunc([]*phrase{p.left, p.right}, func(q *phrase) bool { return q != nil && q.mayLabel() && alike(p, q) })
}

// topsPlainTable reports whether p may be a header although it is printed like its cells, as in a spreadsheet or a terminal.
func (p *phrase) topsPlainTable() bool {
	isCell := p.above != nil && p.above.hasNeighbour() && alike(p, p.above) && -overlapY(p.Box, p.above.Box) < 3*p.Box.Dy()
	return p.hasPeer() && !isCell
}

func (p *phrase) hasNeighbour() bool { return p.left != nil || p.right != nil }
