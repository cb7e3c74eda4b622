package main

import (
	"embed"
	"fmt"
	"hash/crc32"
	"html/template"
	"io/fs"
	"math/rand/v2"
	"path"
	"strings"
)

//go:embed pages
var files embed.FS

// A look is one way to show a layout.
type look struct {
	Chinese, Dark bool
	Font          string
	Size          int // of the body text, in CSS pixels
	scale         float64
	jpeg          bool
}

// A page is a layout in a look, with values of its own.
type page struct {
	name, html string
	look
}

func (p page) extension() string {
	if p.jpeg {
		return ".jpg"
	}
	return ".png"
}

// groups names the rows of the scoreboard that a page counts in.
func (p page) groups() []string {
	either := func(is bool, yes, no string) string {
		if is {
			return yes
		}
		return no
	}
	return []string{
		"all", either(p.Chinese, "language: Chinese", "language: English"), either(p.Dark, "theme: dark", "theme: light"),
		either(p.Size <= 12 && p.scale == 1, "type: 11 or 12 px", "type: larger"), either(p.jpeg, "format: JPEG", "format: PNG"),
	}
}

var fonts = []string{"Liberation Sans", "DejaVu Sans", "Noto Sans CJK SC", "Liberation Serif", "Liberation Sans"}

// generate shows each layout of a set in English and Chinese, light and dark.
func generate(set string) (pages []page, _ error) {
	layouts, _ := fs.Glob(files, "pages/"+set+"/*.html")
	if len(layouts) == 0 {
		return nil, fmt.Errorf("there is no set %q", set)
	}
	for _, layout := range layouts {
		for variant := range 4 {
			name := fmt.Sprintf("%s-%d", strings.TrimSuffix(path.Base(layout), ".html"), variant)
			random := rand.New(rand.NewPCG(uint64(crc32.ChecksumIEEE([]byte(set+name))), 1))
			l := look{
				Chinese: variant%2 == 1, Dark: variant >= 2, Font: pick(random, fonts),
				Size: pick(random, []int{11, 12, 12, 13, 14, 14, 16}), scale: pick(random, []float64{1, 1, 1, 1, 1.5, 2}), jpeg: random.IntN(5) == 0,
			}
			html, err := fill(set, layout, l, random)
			if err != nil {
				return nil, err
			}
			pages = append(pages, page{name, html, l})
		}
	}
	return pages, nil
}

func fill(set, layout string, l look, random *rand.Rand) (string, error) {
	v, err := newValues(set, l.Chinese, random)
	if err != nil {
		return "", err
	}
	t, err := template.New("frame.html").Funcs(template.FuncMap{
		"t": v.translate,
		"oneOf": func(english, chinese string) string {
			return pick(random, strings.Split(v.translate(english, chinese), "|"))
		},
		"number": func(low, high int) int { return low + random.IntN(high-low+1) },
		"value":  v.of,
	}).ParseFS(files, "pages/frame.html", layout)
	if err != nil {
		return "", err
	}
	var html strings.Builder
	err = t.Execute(&html, l)
	return html.String(), err
}

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }
