// Package accuracy scores the built-in rules on labelled replies. It has only tests.
package accuracy

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcphook/mcphook/maskers"
)

const public = "../../../../shared/public/"

func read(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) && strings.HasPrefix(path, public) {
		t.Skip("the public test sets are not beside the checkout")
	} else if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestSets(t *testing.T) {
	for _, set := range []struct {
		path                  string
		maxLeaked, maxChanged float64 // in percent
		maxLeakedByType       bool
		maxUnsettled          float64 // a mask changes the context of a doubtful name beside it
	}{
		{path: "testdata/captures.jsonl"},
		{path: "testdata/known-faults.jsonl"},
		{path: "testdata/known-faults-2.jsonl"},
		{path: "testdata/known-faults-3.jsonl"},
		{path: "testdata/everyday.jsonl"},
		{path: "testdata/everyday-2.jsonl"},
		{path: "testdata/formats.jsonl"},
		{path: "testdata/labels.jsonl"},
		{path: public + "presidio-synth.jsonl", maxLeaked: 5, maxChanged: 0.4, maxLeakedByType: true, maxUnsettled: 1.5},
		{path: public + "argus-scenarios.jsonl", maxLeaked: 5},
		{path: public + "phone-numbers.jsonl", maxLeaked: 1},
		{path: public + "api-replies.jsonl", maxLeaked: 5, maxChanged: 1},
		{path: public + "api-replies-2.jsonl", maxLeaked: 3, maxChanged: 0.5},
	} {
		t.Run(filepath.Base(set.path), func(t *testing.T) {
			s, builtin := score{leakedByType: map[string]share{}}, newHook(t, nil)
			for line := range bytes.Lines(read(t, set.path)) {
				var c testCase
				if err := json.Unmarshal(line, &c); err != nil {
					t.Fatal(err)
				}
				if c.Mask != nil {
					s.judge(t, newHook(t, c.Mask), c)
				} else {
					s.judge(t, builtin, c)
				}
			}
			t.Logf("leaked %d of %d, changed %d of %d; {leaked, of} by type: %v", s.leaked.failed, s.leaked.of, s.changed.failed, s.changed.of, s.leakedByType)
			if s.leaked.of == 0 || s.leaked.percent() > set.maxLeaked || s.changed.percent() > set.maxChanged {
				t.Errorf("allowed: %v%% leaked, %v%% changed", set.maxLeaked, set.maxChanged)
			}
			if s.unsettled.percent() > set.maxUnsettled {
				t.Errorf("%d replies change when they are masked again", s.unsettled.failed)
			}
			for kind, leaked := range s.leakedByType {
				if set.maxLeakedByType && leaked.percent() > set.maxLeaked {
					t.Errorf("%.0f%% of %s leaked", leaked.percent(), kind)
				}
			}
		})
	}
}

func TestFilesWithNoPersonalDataStayAsTheyAre(t *testing.T) {
	for _, path := range []string{"../../../go.sum", public + "countries.geojson"} {
		t.Run(filepath.Base(path), func(t *testing.T) {
			data := read(t, path)
			asText, _ := json.Marshal(string(data))
			for _, doc := range [][]byte{asText, data} {
				if !json.Valid(doc) {
					continue
				}
				if masked, err := maskers.Builtin().Apply(t.Context(), doc); err != nil || !bytes.Equal(masked, doc) {
					t.Errorf("it changed, or failed with %v", err)
				}
			}
		})
	}
}
