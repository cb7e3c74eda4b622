package playground

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/mcphook/mcphook/internal/policy"
	"github.com/mcphook/mcphook/internal/policy/rulesfile"
	"github.com/mcphook/mcphook/internal/policy/trial"
)

// A draft is the state of the page's fields.
type draft struct {
	Rules     string            `json:"rules"`
	Sample    string            `json:"sample"`
	Tool      string            `json:"tool,omitempty"`
	Server    string            `json:"server,omitempty"`
	Headers   map[string]string `json:"headers,omitempty"` // an empty one is not sent
	Arguments string            `json:"arguments,omitempty"`
}

// An attempt is a draft that has been read: a call, its answer, and the rules to try on them.
type attempt struct {
	policy *policy.Policy
	call   trial.Call
	sample trial.Sample
}

func (p *playground) attempt(d draft) (a attempt, err error) {
	if a.policy, err = policy.Load(p.text(d.Rules), p.env); err != nil {
		return a, err
	}
	if a.sample, err = trial.ReadSample(strings.NewReader(d.Sample)); err != nil {
		return a, err
	}
	call := trial.Call{Tool: strings.TrimSpace(d.Tool), Server: d.Server, Caller: map[string]string{}}
	// With no server, the masks of all of them would apply at once.
	if servers := serversOf(a.policy.File); servers != nil && !slices.Contains(servers, call.Server) {
		call.Server = servers[0]
	}
	for name, value := range d.Headers {
		if value = strings.TrimSpace(value); value != "" {
			call.Caller[name] = value
		}
	}
	a.call = a.sample.Call(call)
	if text := strings.TrimSpace(d.Arguments); text != "" {
		if a.call.Arguments = json.RawMessage(text); text[0] != '{' || !json.Valid(a.call.Arguments) {
			return a, errors.New(`the arguments are not a JSON object; write them as in {"id": 7}`)
		}
	}
	return a, nil
}

func (a attempt) mask(ctx context.Context) (trial.Masked, error) {
	return trial.Mask(ctx, a.policy, a.call, a.sample, true)
}

// under returns the attempt with other rules.
func (a attempt) under(blocks []*rulesfile.Block) attempt {
	a.policy = a.policy.Trial(nil) // a copy
	a.policy.File.Blocks = blocks
	return a
}

// A callForm says which fields the page needs to describe a call to these rules.
type callForm struct {
	Servers []string `json:"servers,omitempty"`
	Headers []string `json:"headers,omitempty"`
	// Server and Tool are those that were tried. A hook payload fixes them, and the headers.
	Server string `json:"server,omitempty"`
	Tool   string `json:"tool,omitempty"`
	Fixed  bool   `json:"fixed,omitempty"`
}

func (a attempt) form() *callForm {
	return &callForm{serversOf(a.policy.File), headersOf(a.policy.File), a.call.Server, a.call.Tool, a.sample.Form == trial.Payload}
}

func serversOf(file *rulesfile.File) []string {
	if file.Servers == nil {
		return nil
	}
	return append(slices.Clone(file.Servers), "(any other)")
}

// headersOf lists the request headers that the rules read.
func headersOf(file *rulesfile.File) []string {
	read := http.Header{}
	for _, b := range file.Blocks {
		for name := range b.Caller {
			read.Set(name, "-")
		}
		for _, argument := range b.Arguments {
			for _, missing := argument.For(read); missing != ""; _, missing = argument.For(read) {
				read.Set(missing, "-")
			}
		}
	}
	return slices.Sorted(maps.Keys(read))
}
