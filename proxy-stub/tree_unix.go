//go:build unix

package main

import (
	"os"
	"os/exec"
	"syscall"
	"time"
)

const stopGrace = 2 * time.Second

// startTree gives cmd its own process group, since go run and shells do not pass signals on.
func startTree(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return cmd.Start()
}

// stopTree asks the group to end, and kills what is left of it after stopGrace.
func stopTree(leader *os.Process) {
	group := -leader.Pid
	deadline := time.Now().Add(stopGrace)
	for err := syscall.Kill(group, syscall.SIGTERM); err == nil; err = syscall.Kill(group, 0) {
		if time.Now().After(deadline) {
			_ = syscall.Kill(group, syscall.SIGKILL) // It fails only if the group has just ended.
			return
		}
		time.Sleep(pollInterval)
	}
}
