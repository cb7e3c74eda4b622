package accuracy

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/mcphook/mcphook/internal/testkit/proptest"
	"github.com/mcphook/mcphook/maskers"
)

// A sheet is records with the same labels. No label or value needs an escape in any format.
type sheet struct {
	labels []string
	rows   [][]string
}

// A column has values for four records, and says whether they are personal whatever is beside them.
type column struct {
	label    string
	personal bool
	values   [4]string
}

var someColumns = []column{
	{"password", true, [...]string{"hunter2xyz", "kettle2048", "Heron55lake", "Wren31meadow"}},
	{"api_key", true, [...]string{"q8Zr4kd02nvX", "m1Lp93xxT0aa", "b7Hq20dkW4ee", "c5Yt61ppR9ii"}},
	{"phone", true, [...]string{"555-0101", "13812345678", "+44 20 7946 0958", "555-0199"}},
	{"email", true, [...]string{"ann@example.com", "bo.li@example.org", "c3@example.net", "dee@example.com"}},
	{"full_name", true, [...]string{"Skylar Funk", "Ona Collier", "刘佳琪", "Nora Quill"}},
	{"姓名", true, [...]string{"张伟明", "王芳", "李秀英", "陈大明"}},
	{"dob", true, [...]string{"1987-09-14", "1990-02-03", "2000-05-31", "1975-12-01"}},
	{"passport_no", true, [...]string{"E12345678", "G20481735", "533380006", "K0481735"}},
	{"shipping_address", true, [...]string{"12 Elm Street", "杭州市文三路90号", "7 Mill Road", "230 Harbor Avenue"}},
	{"gate_code", true, [...]string{"plum", "larch", "oboe", "tundra"}}, // by a key rule
	{"remark", true, [...]string{"13912345678", "li@example.com", "4111 1111 1111 1111", "13706891234"}},
	// What these are depends on the other columns and on the other values.
	{"name", false, [...]string{"Grace Hopper", "Peter Jensen", "Maria Santos", "Wei Zhang"}},
	{"title", false, [...]string{"Desk Lamp", "Blue Mug", "Oak Shelf", "Wall Clock"}},
	{"owner", false, [...]string{"Karen Holt", "Luis Romero", "Tara Singh", "Simon Weber"}},
	{"sku", false, [...]string{"AX100", "KB200", "ZZ310", "MM420"}},
	{"status", false, [...]string{"paid", "open", "closed", "late"}},
	{"created", false, [...]string{"2024-01-05", "2024-02-11", "2025-03-09", "2023-07-30"}},
	{"total", false, [...]string{"15820481735", "2048173500", "138204817350", "90210"}},
}

func each[T any](all []T, separator string, write func(T) string) string {
	parts := make([]string, len(all))
	for i, one := range all {
		parts[i] = write(one)
	}
	return strings.Join(parts, separator)
}

func (s sheet) withHeader() [][]string { return append([][]string{s.labels}, s.rows...) }

// records writes each record as its pairs in the layout of pair, between open and end.
func (s sheet) records(between, open, pair, separator, end string) string {
	return each(s.rows, between, func(row []string) string {
		pairs := make([]string, len(row))
		for i, value := range row {
			pairs[i] = fmt.Sprintf(pair, s.labels[i], value)
		}
		return open + strings.Join(pairs, separator) + end
	})
}

func lines(rows [][]string, between, open, separator, end string) string {
	return each(rows, between, func(row []string) string { return open + strings.Join(row, separator) + end })
}

func indented(text string) string {
	return "  " + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n  ") + "\n"
}

