package process_test

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/windows"

	"github.com/mcphook/mcphook/internal/guard/process"
	"github.com/mcphook/mcphook/internal/testkit/expect"
)

func TestMain(m *testing.M) {
	switch os.Getenv("BE_THE_SERVER") {
	case "":
		m.Run()
	case "line":
		fmt.Print(windows.UTF16PtrToString(windows.GetCommandLine()))
	default:
		fmt.Printf("%q", os.Args[1:])
	}
}

func output(t *testing.T, argument string) string {
	t.Helper()
	tree := expect.Must(process.Start(exec.Command("npx", "-y", argument, "last")))
	_, out, _ := tree.Streams()
	<-tree.Exited()
	expect.Equal(t, 0, tree.Stop())
	return string(expect.Must(io.ReadAll(out)))
}

func TestAScriptGetsItsArgumentsAsTheyAre(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "Program Files")
	expect.OK(t, os.Mkdir(folder, 0o700))
	expect.OK(t, os.WriteFile(filepath.Join(folder, "npx.cmd"), []byte(`@"`+expect.Must(os.Executable())+"\" %*\r\n"), 0o700))
	isWine := windows.NewLazySystemDLL("ntdll.dll").NewProc("wine_get_version").Find() == nil
	t.Setenv("PATH", folder)
	t.Setenv("BE_THE_SERVER", "1")
	for name, argument := range map[string]string{
		"a URL": "https://example.com/mcp?a=1&b=2", "operators": "a|b>c<d^e(f)!g!", "a space": "My Files", "nothing": "",
		"a folder": `C:\My Files\`, "a variable": "%PATH%", "percent escapes": "a%20b%2Fc",
	} {
		t.Run(name, func(t *testing.T) {
			if isWine && strings.Contains(argument, "%") {
				t.Skip("Wine's cmd.exe expands the text of %* again")
			}
			expect.Equal(t, fmt.Sprintf("%q", []string{"-y", argument, "last"}), output(t, argument))
		})
	}
	// Node and Python read a doubled quote as one quote. Go does not, so this goes by the command line.
	t.Setenv("BE_THE_SERVER", "line")
	expect.Contains(t, output(t, `{"a": "b&c"}`), ` -y "{""a"": ""b&c""}" last`)
	_, err := process.Start(exec.Command("npx", "a\nb"))
	expect.Contains(t, fmt.Sprint(err), "line break")
}
