//go:build !linux

package process

import (
	"io"
	"os"
)

// OwnInput returns this process's standard input, and a function to call once it is no longer read.
func OwnInput() (_ io.Reader, done func()) { return os.Stdin, func() {} }
