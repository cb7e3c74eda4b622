package rulesfile

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcphook/mcphook/internal/testkit/expect"
)

func presidioRule(options string) string {
	return entry(`{find: {presidio: "http://127.0.0.1:5002"` + options + `}, with: hide}`)
}

func TestPresidioOptions(t *testing.T) {
	check := schemaChecker()
	for options, complaint := range map[string]string{
		"": "",
		", language: de, entities: [PERSON, LOCATION], threshold: 0.4, timeout: 10s": "",
		", language: no, entities: PERSON, threshold: 0":                             "",
		", lang: de":       "unknown key",
		", regexp: a":      "unknown key",
		", entities: []":   "name one",
		", threshold: 40":  "from 0 to 1",
		", threshold: NaN": "from 0 to 1",
		", timeout: 10":    "with a unit",
	} {
		text := presidioRule(options)
		_, err := Text{Name: "my.yaml", Data: []byte(text)}.Parse(Offline())
		if (err == nil) != (complaint == "") || err != nil && !strings.Contains(err.Error(), complaint) {
			t.Errorf("%s: got %v, want %q", options, err, complaint)
		}
		if bySchema := check(text); (err == nil) != (bySchema == nil) {
			t.Errorf("%s: the schema says %v", options, bySchema)
		}
	}
}

func TestASealedTextAsksOnlyTheAnalyzersOfItsFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "rules.yaml")
	if err := os.WriteFile(path, []byte(presidioRule("")), 0o600); err != nil {
		t.Fatal(err)
	}
	text := expect.Must(Read(path))
	expect.Must(text.Parse(Offline()))

	text.Sealed, text.Data = true, []byte(presidioRule(", language: de"))
	expect.Must(text.Parse(Offline()))
	text.Data = []byte(strings.Replace(presidioRule(""), "5002", "500", 1))
	if _, err := text.Parse(Offline()); err == nil || !strings.Contains(err.Error(), "not named at start-up") {
		t.Errorf("got %v", err)
	}
}
