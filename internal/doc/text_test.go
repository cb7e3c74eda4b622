package doc

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/mcphook/mcphook/internal/testkit/expect"
	"github.com/mcphook/mcphook/internal/testkit/proptest"
)

// outlineOf lists a text's format, groups, rows and values. An open-ended value is followed by "…".
func outlineOf(text string) string {
	var out []string
	new(Reader).Read(new(Catalog), text, func(b *Batch) bool {
		out = append(out, [...]string{Text: "TEXT", Source: "SOURCE", YAML: "YAML", Tabular: "TABLE"}[b.Format])
		for _, item := range b.Items {
			value := text[item.Start:item.End]
			if item.Ending != Closed {
				value += "…"
			}
			switch depth := strings.Repeat(">", int(item.Depth)); {
			case item.Role == Group && item.Label != nil:
				out = append(out, depth+item.Label.String()+":")
			case item.Role == Value:
				out = append(out, depth+item.Label.String()+[...]string{Data: "=", Code: "≡", Mention: "≈"}[item.Setting]+value)
			case item.Role == Header:
				out = append(out, "header")
			case item.Role == Cell:
				out = append(out, fmt.Sprintf("%d|%s", item.Column, item.Label.String()+value))
			}
		}
		return true
	})
	return strings.Join(out, " ")
}

var examples = map[Format]map[string]string{
	Text: {
		"a=1 b='x y' at 10:22":                                    "TEXT a=1 b='x y' at 10:22… b=x y",
		"姓名：张三":                                                   "TEXT 姓名=张三…",
		`User(tags=['a', 'b'])`:                                   "TEXT User: >tags: >>=a >>=b",
		"[owner]\nname = \"Li\"\nage = 30\n":                      "TEXT owner: >name=Li >age=30",
		`<a:b c="1"><d><![CDATA[x]]></d></a:b>`:                   "TEXT b: >c=1 >d: >>=x",
		"<table><tr><td><b>x</b></td><td>y</td></tr>":             "TEXT 0|x 1|y",
		"insert into t (a, `b`) values (1, 'x''y'), (2, $1)":      "TEXT header 0|a 1|b 0|1 1|x''y 0|2",
		"[1.2.24, 9.05.00] ~ Ann😄: a\n[1.2.24, 9.06.00] Bo: b":    "TEXT speaker=Ann speaker=Bo Bo=b…",
		"2024-02-01, 9 h 05 - Ann: a\n2024-02-01, 9 h 06 - Bo: b": "TEXT speaker=Ann Ann=a… speaker=Bo Bo=b…",
		"See:\n```go\nx := \"y\"\n```\nOK":                        "TEXT See: SOURCE x≡y TEXT",
	},
	Source: {
		"package a\n// key: x\nvar key = \"k\"\n":    "SOURCE key≈x… key≡k",
		"import os\nf(\"key=\", key)\nkey = get()\n": "SOURCE key≡get()…",
		"def f():\n    key: str = 'k'\n":             "SOURCE key≡str = 'k'… key≡k",
	},
	YAML: {
		"a:\n  b: c d # e\n  f:\n  - g\n":       "YAML a: >b=c d >f: >>=g",
		"a: 'b\n\n  c: d'\ne: |\n  f\n":         "YAML a=b\n\n  c: d c=d… e: >=f",
		"a: [b, {c: d}]\ne: &f g\n  h\ni: *f\n": "YAML a: >=b >>c=d e=g\n  h",
	},
	Tabular: {
		"a,b\r\n1,\"x,\n\"\"y\"\"\"\r\n":    "TABLE 0|a 1|b 0|1 1|x,\n\"\"y\"\"",
		"| a | b |\n|---|---|\n| | **x** |": "TABLE header 0|a 1|b 1|x",
		"A    B    C\n1         3\n":        "TABLE 0|A 1|B 2|C 0|1 2|3",
		"@@ -1 +1 @@ a;b\n+1;2\n":           "TEXT TABLE 0|a 1|b 0|1 1|2",
	},
}

