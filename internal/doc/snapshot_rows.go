package doc

import "slices"

// A table whose roles are left out is found by the shapes that repeat after a run of words.

const mostHeaders = 24

// labelRows labels the table whose headers are among the first run of texts, all of them words. That run
// may start before the headers, and end with the first row's first cells. It returns how many texts
// after the run are surely cells.
func (r *Reader) labelRows(texts []placeable, run int) (cells int) {
	headers, body := texts[:run], texts[run:]
	width := period(body)
	fits := width > 0 && width <= run
	if !fits && body[0].indent != headers[0].indent {
		return 0
	}
	extent := extentOf(body, width)
	if !fits {
		r.labelLoosely(texts[run/2+1:run+max(extent, min(run, len(body)))], headers)
		return extent
	}
	// A column of icons or of two-line cells would put the others out of step with their headers.
	setting, slack := Mention, 2
	if isPairs := alternates(body[:extent]); isPairs {
		slack = 0
	} else if isWhole(body[:width+1], run) {
		setting, slack = Data, 0
	}
	guesses := r.columnLabels(headers, width, slack, setting)
	inStep := true
	for i, t := range body[:extent] {
		t.opens = i%width == 0 && setting == Data
		inStep = inStep && (i < width || t.shape == body[i-width].shape)
		for column := range width {
			for _, g := range guesses[column] {
				if !inStep && body[column].shape == t.shape {
					t.guess(guess{g.label, Mention})
				} else if inStep && column == i%width {
					t.guess(g)
				}
			}
		}
	}
	return extent
}

// columnLabels returns, for each text of a row, the headers within slack of its own.
func (r *Reader) columnLabels(headers []placeable, width, slack int, setting Setting) [][]guess {
	guesses := make([][]guess, width)
	for column := range guesses {
		// Whichever column the body starts in, a cell is a whole number of rows after its header.
		at := len(headers) - width + column
		for i, header := range headers {
			g := guess{r.labelOf(header), setting}
			if max(i-at, at-i) <= slack {
				guesses[column] = append(guesses[column], g)
			} else if max(i+width-at, at-width-i) <= slack { // then the text at "at" is a cell of the first row
				guesses[column] = append(guesses[column], g)
				headers[at].guess(g)
			}
		}
	}
	return guesses
}

// labelLoosely gives cells every header, for a table of one row or with cells of several texts.
func (r *Reader) labelLoosely(cells, headers []placeable) {
	for _, t := range cells {
		if isMenuItem := t.isLink && t.shape != linkShape; t.shape == titleShape || isMenuItem {
			continue
		}
		for _, header := range headers {
			t.guess(guess{r.labelOf(header), Mention})
		}
	}
}

func (t *shown) guess(guesses ...guess) {
	for _, g := range guesses {
		if g.label != "" && len(t.labels) < mostHeaders && !slices.Contains(t.labels, g) {
			t.labels = append(t.labels, g)
		}
	}
}

// isWhole reports whether a row, with the text after it, has one text for each header: nothing in it was
// passed over, and the run before it holds no more than its headers and its first cells.
func isWhole(row []placeable, run int) bool {
	width, wordy := len(row)-1, 0
	for wordy < width && row[width-1-wordy].shape <= linkShape {
		wordy++
	}
	return run <= width+wordy && !slices.ContainsFunc(row[1:], func(t placeable) bool { return t.afterAction })
}

// alternates reports whether every second text is words. Those may then be labels, and not a column.
func alternates(texts []placeable) bool {
	for i := 1; i < len(texts); i += 2 {
		if texts[i].shape != wordsShape {
			return false
		}
	}
	return true
}

// period returns the number of texts after which the shapes repeat, or 0. Words alone do not count, as
// they may be the headers of a table that is still to come.
func period(texts []placeable) (width int) {
	const sampled = 4 * mostHeaders
	best, firstValue := 0, slices.IndexFunc(texts[:min(len(texts), mostHeaders)], func(t placeable) bool { return t.shape > linkShape })
	for w := max(2, firstValue+1); firstValue >= 0 && w < min(len(texts), mostHeaders+1); w++ {
		n := 0
		for n < min(sampled, len(texts)-w) && texts[n].shape == texts[n+w].shape && texts[n].shape != titleShape {
			n++
		}
		if 3*n >= 2*w && n > best {
			width, best = w, n
		}
	}
	return width
}

// extentOf returns how far rows of this width go. They go on past a row with an empty cell, until for
// two rows' length nothing is as in the first.
func extentOf(texts []placeable, width int) (extent int) {
	var pairs [otherShape + 1][otherShape + 1]bool // of shapes that are neighbours in a row
	for i, t := range texts[:width] {
		pairs[t.shape][texts[(i+1)%width].shape] = true
	}
	extent = width
	for i := width; i < min(len(texts), extent+2*width) && texts[i].shape != titleShape; i++ {
		if pairs[texts[i-1].shape][texts[i].shape] {
			extent = i + 1
		}
	}
	return extent
}
