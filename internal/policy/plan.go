package policy

import (
	"context"
	"slices"
	"sync"

	"github.com/mcphook/mcphook/internal/policy/restore"
	"github.com/mcphook/mcphook/internal/policy/rulesfile"
	"github.com/mcphook/mcphook/internal/policy/writeback"
	"github.com/mcphook/mcphook/maskers"
)

// A plan is the compiled rules of the blocks that apply to a message.
type plan struct {
	blocks   []applied
	masks    masking
	extended sync.Map // masks with extras

	// The write-back check is on unless a block turns it off. Nothing in the client's answers is restored,
	// so their check lets no token through.
	allowsMasked                 bool
	rejecter                     *rulesfile.Block // the last that asked for the check, if any did
	checkArguments, checkAnswers func() *writeback.Check

	denials       masking
	argumentMasks masking
	respell       *maskers.RuleSet // nil unless those two have paths

	restores  restore.Places
	restorers []*rulesfile.Block // one for each place
	// mayRestore is set even if restoring is not certain, since echoes must then still be caught.
	mayRestore bool
}

type applied struct {
	*rulesfile.Block
	fit fit
}

// readsResults reports whether a result could hold something that the plan must hide.
func (p *plan) readsResults() bool {
	return p.masks.entries != nil || p.masks.media != rulesfile.KeepMedia || p.mayRestore
}

// plans are kept by how each block fits.
type plans struct {
	sync.Mutex
	made map[string]*plan
}

// Callers' headers choose among plans, so their number is bounded.
const maxPlans = 1024

func (p *Policy) plan(t target) *plan {
	fits := make([]byte, 0, 64)
	for _, b := range p.File.Blocks {
		fits = append(fits, byte(t.fit(b)))
	}
	p.plans.Lock()
	defer p.plans.Unlock()
	cached := p.plans.made[string(fits)]
	if cached == nil {
		if p.plans.made == nil || len(p.plans.made) >= maxPlans {
			p.plans.made = map[string]*plan{}
		}
		cached = p.newPlan(fits)
		p.plans.made[string(fits)] = cached
	}
	return cached
}

func (p *Policy) newPlan(fits []byte) *plan {
	made := &plan{mayRestore: p.makesPlaceholders}
	for i, b := range p.File.Blocks {
		if f := fit(fits[i]); f != excluded {
			made.add(applied{b, f})
		}
	}
	shield := made.restores.ShieldTokens()
	made.checkArguments, made.checkAnswers = p.writeBackCheck(shield), p.writeBackCheck(nil)
	made.masks = newMasking(made.join(func(b *rulesfile.Block) []rulesfile.Entry { return b.Mask }))
	made.planMedia()

	denials := made.join(func(b *rulesfile.Block) []rulesfile.Entry { return b.DenyArguments })
	argumentMasks := made.join(func(b *rulesfile.Block) []rulesfile.Entry { return b.MaskArguments })
	made.respell = respelling(slices.Concat(denials, argumentMasks))
	if argumentMasks != nil {
		if p.replies.Vault != nil {
			shield = append(slices.Clip(shield), restore.ShieldPlaceholders)
		}
		for _, rule := range shield {
			argumentMasks = slices.Insert(argumentMasks, 0, rulesfile.Entry{Rule: rule, Keeps: true})
		}
	}
	made.denials, made.argumentMasks = newMasking(denials), newMasking(argumentMasks)
	return made
}

func (p *plan) add(b applied) {
	p.blocks = append(p.blocks, b)
	if b.RejectsMasked() {
		p.rejecter, p.allowsMasked = b.Block, false
	} else if b.RejectMasked != nil && b.fit == certain {
		p.allowsMasked = true
	}
	for _, place := range b.Restore {
		if p.mayRestore = true; b.fit == certain {
			p.restores, p.restorers = p.restores.With(place), append(p.restorers, b.Block)
		}
	}
}

// join puts one of each block's lists together.
func (p *plan) join(list func(*rulesfile.Block) []rulesfile.Entry) (joined []rulesfile.Entry) {
	var doubtful []int
	for _, b := range p.blocks {
		if list(b.Block) != nil {
			// The first entry wins, so one that may not apply must show no more than these would.
			for _, at := range doubtful {
				joined[at].Rule.With = maskers.Hide
			}
			doubtful = nil
		}
		for _, e := range list(b.Block) {
			if b.fit == possible && e.Keeps {
				continue
			}
			if showsNothing := e.Rule.With == maskers.Drop || e.Placeholder; b.fit == possible && e.Rule.With != nil && !showsNothing {
				doubtful = append(doubtful, len(joined))
			}
			joined = append(joined, e)
		}
	}
	return joined
}

// writeBackCheck knows the masks of every block, since an agent reads with one tool and writes with another.
func (p *Policy) writeBackCheck(shield []maskers.Rule) func() *writeback.Check {
	return sync.OnceValue(func() *writeback.Check {
		var rules []maskers.Rule
		for _, b := range p.File.Blocks {
			rules = append(rules, rulesOf(b.Mask)...)
		}
		return writeback.New(context.Background(), rules, shield)
	})
}
