package judge

import (
	"math/bits"
	"strings"

	"github.com/mcphook/mcphook/internal/doc"
	"github.com/mcphook/mcphook/internal/finding"
	"github.com/mcphook/mcphook/internal/recognise/detect"
	"github.com/mcphook/mcphook/internal/recognise/lexicon"
	"github.com/mcphook/mcphook/internal/recognise/names"
	"github.com/mcphook/mcphook/internal/text/chars"
)

// callsThing reports whether a value under a key is what a thing is called, in which a person's name is not that person's.
// Under a key such as task or name it may as well be a sentence about people.
func callsThing(s *sighting) bool {
	term, isShort := s.under.term, len(s.around) <= longestName && !strings.Contains(s.around, "，")
	if first, _, _ := strings.Cut(s.label, " "); lexicon.ListsPeople(first) { // Attendees from our company
		return false
	}
	return term.IsTitle() || isShort && (term.NamesThing() || s.under.scored.OfThing && term == lexicon.Term{} || term.NamesPair() && !s.ofPerson)
}

// chunkSize bounds the work between two looks at the context.
const chunkSize = 1 << 16

var delimiters = chars.NewSet(",;| \t\r\n")

// partsCells reports whether text is no more than what stands between two cells of a table.
func partsCells(text string) bool {
	for {
		text = text[delimiters.Skip(text, 0):]
		if text == "" || text[0] != '<' {
			return text == ""
		}
		tag := strings.TrimPrefix(text[1:], "/")
		if !strings.HasPrefix(tag, "td>") && !strings.HasPrefix(tag, "tr>") {
			return false
		}
		text = tag[len("td>"):]
	}
}

// searchStretch finds what has no label in text[start:end], outside the values that are taken.
func (j *Judge) searchStretch(start, end int) {
	first := start
	for _, value := range j.taken {
		if isDelimiter := value.start == start+1 && delimiters[j.text[start]]; !isDelimiter && (value.start < start || !partsCells(j.text[start:value.start])) {
			j.searchGap(start, min(value.start, end))
		}
		start = max(start, value.end)
	}
	j.searchGap(start, end)
	j.searched = max(j.searched, start)
	if j.format != doc.Text {
		j.searchValues(first, end)
	}
}

// searchValues finds the names and addresses in the values that are not taken. In a format with a syntax, only those hold words.
func (j *Judge) searchValues(start, end int) {
	if j.format == doc.Tabular && len(j.tables) > 0 && len(j.tables[0].columns) == 1 {
		// Short lines read as a list, but may be those of one address.
		j.inChunks(start, end, func(j *Judge, start, end int) { j.searchModel(start, end, Street) })
	}
	taken := j.taken
	for i := range j.items {
		item := &j.items[i]
		for len(taken) > 0 && taken[0].start < item.Start {
			taken = taken[1:]
		}
		isData := item.Role != doc.Filler && (j.format != doc.Source || item.Role == doc.Cell) // of a program, only the rows of its INSERTs
		if isData && item.Start >= j.proseEnd && item.Setting == doc.Data && item.Ending <= doc.Line &&
			(len(taken) == 0 || taken[0].start != item.Start) {
			j.proseEnd, j.amidProse = item.End, item.Ending == doc.Line
			j.inChunks(item.Start, item.End, (*Judge).searchWords)
		}
	}
}

func (j *Judge) searchGap(start, end int) {
	j.inChunks(max(start, j.searched), end, (*Judge).searchChunk)
}

// inChunks searches text[start:end] a part at a time, while the context lasts.
func (j *Judge) inChunks(start, end int, search func(j *Judge, start, end int)) {
	j.work += max(0, end-start)
	for end-start > chunkSize && j.alive() {
		stop := chunkEnd(j.text, start+chunkSize/2, start+chunkSize)
		search(j, start, stop)
		start = stop
	}
	if start < end && j.err == nil {
		search(j, start, end)
	}
}

