package policy

import (
	"context"
	"slices"

	"github.com/mcphook/mcphook/internal/mcp"
	"github.com/mcphook/mcphook/internal/policy/placeholders"
	"github.com/mcphook/mcphook/internal/policy/restore"
	"github.com/mcphook/mcphook/internal/policy/rulesfile"
	"github.com/mcphook/mcphook/sdk"
)

const unavailableText = "This is not available to you. Use what the server's lists show."

// aboutMessage says what a message that is no tool's is about. One with no method belongs to no known
// request, so it may hold the data of any.
func (t target) aboutMessage(method string, resources []string, promptName string) target {
	switch {
	case resources != nil:
		return t.about(resource, resources...)
	case promptName != "":
		return t.about(prompt, promptName)
	case method == "":
		return t.about(anything)
	}
	return t
}

// PreMessage is PreCallTool for resources, prompts and the client's answers to the server's questions.
func (p *Policy) PreMessage(ctx context.Context, e *sdk.PreMessage) error {
	n := p.notes(e, e.Server, e.Method)
	t, err := p.targetBefore(e, e.Server)
	if err != nil {
		return err
	}
	t = t.aboutMessage(e.Method, e.Resources, e.Prompt)
	if b := p.forbidder(t); b != nil {
		return n.refuse(b, b.Source, forbidden, unavailableText)
	}
	plan := p.plan(t)
	if err := p.rewriteAnswers(ctx, e, e.Server, plan, n); err != nil {
		return err
	}
	if err := p.restoreMessage(ctx, e, t, plan, n); err != nil {
		return err
	}
	plan.editHeaders(e.Header, n)
	return nil
}

// restoreMessage puts values back in a prompt's arguments, in what is to be completed, and in a resource's URI.
func (p *Policy) restoreMessage(ctx context.Context, e *sdk.PreMessage, t target, plan *plan, n notes) (err error) {
	asText := func() *restore.Call {
		call := p.restoring(e.Server, plan)
		call.AsText = true
		return call
	}
	switch e.Method {
	case "prompts/get":
		err = p.rewriteArguments(ctx, e, asText(), plan, n)
	case mcp.Complete:
		_, err = plan.restore(ctx, e.RewriteArguments, asText(), n)
	}
	if err != nil || e.Resources == nil {
		return err
	}
	if _, err := plan.restore(ctx, e.RewriteResources, asText(), n); err != nil {
		return err
	}
	if b := p.forbidder(t.about(resource, e.Resources...)); b != nil {
		return n.refuse(b, b.Source, forbidden, unavailableText)
	}
	return nil
}

// PostMessage masks whatever else the server sends, and hides forbidden resources and prompts in its lists.
func (p *Policy) PostMessage(ctx context.Context, e *sdk.PostMessage) (err error) {
	n := p.notes(e, e.Server, e.Method)
	t, err := p.targetAfter(e, e.Server)
	if err != nil {
		return err
	}
	hidden := func(s subject) func(string) bool {
		return func(name string) bool {
			b := p.forbidder(t.about(s, name))
			if b != nil {
				n.acted(b)
			}
			return b != nil
		}
	}
	switch e.Method {
	case "resources/list", "resources/templates/list":
		err = e.HideResources(hidden(resource))
	case "prompts/list":
		err = e.HidePrompts(hidden(prompt))
	}
	if slices.ContainsFunc(p.File.Blocks, func(b *rulesfile.Block) bool { return b.Caller != nil && fitServer(b, e.Server) != excluded }) {
		e.CachePrivately()
	}
	plan := p.plan(t.aboutMessage(e.Method, e.Resources, e.Prompt))
	if slices.ContainsFunc(plan.blocks, masksNamedResources) {
		e.IncludeApps()
	}
	n.surveys = e.Shadow() && e.Method == "resources/read"
	r := p.result(e, e.Server, plan, n)
	r.sent, r.needsNoVault = p.standInsIn(e.Params()), mcp.IsHandshake(e.Method) || e.Method == "ping"
	if err != nil || !plan.readsResults() && r.sent.numbers == nil {
		return err
	}
	if err := e.Rewrite(ctx, r); err != nil {
		return err
	}
	if p.makesPlaceholders {
		e.AddInstructions(placeholders.Instructions)
	}
	return nil
}

func masksNamedResources(b applied) bool { return b.Resources != nil && b.Mask != nil }
