package guard

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/mcphook/mcphook/internal/serve/admit"
	"github.com/mcphook/mcphook/internal/serve/auth"
	"github.com/mcphook/mcphook/internal/serve/loopback"
	"github.com/mcphook/mcphook/sdk"
)

// Path is where the guard serves MCP. It also does so at the upstream's own path.
const Path = "/mcp"

const (
	metadataPath     = "/.well-known/oauth-protected-resource"
	maxMetadataBytes = 64 << 10
	maxRedirects     = 5
)

// HTTPOptions says whom the guard serves over HTTP, and from where.
type HTTPOptions struct {
	// Upstream is the URL of the server's Streamable HTTP endpoint.
	Upstream string
	// Tokens are as in [sdk.Options]. With none, anyone who can connect is served.
	Tokens []string
	// Origins are those of the web pages that may call, such as https://app.example.com.
	Origins []string
	// Loopback says that the guard listens there. Pages on this machine may then call too, and a request's
	// Host must be this machine or one of Origins, which keeps out a page that has rebound its name.
	Loopback bool
}

// The door decides who comes in, and speaks to the upstream.
type door struct {
	guard     *Guard
	open      context.Context
	options   HTTPOptions
	upstream  *url.URL
	tokens    auth.Tokens
	client    *http.Client
	uploads   *admit.Budget // for requests, which say their size
	downloads *admit.Pool   // for the server's messages, until the client has them
}

// HTTP returns a handler that relays Streamable HTTP. When ctx ends it ends the streams that would otherwise
// stay open for good, and lets calls finish.
func (g *Guard) HTTP(ctx context.Context, options HTTPOptions) (http.Handler, error) {
	upstream, err := url.Parse(options.Upstream)
	if err != nil || upstream.Host == "" || upstream.Scheme != "http" && upstream.Scheme != "https" {
		return nil, errors.New("the upstream must be a URL such as http://127.0.0.1:8000/mcp")
	}
	for _, origin := range options.Origins {
		if u, err := url.Parse(origin); err != nil || u.Host == "" || !strings.EqualFold(origin, u.Scheme+"://"+u.Host) {
			return nil, fmt.Errorf("%q is not an origin, such as https://app.example.com", origin)
		}
	}
	tokens, err := auth.New(options.Tokens)
	if err != nil {
		return nil, err
	}
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.DisableCompression, transport.MaxIdleConnsPerHost = true, transport.MaxIdleConns
	// With HTTP/2, each response that waits for room would have megabytes buffered for it that nothing counts.
	transport.Protocols, transport.TLSClientConfig = &http.Protocols{}, nil
	transport.Protocols.SetHTTP1(true)
	return &door{
		guard: g, open: ctx, options: options, upstream: upstream, tokens: tokens,
		client:  &http.Client{Transport: transport, CheckRedirect: followWithinServer},
		uploads: admit.NewBudget(g.core.MaxBytesInFlight/2 + 1), downloads: admit.NewPool(g.core.MaxBytesInFlight/2, writeWait),
	}, nil
}

func (d *door) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	path, own := strings.TrimSuffix(r.URL.Path, "/"), strings.TrimSuffix(d.upstream.Path, "/")
	origin := r.Header.Get("Origin")
	switch {
	case d.options.Loopback && !loopback.IsHost(r.Host) && !d.lists("http://"+r.Host) && !d.lists("https://"+r.Host):
		http.Error(w, "on loopback, the Host must be localhost, a loopback address or that of an --allow-origin", http.StatusForbidden)
	case origin != "" && !d.allows(origin):
		http.Error(w, "this Origin is not allowed; see --allow-origin", http.StatusForbidden)
	case d.asksForMetadata(r.Method, path):
		d.servePublic(w, r, &url.URL{Scheme: d.upstream.Scheme, Host: d.upstream.Host, Path: r.URL.Path})
	case path != Path && path != own:
		http.Error(w, "the guard serves MCP at "+Path, http.StatusNotFound)
	case r.Method == http.MethodOptions:
		d.servePublic(w, r, d.upstream)
	case !d.tokens.Accept(r.Header):
		w.Header().Set("WWW-Authenticate", "Bearer")
		http.Error(w, "send the guard's token as X-Hook-Token or as a Bearer token", http.StatusUnauthorized)
	default:
		r = r.WithContext(r.Context())
		r.Header = d.withoutToken(endToEnd(r.Header))
		d.serveMCP(w, r)
	}
}

