// Package rules loads a userhook rules file, so that a Go program can run it beside hooks of its own.
//
//	r, err := rules.Load(ctx, "rules.yaml", rules.Options{})
//	handler, err := sdk.NewHandler(options, myHook, r.Hook())
//
// Put the rules last, so that they mask whatever earlier hooks add. Package service adds an audit log,
// metrics and reloading.
package rules

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"sync"
	"sync/atomic"

	"github.com/mcphook/mcphook/internal/policy"
	"github.com/mcphook/mcphook/internal/policy/rulesfile"
	"github.com/mcphook/mcphook/internal/policy/trial"
	"github.com/mcphook/mcphook/maskers"
	"github.com/mcphook/mcphook/sdk"
)

// Options say what a rules file may draw on. The zero value is right for most programs.
type Options struct {
	// Keys are for hash, token, restore and audit IDs. The default is those in MCPHOOK_KEY, if it is set.
	Keys *maskers.Keys
	// Getenv gives the values of MCPHOOK_KEY and of ${NAME}. The default is [os.Getenv].
	Getenv func(name string) string
	// Vault keeps the values of placeholders, and shares the memory of masked values with all who use it.
	Vault *Vault
	// Placeholders gives the built-in rules placeholders in place of their masks, as the guard does. It needs a Vault.
	Placeholders bool
	// Restore lets the placeholders of other servers into any tool's arguments, if they are of these kinds, such as "email".
	Restore []string
	// Server stands, in the Vault, for a server that its messages do not name.
	Server string
	// Environment is the server's, as [os.Environ] gives it. The secrets in it are masked from the first reply on.
	Environment []string
	// Reversible takes the place of a file: the built-in rules with placeholders or, if there is no Vault, tokens,
	// restored in any tool's arguments.
	Reversible bool
	// Media also takes the place of a file, and is as the rules key of that name, such as "keep".
	Media string
}

// Rules is a rules file whose tests have passed. It is safe for concurrent use.
type Rules struct {
	env     rulesfile.Env
	current atomic.Pointer[policy.Policy]

	reloading sync.Mutex
	tried     rulesfile.Text // the last text that was loaded, or that failed to load
}

// Load reads the file at path and runs its tests. An empty path gives the built-in rules.
// An error in the file names the line and the fix.
func Load(ctx context.Context, path string, options Options) (*Rules, error) {
	text, err := rulesfile.Choose(path, options.Reversible)
	if err == nil {
		text, err = text.WithMedia(options.Media)
	}
	if err != nil {
		return nil, err
	}
	if options.Placeholders || options.Reversible && options.Vault != nil {
		text = text.WithPlaceholders()
	}
	return load(ctx, text, options)
}

// Parse is Load for a file's text, such as an embedded one. name stands for the file in errors and logs.
// The text cannot use words_file.
func Parse(ctx context.Context, name string, text []byte, options Options) (*Rules, error) {
	return load(ctx, rulesfile.Text{Name: cmp.Or(name, "rules"), Data: text}, options)
}

func load(ctx context.Context, text rulesfile.Text, options Options) (_ *Rules, err error) {
	r := &Rules{env: rulesfile.Env{Keys: options.Keys, Getenv: options.Getenv}}
	if r.env.Getenv == nil {
		r.env.Getenv = os.Getenv
	}
	if list := r.env.Getenv("MCPHOOK_KEY"); r.env.Keys == nil && list != "" {
		if r.env.Keys, err = maskers.ParseKeys(list); err != nil {
			return nil, fmt.Errorf(`MCPHOOK_KEY: %w; make one with "userhook keygen"`, err)
		}
	}
	if err := r.prepareVault(options); err != nil {
		return nil, err
	}
	if err := r.use(ctx, text); err != nil {
		return nil, err
	}
	return r, nil
}

func (r *Rules) use(ctx context.Context, text rulesfile.Text) error {
	r.tried = text
	p, err := trial.LoadTested(ctx, text, r.env)
	if err == nil {
		err = p.CheckPrograms(ctx)
	}
	if err == nil {
		r.current.Store(p)
	}
	return err
}

// Hook returns the callbacks that carry out the rules. They follow each reload.
// What they did is in the [sdk.Report]'s Record.
func (r *Rules) Hook() sdk.Hook {
	return sdk.Hook{
		PreListTools: latest(r, (*policy.Policy).PreListTools), PostListTools: latest(r, (*policy.Policy).PostListTools),
		PreCallTool: latest(r, (*policy.Policy).PreCallTool), PostCallTool: latest(r, (*policy.Policy).PostCallTool),
		PreMessage: latest(r, (*policy.Policy).PreMessage), PostMessage: latest(r, (*policy.Policy).PostMessage),
	}
}

func latest[Event any](r *Rules, callback func(*policy.Policy, context.Context, Event) error) func(context.Context, Event) error {
	return func(ctx context.Context, e Event) error { return callback(r.current.Load(), ctx, e) }
}

// Name returns the file's path or name, "builtin", "placeholders" or "reversible".
func (r *Rules) Name() string { return r.current.Load().File.Name }

// Events names the events that AgentRun must send for the rules to hold, such as "POST_CALL_TOOL".
func (r *Rules) Events() []string { return r.current.Load().Events() }

// Warnings lists what in the file is probably not what its author meant.
func (r *Rules) Warnings() (warnings []string) {
	for _, warning := range r.current.Load().File.Warnings {
		warnings = append(warnings, warning.Error())
	}
	return warnings
}

// Hits lists every rule that a Record's Hits can name, with a count of zero.
func (r *Rules) Hits() (hits []sdk.Hit) {
	for _, source := range r.current.Load().Sources() {
		hits = append(hits, sdk.Hit{Rule: source.String(), Name: source.Name})
	}
	return hits
}
