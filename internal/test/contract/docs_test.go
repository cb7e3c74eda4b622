package contract

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/mcphook/mcphook/internal/policy/rulesfile"
	"github.com/mcphook/mcphook/internal/policy/trial"
	"github.com/mcphook/mcphook/internal/testkit/expect"
)

const root = "../../../"

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func snippets(t *testing.T, page, language string) (found []string) {
	t.Helper()
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(read(t, root+page), -1) {
		found = append(found, match[1])
	}
	if found == nil {
		t.Errorf("%s has no %s", page, language)
	}
	return found
}

func TestTheReadmesHookIsTheExample(t *testing.T) {
	for _, page := range []string{"README.md", "docs/README.zh.md"} {
		for _, code := range snippets(t, page, "go") {
			if !strings.Contains(read(t, root+"examples/minimal/main.go"), code) {
				t.Errorf("the hook in %s is not examples/minimal", page)
			}
		}
	}
}

func TestRulesInTheDocsPassTheirTests(t *testing.T) {
	for _, page := range []string{"README.md", "docs/README.zh.md", "docs/troubleshooting.md", "docs/builtin.md", "docs/arguments.md", "docs/setups.md"} {
		for _, rules := range snippets(t, page, "yaml") {
			results, err := trial.RunTests(t.Context(), rulesfile.Text{Name: page, Data: []byte(rules)})
			if err != nil || len(results.Tests) == 0 || len(results.Failed()) > 0 {
				t.Errorf("%s: %v, %+v", page, err, results.Tests)
			}
		}
	}
}

func TestTheExampleRulesFilesPassTheirTests(t *testing.T) {
	paths, _ := filepath.Glob(root + "examples/*/rules.yaml")
	for _, path := range paths {
		results := expect.Must(trial.RunTests(t.Context(), expect.Must(rulesfile.Read(path))))
		if len(results.Tests) == 0 || len(results.Failed()) > 0 || results.Warnings != nil {
			t.Errorf("%s: %+v", path, results)
		}
	}
	expect.Contains(t, strings.Join(paths, " "), "privacy")
}

var localLink = regexp.MustCompile(`\]\(([^):#]+)(?:#([^)]+))?\)`)

func TestLinksLeadSomewhere(t *testing.T) {
	pages, _ := filepath.Glob(root + "docs/*.md")
	for _, page := range append(pages, root+"README.md", root+"CHANGELOG.md") {
		for _, link := range localLink.FindAllStringSubmatch(read(t, page), -1) {
			target := filepath.Join(filepath.Dir(page), link[1])
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if heading := "# " + strings.ReplaceAll(link[2], "-", ".+"); link[2] != "" && !regexp.MustCompile("(?i)"+heading).MatchString(read(t, target)) {
				t.Errorf("%s: %s has no heading %s", page, link[1], link[2])
			}
		}
	}
}
