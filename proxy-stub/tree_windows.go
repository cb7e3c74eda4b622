package main

import (
	"os"
	"os/exec"
	"strconv"
)

func startTree(cmd *exec.Cmd) error { return cmd.Start() }

// stopTree kills the process and its descendants.
func stopTree(root *os.Process) {
	// The handle keeps the ID from being reused. Both calls fail if the process has already ended.
	_ = root.WithHandle(func(uintptr) {
		_ = exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(root.Pid)).Run()
	})
}
