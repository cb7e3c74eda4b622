package deploy

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/mcphook/mcphook/internal/json/leak"
)

// verify uses the tool as an agent would.
func (r *run) verify(ctx context.Context) error {
	advice := r.verifyAdvice()
	var s *session
	err := r.await(ctx, advice, func(ctx context.Context) (string, error) {
		var err error
		if s, err = r.connectAsClient(ctx); err != nil {
			return err.Error(), nil //nolint:nilerr // it is the reason to go on waiting
		}
		return "", nil
	})
	if err != nil {
		return err
	}
	defer s.Close()
	r.result.Tools = s.tools
	r.say("  tools: %s", strings.Join(s.tools, ", "))
	if r.hasAffinity && s.ID() == "" {
		r.say("  the server keeps no sessions, so it can do without affinity: see --no-affinity")
	}
	if err := r.checkStrangers(ctx); err != nil {
		return err
	}

	call := r.spec.Call
	if call == nil {
		return nil
	}
	if !slices.Contains(r.result.Tools, call.Tool) {
		return advise("The deployment is in place. Give --call one of the tools listed, which the rules must not hide.", "there is no tool %q", call.Tool)
	}
	// The call may have effects, so it is never repeated.
	ctx, cancel := context.WithTimeout(ctx, r.patience)
	defer cancel()
	result, err := s.CallTool(ctx, &mcp.CallToolParams{Name: call.Tool, Arguments: call.Arguments})
	if err != nil {
		return advise(advice, "calling %s: %w", call.Tool, s.refusals.explain(err))
	}
	r.result.Call = result
	return call.check(result)
}

// connectAsClient needs the key, if the tool asks for one. Without it, only a signed call can show that the tool works.
func (r *run) connectAsClient(ctx context.Context) (*session, error) {
	plain := r.cloud.HTTP.Transport
	if r.key != "" {
		return r.connect(ctx, withHeader{plain, r.keyHeader, r.keyPrefix + r.key})
	}
	s, refusal := r.connect(ctx, plain)
	if !turnedAway(refusal) {
		return s, refusal
	}
	s, err := r.connect(ctx, r.cloud.DataPlane())
	if err == nil {
		r.warn("the tool was tried with a signed call, which MCP clients cannot make: a plain call got %v. "+
			"To try it as they would, give it an API key with --credential and set %s", refusal, ClientKeyVariable)
	}
	return s, err
}

// checkStrangers calls the tool with no key. It comes after a call that worked, so that a refusal is for want of the key.
func (r *run) checkStrangers(ctx context.Context) error {
	err := r.await(ctx, "It is not known whether the tool is open to anyone. Run the command again.", func(ctx context.Context) (string, error) {
		s, err := r.connect(ctx, r.cloud.HTTP.Transport)
		switch {
		case err == nil:
			r.result.Open = true
			s.Close()
		case !turnedAway(err):
			return "calling with no key: " + err.Error(), nil
		}
		return "", nil
	})
	switch {
	case err != nil:
		return err
	case !r.result.Open:
		r.say("  a call with no key is refused")
	case r.spec.Credential != "":
		return advise("The tool is OPEN TO ANYONE who knows the account ID and its name. Run the command again in case the credential "+
			"was not live yet; if this stays, remove the tool with `userhook destroy`.",
			"a call with no key got in, although the tool was given the credential %s", r.spec.Credential)
	default:
		r.say("  WARNING: THE TOOL IS OPEN TO ANYONE who knows the account ID and its name: a call with no key got in.")
		r.say("  To close it, set %s to a key from `userhook keygen` and deploy again with --credential NAME.", ClientKeyVariable)
	}
	return nil
}

func (r *run) verifyAdvice() string {
	advice := "HTTP 502 means that the hook or the MCP server failed: see their logs. The server must serve Streamable HTTP at /mcp."
	switch {
	case r.spec.Mode == ExistingURL:
		advice += " If it needs a key, give that with --mcp-header."
	case r.spec.Mode == OwnFunction && !r.spec.OpenServer:
		advice += " " + openServerAdvice
	case r.hasAffinity:
		advice += " If it sends no Mcp-Session-Id, deploy it with --no-affinity."
	}
	if r.key != "" {
		advice += " HTTP 401 or 403 can also mean that " + ClientKeyVariable + " is not the credential's key."
	}
	return advice
}

// check quotes nothing of a result that it finds fault with, since that may be unmasked.
func (c *Call) check(result *mcp.CallToolResult) error {
	encoded, err := json.Marshal(result)
	if err != nil {
		return err
	}
	for i, text := range c.Absent {
		if leak.In(gjson.ParseBytes(encoded), text) {
			return advise("The tool is NOT protected: do not use it. Try the rules on this result with `userhook mask`, and check the hooks in the console.",
				"the result of %s holds --absent text number %d", c.Tool, i+1)
		}
	}
	if result.IsError {
		return advise("The deployment is in place. Check --args, and that the rules allow the call.", "%s reported an error", c.Tool)
	}
	if c.Audited && result.Meta["audit_id"] == nil {
		return advise("The tool is NOT protected: do not use it. Check the hooks in the console, and run the command again in case they were not live yet.",
			"the result of %s has no audit ID, so the hook did not change it", c.Tool)
	}
	return nil
}
