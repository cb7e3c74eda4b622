package process

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"
	"testing"

	"github.com/mcphook/mcphook/internal/testkit/expect"
)

func TestOwnInputStopsBlockingOnlyWhileItIsOursAlone(t *testing.T) {
	if os.Getenv("BE_THE_READER") != "" {
		in, done := OwnInput()
		line, _ := bufio.NewReader(in).ReadString('\n')
		during := blocks(syscall.Stdin)
		done()
		fmt.Print(line, during, blocks(syscall.Stdin))
		os.Exit(0)
	}
	for isOutputToo, want := range map[bool]string{false: "call\nfalse true", true: "call\ntrue true"} {
		ends := expect.Must(syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM|syscall.SOCK_CLOEXEC, 0))
		ours, theirs := os.NewFile(uintptr(ends[0]), "ours"), os.NewFile(uintptr(ends[1]), "theirs")
		reader := exec.Command(os.Args[0], "-test.run", t.Name())
		if reader.Env, reader.Stdin = []string{"BE_THE_READER=1"}, theirs; isOutputToo {
			reader.Stderr = theirs
		}
		expect.Must(io.WriteString(ours, "call\n"))
		expect.Equal(t, want, string(expect.Must(reader.Output())))
		closeAll(ours, theirs)
	}
}
