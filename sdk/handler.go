package sdk

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

	"github.com/mcphook/mcphook/internal/mcp"
	"github.com/mcphook/mcphook/internal/serve/admit"
	"github.com/mcphook/mcphook/internal/serve/auth"
)

// Options configures a [Handler]. A limit left at zero takes its default.
type Options struct {
	// Tokens are the secrets that the proxy may send, as X-Hook-Token or as a Bearer token.
	// List two while rotating.
	Tokens []string
	// AllowAnonymous lets Tokens be empty, and then anyone may call the handler.
	AllowAnonymous bool

	// MaxPayloadBytes limits a payload, and its bodies after gunzip. The default is 32 MiB.
	MaxPayloadBytes int
	// MaxBytesInFlight limits the payload bytes being worked on; further calls wait their turn.
	// A gzipped body counts at its unzipped size. The default is 48 MiB.
	MaxBytesInFlight int
	// MaxDepth limits the nesting of JSON, here and in rule sets. The default is 256 and the most is 10,000.
	MaxDepth int

	// Shadow is as in [Core]. It protects nothing, so it is no way to ride out failures.
	Shadow bool

	// Observe is called once for each authenticated payload, with the HTTP request's context,
	// before the reply is written. If it fails or panics, the call is refused.
	// When it is nil, the reason for each failure goes to [log/slog.Default].
	Observe func(context.Context, Report) error
}

// Core returns a core that runs hooks with these options, for a door other than the handler.
func (o Options) Core(hooks ...Hook) Core {
	return Core{
		Hooks: slices.Clone(hooks), Shadow: o.Shadow, Observe: o.Observe,
		MaxMessageBytes: o.MaxPayloadBytes, MaxBytesInFlight: o.MaxBytesInFlight, MaxDepth: o.MaxDepth,
	}
}

// Handler serves hooks to the proxy, on any path. It sets its own read and write deadlines, through
// [http.ResponseController], so middleware that wraps the ResponseWriter must have an Unwrap method.
type Handler struct {
	tokens auth.Tokens
	core   Core
	// A call first waits for room for its payload, and then for room to work on what that unzips to.
	uploads, work *admit.Budget
	unzipped      atomic.Int64
}

// NewHandler returns a handler that runs hooks in order.
func NewHandler(options Options, hooks ...Hook) (*Handler, error) {
	tokens, err := auth.New(options.Tokens)
	switch {
	case err != nil:
		return nil, fmt.Errorf("sdk: Options.Tokens: %w", err)
	case len(tokens) == 0 && !options.AllowAnonymous:
		return nil, errors.New("sdk: set Options.Tokens, or AllowAnonymous to let anyone call the hook")
	}
	if options.Observe == nil {
		options.Observe = logFailure
	}
	core, err := options.Core(hooks...).Checked()
	if err != nil {
		return nil, err
	}
	return &Handler{tokens: tokens, core: core, uploads: admit.NewBudget(core.MaxBytesInFlight), work: admit.NewBudget(core.MaxBytesInFlight)}, nil
}

// BytesInFlight returns the bytes that admitted calls now hold, gunzipped bodies included.
func (h *Handler) BytesInFlight() int {
	return h.uploads.Held() + int(h.unzipped.Load())
}

// ServeHTTP answers one event.
func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !h.tokens.Accept(r.Header) {
		w.Header().Set("WWW-Authenticate", "Bearer")
		http.Error(w, "send the hook's token as X-Hook-Token or as a Bearer token", http.StatusUnauthorized)
		return
	}
	if r.Method != http.MethodPost {
		w.Header().Set("Allow", http.MethodPost)
		http.Error(w, "send hook events with POST", http.StatusMethodNotAllowed)
		return
	}
	peer := &admit.Pace{Body: r.Body, Writer: w}
	buffer, head := payloadBuffers.get(), replyBuffers.get()
	defer payloadBuffers.put(buffer)
	defer replyBuffers.put(head)
	p := payload{handler: h, arrived: time.Now(), head: head, upload: admit.Share{Budget: h.uploads}, work: admit.Share{Budget: h.work}}
	defer p.release()

	var readErr error
	*buffer, readErr = p.upload.Read(r.Context(), *buffer, peer, int(r.ContentLength), h.core.MaxMessageBytes)
	encoded := p.answer(r.Context(), *buffer, readErr)
	if errors.Is(readErr, admit.ErrTooLarge) {
		*buffer, p.message.scratch = nil, nil
		p.release()
		_, _ = io.CopyN(io.Discard, peer, mcp.MaxBytes) // so that the sender gets as far as reading its refusal
	}
	encoded.Send(&admit.Pace{Writer: w})
}
