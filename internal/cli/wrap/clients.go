package wrap

import (
	"errors"
	"slices"
)

// anyProject, in a path, stands for each member of an object.
const anyProject = "*"

// serverLists says where clients keep their servers, as an object with a member for each.
var serverLists = []struct {
	path  []string
	typed bool // only the members that have a "type" are servers
}{
	{path: []string{"mcpServers"}},                         // Claude, Cursor, Windsurf, Cline, Gemini CLI and most others
	{path: []string{"projects", anyProject, "mcpServers"}}, // Claude Code's ~/.claude.json
	{path: []string{"servers"}},                            // VS Code's mcp.json
	{path: []string{"mcp", "servers"}},                     // VS Code's settings.json
	{path: []string{"mcp.servers"}},
	{path: []string{"settings", "mcp", "servers"}}, // VS Code's .code-workspace
	{path: []string{"context_servers"}},            // Zed
	{path: []string{"amp.mcpServers"}},             // Amp
	{path: []string{"mcp"}, typed: true},           // OpenCode
	{path: []string{"mcp_servers"}},                // Codex
}

// A server is one entry in a client's list.
type server struct {
	name, project string
	entry         *value
}

// servers lists the entries in the order of the file.
func (d *document) servers() (found []server) {
	var visit func(v *value, path []string, project string, typed bool)
	visit = func(v *value, path []string, project string, typed bool) {
		for _, m := range v.members {
			switch {
			case len(path) == 0:
				if m.value.is(objectKind) && (!typed || m.value.get("type").is(stringKind)) {
					found = append(found, server{m.name, project, m.value})
				}
			case path[0] == anyProject:
				visit(m.value, path[1:], m.name, typed)
			case path[0] == m.name:
				visit(m.value, path[1:], project, typed)
			}
		}
	}
	for _, list := range serverLists {
		visit(d.root, list.path, "", list.typed)
	}
	if line := d.root.get("mcp", "serverCommand"); line.String() != "" { // Gemini CLI
		found = append(found, server{name: "mcp.serverCommand", entry: line})
	}
	slices.SortFunc(found, func(a, b server) int { return a.entry.start - b.entry.start })
	return found
}

// A launch is the command line of a stdio server, as the file spells it.
type launch struct {
	program member   // it has only a value if the program is the first element of list
	list    member   // holds the arguments; it has no value if there is none
	first   int      // where in list the arguments begin
	args    []string // one that is not a string is empty
}

// These complete the sentence "The server was skipped:".
var (
	errRemote      = errors.New(`it is reached by URL; put "userhook guard --upstream" before it`)
	errNoCommand   = errors.New("it has no command")
	errArgs        = errors.New(`its "args" is not a list`)
	errCommandLine = errors.New(`its command has a space and is not a file; move the arguments to "args"`)
	errOneLine     = errors.New(`it is a command line in one string; declare it under "mcpServers", with "command" and "args"`)
	errOwnGuard    = errors.New("it has a guard that wrap did not write")
	errDebugged    = errors.New(`its "dev.debug" attaches a debugger to the command, which would be the guard; take that out first`)
	errSandboxed   = errors.New("its sandbox would stop the guard from writing its files")
)

func (s server) launch() (launch, error) {
	entry := s.entry
	if transport := entry.get("transport"); transport.is(objectKind) {
		entry = transport
	}
	var l launch
	switch command := entry.get("command"); {
	case entry.is(stringKind):
		return l, errOneLine
	case isRemote(entry):
		return l, errRemote
	case len(command.list()) > 0: // OpenCode
		l.program.value, l.list.value, l.first = command.elements[0], command, 1
	case command.is(objectKind): // older versions of Zed
		l.program, l.list = command.member("path"), command.member("args")
	default:
		l.program, l.list = entry.member("command"), entry.member("args")
	}
	if l.program.value.String() == "" {
		return l, errNoCommand
	}
	if l.list.value != nil && !l.list.value.is(listKind) {
		return l, errArgs
	}
	for _, arg := range l.list.value.list()[l.first:] {
		l.args = append(l.args, arg.text)
	}
	return l, nil
}

func isRemote(entry *value) bool {
	if kind := entry.get("type").String(); kind == "stdio" || kind == "local" {
		return false
	}
	return slices.ContainsFunc([]string{"url", "serverUrl", "httpUrl", "baseUrl"}, func(name string) bool { return entry.get(name).String() != "" })
}
