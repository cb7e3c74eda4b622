package nested

import (
	"encoding/json"
	"fmt"
	"regexp"
	"testing"

	"github.com/mcphook/mcphook/internal/testkit/expect"
)

func findMark(text string, from int) (_ Span, _ struct{}, exists bool) {
	if at := regexp.MustCompile(`MARKER|483920175512`).FindStringIndex(text[from:]); at != nil {
		return Span{from + at[0], from + at[1]}, struct{}{}, true
	}
	return Span{}, struct{}{}, false
}

func TestSites(t *testing.T) {
	for text, want := range map[string][]string{
		`MARKER`:                                 {`1 whole "MARKER"`},
		"é\n<MARKER>":                            {"1"},
		`say "MARKER"MARKER"`:                    {`1 \"MARKER\"`, "1"},
		`"a","MARKER"`:                           {`1 \"MARKER\"`},
		"\t\"MARKER\"\t\"b\"":                    {`1 \"MARKER\"`},
		`{"MARKER": ["a MARKER", 483920175512]}`: {`2 whole name \"MARKER\"`, "2", "1"},
		`  "a": "MARKER",` + "\n  },":            {`2 whole partial \"MARKER\"`},
		`    "MARKER",`:                          {`2 whole partial \"MARKER\"`},
		`{"a": "{\"b\": \"\\u004dARKER\"}"}`:     {`3 whole \\\"\\\\u004dARKER\\\"`},
		"MARKER:\n+ {\"a\": \"MARKER\"}\nMARKER": {"1", `2 whole loose \"MARKER\"`, "1"},
		"// c\n- \"a\": \"MARKER\",":             {`2 whole loose partial \"MARKER\"`},
		`curl -d '{"a": "MARKER"}'`:              {`2 whole loose \"MARKER\"`},
	} {
		doc := string(expect.Must(json.Marshal(map[string]string{"text": text})))
		var got []string
		Sites(doc, findMark, func(site *Site[struct{}]) {
			about := fmt.Sprint(site.In.Depth)
			for _, trait := range []struct {
				has  bool
				word string
			}{{site.IsWhole(), "whole"}, {site.In.IsName, "name"}, {site.Setting().Loose, "loose"}, {site.Setting().Partial, "partial"}, {site.Quoted.End > 0, doc[site.Quoted.Start:site.Quoted.End]}} {
				if trait.has {
					about += " " + trait.word
				}
			}
			got = append(got, about)
			expect.Equal(t, true, regexp.MustCompile(`^(M|\\+u004d)ARKER$|^\d+$`).MatchString(doc[site.Raw.Start:site.Raw.End]), text)
		})
		expect.Equal(t, want, got, text)
	}
}
