package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/mcphook/mcphook/internal/cli/keyfile"
	"github.com/mcphook/mcphook/internal/cli/reveal"
	"github.com/mcphook/mcphook/internal/vault"
	"github.com/mcphook/mcphook/maskers"
)

type revealCommand struct {
	AuditLog string `env:"MCPHOOK_AUDIT_LOG" placeholder:"FILE" help:"First append a line here that says who revealed how many values. If that fails, nothing is revealed."`
	Raw      bool   `help:"Print values exactly. Otherwise their control characters are spelled out, so that they cannot drive a terminal."`
	vaultFlag
	Tokens []string `arg:"" optional:"" name:"placeholder" help:"Placeholders or tokens to print the values of, one a line. Without any, standard input is copied with them turned back."`
}

func (*revealCommand) Help() string {
	return `The key is MCPHOOK_KEY, or else the one that the guard keeps. So it is with the vault.

Example:

    userhook reveal --audit-log audit.jsonl < transcript.txt`
}

// The audit line counts the tokens and comes before any output, so a transcript is held in memory.
const maxTranscriptBytes = 256 << 20

func (c *revealCommand) Run(ctx context.Context) error {
	keys, origin, err := keptKeys()
	if err != nil {
		return err
	}
	revealer := reveal.New(keys, c.Raw, func() (*vault.Vault, error) { return c.existing(ctx, keys) })
	defer revealer.Close()
	// A read from a terminal cannot be cancelled.
	defer context.AfterFunc(ctx, func() { os.Exit(1) })()
	revealInput, unit := c.arguments, "argument"
	if len(c.Tokens) == 0 {
		revealInput, unit = c.transcript, "line"
	}
	result, err := revealInput(ctx, revealer)
	if err != nil {
		return err
	}
	if c.AuditLog != "" {
		if err := reveal.Record(c.AuditLog, result.Restored); err != nil {
			return fmt.Errorf("nothing was revealed, because the audit log cannot be written: %w", err)
		}
	}
	if _, err := os.Stdout.WriteString(result.Text); err != nil {
		return err
	}
	for _, n := range result.BadLines {
		note(fmt.Sprintf("%s %d: not a whole token of this key, or a placeholder in this vault; it is left as it was", unit, n))
	}
	if bad := len(result.BadLines); bad > 0 {
		return fmt.Errorf("%d of %d values could not be opened with %s", bad, bad+result.Restored, origin)
	}
	if result.Restored == 0 {
		note("standard input holds no placeholder or token; it is read as UTF-8")
	}
	return nil
}

// arguments gives a line for each argument, and numbers the bad ones as its lines.
func (c *revealCommand) arguments(ctx context.Context, r *reveal.Revealer) (all reveal.Result, _ error) {
	for i, argument := range c.Tokens {
		one, err := r.Text(ctx, argument)
		if err != nil {
			return all, err
		}
		all.Text += one.Text + "\n"
		all.Restored += one.Restored
		if one.Restored == 0 || one.BadLines != nil {
			all.BadLines = append(all.BadLines, i+1)
		}
	}
	return all, nil
}

func (*revealCommand) transcript(ctx context.Context, r *reveal.Revealer) (reveal.Result, error) {
	text, err := readStandardInput()
	if err != nil {
		return reveal.Result{}, err
	}
	return r.Text(ctx, text)
}

func readStandardInput() (string, error) {
	text, err := io.ReadAll(io.LimitReader(os.Stdin, maxTranscriptBytes+1))
	if len(text) > maxTranscriptBytes {
		return "", fmt.Errorf("standard input is over %d MiB; split it", maxTranscriptBytes>>20)
	}
	return string(text), err
}

// keptKeys returns those of MCPHOOK_KEY, or else the guard's, and says which.
func keptKeys() (keys *maskers.Keys, origin string, err error) {
	if env, err := realEnv(); err != nil || env.Keys != nil {
		return env.Keys, "MCPHOOK_KEY", err
	}
	path, err := keyfile.Path()
	if err != nil {
		return nil, "", fmt.Errorf("MCPHOOK_KEY is not set, and %w", err)
	}
	if keys, err = keyfile.Load(); errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("MCPHOOK_KEY is not set, and no guard has kept a key in %s", path)
	}
	return keys, "the key in " + path, err
}
