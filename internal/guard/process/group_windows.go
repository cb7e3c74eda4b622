package process

import (
	"errors"
	"os"
	"os/exec"
	"unsafe"

	"golang.org/x/sys/windows"
)

// A group is a job object. Windows ends its processes when it is closed, as it is when this process ends.
type group struct{ job windows.Handle }

func startGroup(cmd *exec.Cmd) (*exec.Cmd, group, error) {
	if err := quoteForBatch(cmd); err != nil {
		return nil, group{}, err
	}
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, group{}, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, group{}, errors.Join(err, windows.CloseHandle(job))
	}
	// This fails only for a program that has already ended.
	_ = cmd.Process.WithHandle(func(handle uintptr) { _ = windows.AssignProcessToJobObject(job, windows.Handle(handle)) })
	return cmd, group{job}, nil
}

func (g group) stop() {
	_ = windows.TerminateJobObject(g.job, 1)
	_ = windows.CloseHandle(g.job)
}

func exitCode(state *os.ProcessState) int { return state.ExitCode() }
