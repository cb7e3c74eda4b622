package policy

import (
	"context"
	"errors"
	"net/http"

	"github.com/mcphook/mcphook/internal/policy/rulesfile"
	"github.com/mcphook/mcphook/sdk"
)

const (
	auditMember   = "audit_id"
	forbiddenText = "This tool is not available to you. Use the tools that tools/list shows."
)

var (
	errNoRequest = errors.New("the event has no request, so restored values cannot be recognised")
	errNoServer  = errors.New("the event has no toolname, so one server's arguments could reach another")
)

// PreCallTool refuses the call, or rewrites its arguments and headers.
func (p *Policy) PreCallTool(ctx context.Context, e *sdk.PreCallTool) error {
	n := p.notes(e, e.Server, e.Tool)
	t, err := p.targetBefore(e, e.Server)
	if err != nil {
		return err
	}
	t = t.about(tool, e.Tool)
	if b := p.forbidder(t); b != nil {
		return n.refuse(b, b.Source, forbidden, forbiddenText)
	}
	plan := p.plan(t)
	if v := p.replies.Vault; v != nil {
		if err := v.Recheck(ctx); err != nil {
			return n.explain(err)
		}
	}
	if err := p.rejectMasked(ctx, plan, n, plan.checkArguments, e.RewriteArguments); err != nil {
		return err
	}
	if err := p.rewriteAnswers(ctx, e, e.Server, plan, n); err != nil {
		return err
	}
	sent, call := e.Arguments(), p.restoring(e.Server, plan)
	if err := p.rewriteArguments(ctx, e, call, plan, n); err != nil {
		return err
	}
	if err := p.noteRestored(ctx, e, sent, call); err != nil {
		return err
	}
	if !plan.readsResults() && call.Placeholders == nil {
		e.AllowTask()
	}
	for _, b := range plan.blocks {
		if err := p.setArguments(e, b, n); err != nil {
			return err
		}
		if b.editHeaders(e.Header); b.Arguments != nil || b.EditsHeaders() {
			n.acted(b.Block)
		}
	}
	return nil
}

func (p *Policy) setArguments(e *sdk.PreCallTool, b applied, n notes) error {
	if b.Arguments != nil && b.fit != certain && p.File.OnlyServer() == "" {
		return errNoServer
	}
	for _, argument := range b.Arguments {
		value, unclear := argument.For(e.ReceivedHeader())
		if unclear != "" {
			return n.refuse(b.Block, b.Source, unclearCaller, "This tool needs the "+unclear+" header, with exactly one value. Ask the operator.")
		}
		if err := e.SetArgument(argument.Name, value); err != nil {
			return err
		}
	}
	return nil
}

func (b applied) editHeaders(header http.Header) {
	for _, name := range b.RemoveHeaders {
		header.Del(name)
	}
	if b.fit == certain {
		for name := range b.SetHeaders {
			header.Set(name, b.SetHeaders.Get(name))
		}
	}
}

func (p *plan) editHeaders(header http.Header, n notes) {
	for _, b := range p.blocks {
		if b.editHeaders(header); b.EditsHeaders() {
			n.acted(b.Block)
		}
	}
}

// PostCallTool masks the result and adds the audit ID.
func (p *Policy) PostCallTool(ctx context.Context, e *sdk.PostCallTool) error {
	n := p.notes(e, e.Server, e.Tool)
	if n.record.AuditID == "" { // the calls in a batch share one body, which is hashed once
		n.record.AuditID = p.auditID(e.Body())
	}
	t, err := p.targetAfter(e, e.Server)
	if err != nil {
		return err
	}
	if err := p.maskResult(ctx, e, p.plan(t.about(tool, e.Tool)), n); err != nil {
		return err
	}
	if p.File.Audit == rulesfile.AuditInData {
		if err := e.Stamp(auditMember, n.record.AuditID); err != nil {
			return err
		}
	}
	if p.File.Audit == rulesfile.AuditNone {
		return nil
	}
	return e.AddMeta(auditMember, n.record.AuditID)
}

func (p *Policy) maskResult(ctx context.Context, e *sdk.PostCallTool, plan *plan, n notes) error {
	if plan.mayRestore && e.Tool == "" {
		return errNoRequest
	}
	n.surveys = e.Shadow()
	r := p.result(e, e.Server, plan, n)
	if plan.mayRestore || p.replies.Vault != nil {
		r.sent = p.standInsOf(e)
	}
	hides := plan.readsResults() || r.sent.numbers != nil
	looks := n.surveys || r.explains() // a tool that no rule covers is the one that a survey must not miss
	if !hides && !looks {
		return nil
	}
	return e.Rewrite(ctx, r)
}
