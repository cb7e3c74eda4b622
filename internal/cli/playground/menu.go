package playground

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/mcphook/mcphook/internal/cli/starter"
	"github.com/mcphook/mcphook/internal/policy/trial"
	"github.com/mcphook/mcphook/maskers"
)

type menuRequest struct {
	draft
	Subject subject `json:"subject"`
}

// A menu offers the rules that could be written for one value.
type menu struct {
	Choices []choice `json:"choices"`
	Chosen  int      `json:"chosen"` // the one to start with
}

// A choice is one way to select a value, with the masks that suit it.
type choice struct {
	Selector selector `json:"selector"`
	Text     string   `json:"text"`
	Only     bool     `json:"only,omitempty"`    // it selects by the value's own text
	Reveals  int      `json:"reveals,omitempty"` // how many other values keep would show
	Masks    []string `json:"masks"`
}

func (p *playground) menu(ctx context.Context, r menuRequest) (m menu, err error) {
	a, before, err := p.try(ctx, r.draft)
	if err != nil {
		return m, errFixFirst
	}
	o := options{r.Subject, starter.Values{}}
	for i := range before.Changes {
		if c := &before.Changes[i]; kindOf(c) != kept {
			o.hidden[c.Before] = true
		}
	}
	// Each choice is tried on the sample, so the menu says what a rule does and not what it should do.
	tried := func(selectors []selector) (choices []choice) {
		for _, s := range selectors {
			s.Path = strings.ReplaceAll(s.Path, "${", `\u0024{`) // a member's name must not be taken for a variable
			if others, selects := p.tryKeep(ctx, a, before, s, r.Subject); selects {
				choices = append(choices, choice{Selector: s, Text: s.String(), Reveals: others, Masks: o.masks()})
			}
		}
		return choices
	}
	m.Choices = tried(o.wide())
	if narrow := tried(o.narrow()); narrow != nil {
		only := slices.MinFunc(narrow, func(a, b choice) int { return a.Reveals - b.Reveals })
		// In prose, to keep 张三 is to show most of 张三丰.
		if only.Only = true; only.Reveals > 0 {
			only.Masks = only.Masks[1:]
		}
		m.Choices = append(m.Choices, only)
		// Keeping a column or a detector's finds would show other people in the next reply, even if this sample has none.
		if first := m.Choices[0]; first.Reveals > 0 || o.hidden[o.Text] && first.Selector.isOpenEnded() {
			m.Chosen = len(m.Choices) - 1
		}
	}
	return m, ctx.Err()
}

// tryKeep puts an entry that keeps before all others. It reports how many other values then show, and whether the subject does.
func (p *playground) tryKeep(ctx context.Context, a attempt, before trial.Masked, s selector, value subject) (others int, selects bool) {
	file, err := p.text("rules: {mask: " + s.entry("keep", inYAML) + "}").Parse(p.env)
	if err != nil {
		return 0, false
	}
	after, err := a.under(slices.Concat(file.Blocks, a.policy.File.Blocks)).mask(ctx)
	if err != nil {
		return 0, false
	}
	shown := revealed(before, after)
	delete(shown, value.Text)
	winner, _ := value.decidedBy(s.entry("keep", asNamed), after)
	return len(shown), winner != nil
}

// options are the selectors and masks that may suit a subject.
type options struct {
	subject
	hidden starter.Values
}

// wide returns selectors that take in other values too, the likeliest first. None repeats the sample's data.
func (o options) wide() (selectors []selector) {
	if o.Label != "" && !o.hidden.IsData(o.Label) {
		selectors = append(selectors, selector{Key: o.Label})
	}
	path, inName := o.holder()
	if o.Detector != "" {
		selectors = append(selectors, selector{Path: o.pattern(path), Find: o.Detector})
	}
	if len(path) > 0 && !inName { // a rule for $ would mask all of every reply
		selectors = append(selectors, selector{Path: o.pattern(path)})
		// A name such as sha256 only looks like data, and its wildcard would take in its siblings.
		if name, last := lastName(path), len(path)-1; !o.hidden[name] && o.hidden.IsData(name) {
			selectors = append(selectors, selector{Path: o.hidden.Pattern(path[:last]) + path[last:].String()[1:]})
		}
	}
	return selectors
}

// narrow returns selectors for this text alone, the strictest first. An index would not do:
// in the next reply, the first contact is someone else.
func (o options) narrow() (selectors []selector) {
	path, _ := o.holder()
	if len(path) > 0 && !o.IsSpan {
		parent := o.hidden.Pattern(path.WithoutLogins()[:len(path)-1])
		selectors = append(selectors, selector{Path: parent + "[?@==" + pathLiteral(o.Text) + "]"})
		if json.Valid([]byte(o.Text)) { // it may be a number
			selectors = append(selectors, selector{Path: parent + "[?@==" + o.Text + "]"})
		}
	}
	if o.Label != "" && !o.hidden.IsData(o.Label) {
		selectors = append(selectors, selector{Key: o.Label, Regexp: "^" + regexp.QuoteMeta(o.Text) + "$"})
	}
	// Words must be whole, which part of a selected text need not be.
	return append(selectors, selector{Path: o.pattern(path), Word: o.Text}, selector{Path: o.pattern(path), Regexp: regexp.QuoteMeta(o.Text)})
}

var inSingleQuotes = strings.NewReplacer(`\\`, `\\`, `\"`, `"`, `'`, `\'`)

func pathLiteral(text string) string {
	literal := quoted(text)
	return "'" + inSingleQuotes.Replace(literal[1:len(literal)-1]) + "'"
}

// holder returns the subject's path or, if the subject is in a member's name, the object's.
func (o options) holder() (_ maskers.Location, inName bool) {
	if o.IsSpan && strings.Contains(lastName(o.Path), o.Text) {
		return o.Path[:max(0, len(o.Path)-1)], true
	}
	return o.Path, false
}

// pattern keeps the last index of a cell in a list of rows, since that is its column.
func (o options) pattern(path maskers.Location) string {
	if n := len(path); n == 0 {
		return ""
	} else if n >= 2 && min(path[n-1].Index, path[n-2].Index) >= 0 {
		return fmt.Sprintf("%s[%d]", o.hidden.Pattern(path[:n-1]), path[n-1].Index)
	}
	return o.hidden.Pattern(path)
}

// masks starts with keep. It has no redact, since *** cannot be told from data if an agent saves it.
func (o options) masks() []string {
	return slices.Concat([]string{"keep", "hide", "placeholder"}, fitting(o.Kind, o.Text), []string{"token", "hash", "drop"})
}

var (
	masksByKind = map[string][]string{
		"phone": {"safe_phone"}, "email": {"safe_email"}, "name": {"safe_name"}, "address": {"safe_address"}, "cn_address": {"safe_address"},
		"bank": {"safe_card"}, "card": {"safe_card"}, "iban": {"safe_card"},
	}
	longNumber = regexp.MustCompile(`^[\d\s()+-]{7,}$`)
)

// fitting returns the formulas for a kind of data or, if that is unknown, for what the value looks like.
func fitting(dataKind, value string) []string {
	switch {
	case dataKind != "":
		return masksByKind[dataKind]
	case strings.Contains(value, "@"):
		return []string{"safe_email"}
	case longNumber.MatchString(value):
		return []string{"safe_phone", "safe_card"}
	}
	return []string{"safe_name", "safe_address"}
}