func TestRead(t *testing.T) {
	for _, texts := range examples {
		for text, want := range texts {
			expect.Equal(t, want, outlineOf(text))
		}
	}
}

func TestAProgramThatIsMostlyFieldsIsNoTable(t *testing.T) {
	expect.Equal(t, "SOURCE", outlineOf("package form\n\ntype Form struct {\n" + strings.Repeat("\tSyncToken    string\n", 100) + "}\n")[:len("SOURCE")])
}

func TestWorkIsLinear(t *testing.T) {
	for _, head := range []string{"", "name,phone\n", "package a\n", "a: b\nc:\n  "} {
		for _, unit := range []string{
			`"`, "'", "`", ":", "<", ",", "|", "=", "：", "\n", " ", "[", "(", `\`, "\xff", "a:", `a:"`, `a:“`, `a:\"`, "a=", "a:[", "<a>", "<a ", "<a><![CDATA[", "/*", `"""`,
			"(a)=(", ") values (", "),(", "a,b\n", "a,\"\n", "a,\"\"\"\n", "a:\n", " a:\n\n", " a: '\n", " a: [\n", "a\t", "- ", "-\n", "|-\n", "```\n", "```a\n", "---\n",
			"<td>a</td>", "a  b\n", "a  b\n\n", "BEGIN:VCARD\nN:", "a,b\n\n", ",\n", "a: <b>", "@@ -1 +1 @@\n+a: b\n", "@@ -", "a=\"\n", `${a:"` + strings.Repeat("x", sniffedBytes), "<key>a</key><string>", "set('a', ",
			"10:02 - A: b\n", "create table a (", "create table a (b,c);insert into a values(1);insert into b values(1);", "),\n-- a\n(", "values (a(", "COPY a FROM stdin;\n",
			"BEGIN:VCARD\nN;a=\"", "BEGIN:VCARD\nN:\n ", ":86:a\n", "('a', 1)\n", "a[1]{b}:\n", " a[1]{b}:\n", "a b\n-- --\n", "┃a┃\n", "<AAA>1", "a:date(1",
		} {
			work := func(size int) int {
				var r Reader
				r.Read(new(Catalog), head+strings.Repeat(unit, size/len(unit))+"\nx", func(*Batch) bool { return true })
				return r.Work
			}
			if small, large := work(1<<13), work(1<<15); large > 5*small+1<<15 {
				t.Errorf("%q after %q: four times the text takes %d for %d", unit, head, large, small)
			}
		}
	}
}

func TestView(t *testing.T) {
	for raw, want := range map[string]string{
		"a&#64;b&nbsp;c &lt;d&gt; &quot;e":    "a@b c &lt;d&gt; ”e",
		"%E5%BC%A0%2540%26 LIKE '%41x'":       "张@%26 LIKE '%41x'",
		"1\u200b2\u00ad3 \x1b[1;32m4\x1b[0m5": "123 45",
		`\u5f20\n`:                            `张\n`,
	} {
		var v View
		v.Reset(raw)
		expect.Equal(t, want, v.Text)
	}
	var v View
	raw := "x \x1b[1m&#49;2\u200b3\x1b[0m y"
	v.Reset(raw)
	start, end := v.Raw(2, 5)
	expect.Equal(t, "&#49;2\u200b3", raw[start:end])
}

// fuzzReader checks that the batches cover the text and the items lie in it. head steers the text to one reader.
func fuzzReader(f *testing.F, format Format, head string) {
	for text := range examples[format] {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = head + text
		covered := 0
		new(Reader).Read(new(Catalog), text, func(b *Batch) bool {
			expect.Equal(t, covered, b.Start)
			covered = b.End
			for _, item := range b.Items {
				if item.Start < 0 || item.Start > item.End || item.End > len(text) || utf8.ValidString(text) && !utf8.ValidString(text[item.Start:item.End]) {
					t.Fatalf("%+v is out of range or splits a character", item)
				}
			}
			return true
		})
		expect.Equal(t, len(text), covered)
	})
}

// Pieces of every syntax, in any order, give items that lie in the text.
func TestAnyMixOfSyntaxIsRead(t *testing.T) {
	piece := rapid.SampledFrom(append(strings.Split(`10:02|[1.2.24, 9.05] |Ann|: |：| - |From | to |<v |>|<ABC>|insert into a |values|create table a |COPY a| FROM stdin;|`+
		`BEGIN:VCARD|ADR|;CN=|:86:|?32|-- |--|(|)|[|]|'|"|,|=|a[1]{b}:|Row 1: |┃|0 |date(|:a "|张|😄|AM|May |## |1) "`, "|"), "\n", "\n", "\r\n", " ", "  ", "\t", "||"))
	proptest.Check(t, func(t *rapid.T) {
		text := strings.Repeat(strings.Join(rapid.SliceOfN(piece, 1, 16).Draw(t, "text"), ""), 3)
		new(Reader).Read(new(Catalog), text, func(b *Batch) bool {
			for _, item := range b.Items {
				if item.Start < 0 || item.Start > item.End || item.End > len(text) || !utf8.ValidString(text[item.Start:item.End]) {
					t.Fatalf("%+v is out of range or splits a character", item)
				}
			}
			return true
		})
	})
}

func FuzzText(f *testing.F)   { fuzzReader(f, Text, "") }
func FuzzMarkup(f *testing.F) { fuzzReader(f, Text, "<a b='c'>") }
func FuzzSQL(f *testing.F)    { fuzzReader(f, Text, "insert into t (a, b) values (") }
func FuzzSource(f *testing.F) { fuzzReader(f, Source, "```go\n") }
func FuzzYAML(f *testing.F)   { fuzzReader(f, YAML, "a:\n  ") }
func FuzzTable(f *testing.F)  { fuzzReader(f, Tabular, "") }
func FuzzDiff(f *testing.F)   { fuzzReader(f, YAML, "+++ a.yaml\n@@ -1 +1 @@") }

func FuzzView(f *testing.F) {
	f.Add("a&#64;b%40\u200b\x1b[0m\\u5f20")
	f.Fuzz(func(t *testing.T, raw string) {
		var v View
		v.Reset(raw)
		last := 0
		for i, r := range v.Text {
			if r == utf8.RuneError {
				continue
			}
			start, end := v.Raw(i, i+utf8.RuneLen(r))
			if start < last || end <= start || end > len(raw) {
				t.Fatalf("%q at %d maps to %d:%d, after %d", r, i, start, end, last)
			}
			last = end
		}
	})
}

func TestALogsPairIsReadAsAnyOther(t *testing.T) {
	piece := rapid.SampledFrom([]string{" ", " key=", "=", "a", "User", "1", "张", "(", "'", "u", "-", "?", "${"})
	proptest.Check(t, func(t *rapid.T) {
		line := "at" + strings.Join(rapid.SliceOfN(piece, 2, 8).Draw(t, "line"), "")
		read := func(pair func(*Reader, int) int, i int) string {
			r := &Reader{text: line, batch: Batch{Catalog: new(Catalog)}, cursor: cursor{limit: len(line), lineEnd: len(line)}}
			next := pair(r, i)
			return fmt.Sprint(next, r.pairs, r.floor, r.batch.Items)
		}
		for i := range line {
			if line[i] != '=' {
				continue
			}
			if got, want := read((*Reader).pair, i), read((*Reader).anyPair, i); got != want {
				t.Fatalf("at %d of %q: got %s, want %s", i, line, got, want)
			}
		}
	})
}

func TestATimeHoldsNoPair(t *testing.T) {
	times := 0
	proptest.Check(t, func(t *rapid.T) {
		cell := rapid.StringMatching(`([-:.+TZ 7]|09:30|2025){1,6}`).Draw(t, "cell")
		if !isTime(cell) {
			return
		}
		times++
		r := Reader{text: cell, batch: Batch{Catalog: new(Catalog)}}
		if r.inside(0, len(cell), Data); len(r.batch.Items) > 0 {
			t.Fatalf("%q holds %+v", cell, r.batch.Items)
		}
	})
	if times == 0 {
		t.Error("no cell was a time")
	}
}
