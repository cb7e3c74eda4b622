package wrap

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/mcphook/mcphook/internal/testkit/expect"
)

var plain = Guard{Program: "/bin/userhook"}

// file is TOML if it mentions Codex's list, and otherwise JSON.
func file(config string) *File {
	if strings.Contains(config, "mcp_servers") {
		return &File{name: "config.toml", Data: []byte(config)}
	}
	return &File{name: "mcp.json", Data: []byte(config)}
}

func wrapped(config string, g Guard) string {
	data, _, err := g.Wrap(file(config))
	return string(expect.Must(data, err))
}

func unwrapped(config string) string {
	data, _, err := plain.Unwrap(file(config))
	return string(expect.Must(data, err))
}

func oneServer(entry string) string { return `{"mcpServers": {"s": {` + entry + `}}}` }

func clientFiles() []txtar.File { return expect.Must(txtar.ParseFile("testdata/clients.txtar")).Files }

func TestClients(t *testing.T) {
	for files := clientFiles(); len(files) > 0; files = files[2:] {
		comment := map[bool]string{false: "// end", true: "# end"}[strings.HasSuffix(files[0].Name, ".toml")]
		for how, save := range map[string]func(string) string{
			"clean":      strings.Clone,
			"on Windows": func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") + comment },
		} {
			t.Run(files[0].Name+" "+how, func(t *testing.T) {
				original, want := save(string(files[0].Data)), save(string(files[1].Data))
				expect.Equal(t, want, wrapped(original, plain))
				expect.Equal(t, want, wrapped(want, plain))
				expect.Equal(t, original, unwrapped(want))
				expect.Equal(t, original, unwrapped(original))
			})
		}
	}
}

func TestSkippedServers(t *testing.T) {
	for entry, want := range map[string]error{
		`"url": "https://example.com"`:                              errRemote,
		`"serverUrl": "https://example.com", "command": "a"`:        errRemote,
		`"transport": {"type": "sse", "url": "http://example.com"}`: errRemote,
		`"baseUrl": "https://example.com"`:                          errRemote,
		`"command": "node", "dev": {"debug": {"type": "node"}}`:     errDebugged,
		`"command": "${userHome}/bin/npx -y b"`:                     errCommandLine,
		`"command": ""`:                                             errNoCommand,
		`"command": []`:                                             errNoCommand,
		`"command": "a", "args": "-y b"`:                            errArgs,
		`"command": "npx -y b"`:                                     errCommandLine,
		`"command": "userhook", "args": ["guard", "--", "a"]`:       errOwnGuard,
	} {
		data, changes, err := plain.Wrap(file(oneServer(entry)))
		expect.OK(t, err)
		expect.Equal(t, oneServer(entry), string(data))
		expect.Equal(t, "skipped "+want.Error(), fmt.Sprint(changes[0].Outcome, " ", changes[0].Reason))
		expect.Equal(t, oneServer(entry), unwrapped(oneServer(entry)))
	}
}

func TestAProgramsPathMayHaveSpaces(t *testing.T) {
	program := filepath.Join(t.TempDir(), "my server.exe")
	expect.OK(t, os.WriteFile(program, nil, 0o700))
	expect.Contains(t, wrapped(oneServer(`"command": `+quote(program)), plain), `"guard"`)
	for _, path := range []string{"${userHome}/My Tools/s", "${workspaceFolder}/My Tools/s"} {
		expect.Contains(t, wrapped(oneServer(`"command": `+quote(path)), plain), `"guard"`)
	}
}

func TestASandboxMustLetTheGuardWrite(t *testing.T) {
	g := Guard{Program: plain.Program, Folder: filepath.Join(expect.Must(os.UserHomeDir()), ".config", "mcphook")}
	for folder, want := range map[string]Outcome{
		"${workspaceFolder}": Skipped, "${userHome}/.config/mcphook/logs": Skipped, "${userHome}/.config/mcp": Skipped,
		"${userHome}/.config/mcphook": Wrapped, "~/.config": Wrapped, g.Folder: Wrapped,
	} {
		_, changes, err := g.Wrap(file(oneServer(`"command": "a", "sandboxEnabled": true, "sandbox": {"filesystem": {"allowWrite": [` + quote(folder) + `]}}`)))
		expect.OK(t, err)
		expect.Equal(t, want, changes[0].Outcome, folder)
		if want == Skipped {
			expect.Contains(t, changes[0].Reason.Error(), quote(g.Folder), "allowWrite")
		}
	}
	expect.Contains(t, wrapped(oneServer(`"command": "a", "sandboxEnabled": false, "dev": {"watch": "*.ts"}`), g), `"guard"`)
}

