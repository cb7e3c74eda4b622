package process

import (
	"errors"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"

	"golang.org/x/sys/windows"
)

var (
	// plainWord stays unquoted, since a script that compares %1 would see the quotes.
	plainWord = regexp.MustCompile(`^[\w#$*+./:?@\\-]+$`)
	// The program that a script starts reads backslashes before a quote as escapes.
	backslashesBeforeQuote = regexp.MustCompile(`(\\+)("|$)`)
)

// quoteForBatch lets a .cmd or .bat script, such as npx, get exactly its arguments. With the quoting that other
// programs take, the & in a URL would end the command and start another.
func quoteForBatch(cmd *exec.Cmd) error {
	script, err := exec.LookPath(cmd.Path) // adds the extension
	if err != nil && !errors.Is(err, exec.ErrDot) {
		return err
	}
	if extension := strings.ToLower(filepath.Ext(script)); extension != ".cmd" && extension != ".bat" {
		return nil
	}
	system, err := windows.GetSystemDirectory()
	if err != nil {
		return err
	}
	line, err := batchCommandLine(append([]string{filepath.FromSlash(script)}, cmd.Args[1:]...))
	// A percent sign has no escape, but cmd.exe does not look for variables in the value of one.
	cmd.Env = append(cmd.Environ(), "USERHOOK_COMMAND="+line)
	cmd.Path, cmd.SysProcAttr = filepath.Join(system, "cmd.exe"), &syscall.SysProcAttr{CmdLine: `cmd.exe /d /v:off /s /c "%USERHOOK_COMMAND%"`}
	return err
}

func batchCommandLine(words []string) (string, error) {
	quoted := make([]string, len(words))
	for i, word := range words {
		if strings.ContainsAny(word, "\r\n") {
			return "", errors.New("a .cmd or .bat script cannot be given an argument with a line break")
		}
		if i == 0 || !plainWord.MatchString(word) {
			// A doubled quote keeps cmd.exe inside the quotes, also when the script passes %* on.
			word = `"` + strings.ReplaceAll(backslashesBeforeQuote.ReplaceAllString(word, "$1$1$2"), `"`, `""`) + `"`
		}
		quoted[i] = word
	}
	return strings.Join(quoted, " "), nil
}
