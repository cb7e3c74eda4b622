// Package restore turns the placeholders and tokens in a call's arguments back into their values, and sees to it
// that a value stays text where it lands: a stored O'Neill must not end the quotes of a query.
package restore

import (
	"bytes"
	"context"
	"slices"

	"github.com/mcphook/mcphook/internal/json/jsonscan"
	"github.com/mcphook/mcphook/internal/json/nested"
	"github.com/mcphook/mcphook/internal/mask/placeholder"
	"github.com/mcphook/mcphook/internal/vault"
	"github.com/mcphook/mcphook/maskers"
)

// Call restores the arguments of one call. It is an sdk.Rewriter, and fails with a *Refusal or a *vault.Error.
type Call struct {
	Keys   *maskers.Keys
	Places Places
	// Sent, if it is not nil, lists the tokens that the client sent, sorted. Others were made by the rules, and stay.
	Sent []string

	Vault  *vault.Vault // or nil
	Server string       // what it gave goes back to it in any place
	// Doubt says what becomes of text that is spelt like a placeholder and is not in the vault.
	Doubt Doubt
	// AsText keeps an argument a string, where one that is only a number's stand-in would become that number.
	AsText bool

	// Rewrite adds to these.
	Counts       []int // for each place, what it let in
	Own          int   // placeholders that needed no place
	OldKey       int   // values that were opened with a key other than the newest
	Tokens       []Token
	Placeholders []placeholder.Number
}

// A Token is one that was opened.
type Token struct {
	Sealed, Text string
	Number       bool
}

// A Doubt is how much is refused of what looks like a placeholder.
type Doubt int

// The degrees of doubt.
const (
	RefuseNothing Doubt = iota
	RefuseExact         // for rules that make no placeholders, where ID_12345678 is data
	RefuseMiscopied
)

// A Refusal is the error for arguments that cannot be restored. The agent reads it, and it may quote the agent's text.
type Refusal struct {
	Reason  Reason
	message string
}

func (r *Refusal) Error() string { return r.message }

// A Reason is the audit log's word for a refusal.
type Reason string

// The reasons.
const (
	BadToken       Reason = "bad_token"
	BadPlaceholder Reason = "bad_placeholder"
	OtherServer    Reason = "other_server"
	UnsafeValue    Reason = "unsafe_value"
)

// CopyToken is the advice for a token that was not copied whole.
const CopyToken = "Copy the token exactly as it was given, from tok1_ to the final 9, or fetch the record again."

// A value is what is to be written at a site.
type value struct {
	text     string
	spelling string  // as the JSON that it came from wrote it, if that is unusual
	escape   *Escape // nil for a placeholder that needs none
	number   bool
	restores bool // or else the site is left as it is
}

// An edit is a site and its value.
type edit struct {
	site
	value
}

// Rewrite returns docs with the values in place.
func (c *Call) Rewrite(ctx context.Context, docs [][]byte) ([][]byte, error) {
	docs = slices.Clone(docs)
	for i, doc := range docs {
		edits, err := c.edits(ctx, doc)
		if err == nil && edits != nil {
			docs[i], err = c.splice(ctx, doc, edits)
		}
		if err != nil {
			return nil, err
		}
	}
	return docs, nil
}

func (c *Call) edits(ctx context.Context, doc []byte) ([]edit, error) {
	var edits []edit
	find := nextPlaceholder
	if len(c.Places) > 0 {
		find = anyStandIn()
	}
	nested.Sites(jsonscan.View(doc), find, func(s *site) {
		if edits == nil { // growing would take twice the memory
			edits = make([]edit, 0, 1+min(bytes.Count(doc[s.Raw.End:], []byte("_")), len(doc)/len("ID_483920175512")))
		}
		edits = append(edits, edit{site: *s})
	})
	if edits == nil {
		return nil, nil
	}
	if c.Counts == nil {
		c.Counts = make([]int, len(c.Places))
	}
	if edits[0].Found.isToken {
		c.Tokens = slices.Grow(c.Tokens, len(edits))
	}
	cover, err := c.Places.in(ctx, doc)
	if err != nil {
		return nil, err
	}
	for i := range edits {
		if edits[i].Found.isToken {
			if err := c.openToken(&edits[i], cover); err != nil {
				return nil, err
			}
		}
	}
	return edits, c.openPlaceholders(ctx, edits, cover)
}

// openToken leaves a token that no place takes to the write-back check.
func (c *Call) openToken(e *edit, cover cover) error {
	place := cover.first(e.Raw, func(p *Place) bool { return p.Kinds == nil })
	if place < 0 {
		return nil
	}
	token := e.In.Text[e.Start:e.End]
	opened, err := c.Keys.Open(token)
	if err != nil {
		return &Refusal{BadToken, "A token in the arguments is altered or unknown. " + CopyToken}
	}
	if _, sent := slices.BinarySearch(c.Sent, token); c.Sent != nil && !sent {
		return nil
	}
	e.value = value{opened.Text, opened.Spelling, c.Places[place].escape(), opened.Number, true}
	c.Counts[place]++
	if c.Tokens = append(c.Tokens, Token{token, opened.Text, opened.Number}); opened.OldKey {
		c.OldKey++
	}
	return nil
}

func (c *Call) splice(ctx context.Context, doc []byte, edits []edit) ([]byte, error) {
	size := len(doc)
	for i := range edits {
		e := &edits[i]
		size += max(len(e.text), len(e.spelling)) - (e.Raw.End - e.Raw.Start)
	}
	out, done := make([]byte, 0, size+size/16), 0 // with room for escapes
	w := writer{edits: edits, asText: c.AsText}
	for i := range edits {
		if !edits[i].restores {
			continue
		}
		if i%4096 == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		at, written, err := w.write(i)
		if err != nil {
			return nil, err
		}
		out, done = append(append(out, doc[done:at.Start]...), written...), at.End
	}
	return append(out, doc[done:]...), nil
}
