package policy

import (
	"context"

	"github.com/mcphook/mcphook/sdk"
)

// An answering message may hold the client's answers to the server's questions.
type answering interface {
	RewriteAnswers(context.Context, sdk.Rewriter) error
}

// rewriteAnswers treats answers as arguments, or a server could get by asking what the rules keep from its tools.
func (p *Policy) rewriteAnswers(ctx context.Context, e answering, server string, plan *plan, n notes) error {
	if err := p.rejectMasked(ctx, plan, n, plan.checkAnswers, e.RewriteAnswers); err != nil {
		return err
	}
	if err := e.RewriteAnswers(ctx, denying{plan, n}); err != nil {
		return err
	}
	if plan.argumentMasks.entries != nil {
		if err := e.RewriteAnswers(ctx, plan.argumentMasks.noting(n)); err != nil {
			return err
		}
	}
	if restored, err := plan.restore(ctx, e.RewriteAnswers, p.restoring(server, plan), n); err != nil || !restored {
		return err
	}
	return e.RewriteAnswers(ctx, denying{plan, n}) // a placeholder must not carry a denied value in
}

// denying is an sdk.Rewriter that applies deny_arguments.
type denying struct {
	plan  *plan
	notes notes
}

func (d denying) Rewrite(ctx context.Context, answers [][]byte) ([][]byte, error) {
	for _, answer := range answers {
		if err := d.plan.screen(ctx, answer, d.notes); err != nil {
			return nil, err
		}
	}
	return answers, nil
}
