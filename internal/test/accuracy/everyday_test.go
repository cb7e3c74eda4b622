package accuracy

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/mcphook/mcphook/maskers"
)

var (
	marked    = regexp.MustCompile(`(?s)«.*?»|‹.*?›`)
	unmark    = strings.NewReplacer("«", "", "»", "", "‹", "", "›", "")
	invisible = strings.NewReplacer("␍", "\r", "␂", "\ufeff", "⏎", "\n")
)

// maskOutput masks a tool's output, which is JSON or else text.
func maskOutput(t *testing.T, rules *maskers.RuleSet, output string) string {
	t.Helper()
	doc, isText := []byte(output), !json.Valid([]byte(output))
	if isText {
		doc, _ = json.Marshal(output)
	}
	doc, err := rules.Apply(t.Context(), doc)
	if err != nil {
		t.Fatal(err)
	}
	if isText {
		return parse(string(doc)).(string)
	}
	return string(doc)
}

// judgeMarked checks one case in the notation that testdata/README.md describes.
func judgeMarked(t *testing.T, rules *maskers.RuleSet, text string) {
	t.Helper()
	got := maskOutput(t, rules, unmark.Replace(text))
	unmarked := regexp.MustCompile(`(?s)^` + marked.ReplaceAllString(regexp.QuoteMeta(text), `.*`) + `$`)
	var faults []string
	if !unmarked.MatchString(got) {
		faults = append(faults, "changes unmarked text")
	}
	for _, value := range marked.FindAllString(text, -1) {
		if strings.HasPrefix(value, "«") && strings.Contains(got, unmark.Replace(value)) {
			faults = append(faults, "leaks "+value)
		}
	}
	if maskOutput(t, rules, got) != got {
		faults = append(faults, "changes when masked again")
	}
	if faults != nil {
		t.Errorf("%s:\n%s", strings.Join(faults, ", "), got)
	}
}

func TestEverydayOutputs(t *testing.T) {
	count := 0
	for _, section := range txtar.Parse(append(read(t, "testdata/everyday.txt"), read(t, "testdata/texts.txt")...)).Files {
		rules := maskers.Builtin()
		if _, key, ok := strings.Cut(section.Name, "key="); ok {
			rules = maskers.MustCompile(maskers.Rule{Key: key, With: maskers.Redact})
		}
		cases := []string{strings.TrimSuffix(string(section.Data), "\n")}
		if strings.HasPrefix(section.Name, "lines:") {
			cases = strings.Split(cases[0], "\n")
		}
		for _, text := range cases {
			count++
			t.Run(section.Name, func(t *testing.T) { judgeMarked(t, rules, invisible.Replace(text)) })
		}
	}
	t.Logf("%d cases", count)
}
