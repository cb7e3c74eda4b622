// Package presidio finds personal data by asking a Presidio analyzer over HTTP.
//
// The analyzer's answers may quote the text, so no error repeats any part of one.
package presidio

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/mcphook/mcphook/internal/serve/loopback"
	"github.com/mcphook/mcphook/maskers"
)

const (
	// The proxy waits 5 s for a hook, and only a refusal that reaches it in time is sure to withhold the reply.
	defaultTimeout = 3 * time.Second
	maxAnswerBytes = 64 << 20
)

var errBadAnswer = errors.New("its answer is not a list of findings for each text")

// A redirect could take the unmasked texts to another host, or off HTTPS.
var client = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// An Analyzer is a service, and what to ask of it.
type Analyzer struct {
	URL       *url.URL      // from ParseURL
	Language  string        // English if empty
	Entities  []string      // all if empty
	Threshold *float64      // the least score, or nil for the service's own
	Timeout   time.Duration // for one batch

	knowsEntities atomic.Bool
}

// ParseURL reads the address of an analyzer, with or without its /analyze.
func ParseURL(address string) (*url.URL, error) {
	u, err := url.Parse(address)
	switch {
	case err != nil, u.Hostname() == "", u.Scheme != "http" && u.Scheme != "https":
		return nil, errors.New(`presidio takes the analyzer's URL; write it as "http://127.0.0.1:5002"`)
	case u.User != nil, u.RawQuery != "":
		return nil, errors.New("the analyzer's URL would show in logs, so it takes no password or query; remove it")
	case u.Scheme == "http" && !loopback.IsHost(u.Host):
		return nil, errors.New("the analyzer gets unmasked text; use https, or run it on this machine")
	}
	u.Path = strings.TrimSuffix(strings.TrimRight(u.Path, "/"), "/analyze")
	return u, nil
}

type question struct {
	Texts     []string `json:"text"`
	Language  string   `json:"language"`
	Entities  []string `json:"entities,omitempty"`
	Threshold *float64 `json:"score_threshold,omitempty"`
}

// FindBatch asks about all the texts in one request.
func (a *Analyzer) FindBatch(ctx context.Context, texts []string) ([][]maskers.Span, error) {
	timeout := cmp.Or(a.Timeout, defaultTimeout)
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("no answer in %v; narrow the rule with a path, or raise its timeout", timeout))
	defer cancel()
	lists, err := a.analyze(ctx, texts)
	if err != nil {
		return nil, fmt.Errorf("the Presidio analyzer at %s: %w", a.URL.Host, cmp.Or(context.Cause(ctx), err))
	}
	return lists, nil
}

func (a *Analyzer) analyze(ctx context.Context, texts []string) ([][]maskers.Span, error) {
	language := cmp.Or(a.Language, "en")
	if err := a.checkEntities(ctx, language); err != nil {
		return nil, err
	}
	body, err := json.Marshal(question{texts, language, a.Entities, a.Threshold})
	if err != nil {
		return nil, err
	}
	answer, err := ask[[]finding](ctx, http.MethodPost, a.URL.JoinPath("analyze"), body)
	if err != nil {
		return nil, err
	}
	if len(answer) != len(texts) {
		return nil, errBadAnswer
	}
	lists := make([][]maskers.Span, len(texts))
	for i, findings := range answer {
		if lists[i], err = spans(texts[i], findings); err != nil {
			return nil, err
		}
	}
	return lists, nil
}

// checkEntities is needed because the analyzer passes over a name that it does not know: PHONE for PHONE_NUMBER would leak.
func (a *Analyzer) checkEntities(ctx context.Context, language string) error {
	if len(a.Entities) == 0 || a.knowsEntities.Load() {
		return nil
	}
	address := a.URL.JoinPath("supportedentities")
	address.RawQuery = url.Values{"language": {language}}.Encode()
	known, err := ask[string](ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	for _, entity := range a.Entities {
		if !slices.Contains(known, entity) {
			return fmt.Errorf("it has no entity %s; %s lists those that it has", entity, address)
		}
	}
	a.knowsEntities.Store(true)
	return nil
}

// ask makes a request whose answer is a list.
func ask[T any](ctx context.Context, method string, address *url.URL, body []byte) (list []T, _ error) {
	request, err := http.NewRequestWithContext(ctx, method, address.String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header["Idempotency-Key"] = nil // is not sent, but lets the client try again on a connection that went stale
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("it answered with status %d; check that it is up to date and has a model for the language", response.StatusCode)
	}
	data, err := io.ReadAll(io.LimitReader(response.Body, maxAnswerBytes))
	if err != nil || json.Unmarshal(data, &list) != nil {
		return nil, errBadAnswer
	}
	return list, nil
}