func TestGeminisServerCommandIsReported(t *testing.T) {
	changes := expect.Must(plain.Inspect(file(`{"mcp": {"serverCommand": "npx -y a", "allowed": ["b"]}}`)))
	expect.Equal(t, "mcp.serverCommand unguarded "+errOneLine.Error(), fmt.Sprint(changes[0].Server, " ", changes[0].Outcome, " ", changes[0].Reason))
}

func TestAnotherProgramsGuardIsAServerLikeAnyOther(t *testing.T) {
	config := oneServer(`"command": "/src/userhook/bin/warden", "args": ["guard", "--server", "x", "--audit-log", "/y", "--", "a"]`)
	expect.Equal(t, config, unwrapped(config))
	expect.Contains(t, wrapped(config, plain), `"--", "/src/userhook/bin/warden", "guard", "--server", "x"`)
	expect.Equal(t, config, unwrapped(wrapped(config, plain)))
}

func TestFlagsForOneServer(t *testing.T) {
	config := `{"servers": {"mail": {"command": "a"}, "web": {"command": "b"}}}`
	g := Guard{Program: plain.Program, Restore: map[string]string{"mail": "email,name"}, Media: map[string]string{"web": "mask"}}
	expect.Contains(t, wrapped(config, g), `["guard", "--restore", "email,name", "--server", "mail"`, `["guard", "--media", "mask", "--server", "web"`)
	expect.Equal(t, wrapped(config, plain), wrapped(wrapped(config, g), plain))
	g.Media["wbe"] = "keep"
	_, _, err := g.Wrap(file(config))
	expect.Contains(t, fmt.Sprint(err), `no server "wbe"`)
}

func TestWrappingAgainSetsTheModeAndKeepsOtherFlags(t *testing.T) {
	config := oneServer(`"command": "/old/name", "args": ["guard", "--rules=/a", "--shadow", /* mine */ "--server", "x", "--audit-log", "/mcphook/logs/audit-x.jsonl", "--max-depth", "9", "--", "a", "--shadow"]`)
	want := oneServer(`"command": "/bin/userhook", "args": ["guard", /* mine */ "--rules", "/b", "--server", "x", "--audit-log", "/mcphook/logs/audit-x.jsonl", "--max-depth", "9", "--", "a", "--shadow"]`)
	expect.Equal(t, want, wrapped(config, Guard{Program: plain.Program, Rules: "/b"}))
}

func TestUnwrapKeepsEditsMadeInBetween(t *testing.T) {
	for _, c := range []struct{ entry, old, edit, want string }{
		{`"command": "a", "args": ["b"]`, `"a", "b"`, `"c", "d", "b"`, `"command": "c", "args": ["d", "b"]`},
		{`"command": "a", "args": ["b"]`, `"--", `, "\"--\", // why\n", "\"command\": \"a\", \"args\": [// why\n\"b\"]"},
		{`"command": "a", "args": ["b"]`, `"guard", `, `"guard", "--shadow", `, `"command": "a", "args": ["b"]`},
		{`"command": "a"`, `"a"]`, `"a", "b"]`, `"command": "a", "args": ["b"]`},
		{`"command": "a"`, `"a"]`, `"a"], "env": {}`, `"command": "a", "env": {}`},
		{`"command": "a"`, `"args"`, `"env": {}, "args"`, `"command": "a", "env": {}, "args": []`},
		{`"command": "a"`, `"a"]`, `"a"/* why */]`, `"command": "a", "args": [/* why */]`},
		{`"command": "a"`, `  "a"]`, `"a",]`, `"command": "a", "args": []`},
	} {
		edited := strings.Replace(wrapped(oneServer(c.entry), plain), c.old, c.edit, 1)
		expect.Contains(t, edited, c.edit)
		expect.Equal(t, oneServer(c.want), unwrapped(edited))
	}
}

func TestUnreadableFiles(t *testing.T) {
	for config, want := range map[string]string{
		" \n":                              "empty",
		"\xff\xfe{\x00}\x00":               "UTF-16",
		"{\n\"a\": \"C:\\hunter2\"}":       `line 2, column 6: invalid value`,
		"{\"a\": 1\n\"b\": 2}":             "line 2",
		"[servers.a]\n":                    "not JSON",
		"[mcp_servers.a]\nkey = hunter2\n": "not TOML: line 2, column 7",
		"[mcp_servers.a]\nargs = [1,":      "not TOML: line",
		`{"servers": [{"url": "/v1"}]}`:    "no MCP servers",
		strings.Repeat("[", 1<<20):         "too deeply",
	} {
		_, _, err := plain.Wrap(file(config))
		expect.Contains(t, fmt.Sprint(err), want)
		expect.Lacks(t, fmt.Sprint(err), "hunter2")
	}
}
