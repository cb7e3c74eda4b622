package wrap

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// obstacle returns why the server would no longer work behind the guard, if it would not.
func (g Guard) obstacle(s server) error {
	if s.entry.get("dev", "debug").is(objectKind) {
		return errDebugged
	}
	// Only the user may widen a sandbox, since the server could then write there too.
	writable := s.entry.get("sandbox", "filesystem", "allowWrite").list()
	if s.entry.get("sandboxEnabled").is(trueKind) && !slices.ContainsFunc(writable, g.keepsFilesUnder) {
		return fmt.Errorf("%w; add %s to its sandbox.filesystem.allowWrite", errSandboxed, quote(g.Folder))
	}
	return nil
}

func (g Guard) keepsFilesUnder(folder *value) bool {
	rest, err := filepath.Rel(expanded(folder.text), g.Folder)
	return err == nil && filepath.IsLocal(rest)
}

// isCommandLine reports whether a command holds its own arguments. Some clients split such a
// command, each in its own way, and the guard would take it for the name of a file.
func isCommandLine(command string) bool {
	words := strings.Fields(command)
	if len(words) < 2 || isProgram(command) {
		return false
	}
	if !strings.HasPrefix(command, "${") {
		return true
	}
	// Only the client knows some variables, so the file cannot be looked for. It is a path unless it reads as more.
	return isProgram(words[0]) || strings.Contains(command, " -")
}

func isProgram(path string) bool {
	_, err := exec.LookPath(expanded(path))
	return err == nil
}

// expanded fills in the variables of a path, as far as they are known outside the client.
func expanded(path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		path = "${userHome}/" + rest
	}
	if !strings.Contains(path, "${") {
		return path
	}
	return os.Expand(path, func(name string) string {
		if home, err := os.UserHomeDir(); err == nil && name == "userHome" {
			return home
		}
		if value := os.Getenv(strings.TrimPrefix(name, "env:")); value != "" {
			return value
		}
		return "${" + name + "}"
	})
}
