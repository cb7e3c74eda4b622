package policy

import (
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/mcphook/mcphook/internal/policy/rulesfile"
)

// A target is what blocks apply by. The proxy may leave out the server, and afterwards any of the request.
type target struct {
	server  string      // empty if unknown
	caller  http.Header // nil if unknown
	subject subject
	names   []string // of the tool or prompt, or the resources' URIs; none if unknown
}

// A subject is the kind of thing that a message is about.
type subject byte

const (
	nothing subject = iota // as for a list
	anything
	tool
	resource
	prompt
)

func (t target) about(s subject, names ...string) target {
	t.subject, t.names = s, nil
	for _, name := range names {
		if name != "" {
			t.names = append(t.names, name)
		}
		if plain := plainURI(s, name); plain != name {
			t.names = append(t.names, plain)
		}
	}
	return t
}

// plainURI spells a resource's URI as a server may well read it, so that crm://a/../%70eople is not a way around a rule.
func plainURI(s subject, uri string) string {
	if s != resource {
		return uri
	}
	if decoded, err := url.PathUnescape(uri); err == nil {
		uri = decoded
	}
	uri = strings.ReplaceAll(strings.TrimSpace(uri), `\`, "/")
	scheme, rest, hasAuthority := strings.Cut(uri, "://")
	if !hasAuthority || rest == "" {
		return uri
	}
	if strings.HasSuffix(rest, "/") && path.Clean(rest) != "/" {
		return scheme + "://" + path.Clean(rest) + "/"
	}
	return scheme + "://" + path.Clean(rest)
}

// targetBefore goes by the headers as the client sent them. The calls in a batch share theirs, so what a
// block does to them for one call would otherwise decide which blocks apply to the next.
func (p *Policy) targetBefore(e event, server string) (target, error) {
	t := target{server: server, caller: e.ReceivedHeader()}
	if t.caller == nil {
		t.caller = http.Header{}
	}
	return t, p.checkCaller(t.caller, notes{record: e.Record()})
}

// targetAfter takes no headers at all to mean that the proxy left them out, since every client sends some.
func (p *Policy) targetAfter(e event, server string) (target, error) {
	if len(e.ReceivedHeader()) == 0 {
		return target{server: server}, nil
	}
	return p.targetBefore(e, server)
}

// checkCaller refuses a header of which only one value matches. The proxy joins repeated headers, so
// a client could otherwise slip out of a block, or into one, by sending a value of its own.
func (p *Policy) checkCaller(header http.Header, n notes) error {
	for _, b := range p.File.Blocks {
		for name, values := range b.Caller {
			whole := joined(header, name)
			if !strings.Contains(whole, ",") || values.Match(whole) {
				continue
			}
			for part := range strings.SplitSeq(whole, ",") {
				if values.Match(strings.TrimSpace(part)) {
					return n.deny(unclearCaller, "The "+name+" header has several values, so the caller is unclear. Send one.")
				}
			}
		}
	}
	return nil
}

func joined(header http.Header, name string) string { return strings.Join(header[name], ", ") }

// A fit says whether a block applies. One that might is obeyed where it restricts, and not where it grants.
type fit byte

const (
	excluded fit = iota
	possible
	certain
)

func (t target) fit(b *rulesfile.Block) fit {
	f := min(fitServer(b, t.server), t.fitSubject(b))
	for name, values := range b.Caller {
		if t.caller == nil {
			f = min(f, possible)
		} else if t.caller[name] == nil || !values.Match(joined(t.caller, name)) {
			return excluded
		}
	}
	return f
}

func fitServer(b *rulesfile.Block, server string) fit {
	switch {
	case b.Servers == nil || server != "" && b.Servers.Match(server):
		return certain
	case server == "":
		return possible
	}
	return excluded
}

func (t target) fitSubject(b *rulesfile.Block) fit {
	if !b.Scoped() {
		return certain
	}
	globs := [...]rulesfile.Globs{tool: b.Tools, resource: b.Resources, prompt: b.Prompts}[t.subject]
	switch {
	case t.subject == anything || globs != nil && t.names == nil:
		return possible
	case !slices.ContainsFunc(t.names, globs.Match):
		return excluded
	case slices.ContainsFunc(t.names, func(name string) bool { return !globs.Match(name) }):
		return possible
	}
	return certain
}

// forbiddenBy reports whether a block's allow or deny keeps the target from the caller. They name tools,
// unless the block is for resources or prompts.
func (t target) forbiddenBy(b *rulesfile.Block) bool {
	return (t.subject == tool || b.Scoped()) && t.fit(b) != excluded &&
		slices.ContainsFunc(t.names, func(name string) bool { return b.Deny.Match(name) || b.Allow != nil && !b.Allow.Match(name) })
}

// forbidder returns the first block that keeps the target from the caller, or nil.
func (p *Policy) forbidder(t target) *rulesfile.Block {
	for _, b := range p.File.Blocks {
		if hides(b) && t.forbiddenBy(b) {
			return b
		}
	}
	return nil
}
