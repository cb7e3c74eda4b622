//go:build !race

package main

import (
	"crypto/sha256"
	"os"
	"testing"

	"github.com/mcphook/mcphook/internal/testkit/expect"
)

func TestTrainingGivesTheCommittedModel(t *testing.T) {
	const data = "../../../../shared/public/names"
	tokenizer := os.Getenv("XLMR_TOKENIZER")
	if _, err := os.Stat(data); err != nil || tokenizer == "" || testing.Short() {
		t.Skip("needs ../shared/public/names, XLMR_TOKENIZER and half a minute")
	}
	trained, _, err := train(expect.Must(load(os.DirFS(data), tokenizer)), false)
	expect.OK(t, err)
	committed := expect.Must(os.ReadFile("../../recognise/names/model.bin"))
	expect.Equal(t, sha256.Sum256(committed), sha256.Sum256([]byte(trained)), "run: go run ./internal/cmd/train ../shared/public/names")
}
