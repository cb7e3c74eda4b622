package doc

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/mcphook/mcphook/internal/testkit/expect"
	"github.com/mcphook/mcphook/internal/testkit/proptest"
)

// A listing has a document's values, each with its label, and its column and record numbered from 0 as they first come.
type listing struct {
	values           []string
	columns, records map[uint64]int
}

func (l *listing) add(b *Batch) bool {
	number := func(known map[uint64]int, id uint64) int {
		if _, has := known[id]; !has {
			known[id] = len(known)
		}
		return known[id]
	}
	for i := range b.Items {
		if item := &b.Items[i]; item.Role <= Cell {
			l.values = append(l.values, fmt.Sprintf("%s=%s c%d r%d", item.Label, b.Value(item), number(l.columns, item.Path), number(l.records, uint64(item.Record))))
		}
	}
	return true
}

func newListing() *listing { return &listing{columns: map[uint64]int{}, records: map[uint64]int{}} }

func TestJSONAndTextYieldTheSameItems(t *testing.T) {
	for src, texts := range map[string][]string{
		`[{"a":"x","b":{"a":"y"}},{"a":"z"}]`: {"- a: x\n  b:\n    a: y\n- a: z\n", "[{'a': 'x', 'b': {'a': 'y'}}, {'a': 'z'}]"},
		`[["a","b"],["x","\u5f20"]]`:          {"a,b\nx,张\n", "| a | b |\n|---|---|\n| x | 张 |\n", "- [a, b]\n- [x, 张]\n", "- - a\n  - b\n- - x\n  - 张\n"},
	} {
		var r JSONReader
		r.Begin(new(Catalog), src, 0, false, 8)
		want := newListing()
		want.add(r.Read())
		for _, text := range texts {
			got := newListing()
			new(Reader).Read(new(Catalog), text, got.add)
			expect.Equal(t, want.values, got.values, text)
		}
	}
}

func TestTheJSONReaderAcceptsWhatEncodingJSONDoes(t *testing.T) {
	piece := rapid.SampledFrom([]string{"{", "}", "[", "]", ",", " ", `"a":`, `"a"`, `"\n"`, `"`, "1", "-", "null", "NaN", `{"a":1}`, "[[1]]"})
	var catalog Catalog
	proptest.Check(t, func(t *rapid.T) {
		for range 50 {
			src := strings.TrimSpace(strings.Join(rapid.SliceOfN(piece, 1, 6).Draw(t, "pieces"), ""))
			var r JSONReader
			r.Begin(&catalog, src, 0, false, 8)
			items := r.Read().Items
			last := items[len(items)-1]
			if last.Quoting == JSONString || last.Quoting == JSONEscaped {
				last.End++
			}
			if valid := last.Role != Broken && last.End == len(src); valid != json.Valid([]byte(src)) {
				t.Fatalf("%s is taken for valid: %t", src, valid)
			}
		}
	})
}
