package engine

import (
	"context"
	"sync"

	"github.com/mcphook/mcphook/internal/doc"
	"github.com/mcphook/mcphook/internal/finding"
)

// A user's finder may wrap a built-in detector, to log or to filter its finds. The detector must then
// find what it would by itself in the rule: no phone under "order_no", say. So the finder's context
// leads back to the place of the text that the finder has been called for.

// A site is that way back. The lock is for a finder that uses other goroutines, or keeps its context.
type site struct {
	sync.Mutex
	walker *walker // nil between calls of a finder
	in     searched
	rule   *Rule
}

type siteKey struct{}

// callAtSite calls a user's finder on a text.
func (w *walker) callAtSite(in searched, rule *Rule) error {
	f := &w.finders
	if f.site == nil {
		f.site = new(site)
		f.siteContext = context.WithValue(w.limits.ctx, siteKey{}, f.site)
	}
	f.site.set(w, in, rule)
	defer f.site.set(nil, searched{}, nil)
	return rule.Finder(f.siteContext, in.text, f.found)
}

func (s *site) set(w *walker, in searched, rule *Rule) {
	s.Lock()
	defer s.Unlock()
	s.walker, s.in, s.rule = w, in, rule
}

// Detect passes the spans of text that have the shapes to found. If ctx is that of a finder which a rule
// set has called for this text, its place counts. Otherwise the expert judges it as it stands.
func Detect(ctx context.Context, expert finding.Expert, text string, shapes finding.Shapes, found func(start, end int)) (err error) {
	q := finding.Query{Shapes: shapes}
	var judge finding.Recogniser
	catalog, sightings := new(doc.Catalog), new(int)
	if s, has := ctx.Value(siteKey{}).(*site); has {
		s.Lock()
		defer s.Unlock()
		if w := s.walker; w != nil && s.in.text == text {
			judge, catalog, sightings = w.at.doc.judged.judge.Inside(w.holder(s.in)), &w.catalog, &w.search.sightings
			if s.rule.isNarrowed() {
				q.Sure = shapes
			}
		}
	}
	if judge == nil {
		judge = expert.Recogniser(nil).Inside(finding.Nowhere)
	}
	new(doc.Reader).Read(catalog, text, func(b *doc.Batch) bool {
		err = judge.Judge(ctx, b, &q, func(f *finding.Finding) {
			if *sightings++; !f.Spared {
				found(b.Raw(f.Start, f.End))
			}
		})
		return err == nil
	})
	return err
}
