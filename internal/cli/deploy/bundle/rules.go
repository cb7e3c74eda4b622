package bundle

import (
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
)

// Rules are what a packaged hook masks by. The zero value packs nothing, which leaves the built-in rules.
type Rules struct {
	// Text, unless nil, is the rules file. The binary finds it through MCPHOOK_RULES.
	Text []byte
	// Files are those that the rules name, such as word lists, by their slash-separated path from the rules file.
	Files map[string][]byte
	// Reversible runs the binary with MCPHOOK_REVERSIBLE=true.
	Reversible bool
	// Media, unless empty, is the value of MCPHOOK_MEDIA. It must be one that the rules know.
	Media string
}

// Check reports a file that a zip cannot hold where the rules look for it.
func (r Rules) Check() error {
	for _, name := range slices.Sorted(maps.Keys(r.Files)) {
		clean := path.Clean(name)
		if clean == "." || !fs.ValidPath(clean) || strings.ContainsAny(clean, `\:`) {
			return fmt.Errorf("cannot pack %q: a file must be in the rules file's folder or below it, and be named by a relative path with / between folders", name)
		}
		if top, _, _ := strings.Cut(clean, "/"); slices.Contains([]string{binaryName, bootstrapName, RulesName, noticeName}, top) {
			return fmt.Errorf("cannot pack %q: the zip needs the name %s for itself; rename it", name, top)
		}
	}
	return nil
}

// entries come in a fixed order, with a file once however many ways the rules spell its path.
func (r Rules) entries() []entry {
	files := map[string][]byte{}
	if r.Text != nil {
		files[RulesName] = r.Text
	}
	for name, data := range r.Files {
		files[path.Clean(name)] = data
	}
	var entries []entry
	for _, name := range slices.Sorted(maps.Keys(files)) {
		entries = append(entries, entry{name, 0o644, files[name]})
	}
	return entries
}

// exports are the lines of the bootstrap script that point the binary at the rules.
func (r Rules) exports() string {
	var lines string
	if r.Text != nil {
		lines += `export MCPHOOK_RULES="$PWD/` + RulesName + `"` + "\n"
	}
	if r.Reversible {
		lines += "export MCPHOOK_REVERSIBLE=true\n"
	}
	if r.Media != "" {
		lines += "export MCPHOOK_MEDIA=" + r.Media + "\n"
	}
	return lines
}
