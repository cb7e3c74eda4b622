//go:build unix

package process

import (
	"errors"
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"time"
)

// termWait is the time between SIGTERM and SIGKILL.
const termWait = time.Second

// A group is a process group, since launchers such as npx do not pass signals on.
type group struct {
	id      int
	dismiss func()
}

// startGroup returns the command that runs: a script with no #! line is given to the shell, as execvp does.
func startGroup(cmd *exec.Cmd) (*exec.Cmd, group, error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	err := cmd.Start()
	if errors.Is(err, syscall.ENOEXEC) {
		cmd = &exec.Cmd{
			Path: "/bin/sh", Args: append([]string{"sh", "--", cmd.Path}, cmd.Args[1:]...), Env: cmd.Env, Dir: cmd.Dir,
			Stdin: cmd.Stdin, Stdout: cmd.Stdout, Stderr: cmd.Stderr, SysProcAttr: cmd.SysProcAttr,
		}
		err = cmd.Start()
	}
	if err != nil {
		return nil, group{}, err
	}
	return cmd, group{cmd.Process.Pid, startUndertaker(cmd.Process.Pid)}, nil
}

// startUndertaker leaves a shell to kill the group if this process is itself killed, which closes the shell's
// input. Where there is no shell, the group only sees its own input close.
func startUndertaker(id int) (dismiss func()) {
	shell := exec.Command("/bin/sh", "-c", `read _; kill -s KILL -- "-$1"`, "userhook-guard", strconv.Itoa(id))
	shell.Env, shell.SysProcAttr = []string{}, &syscall.SysProcAttr{Setpgid: true}
	if _, err := shell.StdinPipe(); err != nil || shell.Start() != nil {
		return func() {}
	}
	return func() {
		_ = shell.Process.Kill()
		_ = shell.Wait()
	}
}

func (g group) stop() {
	defer g.dismiss()
	deadline := time.Now().Add(termWait)
	for err := syscall.Kill(-g.id, syscall.SIGTERM); err == nil; err = syscall.Kill(-g.id, 0) {
		if time.Now().After(deadline) {
			_ = syscall.Kill(-g.id, syscall.SIGKILL) // it fails only if the group has just ended
			return
		}
		time.Sleep(5 * time.Millisecond)
	}
}

func exitCode(state *os.ProcessState) int {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return state.ExitCode()
}
