package maskers_test

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/mcphook/mcphook/internal/testkit/expect"
	"github.com/mcphook/mcphook/maskers"
)

func TestSnapshotsLoseTheirValuesAndNothingElse(t *testing.T) {
	value := regexp.MustCompile(`«([^»]*)»`)
	for _, file := range expect.Must(txtar.ParseFile("testdata/snapshots.txtar")).Files {
		t.Run(file.Name, func(t *testing.T) {
			marked := string(file.Data)
			var got string
			masked := expect.Must(maskers.Builtin().Apply(t.Context(), expect.Must(json.Marshal(value.ReplaceAllString(marked, "$1")))))
			expect.OK(t, json.Unmarshal(masked, &got))
			// Each value must give way to a mask, which YAML may need in quotes.
			want := value.ReplaceAllLiteralString(regexp.QuoteMeta(marked), `"?(?:[A-Z]+_HIDDEN|.\*|[^\n"]*\*\*\*[^\n"]*)"?`)
			if !regexp.MustCompile("^" + want + "$").MatchString(got) {
				t.Errorf("got\n%s\nfrom\n%s", got, marked)
			}
			if _, fenced, ok := strings.Cut(got, "```yaml\n"); ok {
				var nodes []yaml.RawMessage
				expect.OK(t, yaml.Unmarshal([]byte(strings.TrimSuffix(fenced, "```\n")), &nodes))
			}
		})
	}
}