// asksForMetadata reports whether a request is for the server's OAuth metadata, or is a browser's preflight for that.
// The server serves it under the path that it takes for its public one, which may be the guard's or its own.
func (d *door) asksForMetadata(method, path string) bool {
	resource, isMetadata := strings.CutPrefix(path, metadataPath)
	known := []string{"", Path, strings.TrimSuffix(d.upstream.Path, "/")}
	return isMetadata && slices.Contains(known, resource) && (method == http.MethodGet || method == http.MethodOptions)
}

func (d *door) lists(origin string) bool {
	return slices.ContainsFunc(d.options.Origins, func(allowed string) bool { return strings.EqualFold(allowed, origin) })
}

func (d *door) allows(origin string) bool {
	u, err := url.Parse(origin)
	return d.lists(origin) || d.options.Loopback && err == nil && loopback.IsHost(u.Host)
}

// withoutToken takes out the guard's own token, which is not the server's to see.
func (d *door) withoutToken(header http.Header) http.Header {
	if header.Del("X-Hook-Token"); len(d.tokens) > 0 && d.tokens.Accept(header) {
		header.Del("Authorization")
	}
	return header
}

// servePublic relays what clients ask before they have a token: where to log in, and a browser's preflight.
// The server is asked as a stranger would ask it, and only the metadata's body is passed on.
func (d *door) servePublic(w http.ResponseWriter, r *http.Request, target *url.URL) {
	header := http.Header{}
	for _, name := range []string{"Accept", "Origin", "Access-Control-Request-Method", "Access-Control-Request-Headers", versionHeader} {
		if values := r.Header[name]; values != nil {
			header[name] = values
		}
	}
	response, err := d.send(r.Context(), r.Method, target, sdk.Part{Header: header})
	if err != nil {
		http.Error(w, errUpstream.Text, http.StatusBadGateway)
		return
	}
	defer response.Body.Close()
	for name, values := range response.Header {
		if strings.HasPrefix(name, "Access-Control-") || name == "Vary" {
			w.Header()[name] = values
		}
	}
	if r.Method != http.MethodGet || response.StatusCode != http.StatusOK || !strings.HasPrefix(response.Header.Get("Content-Type"), "application/json") {
		w.WriteHeader(response.StatusCode)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = io.Copy(w, io.LimitReader(response.Body, maxMetadataBytes)) // the client finds out by itself
}

func (d *door) send(ctx context.Context, method string, target *url.URL, part sdk.Part) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, target.String(), bytes.NewReader(part.Body))
	if err != nil {
		return nil, err
	}
	request.Header = endToEnd(part.Header)
	request.Header.Set("Accept-Encoding", "identity")
	return d.client.Do(request)
}

var errRedirect = errors.New("it redirects to another address; give that as --upstream")

// followWithinServer follows /mcp to /mcp/. A client that was shown a redirect would go around the guard.
func followWithinServer(next *http.Request, earlier []*http.Request) error {
	first := earlier[0]
	if next.URL.Scheme != first.URL.Scheme || next.URL.Host != first.URL.Host || next.Method != first.Method || len(earlier) > maxRedirects {
		return errRedirect
	}
	return nil
}

// describe leaves out the URL, which may hold a credential, and whatever the server sent in place of HTTP.
func describe(err error) string {
	if failure, ok := errors.AsType[*url.Error](err); ok {
		err = failure.Err
	}
	if failure, ok := errors.AsType[*net.OpError](err); ok {
		return failure.Error()
	}
	text, _, _ := strings.Cut(err.Error(), `"`)
	return text
}

// endToEnd returns header without the fields that are about one connection or one copy of the body.
func endToEnd(header http.Header) http.Header {
	kept := header.Clone()
	for name := range strings.SplitSeq(strings.Join(header["Connection"], ","), ",") {
		kept.Del(strings.TrimSpace(name))
	}
	for _, name := range []string{
		"Connection", "Keep-Alive", "Proxy-Authenticate", "Proxy-Authorization", "Proxy-Connection", "Te", "Trailer",
		"Transfer-Encoding", "Upgrade", "Expect", "Alt-Svc", "Content-Length", "Etag", "Content-Digest", "Content-Md5", "Range",
	} {
		delete(kept, name)
	}
	return kept
}
