package audit_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/mcphook/mcphook/internal/audit"
	"github.com/mcphook/mcphook/internal/testkit/expect"
	"github.com/mcphook/mcphook/internal/testkit/proptest"
	"github.com/mcphook/mcphook/sdk"
)

// The record is drawn by reflection, so a member that is added to it and not written fails this test.
func TestALineIsWrittenAsItsTagsSay(t *testing.T) {
	awkward := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"", "a\xff\xfeb", "\u2028", "张\u2029", "\"\\\n\b<{", "["}))
	proptest.Check(t, func(t *rapid.T) {
		record := rapid.Make[sdk.Record]().Draw(t, "record")
		record.Hits = append(record.Hits, record.Hits[:len(record.Hits)/2]...)
		text := func() string { return awkward.Draw(t, "text") }
		line := audit.LineOf(sdk.Report{
			Event: text(), Server: text(), Tool: text(), Method: text(), Outcome: sdk.Outcome(text()), Record: &record,
			BytesIn: rapid.Int().Draw(t, "in"), BytesOut: rapid.Int().Draw(t, "out"), Duration: time.Duration(rapid.Int64().Draw(t, "took")),
		}, rapid.Bool().Draw(t, "shadow"))
		line.User = text()
		tagged := struct {
			audit.Line
			Counts map[string]int    `json:"hits,omitempty"`
			Names  map[string]string `json:"rules,omitempty"`
		}{line, map[string]int{}, map[string]string{}}
		for _, hit := range record.Hits {
			if tagged.Counts[hit.Rule] += hit.Count; hit.Name != "" {
				tagged.Names[hit.Rule] = hit.Name
			}
		}

		var out expect.Buffer
		var want, got map[string]any
		if err := audit.To(&out, quiet).Write(&line); err != nil {
			t.Fatal(err)
		}
		written := strings.TrimSuffix(out.String(), "\n")
		if json.Unmarshal([]byte(written), &got) != nil || !utf8.ValidString(written) || strings.ContainsAny(written, "\r\n\u2028\u2029") {
			t.Fatalf("%q is not one line of JSON", written)
		}
		if err := json.Unmarshal(expect.Must(json.Marshal(tagged)), &want); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Fatal(diff)
		}
	})
}
