package main

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
)

//go:embed presidio.py
var presidioScript string

// presidioSpeeds returns the bytes of each text that Presidio analyzes in a second of CPU time. It only finds, in
// its own process, and gets short texts: its time grows faster than their length.
func presidioSpeeds(python string) ([]float64, error) {
	var all []string
	for _, w := range texts(10e3) {
		all = append(all, w.text)
	}
	input, _ := json.Marshal(all) // strings always encode
	script := exec.Command(python, "-c", presidioScript)
	script.Stdin, script.Stderr = bytes.NewReader(input), os.Stderr
	output, err := script.Output()
	if err != nil {
		return nil, fmt.Errorf("running Presidio: %w", err)
	}
	var speeds []float64
	if err := json.Unmarshal(output, &speeds); err != nil || len(speeds) != len(all) {
		return nil, fmt.Errorf("the script for Presidio printed %q", output)
	}
	for i, seconds := range speeds {
		speeds[i] = float64(len(all[i])) / seconds
	}
	return speeds, nil
}
