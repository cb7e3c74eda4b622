package policy

import (
	"context"
	"errors"
	"hash/maphash"
	"net/http"
	"slices"

	"github.com/mcphook/mcphook/internal/mask/echo"
	"github.com/mcphook/mcphook/internal/mask/placeholder"
	"github.com/mcphook/mcphook/internal/mcp"
	"github.com/mcphook/mcphook/internal/policy/placeholders"
	"github.com/mcphook/mcphook/internal/policy/restore"
	"github.com/mcphook/mcphook/internal/policy/rulesfile"
	"github.com/mcphook/mcphook/internal/vault"
	"github.com/mcphook/mcphook/maskers"
)

// A result is the masking of what a server sends. Beyond the plan's own entries it commits placeholders, follows what
// earlier replies masked, and hides echoes of what the request had restored. It is an sdk.Rewriter.
type result struct {
	masking
	policy  *Policy
	plan    *plan
	server  string
	caller  http.Header
	sent    standIns
	choices []int // the positions of the pieces that hold any
	// needsNoVault lets a handshake or a list through while the vault is down, unless it needs a placeholder.
	needsNoVault bool
	// isGuess is set for text read from a picture, whose mistakes must not be followed into later replies.
	isGuess bool
}

// standIns are what a request held.
type standIns struct {
	tokens  []restore.Token
	numbers []placeholder.Number
}

func (p *Policy) result(e event, server string, plan *plan, n notes) result {
	return result{masking: plan.masks.noting(n), policy: p, plan: plan, server: p.serverOf(server), caller: e.ReceivedHeader()}
}

func (r result) Rewrite(ctx context.Context, docs [][]byte) ([][]byte, error) {
	masked, _, err := r.RewriteVouched(ctx, docs)
	return masked, err
}

// RewriteVouched makes a result an mcp.Vouching.
func (r result) RewriteVouched(ctx context.Context, docs [][]byte) ([][]byte, mcp.Copy, error) {
	m, masked, report, err := r.mask(ctx, docs)
	if err != nil {
		return nil, mcp.Copy{}, r.notes.explain(err)
	}
	m.noting(r.notes).note(report, docs, masked)
	r.notes.noteShown(report)
	return masked, copyIn(report, masked), nil
}

func (r result) mask(ctx context.Context, docs [][]byte) (m masking, masked [][]byte, report *maskers.Report, _ error) {
	p := r.policy
	reply, err := p.replies.Begin(ctx, r.server, p.scopeOf(r.caller))
	if err != nil && !r.needsNoVault {
		return m, nil, nil, err
	}
	reply.LearnsNothing = r.isGuess
	var needs extras
	if p.refusesMiscopies {
		if needs.literals, err = reply.HoldsLiterals(ctx, docs); err != nil {
			return m, nil, nil, err
		}
	}
	tokens := r.echoedTokens(docs)
	run := func(ctx context.Context) (_ [][]byte, err error) {
		m = r.maskingWith(needs, tokens)
		masked, report, err = m.noting(r.notes).trace(ctx, docs)
		return masked, err
	}
	if _, err = reply.Run(ctx, run); err != nil {
		return m, nil, nil, err
	}
	// Most echoes are masked as any other value is, so they are looked for in what is left.
	if needs.echoes, err = reply.ExpectEchoes(ctx, r.sent.numbers, masked); needs.echoes {
		_, err = reply.Run(ctx, run)
	}
	if err == nil {
		err = r.offerChoices(ctx, reply, needs, tokens, docs, masked)
	}
	return m, masked, report, err
}

// maskingWith returns the plan's masks with extras, and with a rule for echoes of these tokens' values.
func (r result) maskingWith(needs extras, tokens []string) masking {
	m := r.plan.with(needs)
	if len(tokens) == 0 {
		return m
	}
	return m.withEchoes(r.policy.keys, tokens)
}

// echoedTokens returns the request's tokens whose values the reply may hold.
func (r result) echoedTokens(docs [][]byte) []string {
	if len(r.sent.tokens) == 0 || !r.plan.mayRestore {
		return nil
	}
	var echoed []restore.Token
	filter := echo.NewFilter(docs)
	for _, token := range r.sent.tokens {
		if filter.MayRepeat(token.Text, token.Number) {
			echoed = append(echoed, token)
		}
	}
	return restore.Sealed(echoed)
}

// extras are the rules that few replies need, and that would slow the others down.
type extras struct{ literals, echoes, choices bool }

// Literals is the rule that hits are counted under when a reply holds text that is spelt like a placeholder.
var Literals = &rulesfile.Source{File: "placeholder", Text: "text that is spelt like a placeholder", Name: "text like a placeholder"}

// with returns the plan's masks with extras.
func (p *plan) with(needs extras) masking {
	if needs == (extras{}) {
		return p.masks
	}
	if made, ok := p.extended.Load(needs); ok {
		return made.(masking)
	}
	entries := slices.Clone(p.masks.entries)
	if needs.choices {
		givePlaceholders(entries)
	}
	if needs.echoes {
		// After the rules that give placeholders, or a name would be cut out of the email that holds it.
		at := slices.IndexFunc(entries, func(e rulesfile.Entry) bool { return !e.Placeholder && e.Rule.With != nil })
		if at < 0 {
			at = len(entries)
		}
		entries = slices.Insert(entries, at, rulesfile.Entry{Source: Echoes, Written: Echoes, Rule: placeholders.Echoes})
	}
	if needs.literals {
		entries = append(entries, rulesfile.Entry{Source: Literals, Written: Literals, Rule: placeholders.Literals})
	}
	made := newMasking(entries)
	p.extended.Store(needs, made)
	return made
}

var scopeSeed = maphash.MakeSeed()

// scopeOf says whose replies a message is remembered with: everyone's in a vault, and otherwise its session's or else its caller's.
func (p *Policy) scopeOf(header http.Header) uint64 {
	if p.replies.Vault != nil || p.replies.Memories == nil {
		return 0
	}
	if session := header.Get("Mcp-Session-Id"); session != "" {
		return maphash.String(scopeSeed, session)
	}
	var caller maphash.Hash
	caller.SetSeed(scopeSeed)
	for _, name := range p.identityHeaders {
		_, _ = caller.WriteString("\n" + joined(header, name))
	}
	return caller.Sum64()
}

// explain turns the vault's failure into a refusal that gives its cause.
func (n notes) explain(err error) error {
	if failure, ok := errors.AsType[*vault.Error](err); ok {
		return n.deny(vaultFailed, "The call is refused, because "+failure.Error()+". Tell the user; trying other arguments will not help.")
	}
	return err
}
