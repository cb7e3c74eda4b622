package wrap

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/mcphook/mcphook/internal/cli/keyfile"
)

// Guard says how the guard is to be started. Its paths are absolute, since a desktop client has
// its own PATH and working folder.
type Guard struct {
	Program    string
	Folder     string // where the guard keeps its files
	Rules      string
	Reversible bool
	Shadow     bool
	// Restore and Media have the values of those flags, by the server's name.
	Restore, Media map[string]string
}

// LogFolder returns where wrapped servers keep their audit logs.
func LogFolder() (string, error) {
	folder, err := keyfile.Folder()
	return filepath.Join(folder, "logs"), err
}

// takesValue lists the flags that each run of wrap sets afresh.
var takesValue = map[string]bool{"--rules": true, "--restore": true, "--media": true, "--reversible": false, "--shadow": false}

func (g Guard) modeFlags(server string) (flags []string) {
	for _, flag := range [][]string{{"--rules", g.Rules}, {"--restore", g.Restore[server]}, {"--media", g.Media[server]}} {
		if flag[1] != "" {
			flags = append(flags, flag...)
		}
	}
	if g.Reversible {
		flags = append(flags, "--reversible")
	}
	if g.Shadow {
		flags = append(flags, "--shadow")
	}
	return flags
}

// withoutModeFlags returns the flags that a later run of wrap keeps, with any that the user has added.
func withoutModeFlags(flags []string) (kept []string) {
	for i := 0; i < len(flags); i++ {
		name, _, _ := strings.Cut(flags[i], "=")
		if _, isMode := takesValue[name]; !isMode {
			kept = append(kept, flags[i])
		} else if takesValue[flags[i]] {
			i++
		}
	}
	return kept
}

var unsafeInFileName = regexp.MustCompile(`[^\pL\pN._-]+`)

// LogPath returns a server's audit log, under userhook's own folder. Two servers may share a log, as each line names its own.
func LogPath(folder, server string) string {
	if server == "" {
		return filepath.Join(folder, "logs", "audit.jsonl")
	}
	stem := []rune(unsafeInFileName.ReplaceAllString(server, "_"))
	return filepath.Join(folder, "logs", "audit-"+string(stem[:min(len(stem), 48)])+".jsonl")
}

// serverFlags name a server and its audit log.
func (g Guard) serverFlags(name string) []string {
	log := LogPath(g.Folder, name)
	if strings.HasPrefix(name, "-") { // on its own it would be read as a flag
		return []string{"--server=" + name, "--audit-log", log}
	}
	return []string{"--server", name, "--audit-log", log}
}

// ownLog matches the logs that serverFlags names, on any system.
var ownLog = regexp.MustCompile(`[/\\]mcphook[/\\]logs[/\\]audit-[^/\\]*\.jsonl$`)

// startedBy reports whether the command line runs this guard, whoever wrote it. Another program may have a
// "guard" command too. One that has been renamed since it was wrapped is still known by its log.
func (g Guard) startedBy(l launch) bool {
	if len(l.args) == 0 || l.args[0] != "guard" {
		return false
	}
	program := l.program.value.text
	name := path.Base(strings.ReplaceAll(program, `\`, "/"))
	return program == g.Program || strings.HasPrefix(name, "userhook") || slices.ContainsFunc(l.flags(), ownLog.MatchString)
}

// wrote reports whether the command line is one that wrap wrote.
func (g Guard) wrote(l launch) bool {
	return g.startedBy(l) && l.hasFlag("--server") && l.hasFlag("--audit-log")
}

// flags returns what stands between the first argument and a "--" that a program follows.
func (l launch) flags() []string {
	end := slices.Index(l.args, "--")
	if end < 1 || end+1 == len(l.args) || l.args[end+1] == "" {
		return nil
	}
	return l.args[1:end]
}

func (l launch) hasFlag(name string) bool {
	return slices.ContainsFunc(l.flags(), func(flag string) bool { return flag == name || strings.HasPrefix(flag, name+"=") })
}
