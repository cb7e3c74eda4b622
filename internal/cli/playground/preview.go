package playground

import (
	"context"
	"errors"
	"slices"

	"github.com/mcphook/mcphook/internal/policy/restore"
	"github.com/mcphook/mcphook/internal/policy/rulesfile"
	"github.com/mcphook/mcphook/internal/policy/trial"
)

type previewRequest struct {
	draft
	Limit int `json:"limit"` // how many values to return; 0 means all
}

// A preview has an Error, a Refusal or a Result.
type preview struct {
	Error     *note      `json:"error,omitempty"`
	Refusal   *note      `json:"refusal,omitempty"` // what the client reads, and the line that refused
	Result    *result    `json:"result,omitempty"`
	Arguments *arguments `json:"arguments,omitempty"`
	Call      *callForm  `json:"call,omitempty"`
	Form      trial.Form `json:"form,omitempty"`

	Tests    int    `json:"tests"`
	Failed   []note `json:"failed,omitempty"`
	Warnings []note `json:"warnings,omitempty"`
	Idle     []note `json:"idle,omitempty"` // the rules that matched nothing
}

// A note is about a line of the rules, or without one about the call.
type note struct {
	Line int    `json:"line,omitempty"`
	Text string `json:"text"`
}

func errorNote(err error) *note {
	if mistake, ok := errors.AsType[*rulesfile.Error](err); ok {
		return &note{mistake.Line, mistake.Message}
	}
	return &note{Text: err.Error()}
}

func (p *playground) preview(ctx context.Context, request previewRequest) (v preview, _ error) {
	err := v.runTests(ctx, p.text(request.Rules))
	var a attempt
	if err == nil {
		a, err = p.attempt(request.draft)
	}
	if err == nil {
		v.Call, v.Form = a.form(), a.sample.Form
		err = v.send(ctx, a)
	}
	if err == nil && v.Refusal == nil {
		err = v.mask(ctx, a, request.Limit)
	}
	if err != nil {
		v.Error = errorNote(err)
	}
	return v, ctx.Err()
}

func (v *preview) runTests(ctx context.Context, rules rulesfile.Text) error {
	results, err := trial.RunTests(ctx, rules)
	v.Tests = len(results.Tests)
	for _, test := range results.Failed() {
		if name := test.Source.Text; name != "" {
			test.Failure = name + "\n" + test.Failure
		}
		v.Failed = append(v.Failed, note{test.Source.Line, test.Failure})
	}
	for _, warning := range results.Warnings {
		v.Warnings = append(v.Warnings, *errorNote(warning))
	}
	return err
}

func (v *preview) mask(ctx context.Context, a attempt, limit int) error {
	masked, err := a.mask(ctx)
	if err != nil {
		return err
	}
	for _, rule := range masked.Idle(ctx, a.policy.File) {
		v.Idle = append(v.Idle, note{rule.Line, rule.Text})
	}
	v.Result = newResult(newDescriber(a.policy.File, masked), a.sample.Form, string(masked.Output), valuesOf(locateSpared(ctx, a, masked)), limit)
	return nil
}

// arguments are a call's as the tool gets them, with what the rules did on the way.
type arguments struct {
	Text  string `json:"text"`
	Steps []note `json:"steps,omitempty"`
}

func (v *preview) send(ctx context.Context, a attempt) error {
	sent, err := trial.Send(ctx, a.policy, a.call, true)
	if err != nil {
		return err
	}
	if sent.Refusal != nil {
		v.Refusal = &note{Text: sent.Refusal.Text}
		if sent.Refuser != nil {
			v.Refusal.Line = sent.Refuser.Line
		}
		return nil
	}
	var steps []note
	for _, c := range sent.Changes {
		switch kindOf(&c) {
		case changed:
			steps = append(steps, note{c.Written.Line, "masks " + c.Path.Pattern()})
		case dropped:
			steps = append(steps, note{c.Written.Line, "drops " + c.Path.Pattern()})
		}
	}
	holdsStandIns := restore.HoldsStandIns(a.call.Arguments)
	for _, b := range a.policy.File.Blocks {
		if sent.Used(b.Source) && b.Restore != nil && holdsStandIns {
			steps = append(steps, note{b.Source.Line, "restores any placeholders or tokens under its paths"})
		}
		for _, argument := range b.Arguments {
			if sent.Used(b.Source) {
				steps = append(steps, note{b.Source.Line, "sets " + argument.Name})
			}
		}
	}
	if a.call.Arguments != nil || steps != nil {
		v.Arguments = &arguments{string(sent.Arguments), slices.Compact(steps)}
	}
	return nil
}
