package sdk

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/mcphook/mcphook/internal/mcp"
)

// This file has all that the package knows of HTTP's statuses and headers. The core only carries them, for hooks to edit.

// OverHTTP returns the verdict's part for a door that speaks HTTP. It gives a refusal its status and headers.
func (v Verdict) OverHTTP() Part {
	if !v.Stopped {
		return v.Part
	}
	refusal := Part{Header: v.refusalHeader(), Body: v.Body, Status: http.StatusOK}
	switch {
	case v.isErrorPage():
		refusal.Status = v.Status
	// A client cannot match an answer that has no id, so only an HTTP error ends its wait.
	case v.Unaddressed && v.Status == 0:
		refusal.Status = http.StatusBadRequest
	case v.Unaddressed:
		refusal.Status = http.StatusBadGateway
	}
	return refusal
}

// refusalHeader keeps what a client needs to carry on: its session and, after an HTTP error, the
// headers that tell it how to log in or when to retry.
func (v Verdict) refusalHeader() http.Header {
	header := http.Header{}
	for name, values := range v.Header {
		needed := v.isErrorPage() || name == "Mcp-Session-Id" || strings.HasPrefix(name, "Access-Control-")
		if needed && !slices.ContainsFunc(values, breaksLine) {
			header[name] = values
		}
	}
	header.Del("Content-Length")
	header.Del("Content-Encoding")
	header.Set("Content-Type", "application/json")
	return header
}

func (p Part) isErrorPage() bool { return p.Status >= http.StatusMultipleChoices }

func (p Part) framing() mcp.Framing {
	return mcp.Framing{ContentType: p.Header.Get("Content-Type"), ContentEncoding: p.Header.Get("Content-Encoding"), ErrorPage: p.isErrorPage()}
}

// statusForHooks is 200 where the transport has none, or a hook that masks only successes would mask nothing.
func (p Part) statusForHooks() int { return cmp.Or(p.Status, http.StatusOK) }

// takeStatus puts the status that hooks left in place of the received one, if they differ.
func (v *Verdict) takeStatus(edited int) error {
	if edited == v.statusForHooks() {
		return nil
	}
	if edited < http.StatusOK || edited > 599 {
		return mcp.ErrEdit
	}
	v.Status = edited
	return nil
}

// editable returns a copy of header that hooks may write to.
func editable(header http.Header) http.Header {
	if header == nil {
		return http.Header{}
	}
	return header.Clone()
}

// takeHeader puts the headers that hooks left in place of the received ones, if they differ.
// A new body is sent uncompressed.
func (v *Verdict) takeHeader(edited http.Header) error {
	if maps.EqualFunc(edited, v.Header, slices.Equal) && (!v.BodyChanged || edited["Content-Encoding"] == nil) {
		return nil
	}
	v.Header, v.HeaderChanged = make(http.Header, len(edited)), true
	for name, values := range edited {
		if name == "" || strings.ContainsAny(name, ": \r\n\x00") || slices.ContainsFunc(values, breaksLine) {
			return mcp.ErrEdit
		}
		for _, value := range values {
			v.Header.Add(name, value)
		}
	}
	delete(v.Header, "Content-Length")
	if v.BodyChanged {
		delete(v.Header, "Content-Encoding")
	}
	return nil
}

func breaksLine(value string) bool { return strings.ContainsAny(value, "\r\n\x00") }

// orEmpty takes the map that hooks left in an event, which need not be the one they were given.
func orEmpty(header http.Header) http.Header {
	if header == nil {
		return http.Header{}
	}
	return header
}
