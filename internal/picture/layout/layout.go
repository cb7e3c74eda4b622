// Package layout turns the phrases on a page into JSON documents for the rules, and what the rules
// select there back into boxes.
//
// A picture does not say whether a value's label is beside it or above it, so a phrase is offered
// in every reading that its place allows: in its paragraph, after the label to its left, and in a
// record under its column's header. What is selected in any of them is covered.
package layout

import (
	"image"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mcphook/mcphook/internal/json/jsonscan"
	"github.com/mcphook/mcphook/internal/picture/ocr"
)

// A Document is one reading of a part of the page.
type Document struct {
	JSON   []byte
	pieces []piece
}

// A piece says that a phrase's text starts at an offset of the JSON.
type piece struct {
	*phrase
	offsets []int // of each character, and of the end
}

// An Area is a part of one line of the page.
type Area struct {
	Box        image.Rectangle
	Confidence int // of its most doubtful word, from 0 to 100
}

// Areas returns the places on the page of the text between two offsets of the JSON.
func (d *Document) Areas(start, end int) (areas []Area) {
	from, _ := slices.BinarySearchFunc(d.pieces, start+1, func(p piece, offset int) int { return p.offsets[len(p.chars)] - offset })
	for _, p := range d.pieces[from:] {
		if p.offsets[0] >= end {
			break
		}
		first, _ := slices.BinarySearch(p.offsets[1:], start+1)
		last, _ := slices.BinarySearch(p.offsets[:len(p.chars)], end)
		if first >= last {
			continue
		}
		area := Area{p.area(first, last), 100}
		for _, c := range p.chars[first:last] {
			area.Confidence = min(area.Confidence, c.confidence)
		}
		areas = append(areas, area)
	}
	return areas
}

// Documents returns the readings of a page.
func Documents(read []ocr.Phrase) []*Document {
	var phrases []*phrase
	for _, r := range read {
		if len(r.Words) > 0 {
			phrases = append(phrases, newPhrase(r))
		}
	}
	g := newGrid(phrases)
	columns := map[*phrase][]*phrase{}
	for _, p := range phrases {
		columns[p] = g.column(p)
	}
	next := nextLines(phrases)
	docs := []*Document{record(pairs(phrases, columns, next))}
	for _, row := range g {
		if table := table(row, columns); table != nil {
			docs = append(docs, table)
		}
	}
	for _, p := range phrases {
		for _, word := range p.Also {
			d := &Document{}
			d.text([]*phrase{newPhrase(ocr.Phrase{Box: image.Rect(word.Left, p.Box.Min.Y, word.Right, p.Box.Max.Y), Words: []ocr.Word{word}})}, "")
			docs = append(docs, d)
		}
	}
	return append(docs, paragraphs(phrases, next)...)
}

// A member is a label and the lines of its value.
type member struct {
	label *phrase
	lines []*phrase
}

func nextLines(phrases []*phrase) map[*phrase]*phrase {
	next := map[*phrase]*phrase{}
	for _, p := range phrases {
		if p.follows() && next[p.above] == nil {
			next[p.above] = p
		}
	}
	return next
}

// pairs gives each label the value to its right and the value under it.
func pairs(phrases []*phrase, columns map[*phrase][]*phrase, next map[*phrase]*phrase) (members []member) {
	heads := func(p *phrase) bool { return len(columns[p]) > 0 && !alike(p, columns[p][0]) }
	for _, p := range phrases {
		if label := p.left; label != nil && label.mayLabel() {
			if areHeaders := heads(label) && heads(p); !areHeaders || !alike(label, p) {
				members = append(members, member{label, wrapped(p, next)})
			}
		}
		if label, value := p.halves(); label != nil && label.mayLabel() {
			members = append(members, member{label, []*phrase{value}})
		}
		if cells := columns[p]; len(cells) > 0 {
			members = append(members, member{p, wrapped(cells[0], next)})
		}
	}
	return members
}

// wrapped returns a value's first line with those that continue it: they look the same, and have no label of their own.
func wrapped(first *phrase, next map[*phrase]*phrase) []*phrase {
	const maxLines = 4
	lines := []*phrase{first}
	for p := next[first]; p != nil && len(lines) < maxLines; p = next[p] {
		hasOwnLabel := first.left != nil && p.left != nil && p.left != first.left && overlapX(p.left.Box, first.left.Box) > 0
		if hasOwnLabel || !alike(p, first) {
			break
		}
		lines = append(lines, p)
	}
	return lines
}

// table returns the records under a row of headers, or nil if the row heads none.
func table(headers []*phrase, columns map[*phrase][]*phrase) *Document {
	rows := map[int][]member{}
	for _, head := range headers {
		for _, cell := range columns[head] {
			rows[cell.row] = append(rows[cell.row], member{head, []*phrase{cell}})
		}
	}
	if len(rows) < 2 {
		return nil
	}
	d, separator := &Document{}, byte('[')
	for _, row := range slices.Sorted(maps.Keys(rows)) {
		d.JSON, separator = append(d.JSON, separator), ','
		d.object(rows[row])
	}
	d.JSON = append(d.JSON, ']')
	return d
}

func record(members []member) *Document {
	d := &Document{}
	d.object(members)
	return d
}

// paragraphs gives each run of lines twice: as lines, for a terminal or a file, and run together, for a name that wraps.
func paragraphs(phrases []*phrase, next map[*phrase]*phrase) (docs []*Document) {
	for _, p := range phrases {
		if next[p.above] == p {
			continue
		}
		var lines []*phrase
		for line := p; line != nil; line = next[line] {
			lines = append(lines, line)
		}
		for _, separator := range []string{`\n`, " "}[:min(len(lines), 2)] {
			d := &Document{}
			d.text(lines, separator)
			docs = append(docs, d)
		}
	}
	return docs
}

func (d *Document) object(members []member) {
	d.JSON = append(d.JSON, '{')
	for i, m := range members {
		if i > 0 {
			d.JSON = append(d.JSON, ',')
		}
		d.JSON = jsonscan.AppendQuoted(d.JSON, strings.Trim(m.label.text, " :：*"))
		d.JSON = append(d.JSON, ':')
		d.text(m.lines, " ")
	}
	d.JSON = append(d.JSON, '}')
}

// text writes lines as one string. Chinese wraps without a space.
func (d *Document) text(lines []*phrase, separator string) {
	d.JSON = append(d.JSON, '"')
	for i, line := range lines {
		if first, _ := utf8.DecodeRuneInString(line.text); i > 0 && (separator != " " || !isWide(first)) {
			d.JSON = append(d.JSON, separator...)
		}
		p := piece{phrase: line}
		for _, r := range line.text {
			p.offsets = append(p.offsets, len(d.JSON))
			d.JSON = jsonscan.AppendEscaped(d.JSON, string(r))
		}
		p.offsets = append(p.offsets, len(d.JSON))
		d.pieces = append(d.pieces, p)
	}
	d.JSON = append(d.JSON, '"')
}
