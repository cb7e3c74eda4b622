package rulesfile

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
)

// A repair is another text for one line, counted from 1. The parser often gives up some lines
// after a slip, so the slip is found by trying repairs until one makes the file load.
type repair struct {
	line         int
	text, advice string
}

// A progress is how far a file gets.
type progress int

const (
	unreadable progress = iota
	parses              // it is YAML, with some other mistake
	loads
)

// bestRepair returns the first of the repairs that get the file furthest.
func (d *decoder) bestRepair(repairs []repair) (best repair, reached progress) {
	const maxRetriedBytes = 256 << 10 // each try reads the whole file
	retried := 0
	for _, r := range repairs {
		lines := slices.Clone(d.lines)
		lines[r.line-1] = r.text
		text := strings.Join(lines, "\n")
		if retried += len(text); retried > maxRetriedBytes || reached == loads {
			break
		}
		if p := d.progressWith(text); p > reached {
			best, reached = r, p
		}
	}
	return best, reached
}

func (d *decoder) progressWith(text string) progress {
	retry, tokens := &decoder{}, lexer.Tokenize(text)
	if retry.checkShape(tokens); retry.err != nil {
		return unreadable
	}
	if _, err := parser.Parse(tokens, 0); err != nil {
		return unreadable
	}
	repaired := d.from
	if repaired.Data = []byte(text); repaired.decode(d.env).err != nil {
		return parses
	}
	return loads
}

// blameSlip corrects the error after a slip that may leave valid YAML, or that the parser notices
// far below. Without its colon, "- mask" is a text that runs on, and the first complaint is about a later line.
func (d *decoder) blameSlip() {
	mistake, _ := errors.AsType[*Error](d.err)
	repairs := slices.Concat(colonRepairs(d.lines, mistake.Line), indentRepairs(d.lines, d.strayLines(), mistake.Line))
	if r, reached := d.bestRepair(repairs); reached == loads {
		mistake.Line, mistake.Message = r.line, r.advice
	}
}

var keyAtMargin = regexp.MustCompile(`^([a-z_]+):`)

// strayLines returns the first line that starts with a key that does not belong at the top of the file.
func (d *decoder) strayLines() []int {
	for i, line := range d.lines {
		if key := keyAtMargin.FindStringSubmatch(line); key != nil && d.rootFields()[key[1]] == nil {
			return []int{i + 1}
		}
	}
	return nil
}

var keyWithoutColon = regexp.MustCompile(`^([ -]*([a-z_]+))( .*|)$`)

func colonRepairs(lines []string, gaveUp int) (repairs []repair) {
	for _, line := range linesAround(lines, gaveUp, horizon) {
		if parts := keyWithoutColon.FindStringSubmatch(lines[line-1]); parts != nil {
			repairs = append(repairs, repair{line, parts[1] + ":" + parts[3], "a colon is missing; add : after " + parts[2]})
		}
	}
	return repairs
}

var endOfValue = regexp.MustCompile(`[,}\]]| #|$`)

// bracketRepairs close a bracket that the file leaves open, wherever a value ends. A line that
// has too few brackets of its own comes first.
func bracketRepairs(lines []string, tokens token.Tokens, gaveUp int) (repairs []repair) {
	count := func(mark string) (n int) {
		for _, t := range tokens {
			if t.Indicator == token.FlowCollectionIndicator && t.Value == mark {
				n++
			}
		}
		return n
	}
	for _, pair := range []string{"{}", "[]"} {
		opener, closer := pair[:1], pair[1:]
		if count(opener) <= count(closer) {
			continue
		}
		open := func(line int) int { return strings.Count(lines[line-1], opener) - strings.Count(lines[line-1], closer) }
		near := linesAround(lines, gaveUp, horizon)
		slices.SortStableFunc(near, func(a, b int) int { return open(b) - open(a) })
		for _, line := range near {
			text := lines[line-1]
			for _, end := range endOfValue.FindAllStringIndex(text, maxEndsInLine) {
				repairs = append(repairs, repair{line, text[:end[0]] + closer + text[end[0]:], fmt.Sprintf("a %s is not closed; add %s on this line", opener, closer)})
			}
		}
	}
	return repairs
}

// indentRepairs line up each of the suspects with each line around it, the likeliest first:
// to the left, of a near line, and by a little.
func indentRepairs(lines []string, suspects []int, gaveUp int) (repairs []repair) {
	type move struct{ line, from, to int }
	var moves []move
	for _, moved := range suspects {
		for _, other := range linesAround(lines, moved, horizon) {
			// The keys of a list's item start after its dash.
			for _, to := range []int{indent(lines[other-1], " "), indent(lines[other-1], " -")} {
				if m := (move{moved, indent(lines[moved-1], " "), to}); other != moved && m.to != m.from && !slices.Contains(moves, m) {
					moves = append(moves, m)
				}
			}
		}
	}
	slices.SortStableFunc(moves, func(a, b move) int {
		return cmp.Or(cmp.Compare(a.to, a.from)-cmp.Compare(b.to, b.from), distance(a.line, gaveUp)-distance(b.line, gaveUp), distance(a.from, a.to)-distance(b.from, b.to))
	})
	for _, m := range moves {
		advice := fmt.Sprintf("this line does not line up with the others; change its indentation from %d to %d spaces", m.from, m.to)
		repairs = append(repairs, repair{m.line, strings.Repeat(" ", m.to) + lines[m.line-1][m.from:], advice})
	}
	return repairs
}

const (
	reach, horizon = 2, 40 // how many lines count as near, and as in sight
	maxEndsInLine  = 32
)

// linesAround returns up to n lines on each side of the given one, the nearest first. Blank lines and comments do not count.
func linesAround(lines []string, line, n int) []int {
	var filled []int
	for i, text := range lines {
		if text = strings.TrimSpace(text); text != "" && text[0] != '#' {
			filled = append(filled, i+1)
		}
	}
	middle, _ := slices.BinarySearch(filled, line)
	around := filled[max(0, middle-n):min(len(filled), middle+n+1)]
	slices.SortStableFunc(around, func(a, b int) int { return distance(a, line) - distance(b, line) })
	return around
}

func distance(a, b int) int { return max(a-b, b-a) }

func indent(line, characters string) int { return len(line) - len(strings.TrimLeft(line, characters)) }
