package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// either is the label of text that may be masked or left, such as a login or a shop's address.
const either = "either"

// A span is a start and an end, in bytes.
type span [2]int

// A sample is a part of a file. Its offsets and those of its labels count from the start of the file.
type sample struct {
	Repository, Commit, Path string
	Start, End               int
	Language                 string            // empty for English
	Labels                   map[string][]span // by kind; what has no label is harmless
}

func (s sample) String() string { return fmt.Sprintf("%s:%s@%d", s.Repository, s.Path, s.Start) }

func readManifest(path string) ([]sample, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var sources []struct {
		Repository, Commit string
		Samples            []sample
	}
	if err := json.Unmarshal(data, &sources); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	var samples []sample
	for _, source := range sources {
		for _, s := range source.Samples {
			s.Repository, s.Commit = source.Repository, source.Commit
			samples = append(samples, s)
		}
	}
	return samples, nil
}

// read takes the sample from git's objects, so that a clone needs no checkout and its line ends are the commit's.
func (s sample) read(ctx context.Context, clones string) (string, error) {
	clone := filepath.Join(clones, s.Repository)
	data, err := exec.CommandContext(ctx, "git", "-C", clone, "cat-file", "blob", s.Commit+":"+s.Path).Output()
	if err != nil {
		return "", fmt.Errorf("%s should be a clone that has %s at %s: %w", clone, s.Path, s.Commit, err)
	}
	if s.End > len(data) {
		return "", fmt.Errorf("%s ends after the file does", s)
	}
	return string(data[s.Start:s.End]), nil
}