// writings returns the sheet in each format, as a text.
func (s sheet) writings() map[string]string {
	header := [][]string{s.labels}
	all := map[string]string{
		"JSON objects":      "[" + s.records(",", "{", `%q:%q`, ",", "}") + "]",
		"JSON Lines":        s.records("\n", "{", `%q:%q`, ",", "}"),
		"JSON rows":         "[" + lines(s.withHeader(), ",", `["`, `","`, `"]`) + "]",
		"JSON rows, titled": `{"sheet":[["Report 2024"],` + lines(s.withHeader(), ",", `["`, `","`, `"]`) + "]}",
		"JSON columns":      `{"rows":[` + lines(s.rows, ",", `["`, `","`, `"]`) + `],"columns":` + lines(header, "", `["`, `","`, `"]`) + "}",
		"JSON described columns": `{"columns":` + lines(header, "", `[{"name":"`, `"},{"name":"`, `"}]`) + `,"rows":[` +
			lines(s.rows, ",", `["`, `","`, `"]`) + "]}",
		"HTML": "<table>\n" + lines(header, "", "<tr><th>", "</th><th>", "</th></tr>\n") +
			lines(s.rows, "", "<tr><td>", "</td><td>", "</td></tr>\n") + "</table>\n",
		"XML":             "<list>\n" + s.records("", "<entry>", "<%[1]s>%[2]s</%[1]s>", "", "</entry>\n") + "</list>\n",
		"XML attributes":  "<list>\n" + s.records("", "<entry ", "%s=%q", " ", "/>\n") + "</list>\n",
		"YAML":            s.records("", "- ", "%s: %s", "\n  ", "\n"),
		"YAML flow":       s.records("", "- {", "%s: %s", ", ", "}\n"),
		"YAML columns":    "columns: " + lines(header, "", "[", ", ", "]\n") + "rows:\n" + lines(s.rows, "", "  - [", ", ", "]\n"),
		"YAML block rows": "columns:\n" + lines(header, "", "- ", "\n- ", "\n") + "rows:\n" + lines(s.rows, "", "- - ", "\n  - ", "\n"),
		"Python dicts":    "[" + s.records(", ", "{", "'%s': '%s'", ", ", "}") + "]",
		"Python rows":     "[" + lines(s.withHeader(), ", ", "['", "', '", "']") + "]",
		"Python tuples":   "[" + lines(s.withHeader(), ", ", "('", "', '", "')") + "]",
	}
	for name, table := range map[string]string{
		"CSV":      lines(s.withHeader(), "", "", ",", "\n"),
		"TSV":      lines(s.withHeader(), "", "", "\t", "\n"),
		"Markdown": lines(header, "", "| ", " | ", " |\n") + strings.Repeat("|---", len(s.labels)) + "|\n" + lines(s.rows, "", "| ", " | ", " |\n"),
	} {
		all[name] = table
		all[name+", titled"] = "Report 2024\n" + table
		all[name+", indented"] = "Result:\n" + indented(table)
		all[name+", in a YAML block"] = "ok: true\nresult: |\n" + indented(table)
		all[name+", in a string of its own"] = "### Result\n" + strconv.Quote(table) + "\n"
		all[name+", in a labelled string"] = "done result=" + strconv.Quote(table) + "\n"
		all[name+", in a Python string"] = "{'result': '" + strings.Trim(strconv.Quote(table), `"`) + "'}"
	}
	return all
}

func TestTheSameValuesAreMaskedInEveryFormat(t *testing.T) {
	rules := maskers.Join(maskers.MustCompile(maskers.Rule{Key: "gate_code", With: maskers.Hide}), maskers.Builtin())
	proptest.Check(t, func(t *rapid.T) {
		columns := rapid.SliceOfNDistinct(rapid.SampledFrom(someColumns), 2, 6, func(c column) string { return c.label }).Draw(t, "columns")
		s := sheet{rows: make([][]string, rapid.IntRange(2, 4).Draw(t, "records"))}
		for _, c := range columns {
			s.labels = append(s.labels, c.label)
			for n := range s.rows {
				s.rows[n] = append(s.rows[n], c.values[n])
			}
		}
		shown := func(src []byte) (values []string) {
			masked, err := rules.Apply(t.Context(), src)
			if err != nil {
				t.Fatal(err)
			}
			return slices.DeleteFunc(slices.Concat(s.withHeader()...), func(value string) bool { return !strings.Contains(string(masked), value) })
		}
		writings := s.writings()
		want := shown([]byte(writings["JSON objects"]))
		for _, c := range columns {
			if c.personal && slices.ContainsFunc(c.values[:], func(value string) bool { return slices.Contains(want, value) }) {
				t.Errorf("%s shows in %s", c.label, writings["JSON objects"])
			}
		}
		for format, text := range writings {
			quoted, _ := json.Marshal(text)
			if got := shown(quoted); !slices.Equal(got, want) {
				t.Errorf("%s shows\n%q, and JSON objects\n%q in\n%s", format, got, want, text)
			}
		}
	})
}

// JSON is judged in batches, and what gives a value away may be in another.
func TestALongListHidesNoLabel(t *testing.T) {
	rules := maskers.Builtin()
	for _, length := range []int{1020, 1021, 1022, 1023, 1024, 8190, 8191, 8192, 40000} {
		for _, filler := range []string{"0,", `{"n":0},`, `["x",0],`} {
			list := "[" + strings.Repeat(filler, length) + "0]"
			for _, layout := range []string{
				`{"value":"hunter2xyz","list":%s,"key":"password"}`,
				`{"key":"password","list":%s,"value":"hunter2xyz"}`,
				`{"rows":[[1,"hunter2xyz"]],"list":%s,"columns":["id","password"]}`,
				`{"columns":["id","password"],"list":%s,"rows":[[1,"hunter2xyz"]]}`,
				`{"list":%s,"sheet":[["id","password"],[1,"hunter2xyz"]]}`,
				`[["id","password"],[%s,"hunter2xyz"]]`,
			} {
				masked, err := rules.Apply(t.Context(), fmt.Appendf(nil, layout, list))
				if err != nil || strings.Contains(string(masked), "hunter2xyz") {
					t.Errorf("%s with %d of %s leaks, or fails with %v", layout, length, filler, err)
				}
			}
		}
	}
}
