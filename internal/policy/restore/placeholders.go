package restore

import (
	"context"
	"fmt"

	"github.com/mcphook/mcphook/internal/mask/placeholder"
	"github.com/mcphook/mcphook/internal/vault"
)

// The model reads these, so they say what to do next.
const (
	miscopiedText = "%s is a placeholder that was miscopied or cut short. Copy it exactly as it was given, with its kind and all 12 digits."
	digitsText    = "%s has the digits of a placeholder, without its kind. Write it as %s."
	unknownText   = "%s is not in the vault: it has expired, was erased or was miscopied. Fetch the record again, and copy the placeholder exactly."
	noVaultText   = "%s is a placeholder, and this server has no vault to look it up in. Leave it out, or ask the user for the real value."
	joinedText    = "%s has more than the 12 digits of a placeholder. Copy it exactly, and put a separator before any digits that follow it."
	otherText     = "%s stands for a value that this server did not give, so it is not sent there. Do without it, or ask the user to allow that: " +
		"the operator can start this server's guard with --restore %s, or give the tool a restore rule."
	otherSecretText = "%s stands for a secret that this server did not give, so it is not sent there. Do without it; --restore is meant for other kinds, such as email."
	syntaxText      = "%s stands for a secret with characters, such as quotes or $, that could break the text around it. Pass it as an argument " +
		"or JSON string of its own, or keep the rest of its line as you read it. The operator can also name an escape in a restore rule."
)

func (e *edit) refuse(why Reason, format string, more ...any) error {
	const longestQuote = 40
	text := e.In.Text[e.Start:min(e.End, e.Start+longestQuote)]
	return &Refusal{why, fmt.Sprintf(format, append([]any{text}, more...)...)}
}

// openPlaceholders gives each placeholder its value, or refuses the call. None is left as text.
func (c *Call) openPlaceholders(ctx context.Context, edits []edit, cover cover) (err error) {
	var numbers []placeholder.Number
	for i := range edits {
		if n := edits[i].Found.Number; n != 0 {
			numbers = append(numbers, n)
		}
	}
	known := new(vault.Lookup)
	if c.Vault != nil && numbers != nil {
		if known, err = c.Vault.Look(ctx, c.Server, numbers); err != nil {
			return err
		}
	}
	var asked notes
	for i := range edits {
		if e := &edits[i]; !e.Found.isToken {
			if err := c.openPlaceholder(e, known.Entry(e.Found.Number), cover); err != nil {
				return err
			}
			asked.about(e)
		}
	}
	if err := asked.apply(ctx, known); err != nil {
		return err
	}
	return known.Renew(ctx)
}

func (c *Call) openPlaceholder(e *edit, entry *vault.Entry, cover cover) error {
	m := e.Found
	switch {
	case entry == nil:
		return c.doubt(e)
	case m.Bare || m.Kind != entry.Kind:
		return e.refuse(BadPlaceholder, digitsText, placeholder.Format(entry.Kind, m.Number))
	}
	place := cover.first(e.Raw, func(p *Place) bool { return p.takes(entry.Kind) })
	switch {
	case place >= 0:
		c.Counts[place]++
	case entry.Given:
		c.Own++
		place = cover.first(e.Raw, func(p *Place) bool { return p.Escape != nil })
	case entry.Kind == placeholder.Secret:
		return e.refuse(OtherServer, otherSecretText)
	default:
		return e.refuse(OtherServer, otherText, entry.Kind)
	}
	e.value = value{text: entry.Text + tailOf(&e.site), number: entry.Number, restores: true}
	if place >= 0 {
		e.escape = c.Places[place].Escape
	}
	if c.Placeholders = append(c.Placeholders, m.Number); entry.OldKey {
		c.OldKey++
	}
	return nil
}

// doubt returns the refusal, if any, of a match that the vault does not have.
func (c *Call) doubt(e *edit) error {
	switch m := e.Found; {
	case !m.Sure, c.Doubt == RefuseNothing, c.Doubt == RefuseExact && m.Number == 0:
		return nil
	case m.Number == 0:
		return e.refuse(BadPlaceholder, miscopiedText)
	case c.Vault == nil:
		return e.refuse(BadPlaceholder, noVaultText)
	}
	return e.refuse(BadPlaceholder, unknownText)
}

// notes are what the vault must be asked beyond the values: how a server spelt them, and where it showed them.
type notes struct {
	questions []vault.Question
	edits     []*edit // one for each question
}

func (n *notes) about(e *edit) {
	if !e.restores {
		return
	}
	ask := func(fact string) {
		n.questions, n.edits = append(n.questions, vault.Question{Number: e.Found.Number, Fact: fact}), append(n.edits, e)
	}
	if e.Found.tail > 0 {
		ask(tailFact(&e.site))
	}
	needsLine := e.escape == nil && e.Found.Kind == placeholder.Secret && placeholder.HoldsSyntax(e.text) && !isAlone(&e.site)
	if needsLine {
		ask(lineFact(&e.site))
	}
	if e.In.Depth > 1 || needsLine && LooksLikeJSON(e.In.Text, e.Start) {
		ask("")
	}
}

func (n *notes) apply(ctx context.Context, known *vault.Lookup) error {
	if n.questions == nil {
		return nil
	}
	if err := known.Ask(ctx, n.questions); err != nil {
		return err
	}
	for i, q := range n.questions {
		switch e := n.edits[i]; {
		case q.Fact == "":
			if spelling := known.Spelling(q.Number); spelling != "" {
				e.spelling = spelling + tailOf(&e.site)
			}
		case known.Noted(q.Number, q.Fact):
		case q.Fact == tailFact(&e.site):
			return e.refuse(BadPlaceholder, joinedText)
		default:
			return e.refuse(UnsafeValue, syntaxText)
		}
	}
	return nil
}
