package sdk

import (
	"cmp"
	"context"
	"errors"

	"github.com/mcphook/mcphook/internal/json/jsonscan"
	"github.com/mcphook/mcphook/internal/mcp"
)

// judge returns the verdict that enforcing the hooks gives.
func (r *run) judge(ctx context.Context) Verdict {
	sent := r.message.sent()
	switch {
	case r.message.Fault != nil:
		return r.stop(r.message.Fault)
	case len(sent.Body) > r.core.maxMessageBytes():
		return r.stop(mcp.ErrTooLarge)
	case r.parser.Depth != jsonscan.DefaultMaxDepth:
		ctx = jsonscan.WithMaxDepth(ctx, r.parser.Depth)
	}
	var verdict Verdict
	err := recovering(func() (err error) {
		verdict, err = r.decide(ctx)
		return err
	})
	if err != nil {
		if ctx.Err() != nil && errors.Is(err, ctx.Err()) {
			err = mcp.ErrCallerGone
		}
		return r.stop(err)
	}
	verdict.Report = r.report
	verdict.Report.Outcome = Passed
	if verdict.HeaderChanged || verdict.BodyChanged || verdict.Status != sent.Status {
		verdict.Report.Outcome = Changed
	}
	return verdict
}

// stop ends the run because of err, and records why.
func (r *run) stop(err error) Verdict {
	fault := mcp.FaultOf(err, mcp.ErrHook)
	refusal := mcp.Refusal{Text: "Refused by the gateway's hook: " + fault.Text + "."}
	denied, isDenial := errors.AsType[*denial](err)
	switch {
	case errors.Is(err, errAnswered):
		r.report.Outcome, refusal.Result = Answered, r.answer
	case isDenial:
		r.report.Outcome, r.report.Err, refusal.Text = Denied, err, cmp.Or(denied.text, "Refused by the gateway's hook.")
	default:
		r.report.Outcome, r.report.Reason = Failed, fault.Reason
		if err != error(fault) { //nolint:errorlint // a wrapped fault has passed through a hook
			r.report.Err = err
		}
	}
	if r.current != nil {
		refusal.Culprit = r.current.ID.Bytes()
	}
	body, addressed := refusal.Answer(r.message.Request.Body, r.response.Body, r.message.Method)
	answer := Part{Header: r.responseHeader, Body: body, Status: r.response.Status}
	return Verdict{Part: answer, HeaderChanged: true, BodyChanged: true, Stopped: true, Unaddressed: !addressed, Report: r.report}
}

// shadow returns the message as it came, but for the output schemas that the hooks changed.
func (r *run) shadow(ctx context.Context) Verdict {
	if r.outputSchemas != nil {
		relaxing := *r.core
		relaxing.Hooks = []Hook{{PostListTools: r.putOutputSchemas}}
		if verdict := relaxing.newRun(r.message).judge(ctx); !verdict.Stopped {
			return verdict
		}
	}
	return Verdict{Part: r.message.sent()}
}

func (r *run) putOutputSchemas(_ context.Context, e *PostListTools) error {
	for i, tool := range e.Tools {
		if schema, kept := r.outputSchemas[tool.Name]; kept {
			e.Tools[i].OutputSchema = schema
		}
	}
	return nil
}
