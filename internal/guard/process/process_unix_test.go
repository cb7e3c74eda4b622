//go:build unix

package process_test

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/mcphook/mcphook/internal/guard/process"
	"github.com/mcphook/mcphook/internal/testkit/expect"
)

// stubborn leaves a grandchild that ignores SIGTERM and its input. It holds descriptor 3 open for as long as it lives.
const stubborn = `trap '' TERM; sleep 60 & echo ready >&3; wait`

func TestMain(m *testing.M) {
	if os.Getenv("BE_THE_PARENT") == "" {
		m.Run()
		return
	}
	cmd := exec.Command("sh", "-c", "read _; "+stubborn)
	cmd.ExtraFiles = []*os.File{os.Stdout}
	tree := expect.Must(process.Start(cmd))
	in, _, _ := tree.Streams()
	_ = in.Close()
	<-tree.Exited()
}

func TestOutputAndExitCodeArePassedOn(t *testing.T) {
	for ending, want := range map[string]int{"exit 0": 0, "exit 7": 7, "kill -s KILL $$": 137} {
		tree := expect.Must(process.Start(exec.Command("sh", "-c", `read word; echo "out $word"; echo log >&2; `+ending)))
		in, out, log := tree.Streams()
		expect.Must(io.WriteString(in, "in\n"))
		<-tree.Exited()
		expect.Equal(t, want, tree.Stop())
		expect.Equal(t, "out in\nlog\n", string(expect.Must(io.ReadAll(io.MultiReader(out, log)))))
	}
}

func TestAScriptWithNoShebangOnARelativePathEntry(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("PATH", "bin")
	expect.OK(t, os.Mkdir("bin", 0o700))
	expect.OK(t, os.WriteFile("bin/server", []byte(`echo "$1"; exit 3`), 0o700))
	tree := expect.Must(process.Start(exec.Command("server", "a; $b")))
	_, out, _ := tree.Streams()
	<-tree.Exited()
	expect.Equal(t, 3, tree.Stop())
	expect.Equal(t, "a; $b\n", string(expect.Must(io.ReadAll(out))))
}

func TestTheWholeTreeEnds(t *testing.T) {
	for name, start := range map[string]func(alive *os.File) (end func()){
		"when it is stopped": func(alive *os.File) func() {
			cmd := exec.Command("sh", "-c", stubborn)
			cmd.ExtraFiles = []*os.File{alive}
			tree := expect.Must(process.Start(cmd))
			return func() { tree.Stop() }
		},
		"when its parent is killed": func(alive *os.File) func() {
			parent := exec.Command(os.Args[0])
			parent.Env, parent.Stdout = append(os.Environ(), "BE_THE_PARENT=1"), alive
			expect.OK(t, parent.Start())
			return func() { _, _ = parent.Process.Kill(), parent.Wait() }
		},
	} {
		watch, alive, err := os.Pipe()
		expect.OK(t, err)
		end := start(alive)
		expect.OK(t, alive.Close())
		expect.OK(t, watch.SetReadDeadline(time.Now().Add(30*time.Second)))
		lines := bufio.NewReader(watch)
		expect.Equal(t, "ready\n", expect.Must(lines.ReadString('\n')), name)
		end()
		_, err = io.ReadAll(lines)
		expect.OK(t, err)
	}
}
