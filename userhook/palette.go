package main

import (
	"os"

	"golang.org/x/term"
)

// A palette is true if colours are wanted.
type palette bool

const (
	bold   = "1"
	faint  = "2"
	red    = "31"
	green  = "32"
	yellow = "33"
)

func paletteFor(out *os.File) palette {
	return palette(term.IsTerminal(int(out.Fd())) && os.Getenv("NO_COLOR") == "")
}

func (p palette) paint(style, text string) string {
	if !p {
		return text
	}
	return "\x1b[" + style + "m" + text + "\x1b[0m"
}
