package report

import (
	"embed"
	"fmt"
	"html/template"
	"io"
	"math"
	"slices"

	"github.com/mcphook/mcphook/internal/text/visible"
)

const (
	rowsInPage = 100
	rowsInCard = 25
	shades     = 5 // as in page/style.css
)

//go:embed page
var pageFiles embed.FS

// WriteHTML writes one page that has no script and loads nothing.
func (s *Summary) WriteHTML(w io.Writer) error {
	page, err := template.New("report.html").Funcs(template.FuncMap{
		"text":    visible.Text,
		"number":  number,
		"plural":  plural,
		"percent": percent,
		"paths":   func(places []Place) head[Place] { return first(places, rowsInPage) },
	}).ParseFS(pageFiles, "page/*")
	if err != nil {
		return err
	}
	return page.Execute(w, s.page())
}

type page struct {
	*Summary
	ByTool, ByArguments, ByCaller chart
	Cards                         head[card]
	Quiet                         head[Tool] // tools in which nothing was found
	ByKeep                        chart
	Restorers                     head[use]
	Surveyed, Refused             head[Tool]
	Revealers                     head[Reveal]
	ToolsWithData                 int64
}

// A card has the details of one tool.
type card struct {
	Tool
	ID    string
	Where head[Place]
	Who   head[Caller]
}

// A chart has a row for each tool or caller, and a column for each kind.
type chart struct {
	Heading string
	Kinds   []string
	Totals  Counts
	Rows    head[chartRow]
	Largest int64 // of any cell
}

type chartRow struct {
	Group, Title, Link string
	Caller             string // if the row is for one caller of a tool
	Calls              int64
	Values             Counts
}

func (s *Summary) page() page {
	p := page{Summary: s, Revealers: first(s.Reveals, rowsInPage), Restorers: first(s.uses(restoredValues), rowsInPage)}
	p.Surveyed, p.Refused = first(s.toolsWith(hasUnselected), rowsInPage), first(s.toolsWith(hasRefusals), rowsInPage)
	p.ByKeep = s.keptChart()
	var (
		returned, inArguments, received []chartRow
		cards                           []card
		quiet                           []Tool
	)
	for _, t := range s.Tools {
		if t.Places == nil {
			quiet = append(quiet, t)
			continue
		}
		c := card{Tool: t, Where: first(t.Places, rowsInCard), Who: first(t.Callers, rowsInCard)}
		if len(cards) < rowsInPage {
			c.ID = fmt.Sprint("tool-", len(cards)+1)
		}
		cards = append(cards, c)
		returned = append(returned, chartRow{t.Server, t.Title(), c.ID, "", t.Calls, t.Returned})
		inArguments = append(inArguments, chartRow{t.Server, t.Title(), c.ID, "", t.Calls, t.Sent})
		if t.WithData > 0 {
			p.ToolsWithData++
		}
	}
	for _, c := range s.Callers {
		received = append(received, chartRow{Title: c.Title(), Calls: c.Calls, Values: c.Returned})
	}
	p.ByTool, p.ByArguments, p.ByCaller = newChart("Tool", s.Returned, returned), newChart("Tool", s.Sent, inArguments), newChart("Caller", s.Returned, received)
	p.Cards, p.Quiet = first(cards, rowsInPage), first(quiet, rowsInPage)
	return p
}

func (s *Summary) keptChart() chart {
	var rows []chartRow
	for _, u := range s.uses(keptValues) {
		rows = append(rows, chartRow{Group: u.Tool.Server, Title: u.Tool.Title(), Caller: u.Name, Calls: u.Calls, Values: u.Kept})
	}
	return newChart("Caller and tool", s.Kept, rows)
}

func newChart(heading string, totals Counts, rows []chartRow) chart {
	rows = slices.DeleteFunc(rows, func(r chartRow) bool { return len(r.Values) == 0 })
	slices.SortStableFunc(rows, func(a, b chartRow) int { return Traffic{Returned: a.Values}.rank(Traffic{Returned: b.Values}) })
	c := chart{Heading: heading, Kinds: totals.Names(), Totals: totals, Rows: first(rows, rowsInPage)}
	for _, row := range c.Rows.Items {
		for _, values := range row.Values {
			c.Largest = max(c.Largest, values)
		}
	}
	return c
}

// Shade is from 1 to shades. It follows the logarithm, so that a few secrets still show beside a million names.
func (c chart) Shade(values int64) int {
	return 1 + int((shades-1)*math.Log(float64(values))/math.Log(float64(max(c.Largest, 2)))+0.5)
}

func percent(part, whole int64) int64 {
	return int64(math.Round(100 * float64(part) / float64(max(whole, 1))))
}
