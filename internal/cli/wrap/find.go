package wrap

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// A Config is the file in which a client lists its servers.
type Config struct{ Client, Path string }

type place struct{ client, folder, glob string }

func usualPlaces(home, apps, here string) []place {
	xdg := cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")) // some clients use it on every system
	return []place{
		{"Claude Desktop", apps, "Claude/claude_desktop_config.json"},
		{"Claude Code", home, ".claude.json"},
		{"Claude Code", here, ".mcp.json"},
		{"Codex", cmp.Or(os.Getenv("CODEX_HOME"), filepath.Join(home, ".codex")), "config.toml"},
		{"Codex", here, ".codex/config.toml"},
		{"Copilot CLI", cmp.Or(os.Getenv("COPILOT_HOME"), filepath.Join(home, ".copilot")), "mcp-config.json"},
		{"Cursor", home, ".cursor/mcp.json"},
		{"Cursor", here, ".cursor/mcp.json"},
		{"Gemini CLI", home, ".gemini/settings.json"},
		{"Gemini CLI", here, ".gemini/settings.json"},
		{"Windsurf", home, ".codeium/windsurf/mcp_config.json"},
		{"VS Code", apps, "Code*/User/mcp.json"},
		{"VS Code", apps, "Code*/User/profiles/*/mcp.json"},
		{"VS Code", apps, "Code*/User/settings.json"},
		{"VS Code", here, ".vscode/mcp.json"},
		{"Cline", apps, "*/User/globalStorage/saoudrizwan.claude-dev/settings/cline_mcp_settings.json"},
		{"Cline", home, ".cline/data/settings/cline_mcp_settings.json"},
		{"Zed", xdg, "zed/settings.json"},
		{"Zed", apps, "Zed/settings.json"},
		{"Zed", here, ".zed/settings.json"},
		{"Amp", xdg, "amp/settings.json"},
		{"OpenCode", xdg, "opencode/opencode.json*"},
		{"OpenCode", here, "opencode.json*"},
		{"Continue", home, ".continue/config.yaml"},
		{"Goose", xdg, "goose/config.yaml"},
	}
}

// Find returns the clients' files that are in their usual places, for this user and for the current folder.
func Find() (found []Config, err error) {
	home, homeErr := os.UserHomeDir()
	apps, appsErr := os.UserConfigDir()
	here, hereErr := os.Getwd()
	if err := cmp.Or(homeErr, appsErr, hereErr); err != nil {
		return nil, err
	}
	for _, p := range usualPlaces(home, apps, here) {
		names, err := fs.Glob(os.DirFS(p.folder), p.glob)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			if config := (Config{p.client, filepath.Join(p.folder, name)}); !slices.Contains(found, config) {
				found = append(found, config)
			}
		}
	}
	return found, nil
}
