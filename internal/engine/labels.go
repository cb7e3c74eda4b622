package engine

import (
	"slices"

	"github.com/mcphook/mcphook/internal/jsonscan"
	"github.com/mcphook/mcphook/internal/vocab"
)

// A survey is what an object's members say about each other. It costs a look ahead, so it is
// made only for a name that needs it.
type survey struct {
	made     bool
	siblings vocab.Siblings
	hasValue bool    // some member could be the value of a pair
	labels   [2]*key // the values of members that could name that pair
	columns  int     // the offset of a list of column names, or 0
}

// A table gives the cells of rows their labels.
type table struct {
	columns  []*key
	siblings vocab.Siblings
	header   bool // the first row holds the column names
}

// A meaning is what a name says in one scope.
type meaning struct {
	known         bool
	scope         vocab.Scope
	kind          vocab.Kind
	needsSiblings bool
	simple        bool // kind and the key's own rule are all there is to it
}

func meaningOf(k *key, scope vocab.Scope) meaning {
	m := meaning{known: true, scope: scope, kind: scope.Kind(k.term, vocab.Siblings{}), needsSiblings: scope.NeedsSiblings(k.term)}
	m.simple = !m.needsSiblings && k.finds == nil && !k.term.HoldsPair() && !k.term.HoldsRows() && (m.kind == vocab.None || !k.term.NamesPair())
	return m
}

// labelMember applies key and field rules to a member, by its own name and by any that its siblings give it.
func (w *walker) labelMember(at int, f *frame, p *place) {
	k := p.key
	if m := &k.meaning; !m.known || m.scope != p.scope {
		*m = meaningOf(k, p.scope)
	}
	if k.meaning.simple {
		p.rule, p.kind = min(p.rule, k.rule), k.meaning.kind
		return
	}
	if k.meaning.needsSiblings {
		w.survey(f)
	}
	w.label(p, k, f.survey.siblings)
	switch {
	case k.term.HoldsPair():
		for _, label := range w.survey(f).labels {
			if label != nil {
				w.label(p, label, f.survey.siblings)
			}
		}
	case p.kind != vocab.None && k.term.NamesPair():
		// In {"name": "phone", "value": "..."} the name is a label, not somebody's.
		if s := w.survey(f); s.hasValue && s.labels[0] != nil {
			p.kind = vocab.None
		}
	}
	if k.term.HoldsRows() && jsonscan.At(w.doc.src, at) == '[' && w.survey(f).columns != 0 {
		p.table = w.table(f.survey.columns)
	}
}

func (w *walker) labelElement(index int, p, child *place) {
	if p.table != nil && (index > 0 || !p.table.header) {
		child.row = p.table
	}
	if p.row != nil && index < len(p.row.columns) {
		child.scope, child.kind = p.scope.Enter(p.key.term), vocab.None
		child.key = p.row.columns[index]
		w.label(child, child.key, p.row.siblings)
	}
}

func (w *walker) label(p *place, k *key, siblings vocab.Siblings) {
	p.rule = min(p.rule, k.rule)
	if k.finds != nil {
		p.finds = p.finds.withAll(k.finds, w.set)
	}
	if kind := p.scope.Kind(k.term, siblings); kind != vocab.None {
		p.kind, p.key = kind, k
	}
}

func (w *walker) survey(f *frame) *survey {
	s := &f.survey
	if s.made {
		return s
	}
	s.made = true
	src := w.doc.src
	guess := f.first
	w.doc.children(f.container, w.depth+1, func(c jsonscan.Child) {
		k := *guess
		if k == nil || k.spelling.text[:k.nameLength] != c.Name {
			k = w.key(jsonscan.Unquote(c.Name))
		}
		if guess = &k.next; k.term == (vocab.Term{}) {
			return
		}
		term := k.term
		var text string
		if src[c.Start] == '"' && c.End-c.Start <= maxKeySpelling {
			text = jsonscan.Unquote(src[c.Start:c.End])
		}
		s.siblings.Add(term, text)
		s.hasValue = s.hasValue || term.HoldsPair()
		if term.NamesColumns() && src[c.Start] == '[' && s.columns == 0 {
			s.columns = c.Start
		}
	})
	if s.hasValue {
		w.doc.children(f.container, w.depth+1, func(c jsonscan.Child) {
			if free := slices.Index(s.labels[:], nil); free >= 0 {
				if label := w.naming(c); label != nil && w.means(label, f.scope) {
					s.labels[free] = label
				}
			}
		})
	}
	return s
}

// naming returns the label that a member such as "key" or "system" gives, or nil.
func (w *walker) naming(c jsonscan.Child) *key {
	if w.doc.src[c.Start] != '"' || !w.key(jsonscan.Unquote(c.Name)).term.NamesPair() {
		return nil
	}
	return w.key(jsonscan.Unquote(w.doc.src[c.Start:c.End]))
}

// means reports whether a label could make a rule apply.
func (w *walker) means(k *key, scope vocab.Scope) bool {
	return k.rule != noRule || k.finds != nil || scope.Kind(k.term, vocab.Siblings{}) != vocab.None
}

// table reads a list of column names, each a string or an object that has one.
func (w *walker) table(at int) *table {
	t := &table{}
	src := w.doc.src
	w.doc.children(at, w.depth, func(c jsonscan.Child) {
		column := &w.noKey
		switch src[c.Start] {
		case '"':
			column = w.key(jsonscan.Unquote(src[c.Start:c.End]))
		case '{':
			w.doc.children(c.Start, w.depth, func(member jsonscan.Child) {
				if label := w.naming(member); label != nil && !w.means(column, vocab.Scope{}) && (column == &w.noKey || w.means(label, vocab.Scope{})) {
					column = label
				}
			})
		}
		t.columns = append(t.columns, column)
		t.siblings.Add(column.term, "")
	})
	return t
}

// headerRow reads the first row of a sheet, if the array at offset at starts with a row of strings.
func (w *walker) headerRow(at int) *table {
	src := w.doc.src
	row := jsonscan.Space(src, at+1)
	if jsonscan.At(src, row) != '[' || jsonscan.At(src, jsonscan.Space(src, row+1)) != '"' {
		return nil
	}
	t := w.table(row)
	if slices.Contains(t.columns, &w.noKey) {
		return nil
	}
	t.header = true
	return t
}