func (j *Judge) searchChunk(start, end int) {
	start = max(start, j.searched)
	if start >= end || end-start == 1 && !chars.IsAlnum(j.text[start]) {
		return
	}
	j.searched = end
	if shapes := j.shapes &^ modelled; shapes != 0 {
		var done int
		j.spans, done = detect.ScanPart(j.spans[:0], j.text, start, end, shapes)
		j.work += done - start
		if done > end+chunkSize { // one long word, such as a file in hex, which each chunk would read to its end again
			j.searched = done
		}
		for _, span := range j.spans {
			j.searched = max(j.searched, span.End)
			j.weighShape(span.Start, span.End, span.Kind)
		}
	}
	j.searchModel(start, end, AnyName)
	if j.format == doc.Text {
		j.searchWords(start, end)
	}
	if j.query.Labels {
		j.mailboxes(start, end)
	}
}

// chunkEnd returns the last place from least to most where no value is likely to be cut in two.
func chunkEnd(text string, least, most int) int {
	for _, mark := range [...]string{"\n", "。", ". ", ">", " "} {
		if i := strings.LastIndex(text[least:most], mark); i >= 0 {
			return least + i + len(mark)
		}
	}
	return len(clip(text, most))
}

func (j *Judge) searchModel(start, end int, shape detect.Kind) {
	switch text := j.text[start:end]; j.shapes & shape {
	case 0:
		return
	case Street:
		j.words = names.AppendAddresses(j.words[:0], text)
	case ProseName:
		j.words = j.Model.AppendNames(j.words[:0], text, names.Strict)
	default:
		j.words = j.Model.AppendNames(j.words[:0], text, names.Broad)
	}
	for _, span := range j.words {
		j.weighShape(start+span.Start, start+span.End, shape)
	}
}

func isCapitals(text string) bool {
	return chars.IsUpper(text[0]) && !strings.ContainsAny(text, chars.Lower)
}

// weighShape reports text[start:end], which has the shape.
func (j *Judge) weighShape(start, end int, shape detect.Kind) {
	n := j.itemBefore(start)
	f := &j.finding
	f.Start, f.End, f.Item, f.Record, f.Label = start, end, n, j.recordOf(n), nil
	f.Kind, f.Shape, f.Spared = 0, finding.Shapes(shape), false
	f.Confidence, f.Reason = 95, "it has the shape"
	if shape&modelled != 0 {
		f.Confidence, f.Reason = finding.Likely, "it reads as one"
	}
	// One word, or capitals, that the model takes for a name is too often a product's to be followed through the reply.
	if word := j.text[start:end]; shape == ProseName && (chars.Letters.All(word) && !j.Model.IsWellKnown(word) || isCapitals(word)) {
		f.Confidence = 60
	}
	if f.Shape&j.query.Sure == 0 {
		if veto := j.shapeVeto(n, start, end, shape); veto != "" {
			f.Label, f.Spared, f.Confidence, f.Reason = j.sighting.under.reported, true, 0, veto
		}
	}
	j.report(f)
}

// shapeVeto returns the name of the veto that spares text[start:end], or "". Item n is the last that starts at or before it.
func (j *Judge) shapeVeto(n, start, end int, shape detect.Kind) string {
	s := &j.sighting
	*s = sighting{value: j.text[start:end], before: j.text[:start], after: j.text[end:], around: j.text, fragment: j.fragment, shape: shape, inCode: j.format == doc.Source}
	owner, place := j.outer, j.holder // of the value that the shape is in
	s.whole = s.before == "" && s.after == ""
	// The innermost value around it is one of the last few that start before it.
	for i := n; i >= max(0, n-3); i-- {
		if item := &j.items[i]; item.End >= end && item.Role <= doc.Cell && (item.Ending <= doc.Line || item.Start == start) {
			s.whole, s.inCode = item.Start == start && (item.End == end || item.Ending != doc.Closed), s.inCode || item.Setting == doc.Code
			owner, place, s.around = j, i, j.text[item.Start:item.End]
			break
		}
	}
	s.under = &unlabelled
	if place != finding.Nowhere {
		s.under, s.ofPerson = owner.contexts[place].label, shape == ProseName && owner.contexts[place].ofPerson
		s.amounts = s.whole && isBareNumber(s.value) && owner.inAmounts(place)
	}
	s.label, s.inCatalogue = s.under.text, shape == ProseName && j.inCatalogue()
	for _, v := range shapeVetoesFor[bits.TrailingZeros16(uint16(shape))] {
		if v.applies(s) {
			return v.name
		}
	}
	return ""
}
