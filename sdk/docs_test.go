package sdk_test

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestSnippetsInTheDocsAreTheExamples(t *testing.T) {
	read := func(path string) string {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return strings.Join(strings.Fields(string(text)), " ")
	}
	examples := read("example_test.go")
	snippets := regexp.MustCompile("```go (.*?) ```").FindAllStringSubmatch(read("../docs/sdk.md"), -1)
	if len(snippets) == 0 {
		t.Fatal("found no snippet")
	}
	for _, snippet := range snippets {
		if !strings.Contains(examples, snippet[1]) {
			t.Errorf("not in example_test.go: %s", snippet[1])
		}
	}
}
