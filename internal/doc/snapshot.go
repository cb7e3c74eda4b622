package doc

import (
	"slices"
	"strings"

	"github.com/mcphook/mcphook/internal/text/dict"
)

// An accessibility snapshot is how a browser's tools list a page. Its syntax says little: what labels
// a text is a header, a term or a caption somewhere before it. So the texts are gathered first, then
// given their labels, and then added in order.

// A shown is a text that the page shows.
type shown struct {
	span
	node   int
	labels []guess
	part   string // which part of its field it is, such as the Month of a date
	opens  bool   // a record: it is the first in its row
	placed bool   // the roles around it say what labels it, if anything
}

// A guess is a label that a text may have. One that only its position suggests is a Mention.
type guess struct {
	label   string
	setting Setting
}

type snapshot struct {
	*Reader
	nodes []node
	ends  []int // for each node, the position after its last descendant
	first []int // for each node and for the end, how many texts come before it
	texts []shown
}

var (
	fieldRoles  = dict.Set("textbox searchbox combobox spinbutton listbox slider Date DateTime InputTime")
	cellRoles   = dict.Set("cell gridcell columnheader rowheader LayoutTableCell")
	rowRoles    = dict.Set("row LayoutTableRow")
	tableRoles  = dict.Set("table grid treegrid LayoutTable")
	actionRoles = dict.Set("button checkbox radio switch tab menuitem img image RootWebArea LineBreak InlineTextBox ListMarker")
)

// snapshot reads the snapshot that starts at i, and returns its end.
func (r *Reader) snapshot(i int) int {
	const mostNodes = 1 << 17 // bounds the memory; the rest is read as another snapshot
	if !r.startsSnapshot(i) {
		return i
	}
	s := snapshot{Reader: r}
	r.enter(Text, i)
	r.frames, r.setting = r.frames[:0], Data
	for len(s.nodes) < mostNodes && i < r.limit {
		n, ok := r.node(i)
		if !ok {
			break
		}
		s.nodes, i = append(s.nodes, n), r.nextLine(n.end)
	}
	s.gather()
	s.labelByRole()
	r.labelByPosition(s.unplaced())
	s.addAll()
	return i
}

// gather finds the texts. The name of a node with texts inside it only repeats them, and a field's name is its label.
func (s *snapshot) gather() {
	s.ends, s.first = make([]int, len(s.nodes)), make([]int, len(s.nodes)+1)
	hasText := make([]int, len(s.nodes)+1) // the first node from here on that has a name or a value
	hasText[len(s.nodes)] = len(s.nodes)
	for n, at := range slices.Backward(s.nodes) {
		for s.ends[n] = n + 1; s.ends[n] < len(s.nodes) && s.nodes[s.ends[n]].indent > at.indent; {
			s.ends[n] = s.ends[s.ends[n]]
		}
		if hasText[n] = hasText[n+1]; !at.name.isEmpty() || at.values != nil {
			hasText[n] = n
		}
	}
	for n, at := range s.nodes {
		if isLeaf := hasText[n+1] >= s.ends[n]; isLeaf && !at.name.isEmpty() && !fieldRoles.Get(at.role) {
			s.texts = append(s.texts, shown{span: s.trimmed(at.name), node: n})
		}
		for _, value := range at.values {
			s.texts = append(s.texts, shown{span: value, node: n})
		}
		s.first[n+1] = len(s.texts)
	}
}

func (s *snapshot) trimmed(text span) span {
	text.start, text.end = s.trim(text.start, text.end)
	return text
}

// within returns the texts of node n and its descendants.
func (s *snapshot) within(n int) []shown { return s.texts[s.first[n]:s.first[s.ends[n]]] }

// caption returns what node n says, as a label.
func (s *snapshot) caption(n int) string {
	text := s.nodes[n].name
	if inside := s.within(n); text.isEmpty() && len(inside) > 0 && !fieldRoles.Get(s.nodes[n].role) {
		text = inside[0].span
	}
	return asLabel(s.text[text.start:text.end])
}

func asLabel(text string) string {
	const longest = 96
	if len(text) > longest {
		return ""
	}
	return strings.Trim(text, ` :："*▲▼↑↓`)
}

// unplaced returns the texts that no role has labelled, without buttons and pictures.
func (s *snapshot) unplaced() (texts []placeable) {
	follows, afterAction := false, false
	for n, at := range s.nodes {
		if actionRoles.Get(at.role) {
			afterAction = true
			continue
		}
		for i := s.first[n]; i < s.first[n+1]; i++ {
			t := &s.texts[i]
			if !t.placed && !t.isEmpty() {
				texts = append(texts, placeable{
					shown: t, isLink: at.role == "link", isTitle: at.role == "heading", isField: fieldRoles.Get(at.role),
					follows: follows, afterAction: afterAction, indent: at.indent,
				})
			}
			follows, afterAction = !t.placed && len(texts) > 0, false
		}
		if fieldRoles.Get(at.role) && len(s.within(n)) == 0 {
			follows = false // the label before an empty field is used up
		}
	}
	return texts
}

func (s *snapshot) addAll() {
	for n, at := range s.nodes {
		own := s.texts[s.first[n]:s.first[n+1]]
		if inside := s.within(n); len(inside) > 0 && inside[0].opens {
			s.mark(Break, "", at.start)
			inside[0].opens = false
		}
		if nameIsText := len(own) > len(at.values); !nameIsText && !at.name.isEmpty() {
			s.addCopies(at.name, s.within(n))
		}
		for _, aside := range at.asides {
			own = append(slices.Clip(own), shown{span: aside})
		}
		slices.SortFunc(own, func(a, b shown) int { return a.start - b.start })
		for _, t := range own {
			s.addShown(t)
		}
	}
}

// addCopies labels the texts that a name repeats, as in row "Ann Lee 1987-05-31".
func (s *snapshot) addCopies(name span, texts []shown) {
	const longest, most = 4096, 128
	s.add(Item{Role: Filler, Start: name.start, End: name.end, Quoting: name.quoting})
	from := name.start
	for _, t := range texts[:min(len(texts), most)] {
		text := s.text[t.start:t.end]
		if at := s.find(from, min(name.end, from+longest), text); strings.HasPrefix(s.text[at:name.end], text) {
			t.span, from = span{at, at + len(text), name.quoting}, at+len(text)
			s.addShown(t)
		}
	}
}

// addShown adds a text once for each of its labels. The last item speaks for the shapes in it, so that is never
// a guess: under a heading "References", an email would be spared as a message's ID.
func (r *Reader) addShown(t shown) {
	item := Item{Start: t.start, End: t.end, Quoting: t.quoting}
	labels := slices.SortedStableFunc(slices.Values(t.labels), func(a, b guess) int { return int(b.setting) - int(a.setting) })
	for _, g := range labels {
		item.Label, item.Setting = r.label(g.label), g.setting
		if t.part != "" {
			r.push(g.label, t.start, frame{})
			part, _, _ := strings.Cut(t.part, " ") // Chromium says it twice
			item.Label = r.label(part)
		}
		r.add(item)
		r.frames = r.frames[:0]
	}
	if len(labels) == 0 || item.Setting == Mention {
		r.add(Item{Start: t.start, End: t.end, Quoting: t.quoting})
	}
	r.inside(t.start, t.end, Data)
}
