package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"os/exec"
	"slices"
	"time"

	"github.com/mcphook/mcphook/internal/policy/presidio"
)

// A masker returns a tool's output as the agent would see it.
type masker func(ctx context.Context, text string) (string, error)

type toolResult struct {
	Content [1]textBlock `json:"content"`
}

type textBlock struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

// userhook masks with a binary's default rules. The text goes as one text block, as most servers send it.
func userhook(binary string) masker {
	return func(ctx context.Context, text string) (string, error) {
		request, err := json.Marshal(toolResult{[1]textBlock{{"text", text}}})
		if err != nil {
			return "", err
		}
		var stderr bytes.Buffer
		command := exec.CommandContext(ctx, binary, "mask")
		command.Stdin, command.Stderr = bytes.NewReader(request), &stderr
		reply, err := command.Output()
		if err != nil {
			return "", fmt.Errorf("%w: %s", err, &stderr)
		}
		var result toolResult
		err = json.Unmarshal(reply, &result)
		return result.Content[0].Text, err
	}
}

// analyzer masks all that Presidio finds. It gets the text whole, so that a value's key is there as context.
func analyzer(address *url.URL) masker {
	a := &presidio.Analyzer{URL: address, Timeout: 10 * time.Minute}
	return func(ctx context.Context, text string) (string, error) {
		lists, err := a.FindBatch(ctx, []string{text})
		if err != nil {
			return "", err
		}
		for _, s := range slices.Backward(lists[0]) {
			text = text[:s.Start] + "***" + text[s.End:]
		}
		return text, nil
	}
}
