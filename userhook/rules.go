package main

import (
	"context"
	"log/slog"
	"os"

	"github.com/mcphook/mcphook/internal/policy/rulesfile"
	"github.com/mcphook/mcphook/sdk/rules"
)

// rulesFlags choose the rules.
type rulesFlags struct {
	Rules      string `env:"MCPHOOK_RULES" placeholder:"FILE" help:"Rules file. Without one, the built-in rules apply."`
	Reversible bool   `env:"MCPHOOK_REVERSIBLE" help:"In place of a rules file: the built-in rules with placeholders or, with no vault, tokens, which any tool gets back as the real values. Needs a key."`
	Media      string `env:"MCPHOOK_MEDIA" placeholder:"CHOICE" help:"In place of a rules file: withhold (the default) or keep images, audio and files that are not text, or mask the text in images, which needs tesseract."`
}

func (f rulesFlags) text() (rulesfile.Text, error) {
	text, err := rulesfile.Choose(f.Rules, f.Reversible)
	if err != nil {
		return text, err
	}
	return text.WithMedia(f.Media)
}

// live loads and tests the rules for real calls.
func (f rulesFlags) live(ctx context.Context, options rules.Options) (*rules.Rules, error) {
	options.Reversible, options.Media = f.Reversible, f.Media
	return rules.Load(ctx, f.Rules, options)
}

// logToStderr sets the log that a long-running command and the SDK use.
func logToStderr() { slog.SetDefault(slog.New(slog.NewTextHandler(os.Stderr, nil))) }
