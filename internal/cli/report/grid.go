package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/mcphook/mcphook/internal/text/visible"
)

const widestPadding = 48 // one long name should not push every row off the screen

// A grid lines up its columns by their width on screen, where a Chinese character takes two cells.
type grid struct {
	title   string
	columns []string // one that starts with # holds numbers
	rows    [][]string
	more    string
}

func (g *grid) add(cells ...string) {
	for i, cell := range cells {
		cells[i] = visible.Text(cell)
	}
	g.rows = append(g.rows, cells)
}

func (g *grid) write(w io.Writer) {
	if g.rows == nil {
		return
	}
	heading, numeric := make([]string, len(g.columns)), make([]bool, len(g.columns))
	for i, column := range g.columns {
		heading[i], numeric[i] = strings.CutPrefix(column, "#")
	}
	rows := append([][]string{heading}, g.rows...)
	widths := make([]int, len(heading))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], min(uniseg.StringWidth(cell), widestPadding))
		}
	}
	fmt.Fprintf(w, "\n%s\n", g.title)
	for _, row := range rows {
		for i, cell := range row {
			padding := strings.Repeat(" ", max(widths[i]-uniseg.StringWidth(cell), 0))
			if row[i] = cell + padding; numeric[i] {
				row[i] = padding + cell
			}
		}
		fmt.Fprintln(w, strings.TrimRight("  "+strings.Join(row, "  "), " "))
	}
	if g.more != "" {
		fmt.Fprintln(w, " ", g.more)
	}
}
