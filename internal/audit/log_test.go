package audit_test

import (
	"log/slog"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/mcphook/mcphook/internal/audit"
	"github.com/mcphook/mcphook/internal/testkit/expect"
	"github.com/mcphook/mcphook/sdk"
)

var (
	quiet  = slog.New(slog.DiscardHandler)
	report = sdk.Report{
		Event: "POST_CALL_TOOL", Server: "orders", Tool: "get\n<order>", Outcome: sdk.Denied, BytesIn: 9, BytesOut: 8, Duration: 1500 * time.Microsecond,
		Record: &sdk.Record{
			CallID: "call_1", Reason: "masked_value", Headers: map[string]string{"X-User": strings.Repeat("a", 129)},
			Hits:  []sdk.Hit{{Rule: "r:2", Count: 1}, {Rule: "r:1", Name: "staff", Count: 1}, {Rule: "r:2", Count: 2}},
			Found: []sdk.Finding{{Kind: "phone", Path: "$.b", Count: 1}, {Kind: "email", Path: "$.a", Count: 1}, {Kind: "phone", Path: "$.b", Count: 2}},
		},
	}
)

func TestALineAddsUpAndBoundsWhatWasNoted(t *testing.T) {
	var out expect.Buffer
	line := audit.LineOf(report, true)
	line.Time = time.Unix(0, 0).UTC()
	expect.OK(t, audit.To(&out, quiet).Write(&line))
	expect.Equal(t, `{"time":"1970-01-01T00:00:00Z","event":"POST_CALL_TOOL","server":"orders","tool":"get\n<order>","outcome":"denied","shadow":true,`+
		`"call_id":"call_1","reason":"masked_value","headers":{"X-User":"(too long)"},`+
		`"found":[{"kind":"email","path":"$.a","count":1},{"kind":"phone","path":"$.b","count":3}],`+
		`"hits":{"r:1":1,"r:2":3},"rules":{"r:1":"staff"},"bytes_in":9,"bytes_out":8,"duration_ms":1.5}`+"\n", out.String())
}

func TestABoundedLogKeepsItsLatestLinesWhole(t *testing.T) {
	const limit, written = 2000, 500
	path := filepath.Join(t.TempDir(), "audit.jsonl")
	logs := []*audit.Log{expect.Must(audit.Open(path, limit, quiet)), expect.Must(audit.Open(path, limit, quiet))}
	for i := range written {
		expect.OK(t, logs[i%3%2].Write(&audit.Line{Tool: strconv.Itoa(i), Outcome: sdk.Passed}))
	}
	for _, log := range logs {
		expect.OK(t, log.Close())
	}
	kept := string(expect.Must(os.ReadFile(audit.Previous(path)))) + string(expect.Must(os.ReadFile(path)))
	if len(kept) < limit || len(kept) > 2*limit+200 {
		t.Errorf("the two files hold %d bytes", len(kept))
	}
	lines := strings.Split(strings.TrimSpace(kept), "\n")
	for i, line := range lines {
		expect.Equal(t, strconv.Itoa(written-len(lines)+i), gjson.Get(line, "tool").Str)
	}
}
