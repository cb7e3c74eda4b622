package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/color"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"text/tabwriter"
	"time"

	"github.com/mcphook/mcphook/internal/picture/ocr"
)

// A result says what became of each text in sight on a page.
type result struct {
	texts []outcome
	cpu   time.Duration // of userhook and tesseract
}

type outcome struct {
	text
	shown float64 // the share of its ink that is still there
}

// A value counts as covered only when less than a part of one letter shows. Other text counts as lost from a half.
func (o outcome) covered() bool {
	if o.Kind == "" {
		return o.shown < 0.5
	}
	return o.shown <= 0.01
}

func try(ctx context.Context, p page, dir string) (r result, _ error) {
	base := filepath.Join(dir, p.name)
	cmd := exec.CommandContext(ctx, "userhook", "mask", base+p.extension())
	var complaint bytes.Buffer
	cmd.Stderr = &complaint
	masked, err := cmd.Output()
	if err != nil {
		return r, fmt.Errorf("%w: %s", err, &complaint)
	}
	r.cpu = cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	errs := []error{os.WriteFile(base+".masked"+p.extension(), masked, 0o644)}
	open := func(suffix string) image.Image {
		file, readErr := os.ReadFile(base + suffix)
		img, _, err := image.Decode(bytes.NewReader(file))
		errs = append(errs, readErr, err)
		return img
	}
	views := views{open(".whole.png"), open(".blank.png"), open(p.extension()), open(".masked" + p.extension())}
	var texts []text
	places, err := os.ReadFile(base + ".json")
	if err := errors.Join(append(errs, err, json.Unmarshal(places, &texts))...); err != nil {
		return r, err
	}
	for _, t := range texts {
		if ink, shown := views.count(t); ink > 0 {
			r.texts = append(r.texts, outcome{t, float64(shown) / float64(ink)})
		}
	}
	return r, nil
}

type views struct{ whole, blank, before, after image.Image }

// count returns how many pixels a text's letters have, and how many of those are as they were.
func (v views) count(t text) (ink, shown int) {
	for _, box := range t.Boxes {
		r := image.Rect(box[0], box[1], box[2], box[3]).Intersect(v.whole.Bounds().Inset(1))
		for y := r.Min.Y; y < r.Max.Y; y++ {
			for x := r.Min.X; x < r.Max.X; x++ {
				if !differ(v.whole, v.blank, x, y) {
					continue
				}
				if ink++; v.unchanged(x, y) {
					shown++
				}
			}
		}
	}
	return ink, shown
}

// unchanged looks at the neighbours too, since a box or its caption may match one pixel by chance.
func (v views) unchanged(x, y int) bool {
	for i := range 9 {
		if differ(v.before, v.after, x+i%3-1, y+i/3-1) {
			return false
		}
	}
	return true
}

func differ(a, b image.Image, x, y int) bool {
	const jpegNoise = 32
	at := func(img image.Image) color.RGBA {
		r, g, b, _ := img.At(x, y).RGBA()
		return color.RGBA{uint8(r >> 8), uint8(g >> 8), uint8(b >> 8), 255}
	}
	return ocr.Contrast(at(a), at(b)) > jpegNoise
}

func (r result) listFaults(w io.Writer, page string) {
	for _, o := range r.texts {
		switch {
		case o.Kind != "" && !o.covered():
			fmt.Fprintf(w, "%s: missed %.0f%% of the %s %q\n", page, 100*o.shown, o.Kind, o.Text)
		case o.Kind == "" && o.covered():
			fmt.Fprintf(w, "%s: covered %q\n", page, o.Text)
		}
	}
}

type score struct {
	values, covered, others, lost int
	times                         []time.Duration
}

type scoreboard map[string]score

func (b scoreboard) add(p page, r result) {
	for _, group := range p.groups() {
		s := b[group]
		s.times = append(s.times, r.cpu)
		b[group] = s
	}
	for _, o := range r.texts {
		groups := p.groups()
		if o.Kind != "" {
			groups = append(groups, "value: "+o.Kind)
		}
		for _, group := range groups {
			b[group] = b[group].with(o)
		}
	}
}

func (s score) with(o outcome) score {
	all, covered := &s.values, &s.covered
	if o.Kind == "" {
		all, covered = &s.others, &s.lost
	}
	if *all++; o.covered() {
		*covered++
	}
	return s
}

func (b scoreboard) print(w io.Writer) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\tvalues covered\tother texts covered\tpages\tCPU a page: median, most")
	share := func(part, all int) string {
		return fmt.Sprintf("%d of %d, %.1f%%", part, all, 100*float64(part)/float64(all))
	}
	for _, group := range slices.Sorted(maps.Keys(b)) {
		s := b[group]
		fmt.Fprintf(table, "%s\t%s", group, share(s.covered, s.values))
		if n := len(s.times); n > 0 {
			slices.Sort(s.times)
			fmt.Fprintf(table, "\t%s\t%d\t%.1f s, %.1f s", share(s.lost, s.others), n, s.times[n/2].Seconds(), s.times[n-1].Seconds())
		}
		fmt.Fprintln(table)
	}
	return table.Flush()
}
