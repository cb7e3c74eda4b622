package engine

import (
	"context"
	"slices"

	"github.com/mcphook/mcphook/internal/doc"
	"github.com/mcphook/mcphook/internal/finding"
	"github.com/mcphook/mcphook/internal/json/jsonscan"
	"github.com/mcphook/mcphook/internal/json/query"
)

// A walker carries out one call at a time. It is pooled, so that later calls reuse its caches and buffers.
type walker struct {
	set          *Set
	limits       limits
	pass         uint64 // counts the passes of all calls, so that what was cached for one expires with it
	readsText    bool   // some rule may select part of a string that holds no JSON, or the report is to list what no rule selects
	readsNumbers bool   // a number may be selected by its digits
	mirrors      []Mirror
	memory       Memory // or nil

	catalog   doc.Catalog
	outermost document           // stands around the caller's documents
	surveyor  finding.Recogniser // finds every labelled value, for a report of the [Survey] detail; nil until the first
	at        cursor

	paths     automaton
	filtering query.Evaluation
	keys      keyCache
	search    search
	harmless  harmlessCache
	finders   finders
	repeats   repeats
	recalling recalling
	joining   joining
	spellings spellings

	texts    unescaped
	loans    loans
	pieces   []stretch // of the value that a mask is splitting
	addPiece func(start, end int)
	edits    editLog
	output   output
	report   recorder
}

// A cursor says which JSON the walk is in.
type cursor struct {
	doc       *document
	root      *document // what $ means in a filter
	depth     int       // how many strings doc is inside
	contained bool      // an object or array is around the value
}

// After a larger input a walker is not reused, so that a pool never pins much memory.
const maxPooledInput = 2 << 20

func newWalker(set *Set) *walker {
	w := &walker{set: set, paths: newAutomaton(set), keys: keyCache{set: set, none: key{choice: noChoice}}}
	w.edits.limits, w.report.set, w.report.keys = &w.limits, set, &w.keys
	if set.recognises {
		w.outermost.judged.judge = set.expert.Recogniser(set.wanted())
	}
	w.search.onBatch, w.search.onFinding, w.search.onSurvey = w.judgeBatch, w.addFinding, w.addSurveyed
	w.finders.found, w.recalling.found, w.recalling.masked.Neighbours = w.addFound, w.addRecalled, w.yieldNeighbours
	w.addPiece = func(start, end int) { w.pieces = append(w.pieces, stretch{Start: int32(start), End: int32(end)}) }
	return w
}

// Trace masks docs, the JSON values of one reply, and fills in report unless that is nil.
// An unchanged document is returned as the same slice.
func (s *Set) Trace(ctx context.Context, docs [][]byte, report *Report) (masked [][]byte, err error) {
	size := 0
	for _, src := range docs {
		size += len(src)
	}
	if size > maxInput {
		return nil, errTooLarge
	}
	defer catch(&err)
	w := s.walkers.Get().(*walker)
	w.memory, ctx = takeMemory(ctx)
	masked = w.run(newLimits(ctx, size), docs, report)
	// Not deferred: after an error or a panic the walker is in an unknown state.
	if size <= maxPooledInput && len(w.paths.states) <= maxStates {
		w.release()
		s.walkers.Put(w)
	}
	return masked, nil
}

// run makes one pass, and more only if a batch finder or a repeated value needs them.
func (w *walker) run(l limits, docs [][]byte, report *Report) [][]byte {
	w.mirrors, w.spellings.docs = findMirrors(docs), docs
	w.keys.begin()
	masked := slices.Clone(docs)
	if w.set.hasBatchFinders {
		w.finders.gather()
		w.walkAll(l, docs, masked, nil)
		w.finders.ask(l.ctx, w.set)
		w.repeats.reset()
	}
	w.walkAll(l, docs, masked, report)
	if w.anyCopy() {
		w.repeats.matching = true
		w.walkAll(l, docs, masked, report)
	}
	if report != nil {
		w.report.finish(report)
		report.Mirrors = w.mirrors
	}
	return masked
}

// walkAll is one pass. It writes each document's result to masked.
func (w *walker) walkAll(l limits, docs, masked [][]byte, report *Report) {
	w.pass++
	w.limits = l
	w.catalog.Restart()
	w.report.begin(report)
	w.readsText = w.set.readsLabels || w.set.firstFind != noRule || w.report.surveys
	w.readsNumbers = w.set.findsNumbers || w.set.known.Len() > 0 || w.memory != nil
	if w.outermost.surveyed.judge = nil; w.report.surveys {
		if w.surveyor == nil {
			w.surveyor = w.set.expert.Recogniser(func(string) bool { return true })
		}
		w.outermost.surveyed.judge = w.surveyor
	}
	shared := w.mirrors
	if w.set.drops(w.paths.root.rule) { // a dropped string is not emptied as a container is
		shared = nil
	}
	for i := range docs {
		w.report.isCopy = slices.ContainsFunc(w.mirrors, func(m Mirror) bool { return m.Text == i })
		if w.report.isCopy && shared != nil {
			continue
		}
		w.output.begin(i, docs, masked, shared)
		w.document(jsonscan.View(docs[i]))
		w.writeEdits(true)
		w.output.finish(docs, masked)
	}
}

func (w *walker) document(src string) {
	start, first := jsonscan.Space(src, 0), w.edits.position()
	d := w.open(&w.outermost, finding.Nowhere, src, start)
	d.queried = query.Document{Source: src, Start: start}
	w.at, w.report.doc = cursor{doc: d, root: d}, w.output.main.position
	p := place{state: w.paths.root, key: &w.keys.none, finds: w.set.finds, choice: noChoice}
	w.apply(&p, p.state.choice, p.state.finds)
	o := w.value(w.next(d), &p)
	if o.broken || jsonscan.Space(src, o.end) != len(src) {
		check(jsonscan.ErrInvalid)
	}
	// A document cannot be removed, so it is emptied. A container's own edits have done that.
	if o.dropped() && w.edits.position() == first && src[start] != '{' && src[start] != '[' {
		empty := "null"
		if src[start] == '"' {
			empty = `""`
		}
		w.remove(start, o.end, o.drop, src[start:o.end])
		w.edits.replace(w.edits.last(), empty)
	}
}

// release lets go of all that refers to the caller's documents.
func (w *walker) release() {
	w.limits, w.at, w.loans, w.output = limits{}, cursor{}, loans{}, output{}
	w.filtering, w.spellings = query.Evaluation{}, spellings{}
	w.texts.reset()
	w.memory, w.recalling.text, w.recalling.masked.Value, w.recalling.masked.In = nil, "", "", ""
	w.outermost.release()
	for _, judge := range [...]finding.Recogniser{w.outermost.judged.judge, w.surveyor} {
		if judge != nil {
			judge.Release()
		}
	}
	w.search.release()
	w.finders.reset()
	w.repeats.reset()
	w.report.begin(nil)
}
