package process

import (
	"io"
	"io/fs"
	"os"
	"runtime"
	"syscall"

	"golang.org/x/sys/unix"
)

// OwnInput returns this process's standard input, and a function to call once it is no longer read.
//
// A read of os.Stdin holds up its thread, so another must be woken for each of the server's answers. A pipe or a socket that
// does not block lets one thread serve both directions. That mode is shared with whoever else has the stream, so it is put
// back, and never set on a terminal or on a socket that is an output too.
func OwnInput() (_ io.Reader, done func()) {
	info, err := os.Stdin.Stat()
	isOwnStream := err == nil && info.Mode()&(fs.ModeNamedPipe|fs.ModeSocket) != 0 && !isOutput(info)
	if !isOwnStream || !blocks(syscall.Stdin) || syscall.SetNonblock(syscall.Stdin, true) != nil {
		return os.Stdin, func() {}
	}
	polled := os.NewFile(uintptr(syscall.Stdin), os.Stdin.Name())
	return polled, func() {
		_ = syscall.SetNonblock(syscall.Stdin, false)
		runtime.KeepAlive(polled) // or the collector would have closed the descriptor
	}
}

func isOutput(stream fs.FileInfo) bool {
	for _, output := range []*os.File{os.Stdout, os.Stderr} {
		if info, err := output.Stat(); err == nil && os.SameFile(stream, info) {
			return true
		}
	}
	return false
}

func blocks(descriptor int) bool {
	flags, err := unix.FcntlInt(uintptr(descriptor), unix.F_GETFL, 0)
	return err == nil && flags&unix.O_NONBLOCK == 0
}
